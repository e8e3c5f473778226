"""Which ways a shortest path may go on from a cell, and where the goals lie along them."""

cimport cython
from libc.stdlib cimport abs, qsort

from fastsearch._core.containers.memory cimport reserve
from fastsearch._core.grids.bitmaps cimport read_bitmaps
from fastsearch._core.grids.node cimport DOWN, LEFT, NOWHERE, UP

from functools import cache

from fastsearch._core.domains.grid import DIRECTIONS
from fastsearch._model.values import ROOT_TWO

cdef enum:
    CENTRE = 4  # of the 3x3 cells, which are numbered row by row
    ILLEGAL = 100


@cython.final
cdef class Jumps(Owner):
    """One thread's view of the bitmaps, with the goals of its search."""

    def __init__(self, terrain, bitmaps):
        self.own(&self.goal_positions)
        read_bitmaps(terrain, bitmaps, self.bitmaps)
        rules = rules_for(terrain.neighbors, terrain.open_sides)
        self.arrays = bitmaps, rules
        self.headings = (<PruningRules>rules).headings
        self.onward = &(<PruningRules>rules).onward[0][0]
        self.columns = terrain.passable.shape[1]

    cdef int set_goals(self, const Query* query) except -1 nogil:
        cdef size_t index, count = query.goal_count
        cdef int32_t direction, column, left = self.columns, right = 0
        cdef int32_t top = query.goals[0] // self.columns
        cdef int32_t bottom = query.goals[count - 1] // self.columns
        for index in range(count):
            column = query.goals[index] % self.columns
            left, right = min(left, column), max(right, column)
        for direction in range(8):
            self.goal_rows[direction] = span_along(self.headings[direction].down, top, bottom)
            self.goal_columns[direction] = span_along(self.headings[direction].right, left, right)
        reserve(&self.goal_positions, 4 * count * sizeof(uint64_t))
        self.goal_count = count
        self.place_goals(query, RIGHT)
        if self.bitmaps[<int>DOWN].open != NULL:
            self.place_goals(query, DOWN)
        return 0

    cdef void place_goals(self, const Query* query, int direction) noexcept nogil:
        """In the bitmap for RIGHT or DOWN, and in its mirror image."""
        cdef size_t index, count = query.goal_count, last = count - 1
        cdef uint64_t* forth = <uint64_t*>self.goal_positions.data + direction * count
        cdef uint64_t* back = <uint64_t*>self.goal_positions.data + (3 - direction) * count
        cdef const Bitmap* bitmap = &self.bitmaps[direction]
        cdef uint32_t goal
        for index in range(count):
            goal = query.goals[index]
            forth[index] = position_of(bitmap, goal // self.columns, goal % self.columns)
        if direction == DOWN and count > 1:
            qsort(forth, count, sizeof(uint64_t), compare_positions)
        for index in range(count):
            back[last - index] = bitmap.origin + self.bitmaps[3 - direction].origin - forth[index]
        self.goal_lines[direction] = GoalLine(forth, forth[0], forth[last] - forth[0])
        self.goal_lines[3 - direction] = GoalLine(back, back[0], back[last] - back[0])

    cdef uint64_t distance_to_goal(self, uint32_t direction, uint64_t position) noexcept nogil:
        """To the first goal at or after a position. There must be one."""
        cdef const uint64_t* first = self.goal_lines[direction].positions
        cdef size_t half, count = self.goal_count
        while count > 1:
            half = count // 2
            first += half if first[half - 1] < position else 0
            count -= half
        return first[0] - position


cdef inline Span span_along(int32_t step, int32_t least, int32_t most) noexcept nogil:
    return Span(min(step * least, step * most), max(step * least, step * most))


cdef int compare_positions(const void* one, const void* other) noexcept nogil:
    cdef uint64_t first = (<uint64_t*>one)[0], second = (<uint64_t*>other)[0]
    return (first > second) - (first < second)


@cython.final
cdef class PruningRules:
    """The pruning for one kind of grid, derived from the steps that it allows."""

    cdef Heading headings[8]
    cdef uint8_t onward[NOWHERE + 1][512]
    cdef int neighbors, open_sides

    def __init__(self, int neighbors, int open_sides):
        cdef int arrival, cells, way
        self.neighbors, self.open_sides = neighbors, open_sides
        for way, (down, right) in enumerate(DIRECTIONS):
            heading = &self.headings[way]
            heading.down, heading.right = down, right
            heading.length = ROOT_TWO if down and right else 1
            heading.sweeps = down != 0 and (right != 0 or neighbors == 4)
            heading.sides = LEFT, RIGHT
            if down and right:
                heading.sides = UP if down < 0 else DOWN, LEFT if right < 0 else RIGHT
            heading.forced = ~(1 << way | 1 << heading.sides[0] | 1 << heading.sides[1])
        for arrival in range(NOWHERE + 1):
            for cells in range(512):
                for way in range(neighbors):
                    self.onward[arrival][cells] |= self.is_needed(cells, arrival, way) << way

    cdef bint is_needed(self, int cells, int arrival, int way) noexcept:
        """Whether a step is legal, and the previous cell has no better way to where it leads."""
        cdef int target = CENTRE + 3 * self.headings[way].down + self.headings[way].right
        cdef int previous, other, first, through, around
        if self.length(cells, CENTRE, target) == ILLEGAL:
            return False
        if arrival == NOWHERE:
            return True
        previous = CENTRE - 3 * self.headings[arrival].down - self.headings[arrival].right
        through = self.length(cells, previous, CENTRE) + self.length(cells, CENTRE, target)
        for other in range(9):
            first = self.length(cells, previous, other)
            around = first + self.length(cells, other, target)
            if around < through or (
                around == through and other != CENTRE and not self.headings[arrival].sweeps
            ):
                return False
        return True

    cdef int length(self, int cells, int old, int new) noexcept:
        """Of one step or none, with 2 and 3 standing for 1 and the root of 2."""
        cdef int down = new // 3 - old // 3, right = new % 3 - old % 3
        if not cells >> new & 1 or abs(down) > 1 or abs(right) > 1:
            return ILLEGAL
        if not (down and right):
            return 2 if down or right else 0
        cdef int sides = (cells >> (old + 3 * down) & 1) + (cells >> (old + right) & 1)
        return 3 if self.neighbors == 8 and sides >= self.open_sides else ILLEGAL


rules_for = cache(PruningRules)
