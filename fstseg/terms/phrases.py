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
    lengths_from,
    number_of,
    scaled,
)
from cython.cimports.fstseg.terms.phrases import (
    BARRED,
    CLOSES,
    MODIFIER,
    MOST_IN_TERM,
    MOST_WORDS,
    NAME,
    NONE,
    NOUN,
    OPENS,
    STOPS,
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
# For each side on which a noun phrase goes on, by the neighbour's role and whether it is single.
BESIDE = cython.declare(
    cython.float[12], [1, 1, 1, 1, 0.45, 0.27, 0.45, 0.27, 0.45, 0.27, 0.45, 0.27]
)
IN_TERM = cython.declare(cython.float[2], [1, 0.5])  # For each end inside an established term.
# By the role of its first word and of its last. A term is spared these penalties, and the next.
OF_FIRST = cython.declare(cython.float[6], [1, 1, 1, 1, 1, 0.3])  # A suffix begins no phrase,
OF_LAST = cython.declare(cython.float[6], [1, 1, 1, 2, 0.3, 1])  # and a modifier ends none.
WITH_VERB = cython.declare(cython.float[2], [1, 0.5])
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
            if self.items[i].role or self.items[i].term_lengths:
                _mention_from(self, i)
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
            heap_push(heap, _rank(self.phrase(number).count * self.phrase(number).worth), number)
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
        item = p.items + i
        item.scale = 1
        for at in range(p.path.words[i].start, p.path.words[i].end):
            item.key, item.scale = (
                extended(item.key, folded_at(usage, window, at)),
                scaled(item.scale),
            )
        prefetch(home_of(usage, item.key))
    for i in range(p.path.size):
        word, own, item = p.path.words[i], tagged.of + i, p.items + i
        item.is_single, item.idf = word.end == word.start + 1, rarest
        limit: uint8_t = kinds[own.kind]
        shape = shape_at(window, word.start)
        if own.part_of_speech == NO_TAG or not _has_writing(window, word.start, word.end):
            item.mark = _mark_of(p.text[window.offsets[word.start]]) * item.is_single
            continue
        use: uint32_t = number_of(usage, item.key)
        if use:
            item.idf = (use & 0xFF) / steps
        item.is_latin, item.is_users_own = shape == LETTER, _is_users_own(tagged, i)
        if item.is_users_own or not (
            use >> 16  # A stop word.
            or limit == never
            or (limit == no_number and shape in (DIGIT, NUMERAL))
            or (shape == LETTER and shape_at(window, word.start - 1) == DIGIT)  # A unit.
        ):
            item.role = roles[own.part_of_speech]


@cython.cfunc
@cython.exceptval(check=False)
def _has_writing(window: Window, start: Index, end: Index) -> cython.bint:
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
            if ends_line(window, words[i].start) or p.items[i].mark & STOPS:
                break
            i, count = i + step, count + 1
        if (
            first <= i <= last
            and count <= LONGEST_HEADING
            and (step < 0 or not p.items[i].mark & STOPS)
        ):
            for k in range(count):
                p.items[first + k if step > 0 else last - k].in_heading = True


@cython.cfunc
@cython.exceptval(check=False)
def _mark_of(sign: cython.Py_UCS4) -> uint8_t:
    return (sign in '“"《「『') * OPENS | (sign in '”"》」』') * CLOSES | (sign in "。.．") * STOPS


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
@cython.exceptval(-1, check=False)
def _mention_from(p: Phrases, first: Index) -> cython.int:
    """Note each candidate that begins at a word. Its share is looked up, to spare branches."""
    words, items, term_lengths = p.path.words, p.items, p.items[first].term_lengths
    before = items + first - 1
    opening: cython.float = _beside(before) * IN_TERM[before.is_in_term]
    opening *= 1 + cython.cast(cython.float, EARLY) / (EARLY + first)
    key: uint64_t = 0
    is_run, has_verb = cython.declare(cython.bint, True), cython.declare(cython.bint, False)
    for last in range(first, min(first + MOST_IN_TERM, p.path.size)):
        item, length = items + last, min(words[last].end - words[first].start, 63)
        is_run &= (item.role != BARRED) & (last < first + MOST_WORDS)
        if not (is_run | (term_lengths >> length != 0)):
            break
        key, has_verb = key * item.scale + item.key, has_verb | (item.role == VERB)
        is_term: cython.bint = term_lengths >> length & 1
        if not ((is_run & ((length > 1) | (not item.is_latin))) | (is_term & (last > first))):
            continue
        is_term |= (last == first) & item.is_users_own
        shape: cython.float = OF_FIRST[items[first].role] * OF_LAST[item.role] * WITH_VERB[has_verb]
        share = opening * _beside(item + 1) * IN_TERM[item.is_in_term]
        share *= max(OF_LAST[item.role], 1) if is_term else shape
        if before.mark & OPENS and item[1].mark & CLOSES:
            share *= QUOTED
        _add_mention(p, _phrase_for(p, key), Mention(first, last, NONE, share), is_term)
    return 0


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
        p.phrase(bucket[0])[0] = Phrase(key, p.mentions.size, NONE, False, False, False, 0, 0)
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
def _beside(neighbour: cython.pointer[Item]) -> cython.float:
    return BESIDE[2 * neighbour.role + neighbour.is_single]


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _add_mention(
    p: Phrases, phrase: cython.pointer[Phrase], mention: Mention, is_term: cython.bint
) -> cython.int:
    mention.earlier, in_heading = phrase.last, p.items[mention.first].in_heading
    push(cython.address(p.mentions), cython.sizeof(Mention))
    p.mention(p.mentions.size - 1)[0] = mention
    phrase.count += mention.share
    phrase.last = p.mentions.size - 1
    phrase.is_term |= is_term
    phrase.in_heading |= in_heading
    phrase.in_body |= not in_heading
    return 0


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
    if first == last and p.items[first].is_latin:
        worth *= LATIN
    elif length < 3:
        worth *= ONE_CHARACTER if length == 1 else TWO_CHARACTERS
    if phrase.is_term:
        worth *= TERM
    if phrase.in_heading and phrase.in_body:
        worth *= HEADING
    worth *= OF_WORDS[min(last - first, 1) if phrase.is_term else last - first]
    phrase.worth = worth / max(p.content_words, 1)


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
    phrase, count = p.phrase(number), cython.declare(cython.double, 0)
    link: Index = phrase.last
    while link != NONE:
        count += p.mention(link).share * _is_free(p, p.mention(link))
        link = p.mention(link).earlier
    return count * phrase.worth


@cython.cfunc
def _take(p: Phrases, number: Index) -> None:
    link: Index = p.phrase(number).last
    while link != NONE:
        mention = p.mention(link)
        if _is_free(p, mention):
            for i in range(mention.first, mention.last):
                p.items[i].is_taken = True
        link = mention.earlier
