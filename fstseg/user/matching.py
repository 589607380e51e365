# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""Find the user's entries in a window, and bring them into the search.

A marked word is imposed, and a split raises walls, before the model sees the window. The other
entries compete in the chart: see `costs`.
"""

import cython
from cython.cimports.fstseg.decode.chart import SHORT_LABEL, Chart, is_listed_short
from cython.cimports.fstseg.decode.decoder import LABELS, Decoder, Overlay
from cython.cimports.fstseg.decode.path import Path
from cython.cimports.fstseg.decode.structs import (
    CLOSED,
    WALL,
    code_at,
    push,
    reserve,
    text_of,
)
from cython.cimports.fstseg.decode.window import Window, imposed_at
from cython.cimports.fstseg.decode.worker import Worker
from cython.cimports.fstseg.model.layout import FIRST_WORD, NEVER, OPEN_LABEL, Index, prefetch
from cython.cimports.fstseg.user.costs import (
    AMOUNT,
    CLOSED_GATE,
    IMPOSED_WALL,
    LISTED_WORD,
    NO_OBSTACLE,
    Occurrence,
    find_holders,
    weigh_occurrences,
)
from cython.cimports.fstseg.user.trie import (
    ANY,
    CODE_POINTS,
    ENDS,
    FIRM,
    FIRST_NODE,
    MARKED,
    PREFIX,
    REMOVED,
    ROOT,
    SPLIT,
    UNMARKED,
    Trie,
    branch_of,
    fold,
    follower_bit,
    hash_of,
    home_in,
    may_open,
    shard_of,
    two_as_one,
)
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t
from cython.cimports.libc.string import memset

ROLES = REMOVED, SPLIT, UNMARKED, MARKED
LONGEST_WORD = 256  # Code points. It bounds the work at each place of a text.
FETCHED_DEPTH = cython.declare(Index, 4)  # Few entries are longer.

# A cluster where entries may start. Only those that end after `past` are wanted.
Start = cython.struct(at=int32_t, past=int32_t, node=uint32_t)
# A window's folded code points, by offset in the text, and room for a start at each cluster.
Scan = cython.struct(
    codes=cython.pointer[uint32_t], starts=cython.pointer[Start], is_start=cython.pointer[uint8_t]
)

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

    @property
    def size(self) -> int:
        """Nodes in the trie: one or two for each entry, since entries share their beginnings."""
        return self.trie.node_count - FIRST_NODE - CODE_POINTS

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
    @cython.exceptval(-1, check=False)
    def constrain(self, worker: Worker) -> cython.int:
        worker.user_matches.size = 0
        if self.trie.has_firm and _find_starts(
            self.trie, _scan(self.trie, worker), worker.window, FIRM
        ):
            scan = _scan(self.trie, worker)
            _walk(self.trie, scan, worker, _find_starts(self.trie, scan, worker.window, ANY))
            _impose_marked(worker.window, _occurrences(worker), worker.user_matches.size)
            _impose_splits(self.trie, worker.window, _occurrences(worker), worker.user_matches.size)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reweigh(self, worker: Worker, labelled: cython.bint) -> cython.bint:
        if not labelled:
            _mark_open_words(worker.chart, worker.path)
        holders = find_holders(worker)
        if not worker.user_matches.size:
            scan = _scan(self.trie, worker)
            if labelled:
                count = _find_starts(self.trie, scan, worker.window, ANY)
            else:
                count = _find_changing_starts(self.trie, scan, worker.chart, worker.path, holders)
            _walk(self.trie, scan, worker, count)
        return worker.user_matches.size and weigh_occurrences(worker)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _occurrences(worker: Worker) -> cython.pointer[Occurrence]:
    return cython.cast(cython.pointer[Occurrence], worker.user_matches.data)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=True)
def _scan(trie: Trie, worker: Worker) -> Scan:
    """Fold the window's code points into the worker's scratch memory."""
    text, changes, size = worker.window.text, trie.alphabet.changes, worker.window.size
    first, last = worker.window.offsets[0], worker.window.offsets[size]
    code_count = last - first + FETCHED_DEPTH
    room = (size + 1) * (cython.sizeof(Start) + 1) + 4 * code_count
    starts = cython.cast(cython.pointer[Start], reserve(cython.address(worker.scratch), room, 1))
    codes = cython.cast(cython.pointer[uint32_t], starts + size + 1) - first
    for offset in range(first, last):
        codes[offset] = fold(changes, code_at(cython.address(text), offset))
    for offset in range(last, last + FETCHED_DEPTH):
        codes[offset] = ENDS
    return Scan(codes, starts, cython.cast(cython.pointer[uint8_t], codes + first + code_count))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_starts(trie: Trie, scan: Scan, window: Window, sort: uint32_t) -> Index:
    """List the clusters where ANY entry, or a FIRM one, may start, without a branch."""
    openings, has_singles = trie.alphabet.openings, trie.has_singles
    count: Index = 0
    for i in range(window.size):
        code = scan.codes + window.offsets[i]
        scan.starts[count] = Start(i, i, 0)
        possible = may_open(openings, code[0], code[1], sort)
        count += possible | (has_singles and may_open(openings, code[0], ENDS, sort))
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mark_open_words(chart: Chart, path: Path) -> cython.void:
    """Leave SHORT_LABEL on listed words alone. Their own labels would cost a cache miss each."""
    for i in range(path.size):
        word = path.words + i
        if word.label == SHORT_LABEL and not is_listed_short(chart, word.start, word.end):
            word.label = OPEN_LABEL


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_changing_starts(
    trie: Trie, scan: Scan, chart: Chart, path: Path, holders: cython.pointer[int32_t]
) -> Index:
    """List only the starts of entries that could change the model's path.

    No entry can that lies within a listed word of that path. Nor can one of two characters that
    takes a piece of such a word, or one of one character that the chart has from the lexicon.
    """
    openings, offsets, starts = trie.alphabet.openings, path.window.offsets, scan.starts
    words, size = path.words, path.window.size
    count: Index = 0
    for at in range(size):
        code = scan.codes + offsets[at]
        starts[count].at = at
        count += may_open(openings, code[0], code[1], code[2])
    memset(scan.is_start, False, size)
    for i in range(count):  # Half of them are no entry after all, or one that changes nothing.
        start: Index = starts[i].at
        code, word = scan.codes + offsets[start], words[holders[start]]
        ends_past: cython.bint = (word.end < start + 3) | (word.label < FIRST_WORD)
        scan.is_start[start] = ends_past & may_open(openings, two_as_one(code), code[2], ENDS)
        scan.is_start[start] |= may_open(openings, two_as_one(code), code[2], code[3])

    count = 0  # Now of the places where a short entry may stand.
    for i in range(path.size):
        if words[i].label < FIRST_WORD:
            for at in range(words[i].start, words[i].end):
                scan.is_start[at] |= trie.has_singles and _is_in_doubt(chart, at)
                starts[count].at = at
                count += 1
        elif i + 1 < path.size:
            starts[count].at = words[i].start
            fits: cython.bint = (words[i + 1].end == words[i].end + 1) | (
                words[i + 1].label < FIRST_WORD
            )
            count += fits & (words[i].end == words[i].start + 1)
    for i in range(count):
        code = scan.codes + offsets[starts[i].at]
        scan.is_start[starts[i].at] |= may_open(openings, code[0], code[1], ENDS)

    count = 0
    for at in range(size):
        starts[count].at = at
        count += scan.is_start[at]
    for i in range(count):
        word = words[holders[starts[i].at]]
        starts[i].past = starts[i].at + (not _is_in_doubt(chart, starts[i].at))
        if word.label >= FIRST_WORD:
            starts[i].past = word.end
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_in_doubt(chart: Chart, at: Index) -> cython.bint:
    """Whether the word of one cluster there may be other than the lexicon's."""
    return (chart.places[at].one == NEVER) | (chart.places[at].first_entered >= 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fetch_branches(trie: Trie, scan: Scan, window: Window, count: Index) -> cython.void:
    """Fetch the branches of every walk ahead, a level at a time, so that the misses overlap."""
    for depth in range(1, FETCHED_DEPTH):
        for i in range(count):
            start = scan.starts + i
            code = scan.codes + window.offsets[start.at] + depth
            if depth == 1:
                start.node = FIRST_NODE + (code - 1)[0]
            else:
                start.node = branch_of(trie.shards, start.node, (code - 1)[0]).node
            hashed = hash_of(start.node, code[0])
            prefetch(home_in(trie.shards + shard_of(hashed), hashed))


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _walk(trie: Trie, scan: Scan, worker: Worker, count: Index) -> cython.int:
    """List the occurrences at so many of the scan's starts."""
    codes, offsets = scan.codes, worker.window.offsets
    _fetch_branches(trie, scan, worker.window, count)
    for i in range(count):
        start: Index = scan.starts[i].at
        past: Index = scan.starts[i].past
        end: Index = start
        offset: Index = offsets[start]
        node: uint32_t = ROOT
        if (
            past > start or not trie.has_singles
        ):  # Where the root's edges lead is known without them.
            node, offset = FIRST_NODE + codes[offset], offset + 1
            end += offset == offsets[end + 1]
        while end < worker.window.size:
            branch = branch_of(trie.shards, node, codes[offset])
            node, offset = branch.node, offset + 1
            if offset == offsets[end + 1]:
                end += 1
                if branch.role != PREFIX and end > past:
                    new = push(cython.address(worker.user_matches), cython.sizeof(Occurrence))
                    cython.cast(cython.pointer[Occurrence], new)[0] = Occurrence(
                        start, end, node, branch.role, branch.level, NO_OBSTACLE
                    )
            if not branch.followers & follower_bit(codes[offset]):
                break
    return 0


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
