"""The search for the best path. `Decoder.search` takes a window of text through these steps:

window    code points to clusters and symbols, and where a boundary may fall
matcher   the words of the lexicon and the matches of the classes
chart     the cheapest derivation of each span
viterbi   the best path from each place, without G
search    the best `Path`, with G where a rival is within the beam; or the lattice

`latin` spares most English words all of them. `maxmatch` takes the place of the last three in the
classic methods, and `methods` makes the decoder of each method. A `Worker` holds the memory of one
thread.
"""
