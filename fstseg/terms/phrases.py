# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""The candidates for a text's keywords: runs of a few content words, and established terms.

A candidate weighs its IDF times its count, as in TF-IDF, with two changes. A mention counts for
less if it is a poor phrase, or only a piece of a longer one; and the whole is multiplied by factors
for its shape. `phrases.pxd` draws the tables.
"""

from collections.abc import Callable

import cython
from cython.cimports.fstseg.annotate.annotations import NO_TAG, Annotations
from cython.cimports.fstseg.decode.structs import push, release, reserve
from cython.cimports.fstseg.decode.transducer import ends_line
from cython.cimports.fstseg.decode.window import Window, shape_at
from cython.cimports.fstseg.model.layout import (
    DIGIT,
    EMOJI,
    FIRST_CLASS,
    LETTER,
    NUMERAL,
    PUNCTUATION,
    SPACE,
    SPACE_LABEL,
    USER_LABEL,
    Index,
    prefetch,
    scramble,
)
from cython.cimports.fstseg.standard.heap import heap_push, least_major, pop_minor
from cython.cimports.fstseg.standard.word_table import (
    WordTable,
    extended,
    filter_word,
    folded_at,
    home_of,
    key_of,
    lengths_from,
    number_of,
)
from cython.cimports.fstseg.terms.phrases import (
    BARRED,
    MODIFIER,
    MOST_IN_TERM,
    MOST_WORDS,
    NAME,
    NONE,
    NOUN,
    SUFFIX,
    VERB,
    Item,
    Mention,
    Phrase,
)
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.stdint import int32_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

from fstseg.terms.usage import IDF_STEPS, Usage

ROLES = {"NOUN": NOUN, "X": NOUN, "PROPN": NAME, "VERB": VERB, "ADJ": MODIFIER}  # By Universal tag,
ROLES |= {"NNB": BARRED, "PFA": MODIFIER, "SFN": SUFFIX}  # unless the fine one is among these.

# What a kind of word may be: anything; anything but an amount or a date; or never a keyword.
ANY_SHAPE, NO_NUMBER, NEVER = 0, 1, 2

# Factors, chosen on dev text. These are on a mention's share.
JOINED = cython.declare(cython.double, 0.45)  # For each side on which a noun phrase goes on,
BESIDE_SINGLE = cython.declare(cython.double, 0.6)  # and again if it goes on with one character.
IN_TERM = cython.declare(cython.double, 0.5)  # It begins or ends inside an established term.
WITH_VERB = cython.declare(cython.double, 0.5)
UNFINISHED = cython.declare(cython.double, 0.3)  # It begins with a suffix, or ends with a modifier.
NAMED = cython.declare(cython.double, 2)
QUOTED = cython.declare(cython.double, 2)
EARLY = cython.declare(Index, 20)  # The first word counts twice, and this one one and a half times.
# These are on a phrase.
OF_WORDS = cython.declare(cython.double[4], [1, 2, 1, 0.3])  # A longer term counts as two words.
ONE_CHARACTER = cython.declare(cython.double, 0.25)
TWO_CHARACTERS = cython.declare(cython.double, 0.45)
LATIN = cython.declare(cython.double, 0.4)
TERM = cython.declare(cython.double, 2)  # An established one, or a new word of the user's.
ONCE = cython.declare(cython.double, 0.5)  # Several words that are no term, and meet only once.
HEADING = cython.declare(cython.double, 3)  # If the body has it too.

LONGEST_HEADING = cython.declare(Index, 40)  # Words.


@cython.final
@cython.cclass
class Phrases:
    """The candidates of a tagged path.

    roles, kinds  a role for each of the tagger's labels, and a limit for each kind
    idf           the user's own, in place of `usage`: 0 for a word that it lacks
    median        that of the IDF in use
    """

    def __init__(
        self,
        tagged: Annotations,
        roles: bytes,
        kinds: bytes,
        terms: WordTable,
        usage: Usage,
        is_stop_word: Callable[[str], bool] | None,
        idf: Callable[[str], float] | None,
        median: float,
    ) -> None:
        self.path, self.text, self.terms = tagged.path, tagged.text, terms
        store = reserve(cython.address(self.item_store), self.path.size + 2, cython.sizeof(Item))
        memset(store, 0, (self.path.size + 2) * cython.sizeof(Item))
        self.items = cython.cast(cython.pointer[Item], store) + 1
        _read_words(self, tagged, roles, kinds, usage.table, usage.rarest)
        for i in range(self.path.size):
            if self.items[i].role and is_stop_word and is_stop_word(self.spelling(i, i)):
                self.items[i].role = BARRED
            if idf is not None:
                self.items[i].idf = (self.items[i].role and idf(self.spelling(i, i))) or median
            self.content_words += self.items[i].role != BARRED
        _mark_headings(self)
        _mark_terms(self)
        for i in range(self.path.size):
            _mention_from(self, tagged, i)
        for number in range(self.phrases.size):
            _weigh(self, self.phrase(number), idf, median)

    def __dealloc__(self) -> None:
        release(cython.address(self.item_store))
        release(cython.address(self.mentions))
        release(cython.address(self.phrases))
        release(cython.address(self.buckets))
        release(cython.address(self.heap))

    def best(self, count: Index, barring: list[Callable[[str], bool]]) -> list:
        """Each as it is first spelled, with its weight. Of two that tie, the earlier comes first.

        A mention no longer counts once it is a piece of one that was given. So weights only fall,
        and a phrase is weighed again when it reaches the top of the heap.
        """
        heap, keywords = cython.address(self.heap), cython.declare(list, [])
        for number in range(self.phrases.size):
            heap_push(heap, _rank(_weight(self, number)), number)
        while heap.size and len(keywords) < count:
            known, number = least_major(heap), pop_minor(heap)
            weight = _weight(self, number)
            if weight > 0 and _rank(weight) > known:
                heap_push(heap, _rank(weight), number)
            elif weight > 0:
                first = self.mention(self.phrase(number).first)[0]
                spelling = self.spelling(first.first, first.last)
                if not (barring and any(bars(spelling) for bars in barring)):
                    _take(self, number)
                    keywords.append((spelling, weight))
        return keywords

    def mention(self, number: Index) -> cython.pointer[Mention]:
        return cython.cast(cython.pointer[Mention], self.mentions.data) + number

    def phrase(self, number: Index) -> cython.pointer[Phrase]:
        return cython.cast(cython.pointer[Phrase], self.phrases.data) + number

    def spelling(self, first: Index, last: Index) -> str:
        offsets, words = self.path.window.offsets, self.path.words
        return self.text[offsets[words[first].start] : offsets[words[last].end]]


@cython.cfunc
def _read_words(
    p: Phrases,
    tagged: Annotations,
    roles: bytes,
    kinds: bytes,
    usage: WordTable,
    rarest: cython.double,
) -> None:
    window, steps = p.path.window, cython.declare(cython.double, IDF_STEPS)
    no_number, never = cython.declare(uint8_t, NO_NUMBER), cython.declare(uint8_t, NEVER)
    for i in range(p.path.size):  # So that the cache misses overlap.
        p.items[i].key = key_of(usage, window, p.path.words[i].start, p.path.words[i].end)
        prefetch(home_of(usage, p.items[i].key))
    for i in range(p.path.size):
        word, own, item = p.path.words[i], tagged.of + i, p.items + i
        item.is_single, item.idf = word.end == word.start + 1, rarest
        limit: uint8_t = kinds[own.kind]
        shape = shape_at(window, word.start)
        if own.part_of_speech == NO_TAG or not _has_letter(window, word.start, word.end):
            continue
        use: uint32_t = number_of(usage, item.key)
        if use:
            item.idf = (use & 0xFF) / steps
        if _is_users_own(tagged, i) or not (
            use >> 16  # A stop word.
            or limit == never
            or (limit == no_number and shape in (DIGIT, NUMERAL))
            or (shape == LETTER and shape_at(window, word.start - 1) == DIGIT)  # A unit.
        ):
            item.role = roles[own.part_of_speech]


@cython.cfunc
@cython.exceptval(check=False)
def _has_letter(window: Window, start: Index, end: Index) -> cython.bint:
    while start < end and shape_at(window, start) in (SPACE, DIGIT, PUNCTUATION, EMOJI):
        start += 1
    return start < end


@cython.cfunc
@cython.exceptval(check=False)
def _is_users_own(tagged: Annotations, i: Index) -> cython.bint:
    """Whether a word is the user's, and neither the lexicon nor a class has it."""
    return tagged.path.words[i].label == USER_LABEL and tagged.of[i].label < FIRST_CLASS


@cython.cfunc
def _mark_headings(p: Phrases) -> None:
    """A heading is the first or the last sentence, if it is short and a line ends it."""
    words, window = p.path.words, p.path.window
    first, last = cython.declare(Index, 0), cython.declare(Index, p.path.size - 1)
    while first <= last and words[first].label == SPACE_LABEL:
        first += 1
    while first <= last and words[last].label == SPACE_LABEL:
        last -= 1
    for step in (1, -1):
        i: Index = first if step > 0 else last
        count: Index = 0
        while first <= i <= last and count <= LONGEST_HEADING:
            if ends_line(window, words[i].start) or _ends_sentence(p, i):
                break
            i, count = i + step, count + 1
        if (
            first <= i <= last
            and count <= LONGEST_HEADING
            and (step < 0 or not _ends_sentence(p, i))
        ):
            for k in range(count):
                p.items[first + k if step > 0 else last - k].in_heading = True


@cython.cfunc
def _ends_sentence(p: Phrases, i: Index) -> cython.bint:
    return _is_mark(p, i, "。.．")


@cython.cfunc
@cython.inline
def _is_mark(p: Phrases, i: Index, marks: str) -> cython.bint:
    """Whether there is such a word, and it is one of these characters."""
    if not p.items[i].is_single or p.items[i].role:
        return False
    return p.text[p.path.window.offsets[p.path.words[i].start]] in marks


@cython.cfunc
def _mark_terms(p: Phrases) -> None:
    words = p.path.words
    for first in range(p.path.size):
        prefetch(filter_word(p.terms, p.path.window.symbols + words[first].start))
    for first in range(p.path.size):
        p.items[first].term_lengths = lengths_from(p.terms, p.path.window, words[first].start)
        last: Index = first + 1
        while p.items[first].term_lengths and last < min(first + MOST_IN_TERM, p.path.size):
            if p.items[first].term_lengths >> min(words[last].end - words[first].start, 63) & 1:
                for i in range(first, last):
                    p.items[i].is_in_term = True
            last += 1


@cython.cfunc
def _mention_from(p: Phrases, tagged: Annotations, first: Index) -> None:
    """Note each candidate that begins at a word."""
    window, words = p.path.window, p.path.words
    term_lengths, key = p.items[first].term_lengths, p.items[first].key
    is_run: cython.bint = True
    for last in range(first, min(first + MOST_IN_TERM, p.path.size)):
        length: Index = words[last].end - words[first].start
        is_run &= p.items[last].role != BARRED and last < first + MOST_WORDS
        if not is_run and (length > 63 or not term_lengths >> length):
            break
        for at in range(max(words[last].start, words[first].end), words[last].end):
            key = extended(key, folded_at(p.terms, window, at))
        is_term: cython.bint = length < 64 and term_lengths >> length & 1
        is_letter: cython.bint = length == 1 and shape_at(window, words[first].start) == LETTER
        if (is_run and not is_letter) or (is_term and last > first):
            is_term |= last == first and _is_users_own(tagged, first)
            _add_mention(p, _phrase_for(p, key), first, last, is_term)


@cython.cfunc
@cython.exceptval(check=True)
def _phrase_for(p: Phrases, key: uint64_t) -> cython.pointer[Phrase]:
    """It is added if it is new. The buckets are probed linearly, and are at most half full."""
    if 2 * p.phrases.size >= p.buckets.size:
        p.buckets.size = max(4 * p.buckets.size, 512)
        memset(reserve(cython.address(p.buckets), p.buckets.size, 4), 0xFF, 4 * p.buckets.size)
        for number in range(p.phrases.size):
            _bucket_of(p, p.phrase(number).key)[0] = number
    bucket = _bucket_of(p, key)
    if bucket[0] == NONE:
        bucket[0] = p.phrases.size
        push(cython.address(p.phrases), cython.sizeof(Phrase))
        p.phrase(bucket[0])[0] = Phrase(key, p.mentions.size, NONE, False, False, False, 0)
    return p.phrase(bucket[0])


@cython.cfunc
@cython.exceptval(check=False)
def _bucket_of(p: Phrases, key: uint64_t) -> cython.pointer[int32_t]:
    buckets, mask = cython.cast(cython.pointer[int32_t], p.buckets.data), p.buckets.size - 1
    at: Index = scramble(key) & mask
    while buckets[at] != NONE and p.phrase(buckets[at]).key != key:
        at = (at + 1) & mask
    return buckets + at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _beside(neighbour: cython.pointer[Item]) -> cython.double:
    if neighbour.role < NOUN:
        return 1
    return JOINED * BESIDE_SINGLE if neighbour.is_single else JOINED


@cython.cfunc
def _add_mention(
    p: Phrases, phrase: cython.pointer[Phrase], first: Index, last: Index, is_term: cython.bint
) -> None:
    items = p.items
    share: cython.double = 1 + cython.cast(cython.double, EARLY) / (EARLY + first)
    share *= _beside(items + first - 1) * _beside(items + last + 1)
    if items[first - 1].is_in_term or items[last].is_in_term:
        share *= IN_TERM
    if not is_term:
        for i in range(first, last + 1):
            if items[i].role == VERB:
                share *= WITH_VERB
                break
        if items[first].role == SUFFIX or items[last].role == MODIFIER:
            share *= UNFINISHED
    if items[last].role == NAME:
        share *= NAMED
    if _is_mark(p, first - 1, '“"《「『') and _is_mark(p, last + 1, '”"》」』'):
        share *= QUOTED
    push(cython.address(p.mentions), cython.sizeof(Mention))
    p.mention(p.mentions.size - 1)[0] = Mention(first, last, phrase.last, share)
    phrase.last = p.mentions.size - 1
    phrase.is_term |= is_term
    phrase.in_heading |= items[first].in_heading
    phrase.in_body |= not items[first].in_heading


@cython.cfunc
def _weigh(
    p: Phrases,
    phrase: cython.pointer[Phrase],
    idf: Callable[[str], float] | None,
    median: cython.double,
) -> None:
    """Several words are rare together whatever they are, so theirs is drawn towards the median."""
    words = p.path.words
    first, last = p.mention(phrase.first).first, p.mention(phrase.first).last
    worth: cython.double = p.items[first].idf
    if last > first:
        for i in range(first + 1, last + 1):
            worth += p.items[i].idf
        worth = sqrt(max(median * worth / (last + 1 - first), 0))
        if idf is not None:
            worth = idf(p.spelling(first, last)) or worth
        if phrase.first == phrase.last and not phrase.is_term:
            worth *= ONCE
    length: Index = words[last].end - words[first].start
    if first == last and shape_at(p.path.window, words[first].start) == LETTER:
        worth *= LATIN
    elif length < 3:
        worth *= ONE_CHARACTER if length == 1 else TWO_CHARACTERS
    if phrase.is_term:
        worth *= TERM
    if phrase.in_heading and phrase.in_body:
        worth *= HEADING
    phrase.worth = worth * OF_WORDS[min(last - first, 1) if phrase.is_term else last - first]


@cython.cfunc
@cython.exceptval(check=False)
def _is_free(p: Phrases, mention: cython.pointer[Mention]) -> cython.bint:
    return not (p.items[mention.first - 1].is_taken or p.items[mention.last].is_taken)


@cython.cfunc
@cython.exceptval(check=False)
def _rank(weight: cython.float) -> Index:
    """Less for a greater weight. The bits of floats that are not negative sort as the floats do."""
    bits = cython.declare(uint32_t)
    memcpy(cython.address(bits), cython.address(weight), 4)
    return ~bits


@cython.cfunc
@cython.exceptval(check=False)
def _weight(p: Phrases, number: Index) -> cython.float:
    count: cython.double = 0
    link: Index = p.phrase(number).last
    while link != NONE:
        count += p.mention(link).share * _is_free(p, p.mention(link))
        link = p.mention(link).earlier
    return count * p.phrase(number).worth / max(p.content_words, 1)


@cython.cfunc
def _take(p: Phrases, number: Index) -> None:
    link: Index = p.phrase(number).last
    while link != NONE:
        mention = p.mention(link)
        if _is_free(p, mention):
            for i in range(mention.first, mention.last):
                p.items[i].is_taken = True
        link = mention.earlier
