"""The rule file of a standard, read and written. docs/standards.md describes it for its users.

version 1                              optional
@unit = 年 月 日                        a named list; `+=` adds to one
join  <integer> @unit                  words become one
join  《 ** 》                          ... however many stand between two marks
join  * * -> @terms                    ... if they spell one of the model's established terms
split ??*们 -> * 们                     one word becomes several
split <person>                         ... at the parts that its class marks
move  研究生 命 -> 研究 生命 / 在 _ $     boundaries shift, in a context
include pku                            the rules of a named standard
"""

import enum
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fstseg.errors import InputError

VERSION = 1
TERMS = "@terms"  # The model's own list, unless the file has one of this name.
MOST_RULES = 20_000
MOST_WORDS = 6  # That a rule reads, context included, and that it writes.
MOST_CHARACTERS = 1_000_000  # In all the patterns, with their lists written out.

_TERM = re.compile(
    r"#.*|->|→|" r"(?:\\.|<[^<>]*>|\{(?:\\.|[^\\{}])*\}|\[(?:\\.|[^\\\]])*\]|(?!->)[^\s→#])+"
)
_KINDS = re.compile(r"<(!?)([^<>]*)>")
_ATOM = re.compile(
    r"(?P<wild>[*?])|\[(?P<no>!?)(?P<set>(?:\\.|[^\\\]])+)\]|\{(?P<words>(?:\\.|[^\\{}])+)\}"
    r"|(?P<name>@[A-Za-z0-9_]+)|(?P<text>(?:\\.|[^\\*?\[\]{}<>@/_^$|])+)"
)
_CHOICE = re.compile(r"(?:\\.|[^\s,，、])+")
_RANGE = re.compile(r"\\.|(.)-([^\\])")
_SPECIAL = re.compile(r"[\\*?\[\]{}<>@/_^$|#→]")
# Signs as a Chinese keyboard types them, where they are more likely meant as signs than as text.
_FULL_WIDTH = re.compile(r"^＃|^＜(?=[!！]?[a-z])|(?<=\w)[？＊]|(?<!\\)[？＊](?=\w)")


class Sort(enum.IntEnum):
    ONE_OF = 0  # Any of the choices, which may be longer than a character.
    NONE_OF = 1  # One character that is not among them.
    STAR = 2  # Any characters, or none.


class Atom(NamedTuple):
    sort: Sort
    choices: tuple[str, ...] = ()


ANY, STAR = Atom(Sort.NONE_OF), Atom(Sort.STAR)


class Pattern(NamedTuple):
    """A test of one word: it has one of `kinds` (or, if `negated`, none), and `atoms` spell it."""

    atoms: tuple[Atom, ...] = (STAR,)
    kinds: tuple[str, ...] = ()
    negated: bool = False

    @property
    def length(self) -> int:
        """Of the words that pass, or 0 if they may differ."""
        total = 0
        for sort, choices in self.atoms:
            lengths = set(map(len, choices)) or {1}
            if sort is Sort.STAR or len(lengths) > 1:
                return 0
            total += lengths.pop()
        return total


class Rule(NamedTuple):
    """The words `old` become the words `new`; with no `new`, the one word becomes its parts."""

    old: tuple[Pattern, ...]
    new: tuple[Pattern, ...]
    left: tuple[Pattern, ...] = ()
    right: tuple[Pattern, ...] = ()
    opens: bool = False  # The left context begins at whitespace or at the start of the line.
    closes: bool = False
    is_paired: bool = False  # The window is a mark, any number of other words, and a mark.
    makes_term: bool = False  # The joined word must be one of the model's terms.
    file: str = ""
    line: int = 0
    source: str = ""

    @property
    def window(self) -> tuple[Pattern, ...]:
        return self.left + self.old + self.right


class Include(NamedTuple):
    """A named standard, whose rules apply at this line."""

    name: str
    line: int


class _MistakeError(Exception):
    pass


def parse_rules(lines: Iterable[str], path: str) -> list[Rule | Include]:
    """Raises `InputError`, with `path` and the line, at the first mistake."""
    lists: dict[str, list[str]] = {}
    parsed: list[Rule | Include] = []
    size = 0
    for number, line in enumerate(lines, 1):
        terms = [term for term in _TERM.findall(line) if term[0] != "#"]
        try:
            match terms:
                case []:
                    pass
                case ["version", version]:
                    if version != str(VERSION):
                        raise _MistakeError(
                            f"this fstseg reads rules of version {VERSION}, not {version}; upgrade"
                        )
                case ["include", name]:
                    parsed.append(Include(name, number))
                case [name, "=" | "+=" as sign, *words] if re.fullmatch("@[A-Za-z0-9_]+", name):
                    if (name in lists) != (sign == "+="):
                        raise _MistakeError(f"begin {name} once with =, and add to it with +=")
                    choices = _choices(" ".join(words), lists)
                    lists.setdefault(name, []).extend(choices)
                    size += sum(map(len, choices))
                case ["join" | "split" | "move", *_]:
                    rule = _rule(terms, lists)._replace(
                        file=path, line=number, source=" ".join(terms)
                    )
                    parsed.append(rule)
                    atoms = (atom for word in rule.window + rule.new for atom in word.atoms)
                    size += sum(sum(map(len, atom.choices), 1) for atom in atoms)
                case _:
                    raise _MistakeError(
                        f"a rule begins with join, split, move or include, not {terms[0][:20]!r}; "
                        "a list is `@name = words` with an ASCII name, and a comment begins with #"
                    )
            if len(parsed) > MOST_RULES or size > MOST_CHARACTERS:
                raise _MistakeError(
                    f"a standard holds at most {MOST_RULES:,} rules and {MOST_CHARACTERS:,} "
                    "characters of patterns; train a model instead"
                )
        except _MistakeError as mistake:
            raise InputError(path, number, str(mistake)) from None
    return parsed


def escaped(text: str) -> str:
    """The pattern that matches just this text."""
    return re.sub(f"{_SPECIAL.pattern}|[＃＜？＊]", r"\\\g<0>", text)


def spelling(words: tuple[Pattern, ...]) -> str | None:
    """The one text that the patterns can match, if there is only one."""
    atoms = [atom for word in words for atom in word.atoms]
    if all(sort is Sort.ONE_OF and len(choices) == 1 for sort, choices in atoms):
        return "".join(atom.choices[0] for atom in atoms)
    return None


def _rule(terms: list[str], lists: dict[str, list[str]]) -> Rule:
    verb, *rest = ("->" if term == "→" else term for term in terms)
    if "**" in rest:
        return _paired_rule(terms, lists)
    change, context = _divided(rest, "/")
    old, new = _divided(change, "->")
    left, right = _divided(context or [], "_")
    if context is not None and right is None:
        raise _MistakeError("the context needs a _ where the words stand, as in `/ 很 _ 的`")
    right = right or []
    opens, closes = left[:1] == ["^"], right[-1:] == ["$"]
    left, right = left[opens:], right[: len(right) - closes]

    makes_term = verb == "join" and new == [TERMS] and TERMS not in lists
    if verb == "join":
        new = ["*"] if new is None or makes_term else new
        fits, example = len(old) > 1 and len(new) == 1, "join 北京 大学"
    elif verb == "split":
        fits, example = len(old) == 1 and (new is None or len(new) > 1), "split 都是 -> 都 是"
    else:
        fits, example = len(old) > 1 and len(new or ()) > 1, "move 研究生 命 -> 研究 生命"
    if not fits:
        raise _MistakeError(f"the wrong number of words for a {verb}; write it like `{example}`")
    if max(len(left + old + right), len(new or ())) > MOST_WORDS:
        raise _MistakeError(f"a rule reads at most {MOST_WORDS} words; do it in two steps")

    def patterns(words: list[str]) -> tuple[Pattern, ...]:
        return tuple(_pattern(word, lists) for word in words)

    rule = Rule(patterns(old), patterns(new or []), patterns(left), patterns(right), opens, closes)
    if sum(not word.length for word in rule.new) > 1:
        raise _MistakeError("after ->, all the words but one need a fixed length, such as ?? or 们")
    if not rule.new and spelling(rule.old):
        raise _MistakeError(f"say where to cut this word, as in `{example}`")
    return rule._replace(makes_term=makes_term)


def _paired_rule(terms: list[str], lists: dict[str, list[str]]) -> Rule:
    def mark(term: str) -> tuple[Pattern]:
        return (_pattern(term, lists),)

    word = (Pattern(),)
    match terms:
        case ["join", opener, "**", closer] if "**" not in (opener, closer):
            return Rule(mark(opener) + word + mark(closer), word, is_paired=True)
        case ["join", "**", "/", opener, "_", closer] if not {"^", "$"} & {opener, closer}:
            return Rule(word, word, mark(opener), mark(closer), is_paired=True)
    raise _MistakeError("** stands between two marks: `join 《 ** 》`, or `join ** / 《 _ 》`")


def _divided(terms: list[str], sign: str) -> tuple[list[str], list[str] | None]:
    if sign not in terms:
        return terms, None
    return terms[: terms.index(sign)], terms[terms.index(sign) + 1 :]


def _pattern(term: str, lists: dict[str, list[str]]) -> Pattern:
    kinds = _KINDS.match(term)
    atoms = tuple(_atoms(term, kinds.end() if kinds else 0, lists)) or (STAR,)
    if not kinds:
        return Pattern(atoms)
    return Pattern(atoms, tuple(_CHOICE.findall(kinds[2])) or ("",), bool(kinds[1]))


def _atoms(term: str, at: int, lists: dict[str, list[str]]) -> Iterator[Atom]:
    while at < len(term):
        atom = _ATOM.match(term, at)
        if not atom:
            raise _MistakeError(
                f"{term[at]} is out of place in {term[:40]!r}; close its bracket, set it apart "
                f"with spaces, or write \\{term[at]} for the character itself"
            )
        at = atom.end()
        if atom["wild"]:
            yield STAR if atom["wild"] == "*" else ANY
        elif atom["set"]:
            members = _plain(_RANGE.sub(_written_out, atom["set"]))
            yield Atom(Sort.NONE_OF if atom["no"] else Sort.ONE_OF, tuple(dict.fromkeys(members)))
        elif atom["text"]:
            if sign := _FULL_WIDTH.search(atom["text"]):
                raise _MistakeError(
                    f"{sign[0]} in {term[:40]!r} is full-width; write the sign as "
                    f"{unicodedata.normalize('NFKC', sign[0])}, or \\{sign[0]} for the character"
                )
            yield Atom(Sort.ONE_OF, (_plain(atom["text"]),))
        else:
            yield Atom(Sort.ONE_OF, _choices(atom["words"] or atom["name"], lists))


def _written_out(span: re.Match[str]) -> str:
    if not span[1]:
        return span[0]
    if not 0 <= ord(span[2]) - ord(span[1]) < 100:
        raise _MistakeError(
            f"{span[0]} is no short range like 0-9; list the characters, with - last"
        )
    return escaped("".join(map(chr, range(ord(span[1]), ord(span[2]) + 1))))


def _choices(text: str, lists: dict[str, list[str]]) -> tuple[str, ...]:
    choices: dict[str, None] = {}
    for word in dict.fromkeys(_CHOICE.findall(text)):
        if word in lists:
            choices.update(dict.fromkeys(lists[word]))
        elif word == TERMS:
            raise _MistakeError(f"the model's {TERMS} only test a join: `join * * -> {TERMS}`")
        elif word[0] == "@":
            raise _MistakeError(f"there is no list {word}; define it first: `{word} = words`")
        elif _SPECIAL.search(re.sub(r"\\.", "", word)):
            raise _MistakeError(f"a list holds plain words, and {word[:40]!r} is a pattern")
        else:
            choices[_plain(word)] = None
    if not choices:
        raise _MistakeError("this list is empty; name at least one word")
    return tuple(choices)


def _plain(text: str) -> str:
    """Without escapes, and without combining marks: a cluster is known by its first character."""
    text = re.sub(r"\\(.)|\s", r"\1", text)
    return "".join(c for c in text if unicodedata.category(c)[0] != "M") or text or " "
