"""A beam search (Lowerre, 1976) over whole boards, for `quick`.

A layer is kept in buckets, one for each cell that the blank is in. A bucket takes its nodes from
those of the cells next to it, and a duplicate can only be in the same bucket. So threads fill
different buckets with no locks, and the layer is the same however many threads there are. Nothing
is sorted: a sample of the children's scores gives a limit that about `width` of them are below.
"""

cimport cython
from libc.stdint cimport INT32_MAX, UINT32_MAX
from libc.string cimport memcpy, memset

from fastsearch._core.containers.memory cimport release, reserve, resize
from fastsearch._core.containers.steps cimport extend
from fastsearch._core.domains.layout cimport NO_CELL, NO_MOVE
from fastsearch._core.machine cimport highest_bit, prefetch
from fastsearch._core.monitor cimport MAX_EXPANSIONS, MAX_MEMORY, halt
from fastsearch._core.puzzles.quick.score cimport change

from fastsearch._core.puzzles.quick.sharing import share_layers

cdef enum:
    TRAIL_MOVES = 16
    SAMPLE = 2048  # scores, from which a layer's limit is found
    BLOCK = 128  # nodes, which stay in the fastest cache from being made to being expanded
    STEERING_LAYERS = 8
    SHARED_WIDTH = 16_000  # a narrower layer is filled before other threads would be of use
    NEVER = 1 << 30  # the score of a move that is not to be made
    PULL = 64  # on the blank, for each step towards the tiles that have far to go
    CROWDING = 44  # added to a bucket's scores each time that its size doubles

BLANK_PULL = PULL


@cython.final
cdef class Beam(Owner):
    """If `samples` is a list, it gets each layer's depth and a few of its boards, for fitting."""

    def __init__(self, Score score not None):
        for side in range(2):
            self.own(&self.layers[side].nodes)
            self.own(&self.layers[side].scores)
        self.own(&self.history)
        self.own(&self.seen)
        self.score = score
        self.stride = (sizeof(Node) + 2 * score.cells + 15) // 16 * 16

    cdef int advance(
        self, uint8_t* board, const uint8_t* is_fixed, Steps* steps, Tally* tally
    ) except -1 nogil:
        """Move the board to the goal and return 1, or as near as the beam gets and return 0."""
        cdef int cell, place
        self.tally = tally
        self.begin(board, is_fixed)
        if self.threads > 1 and self.width >= SHARED_WIDTH:
            with gil:
                share_layers(self._next_buckets, self._fill, self.threads, self._poll)
        else:
            while self.next_layer():
                for place in range(self.children.filled_count):
                    if place == 0 or self.width >= SHARED_WIDTH:
                        self.monitor.poll()
                    self.fill(self.children.filled[place])
        for cell in range(self.score.cells):
            board[cell] = self.score.layout.goal[self.best.tiles[cell]]
        self.write_moves(self.best.trail, self.best.depth, steps)
        return has_goal(self)

    cdef int next_layer(self) except -1 nogil:
        """Note the best board of the last layer. Return 1 if another is ready to be filled."""
        cdef size_t idle = self.depth - self.best.depth  # layers since the best score last fell
        cdef size_t patience = 40 + 3 * (self.score.layout.rows + self.score.layout.columns)
        cdef bint is_solved = has_goal(self)
        cdef const Bucket* leader = best_bucket(self)
        if self.samples is not None and self.depth:
            with gil:
                self._take_sample()
        if is_solved:
            leader = &self.children.buckets[self.score.blank]
        elif leader == NULL or idle >= patience:
            return 0
        cdef const Node* node = node_at(self, self.children, leader.best)
        if is_solved or leader.best_score < self.best.score:
            self.best.score, self.best.depth = leader.best_score, self.depth
            self.best.trail = node.trail
            memcpy(self.best.tiles, tiles_of(node), self.score.cells)
        if is_solved:
            return 0
        if self.depth % STEERING_LAYERS == 0:
            # The longer nothing is gained, the harder the blank is pulled out of its hollow.
            self.score.steer(tiles_of(node), PULL * (1 + 0.1 * idle), self.offsets)
        self.prepare_layer(self.tally)
        return 1

    cdef int begin(self, const uint8_t* board, const uint8_t* is_fixed) except -1 nogil:
        """Make the layer that holds only this board."""
        cdef int cells = self.score.cells, cell, move, other, tile, blank = 0
        for cell in range(cells):
            blank = blank if board[cell] else cell
            self.layers[0].buckets[cell].count = self.layers[1].buckets[cell].count = 0
            for move in range(4):
                other = self.score.layout.neighbors[cell][move]
                self.neighbors[cell][move] = NO_CELL if other < 0 or is_fixed[other] else other
        self.parents, self.children = &self.layers[0], &self.layers[1]
        self.depth = self.history_size = self.parents.size = self.parents.filled_count = 0
        self.best.score, self.best.depth = NEVER, 0
        self.seen_slots = <size_t>1 << min(max(highest_bit(self.width), 8), 18)
        self.children.size = self.children.filled_count = 1
        self.children.filled[0] = blank
        self.children.buckets[blank] = Bucket(0, 1, 0, 0, 0, 0)
        self.make_room()
        reserve(&self.seen, cells * self.seen_slots * sizeof(uint32_t))
        memset(self.seen.data, 0, cells * self.seen_slots * sizeof(uint32_t))
        cdef Node* root = node_at(self, self.children, 0)
        root[0] = Node(0, Trail(0, 0))
        for cell in range(cells):
            tile = tiles_of(root)[cell] = self.score.layout.home[board[cell]]
            tiles_of(root)[cells + tile] = self.score.headings[cell * cells + tile]
            root.hash += self.score.keys[0][tile] * self.score.keys[1][cell]
        scores_of(self.children, 0)[0] = 0
        self.score_children(blank, 0, 1, NO_MOVE)
        return 0

    cdef int prepare_layer(self, Tally* tally) except -1 nogil:
        cdef int place
        cdef size_t number
        cdef Bucket* bucket
        cdef Node* node
        cdef bint is_saved = self.depth and self.depth % TRAIL_MOVES == 0
        self.parents, self.children = self.children, self.parents
        self.set_limits()
        self.history_size += is_saved * self.parents.size
        self.make_room()
        for place in range(self.parents.filled_count):
            bucket = &self.parents.buckets[self.parents.filled[place]]
            tally.expanded += bucket.count
            tally.generated += bucket.generated
            for number in range(bucket.first, bucket.first + is_saved * bucket.count):
                node = node_at(self, self.parents, number)
                number += self.history_size - self.parents.size
                (<Trail*>self.history.data)[number] = node.trail
                node.trail.earlier = number
        if tally.expanded > self.max_expansions:
            halt(MAX_EXPANSIONS)
        self.monitor.work = tally.generated
        self.depth += 1
        return 0

    cdef void set_limits(self) noexcept nogil:
        """Choose the buckets of the next layer, with the limit and the place of each."""
        cdef Layer* children = self.children
        cdef const Bucket* source
        cdef Bucket* bucket
        cdef const int32_t* scores
        cdef size_t offered[MAX_CELLS]
        cdef int32_t sample[SAMPLE]
        cdef size_t total = 0, taken = 0, number = 0, count
        cdef int place, cell, other, move
        for place in range(children.filled_count):
            children.buckets[children.filled[place]].count = 0
        children.filled_count = 0
        memset(offered, 0, self.score.cells * sizeof(size_t))
        for place in range(self.parents.filled_count):
            cell = self.parents.filled[place]
            count = self.parents.buckets[cell].count
            for move in range(4 if count else 0):
                if (other := self.neighbors[cell][move]) != NO_CELL:
                    children.filled[children.filled_count] = other
                    children.filled_count += offered[other] == 0
                    offered[other] += count
                    total += count

        cdef size_t gap = total // min(128 + self.width // 16, <size_t>SAMPLE) + 1
        for place in range(children.filled_count):
            cell = children.filled[place]
            bucket = &children.buckets[cell]
            # A crowded bucket is held back, or the whole beam would go the same way.
            bucket.limit = self.offsets[cell] + crowding(offered[cell] + self.width // 64)
            for move in range(4):
                if (source := source_of(self, cell, move)) != NULL:
                    scores = scores_of(self.parents, move) + source.first
                    while number < source.count:
                        sample[taken] = scores[number] + bucket.limit
                        taken += scores[number] != NEVER
                        number += gap
                    number -= source.count
        cdef int32_t limit = limit_for(sample, taken, (self.width - 1) // gap + 1)

        cdef int32_t own_limit
        children.size = 0
        for place in range(children.filled_count):
            cell = children.filled[place]
            bucket = &children.buckets[cell]
            bucket.limit = own_limit = limit - bucket.limit
            bucket.first = children.size
            for move in range(4):
                if (source := source_of(self, cell, move)) != NULL:
                    scores = scores_of(self.parents, move) + source.first
                    children.size += count_below(scores, source.count, own_limit)

    cdef int make_room(self) except -1 nogil:
        """For the history and the next layer. Threads then have no need to allocate."""
        cdef Layer* layer = self.children
        cdef size_t size = layer.size, node_bytes = self.stride + 4 * sizeof(int32_t)
        cdef size_t held = (size + self.parents.size) * node_bytes
        held += self.history_size * sizeof(Trail)
        held += self.score.cells * self.seen_slots * sizeof(uint32_t)
        if held > self.max_memory or self.history_size > UINT32_MAX:
            halt(MAX_MEMORY)
        reserve(&self.history, self.history_size * sizeof(Trail))
        if size * self.stride > layer.nodes.capacity:
            release(&layer.nodes)  # so that nothing is copied
            resize(&layer.nodes, (size + size // 4) * self.stride)
        reserve(&layer.scores, 4 * size * sizeof(int32_t))
        return 0

    cdef void fill(self, int cell) noexcept nogil:
        """Make and expand the nodes of one bucket. This writes nothing that another reads."""
        cdef Bucket* bucket = &self.children.buckets[cell]
        cdef const Bucket* source
        cdef const int32_t* scores
        cdef const Node* parent
        cdef Node* child
        cdef uint32_t* seen = <uint32_t*>self.seen.data + cell * self.seen_slots
        cdef uint32_t* slot
        cdef size_t chosen[BLOCK]
        cdef uint64_t hashes[BLOCK]
        cdef uint64_t shift
        cdef size_t stride = self.stride, mask = self.seen_slots - 1, made = bucket.first
        cdef size_t number, end, count, place, begin
        cdef int move, origin, tile, cells = self.score.cells
        cdef int32_t limit = bucket.limit
        cdef int32_t* own_scores = scores_of(self.children, 0)
        bucket.best_score, bucket.generated = NEVER, 0
        for move in range(4):
            if (source := source_of(self, cell, move)) == NULL:
                continue
            origin, scores = self.neighbors[cell][3 - move], scores_of(self.parents, move)
            shift = self.score.keys[1][origin] - self.score.keys[1][cell]
            number, end = source.first, source.first + source.count
            while number < end:
                count, begin = 0, made
                while number < end and count < BLOCK:
                    chosen[count] = number
                    count += scores[number] < limit
                    number += 1
                for place in range(count):
                    parent = node_at(self, self.parents, chosen[place])
                    hashes[place] = parent.hash + self.score.keys[0][tiles_of(parent)[cell]] * shift
                    prefetch(seen + (hashes[place] >> 40 & mask))
                    prefetch(<char*>parent + stride - 1)
                for place in range(count):
                    parent = node_at(self, self.parents, chosen[place])
                    child = node_at(self, self.children, made)
                    memcpy(child, parent, stride)
                    tile = tiles_of(parent)[cell]
                    child.hash, child.trail.moves = hashes[place], parent.trail.moves << 2 | move
                    tiles_of(child)[origin], tiles_of(child)[cell] = tile, self.score.blank
                    tiles_of(child)[cells + tile] = self.score.headings[origin * cells + tile]
                    own_scores[made] = scores[chosen[place]]
                    slot = seen + (hashes[place] >> 40 & mask)
                    made += slot[0] != <uint32_t>hashes[place]
                    slot[0] = <uint32_t>hashes[place]
                self.score_children(cell, begin, made, 3 - move)
        bucket.count = made - bucket.first

    cdef void score_children(self, int cell, size_t begin, size_t end, int back) noexcept nogil:
        """Each node's own score comes in the place of its first child's, which is written last."""
        cdef Bucket* bucket = &self.children.buckets[cell]
        cdef const int32_t* own_scores = scores_of(self.children, 0)
        cdef int32_t* scores
        cdef const uint8_t* tiles
        cdef size_t number, best = bucket.best
        cdef int32_t best_score = bucket.best_score
        cdef int move, source
        for number in range(begin, end):
            best = number if own_scores[number] < best_score else best
            best_score = min(best_score, own_scores[number])
        bucket.best, bucket.best_score = best, best_score
        for move in range(3, -1, -1):
            source, scores = self.neighbors[cell][move], scores_of(self.children, move)
            if move == back:
                for number in range(begin, end):
                    scores[number] = NEVER
            elif source != NO_CELL:
                bucket.generated += end - begin
                for number in range(begin, end):
                    tiles = tiles_of(node_at(self, self.children, number))
                    scores[number] = own_scores[number] + change(
                        self.score, tiles, tiles + self.score.cells, cell, move, source
                    )

    cdef int write_moves(self, Trail trail, size_t depth, Steps* steps) except -1 nogil:
        cdef uint8_t* moves = <uint8_t*>extend(steps, depth)
        while depth:
            depth -= 1
            moves[depth] = trail.moves & 3
            trail.moves >>= 2
            if depth and depth % TRAIL_MOVES == 0:
                trail = (<Trail*>self.history.data)[trail.earlier]
        return 0

    def _next_buckets(self):
        """The cells of the next layer, largest first, so that the threads finish together."""
        cdef bint has_layer
        with nogil:
            has_layer = self.next_layer()
        cdef Layer* layer = self.children
        cells = layer.filled[:layer.filled_count * has_layer]
        firsts = [layer.buckets[cell].first for cell in cells] + [layer.size]
        sizes = {cell: firsts[place + 1] - firsts[place] for place, cell in enumerate(cells)}
        return sorted(cells, key=sizes.get, reverse=True)

    def _fill(self, int cell):
        with nogil:
            self.fill(cell)

    def _poll(self):
        self.monitor.poll()

    def _take_sample(self):
        cdef Bucket* bucket
        cdef size_t gap = self.children.size // 7 + 1, number = self.depth * 40503 % gap
        boards = []
        for cell in self.children.filled[:self.children.filled_count]:
            bucket = &self.children.buckets[cell]
            while number < bucket.count:
                tiles = tiles_of(node_at(self, self.children, bucket.first + number))
                boards.append(tiles[:self.score.cells])
                number += gap
            number -= bucket.count
        self.samples.append((self.depth, boards))


cdef inline Node* node_at(Beam beam, const Layer* layer, size_t number) noexcept nogil:
    return <Node*>(<char*>layer.nodes.data + number * beam.stride)


cdef inline uint8_t* tiles_of(const Node* node) noexcept nogil:
    return <uint8_t*>(node + 1)


cdef inline int32_t* scores_of(const Layer* layer, int move) noexcept nogil:
    return <int32_t*>layer.scores.data + move * layer.size


cdef inline const Bucket* source_of(Beam beam, int cell, int move) noexcept nogil:
    """The parents that this move brings to this cell, or NULL if there are none."""
    cdef int origin = beam.neighbors[cell][3 - move]
    if origin == NO_CELL or beam.parents.buckets[origin].count == 0:
        return NULL
    return &beam.parents.buckets[origin]


cdef bint has_goal(Beam beam) noexcept nogil:
    """The weights are fitted so that the goal scores lowest, so it is the best of its bucket."""
    cdef const Bucket* bucket = &beam.children.buckets[beam.score.blank]
    cdef int cell
    for cell in range(beam.score.cells if bucket.count else 0):
        if tiles_of(node_at(beam, beam.children, bucket.best))[cell] != cell:
            return False
    return bucket.count > 0


cdef const Bucket* best_bucket(Beam beam) noexcept nogil:
    cdef const Layer* layer = beam.children
    cdef const Bucket* best = NULL
    cdef const Bucket* bucket
    cdef int place
    for place in range(layer.filled_count):
        bucket = &layer.buckets[layer.filled[place]]
        if bucket.count and (best == NULL or bucket.best_score < best.best_score):
            best = bucket
    return best


cdef inline int32_t crowding(uint64_t size) noexcept nogil:
    """CROWDING times log2(size), with straight lines between the powers of two."""
    cdef int power = highest_bit(size)
    return CROWDING * power + <int32_t>(CROWDING * size >> power)


cdef inline uint32_t count_below(const int32_t* scores, size_t size, int32_t limit) noexcept nogil:
    cdef uint32_t count = 0
    cdef size_t number
    for number in range(size):
        count += scores[number] < limit
    return count


cdef int32_t limit_for(const int32_t* scores, size_t size, size_t wanted) noexcept nogil:
    """The least number that `wanted` of the scores are below, by bisection."""
    if size <= wanted:
        return NEVER // 2
    cdef int32_t low = INT32_MAX, high = -INT32_MAX, middle
    cdef size_t number
    for number in range(size):
        low, high = min(low, scores[number]), max(high, scores[number] + 1)
    while high - low > 1:
        middle = low + (high - low) // 2
        if count_below(scores, size, middle) < wanted:
            low = middle
        else:
            high = middle
    return high
