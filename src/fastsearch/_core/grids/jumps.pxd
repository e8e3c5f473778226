# The successors of a cell where every open cell costs the same: jump point search (Harabor and
# Grastien, 2011), with the block-based jumps of their "Improving Jump Point Search" (2014).
#
# Of the shortest paths that differ only in the order of their steps, it follows the one that
# sweeps first: diagonally with 8 neighbours, and up or down with 4. From each cell of a sweep it
# jumps straight, 64 cells at a time, to the next cell where a wall may force a turn. Only the
# ends of those jumps enter OPEN.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from fastsearch._core.containers.memory cimport Buffer, Owner
from fastsearch._core.machine cimport lowest_bit, rarely
from fastsearch._core.grids.bitmaps cimport Bitmap, bit_at, bits_from, position_of
from fastsearch._core.grids.node cimport RIGHT, GridNode
from fastsearch._core.searcher cimport Query

# A longer move ends at an extra node, so that open ground is scanned only as far as A* needs it.
cdef enum:
    LONGEST_JUMP = 1024
    LONGEST_SWEEP = 128
    MOST_FINDS = 16  # jump points, by one sweep
    MOST_SUCCESSORS = 4 * (MOST_FINDS + 3)


cdef struct Heading:
    int32_t down, right
    double length
    bint sweeps
    uint32_t sides[2]  # of a sweep: the directions in which it jumps
    uint32_t forced  # of a sweep: the directions that only a wall makes it turn to


cdef struct Span:
    # Of the goals' rows or columns, times a heading's step, so that a sweep meets `entry` first.
    int32_t entry, exit


cdef inline int32_t steps_into(Span span, int32_t place, int32_t most) noexcept nogil:
    return min(max(span.entry - place, 1), most) if place < span.exit else most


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
    cdef Span goal_rows[8]
    cdef Span goal_columns[8]
    cdef uint32_t columns
    cdef GoalLine goal_lines[4]
    cdef size_t goal_count
    cdef Buffer goal_positions

    cdef int set_goals(self, const Query* query) except -1 nogil
    cdef void place_goals(self, const Query* query, int direction) noexcept nogil
    cdef uint64_t distance_to_goal(self, uint32_t direction, uint64_t position) noexcept nogil

    cdef inline uint32_t directions_from(self, const GridNode* node) noexcept nogil:
        """A bit for each direction in which a shortest path may go on."""
        cdef const Bitmap* rows = &self.bitmaps[<int>RIGHT]
        cdef uint64_t left = position_of(rows, node.row, node.column) - 1
        return self.onward[
            node.direction << 9
            | bits_from(rows.open, left - rows.row_step) & 7
            | (bits_from(rows.open, left) & 7) << 3
            | (bits_from(rows.open, left + rows.row_step) & 7) << 6
        ]

    cdef inline GridNode* expand(self, const GridNode* node, GridNode* out) noexcept nogil:
        """Write the successors, and return their end."""
        cdef uint32_t direction, ways = self.directions_from(node)
        while ways:
            direction = lowest_bit(ways)
            ways &= ways - 1
            if self.headings[direction].sweeps:
                out = self.sweep(node[0], direction, out)
            else:
                out = self.jump(node, direction, out)
        return out

    cdef inline GridNode* sweep(
        self, GridNode here, uint32_t direction, GridNode* out
    ) noexcept nogil:
        cdef const Heading* heading = &self.headings[direction]
        cdef const GridNode* full = out + <int>MOST_FINDS
        cdef uint32_t ways
        cdef int32_t steps, steps_left = LONGEST_SWEEP
        here.direction = direction
        while True:
            steps = self.steps_to_work(&here, steps_left)
            here.row += steps * heading.down
            here.column += steps * heading.right
            here.g += steps * heading.length
            ways = self.directions_from(&here)
            steps_left -= steps
            if rarely(ways & heading.forced or steps_left == 0 or out >= full):
                out[0] = here
                return out + 1
            out = self.jump(&here, heading.sides[0], out)
            out = self.jump(&here, heading.sides[1], out)
            if not ways >> direction & 1:
                return out

    cdef inline int32_t steps_to_work(self, const GridNode* here, int32_t most) noexcept nogil:
        """How far a sweep can go before a jump from it could find a turn or a goal."""
        cdef const Heading* heading = &self.headings[here.direction]
        cdef const Bitmap* one = &self.bitmaps[3 - heading.sides[0]]
        cdef const Bitmap* other = &self.bitmaps[3 - heading.sides[1]]
        cdef int32_t steps = 1
        cdef int64_t row = here.row + heading.down, column = here.column + heading.right
        cdef int64_t at_one = position_of(one, row, column)
        cdef int64_t at_other = position_of(other, row, column)
        if bit_at(one.busy, at_one) | bit_at(other.busy, at_other):
            return 1
        most = steps_into(self.goal_rows[here.direction], here.row * heading.down, most)
        most = steps_into(self.goal_columns[here.direction], here.column * heading.right, most)
        while steps < most and not bit_at(one.busy, at_one) | bit_at(other.busy, at_other):
            at_one += heading.down * one.row_step + heading.right * one.column_step
            at_other += heading.down * other.row_step + heading.right * other.column_step
            steps += 1
        return steps

    cdef inline GridNode* jump(
        self, const GridNode* here, uint32_t direction, GridNode* out
    ) noexcept nogil:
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
