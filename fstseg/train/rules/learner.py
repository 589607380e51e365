"""Learn a standard's rules from a segmented sample, by transformation-based learning.

A round proposes rules for the errors that are left, tries them all in one pass over the sample,
and takes those that gain enough, the best first. Each round asks for less than the one before.
A held-back tenth of the sample chooses the last round; the rules then come from all of it.

A rule's gain is the fall in wrong words plus missed words: 3 for mending one split or join.
"""

import functools
import heapq
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import regex

from fstseg.decode import methods
from fstseg.errors import FstsegError
from fstseg.pipeline import Pipeline
from fstseg.progress import progress
from fstseg.standard import Standard
from fstseg.standard.probe import LONGEST, Probe
from fstseg.standard.rewriter import Trace
from fstseg.standard.syntax import MOST_RULES, VERSION
from fstseg.train.crf.gold import FEWEST_HELD_BACK, Sentence, text_of
from fstseg.train.rules import proposals
from fstseg.train.rules.proposals import Error, Seen
from fstseg.train.rules.trials import Trial

LEAST_GAINS = (96, 48, 24, 12, 9, 6, 3)  # Of each round.
GAIN_OF_ONE = 3
LEAST_GENERAL = 9  # A rule that is not lexical has many chances to look good by accident.
TRIES_A_GAIN = 3  # A rule that is tried at many words slows `cut`, and must earn that.
GENERAL_A_ROUND = 600  # Each is tried all through the sample, so more would cost its square.
CHECKS = 2
HELD_BACK = 10  # One sentence in so many.
HEADING = "# Learned by `fstseg adapt`. A gain is the fall in wrong and missed words in the sample."

_UNWRITABLE = regex.compile(r"[\s\p{C}\p{M}\p{Emoji_Modifier}\p{Regional_Indicator}]")

Site = tuple[int, int, int]  # Start, end and gain.


def adapt(sentences: Sequence[Sentence], start: Standard) -> str:
    """A rule file: the rules of `start`, then those that bring its words nearer the sentences'."""
    sentences = [words for sentence in sentences if (words := " ".join(sentence).split())]
    if not sentences:
        raise FstsegError("there is nothing to learn from: the sample has no words")
    sample = _Sample(sentences, start)
    rules: list[str] = []
    for least in progress(_rounds(sentences, start), "learning rules"):
        rules += sample.next_rules(rules, least)
    head = [start.text.rstrip(), ""] if start.text.strip() else [f"version {VERSION}"]
    return "\n".join([*head, HEADING, *sample.annotated(rules), ""])


def _rounds(sentences: Sequence[Sentence], start: Standard) -> Sequence[int]:
    """The least gains, as far as the round that leaves the fewest errors in held-back text."""
    held = sentences[HELD_BACK - 1 :: HELD_BACK]
    if sum(map(len, held)) < FEWEST_HELD_BACK:
        return LEAST_GAINS
    rest = _Sample([s for n, s in enumerate(sentences, 1) if n % HELD_BACK], start)
    held_back = _Sample(held, start)
    rules: list[str] = []
    worths = [held_back.worth(rules)]
    for least in progress(LEAST_GAINS, "choosing where to stop"):
        rules += rest.next_rules(rules, least)
        worths.append(held_back.worth(rules))
    return LEAST_GAINS[: max(range(len(worths)), key=lambda done: (worths[done], done))]


class _Sample:
    """Gold sentences as one text, and what the decoder makes of it under a list of rules."""

    def __init__(self, sentences: Sequence[Sentence], start: Standard) -> None:
        self._start, model = start, start.model
        scoring = methods.scoring_for(model, "full", (), None)
        self._decoder = methods.decoder_for(model, "full", scoring)
        self._text = "\n".join(map(text_of, sentences))
        gold, at = bytearray(len(self._text) + 1), 0
        for word in chain.from_iterable(sentences):
            at = self._text.index(word, at)
            gold[at] = gold[at + len(word)] = True
            at += len(word)
        self._gold = bytes(gold)

        # Rules match across scripts, so each character is written in its commonest form.
        forms = sorted(Counter(self._text).items(), key=lambda item: item[1])
        usual = {c.translate(start.tables.folding): c for c, _ in forms}
        table = {ord(c): usual[c.translate(start.tables.folding)] for c, _ in forms}
        self._spelled = self._text.translate(table)
        self._kinds_of = functools.cache(self._find_kinds)

    def next_rules(self, rules: list[str], least: int) -> list[str]:
        """Rules to follow `rules`, each of which gains at least `least`."""
        standard = self._start.followed_by(rules)
        bars = self._proposals(standard, least)
        gains, tries = self._try(standard, list(bars), None)
        bars = {
            rule: max(bars[rule], n // TRIES_A_GAIN) for rule, n in zip(bars, tries, strict=True)
        }
        hopeful = [rule for rule, gain in zip(bars, gains, strict=True) if gain >= bars[rule]]
        sites: list[list[Site]] = [[] for _ in hopeful]
        gains, _ = self._try(standard, hopeful, sites)

        # Taking a rule takes its sites from the others, so a gain is checked when its turn comes.
        queue = [(-gain, n) for n, gain in enumerate(gains)]
        heapq.heapify(queue)
        changed, taken = bytearray(len(self._text)), list[str]()
        while queue and len(taken) < standard.room:
            promised, n = heapq.heappop(queue)
            sites[n] = [site for site in sites[n] if 1 not in changed[site[0] : site[1]]]
            gain = sum(site[2] for site in sites[n])
            if gain < bars[hopeful[n]]:
                continue
            if gain < -promised:
                heapq.heappush(queue, (-gain, n))
                continue
            taken.append(hopeful[n])
            for start, end, _ in sites[n]:
                changed[start:end] = b"\1" * (end - start)

        # Sites do not show what a rule does to the words that those before it have just made.
        for _ in range(CHECKS):
            actual, _ = self._effects([*rules, *taken])
            first = len(standard.rules)
            taken = [rule for n, rule in enumerate(taken, first) if actual[n] >= bars[rule]]
        return taken

    def worth(self, rules: list[str]) -> int:
        words = self._trace(self._start.followed_by(rules)).words
        return self._worth([0, *(end for _, end, _ in words)])

    def annotated(self, rules: list[str]) -> Iterator[str]:
        """Each rule with its gain, where it stands in the list, and the first place it mends."""
        gains, examples = self._effects(rules)
        for number, rule in enumerate(rules, len(self._start.rules)):
            yield f"{rule}  # gain {gains[number]}{examples.get(number, '')}"

    def _effects(self, rules: list[str]) -> tuple[Counter[int], dict[int, str]]:
        gains: Counter[int] = Counter()
        examples: dict[int, str] = {}
        for number, old, new in self._trace(self._start.followed_by(rules)).changes:
            gain = self._worth(new) - self._worth(old)
            gains[number] += gain
            if gain > 0 and number not in examples:
                before, after = (" ".join(self._pieces(edges)) for edges in (old, new))
                examples[number] = f": {before} -> {after}"
        return gains, examples

    def _proposals(self, standard: Standard, least: int) -> dict[str, int]:
        """The likeliest rules, lexical ones first, each with the gain that it must show."""
        lexical: Counter[str] = Counter()
        general: Counter[str] = Counter()
        for error, count in Counter(self._errors(standard)).items():
            lexical.update(dict.fromkeys(proposals.lexical(error), count))
            general.update(dict.fromkeys(proposals.general(error, self._kinds_of), count))
        bars: dict[str, int] = {}
        for counts, bar, most in (
            (lexical, least, MOST_RULES // 2),
            (general, max(least, LEAST_GENERAL), GENERAL_A_ROUND),
        ):
            for rule, count in counts.most_common(most):
                if count * GAIN_OF_ONE >= bar:
                    bars.setdefault(rule, bar)
        return bars

    def _errors(self, standard: Standard) -> Iterator[Error]:
        words, kinds = self._trace(standard).words, standard.model.kinds

        def seen(i: int) -> Seen | None:
            text = self._spelled[words[i][0] : words[i][1]] if 0 <= i < len(words) else " "
            return None if _UNWRITABLE.search(text) else Seen(text, kinds[words[i][2]])

        first = 0
        for last, (_, end, _) in enumerate(words):
            if self._gold[end]:
                start = words[first][0]
                if last > first or 1 in self._gold[start + 1 : end]:
                    wrong = tuple(filter(None, map(seen, range(first, last + 1))))
                    edges = [at for at in range(start, end + 1) if self._gold[at]]
                    gold = tuple(self._spelled[a:b] for a, b in pairwise(edges))
                    if len(wrong) == last + 1 - first and end - start <= LONGEST:
                        yield Error(wrong, gold, seen(first - 1), seen(last + 1))
                first = last + 1

    def _find_kinds(self, text: str) -> list[str]:
        model = self._start.model
        probe, kinds = Probe.of_text(self._start.book(), model.tables, text), model.kinds
        word = probe.looked_up(0, len(text))
        listed = probe.listed_kind(word)
        passed = (k for n, k in enumerate(kinds) if n == listed or probe.in_class(word, n))
        return [kind for kind in passed if kind != "unknown"]

    def _try(
        self, standard: Standard, candidates: list[str], sites: list[list[Site]] | None
    ) -> tuple[Sequence[int], Sequence[int]]:
        gains, tries = (array("q", [0]) * len(candidates) for _ in range(2))
        if candidates:
            book = Standard("\n".join(candidates), "the candidates", standard.model).book()
            trial = Trial(standard.book(), book, self._gold, gains, tries, sites)
            Pipeline(self._decoder, trial).cut_lines(self._text)
        return gains, tries

    def _trace(self, standard: Standard) -> Trace:
        trace = Trace(standard.book())
        Pipeline(self._decoder, trace).cut_lines(self._text)
        return trace

    def _worth(self, edges: Sequence[int]) -> int:
        """Right words less wrong ones."""
        gold = self._gold
        return sum(1 if gold[a] and gold.find(1, a + 1) == b else -1 for a, b in pairwise(edges))

    def _pieces(self, edges: Sequence[int]) -> Iterator[str]:
        return (self._text[start:end] for start, end in pairwise(edges))
