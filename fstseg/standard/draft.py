# cython: language_level=3, infer_types=True
# mypy: disable-error-code="attr-defined, has-type, index, type-arg, valid-type"
"""A window's lattice in a form that rules can change. `draft.pxd` draws it."""

import cython
from cython.cimports.fstseg.decode.arcs import Arc
from cython.cimports.fstseg.decode.structs import Vector, push, release, reserve
from cython.cimports.fstseg.decode.window import Window
from cython.cimports.fstseg.model.layout import Index
from cython.cimports.fstseg.standard.draft import (
    NONE,
    Edge,
    Node,
    Place,
    Word,
    edge_at,
    node_at,
    place_at,
    word_at,
)
from cython.cimports.fstseg.standard.spans import Segment

from fstseg.errors import FstsegError

# Rules with many wildcards can multiply a wide lattice without end, so work is counted.
FREE_STEPS = 1_000_000
STEPS_PER_ARC = 200
MOST_STEPS = 20_000_000


@cython.final
@cython.cclass
class Draft:
    """For the thread that searches in `window`. It is used again for each window's arcs."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.free_steps, self.steps_per_arc, self.most_steps = FREE_STEPS, STEPS_PER_ARC, MOST_STEPS

    def __dealloc__(self) -> None:
        release(cython.address(self.places))
        release(cython.address(self.words))
        release(cython.address(self.nodes))
        release(cython.address(self.edges))
        release(cython.address(self.orphans))

    def read(self, arcs: cython.pointer[cython.const[Vector]], first: Index) -> cython.int:
        """Start afresh from the window's arcs, which are those from `first` on."""
        own, count = cython.cast(cython.pointer[Arc], arcs.data) + first, arcs.size - first
        offsets, self.final = self.window.offsets, own[count - 1].target - own[0].source
        self.steps = min(self.free_steps + self.steps_per_arc * count, self.most_steps)
        self.words.size = self.nodes.size = self.edges.size = self.orphans.size = 0
        reserve(cython.address(self.places), self.window.size, cython.sizeof(Place))
        for at in range(self.window.size + 1):
            place_at(self, at)[0] = Place(NONE, NONE)
        for _ in range(self.final + 1):
            self.add_node(0)
        start: Index = 0
        for i in range(count):
            while offsets[start] < own[i].start:
                start += 1
            end: Index = start + 1
            while offsets[end] < own[i].end:
                end += 1
            source, target = own[i].source - own[0].source, own[i].target - own[0].source
            node_at(self, target).at = end
            word = self.word_for(Segment(start, end, 0, own[i].kind))
            self.add_edge(source, target, word, own[i].cost)
        return 0

    def word_for(self, segment: Segment) -> Index:
        """The number of a word, which is added if it is new."""
        starts, ends = place_at(self, segment.start), place_at(self, segment.end)
        number: Index = starts.starting
        while number != NONE:
            word = word_at(self, number)
            if word.segment.end == segment.end and word.segment.kind == segment.kind:
                return number
            number = word.next_starting
        number = self.words.size
        push(cython.address(self.words), cython.sizeof(Word))
        word_at(self, number)[0] = Word(segment, starts.starting, ends.ending, NONE, 0, NONE, 0)
        starts.starting = ends.ending = number
        return number

    def add_node(self, at: Index) -> Index:
        push(cython.address(self.nodes), cython.sizeof(Node))
        node_at(self, self.nodes.size - 1)[0] = Node(at, NONE, 0, NONE)
        return self.nodes.size - 1

    def add_edge(
        self, source: Index, target: Index, word: Index, cost: cython.double
    ) -> cython.int:
        number, node, read = self.edges.size, node_at(self, source), word_at(self, word)
        push(cython.address(self.edges), cython.sizeof(Edge))
        edge_at(self, number)[0] = Edge(source, target, word, node.edges, read.edges, cost)
        node.edges = read.edges = number
        read.uses += 1
        node_at(self, target).entrances += 1
        return 0

    def remove_edge(self, edge: Index) -> cython.int:
        """Remove an edge, and those that could be reached only through it."""
        link = cython.address(node_at(self, edge_at(self, edge).source).edges)
        while link[0] != edge:
            link = cython.address(edge_at(self, link[0]).next_of_source)
        link[0] = edge_at(self, edge).next_of_source
        _detach(self, edge)
        while self.orphans.size:
            self.orphans.size -= 1
            orphan = cython.cast(cython.pointer[Index], self.orphans.data)[self.orphans.size]
            node = node_at(self, orphan)
            while node.edges != NONE:
                _detach(self, node.edges)
                node.edges = edge_at(self, node.edges).next_of_source
        return 0

    def refuse(self) -> cython.int:
        with cython.gil:
            raise FstsegError("the standard's rules make this lattice too large; narrow the beam")


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _detach(draft: Draft, number: Index) -> cython.int:
    edge = edge_at(draft, number)
    edge.source = NONE
    word_at(draft, edge.word).uses -= 1
    node_at(draft, edge.target).entrances -= 1
    if node_at(draft, edge.target).entrances == 0:
        slot = push(cython.address(draft.orphans), cython.sizeof(Index))
        cython.cast(cython.pointer[Index], slot)[0] = edge.target
    return 0
