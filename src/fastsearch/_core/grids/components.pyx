"""Finds the connected components of a grid, by union-find over the runs of open cells."""

from libc.stdint cimport uint64_t

from fastsearch._core.containers.memory cimport address
from fastsearch._core.containers.union_find cimport unite
from fastsearch._core.machine cimport lowest_bit
from fastsearch._core.grids.bitmaps cimport MARGIN, width_of
from fastsearch._core.monitor cimport Monitor

import numpy as np

cdef enum:
    POLL_MASK = (1 << 16) - 1


def find_runs(terrain, by_row, Monitor monitor not None):
    """A row of `CellRun` for each run, in the order of their cells. `by_row` is `pack_rows`'s."""
    cdef uint32_t columns = terrain.passable.shape[1]
    cdef size_t rows = terrain.passable.shape[0], width = width_of(columns)
    cdef const uint64_t* words = <uint64_t*>address(by_row, 8) + MARGIN * width
    # Any other diagonal step has an open cell beside it, and so joins nothing new.
    cdef uint32_t reach = terrain.neighbors == 8 and terrain.open_sides == 0
    cdef size_t row, count, above = 0, level = 0, end = 0, next_poll = POLL_MASK
    with nogil:
        count = count_runs(words, rows * width, monitor)
    array = np.empty((count, 3), np.uint32)
    cdef CellRun* runs = <CellRun*>address(array, 4)
    with nogil:
        for row in range(rows):
            if end + row * width > next_poll:
                next_poll += POLL_MASK
                monitor.poll()
            above, level = level, end
            end = add_runs(words + row * width, width, row * columns, runs, level)
            join_rows(runs, above, level, end, columns, reach)
        number_components(runs, count, monitor)
    return array


cdef inline uint64_t changes(const uint64_t* word) noexcept nogil:
    """The cells that differ from the one before."""
    return word[0] ^ (word[0] << 1 | (word - 1)[0] >> 63)


cdef size_t count_runs(const uint64_t* words, size_t size, Monitor monitor) except? 0 nogil:
    cdef size_t at, count = 0
    cdef uint64_t begins
    for at in range(size):
        if at & POLL_MASK == POLL_MASK:
            monitor.poll()
        begins = changes(words + at) & words[at]
        while begins:
            begins &= begins - 1
            count += 1
    return count


cdef size_t add_runs(
    const uint64_t* words, size_t width, uint32_t first_cell, CellRun* runs, size_t count
) noexcept nogil:
    """Until `number_components`, a run's `component` is its parent in the union-find."""
    cdef size_t at, ended = count
    cdef uint64_t begins, ends
    for at in range(width):
        begins, ends = changes(words + at) & words[at], changes(words + at) & ~words[at]
        while begins:
            runs[count].begin = first_cell + 64 * at + lowest_bit(begins)
            runs[count].component = count
            begins &= begins - 1
            count += 1
        while ends:
            runs[ended].end = first_cell + 64 * at + lowest_bit(ends)
            ends &= ends - 1
            ended += 1
    return count


cdef void join_rows(
    CellRun* runs, size_t above, size_t level, size_t end, uint32_t columns, uint32_t reach
) noexcept nogil:
    cdef size_t below = level
    cdef bint above_ends_first
    while above < level and below < end:
        if (
            runs[above].begin + columns < runs[below].end + reach
            and runs[below].begin < runs[above].end + columns + reach
        ):
            unite(&runs.component, sizeof(CellRun) // sizeof(uint32_t), above, below)
        above_ends_first = runs[above].end + columns < runs[below].end
        above += above_ends_first
        below += not above_ends_first


cdef int number_components(CellRun* runs, size_t count, Monitor monitor) except -1 nogil:
    cdef uint32_t run, found = 0
    for run in range(count):
        if run & POLL_MASK == POLL_MASK:
            monitor.poll()
        if runs[run].component == run:
            runs[run].component = found
            found += 1
        else:
            runs[run].component = runs[runs[run].component].component
    return 0
