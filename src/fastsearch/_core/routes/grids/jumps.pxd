# Jump point search: the successors of a cell where every open cell costs the same.
#
# Of the shortest paths that differ only in the order of their steps, it follows the one that
# sweeps first: diagonally with 8 neighbours, and up or down with 4. From each cell of a sweep it
# jumps straight, 64 cells at a time, to the next cell where a wall may force a turn.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.machine cimport lowest_bit, rarely
from fastsearch._core.routes.grids.bitmaps cimport Bitmap, bit_at, bits_from, position_of
from fastsearch._core.routes.grids.stop cimport RIGHT, Stop
from fastsearch._core.searcher cimport Query

# A longer move is broken by a stop, so that open ground is scanned only as far as A* needs it.
cdef enum:
    LONGEST_JUMP = 1024
    LONGEST_SWEEP = 16
    MOST_SUCCESSORS = 4 * (2 * LONGEST_SWEEP + 2)


cdef struct Heading:
    int32_t down, right
    double length
    bint sweeps
    uint32_t sides[2]  # of a sweep: the directions in which it jumps
    uint32_t forced  # of a sweep: the directions that only a wall makes it turn to


cdef struct GoalLine:
    # The positions of the goals in one direction's bitmap.
    const uint64_t* positions  # sorted
    uint64_t first, span


@cython.final
cdef class Jumps(Owner):
    cdef object arrays  # kept alive
    cdef Bitmap bitmaps[4]
    cdef Heading headings[8]
    cdef const uint8_t* onward  # by the direction of arrival and the 3x3 cells around
    cdef bint has_diagonals
    cdef uint32_t columns
    cdef GoalLine goal_lines[4]
    cdef size_t goal_count
    cdef Buffer goal_positions

    cdef int aim(self, const Query* query) except -1 nogil
    cdef uint64_t distance_to_goal(self, uint32_t direction, uint64_t position) noexcept nogil

    cdef inline uint32_t ways_on(self, const Stop* stop) noexcept nogil:
        """A bit for each direction in which a shortest path may go on."""
        cdef const Bitmap* rows = &self.bitmaps[<int>RIGHT]
        cdef uint64_t left = position_of(rows, stop.row, stop.column) - 1
        return self.onward[
            stop.direction << 9
            | bits_from(rows.open, left - rows.row_step) & 7
            | (bits_from(rows.open, left) & 7) << 3
            | (bits_from(rows.open, left + rows.row_step) & 7) << 6
        ]

    cdef inline Stop* expand(self, const Stop* stop, Stop* out) noexcept nogil:
        """Write the successors, and return their end."""
        cdef uint32_t direction, ways = self.ways_on(stop)
        while ways:
            direction = lowest_bit(ways)
            ways &= ways - 1
            if self.headings[direction].sweeps:
                out = self.sweep(stop[0], direction, out)
            else:
                out = self.jump(stop, direction, out)
        return out

    cdef inline Stop* sweep(self, Stop here, uint32_t direction, Stop* out) noexcept nogil:
        cdef const Heading* heading = &self.headings[direction]
        cdef uint32_t ways
        cdef int steps_left = LONGEST_SWEEP
        here.direction = direction
        while True:
            here.row += heading.down
            here.column += heading.right
            here.g += heading.length
            ways = self.ways_on(&here)
            steps_left -= 1
            if rarely(ways & heading.forced or steps_left == 0):
                out[0] = here
                return out + 1
            out = self.jump(&here, heading.sides[0], out)
            out = self.jump(&here, heading.sides[1], out)
            if not ways >> direction & 1:
                return out

    cdef inline Stop* jump(self, const Stop* here, uint32_t direction, Stop* out) noexcept nogil:
        """Go straight to a turn or a goal, which may be `here`. At a wall, keep nothing."""
        cdef const Bitmap* bitmap = &self.bitmaps[direction]
        cdef const GoalLine* goals = &self.goal_lines[direction]
        cdef uint64_t position = position_of(bitmap, here.row, here.column)
        cdef uint64_t distance = 1, stops = bits_from(bitmap.stops, position + 1)
        while rarely(stops == 0):
            distance += 64
            stops = bits_from(bitmap.stops, position + distance) | (distance > LONGEST_JUMP)
        distance += lowest_bit(stops)
        if rarely(position + distance - goals.first <= goals.span + distance):
            distance = min(distance, self.distance_to_goal(direction, position))
        out.g = here.g + <int64_t>distance
        out.row = here.row + self.headings[direction].down * <int32_t>distance
        out.column = here.column + self.headings[direction].right * <int32_t>distance
        out.direction = direction
        return out + bit_at(bitmap.open, position + distance)
