# The paths that a searcher has found, end to end.

from libc.stdint cimport uint8_t, uint32_t

from fastsearch._core.containers.memory cimport Buffer, reserve


cdef struct Steps:
    Buffer buffer
    size_t count
    size_t width  # 1 byte for a move, and 4 for the index of a state


cdef inline void* extend(Steps* steps, size_t count) except NULL nogil:
    """Add `count` steps, and return where to write them."""
    reserve(&steps.buffer, (steps.count + count + 1) * steps.width)
    steps.count += count
    return <char*>steps.buffer.data + (steps.count - count) * steps.width


cdef inline int append(Steps* steps, uint32_t step) except -1 nogil:
    if steps.width == 1:
        (<uint8_t*>extend(steps, 1))[0] = <uint8_t>step
    else:
        (<uint32_t*>extend(steps, 1))[0] = step
    return 0


cdef inline bytes as_bytes(const Steps* steps):
    return (<char*>steps.buffer.data)[:steps.count * steps.width] if steps.count else b""
