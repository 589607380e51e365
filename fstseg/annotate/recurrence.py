# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A name that recurs in a text is evidence for its other occurrences.

The occurrences of each string that the tagger has found vote on it. If it is a name often enough,
it becomes one wherever it stands free, and of the kind that it most often is. So a character of a
novel is found even where the segmenter has cut 林动 in two, or has glued a verb to it.
"""

import cython
from cython.cimports.fstseg.annotate.annotations import Annotations, Name, stands_alone
from cython.cimports.fstseg.annotate.word_classes import longer_key
from cython.cimports.fstseg.decode.structs import Vector, code_at, push, release, reserve
from cython.cimports.fstseg.model.layout import FIRST_WORD, PERSON_KIND, Index, Symbol, bit
from cython.cimports.fstseg.model.lookup import is_common
from cython.cimports.libc.stdint import int32_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

LONGEST = cython.declare(Index, 12)  # Clusters in a name that can spread.
# One tagged occurrence outweighs so many that are not, unless the string is a common word.
WEIGHT = cython.declare(Index, 4)

# Of one string: how often it is tagged, by kind and in all, and how often it was missed.
Tally = cython.struct(key=uint32_t, by_kind=int32_t[3], found=int32_t, missed=int32_t)
Miss = cython.struct(start=int32_t, end=int32_t, is_common=cython.bint, tally=cython.pointer[Tally])
Ballot = cython.struct(
    symbols=cython.pointer[Symbol],
    tallies=Vector,  # A hash table. Its size is a power of two.
    openings=uint64_t[16],  # A bit for the first two symbols of each string in it.
    misses=Vector,
    names=Vector,  # The outcome.
)


def spread_names(annotations: Annotations) -> cython.int:
    """Revise `annotations.names` by a vote in the whole text or, with `by_line`, in each line."""
    ballot = cython.declare(Ballot)
    memset(cython.address(ballot), 0, cython.sizeof(Ballot))
    ballot.symbols = annotations.path.window.symbols
    names = cython.cast(cython.pointer[Name], annotations.names.data)
    words, first, voted = annotations.path.words, cython.declare(Index, 0), cython.declare(Index, 0)
    while voted < annotations.names.size:
        end, count = _end_of_text(annotations, first), cython.declare(Index, 0)
        while (
            voted + count < annotations.names.size
            and names[voted + count].end <= words[end - 1].end
        ):
            count += 1
        if count:
            _count_names(cython.address(ballot), names + voted, count)
            if _unglue(cython.address(ballot), names + voted, count):
                _count_names(cython.address(ballot), names + voted, count)
            _find_misses(cython.address(ballot), annotations, first, end, names + voted, count)
            _declare(cython.address(ballot), names + voted, count)
        first, voted = end, voted + count
    release(cython.address(ballot.tallies))
    release(cython.address(ballot.misses))
    release(cython.address(annotations.names))
    annotations.names = ballot.names
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _end_of_text(annotations: Annotations, first: Index) -> Index:
    """The word after the last of those that vote together."""
    text, offsets = annotations.path.window.text, annotations.path.window.offsets
    for i in range(first, annotations.path.size if annotations.by_line else 0):
        if code_at(cython.address(text), offsets[annotations.path.words[i].end] - 1) == ord("\n"):
            return i + 1
    return annotations.path.size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _opening(symbols: cython.pointer[Symbol]) -> uint32_t:
    return longer_key(longer_key(0, symbols[0]), symbols[1]) >> 22


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _tally_of(ballot: cython.pointer[Ballot], start: Index, end: Index) -> cython.pointer[Tally]:
    """That of a string, or else the empty slot where it belongs."""
    key: uint32_t = 0
    for at in range(start, end):
        key = longer_key(key, ballot.symbols[at] + 1)
    tallies, mask = cython.cast(cython.pointer[Tally], ballot.tallies.data), ballot.tallies.size - 1
    slot: Index = (key ^ key >> 16) & mask
    while tallies[slot].found and tallies[slot].key != key:
        slot = (slot + 1) & mask
    tallies[slot].key = key
    return tallies + slot


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _count_names(
    ballot: cython.pointer[Ballot], names: cython.pointer[Name], count: Index
) -> cython.int:
    size: Index = 4
    while size < 2 * count:
        size *= 2
    tallies = reserve(cython.address(ballot.tallies), size, cython.sizeof(Tally))
    memset(tallies, 0, size * cython.sizeof(Tally))
    memset(ballot.openings, 0, cython.sizeof(ballot.openings))
    ballot.tallies.size = size
    for n in range(count):
        if 1 < names[n].end - names[n].start <= LONGEST:
            tally = _tally_of(ballot, names[n].start, names[n].end)
            tally.by_kind[names[n].kind - PERSON_KIND] += 1
            tally.found += 1
            opening = _opening(ballot.symbols + names[n].start)
            ballot.openings[opening // 64] |= bit(opening % 64)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unglue(ballot: cython.pointer[Ballot], names: cython.pointer[Name], count: Index) -> Index:
    """Drop the last character of each person who is mostly found without it. Count them."""
    changed: Index = 0
    for n in range(count):
        start, end = names[n].start, names[n].end
        if names[n].kind == PERSON_KIND and end - start == 3:
            own: Index = _tally_of(ballot, start, end).found
            if _tally_of(ballot, start, end - 1).by_kind[0] > WEIGHT * own:
                names[n].end, changed = end - 1, changed + 1
    return changed


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _find_misses(
    ballot: cython.pointer[Ballot],
    annotations: Annotations,
    first: Index,
    end: Index,
    names: cython.pointer[Name],
    count: Index,
) -> cython.int:
    """At the start of each word, the longest string that is a name elsewhere and may be here."""
    words, next_name = annotations.path.words, cython.declare(Index, 0)
    ballot.misses.size = 0
    for i in range(first, end):
        start = words[i].start
        opening = _opening(ballot.symbols + start)
        if not ballot.openings[opening // 64] & bit(opening % 64):
            continue
        while next_name < count and names[next_name].end <= start:
            next_name += 1
        miss, last = Miss(start, 0, False, cython.NULL), i
        for stop in range(start + 2, min(start + LONGEST, words[end - 1].end) + 1):
            while words[last].end < stop:
                last += 1
            label = annotations.of[last].label
            if stands_alone(annotations.path.window.tables, label):
                break
            tally = _tally_of(ballot, start, stop)
            # Only a person's name may end inside a word, and only inside one that was guessed.
            is_glued: cython.bint = label < FIRST_WORD and tally.by_kind[0] > 0
            if tally.found and (stop == words[last].end or is_glued):
                common: cython.bint = last == i and is_common(annotations.path.window.tables, label)
                miss = Miss(start, stop, common, tally)
        if miss.tally and _stands_free(ballot, miss, names + next_name, count - next_name):
            miss.tally.missed += 1
            added = push(cython.address(ballot.misses), cython.sizeof(Miss))
            cython.cast(cython.pointer[Miss], added)[0] = miss
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _stands_free(
    ballot: cython.pointer[Ballot], miss: Miss, names: cython.pointer[Name], count: Index
) -> cython.bint:
    """Whether each name that it overlaps is inside it, and was found less often."""
    for n in range(count):
        if names[n].start >= miss.end:
            break
        if names[n].start < miss.start or names[n].end > miss.end:
            return False
        if _tally_of(ballot, names[n].start, names[n].end).found >= miss.tally.found:
            return False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _declare(
    ballot: cython.pointer[Ballot], names: cython.pointer[Name], count: Index
) -> cython.int:
    """Add the names and the misses that have won, in order, each with its string's usual kind."""
    misses = cython.cast(cython.pointer[Miss], ballot.misses.data)
    n, m, covered = cython.declare(Index, 0), cython.declare(Index, 0), cython.declare(Index, 0)
    while n < count or m < ballot.misses.size:
        if m < ballot.misses.size and (n == count or misses[m].start <= names[n].start):
            name, tally = Name(misses[m].start, misses[m].end, PERSON_KIND), misses[m].tally
            weight: Index = 1 if misses[m].is_common else WEIGHT
            has_won: cython.bint = weight * tally.found > tally.missed
            m += 1
        else:
            name, has_won = names[n], True
            tally = _tally_of(ballot, name.start, name.end)
            n += 1
        if has_won and name.start >= covered:
            for kind in range(3):
                if tally.by_kind[kind] > tally.by_kind[name.kind - PERSON_KIND]:
                    name.kind = PERSON_KIND + kind
            added = push(cython.address(ballot.names), cython.sizeof(Name))
            cython.cast(cython.pointer[Name], added)[0], covered = name, name.end
    return 0
