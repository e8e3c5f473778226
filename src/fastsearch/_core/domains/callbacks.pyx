"""The user's own problem, through Python callbacks.

A state is an index into a list of the user's states. A node's note is the index of the cost
of the step that led to it.
"""

cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.object cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.domains.domain cimport Domain, Node, checked_float
from fastsearch._core.searcher cimport Query
from fastsearch._core.watch cimport MAX_MEMORY, halt

from numbers import Integral
from types import GeneratorType

from fastsearch.sizing import added_bytes, is_sampled
from fastsearch.values import checked_iterator, checked_step, checked_successor

cdef object FINISHED = object()


@cython.final
cdef class Callbacks(Domain):
    cdef object successors, start, goal_test
    cdef object iterator  # of the node being expanded
    cdef list waiting  # the iterators of its ancestors, when deepening
    cdef list states, shown
    cdef dict index_of
    cdef Buffer costs
    cdef size_t cost_count
    cdef uint32_t unpolled
    cdef readonly object produced  # the last successor
    cdef double weight, max_memory  # of a typical state, in bytes
    cdef readonly bint integer_costs

    def __init__(self):
        self.own(&self.costs)
        self.calls_python = True
        self.state_bytes = 160  # its places in a list and a dict; the state itself is weighed

    def pose(self, successors, start, is_goal):
        """Set the next search."""
        self.successors, self.start, self.goal_test = successors, start, is_goal
        self.shown, self.weight, self.integer_costs = [], 0, True

    cdef int finish(self) except -1:
        self.successors = self.start = self.goal_test = self.iterator = self.produced = None
        self.waiting = self.states = self.shown = self.index_of = None
        return Domain.finish(self)

    cdef int configure(self, options) except -1:
        self.max_memory = options.max_memory
        return Domain.configure(self, options)

    cdef int begin(self, const Query* query, Node* root) except -1 with gil:
        self.states, self.index_of, self.waiting = [self.start], {self.start: 0}, []
        self.cost_count = 1
        root.state = root.note = 0
        root.h = self.ask(root) if self.has_custom else 0
        return 1

    cdef int is_goal(self, const Node* node) except -1 with gil:
        return <bint>self.goal_test(self.states[node.state])

    cdef uint32_t open(self, Node* node) except? 0xFFFFFFFFU with gil:
        state = self.states[node.state]
        items = self.successors(state)
        if self.keeps_only_path:
            self.waiting.append(self.iterator)
        self.iterator = iter(items) if is_usual(items) else checked_iterator(items, state)
        return 0xFFFFFFFEU

    cdef int produce(self, const Node* parent, uint32_t index, Node* child) except -1 with gil:
        cdef double step = INFINITY
        while step == INFINITY:
            item = next(self.iterator, FINISHED)
            if item is FINISHED:
                self.iterator = self.waiting.pop() if self.keeps_only_path else None
                return 0
            self.unpolled += 1
            if self.unpolled % 64 == 0:  # one state may have successors without end
                self.watch.poll()
            if type(item) is not tuple or len(<tuple>item) != 2:
                item = checked_successor(item, self.states[parent.state])
            state, cost = (<tuple>item)[0], (<tuple>item)[1]
            step = checked_float(cost)
            if step < 0:
                step = checked_step(cost, self.states[parent.state], state)
        if self.integer_costs and type(cost) is not int:
            self.integer_costs = isinstance(cost, Integral)
        self.produced = state
        child.state = self.intern(state, parent)
        child.g = parent.g + step
        # Steps mostly cost what the last one did, and can then share its entry.
        if self.cost_count == 1 or (<double*>self.costs.data)[self.cost_count - 1] != step:
            if self.cost_count >= min(8 * self.state_limit, <size_t>0xFFFFFFFFU):
                halt(MAX_MEMORY)
            reserve(&self.costs, (self.cost_count + 1) * sizeof(double))
            (<double*>self.costs.data)[self.cost_count] = step
            self.cost_count += 1
        child.note = self.cost_count - 1
        return 1

    cdef Py_ssize_t intern(self, state, const Node* parent) except -1:
        cdef PyObject* known = PyDict_GetItemWithError(self.index_of, state)
        if known != NULL:
            return <object>known
        cdef size_t index = len(self.states)
        if index % 32 == 0 and is_sampled(index):
            self.weight = added_bytes(state, self.states[parent.state])
        if index >= self.state_limit * (1 - index * self.weight / max(self.max_memory, 1)):
            halt(MAX_MEMORY)
        self.index_of[state] = index
        self.states.append(state)
        return index

    cdef double estimate(self, const Node* parent, Node* child) except -1 with gil:
        # Equal states may still differ, as in a note of the action that led to them.
        self.states[child.state] = self.produced
        return self.ask(child) if self.has_custom else 0

    cdef int forget_after(self, const Node* node) except -1 with gil:
        while <size_t>len(self.states) > node.state + 1:
            del self.index_of[self.states.pop()]
        self.cost_count = node.note + 1
        return 0

    cdef int forget_all_but(self, Node* node) except -1 with gil:
        state = self.states[node.state]
        self.states, self.index_of, self.cost_count = [state], {state: 0}, 1
        node.state = node.note = 0
        return 0

    cdef double step_cost(self, const Node* parent, const Node* child) noexcept nogil:
        return (<double*>self.costs.data)[child.note]

    cdef uint32_t step(self, const Node* node) except? 0xFFFFFFFFU with gil:
        # The state may be forgotten before the path is read.
        self.shown.append(self.states[node.state])
        return len(self.shown) - 1

    cdef object export(self, object steps):
        return [self.shown[index] for index in steps.tolist()]

    cdef object describe(self, const Node* node):
        return self.states[node.state]


cdef inline bint is_usual(items) noexcept:
    return type(items) is GeneratorType or type(items) is list or type(items) is tuple
