cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint32_t

from fastsearch._core.containers.hash_set cimport HashSet
from fastsearch._core.containers.memory cimport Buffer
from fastsearch._core.domains.domain cimport Domain, Node


cdef enum:
    MOST_LISTED = 32
    BEYOND_CACHE = 1 << 13  # states


cdef struct Known:
    PyObject* state  # `states` holds the reference
    Py_hash_t hash


cdef struct Listed:
    Known known
    PyObject* cost
    PyObject* move


@cython.final
cdef class Callbacks(Domain):
    cdef object successors, starts, goal_test
    cdef str name  # of `successors`, for a message
    cdef object goal  # if it is one state, which is then quicker to compare than to test
    cdef Py_hash_t goal_hash  # if it is an integer; otherwise -1
    cdef object iterator  # of the node being expanded
    cdef Listed listed[MOST_LISTED]  # in its place, a few successors that are already hashed
    cdef Py_ssize_t position, listed_count  # the count is -1 where the iterator serves
    cdef double cutoff  # a successor with this g or more is not looked up: its state is ABSENT
    cdef list waiting  # the iterators of its ancestors, when deepening
    cdef list states, shown
    cdef HashSet table
    cdef Buffer known  # by index
    cdef uint32_t count  # of the states
    cdef bint hashes_tell  # every state met is an integer that is its own hash

    # By note.
    cdef Buffer costs
    cdef list moves
    cdef list variants  # the node's own state, if that is equal to a known one but is another
    cdef size_t note_count
    cdef bint is_plain  # the last note has no move and no variant

    # The last successor.
    cdef PyObject* state
    cdef PyObject* move
    cdef object holder  # of those two, and of all that is listed
    cdef object cost
    cdef double last_step

    cdef uint32_t unpolled
    cdef double weight, max_memory  # of a typical state, in bytes
    cdef size_t next_sample
    cdef size_t also_held  # how many states are kept alive outside `states`
    cdef bint traces, has_variants
    cdef readonly bint integer_costs, uniform_costs

    cdef uint32_t index_of(self, Callbacks other, size_t index) except? 0xFFFFFFFFU
    cdef void expect_from(self, Callbacks other) noexcept
    cdef int forget_last(self) except -1
