# Growable memory, and who frees it.

from fastsearch._core.machine cimport rarely


cdef struct Buffer:
    void* data
    size_t capacity  # in bytes
    Buffer* next_owned


cdef class Owner:
    cdef Buffer* owned

    cdef void own(self, Buffer* buffer) noexcept


# Each of these halts the search with MAX_MEMORY if the system has none to give.
cdef int resize(Buffer* buffer, size_t size) except -1 nogil
cdef int resize_zeroed(Buffer* buffer, size_t size) except -1 nogil
cdef void release(Buffer* buffer) noexcept nogil

cdef void* address(object array, size_t item_size) except? NULL


cdef inline int reserve(Buffer* buffer, size_t size) except -1 nogil:
    """Make room for `size` bytes, and keep what is there."""
    if rarely(size > buffer.capacity):
        resize(buffer, max(size, 2 * buffer.capacity))
    return 0
