"""Single passes over a graph or a batch, which NumPy cannot make or would make slowly."""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastsearch._core.containers.memory cimport address
from fastsearch._core.containers.union_find cimport find_root, unite
from fastsearch._core.graphs.rows cimport NONE, Rows, poll_at, rows_of
from fastsearch._core.monitor cimport Monitor

import numpy as np

cdef enum:
    PATCH_NODES = 1024


def narrowed(indices):
    """An int64 array as uint32, or None if an item is negative or needs more than 31 bits."""
    cdef size_t index, count = len(indices)
    array = np.empty(count, np.uint32)
    cdef const uint64_t* wide = <uint64_t*>address(indices, 8)
    cdef uint32_t* narrow = <uint32_t*>address(array, 4)
    cdef uint64_t bits = 0
    with nogil:
        for index in range(count):
            narrow[index] = wide[index]
            bits |= wide[index]
    return None if bits >> 31 else array


def reverse_arcs(adjacency, Monitor monitor not None, bint keep=False):
    """The offsets, tails and costs of the arcs into each node; with `keep`, and of those out."""
    cdef Rows graph = rows_of(adjacency)
    arrays = (
        np.zeros(graph.nodes + 2, np.uint32),
        np.empty(graph.arcs << keep, np.uint32),
        np.empty(graph.arcs << keep, np.float64),
    )
    # Counted two places on, so that filling the rows leaves each offset in its own place.
    cdef uint32_t* offsets = <uint32_t*>address(arrays[0], 4)
    cdef uint32_t* tails = <uint32_t*>address(arrays[1], 4)
    cdef double* costs = <double*>address(arrays[2], 8)
    cdef size_t node, arc, place, degree
    with nogil:
        for arc in range(graph.arcs):
            poll_at(monitor, arc)
            offsets[<size_t>graph.heads[arc] + 2] += 1
        for node in range(graph.nodes):
            degree = keep * (graph.offsets[node + 1] - graph.offsets[node])
            place = offsets[node + 1]
            for arc in range(graph.offsets[node], graph.offsets[node] + degree):
                tails[place], costs[place] = graph.heads[arc], graph.costs[arc]
                place += 1
            offsets[node + 1] = place
            offsets[node + 2] += place
        for node in range(graph.nodes):
            for arc in range(graph.offsets[node], graph.offsets[node + 1]):
                poll_at(monitor, arc)
                place = offsets[graph.heads[arc] + 1]
                offsets[graph.heads[arc] + 1] += 1
                tails[place], costs[place] = node, graph.costs[arc]
    return arrays[0][:graph.nodes + 1], arrays[1], arrays[2]


cdef struct Visit:
    uint32_t node
    uint32_t arc  # the next to follow
    uint32_t lowest  # the earliest open node that it is known to reach


def find_components(adjacency, Monitor monitor not None):
    """See `hierarchy.Components`."""
    cdef Rows graph = rows_of(adjacency)
    components = np.empty((graph.nodes, 2), np.uint32)
    scratch = np.zeros((5, graph.nodes), np.uint32)
    cdef uint32_t* found = <uint32_t*>address(components, 4)
    cdef uint32_t* marks = <uint32_t*>address(scratch, 4)
    cdef uint32_t* spare = marks + graph.nodes
    cdef size_t node, count
    with nogil:
        count = mark_strong(&graph, marks, spare, <Visit*>(spare + graph.nodes), monitor)
        join_weak(&graph, marks, spare, count, monitor)
        for node in range(graph.nodes):
            poll_at(monitor, node)
            found[2 * node] = NONE - marks[node]
            found[2 * node + 1] = find_root(spare, 1, NONE - marks[node])
    return components


cdef size_t mark_strong(
    const Rows* graph, uint32_t* marks, uint32_t* open_nodes, Visit* visits, Monitor monitor
) except? 0 nogil:
    """Tarjan's depth-first search for strong components (1972). Return how many there are.

    A node's mark is 0 until it is met, then its height on the stack of open nodes, and at last
    NONE less its component, which is above any height.
    """
    cdef size_t root, depth, turns = 0, count = 0
    cdef uint32_t head, height = 0
    cdef Visit visit
    for root in range(graph.nodes):
        if marks[root]:
            continue
        open_nodes[0], marks[root], height, depth = root, 1, 1, 0
        visit = Visit(root, graph.offsets[root], 1)
        while True:
            turns += 1
            poll_at(monitor, turns)
            if visit.arc < graph.offsets[visit.node + 1]:
                head = graph.heads[visit.arc]
                visit.arc += 1
                if marks[head]:
                    visit.lowest = min(visit.lowest, marks[head])
                    continue
                visits[depth], open_nodes[height] = visit, head
                depth += 1
                height += 1
                marks[head] = height
                visit = Visit(head, graph.offsets[head], height)
                continue
            if visit.lowest == marks[visit.node]:
                while height >= visit.lowest:
                    height -= 1
                    marks[open_nodes[height]] = NONE - count
                count += 1
            if depth == 0:
                break
            depth -= 1
            visits[depth].lowest = min(visits[depth].lowest, visit.lowest)
            visit = visits[depth]
    return count


cdef int join_weak(
    const Rows* graph, const uint32_t* marks, uint32_t* parents, size_t count, Monitor monitor
) except -1 nogil:
    """Unite the strong components that arcs join."""
    cdef size_t node, arc
    for node in range(count):
        parents[node] = node
    for node in range(graph.nodes if count > 1 else 0):
        for arc in range(graph.offsets[node], graph.offsets[node + 1]):
            poll_at(monitor, arc)
            if marks[node] != marks[graph.heads[arc]]:
                unite(parents, 1, NONE - marks[node], NONE - marks[graph.heads[arc]])
    return 0


def number_by_patches(adjacency, Monitor monitor not None):
    """New numbers for the nodes, in small connected patches, so that neighbours share pages."""
    cdef Rows graph = rows_of(adjacency)
    numbering = np.full(graph.nodes, NONE, np.uint32)
    scratch = np.empty(graph.nodes, np.uint32)
    cdef uint32_t* numbers = <uint32_t*>address(numbering, 4)
    cdef uint32_t* order = <uint32_t*>address(scratch, 4)
    cdef size_t root, seed, arc, count = 0, oldest = 0
    with nogil:
        for root in range(graph.nodes):
            poll_at(monitor, root)
            count = grow_patch(&graph, root, numbers, order, count, monitor)
            while oldest < count:  # each patch begins at the edge of an earlier one
                seed = order[oldest]
                oldest += 1
                for arc in range(graph.offsets[seed], graph.offsets[seed + 1]):
                    poll_at(monitor, arc)
                    count = grow_patch(&graph, graph.heads[arc], numbers, order, count, monitor)
    return numbering


cdef inline size_t grow_patch(
    const Rows* graph,
    uint32_t seed,
    uint32_t* numbers,
    uint32_t* order,
    size_t count,
    Monitor monitor,
) except? 0 nogil:
    """Number nodes breadth first from `seed`, and return how many now have numbers."""
    cdef size_t arc, taken = count, end = count + PATCH_NODES
    if numbers[seed] != NONE:
        return count
    numbers[seed], order[count] = count, seed
    count += 1
    while taken < count < end:
        for arc in range(graph.offsets[order[taken]], graph.offsets[order[taken] + 1]):
            poll_at(monitor, arc)
            if numbers[graph.heads[arc]] == NONE:
                numbers[graph.heads[arc]], order[count] = count, graph.heads[arc]
                count += 1
        taken += 1
    return count


def reorder_paths(offsets, steps, rows):
    """`ragged.taken` for a permutation of the rows, with no index array as long as the paths."""
    arrays = np.zeros_like(offsets), np.empty_like(steps)
    cdef const int64_t* old = <int64_t*>address(offsets, 8)
    cdef const int64_t* order = <int64_t*>address(rows, 8)
    cdef const uint32_t* source = <uint32_t*>address(steps, 4)
    cdef int64_t* new = <int64_t*>address(arrays[0], 8)
    cdef uint32_t* target = <uint32_t*>address(arrays[1], 4)
    cdef size_t row, length, count = len(rows)
    cdef Monitor monitor = Monitor()
    with nogil:
        for row in range(count):
            poll_at(monitor, 16 * row)
            length = old[order[row] + 1] - old[order[row]]
            memcpy(target + new[row], source + old[order[row]], length * sizeof(uint32_t))
            new[row + 1] = new[row] + length
    return arrays
