# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Bring the user's entries into the search.

A marked word is imposed, and a split raises walls, before the model sees the window. The other
entries compete in the chart: see `costs`.
"""

import cython
from cython.cimports.fstseg.decode.decoder import LABELS, Decoder, Overlay
from cython.cimports.fstseg.decode.structs import (
    CLOSED,
    WALL,
    Text,
    text_of,
)
from cython.cimports.fstseg.decode.window import Window, imposed_at
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.model.tables import Tables
from cython.cimports.fstseg.user.costs import find_holders, weigh_occurrences
from cython.cimports.fstseg.user.finding import (
    look_up,
    may_have_firm,
    prepare,
    seek_all,
    seek_changing,
    untouched_end,
)
from cython.cimports.fstseg.user.obstacles import (
    AMOUNT,
    CLOSED_GATE,
    IMPOSED_WALL,
    LISTED_WORD,
    NO_OBSTACLE,
    Occurrence,
)
from cython.cimports.fstseg.user.trie import (
    CODE_POINTS,
    MARKED,
    REMOVED,
    SPLIT,
    UNMARKED,
    Trie,
    branch_of,
)

ROLES = REMOVED, SPLIT, UNMARKED, MARKED
LONGEST_WORD = 256  # Code points. It bounds the work at each place of a text.

_OBSTACLES = {
    NO_OBSTACLE: "",
    IMPOSED_WALL: "a marked entry or a forced split cuts it",
    CLOSED_GATE: "it would cut a run of letters or digits, a marked entry, a URL or the like",
    LISTED_WORD: "it would take a piece of a listed word; mark it with ! to force it",
    AMOUNT: "it would take a piece of an amount; mark it with ! to force it",
}


@cython.final
@cython.cclass
class UserWords(Overlay):
    """A user's entries at one moment. `trie` must not change; `tags` has the tags by number."""

    trie = cython.declare(Trie, visibility="readonly")
    tags: list

    def __init__(self, trie: Trie, tags: list) -> None:
        self.trie, self.tags, self.has_removals = trie, tags, trie.has_removals

    @property
    def removals(self) -> Trie | None:
        """The trie, if a word was ever removed."""
        return self.trie if self.trie.has_removals else None

    def tag_of(self, word: str) -> str | None:
        return self.tags[self.trie.tag_of(word)]

    def occurrences(self, decoder: Decoder, text: str) -> list[tuple[int, int, str]]:
        """Start and end of each user word in a text, and why it cannot win there, or ""."""
        worker, codes, listed = Worker(decoder.tables, decoder.settings), text_of(text), []
        start: Index = 0
        while start < codes.length:
            start = decoder.search(worker, cython.address(codes), start, cython.NULL, LABELS)
            found, offsets = _occurrences(worker), worker.window.offsets
            for i in range(worker.user_matches.size):
                if found[i].role >= UNMARKED:
                    reason = _OBSTACLES[found[i].obstacle]
                    listed.append((offsets[found[i].start], offsets[found[i].end], reason))
        return listed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def untouched_end(
        self, tables: Tables, text: cython.pointer[cython.const[Text]], start: Index
    ) -> Index:
        return untouched_end(self.trie, tables, text, start)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def constrain(self, worker: Worker) -> cython.bint:
        worker.user_matches.size = 0
        prepare(self.trie, worker)
        if may_have_firm(self.trie, worker):
            look_up(self.trie, worker, seek_all(self.trie, worker))
            _impose_marked(worker.window, _occurrences(worker), worker.user_matches.size)
            _impose_splits(self.trie, worker.window, _occurrences(worker), worker.user_matches.size)
        return worker.user_matches.size > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reweigh(self, worker: Worker, labelled: cython.bint) -> cython.bint:
        spans: Index = 0
        if not worker.user_matches.size:  # Else `constrain` has found them all.
            spans = seek_all(self.trie, worker) if labelled else seek_changing(self.trie, worker)
            if not spans:
                return False
        find_holders(worker)  # It runs while the prefetches of the edges complete.
        look_up(self.trie, worker, spans)
        return weigh_occurrences(worker, self.trie)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _occurrences(worker: Worker) -> cython.pointer[Occurrence]:
    return cython.cast(cython.pointer[Occurrence], worker.user_matches.data)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _impose_marked(window: Window, found: cython.pointer[Occurrence], count: Index) -> cython.int:
    """Of marked words that overlap, the leftmost wins, and then the longest."""
    longest: Index = -1
    for i in range(count):
        start, end = found[i].start, found[i].end
        if found[i].role == MARKED:
            if imposed_at(window, start) == CLOSED or imposed_at(window, end) == CLOSED:
                found[i].obstacle = CLOSED_GATE
            elif window.has_imposed_wall(start, end):
                found[i].obstacle = IMPOSED_WALL
            else:
                longest = i
        if longest >= 0 and (i + 1 == count or found[i + 1].start > start):
            window.impose_word(start, found[longest].end)
            longest = -1
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _impose_splits(
    trie: Trie, window: Window, found: cython.pointer[Occurrence], count: Index
) -> cython.int:
    """A split holds unless it lies inside a longer user word, or starts or ends inside a run."""
    gates, offsets = window.gates, window.offsets
    reach: Index = 0  # The farthest end of the words that start no later than this split.
    seen: Index = 0
    for i in range(count):
        split = found[i]
        while seen < count and found[seen].start <= split.start:
            word, seen = found[seen], seen + 1
            if word.role >= UNMARKED and gates[word.start] != CLOSED and gates[word.end] != CLOSED:
                reach = max(reach, word.end)
        if split.role != SPLIT or split.end <= reach:
            continue
        if gates[split.start] == CLOSED or gates[split.end] == CLOSED:
            continue
        for at in range(split.start + 1, split.end):
            cut = branch_of(
                trie.shards, split.node, CODE_POINTS + offsets[at] - offsets[split.start]
            )
            if cut.role == SPLIT and imposed_at(window, at) != CLOSED:
                window.impose(at, WALL)
    return 0
