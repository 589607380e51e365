# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Try many candidate rules on a corpus in one pass, each as if it were the next in the list."""

import cython
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.decode.structs import Vector, release, reserve
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import Index, bit
from cython.cimports.fstseg.standard.rewriter import Rewriter
from cython.cimports.fstseg.standard.rulebook import Change, Rulebook
from cython.cimports.fstseg.standard.spans import Segment, segment_of
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t


@cython.final
@cython.cclass
class Trial(Rewriter):
    """For one thread. It applies `book`, and then finds where each of `candidates` would apply.

    gold   for each offset of the text, whether a word of the gold ends there
    gains  for each candidate, to add its gains to
    tries  the same, for the times that the index offers it
    sites  if given, a list for each candidate, to add each (start, end, gain) to
    """

    candidates: Rulebook
    gold: cython.const[uint8_t][::1]
    gains: int64_t[::1]
    tries: int64_t[::1]
    sites: object
    found: Vector

    def __init__(
        self,
        book: Rulebook,
        candidates: Rulebook,
        gold: bytes,
        gains: object,
        tries: object,
        sites: object,
    ) -> None:
        self.book, self.candidates = book, candidates
        self.gold, self.gains, self.tries, self.sites = gold, gains, tries, sites

    def __dealloc__(self) -> None:
        release(cython.address(self.found))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rewrite(self, path: Path, scratch: cython.pointer[Vector]) -> cython.int:
        Rewriter.rewrite(self, path, scratch)
        room = path.size * cython.sizeof(Segment)
        words = cython.cast(cython.pointer[Segment], reserve(scratch, room, 1))
        for i in range(path.size):
            word = path.words[i]
            words[i] = segment_of(path.window, word.start, word.end, word.label)
        for i in range(path.size):
            self.found.size = 0
            self.candidates.look_up(path.window, words + i, 1, -1, cython.address(self.found))
            for k in range(self.found.size):
                number: uint32_t = cython.cast(cython.pointer[uint64_t], self.found.data)[k] >> 32
                self.tries[number] += 1
                rule = self.candidates.rules + number
                first: Index = i - rule.anchor
                if 0 <= first <= path.size - rule.left - rule.old - rule.right:
                    change = self.candidates.change(path.window, rule, words + first)
                    if change.new and change.new != change.old:
                        _count(self, path.window, number, change)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _count(t: Trial, window: Window, number: Index, change: Change) -> cython.int:
    """The gain is the fall in wrong words plus missed words."""
    gold: uint64_t = 0
    for i in range(change.end - change.start + 1):
        gold |= bit(i) * t.gold[window.offsets[change.start + i]]
    gain: Index = _worth(change.new, gold) - _worth(change.old, gold)
    if change.old & gold & ~change.new and not change.new & gold & ~change.old:
        gain = min(gain, -1)  # Fewer wrong words, but only by losing a true boundary.
    t.gains[number] += gain
    if t.sites is not None:
        with cython.gil:
            t.sites[number].append((window.offsets[change.start], window.offsets[change.end], gain))
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _worth(cuts: uint64_t, gold: uint64_t) -> Index:
    """Right words less wrong ones."""
    worth: Index = 0
    start: uint64_t = 1
    while cuts:
        end: uint64_t = cuts & -cuts
        worth += 1 if gold & (end | end - start) == start | end else -1
        start, cuts = end, cuts ^ end
    return worth
