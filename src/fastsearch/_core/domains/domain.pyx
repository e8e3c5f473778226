from cpython.exc cimport PyErr_CheckSignals

from fastsearch._core.containers.memory cimport address
from fastsearch._core.domains.targets cimport is_target

import numpy as np


cdef class Domain(Owner):
    """One thread's view of a space. The bodies here suit one whose states are indices.

    Such a domain sets `size`, and gives `open`, `produce` and, unless each costs 1, `step_cost`.
    """

    cdef int configure(self, options) except -1:
        """Take the heuristic for the searches that follow."""
        heuristic = options.heuristic
        self.has_custom = callable(heuristic)
        self.custom = Heuristic(heuristic) if self.has_custom else None
        self.whole_ceiling = -1
        return 0

    cdef int finish(self) except -1:
        """Let go of the user's objects before lying idle."""
        self.custom = None
        return 0

    cdef int begin(self, const Query* query, Node* root) except -1 nogil:
        """Set the root's state, note and h. Return 0 if the query is ruled out with no search."""
        self.query = query[0]
        root.state = query.start
        root.h = self.estimate(NULL, root)
        return 1

    cdef int add_start(self, const Query* query, Node* root, bint is_first) except -1 nogil:
        """Like `begin`, for each start of a search that has no goal and rules nothing out.

        A domain that stores its states overrides it, to empty the store only for the first.
        """
        return self.begin(query, root)

    cdef int is_goal(self, const Node* node) except -1 nogil:
        return is_target(&self.query, node.state)

    cdef void expect(self, const Node* node) noexcept nogil:
        """The node will be expanded soon, so what that needs may be prefetched."""

    cdef uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        """Get ready to expand a node, and return the most successors that it can have."""
        return 0

    cdef int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        """Set the state, g and note of a successor. Return 0 if there are no more."""
        return 0

    cdef double estimate(self, const Node* parent, Node* child) except -1 nogil:
        """The h of the successor last produced, if it is to be kept. The root has no parent."""
        return self.ask(child) if self.has_custom else 0

    cdef int forget_after(self, const Node* node) except -1 nogil:
        """When only the path is kept: the states met since `node` are no longer needed."""
        return 0

    cdef int forget_between(self, const Node* parent, Node* child) except -1 nogil:
        """Of the states met since `parent`, only the child's is needed. It may get a new index."""
        return 0

    cdef double step_cost(self, const Node* parent, const Node* child) noexcept nogil:
        """The true cost of a step, to sum along a path."""
        return 1

    cdef uint32_t step(self, const Node* node) except? 0xFFFFFFFFU nogil:
        """What stands for a node in a path: the move that led to it, or an index."""
        return <uint32_t>node.state

    cdef object export(self, object steps):
        """A path as the engine reports it."""
        return steps

    cdef object describe(self, const Node* node):
        """A node's state as Python sees it."""
        return node.state

    cdef object describe_all(self, const Node* nodes, size_t count):
        """The states of a trace. An array saves making objects that may never be looked at."""
        cdef uint32_t* indices
        cdef size_t number
        if self.size:
            indices = <uint32_t*>address(array := np.empty(count, np.uint32), 4)
            for number in range(count):
                indices[number] = nodes[number].state
            return array
        states = []
        for number in range(count):
            PyErr_CheckSignals()
            states.append(self.describe(nodes + number))
        return states

    cdef double ask(self, const Node* node) except -1 nogil:
        """The user's heuristic."""
        if self.postpones:
            return 0
        with gil:
            return self.custom.estimate(self.describe(node))

    cdef int ask_many(self, Node* nodes, size_t count) except -1 with gil:
        """Set the h of each node, in one call of the user's batched heuristic."""
        estimates = self.custom.estimate_many(self.describe_all(nodes, count))
        cdef const double* values = <double*>address(estimates, 8)
        cdef size_t number
        for number in range(count):
            nodes[number].h = values[number]
        return 0
