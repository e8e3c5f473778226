"""A* for `auto` on a grid: by jumps where the costs are uniform, and otherwise by steps."""

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from fastsearch._core.containers.heap cimport PairKey, sortable
from fastsearch._core.containers.memory cimport Buffer, address, reserve
from fastsearch._core.containers.open_list cimport OpenList, is_clear, put, take
from fastsearch._core.containers.stamped_array cimport (
    ABSENT,
    StampedArray,
    empty_array,
    number_at,
    set_number,
)
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.targets cimport is_target
from fastsearch._core.machine cimport lowest_bit, rarely
from fastsearch._core.grids.guide cimport Guide
from fastsearch._core.grids.jumps cimport MOST_SUCCESSORS, Jumps
from fastsearch._core.grids.searcher cimport GridSearcher
from fastsearch._core.grids.stop cimport NOWHERE, SUPERSEDED, Stop
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, MAX_EXPANSIONS, MAX_MEMORY, SOLVED

from fastsearch._core.domains.grid import DIRECTIONS
from fastsearch._model.values import ROOT_TWO, rounding_offset

cdef enum:
    NO_STOP = 0  # stands for every cell not yet reached, at an infinite g
    ROOT = 1
    POLL_INTERVAL = 512  # expansions
    PATIENCE = 16 * POLL_INTERVAL  # a search that ends sooner has no need of the components
    FEW_GOALS = 64  # to look up more would take longer than many a search
    STOP_BYTES = sizeof(Stop) + sizeof(PairKey) + 8

cdef int32_t DOWNS[8]
cdef int32_t RIGHTS[8]
DOWNS = [down for down, _ in DIRECTIONS]
RIGHTS = [right for _, right in DIRECTIONS]
cdef double DIAGONAL = ROOT_TWO


@cython.final
cdef class GridSearch(GridSearcher):
    """`landmarks` may be None. With uniform costs, g counts in steps of that cost."""

    cdef Jumps jumps
    cdef Guide guide
    cdef const uint8_t* exits
    cdef double offset
    cdef bint has_diagonals, has_landmarks
    cdef const uint32_t* aimed_goals
    cdef size_t aimed_count
    cdef double ceiling
    cdef double coarse  # a sum above this keeps too few of the bits of a cheap step
    cdef int64_t max_expansions
    cdef size_t stop_limit
    cdef Buffer stops, heap
    cdef uint32_t count
    cdef StampedArray numbers
    cdef Stop successors[MOST_SUCCESSORS]

    def __init__(self, tables, landmarks):
        GridSearcher.__init__(self, tables)
        self.own(&self.stops)
        self.own(&self.heap)
        self.own(&self.numbers.entries)
        terrain = tables.terrain
        self.has_diagonals = terrain.neighbors == 8
        self.has_landmarks = landmarks is not None
        self.coarse = INFINITY if terrain.costs is None else self.least_cost * 2.0 ** 44
        if terrain.costs is None:
            self.jumps = Jumps(terrain, tables.bitmaps)
            self.guide = Guide(terrain, landmarks, 1, DIAGONAL)
        else:
            self.exits = <uint8_t*>address(tables.exits, 1)
            self.offset = rounding_offset(self.least_cost)
            straight = self.rounded(self.least_cost)
            self.guide = Guide(terrain, landmarks, straight, self.rounded(straight * DIAGONAL))

    def configure(self, options):
        GridSearcher.configure(self, options)
        self.aimed_goals = NULL
        self.max_expansions = options.max_expansions
        self.ceiling = self.max_cost / self.least_cost if self.costs == NULL else self.max_cost
        self.stop_limit = min(self.max_memory // STOP_BYTES, <uint64_t>ABSENT // 2)

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        if query.goals != self.aimed_goals or query.goal_count != self.aimed_count:
            self.aimed_goals = NULL  # in case this fails halfway
            self.guide.aim(query)
            if self.costs == NULL:
                self.jumps.aim(query)
            self.aimed_goals, self.aimed_count = query.goals, query.goal_count
        if self.has_landmarks and query.goal_count <= FEW_GOALS and not self.is_joined(query):
            return EXHAUSTED
        cdef int ending = self.run(query, tally)
        return EXHAUSTED if ending == MAX_COST and not self.is_joined(query) else ending

    cdef int run(self, const Query* query, Tally* tally) except -1 nogil:
        cdef OpenList queue = OpenList(NULL, 0, NULL, 0, 0, 0)
        cdef PairKey key, held = key_for(0, 0, ROOT)
        cdef size_t cell, columns = self.columns
        cdef uint32_t number
        cdef int ending = EXHAUSTED
        cdef double h
        cdef Stop parent
        cdef Stop* child
        cdef Stop* end

        empty_array(&self.numbers, self.count, self.size)
        self.count = 0
        self.make_room()
        cdef Stop* stops = <Stop*>self.stops.data
        queue.heap = self.heap.data
        stops[<int>NO_STOP].g = INFINITY
        stops[<int>ROOT] = Stop(0, query.start // columns, query.start % columns, NO_STOP, NOWHERE)
        self.count = ROOT + 1
        set_number(&self.numbers, query.start, ROOT)
        tally.generated = 1

        while queue.heap_size or not is_clear(held):
            take(&queue, &held, &key, self.monitor)
            number = ~<uint32_t>key.order
            parent = stops[number]
            if parent.direction == SUPERSEDED:
                continue
            cell = parent.row * columns + parent.column
            if rarely(key.order >> 32 == 0) and is_target(query, cell):  # h is 0 at a goal
                self.write_path(number, tally)
                return SOLVED
            if rarely(tally.expanded % POLL_INTERVAL == 0):
                self.monitor.work = tally.generated
                self.monitor.poll()
                if tally.expanded == PATIENCE and not self.is_joined(query):
                    return EXHAUSTED
            if rarely(tally.expanded == self.max_expansions):
                return MAX_EXPANSIONS
            tally.expanded += 1
            stops[number].g = 0  # closes it, as h is consistent; only rounding could reopen it

            if self.costs == NULL:
                end = self.jumps.expand(&parent, self.successors)
            else:
                end = self.step(&parent, cell, self.successors)
            tally.generated += end - self.successors
            end = self.keep_cheaper(self.successors, end)
            if rarely(self.count + <size_t>(end - self.successors) > self.stop_limit):
                return MAX_MEMORY
            self.make_room()
            stops, queue.heap = <Stop*>self.stops.data, self.heap.data
            child = self.successors
            while child != end:
                cell = child.row * columns + child.column
                h = self.guide.estimate(child.row, child.column, cell)
                if rarely(child.g + h > self.ceiling):
                    ending = MAX_COST
                else:
                    stops[child.parent].direction = SUPERSEDED
                    child.parent = number
                    stops[self.count] = child[0]
                    set_number(&self.numbers, cell, self.count)
                    key = key_for(child.g + h, self.tie_for(child.g, h), self.count)
                    self.count += 1
                    put(&queue, &held, key, False)
                child += 1
        return ending

    cdef inline uint64_t tie_for(self, double g, double h) noexcept nogil:
        """The lowest h goes first, unless it hides cheap steps from f: a path would then wander."""
        if rarely(h > self.coarse):
            return sortable(g) >> 32 if g <= self.coarse else 0x80000000U | self.count
        return sortable(h) >> 32

    cdef inline int make_room(self) except -1 nogil:
        """For one more expansion."""
        reserve(&self.stops, (self.count + MOST_SUCCESSORS) * sizeof(Stop))
        return reserve(&self.heap, (self.count + MOST_SUCCESSORS) * sizeof(PairKey))

    cdef inline double rounded(self, double cost) noexcept nogil:
        return (cost + self.offset) - self.offset

    cdef inline Stop* step(self, const Stop* stop, size_t cell, Stop* out) noexcept nogil:
        cdef uint32_t way, exits = self.exits[cell]
        cdef double cost
        while exits:
            way = lowest_bit(exits)
            exits &= exits - 1
            out.row, out.column = stop.row + DOWNS[way], stop.column + RIGHTS[way]
            cost = self.rounded(self.costs[out.row * self.columns + out.column])
            out.g = stop.g + (cost if way < 4 else self.rounded(cost * DIAGONAL))
            out.direction = way
            out += 1
        return out

    cdef inline Stop* keep_cheaper(self, Stop* child, const Stop* end) noexcept nogil:
        """Keep those that beat the stop known for their cell, with its number as their parent."""
        cdef const Stop* stops = <Stop*>self.stops.data
        cdef Stop* out = child
        cdef uint32_t known
        cdef size_t cell
        while child != end:
            cell = child.row * self.columns + child.column
            self.guide.expect(cell)
            known = number_at(&self.numbers, cell)
            known &= -<uint32_t>(known < ABSENT)
            out[0] = Stop(child.g, child.row, child.column, known, child.direction)
            out += child.g < stops[known].g
            child += 1
        return out

    cdef int write_path(self, uint32_t number, Tally* tally) except -1 nogil:
        """Every cell from the start to this stop, and the true cost summed along them."""
        cdef Stop* stops = <Stop*>self.stops.data
        cdef uint32_t after = NO_STOP
        cdef int64_t down, right, sweep_right, swept
        while number != NO_STOP:  # turn the links round
            stops[number].parent, after, number = after, number, stops[number].parent
        cdef const Stop* here = stops + <int>ROOT
        cdef const Stop* there
        cdef int64_t cell = here.row * self.columns + here.column
        (<uint32_t*>extend(&self.steps, 1))[0] = cell
        while here.parent != NO_STOP:
            there = stops + here.parent
            down, right = there.row - here.row, there.column - here.column
            swept = min(llabs(down), llabs(right)) if self.has_diagonals else llabs(down)
            sweep_right = sign_of(right) if self.has_diagonals else 0
            cell = self.walk(cell, sign_of(down), sweep_right, swept, tally)
            down, right = down - swept * sign_of(down), right - swept * sweep_right
            cell = self.walk(cell, sign_of(down), sign_of(right), llabs(down + right), tally)
            here = there
        return 0

    cdef inline int64_t walk(
        self, int64_t cell, int64_t down, int64_t right, size_t count, Tally* tally
    ) except -1 nogil:
        cdef uint32_t* out = <uint32_t*>extend(&self.steps, count)
        cdef int64_t shift = down * <int64_t>self.columns + right
        cdef double total = tally.cost, length = sqrt(2) if down * right else 1
        cdef size_t index
        for index in range(count):
            cell += shift
            out[index] = cell
            total += (self.least_cost if self.costs == NULL else self.costs[cell]) * length
        tally.cost = total
        return cell


cdef inline PairKey key_for(double f, uint64_t tie, uint32_t number) noexcept nogil:
    """Of equal f, the lowest tie goes first, and then the last in."""
    return PairKey(sortable(f), tie << 32 | ~number)


cdef inline int64_t sign_of(int64_t value) noexcept nogil:
    return (value > 0) - (value < 0)
