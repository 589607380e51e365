"""A standard as transducers for any text, which `segment.sh` applies to the best path.

A line is its folded characters, with each word's end. A rule may ask what the lexicon and the
classes make of a new word, and no transducer of a useful size holds both. So a stage only proposes:

    stage    copies words, or earns a reward for rewriting them. It ends a new word with a claim:
             /is:date, /is:@terms, or /is:unknown, which is true of any word; or /parts:person for
             one that is to fall into its parts.
    lookup   lets a claim through if it is true, as /unknown; and gives /unknown its kind. A word
             that is unknown, but that the class `person` takes, ends with /person?.

The best path of  line ∘ stage ∘ lookup  has every match that holds. `rule_transducers` is the
exact specification, for one line at a time.
"""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
import pynini
from pynini import Fst

from fstseg.errors import InputError
from fstseg.fst.arrays import Draft, one_of, string
from fstseg.fst.labels import ANY_SPACE, SPACES, Labels, end_name
from fstseg.fst.word_transducer import add_trie, spelled_out
from fstseg.model.classes import AFFIX_LABEL, MARKS, Automaton, Strength
from fstseg.model.parameters import Parameters
from fstseg.model.parts import Array, lengths_of
from fstseg.model.scoring import NEVER, SPELLING, TICKS
from fstseg.model.word_trie import Trie
from fstseg.standard import Standard
from fstseg.standard.syntax import TERMS, Atom, Pattern, Rule, Sort
from fstseg.text.characters import code_points

MOST_STAGES = 500
REWARD = 1 / 16  # For a match. A guess earns as much as it is likelier than random characters.
TIE = REWARD / 8
LISTED, SURE = 128, 64  # The rewards for a kind from the lexicon, and from a sure class.
PLAIN_KINDS = ("word", "unknown")


def characters_of(standard: Standard) -> str:
    """Those that its rules name, and those of its terms."""
    patterns = (pattern for rule in standard.rules for pattern in rule.window + rule.new)
    choices = (choice for p in patterns for atom in p.atoms for choice in atom.choices)
    return "".join([*choices, *_terms(standard)])


def _terms(standard: Standard) -> list[str]:
    return list(standard.tables.terms.words()) if standard.tables.terms else []


class Stages:
    """The transducers of a standard. Making it adds the ends that they need to `labels`."""

    def __init__(self, standard: Standard, labels: Labels) -> None:
        self._model, self._labels = standard.model.parameters, labels
        self.groups = _groups(standard.rules, self._model)
        if len(self.groups) > MOST_STAGES:
            problem = f"its rules need {len(self.groups):,} stages, and an export has {MOST_STAGES}"
            raise InputError(standard.name, None, f"{problem}; export fewer, or train a model")
        frozen = zip(standard.model.kinds, standard.tables.frozen, strict=True)
        self._frozen = {kind for kind, is_frozen in frozen if is_frozen}
        self._unknown = labels.ends["unknown"]
        self._claims = {kind: labels.add(end_name(f"is:{kind}")) for kind in labels.ends}
        self._parts = {kind: labels.add(end_name(f"parts:{kind}")) for kind in labels.ends}
        self._terms = _terms(standard)
        self._term_claims = [labels.add(end_name(f"is:{TERMS}"))] if self._terms else []
        # The lookup has only the classes that some rule may ask about.
        read = {kind for rule in standard.rules for word in rule.window for kind in word.kinds}
        self._asked = read.union(*(word.kinds for rule in standard.rules for word in rule.new))
        guessed = sorted(read & {compiled.kind for compiled in self._model.classes})
        parted = [rule.old[0] for rule in standard.rules if not rule.new]
        self._parted = {kind for kind in labels.ends for word in parted if _admits(word, [kind])}
        self._parted |= {"unknown"} if parted else set()
        self._guesses = {kind: labels.add(end_name(f"{kind}?")) for kind in guessed}
        # For each end that a word may have between stages: its kind, and one that it passes for.
        self.ends = {label: (kind, kind) for kind, label in labels.ends.items()}
        self.ends |= {label: ("unknown", kind) for kind, label in self._guesses.items()}
        self._character = one_of(labels.folded)

    def stage(self, rules: Sequence[Rule]) -> Fst:
        """Whitespace is two labels, so that one match may read it as `$` and the next as `^`."""
        space, space_end = one_of(SPACES), string([self._labels.ends["space"]])
        word = (self._character | space).rmepsilon().closure() + one_of(list(self.ends))
        matches = (self._pairs(rule) if rule.is_paired else self._matches(rule) for rule in rules)
        stage = pynini.union(word, space, *matches).closure()
        if any(rule.opens or rule.closes for rule in rules):  # The edges count as whitespace.
            anything = one_of([*self._labels.folded, *SPACES, *self._all_ends()]).closure()
            padding = pynini.cross("", space_end) + anything + pynini.cross("", string([ANY_SPACE]))
            stage = padding @ stage @ pynini.invert(padding)
        return stage.connect().arcsort()

    def lookup(self, lexicon: Trie) -> Fst:
        draft, labels, listed = Draft(), self._labels, self._model.lexicon.kinds
        characters, ends = np.append(labels.folded, SPACES), list(self.ends)
        (inside,) = draft.states(1)
        draft.add([[0], [inside]], inside, characters, characters)
        draft.add(inside, 0, [*ends, self._claims["unknown"]], [*ends, self._unknown])

        states = add_trie(draft, lexicon, copies=True)
        draft.add(states, 0, self._unknown, [labels.ends[kind] for kind in listed], -LISTED)
        draft.add(states, 0, [self._claims[kind] for kind in listed], self._unknown)
        if self._terms:
            terms = Trie.of(code_points("".join(self._terms)), lengths_of(self._terms))
            draft.add(add_trie(draft, terms, copies=True), 0, self._term_claims, self._unknown)

        for number, machine in enumerate(self._model.machines):
            kind, is_guess = machine.owner.kind, machine.strength is Strength.GUESS
            if is_guess and kind not in self._asked:
                continue
            automaton = spelled_out(machine.automaton, machine.owner, labels)
            states, costs = self._add_class(draft, automaton, is_guess)
            draft.add(states, 0, self._claims[kind], self._unknown, costs)
            if not is_guess:  # The first such machine names the word.
                draft.add(states, 0, self._unknown, labels.ends[kind], number / TICKS - SURE)
            elif kind in self._guesses:
                draft.add(states, 0, self._unknown, self._guesses[kind], costs)

        for compiled in self._model.classes:
            is_guess = compiled.strength is Strength.GUESS
            # A plain word may have the parts of any class but one that guesses at names.
            kinds = {compiled.kind, *(() if compiled.entity and is_guess else PLAIN_KINDS)}
            if parts := [self._parts[kind] for kind in sorted(kinds & self._parted)]:
                automaton = spelled_out(compiled.parse, compiled, labels)
                states, costs = self._add_class(draft, automaton, is_guess)
                costs -= 0 if is_guess else SURE
                draft.add(states, 0, np.c_[parts], self._unknown, costs)
        return draft.finished()

    def _add_class(self, draft: Draft, automaton: Automaton, is_guess: bool) -> tuple[Array, Array]:
        """Copy a class's matches, with a word's end at each mark. Returns its ends and costs."""
        arcs, states = automaton.arcs, draft.states(len(automaton.finals))
        is_mark = np.isin(arcs["label"], MARKS)
        inputs = np.where(is_mark, 0, arcs["label"])
        outputs = np.where(is_mark & (arcs["label"] != AFFIX_LABEL), self._unknown, inputs)
        costs = (arcs["cost"] / TICKS - SPELLING * ~is_mark) * is_guess
        targets, first = states[arcs["target"]], arcs["source"] == 0
        draft.add(states[arcs["source"]], targets, inputs, outputs, costs)
        draft.add(0, targets[first], inputs[first], outputs[first], costs[first])
        ends = np.flatnonzero(automaton.finals != NEVER)
        return states[ends], automaton.finals[ends] / TICKS * is_guess

    def _matches(self, rule: Rule) -> Fst:
        match = self._words(rule.left) + self._change(rule) + self._words(rule.right)
        if rule.opens:
            match = string([self._labels.ends["space"]]) + match
        if rule.closes:
            match += one_of(SPACES)
        rivals = Fst().union(*(self._words([word]) for word in rule.old[1:]))
        return _leftmost(match, pynini.accep(""), rivals, len(rule.old) - 1)

    def _pairs(self, rule: Rule) -> Fst:
        """Two marks and the words between them: joined, or copied if no rule may change one."""
        opener, closer = self._words(rule.window[:1]), self._words(rule.window[2:])
        fixed = [label for label, (kind, _) in self.ends.items() if kind in self._frozen - {"user"}]
        text, marks = (self._character | string([ANY_SPACE])).plus, (opener | closer).optimize()
        free = (text + one_of(np.setdiff1d(list(self.ends), fixed))) - marks
        between = ((text + one_of(list(self.ends))) - marks).star
        old = free + free.plus if rule.left else opener + free.star + closer
        joined = (old @ self._unmarking) + pynini.cross("", string([self._claims["unknown"]]))
        joined = opener + joined + closer if rule.left else joined
        copied = pynini.accep("", TIE / 4) + opener + between + closer
        return _leftmost(joined | copied, between, between + closer, 1)

    def _change(self, rule: Rule) -> Fst:
        """From the rule's old words to its new ones."""
        old = self._words(rule.old, changing=True)
        if rule.makes_term:
            return (old @ self._unmarking) + pynini.cross("", one_of(self._term_claims))
        if rule.new:
            new = _row(self._spelling(word) + one_of(self._claims_of(word)) for word in rule.new)
            return old @ self._unmarking @ pynini.invert(self._unmarking) @ new
        draft = Draft()
        draft.add(0, 0, self._labels.folded, self._labels.folded)
        draft.add(0, 0, list(self.ends), [self._parts[kind] for kind, _ in self.ends.values()])
        return old @ draft.finished()

    @functools.cached_property
    def _unmarking(self) -> Fst:
        draft = Draft()
        draft.add(0, 0, self._labels.folded, self._labels.folded)
        draft.add(0, 0, self._all_ends(), 0)
        return draft.finished()

    def _all_ends(self) -> list[int]:
        return [*self.ends, *self._claims.values(), *self._term_claims, *self._parts.values()]

    def _words(self, patterns: Iterable[Pattern], changing: bool = False) -> Fst:
        def ends(word: Pattern) -> list[int]:
            return [
                label
                for label, kinds in self.ends.items()
                if _admits(word, kinds)
                and kinds[0] not in (self._frozen if changing else ["space"])
            ]

        return _row(self._spelling(word) + one_of(ends(word)) for word in patterns)

    def _claims_of(self, word: Pattern) -> list[int]:
        if not word.kinds:
            return [self._claims["unknown"]]
        return [label for kind, label in self._claims.items() if _admits(word, [kind])]

    def _spelling(self, word: Pattern) -> Fst:
        return _row(map(self._atom, word.atoms))

    def _atom(self, atom: Atom) -> Fst:
        choices = [list(map(ord, choice.translate(self._model.folding))) for choice in atom.choices]
        if atom.sort is Sort.ONE_OF:
            return pynini.union(*map(string, choices)).optimize()
        if atom.sort is Sort.STAR:
            return self._character.star.optimize()
        return one_of(np.setdiff1d(self._labels.folded, [first for first, *_ in choices]))


def _leftmost(match: Fst, gap: Fst, rival: Fst, most_rivals: int) -> Fst:
    """Matches in a row, with a `gap` between each two, and their rewards.

    Of two that overlap, the left is the one that has the other's last words after it. So a match
    earns a little more if it is followed by the next, or by each such `rival`.
    """
    run = pynini.accep("", -REWARD - TIE) + match
    run.concat((gap + run).star)
    if most_rivals:
        run.concat(pynini.closure(pynini.accep("", -TIE) + rival, 0, most_rivals))
    return pynini.accep("", TIE) + run


def _admits(word: Pattern, kinds: Iterable[str]) -> bool:
    return (not word.kinds or not set(word.kinds).isdisjoint(kinds)) != word.negated


def _row(fsts: Iterable[Fst]) -> Fst:
    return functools.reduce(pynini.concat, fsts, pynini.accep(""))


def _groups(rules: Sequence[Rule], model: Parameters) -> list[list[Rule]]:
    """Rules that can touch no word in common share a stage. The others keep their order."""
    outlines = [np.array(_outlines(rule, model)) for rule in rules]
    earlier = np.concatenate(outlines).T
    stages = np.zeros(0, np.int64)  # Of the outlines so far.
    groups: dict[int, list[Rule]] = {}
    for rule, own in zip(rules, outlines, strict=True):
        ours, theirs = own[:, :, None], earlier[:, : len(stages)]
        overlaps = ((ours == theirs) | (ours == 0) | (theirs == 0)).all(axis=1).any(axis=0)
        stage = stages[overlaps].max(initial=0) + 1
        groups.setdefault(stage, []).append(rule)
        stages = np.append(stages, [stage] * len(own))
    return list(groups.values())


def _outlines(rule: Rule, model: Parameters) -> list[tuple[int, int, int]]:
    """For each word that a rule reads or writes: its first and last characters and its length.

    Each is 0 if it may vary.
    """

    def character(atom: Atom, at: int) -> int:
        found = {choice.translate(model.folding)[at] for choice in atom.choices}
        return ord(found.pop()) if len(found) == 1 and atom.sort is Sort.ONE_OF else 0

    def outline(words: Sequence[Pattern]) -> tuple[int, int, int]:
        lengths = [word.length for word in words]
        edges = character(words[0].atoms[0], 0), character(words[-1].atoms[-1], -1)
        return *edges, sum(lengths) * all(lengths)

    def narrowed(words: Sequence[Pattern], others: Sequence[Pattern]) -> list[tuple[int, int, int]]:
        """One word alone is the other side's words in a row."""
        if len(words) == 1 and others:
            first, last, length = map(max, outline(words), outline(others))
            return [(first, last, length)]
        return [outline([word]) for word in words] or [(0, 0, 0)]

    if rule.is_paired:
        return [(0, 0, 0)]
    contexts = [outline([word]) for word in rule.left + rule.right]
    return contexts + narrowed(rule.old, rule.new) + narrowed(rule.new, rule.old)
