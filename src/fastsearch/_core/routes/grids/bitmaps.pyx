"""Packs a grid into bits, once for each direction in which a jump can go."""

from fastsearch._core.containers.memory cimport address
from fastsearch._core.routes.grids.stop cimport DOWN, LEFT, RIGHT, UP
from fastsearch._core.watch cimport Watch

import numpy as np

cdef enum:
    POLL_MASK = (1 << 16) - 1  # words

# For each k, the bits whose position has bit k clear.
cdef uint64_t LOW_HALVES[6]
LOW_HALVES = [sum(1 << at for at in range(64) if not at >> k & 1) for k in range(6)]


def pack_rows(passable):
    """Words by row, with at least one wall after each row and `MARGIN` rows of them all round."""
    rows, columns = passable.shape
    packed = np.zeros((rows + 2 * MARGIN, columns // 64 + 1), "<u8")
    packed.view(np.uint8)[MARGIN:rows + MARGIN, :(columns + 7) // 8] = np.packbits(
        passable, axis=1, bitorder="little"
    )
    return packed.astype(np.uint64, copy=False)


def make_bitmaps(terrain, by_row):
    """For each straight direction, the open bits and the stop bits. `by_row` is `pack_rows`'s."""
    cdef Watch watch = Watch()
    by_direction = {RIGHT: by_row, LEFT: mirrored(by_row, watch)}
    if terrain.neighbors == 8:  # with 4, the search goes up and down a step at a time
        by_direction[DOWN] = transposed(by_row, terrain.passable.shape[1], watch)
        by_direction[UP] = mirrored(by_direction[DOWN], watch)
    cuts_corners = terrain.neighbors == 8 and terrain.open_sides < 2
    return {
        direction: (lines, stops_along(lines, cuts_corners, watch))
        for direction, lines in by_direction.items()
    }


cdef int read_bitmaps(object terrain, object arrays, Bitmap* bitmaps) except -1:
    """Point into what `make_bitmaps` gave, which the caller keeps alive."""
    cdef int direction
    cdef int64_t origin, along, across
    for direction, (lines, stops) in arrays.items():
        along, across = 1, 64 * lines.shape[1]
        origin = MARGIN * across
        if direction in (UP, LEFT):
            origin, along, across = 64 * lines.size - 1 - origin, -along, -across
        if direction in (UP, DOWN):
            along, across = across, along
        bitmaps[direction] = Bitmap(
            <uint64_t*>address(lines, 8), <uint64_t*>address(stops, 8), origin, across, along
        )
    return 0


cdef object mirrored(object lines, Watch watch):
    """All the bits in reverse order."""
    result = np.empty_like(lines)
    cdef const uint64_t* source = <uint64_t*>address(lines, 8)
    cdef uint64_t* out = <uint64_t*>address(result, 8)
    cdef size_t at, count = lines.size
    cdef uint64_t word
    cdef int level
    with nogil:
        for at in range(count):
            if at & POLL_MASK == POLL_MASK:
                watch.poll()
            word = source[count - 1 - at]
            for level in range(6):
                word = (
                    (word & LOW_HALVES[level]) << (1 << level)
                    | word >> (1 << level) & LOW_HALVES[level]
                )
            out[at] = word
    return result


cdef object transposed(object by_row, size_t columns, Watch watch):
    cdef size_t rows = by_row.shape[0] - 2 * MARGIN, width = by_row.shape[1]
    cdef size_t top, left, row, at, height = rows // 64 + 1
    by_column = np.zeros((columns + 2 * MARGIN, height), np.uint64)
    cdef const uint64_t* source = <uint64_t*>address(by_row, 8) + MARGIN * width
    cdef uint64_t* out = <uint64_t*>address(by_column, 8) + MARGIN * height
    cdef uint64_t block[64]
    with nogil:
        for top in range((rows + 63) // 64):
            watch.poll()
            for left in range((columns + 63) // 64):
                for at in range(64):
                    row = 64 * top + at
                    block[at] = source[row * width + left] if row < rows else 0
                transpose_block(block)
                for at in range(min(<size_t>64, columns - 64 * left)):
                    out[(64 * left + at) * height + top] = block[at]
    return by_column


cdef inline void transpose_block(uint64_t* block) noexcept nogil:
    """Swap the two off-diagonal quarters of every square, at each size."""
    cdef size_t level, half, square, at
    cdef uint64_t difference
    for level in range(6):
        half = <size_t>1 << level
        for square in range(32 >> level):
            for at in range(2 * half * square, 2 * half * square + half):
                difference = (block[at] >> half ^ block[at + half]) & LOW_HALVES[level]
                block[at] ^= difference << half
                block[at + half] ^= difference


cdef object stops_along(object lines, bint cuts_corners, Watch watch):
    """A path turns just past the end of a wall beside it or, if it may cut, just before."""
    stops = ~lines
    cdef const uint64_t* words = <uint64_t*>address(lines, 8)
    cdef uint64_t* out = <uint64_t*>address(stops, 8)
    cdef size_t at, width = lines.shape[1], count = lines.size
    with nogil:
        for at in range(MARGIN * width, count - MARGIN * width):
            if at & POLL_MASK == POLL_MASK:
                watch.poll()
            out[at] |= turns(words + at - width, cuts_corners)
            out[at] |= turns(words + at + width, cuts_corners)
    return stops


cdef inline uint64_t turns(const uint64_t* beside, bint cuts_corners) noexcept nogil:
    if cuts_corners:
        return ~beside[0] & (beside[0] >> 1 | beside[1] << 63)
    return beside[0] & ~(beside[0] << 1 | (beside - 1)[0] >> 63)
