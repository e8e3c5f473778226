"""A* for `auto` on a grid: by jumps where the costs are uniform, and otherwise by steps.

A long search by steps is handed over to the faster loop of `GridDijkstra`.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from fastsearch._core.containers.heap cimport PairKey, sortable
from fastsearch._core.containers.memory cimport Buffer, Owner, reserve
from fastsearch._core.containers.open_list cimport OpenList, is_clear, put, take
from fastsearch._core.containers.stamped_array cimport (
    ABSENT,
    StampedArray,
    empty_array,
    number_at,
    set_number,
)
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.grid cimport Passable, exits_at, passable_of
from fastsearch._core.domains.grid_steps cimport StepCosts, rounded_step, true_step, unit_cost
from fastsearch._core.domains.targets cimport is_target
from fastsearch._core.machine cimport lowest_bit, rarely
from fastsearch._core.grids.dijkstra cimport GROWING, GridDijkstra, label_of
from fastsearch._core.grids.heuristic cimport GridHeuristic
from fastsearch._core.grids.jumps cimport MOST_SUCCESSORS, Jumps
from fastsearch._core.grids.node cimport NOWHERE, SUPERSEDED, GridNode
from fastsearch._core.searcher cimport Query, Tally
from fastsearch._core.monitor cimport EXHAUSTED, MAX_COST, MAX_EXPANSIONS, MAX_MEMORY, SOLVED

from fastsearch._core.domains.grid import DIRECTIONS

cdef enum:
    NO_NODE = 0  # stands for every cell not yet reached, at an infinite g
    ROOT = 1
    POLL_INTERVAL = 512  # expansions
    COMPONENTS_AFTER = 16 * POLL_INTERVAL  # a search that ends sooner has no need of the components
    BANDS_AFTER = 4  # expansions, for each step of the straight way
    PLAIN_SHARE = 32  # of the square on the straight way, which A* may search in even costs
    NARROW_OPEN = 512  # nodes; so few would leave most of the landmarks' narrow bands empty
    CELLS_PER_LOOKUP = 64  # the table of exits takes as long for this many as `exits_at` for one
    FEW_GOALS = 64  # to look up more would take longer than many a search
    SPARE_CELLS = 1 << 22  # whose numbers may be left to the next searcher
    NODE_BYTES = sizeof(GridNode) + sizeof(PairKey) + 8

cdef int32_t DOWNS[8]
cdef int32_t RIGHTS[8]
DOWNS = [down for down, _ in DIRECTIONS]
RIGHTS = [right for _, right in DIRECTIONS]


# Each has a loop of its own.
ctypedef fused Moves:
    Jumps
    Passable


@cython.final
cdef class SpareNumbers(Owner):
    """What a searcher leaves to the next, since clearing a new array can outlast the search."""

    cdef StampedArray numbers
    cdef uint32_t count

    def __cinit__(self):
        self.own(&self.numbers.entries)


cdef dict spares = {}  # the last one, by the size of its grid


@cython.final
cdef class GridSearch(GridDijkstra):
    """`landmarks` may be None. With uniform costs, g counts in steps of that cost."""

    cdef Jumps jumps
    cdef GridHeuristic heuristic
    cdef Passable passable
    cdef int64_t until_exits  # expansions that may yet do without that table
    cdef bint has_diagonals, has_landmarks
    cdef const uint32_t* last_goals
    cdef size_t last_goal_count
    cdef double ceiling
    cdef int is_rough  # -1 until it is needed
    cdef double coarse  # a sum above this loses the low bits of a cheap step
    cdef size_t node_limit
    cdef Buffer nodes, heap
    cdef uint32_t count
    cdef StampedArray numbers
    cdef GridNode successors[MOST_SUCCESSORS]

    def __init__(self, tables, landmarks):
        GridDijkstra.__init__(self, tables, False)
        self.own(&self.nodes)
        self.own(&self.heap)
        self.own(&self.numbers.entries)
        cdef SpareNumbers spare = spares.pop(self.size, None)
        if spare is not None:
            move_array(&spare.numbers, &self.numbers)
            self.count = spare.count
        terrain = tables.terrain
        self.has_diagonals = terrain.neighbors == 8
        self.is_rough, self.is_paged, self.cell_bytes = -1, True, 1
        self.has_landmarks = landmarks is not None
        self.coarse = self.costs.least * 2.0 ** 44
        if terrain.costs is None:
            self.jumps = Jumps(terrain, tables.bitmaps)
            self.heuristic = GridHeuristic(terrain, landmarks, 1, self.costs.root_two)
        else:
            self.passable = passable_of(terrain)
            self.until_exits = self.size // CELLS_PER_LOOKUP
            straight = rounded_step(&self.costs, self.costs.least, False)
            diagonal = rounded_step(&self.costs, self.costs.least, True)
            self.heuristic = GridHeuristic(terrain, landmarks, straight, diagonal)
            self.potential = self.heuristic
            self.potential_share = 31 / 32.0 if self.has_landmarks else 7 / 8.0

    def __dealloc__(self):
        cdef SpareNumbers spare
        if self.numbers.entries.data != NULL and self.size <= SPARE_CELLS:
            spare = SpareNumbers.__new__(SpareNumbers)
            move_array(&self.numbers, &spare.numbers)
            spare.count = self.count
            spares.clear()
            spares[self.size] = spare

    def configure(self, options):
        GridDijkstra.configure(self, options)
        self.last_goals = NULL
        self.ceiling = self.max_cost / (self.costs.least if self.costs.cells == NULL else 1)
        self.node_limit = min(self.max_memory // NODE_BYTES, <uint64_t>ABSENT // 2)

    cdef int search(self, const Query* query, Tally* tally) except -1 nogil:
        if query.goals != self.last_goals or query.goal_count != self.last_goal_count:
            self.last_goals = NULL  # in case this fails halfway
            self.heuristic.set_goals(query)
            if self.costs.cells == NULL:
                self.jumps.set_goals(query)
            self.last_goals, self.last_goal_count = query.goals, query.goal_count
        if self.has_landmarks and query.goal_count <= FEW_GOALS and not self.is_connected(query):
            return EXHAUSTED
        cdef int ending
        if self.costs.cells == NULL:
            ending = self.run(query, tally, self.jumps)
        elif (ending := self.run(query, tally, self.passable)) == GROWING:
            ending = self.run_in_bands(query, tally)
        return EXHAUSTED if ending == MAX_COST and not self.is_connected(query) else ending

    cdef int run(self, const Query* query, Tally* tally, Moves moves) except -1 nogil:
        cdef OpenList queue = OpenList(NULL, 0, NULL, 0, 0, 0)
        cdef PairKey key, held = key_for(0, 0, ROOT)
        cdef size_t cell, columns = self.columns
        cdef uint32_t number
        cdef uint64_t tie
        cdef int ending = EXHAUSTED
        cdef double h
        cdef GridNode parent
        cdef GridNode* child
        cdef GridNode* end

        empty_array(&self.numbers, self.count, self.size)
        self.count = 0
        self.make_room()
        cdef GridNode* nodes = <GridNode*>self.nodes.data
        queue.heap = self.heap.data
        nodes[<int>NO_NODE].g = INFINITY
        parent = GridNode(0, query.start // columns, query.start % columns, NO_NODE, NOWHERE)
        nodes[<int>ROOT] = parent
        self.count = ROOT + 1
        set_number(&self.numbers, query.start, ROOT)
        tally.generated = 1

        while queue.heap_size or not is_clear(held):
            take(&queue, &held, &key, self.monitor)
            number = ~<uint32_t>key.order
            parent = nodes[number]
            if parent.direction == SUPERSEDED:
                continue
            cell = parent.row * columns + parent.column
            if rarely(key.order >> 32 == 0) and is_target(query, cell):  # h is 0 at a goal
                self.write_path(number, tally)
                return SOLVED
            if rarely(tally.expanded % POLL_INTERVAL == 0):
                self.monitor.work = tally.generated
                self.monitor.poll()
                if self.until_exits < 0:
                    self.load_exits()
                if tally.expanded == COMPONENTS_AFTER and not self.is_connected(query):
                    return EXHAUSTED
                if Moves is Passable and self.suits_bands(query, tally.expanded, queue.heap_size):
                    return GROWING
            if rarely(tally.expanded == self.max_expansions):
                return MAX_EXPANSIONS
            tally.expanded += 1
            nodes[number].g = 0  # closes it, as h is consistent; only rounding could reopen it

            if Moves is Jumps:
                end = moves.expand(&parent, self.successors)
            else:
                end = self.step(&parent, cell, self.successors)
            tally.generated += end - self.successors
            end = self.keep_cheaper(self.successors, end)
            if rarely(self.count + <size_t>(end - self.successors) > self.node_limit):
                return MAX_MEMORY
            self.make_room()
            nodes, queue.heap = <GridNode*>self.nodes.data, self.heap.data
            child = self.successors
            while child != end:
                cell = child.row * columns + child.column
                h = self.heuristic.estimate(child.row, child.column, cell)
                if rarely(child.g + h > self.ceiling):
                    ending = MAX_COST
                else:
                    nodes[child.parent].direction = SUPERSEDED
                    nodes[self.count] = child[0]
                    nodes[self.count].parent = number  # before the copy, this would stall it
                    set_number(&self.numbers, cell, self.count)
                    tie = sortable(h) >> 32 if Moves is Jumps else self.tie_for(child.g, h)
                    key = key_for(child.g + h, tie, self.count)
                    self.count += 1
                    put(&queue, &held, key, False)
                child += 1
        return ending

    cdef int suits_bands(
        self, const Query* query, int64_t expanded, size_t open_count
    ) except -1 nogil:
        """Whether the heuristic is so weak that the search had better begin again, in bands.

        That expands more cells, each in about a third of the time.
        """
        if not expanded or self.has_landmarks and open_count < NARROW_OPEN:
            return False
        cdef size_t row = query.start // self.columns, column = query.start % self.columns
        cdef double steps = self.heuristic.estimate(row, column, query.start) / self.costs.least
        if expanded < BANDS_AFTER * steps:
            return False
        if self.is_rough < 0:
            with gil:
                self.is_rough = self.tables.is_rough
        # Where most cells cost the least, A* may yet run straight to the goal, as bands cannot.
        return self.is_rough or expanded >= steps * steps / PLAIN_SHARE

    cdef int run_in_bands(self, const Query* query, Tally* tally) except -1 nogil:
        cdef uint64_t best = 0
        cdef size_t index, cell, goal = 0
        cdef int ending
        if not self.is_connected(query):
            return EXHAUSTED
        self.begin(&query.start, 1, tally)
        while not best:
            if (ending := self.settle_band(tally)) != GROWING:
                return ending
            for index in range(self.band_begin, self.band_end):
                cell = (<uint32_t*>self.settled.data)[index]
                if rarely(is_target(query, cell)) and label_of(self, cell)[0] > best:
                    goal, best = cell, label_of(self, cell)[0]
        self.write_path_from(goal, tally)
        return SOLVED if tally.cost <= self.max_cost else MAX_COST

    cdef inline uint64_t tie_for(self, double g, double h) noexcept nogil:
        """Among nodes of equal f, the lowest h goes first.

        A huge h swallows cheap steps when it is added to g, and a path that followed it would
        wander. Such nodes go by g or, if that is huge too, in the order that they came.
        """
        if rarely(h > self.coarse):
            return sortable(g) >> 32 if g <= self.coarse else 0x80000000U | self.count
        return sortable(h) >> 32

    cdef inline int make_room(self) except -1 nogil:
        """For one more expansion."""
        reserve(&self.nodes, (self.count + MOST_SUCCESSORS) * sizeof(GridNode))
        return reserve(&self.heap, (self.count + MOST_SUCCESSORS) * sizeof(PairKey))

    cdef inline GridNode* step(
        self, const GridNode* node, size_t cell, GridNode* out
    ) noexcept nogil:
        cdef uint32_t way, exits
        cdef double cost
        if rarely(self.exits == NULL):
            exits = exits_at(&self.passable, node.row, node.column)
            self.until_exits -= 1
        else:
            exits = self.exits[cell]
        while exits:
            way = lowest_bit(exits)
            exits &= exits - 1
            out.row, out.column = node.row + DOWNS[way], node.column + RIGHTS[way]
            cost = unit_cost(&self.costs, cell, out.row * self.columns + out.column)
            out.g = node.g + rounded_step(&self.costs, cost, way >= 4)
            out.direction = way
            out += 1
        return out

    cdef inline GridNode* keep_cheaper(self, GridNode* child, const GridNode* end) noexcept nogil:
        """Keep those that beat the node known for their cell, with its number as their parent."""
        cdef const GridNode* nodes = <GridNode*>self.nodes.data
        cdef GridNode* out = child
        cdef uint32_t known
        cdef size_t cell
        while child != end:
            cell = child.row * self.columns + child.column
            self.heuristic.prefetch_cell(cell)
            known = number_at(&self.numbers, cell)
            known &= -<uint32_t>(known < ABSENT)
            out[0] = GridNode(child.g, child.row, child.column, known, child.direction)
            out += child.g < nodes[known].g
            child += 1
        return out

    cdef int write_path(self, uint32_t number, Tally* tally) except -1 nogil:
        """Every cell from the start to this node, and the true cost summed along them."""
        cdef GridNode* nodes = <GridNode*>self.nodes.data
        cdef uint32_t after = NO_NODE
        cdef int64_t down, right, sweep_right, swept
        while number != NO_NODE:  # turn the links round
            nodes[number].parent, after, number = after, number, nodes[number].parent
        cdef const GridNode* here = nodes + <int>ROOT
        cdef const GridNode* there
        cdef int64_t cell = here.row * self.columns + here.column
        (<uint32_t*>extend(&self.steps, 1))[0] = cell
        while here.parent != NO_NODE:
            there = nodes + here.parent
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
        cdef StepCosts costs = self.costs  # a copy, which stays in registers
        cdef double total = tally.cost, length = true_step(1, down * right != 0)
        cdef size_t index
        for index in range(count):
            total += unit_cost(&costs, cell, cell + shift) * length
            cell += shift
            out[index] = cell
        tally.cost = total
        return cell


cdef inline void move_array(StampedArray* old, StampedArray* new) noexcept:
    """To one that has no memory yet."""
    new.entries.data, old.entries.data = old.entries.data, NULL
    new.entries.capacity, new.base = old.entries.capacity, old.base


cdef inline PairKey key_for(double f, uint64_t tie, uint32_t number) noexcept nogil:
    """Of equal f, the lowest tie goes first, and then the last in."""
    return PairKey(sortable(f), tie << 32 | ~number)


cdef inline int64_t sign_of(int64_t value) noexcept nogil:
    return (value > 0) - (value < 0)
