"""The user's own problem, through Python callbacks.

A state is an index into a list of the user's states. A node's note is the index of what else is
known of the step that led to it: its cost, its move and any variant of the state.
"""

cimport cython
from cpython.exc cimport PyErr_Clear, PyErr_ExceptionMatches, PyErr_Occurred
from cpython.object cimport Py_EQ, PyObject_RichCompareBool
from cpython.ref cimport Py_DECREF
from libc.math cimport INFINITY

from fastsearch._core.containers.hash_set cimport (
    BYTES_PER_ITEM,
    Probe,
    Slot,
    empty_set,
    fill,
    first_slot,
    grow_set,
    next_candidate,
    number_in,
    probe_for,
    remove,
    room_in,
    tag_of,
)
from fastsearch._core.containers.memory cimport release, reserve
from fastsearch._core.containers.stamped_array cimport ABSENT
from fastsearch._core.domains.heuristic cimport call, checked_float
from fastsearch._core.machine cimport prefetch, rarely
from fastsearch._core.monitor cimport MAX_MEMORY, halt
from fastsearch._core.searcher cimport Query

from types import GeneratorType

from fastsearch._model.values import checked_iterator, checked_step, checked_successor, is_integer
from fastsearch._runtime.sizing import first_sample, sample

cdef extern from "Python.h":
    PyObject* PyIter_Next(object iterator)
    PyObject* PyTuple_GetItem(PyObject* items, Py_ssize_t index)
    Py_hash_t PyObject_Hash(PyObject* state)
    Py_ssize_t Py_SIZE(PyObject* items)
    bint PyLong_CheckExact(PyObject* value)
    bint PyTuple_CheckExact(PyObject* value)
    long long PyLong_AsLongLongAndOverflow(PyObject* value, int* overflow)
    const Py_ssize_t PY_SSIZE_T_MAX

# The loops are compiled without the GIL, but a search that calls Python keeps it throughout. To ask
# for it at each step would cost more than the step, so the hot methods are called as these types.
ctypedef int (*IsGoal)(Callbacks, const Node*) except -1 nogil
ctypedef int (*Open)(Callbacks, const Node*) except -1 nogil
ctypedef int (*Produce)(Callbacks, const Node*, Node*) except -1 nogil
ctypedef double (*Estimate)(Callbacks, const Node*, Node*) except -1 nogil

cdef object NOTHING = object()


@cython.final
cdef class Callbacks(Domain):
    def __init__(self):
        self.own(&self.table.slots)
        self.own(&self.table.spare)
        self.own(&self.known)
        self.own(&self.costs)
        self.calls_python = True
        self.state_bytes = BYTES_PER_ITEM + 80  # its place in the lists too; the state is weighed
        self.state = self.move = <PyObject*>None

    @property
    def produced(self):
        """The last successor."""
        return <object>self.state

    def pose(self, successors, starts, goal, name="successors"):
        """Set the next search. A query's start is a position in `starts`."""
        self.successors, self.starts, self.goal, self.name = successors, starts, NOTHING, name
        if goal is not None:
            self.goal_test = goal.test
            if goal.states is not None and len(goal.states) == 1:
                self.goal = goal.states[0]
                self.goal_hash = hash(self.goal) if type(self.goal) is int else -1
        self.shown, self.weight, self.also_held = [], 0, 0
        self.integer_costs = self.uniform_costs = True
        self.cost, self.last_step, self.cutoff = NOTHING, INFINITY, INFINITY
        self.state = self.move = <PyObject*>None

    cdef int finish(self) except -1:
        self.successors = self.starts = self.goal_test = self.goal = self.iterator = None
        self.state = self.move = <PyObject*>None
        self.holder = self.cost = None
        self.waiting = self.states = self.shown = self.moves = self.variants = None
        return Domain.finish(self)

    cdef int configure(self, options) except -1:
        self.max_memory = max(options.max_memory, 1)
        self.next_sample = first_sample(options.max_memory)
        self.traces = options.trace
        return Domain.configure(self, options)

    cdef int begin(self, const Query* query, Node* root) except -1 nogil:
        return self.add_start(query, root, True)

    cdef int add_start(self, const Query* query, Node* root, bint is_first) except -1 with gil:
        if is_first:
            empty_set(&self.table, self.count)
            self.states, self.waiting, self.moves, self.variants = [], [], [], []
            self.count = self.note_count = self.has_variants = 0
            self.hashes_tell = True
            add_note(self, 0, None, NOTHING)
        start = self.starts[query.start]
        root.state = intern(self, <PyObject*>start, NULL)
        root.h = self.ask(root) if self.has_custom else 0
        return 1

    cdef int is_goal(self, const Node* node) except -1 nogil:
        return (<IsGoal><void*>test_goal)(self, node)

    cdef uint32_t open(self, Node* node) except? 0xFFFFFFFFU nogil:
        (<Open><void*>call_successors)(self, node)
        return 0xFFFFFFFEU

    cdef int produce(self, const Node* parent, uint32_t index, Node* child) except -1 nogil:
        return (<Produce><void*>next_successor)(self, parent, child)

    cdef double estimate(self, const Node* parent, Node* child) except -1 nogil:
        return (<Estimate><void*>keep_successor)(self, parent, child)

    cdef uint32_t index_of(self, Callbacks other, size_t index) except? 0xFFFFFFFFU:
        """Of the state that has this index in another domain, or ABSENT."""
        cdef Known state = (<Known*>other.known.data)[index]
        self.hashes_tell &= other.hashes_tell
        cdef Probe probe = probe_for(&self.table, tag_of(state.hash))
        return probe.number if find(self, state, &probe) else ABSENT

    cdef void expect_from(self, Callbacks other) noexcept:
        """Prefetch for `index_of` the successors that another domain is about to produce."""
        cdef Py_ssize_t at
        for at in range(other.listed_count):
            prefetch(first_slot(&self.table, tag_of(other.listed[at].known.hash)))

    cdef int forget_last(self) except -1:
        """Forget the newest state."""
        self.count -= 1
        remove(&self.table, tag_of((<Known*>self.known.data)[self.count].hash), self.count)
        self.states.pop()
        return 0

    cdef int forget_after(self, const Node* node) except -1 with gil:
        while self.count > node.state + 1:
            self.forget_last()
        while self.note_count > node.note + 1:
            self.note_count -= 1
            self.moves.pop()
            self.also_held -= self.variants.pop() is not NOTHING
            self.is_plain = False
        return 0

    cdef int forget_between(self, const Node* parent, Node* child) except -1 with gil:
        state, move = self.describe(child), self.moves[child.note]
        cdef double step = self.step_cost(parent, child)
        self.forget_after(parent)
        child.state = intern(self, <PyObject*>state, parent)
        child.note = add_note(self, step, move, NOTHING)
        return 0

    cdef double step_cost(self, const Node* parent, const Node* child) noexcept nogil:
        return (<double*>self.costs.data)[child.note]

    cdef uint32_t step(self, const Node* node) except? 0xFFFFFFFFU with gil:
        # The state may be forgotten before the path is read.
        self.shown.append((self.describe(node), self.moves[node.note]))
        return len(self.shown) - 1

    cdef object export(self, object steps):
        return [self.shown[index] for index in steps.tolist()]

    cdef object describe(self, const Node* node):
        if self.has_variants and (variant := self.variants[node.note]) is not NOTHING:
            return variant
        return <object>(<Known*>self.known.data)[node.state].state


cdef int test_goal(Callbacks self, const Node* node) except -1:
    if self.goal is not NOTHING:
        if self.hashes_tell and self.goal_hash != -1:
            if (<Known*>self.known.data)[node.state].hash != self.goal_hash:
                return False
        return PyObject_RichCompareBool(self.goal, self.describe(node), Py_EQ)
    return <bint>call(self.goal_test, self.describe(node))


cdef int call_successors(Callbacks self, const Node* node) except -1:
    state = self.describe(node)
    if node.state + 1 < self.count:  # which is next, where all steps cost the same
        prefetch((<Known*>self.known.data)[node.state + 1].state)
    items = call(self.successors, state)
    if self.keeps_only_path:
        self.waiting.append(self.iterator)
        self.also_held += self.traces
    self.listed_count = -1
    if type(items) is list or type(items) is tuple:
        if self.keeps_only_path or self.cutoff < INFINITY or not look_ahead(self, items):
            self.iterator = iter(items)
    elif type(items) is GeneratorType:
        self.iterator = items
    else:
        self.iterator = checked_iterator(items, state, self.name)
    return 0


cdef int look_ahead(Callbacks self, items) except -1:
    """Hash all the successors at once, unless they are of an unusual form.

    Each look-up is a chain of cache misses. Stage by stage, the chains overlap.
    """
    holder = tuple(items)  # a callback might change the list
    cdef Py_ssize_t at, count = Py_SIZE(<PyObject*>holder)
    cdef PyObject* item
    cdef Known* known
    cdef const Slot* slot
    if not 0 < count <= MOST_LISTED:
        return False
    for at in range(count):
        item = PyTuple_GetItem(<PyObject*>holder, at)
        if not is_step(item):
            return False
        unpack(item, self.listed + at)
        prefetch(self.listed[at].known.state)
    for at in range(count):
        known = &self.listed[at].known
        known.hash = hash_of(self, known.state)
        if rarely(known.hash == -1):
            if not PyErr_ExceptionMatches(TypeError):
                return -1
            PyErr_Clear()  # it is raised again, and explained, if the search comes to it
            return False
        prefetch(first_slot(&self.table, tag_of(known.hash)))
    for at in range(count if self.count > BEYOND_CACHE else 0):
        slot = first_slot(&self.table, tag_of(self.listed[at].known.hash))
        if number_in(&self.table, slot) < self.count:
            prefetch(<Known*>self.known.data + number_in(&self.table, slot))
    self.state, self.move = self.listed[0].known.state, self.listed[0].move
    self.holder, self.listed_count, self.position = holder, count, 0
    return True


cdef inline bint is_step(PyObject* item) noexcept:
    return PyTuple_CheckExact(item) and 2 <= Py_SIZE(item) <= 3


cdef inline void unpack(PyObject* item, Listed* step) noexcept:
    step.known.state, step.cost = PyTuple_GetItem(item, 0), PyTuple_GetItem(item, 1)
    step.move = PyTuple_GetItem(item, 2) if Py_SIZE(item) == 3 else <PyObject*>None


cdef int next_successor(Callbacks self, const Node* parent, Node* child) except -1:
    cdef const Listed* step
    while self.position < self.listed_count:
        step = self.listed + self.position
        self.position += 1
        if take_step(self, step, parent, child):
            child.state = intern_hashed(self, step.known, parent)
            return 1
    return next_of_iterator(self, parent, child) if self.listed_count < 0 else 0


cdef int next_of_iterator(Callbacks self, const Node* parent, Node* child) except -1:
    cdef PyObject* taken
    cdef Listed step
    while (taken := PyIter_Next(self.iterator)) != NULL:
        item = <object>taken
        Py_DECREF(item)
        self.unpolled += 1
        if rarely(self.unpolled % 64 == 0):  # one state may have successors without end
            self.monitor.poll()
        if rarely(not is_step(taken)):
            item = checked_successor(item, self.describe(parent), self.name)
        unpack(<PyObject*>item, &step)
        if take_step(self, &step, parent, child):
            self.holder, child.state = item, ABSENT
            if child.g < self.cutoff:
                child.state = intern(self, self.state, parent)
            return 1
    if PyErr_Occurred() != NULL:
        return -1
    self.iterator = self.waiting.pop() if self.keeps_only_path else None
    return 0


cdef inline int take_step(
    Callbacks self, const Listed* step, const Node* parent, Node* child
) except -1:
    """Return whether the step can be taken."""
    # Costs are mostly the same small integer, which then needs no checking.
    if step.cost != <PyObject*>self.cost and not take_cost(self, step, parent):
        return False
    self.state, self.move = step.known.state, step.move
    child.g = parent.g + self.last_step
    return True


cdef int take_cost(Callbacks self, const Listed* listed, const Node* parent) except -1:
    """Return whether the step can be taken, which it cannot if it costs inf."""
    cost = <object>listed.cost
    cdef double step = checked_float(cost)
    self.cost = cost if step >= 0 else NOTHING  # an array might change
    if step < 0:
        step = checked_step(cost, self.describe(parent), <object>listed.known.state)
        if step == INFINITY:
            return False
    if self.integer_costs and type(cost) is not int:
        self.integer_costs = is_integer(cost)
    if step != self.last_step:
        self.uniform_costs, self.last_step = self.last_step == INFINITY, step
    return True


cdef double keep_successor(Callbacks self, const Node* parent, Node* child) except -1:
    """Give the last successor its note, and return its h."""
    cdef size_t last = self.note_count - 1
    cdef bint is_plain = self.is_plain and self.move == <PyObject*>None
    if rarely(self.state != (<Known*>self.known.data)[child.state].state):
        # Equal states may still differ, as in a record of the action that led to them.
        make_room(self, self.state, parent)
        child.note = add_note(self, self.last_step, <object>self.move, <object>self.state)
        self.has_variants = True
        self.also_held += 1
    elif is_plain and (<double*>self.costs.data)[last] == self.last_step:
        child.note = last
    else:
        child.note = add_note(self, self.last_step, <object>self.move, NOTHING)
    if self.has_custom and not self.postpones:
        return self.custom.estimate(<object>self.state)
    return 0


cdef Py_ssize_t add_note(Callbacks self, double step, move, variant) except -1:
    if self.note_count >= min(8 * self.state_limit, <size_t>0xFFFFFFFFU):
        halt(MAX_MEMORY)
    reserve(&self.costs, (self.note_count + 1) * sizeof(double))
    (<double*>self.costs.data)[self.note_count] = step
    self.moves.append(move)
    self.variants.append(variant)
    self.is_plain = move is None and variant is NOTHING
    self.note_count += 1
    return self.note_count - 1


cdef inline int make_room(Callbacks self, PyObject* state, const Node* parent) except -1:
    """Halt unless `max_memory` allows one more state like this one."""
    cdef size_t held = self.count + self.also_held
    if rarely(held >= self.next_sample):
        weigh(self, <object>state, <object>self.move, self.describe(parent), held)
    if (<double>self.state_limit - held) * self.max_memory <= self.weight * held * self.state_limit:
        halt(MAX_MEMORY)
    return 0


cdef int weigh(Callbacks self, state, move, parent, size_t held) except -1:
    weighed = state if move is None else (state, move)
    self.weight, self.next_sample = sample(weighed, parent, held, self.weight, self.max_memory)
    return 0


cdef inline Py_hash_t hash_of(Callbacks self, PyObject* state) noexcept:
    """-1 if it has raised an error."""
    cdef long long value
    cdef int overflow
    if self.hashes_tell and PyLong_CheckExact(state):
        value = PyLong_AsLongLongAndOverflow(state, &overflow)
        if value != -1 and -(PY_SSIZE_T_MAX >> 2) < value < PY_SSIZE_T_MAX >> 2:
            return <Py_hash_t>value
    self.hashes_tell = False
    return PyObject_Hash(state)


cdef inline int find(Callbacks self, Known state, Probe* probe) except -1:
    cdef Known known
    while next_candidate(&self.table, probe):
        known = (<Known*>self.known.data)[probe.number]
        if known.hash == state.hash and (
            self.hashes_tell
            or PyObject_RichCompareBool(<object>known.state, <object>state.state, Py_EQ)
        ):
            return True
    return False


cdef inline Py_ssize_t intern(Callbacks self, PyObject* state, const Node* parent) except -1:
    cdef Known known = Known(state, hash_of(self, state))
    return -1 if known.hash == -1 else intern_hashed(self, known, parent)


cdef inline Py_ssize_t intern_hashed(Callbacks self, Known known, const Node* parent) except -1:
    """A dict would do, but is slower, and holds Ctrl-C up for a second as it grows."""
    if rarely(self.count >= room_in(&self.table)):
        grow_table(self)
    cdef Probe probe = probe_for(&self.table, tag_of(known.hash))
    if find(self, known, &probe):
        return probe.number
    if parent != NULL:
        make_room(self, known.state, parent)
    reserve(&self.known, (self.count + <size_t>1) * sizeof(Known))
    self.states.append(<object>known.state)
    (<Known*>self.known.data)[self.count] = known
    fill(&self.table, probe.slot, probe.tag, self.count)
    self.count += 1
    return self.count - 1


cdef int grow_table(Callbacks self) except -1:
    try:
        return grow_set(&self.table, self.count, self.monitor)
    except BaseException:
        release(&self.table.spare)  # half filled, and a batch may go on with this table
        raise
