# The arcs that a search hands to `Lattice.from_search`. `arcs.py` gives Python their layout.
#
# They are sorted by source. Nodes are numbered by offset, so every arc runs forwards. Node 0 is
# the start, the highest is the only final node, and every node is on some path. Several nodes
# may share an offset, one for each history, but no two paths spell the same segmentation.

cdef struct Arc:
    int source
    int target
    int start    # In code points.
    int end
    int kind     # An index into the names of the kinds.
    int best     # Whether the arc is on the best path. The lattice sets it; a search need not.
    double cost  # In nats. Lower is better, and it may be negative.
