"""Packs a grid into bits, once for each direction in which a jump can go."""

from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport llabs
from libc.string cimport memset

from fastsearch._core.containers.memory cimport address
from fastsearch._core.grids.node cimport DOWN, LEFT, RIGHT, UP
from fastsearch._core.monitor cimport Monitor

import numpy as np

cdef enum:
    SLICE = 1 << 16  # words between polls
    BLOCK = 256  # words


def pack_rows(terrain):
    """The open bits for RIGHT alone."""
    cdef size_t rows, columns
    rows, columns = terrain.passable.shape
    array = np.empty(size_of(rows, columns), np.uint64)
    cdef const uint8_t* cells = <uint8_t*>address(terrain.passable, 1)
    cdef uint64_t* words = <uint64_t*>address(array, 8)
    cdef Monitor monitor = Monitor()
    with nogil:
        pack(cells, rows, columns, words, monitor)
    return array


def make_bitmaps(terrain):
    """The planes of a `Bitmap` for RIGHT and LEFT and, with 8 neighbours, DOWN and UP."""
    cdef size_t rows, columns
    rows, columns = terrain.passable.shape
    cdef bint has_diagonals = terrain.neighbors == 8
    cdef bint cuts_corners = has_diagonals and terrain.open_sides < 2
    cdef size_t size = size_of(rows, columns)
    array = np.empty(2 * PLANES * (size + has_diagonals * size_of(columns, rows)), np.uint64)
    cdef const uint8_t* cells = <uint8_t*>address(terrain.passable, 1)
    cdef uint64_t* words = <uint64_t*>address(array, 8)
    cdef Monitor monitor = Monitor()
    with nogil:
        pack(cells, rows, columns, words, monitor)
        complete(words, rows, columns, cuts_corners, monitor)
        if has_diagonals:
            transpose(words, rows, columns, words + 2 * PLANES * size, monitor)
            complete(words + 2 * PLANES * size, columns, rows, cuts_corners, monitor)
    return array


def update_bitmaps(terrain, array, cells):
    """Bring what `make_bitmaps` gave up to date with a terrain that differs in these cells."""
    cdef Bitmap bitmaps[4]
    bitmaps[<int>UP].open = bitmaps[<int>DOWN].open = NULL
    read_bitmaps(terrain, array, bitmaps)
    cdef const uint8_t* passable = <uint8_t*>address(terrain.passable, 1)
    cdef const uint32_t* changed = <uint32_t*>address(cells, 4)
    cdef size_t index, direction, cell, position, size, width, line
    cdef size_t count = len(cells), columns = terrain.passable.shape[1]
    cdef bint cuts_corners = terrain.neighbors == 8 and terrain.open_sides < 2
    cdef const Bitmap* bitmap
    cdef uint64_t* words
    for direction in range(4):
        bitmap = &bitmaps[direction]
        if (words := <uint64_t*>bitmap.open) == NULL:
            continue
        size = bitmap.stops - bitmap.open
        width = max(llabs(bitmap.row_step), llabs(bitmap.column_step)) // 64
        for index in range(count):
            cell = changed[index]
            position = position_of(bitmap, cell // columns, cell % columns)
            words[position >> 6] ^= (bit_at(words, position) ^ passable[cell]) << (position & 63)
            line = position // (64 * width)
            derive_lines(words, size, width, line - 1, line + 2, cuts_corners)


cdef int read_bitmaps(object terrain, object array, Bitmap* bitmaps) except -1:
    """Point into what `make_bitmaps` gave, which the caller keeps alive."""
    cdef const uint64_t* words = <uint64_t*>address(array, 8)
    cdef size_t rows, columns
    rows, columns = terrain.passable.shape
    cdef int64_t size = size_of(rows, columns), line = 64 * width_of(columns)
    bitmaps[<int>RIGHT] = Bitmap(words, words + size, words + 2 * size, MARGIN * line, line, 1)
    bitmaps[<int>LEFT] = opposite_of(bitmaps[<int>RIGHT], size)
    if terrain.neighbors == 8:
        words += 2 * PLANES * size
        size, line = size_of(columns, rows), 64 * width_of(rows)
        bitmaps[<int>DOWN] = Bitmap(words, words + size, words + 2 * size, MARGIN * line, 1, line)
        bitmaps[<int>UP] = opposite_of(bitmaps[<int>DOWN], size)
    return 0


cdef Bitmap opposite_of(Bitmap bitmap, int64_t size) noexcept:
    return Bitmap(
        bitmap.open + PLANES * size,
        bitmap.stops + PLANES * size,
        bitmap.busy + PLANES * size,
        64 * size - 1 - bitmap.origin,
        -bitmap.row_step,
        -bitmap.column_step,
    )


cdef inline size_t size_of(size_t lines, size_t length) noexcept nogil:
    return (lines + 2 * MARGIN) * width_of(length)


cdef int pack(
    const uint8_t* cells, size_t rows, size_t columns, uint64_t* words, Monitor monitor
) except -1 nogil:
    cdef size_t row, at, place, width = width_of(columns), rest = columns % 64
    cdef size_t rows_per_slice = 1 + SLICE // width
    cdef uint64_t word
    memset(words, 0, MARGIN * width * 8)
    words += MARGIN * width
    for row in range(rows):
        if rows_per_slice <= rows and row % rows_per_slice == 0:
            monitor.poll()
        for at in range(width - 1):
            word = 0
            for place in range(8):
                word |= packed_eight(cells + 64 * at + 8 * place) << 8 * place
            words[at] = word
        word = 0
        for place in range(rest // 8):
            word |= packed_eight(cells + columns - rest + 8 * place) << 8 * place
        for place in range(rest - rest % 8, rest):
            word |= <uint64_t>cells[columns - rest + place] << place
        words[width - 1] = word
        words += width
        cells += columns
    memset(words, 0, MARGIN * width * 8)
    return 0


cdef inline uint64_t packed_eight(const uint8_t* cells) noexcept nogil:
    """Eight bytes of 0 or 1 as bits. The product gathers them in its top byte."""
    cdef uint64_t spread = (
        <uint64_t>cells[0] | <uint64_t>cells[1] << 8 | <uint64_t>cells[2] << 16
        | <uint64_t>cells[3] << 24 | <uint64_t>cells[4] << 32 | <uint64_t>cells[5] << 40
        | <uint64_t>cells[6] << 48 | <uint64_t>cells[7] << 56
    )
    return spread * 0x0102040810204080ULL >> 56


cdef int complete(
    uint64_t* words, size_t lines, size_t length, bint cuts_corners, Monitor monitor
) except -1 nogil:
    """After the open bits for one direction, put its other planes and those of the way back."""
    cdef size_t size = size_of(lines, length), part, at
    cdef uint64_t* back = words + PLANES * size
    for part in range(size // SLICE + 1):
        monitor.poll()
        for at in range(part * SLICE, min((part + 1) * SLICE, size)):
            back[at] = reversed_bits(words[size - 1 - at])
    derive_planes(words, size, width_of(length), cuts_corners, monitor)
    return derive_planes(back, size, width_of(length), cuts_corners, monitor)


cdef inline uint64_t low_halves(int half) noexcept nogil:
    """Alternate groups of `half` bits, from the lowest."""
    return <uint64_t>-1 // ((<uint64_t>1 << half) + 1)


cdef inline uint64_t reversed_bits(uint64_t word) noexcept nogil:
    cdef int level
    for level in range(6):
        word = (
            (word & low_halves(1 << level)) << (1 << level)
            | word >> (1 << level) & low_halves(1 << level)
        )
    return word


cdef int derive_planes(
    uint64_t* words, size_t size, size_t width, bint cuts_corners, Monitor monitor
) except -1 nogil:
    cdef size_t line = 0, margin = MARGIN * width, lines_per_slice = 1 + SLICE // width
    memset(words + size, 0xFF, margin * 8)
    memset(words + 2 * size - margin, 0xFF, 2 * margin * 8)
    memset(words + 3 * size - margin, 0xFF, margin * 8)
    while line * width < size:
        monitor.poll()
        derive_lines(words, size, width, line, line + lines_per_slice, cuts_corners)
        line += lines_per_slice
    return 0


cdef void derive_lines(
    uint64_t* words, size_t size, size_t width, size_t first, size_t last, bint cuts_corners
) noexcept nogil:
    """From the open bits, the stops and the busy cells of the lines from `first` up to `last`."""
    cdef size_t count, at, begin = max(first, <size_t>MARGIN) * width
    cdef size_t end = min(last * width, size - MARGIN * width)
    cdef uint64_t total, carry = 0
    cdef const uint64_t* line
    cdef uint64_t* busy
    cdef uint64_t back_turns[BLOCK]
    while begin < end:
        count, line, busy = min(<size_t>BLOCK, end - begin), words + begin, words + 2 * size + begin
        if cuts_corners:  # constant arguments make a faster loop for each case
            find_turns(line, width, count, True, words + size + begin, busy, back_turns)
        else:
            find_turns(line, width, count, False, words + size + begin, busy, back_turns)
        for at in range(count):
            # Adding a turn's bit sends a carry through the open cells after it.
            total = line[at] + back_turns[at]
            busy[at] |= (total + carry) ^ line[at]
            carry = (total < line[at]) | (total + carry < total)
        begin += count


cdef inline void find_turns(
    const uint64_t* line,
    size_t width,
    size_t count,
    bint cuts_corners,
    uint64_t* stops,
    uint64_t* busy,
    uint64_t* back_turns,
) noexcept nogil:
    """A path turns beside the first of some open cells or, if it may cut, the last of a wall."""
    cdef uint64_t firsts, lasts, clear, flip = -<uint64_t>cuts_corners
    cdef size_t at
    for at in range(count):
        firsts = first_of(line + at - width, flip) | first_of(line + at + width, flip)
        lasts = last_of(line + at - width, flip) | last_of(line + at + width, flip)
        clear = is_clear(line + at - width) & is_clear(line + at + width)
        if cuts_corners:
            firsts, lasts = lasts, firsts
        stops[at], busy[at], back_turns[at] = ~line[at] | firsts, ~clear | lasts, line[at] & lasts


cdef inline uint64_t cells_before(const uint64_t* word) noexcept nogil:
    return word[0] << 1 | (word - 1)[0] >> 63


cdef inline uint64_t first_of(const uint64_t* word, uint64_t flip) noexcept nogil:
    """The first cell of each run of open cells or, if `flip` is all ones, of walls."""
    return (word[0] ^ flip) & (word[0] ^ cells_before(word))


cdef inline uint64_t last_of(const uint64_t* word, uint64_t flip) noexcept nogil:
    return (word[0] ^ flip) & (word[0] ^ (word[0] >> 1 | word[1] << 63))


cdef inline uint64_t is_clear(const uint64_t* beside) noexcept nogil:
    """Whether a sweep can pass, on its way back along the line."""
    return beside[0] & cells_before(beside)


cdef int transpose(
    const uint64_t* by_row, size_t rows, size_t columns, uint64_t* by_column, Monitor monitor
) except -1 nogil:
    cdef size_t top, left, at, width = width_of(columns), height = width_of(rows)
    cdef uint64_t block[64]
    memset(by_column, 0, MARGIN * height * 8)
    memset(by_column + (MARGIN + columns) * height, 0, MARGIN * height * 8)
    for left in range((columns + 63) // 64):
        for top in range(height):
            if (left * height + top + 1) % (SLICE // 64) == 0:
                monitor.poll()
            for at in range(64):  # past the last row, the margin is read again and again
                block[at] = by_row[(MARGIN + min(64 * top + at, rows)) * width + left]
            swap_quarters(block, 32)
            swap_quarters(block, 16)
            swap_quarters(block, 8)
            swap_quarters(block, 4)
            swap_quarters(block, 2)
            swap_quarters(block, 1)
            for at in range(min(<size_t>64, columns - 64 * left)):
                by_column[(MARGIN + 64 * left + at) * height + top] = block[at]
    return 0


cdef inline void swap_quarters(uint64_t* block, size_t half) noexcept nogil:
    """In each square of twice this side, exchange the two quarters that lie off the diagonal."""
    cdef size_t _square, at
    cdef uint64_t difference
    for _square in range(32 // half):
        for at in range(half):
            difference = (block[at] >> half ^ block[at + half]) & low_halves(half)
            block[at] ^= difference << half
            block[at + half] ^= difference
        block += 2 * half
