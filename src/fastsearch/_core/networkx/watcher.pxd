from libc.stdint cimport uint64_t


cdef bint watch(mapping) except -1
cdef uint64_t current_version() noexcept
