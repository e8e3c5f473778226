cimport cython
from libc.stdint cimport uint32_t

from fastsearch._core.containers.memory cimport Buffer, Owner


cdef struct Transition:
    uint32_t move
    uint32_t state


@cython.final
cdef class MovePruning(Owner):
    # State `s` allows `transitions[offsets[s]:offsets[s + 1]]`, in the order of the moves.
    cdef const uint32_t* offsets
    cdef const Transition* transitions
    cdef readonly size_t states
    cdef Buffer offset_memory, transition_memory
