cimport cython

from fastsearch._core.domains.domain cimport PACKED_TILES
from fastsearch._core.domains.layout cimport (
    NO_CELL,
    NO_MOVE,
    Tiles,
    find_blank,
    heuristic_named,
    tile_at,
)
from fastsearch._core.searcher cimport Query


@cython.final
cdef class PackedTiles(Domain):
    def __init__(self, Layout layout not None, heuristic):
        cdef int blank, last, move
        self.kind = PACKED_TILES
        self.has_moves = True
        self.layout = layout
        self.heuristic = heuristic_named(heuristic)
        self.goal = pack(layout.goal, layout.cells)
        for blank in range(layout.cells):
            for last in range(NO_MOVE + 1):
                for move in range(4):
                    if layout.neighbors[blank][move] != NO_CELL and move != 3 - last:
                        add_slide(self, blank << 3 | last, move)

    cdef int configure(self, options) except -1:
        self.whole_ceiling = 511  # more than linear conflict reaches in a line of 16
        return 0

    cdef int begin(self, const Query* query, Node* root) except -1 nogil:
        cdef int h = self.layout.measure(query.board, self.heuristic)
        root.state = pack(query.board, self.layout.cells)
        root.note = h << 8 | find_blank(root.state) << 3 | NO_MOVE
        root.h = h
        return self.layout.can_solve(query.board)

    cdef object describe(self, const Node* node):
        cdef int cell
        return tuple([tile_at(node.state, cell) for cell in range(self.layout.cells)])


cdef uint64_t pack(Tiles board, int cells) noexcept nogil:
    cdef uint64_t packed = 0
    cdef int cell
    for cell in range(cells):
        packed |= <uint64_t>board[cell] << 4 * cell
    return packed


cdef void add_slide(PackedTiles domain, int situation, int move) noexcept:
    cdef Slide* slide = &domain.slides[situation][domain.counts[situation]]
    cdef int tile, blank = situation >> 3, cell = domain.layout.neighbors[blank][move]
    domain.counts[situation] += 1
    slide.both_cells = <uint64_t>1 << 4 * cell | <uint64_t>1 << 4 * blank
    slide.shift = 4 * cell
    slide.note_change = (cell << 3 | move) - situation
    for tile in range(domain.layout.cells):
        slide.change[tile] = (
            domain.layout.tile_cost(domain.heuristic, tile, blank)
            - domain.layout.tile_cost(domain.heuristic, tile, cell)
        )
