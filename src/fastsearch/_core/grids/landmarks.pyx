"""Chooses landmarks, and measures the way to them from every cell."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t

from fastsearch._core.containers.memory cimport Buffer, Owner, address, reserve
from fastsearch._core.domains.grid_steps cimport StepCosts, step_costs_of, true_step, unit_cost
from fastsearch._core.machine cimport highest_bit, rarely
from fastsearch._core.grids.components cimport CellRun
from fastsearch._core.monitor cimport Monitor

import math

import numpy as np

from fastsearch._core.domains.grid import DIRECTIONS
from fastsearch._core.monitor import Halt

LANDMARK_COUNT = LANDMARKS

cdef enum:
    RING = 4096  # buckets
    TYPICAL_BITS = 7  # a typical step is at least 2**7 units long
    POLL_INTERVAL = 1 << 16


cdef struct Bucket:
    Buffer cells
    size_t count


def find_landmarks(tables, Monitor monitor not None):
    """(the distances, with a row for each cell; their unit). The monitor counts landmarks done.

    Steps are rounded down to whole units, and very dear ones are capped. Neither can make a
    distance too long, and both let a ring of buckets take the place of a heap (Dial, 1969).
    """
    cdef LandmarkSearch search = LandmarkSearch(tables, monitor)
    padded = np.zeros((tables.terrain.passable.size + 1) * LANDMARKS, np.int32)
    skipped = -<size_t>address(padded, 4) // 4 % LANDMARKS  # so that no row spans two cache lines
    table = padded[skipped:skipped + len(padded) - LANDMARKS].reshape(-1, LANDMARKS)
    cdef int32_t* rows = <int32_t*>address(table, 4)
    cdef int landmark
    try:
        with nogil:
            search.clear()
            for landmark in range(LANDMARKS):
                search.choose_landmarks()
                search.add_sources()
                search.run()
                search.record(rows, landmark)
                monitor.work = landmark + 1
    except Halt:
        raise MemoryError("there is not enough memory to prepare the grid") from None
    return table, search.unit


@cython.final
cdef class LandmarkSearch(Owner):
    """Dijkstra's algorithm backwards, from one landmark in every component at once."""

    cdef object arrays  # kept alive
    cdef Monitor monitor
    cdef const uint8_t* exits
    cdef StepCosts costs  # where they are uniform, a step costs 1 here
    cdef const CellRun* runs
    cdef size_t run_count, component_count
    cdef int64_t shifts[8]
    cdef bint has_diagonals
    cdef double unit
    cdef int bucket_bits  # no step is shorter than a bucket, so the order in one does not matter
    cdef int32_t* distances  # by cell, to the present landmark
    cdef int32_t* nearest  # by cell, to any landmark so far
    cdef int32_t* farthest  # by component, the highest of `nearest`
    cdef uint32_t* landmarks  # by component, where that is
    cdef Bucket buckets[RING]
    cdef size_t waiting
    cdef int64_t until_poll

    def __init__(self, tables, Monitor monitor):
        terrain, exits, runs = tables.terrain, tables.exits, tables.runs(monitor)
        for index in range(RING):
            self.own(&self.buckets[index].cells)
        self.monitor = monitor
        self.exits = <uint8_t*>address(exits, 1)
        self.costs = step_costs_of(terrain)
        self.runs, self.run_count = <CellRun*>address(runs, 4), len(runs)
        self.component_count = int(runs[:, 2].max()) + 1 if len(runs) else 0
        self.shifts = [down * terrain.passable.shape[1] + right for down, right in DIRECTIONS]
        self.has_diagonals = terrain.neighbors == 8
        least, typical = 1, 1
        if terrain.costs is not None:
            least, typical = terrain.least_cost, tables.typical_cost
        # A power of two keeps whole costs exact.
        self.unit = max(math.ldexp(1, math.frexp(typical)[1] - 1 - TYPICAL_BITS), math.ulp(0))
        self.bucket_bits = highest_bit(<int64_t>(least / self.unit) | 1)
        by_cell = np.empty((2, terrain.passable.size), np.int32)
        by_component = np.zeros((2, self.component_count), np.int32)
        self.arrays = terrain, exits, runs, by_cell, by_component
        self.distances = <int32_t*>address(by_cell[0], 4)
        self.nearest = <int32_t*>address(by_cell[1], 4)
        self.farthest = <int32_t*>address(by_component[0], 4)
        self.landmarks = <uint32_t*>address(by_component[1], 4)

    cdef inline int count_work(self, int64_t cells) except -1 nogil:
        self.until_poll -= cells
        if rarely(self.until_poll < 0):
            self.until_poll = POLL_INTERVAL
            self.monitor.poll()
        return 0

    cdef int clear(self) except -1 nogil:
        """Only open cells are ever read."""
        cdef size_t index, cell
        for index in range(self.run_count):
            self.count_work(self.runs[index].end - self.runs[index].begin)
            for cell in range(self.runs[index].begin, self.runs[index].end):
                self.distances[cell] = self.nearest[cell] = FAR
        return 0

    cdef int choose_landmarks(self) except -1 nogil:
        """In each component, the cell that is farthest from its landmarks so far."""
        cdef size_t index
        cdef uint32_t cell
        cdef CellRun run
        for index in range(self.component_count):
            self.farthest[index] = -1
        for index in range(self.run_count):
            run = self.runs[index]
            self.count_work(run.end - run.begin)
            for cell in range(run.begin, run.end):
                if rarely(self.nearest[cell] > self.farthest[run.component]):
                    self.farthest[run.component] = self.nearest[cell]
                    self.landmarks[run.component] = cell
        return 0

    cdef int add_sources(self) except -1 nogil:
        cdef Bucket* first = &self.buckets[0]
        cdef size_t index, count = self.component_count
        reserve(&first.cells, count * sizeof(uint32_t))
        for index in range(count):
            (<uint32_t*>first.cells.data)[index] = self.landmarks[index]
            self.distances[self.landmarks[index]] = 0
        self.waiting = first.count = count
        return 0

    cdef int run(self) except -1 nogil:
        cdef double cost = 1 / self.unit
        cdef int32_t distance, level = 0
        cdef Bucket* bucket
        cdef uint32_t cell
        cdef size_t taken
        while self.waiting:
            bucket = &self.buckets[level % RING]
            taken = 0
            while taken < bucket.count:  # a step of no units adds to it
                cell = (<uint32_t*>bucket.cells.data)[taken]
                taken += 1
                distance = self.distances[cell]
                if distance >> self.bucket_bits != level:
                    continue  # a shorter way has superseded it
                self.count_work(1)
                if self.costs.cells != NULL:
                    if self.costs.old_share:
                        self.relax_each(cell, distance)
                        continue
                    cost = self.costs.cells[cell] / self.unit
                self.relax(cell, 0, 4, distance, cost)
                if self.has_diagonals:
                    self.relax(cell, 4, 4, distance, cost)
            self.count_work(1)
            self.waiting -= taken
            bucket.count = 0
            level += 1
        return 0

    cdef inline int relax_each(self, uint32_t cell, int32_t distance) except -1 nogil:
        """For steps that also depend on the cell that they leave."""
        cdef int64_t other, exits = self.exits[cell]
        cdef int way
        for way in range(8 if self.has_diagonals else 4):
            other = cell + (self.shifts[way] & -(exits >> way & 1))
            self.relax(cell, way, 1, distance, unit_cost(&self.costs, other, cell) / self.unit)
        return 0

    cdef inline int relax(
        self, uint32_t cell, int first, size_t count, int32_t distance, double cost
    ) except -1 nogil:
        """The neighbours in `count` directions from `first` on, with no branch to mispredict."""
        cdef double longest = (RING - 2) << self.bucket_bits
        distance += <int32_t>min(true_step(cost, first >= 4), longest)
        cdef Bucket* bucket = &self.buckets[<uint32_t>distance >> self.bucket_bits & (RING - 1)]
        reserve(&bucket.cells, (bucket.count + count) * sizeof(uint32_t))
        cdef uint32_t* out = <uint32_t*>bucket.cells.data + bucket.count
        cdef int64_t other, exits = self.exits[cell] >> first
        cdef int32_t known
        cdef size_t way, added = 0
        for way in range(count):
            other = cell + (self.shifts[first + way] & -(exits >> way & 1))
            known = self.distances[other]
            self.distances[other] = min(known, distance)
            out[added] = other
            added += distance < known
        bucket.count += added
        self.waiting += added
        return 0

    cdef int record(self, int32_t* rows, int landmark) except -1 nogil:
        """Move the distances into a column of the table."""
        cdef size_t index, cell
        for index in range(self.run_count):
            self.count_work(self.runs[index].end - self.runs[index].begin)
            for cell in range(self.runs[index].begin, self.runs[index].end):
                rows[cell * LANDMARKS + landmark] = self.distances[cell]
                self.nearest[cell] = min(self.nearest[cell], self.distances[cell])
                self.distances[cell] = FAR
        return 0
