"""Lists what a search would see of many states at once, in any domain whose states are indices."""

from libc.stdint cimport int64_t, uint32_t

from fastsearch._core.containers.memory cimport address
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.domain cimport Domain, Node
from fastsearch._core.searcher cimport Query
from fastsearch._core.monitor cimport Monitor

import numpy as np

from fastsearch._model.engine import Arcs
from fastsearch._model.options import Options


cdef inline int visit(Domain domain, Query* query, uint32_t state, Node* node) except -1:
    """A search that starts from a state makes its node."""
    if state % 1024 == 0:
        domain.monitor.poll()
    query.start = state
    node[0] = Node(0, 0, 0, 0, 0)
    return domain.begin(query, node)


def list_estimates(Domain domain not None, states, goals, options):
    cdef Query query = Query(NULL, 0, <uint32_t*>address(goals, 4), len(goals))
    cdef const uint32_t* indices = <uint32_t*>address(states, 4)
    cdef size_t place, count = len(states)
    cdef Node node
    estimates = np.empty(count)
    cdef double* out = <double*>address(estimates, 8)
    domain.monitor = Monitor()
    domain.configure(options)
    for place in range(count):
        visit(domain, &query, indices[place], &node)
        out[place] = node.h
    return estimates


def list_arcs(Domain domain not None, states):
    cdef Query query = Query(NULL, 0, NULL, 0)
    cdef const uint32_t* indices = <uint32_t*>address(states, 4)
    cdef size_t place, count = len(states)
    cdef int64_t found = 0, most = 0
    cdef uint32_t index
    cdef Node node, child
    domain.monitor = Monitor()
    domain.configure(Options(max_memory=0))
    places = np.full(domain.size, ABSENT, np.uint32)
    cdef uint32_t* place_of = <uint32_t*>address(places, 4)
    for place in range(count):
        place_of[indices[place]] = place
        visit(domain, &query, indices[place], &node)
        most += domain.open(&node)

    arcs = Arcs(np.empty(most, np.uint32), np.empty(most, np.uint32), np.empty(most))
    cdef uint32_t* tails = <uint32_t*>address(arcs.tails, 4)
    cdef uint32_t* heads = <uint32_t*>address(arcs.heads, 4)
    cdef double* costs = <double*>address(arcs.costs, 8)
    for place in range(count):
        visit(domain, &query, indices[place], &node)
        for index in range(domain.open(&node)):
            if not domain.produce(&node, index, &child):
                break
            tails[found], heads[found] = place, place_of[child.state]
            costs[found] = domain.step_cost(&node, &child)
            found += heads[found] != ABSENT
    return Arcs(*[part[:found] for part in arcs])
