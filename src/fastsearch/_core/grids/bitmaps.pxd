# The open cells as bits, laid out so that travel in one direction is towards higher positions.

from libc.stdint cimport int64_t, uint64_t

cdef enum:
    MARGIN = 2  # lines of walls on each side, so that no read needs a bounds check
    PLANES = 3  # of bits, one after another, for each direction


cdef struct Bitmap:
    const uint64_t* open
    const uint64_t* stops  # walls, and cells where a shortest path may have to turn
    # The cells that a sweep cannot skip: a jump the opposite way ends at a turn, or a wall is near.
    const uint64_t* busy
    int64_t origin, row_step, column_step


cdef int read_bitmaps(object terrain, object array, Bitmap* bitmaps) except -1


cdef inline size_t width_of(size_t length) noexcept nogil:
    """The words for one line of cells, with at least one wall after them."""
    return length // 64 + 1


cdef inline int64_t position_of(const Bitmap* bitmap, int64_t row, int64_t column) noexcept nogil:
    return bitmap.origin + row * bitmap.row_step + column * bitmap.column_step


cdef inline uint64_t bit_at(const uint64_t* words, uint64_t position) noexcept nogil:
    return words[position >> 6] >> (position & 63) & 1


cdef inline uint64_t bits_from(const uint64_t* words, uint64_t position) noexcept nogil:
    """The 64 bits that start at any position."""
    cdef const uint64_t* pair = words + (position >> 6)
    return pair[0] >> (position & 63) | pair[1] << 1 << (~position & 63)
