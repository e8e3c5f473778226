# OPEN for a search whose least f never falls.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from fastsearch._core.containers.heap cimport PairKey, exchange, precedes, rise, sortable
from fastsearch._core.containers.memory cimport Buffer


cdef inline PairKey key_for(double f, double h, uint32_t number) noexcept nogil:
    """Of equal f, the lowest h goes first, and then the last in."""
    return PairKey(sortable(f), sortable(h) >> 32 << 32 | ~number)
