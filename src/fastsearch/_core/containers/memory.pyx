from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from fastsearch._core.machine cimport ask_for_huge_pages
from fastsearch._core.monitor cimport MAX_MEMORY, halt

cdef size_t HUGE = 4 << 20
cdef size_t until_failure = 0


def fail_allocation(size_t number):
    """For tests: make the `number`th allocation from now fail, or none if it is 0.

    Returns how many were still to come before the failure that was asked for last.
    """
    global until_failure
    number, until_failure = until_failure, number
    return number


cdef bint is_refused() noexcept nogil:
    global until_failure
    if until_failure == 0:
        return False
    until_failure -= 1
    return until_failure == 0


cdef class Owner:
    """Frees the buffers among its own fields that it has been told of."""

    def __dealloc__(self):
        while self.owned != NULL:
            release(self.owned)
            self.owned = self.owned.next_owned

    cdef void own(self, Buffer* buffer) noexcept:
        buffer.next_owned = self.owned
        self.owned = buffer

    @property
    def held_bytes(self):
        cdef size_t total = 0
        cdef Buffer* buffer = self.owned
        while buffer != NULL:
            total += buffer.capacity
            buffer = buffer.next_owned
        return total


cdef int adopt(Buffer* buffer, void* data, size_t size) except -1 nogil:
    if data == NULL:
        halt(MAX_MEMORY)
    if size >= HUGE:
        ask_for_huge_pages(data, size)
    buffer.data = data
    buffer.capacity = size
    return 0


cdef int resize(Buffer* buffer, size_t size) except -1 nogil:
    return adopt(buffer, NULL if is_refused() else realloc(buffer.data, size or 1), size)


cdef int resize_zeroed(Buffer* buffer, size_t size) except -1 nogil:
    """Grow, with zeros in the new part. A new buffer takes only the pages that get used."""
    cdef size_t old = buffer.capacity
    if size <= old:
        return 0
    if buffer.data == NULL:
        return adopt(buffer, NULL if is_refused() else calloc(size, 1), size)
    resize(buffer, size)
    memset(<char*>buffer.data + old, 0, size - old)
    return 0


cdef void release(Buffer* buffer) noexcept nogil:
    free(buffer.data)
    buffer.data = NULL
    buffer.capacity = 0


cdef void* address(object array, size_t item_size) except? NULL:
    """Where a C-contiguous array starts, or NULL for None. The caller keeps the array alive.

    Typed memoryviews would do too, but add 120 KB and seconds of compiling to each module.
    """
    cdef Py_buffer view
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* data = view.buf
    cdef size_t found = view.itemsize, size = view.len
    PyBuffer_Release(&view)
    if found != item_size:
        raise TypeError(f"the engine expected items of {item_size} bytes, not {found}")
    if <size_t>data % item_size and size:
        raise TypeError("the engine expected an aligned array")
    return data
