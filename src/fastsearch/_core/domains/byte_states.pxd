from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.byte_store cimport ByteStore, new_draft, state_at
from fastsearch._core.domains.domain cimport Domain
from fastsearch._core.monitor cimport MAX_MEMORY, halt


cdef class ByteStates(Domain):
    cdef ByteStore store
    cdef size_t width

    cdef uint32_t store_root(self, const uint8_t* state, bint is_first) except? 0xFFFFFFFFU nogil
    cdef uint32_t store_draft(self) except? 0xFFFFFFFFU nogil

    cdef inline uint8_t* board(self, uint64_t state) noexcept nogil:
        return state_at(&self.store, state)

    cdef inline uint8_t* draft(self) except NULL nogil:
        """Where to write a successor. Take its parent's address afterwards, as that may move."""
        if self.store.count >= self.state_limit:
            halt(MAX_MEMORY)
        return new_draft(&self.store)
