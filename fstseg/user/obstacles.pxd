from libc.stdint cimport int32_t, uint8_t, uint32_t

from fstseg.decode.path cimport Path, Word
from fstseg.model.layout cimport FIRST_CLASS, FIRST_WORD, GUESS, Index
from fstseg.model.lookup cimport listed_label
from fstseg.user.trie cimport Node, Trie


cdef struct Occurrence:     # Of an entry in a window. A worker has them by start, then by end.
    int32_t start, end
    Node node               # Where the entry ends in the trie.
    uint8_t role, level     # As its `Branch` has them.
    uint8_t obstacle        # Why it cannot win here, once that is known.

cdef enum:  # Obstacles.
    NO_OBSTACLE, IMPOSED_WALL, CLOSED_GATE, LISTED_WORD, AMOUNT

cdef uint8_t obstacle_to(
    Path path, Trie trie, Occurrence entry, Index left, Index right
) noexcept nogil


cdef inline bint cuts_listed(Path path, Word word, Index at) noexcept nogil:
    """Whether a place is inside a word that the lexicon or a sure class has."""
    if at == word.start or at == word.end or word.label < FIRST_CLASS:
        return False
    if word.label >= FIRST_WORD:
        return True
    return path.window.tables.machines[word.label - FIRST_CLASS].strength != GUESS

cdef inline uint32_t lexicon_label(Path path, Occurrence entry) noexcept nogil:
    cdef Index size = entry.end - entry.start
    return listed_label(path.window.tables, path.window.symbols + entry.start, size)
