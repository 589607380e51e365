from libc.stdint cimport uint16_t, uint32_t, uint64_t

from fstseg.model.layout cimport (
    BANKS, Character, ClusterStep, Edge, Entry, Filter, Hash, History, Index, Machine, Move, Ngram,
    Node, Pair, Places, RunFilter, Step, Symbol,
)


cdef class Tables:
    cdef dict sections
    cdef readonly Index symbol_count, entry_count, machine_count
    cdef readonly Index token_count, history_count, kind_count, column_count
    cdef const uint16_t* blocks
    cdef const Symbol* symbols
    cdef const ClusterStep* clusters
    cdef const Character* characters
    cdef const uint32_t* singles
    cdef const Places* shapes
    cdef const Pair* pairs
    cdef const uint32_t* pair_labels
    cdef const Edge* edges
    cdef const Entry* entries
    cdef const Machine* machines
    cdef uint64_t amounts[BANKS]    # A bit for each machine whose matches user words must not break.
    cdef uint32_t* amounts_with     # By symbol: those of them that can read it, modulo 32.
    cdef bytearray amounts_store
    cdef const Filter* filters
    cdef const RunFilter* run_filters
    cdef const uint16_t* columns
    cdef const Step* steps
    cdef const Node* nodes
    cdef const Move* moves
    cdef const Ngram* unigrams
    cdef const Ngram* ngrams
    cdef const History* histories
    cdef Hash pair_hash, ngram_hash
    cdef uint32_t root      # The base of the words that pairs cannot hold.
