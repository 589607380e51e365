# The arcs that a search hands to `Lattice.from_search`. `arcs.py` gives Python their layout.
#
# They are sorted by source. Nodes are numbered by offset, so every arc runs forwards. Node 0 is
# the start, the highest is the only final node, and every node is on some path. Several nodes
# may share an offset, one for each history, but no two paths spell the same segmentation.

cdef enum:  # Whose best path an arc is on. In a mixed lattice, each standard has one.
    NOT_BEST, BEST, ANOTHERS_BEST

cdef struct Arc:
    int source
    int target
    int start    # In code points.
    int end
    int kind     # An index into the names of the kinds.
    int best     # The lattice sets it; a search need not.
    double cost  # In nats. Lower is better, and it may be negative.
