cimport cython
from libc.stdint cimport uint8_t, uint32_t

from fastsearch._core.containers.byte_store cimport ByteStore, find_state, tag_of_state
from fastsearch._core.containers.memory cimport Buffer, Owner

cdef extern from "shuffle.h" nogil:
    enum:
        SLACK "FS_SLACK"

    # How a node comes from another.
    ctypedef struct Link "fs_link":
        uint32_t parent
        uint32_t move
        uint32_t state  # of the pruning automaton

    ctypedef void (*Shuffle "fs_shuffle")(
        uint8_t* out,
        const uint8_t* rows,
        const uint8_t* moves,
        const Link* links,
        size_t count,
        size_t stride,
    ) noexcept nogil

    int usable_shuffles "fs_usable_shuffles"(Shuffle* usable)


@cython.final
cdef class Definition(Owner):
    cdef readonly object moves, goals
    cdef readonly size_t stride
    cdef size_t places, move_count
    cdef Buffer move_rows  # `stride` bytes each; the padding stays where it is
    cdef ByteStore goal_store
    cdef Shuffle shuffle

    cdef inline bint is_goal(self, const uint8_t* state) noexcept nogil:
        cdef uint32_t tag = tag_of_state(state, self.stride)
        return find_state(&self.goal_store, state, tag).number < self.goal_store.count
