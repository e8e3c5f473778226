"""NetworkX's searches between two nodes, and from some nodes to all.

Where its arithmetic might differ from that of doubles, or a negative number would make it
misbehave, they raise `Inexact`.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport SIZE_MAX, uint32_t

from fastsearch._core.monitor cimport Monitor
from fastsearch._core.networkx.adjacency cimport Amount, as_python, read_number
from fastsearch._core.networkx.tree cimport NONE

from fastsearch._core.networkx.copies import copies_of
from fastsearch._core.pool import IDLE_BYTES
from fastsearch._core.threads import let_others_run

cdef list idle = []


def searching(graph, weight, *, bint reverse=False, bint repeats=False, bint goes_far=False):
    """A `Search` of the graph as it is now, for one `with` block.

    `reverse` searches `graph.reverse()`. `repeats` says that the block will search many times,
    so that a copy pays even if it lasts no longer than the block. `goes_far` says that it will
    read every row that it can reach.
    """
    cdef Search search
    try:
        search = idle.pop()
    except IndexError:
        search = Search()
    successors = graph._adj
    dicts = successors, graph._pred if graph.is_directed() else successors
    is_multigraph = graph.is_multigraph()
    search.copies = copies_of(graph, weight)
    if search.copies is not None:
        rows = INFINITY if repeats else len(dicts[0]) if goes_far else 0
        search.graph = search.copies.borrow(dicts, is_multigraph, rows)
    if search.graph is None:
        search.graph = search.scratch
        search.graph.bind(dicts, weight, is_multigraph)
        if repeats:
            search.graph.keep_rows(False)
    search.graph.monitor, search.graph.is_reversed = search.forward.monitor, reverse
    search.backward_side = dicts[0] is not dicts[1] or search.graph.calls_weight
    search.forward_side = search.backward_side if reverse else 0
    search.forward.rows_used = search.backward.rows_used = 0
    return search


@cython.final
cdef class Search:
    """The memory for one search at a time. All nodes that it is given must be in the graph."""

    def __init__(self):
        monitor = Monitor(let_others_run)
        self.forward, self.backward = SearchTree(monitor), SearchTree(monitor)
        self.scratch = Adjacency()

    def __enter__(self):
        return self

    def __exit__(self, error_type, error, traceback):
        if self.graph is self.scratch or self.graph.rows_read < self.graph.rows_to_wait:
            if self.copies is not None:
                self.copies.rows_to_wait -= self.graph.rows_read
            self.graph.unbind()
        else:
            self.graph.rows_used += self.forward.rows_used + self.backward.rows_used
            if error_type is not None:
                self.graph.forget_rows()  # one may be half read
            self.copies.idle.append(self.graph)
        self.graph = self.copies = None
        self.forward.end()
        self.backward.end()
        held = self.forward.held_bytes + self.backward.held_bytes + self.scratch.held_bytes
        if held <= IDLE_BYTES:
            idle.append(self)

    def best_first(self, sources, target, heuristic=None, cutoff=None):
        """A* (Hart, Nilsson and Raphael, 1968), or with no heuristic Dijkstra's algorithm.

        Returns (length, path), or None.
        """
        cdef SearchTree tree = self.forward
        cdef uint32_t entry
        begin(tree, self.graph, self.forward_side, sources, cutoff)
        tree.heuristic, tree.target = heuristic, target
        cdef uint32_t goal = self.graph.number(target)
        tree.make_room(0)
        while (entry := tree.next_entry()) != NONE:
            if tree.entries[entry].node == goal:
                path = ancestors(tree, entry, True)[::-1]
                path.append(tree.key_of(entry))
                return tree.length_of(entry), path
            tree.expand(entry, NONE)
            if heuristic is not None and self.graph.keeps_rows and not self.graph.is_current():
                self.graph.forget_rows()  # the heuristic has edited the graph
        return None

    def bidirectional(self, source, target, hidden_nodes=(), cut_nodes=None):
        """Search from two different nodes until the searches meet (Pohl, 1971).

        Returns (length, path), or None. For a spur path of Yen's algorithm, the search keeps off
        `hidden_nodes`, and off the edges from the source to `cut_nodes`.
        """
        cdef SearchTree tree, forward = self.forward, backward = self.backward
        forward.begin(self.graph, 0)
        backward.begin(self.graph, self.backward_side)
        forward.opposite, backward.opposite = backward, forward
        forward.direction, backward.direction = 0, 1
        forward.meeting = backward.meeting = &self.meeting
        self.meeting.entries[0] = NONE
        if cut_nodes:
            forward.spur = backward.spur = self.graph.number(source)
            forward.cut_nodes = backward.cut_nodes = [self.graph.number(key) for key in cut_nodes]
        for tree, root in (forward, source), (backward, target):
            for key in hidden_nodes:
                tree.hide(key)
            tree.add_root(root)
        forward.make_room(0)
        if not (forward.take_turns() if self.graph.is_weighted else forward.take_layers()):
            return None
        return as_python(self.meeting.length), self.path_through_meeting(cut_nodes is not None)

    cdef list path_through_meeting(self, bint is_spur):
        """For a spur NetworkX notes the path at the meeting. Otherwise it traces it at the end."""
        cdef SearchTree forward = self.forward, backward = self.backward
        cdef uint32_t ahead = self.meeting.entries[0], behind = self.meeting.entries[1]
        cdef bint is_noted = is_spur and self.graph.is_weighted
        is_forward = is_noted or self.meeting.finder == 0
        key = forward.key_of(ahead) if is_forward else backward.key_of(behind)
        if not is_noted:
            ahead = forward.labels[forward.entries[ahead].node].latest
            behind = backward.labels[backward.entries[behind].node].latest
        cdef list path = ancestors(forward, ahead, False)
        path.reverse()
        path.append(key)
        path += ancestors(backward, behind, False)
        return path

    cdef size_t read_reachable(self, list sources) except? 0:
        """Keep the row of each node that the sources reach, for threads to share. Count them."""
        begin(self.forward, self.graph, self.forward_side, sources, None)
        self.forward.visit_all(SIZE_MAX)
        return self.forward.entry_count

    def reach(self, sources, cutoff=None):
        """The tree of shortest paths from the nearest source. It lasts until the next search."""
        begin(self.forward, self.graph, self.forward_side, sources, cutoff)
        self.forward.reach(0 if self.graph.is_weighted else self.graph.most_nodes())
        return self.forward


cdef int begin(SearchTree tree, Adjacency graph, int side, sources, cutoff) except -1:
    cdef Amount limit
    tree.begin(graph, side)
    if cutoff is not None:
        read_number(cutoff, &limit)
        tree.cutoff = limit.value
    for source in sources:
        tree.add_root(source)
    return 0


cdef list ancestors(SearchTree tree, uint32_t entry, bint as_last_expanded):
    """The nodes before an entry's, back to its root.

    A* can expand a node again, and NetworkX then follows the parent that it had that time.
    """
    path = []
    while tree.entries[entry].parent != entry:
        entry = tree.entries[entry].parent
        path.append(tree.key_of(entry))
        if as_last_expanded:
            entry = tree.labels[tree.entries[entry].node].expanded
    return path
