"""The user's own problem, through Python callbacks.

A state is an index into a list of the user's states. A node's note is the index of the cost
of the step that led to it.
"""

cimport cython
from cpython.object cimport Py_EQ, PyObject_RichCompareBool
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from fastsearch._core.containers.hash_set cimport (
    BYTES_PER_ITEM,
    HashSet,
    Slot,
    empty_set,
    fill,
    first_slot,
    grow_set,
    next_slot,
    number_in,
    remove,
    room_in,
    tag_of,
)
from fastsearch._core.containers.memory cimport Buffer, reserve
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.domain cimport Domain, Node, checked_float
from fastsearch._core.searcher cimport Query
from fastsearch._core.monitor cimport MAX_MEMORY, halt

from types import GeneratorType

from fastsearch._model.options import defers_cheaper
from fastsearch._runtime.sizing import first_sample, sample
from fastsearch._model.values import checked_iterator, checked_step, checked_successor, is_integer

cdef object FINISHED = object()


@cython.final
cdef class Callbacks(Domain):
    cdef object successors, starts, goal_test
    cdef object iterator  # of the node being expanded
    cdef list waiting  # the iterators of its ancestors, when deepening
    cdef list states, shown
    cdef HashSet known
    cdef uint32_t count  # of the states
    cdef Buffer hashes, costs
    cdef size_t cost_count
    cdef double last_step
    cdef uint32_t unpolled
    cdef readonly object produced  # the last successor
    cdef double weight, max_memory  # of a typical state, in bytes
    cdef size_t next_sample
    cdef size_t also_held  # how many states are kept alive outside `states`
    cdef dict deferred  # by (index, note): the states of nodes that share an index with an earlier
    cdef bint defers_cheaper, traces, is_new
    cdef readonly bint integer_costs, uniform_costs

    def __init__(self):
        self.own(&self.known.slots)
        self.own(&self.known.spare)
        self.own(&self.hashes)
        self.own(&self.costs)
        self.calls_python = True
        self.state_bytes = BYTES_PER_ITEM + 80  # its place in the list too; the state is weighed

    def pose(self, successors, starts, is_goal):
        """Set the next search. A query's start is a position in `starts`."""
        self.successors, self.starts, self.goal_test = successors, starts, is_goal
        self.shown, self.weight, self.also_held = [], 0, 0
        self.integer_costs = self.uniform_costs = True
        self.last_step = INFINITY

    cdef int finish(self) except -1:
        self.successors = self.starts = self.goal_test = self.iterator = self.produced = None
        self.waiting = self.states = self.shown = self.deferred = None
        return Domain.finish(self)

    cdef int configure(self, options) except -1:
        self.max_memory = max(options.max_memory, 1)
        self.next_sample = first_sample(options.max_memory)
        self.defers_cheaper, self.traces = defers_cheaper(options), options.trace
        self.deferred = {} if self.defers_cheaper else None
        return Domain.configure(self, options)

    cdef int begin(self, const Query* query, Node* root) except -1 nogil:
        return self.add_start(query, root, True)

    cdef int add_start(self, const Query* query, Node* root, bint is_first) except -1 with gil:
        if is_first:
            empty_set(&self.known, self.count)
            self.states, self.waiting, self.count, self.cost_count = [], [], 0, 1
        root.state = self.intern(self.starts[query.start], NULL)
        root.h = self.ask(root) if self.has_custom else 0
        return 1

    cdef int is_goal(self, const Node* node) except -1 with gil:
        return <bint>self.goal_test(self.describe(node))

    cdef uint32_t open(self, Node* node) except? 0xFFFFFFFFU with gil:
        state = self.describe(node)
        items = self.successors(state)
        if self.keeps_only_path:
            self.waiting.append(self.iterator)
            self.also_held += self.traces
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
                self.monitor.poll()
            if type(item) is not tuple or len(<tuple>item) != 2:
                item = checked_successor(item, self.states[parent.state])
            state, cost = (<tuple>item)[0], (<tuple>item)[1]
            step = checked_float(cost)
            if step < 0:
                step = checked_step(cost, self.states[parent.state], state)
        if self.integer_costs and type(cost) is not int:
            self.integer_costs = is_integer(cost)
        if step != self.last_step:
            self.uniform_costs, self.last_step = self.last_step == INFINITY, step
        self.produced = state
        cdef uint32_t before = self.count
        child.state = self.intern(state, parent)
        self.is_new = self.count > before
        child.g = parent.g + step
        child.note = self.place_of_cost(step)
        return 1

    cdef inline Py_ssize_t place_of_cost(self, double step) except -1:
        """Steps mostly cost what the last one did, and can then share its entry."""
        if self.cost_count == 1 or (<double*>self.costs.data)[self.cost_count - 1] != step:
            return self.add_cost(step)
        return self.cost_count - 1

    cdef Py_ssize_t add_cost(self, double step) except -1:
        if self.cost_count >= min(8 * self.state_limit, <size_t>0xFFFFFFFFU):
            halt(MAX_MEMORY)
        reserve(&self.costs, (self.cost_count + 1) * sizeof(double))
        (<double*>self.costs.data)[self.cost_count] = step
        self.cost_count += 1
        return self.cost_count - 1

    cdef inline int make_room(self, state, const Node* parent) except -1:
        """Halt unless `max_memory` allows one more state like this one."""
        cdef size_t held = self.count + self.also_held
        if held >= self.next_sample:
            self.weight, self.next_sample = sample(
                state, self.describe(parent), held, self.weight, self.max_memory
            )
        if held >= self.state_limit * (1 - held * self.weight / self.max_memory):
            halt(MAX_MEMORY)
        return 0

    cdef Py_ssize_t intern(self, state, const Node* parent) except -1:
        """A dict would do, but is slower, and holds Ctrl-C up for a second as it grows."""
        cdef Py_hash_t hashed = hash(state)  # Cython's PyObject_Hash has 32 bits on Windows
        cdef uint32_t number, tag = tag_of(hashed)
        if self.count >= room_in(&self.known):
            grow_set(&self.known, self.count, self.monitor)
        cdef Slot* slot = first_slot(&self.known, tag)
        while (number := number_in(&self.known, slot)) < ABSENT:
            if slot.tag == tag and (<Py_hash_t*>self.hashes.data)[number] == hashed:
                if PyObject_RichCompareBool(self.states[number], state, Py_EQ):
                    return number
            slot = next_slot(&self.known, slot)
        number = self.count
        if parent != NULL:
            self.make_room(state, parent)
        reserve(&self.hashes, (number + <size_t>1) * sizeof(Py_hash_t))
        self.states.append(state)
        (<Py_hash_t*>self.hashes.data)[number] = hashed
        fill(&self.known, slot, tag, number)
        self.count += 1
        return number

    cdef double estimate(self, const Node* parent, Node* child) except -1 with gil:
        # Equal states may still differ, as in a note of the action that led to them.
        if self.is_new or not self.defers_cheaper:
            self.states[child.state] = self.produced
        elif self.produced is not self.states[child.state]:
            self.make_room(self.produced, parent)
            child.note = self.add_cost(self.step_cost(parent, child))
            self.deferred[child.state, child.note] = self.produced
            self.also_held += 1
        return self.ask(child) if self.has_custom else 0

    cdef int forget_after(self, const Node* node) except -1 with gil:
        while self.count > node.state + 1:
            self.count -= 1
            remove(&self.known, tag_of((<Py_hash_t*>self.hashes.data)[self.count]), self.count)
            self.states.pop()
        self.cost_count = node.note + 1
        return 0

    cdef int forget_between(self, const Node* parent, Node* child) except -1 with gil:
        state = self.states[child.state]
        cdef double step = self.step_cost(parent, child)
        self.forget_after(parent)
        child.state, child.note = self.intern(state, parent), self.place_of_cost(step)
        return 0

    cdef double step_cost(self, const Node* parent, const Node* child) noexcept nogil:
        return (<double*>self.costs.data)[child.note]

    cdef uint32_t step(self, const Node* node) except? 0xFFFFFFFFU with gil:
        # The state may be forgotten before the path is read.
        self.shown.append(self.describe(node))
        return len(self.shown) - 1

    cdef object export(self, object steps):
        return [self.shown[index] for index in steps.tolist()]

    cdef object describe(self, const Node* node):
        state = self.states[node.state]
        return self.deferred.get((node.state, node.note), state) if self.deferred else state


cdef inline bint is_usual(items) noexcept:
    return type(items) is GeneratorType or type(items) is list or type(items) is tuple
