/* Manhattan searches, and the exact 3x3 table. Only `table-moves` writes out the moves.
 *
 * The searches follow the rules in docs/algorithms.md, so `nodes` equals the library's
 * `expanded` for astar and greedy, and its `generated` for idastar. */
#include "common.h"

/* ---- A* and greedy: binary heap and hash set; ties go to lower h, then first in ---- */

typedef struct { u64 board; u32 parent; u8 g, h, blank, came_from; } Node;
typedef struct { u64 board; u32 stamp, g; } Slot;

enum { MAX_NODES = 1 << 28, FIRST_BITS = 14 };
static const u64 NONE = ~0ull;
static Node *nodes;
static Slot *slots;
static u64 *heap, node_count;
static u32 heap_size, stamp;
static int bits;

static inline void sift_up(u32 i, u64 key) {
    for (; i > 1 && heap[i / 2] > key; i /= 2) heap[i] = heap[i / 2];
    heap[i] = key;
}

/* Removes the least of the heap and `held`. The best child of the last expansion is
 * held outside the heap, because it is often the next node anyway. */
static inline u64 take_best(u64 held) {
    u64 top = heap[1];
    if (held < top) return held;
    if (held == NONE) held = heap[heap_size--];
    heap[heap_size + 1] = NONE;
    u32 i = 1;
    while (2 * i <= heap_size) {
        u32 child = 2 * i + (heap[2 * i + 1] < heap[2 * i]);
        heap[i] = heap[child], i = child;
    }
    if (heap_size) sift_up(i, held);
    return top;
}

static inline Slot *find_slot(u64 board) {
    u32 i = board * 0x9E3779B97F4A7C15ull >> (64 - bits);
    while (slots[i].stamp == stamp && slots[i].board != board) i = (i + 1) & ((1u << bits) - 1);
    return slots + i;
}

static void grow_slots(void) {
    Slot *old = slots;
    size_t count = 1ull << bits++;
    slots = calloc(2 * count, sizeof(Slot));
    for (size_t i = 0; i < count; i++)
        if (old[i].stamp == stamp) *find_slot(old[i].board) = old[i];
    free(old);
}

static inline __attribute__((always_inline)) int best_first(u64 start, const int greedy) {
    u32 count = 1;
    u64 held = 0;
    stamp++, heap_size = 0, heap[1] = NONE;
    nodes[0] = (Node){start, 0, 0, manhattan(start), find_blank(start), NOWHERE};
    *find_slot(start) = (Slot){start, stamp, 0};
    for (;;) {
        u32 id = (u32)take_best(held);
        Node node = nodes[id];
        if (!node.h) return node.g;
        held = NONE;
        if (!greedy && find_slot(node.board)->g < node.g) continue; /* superseded */
        node_count++;
        if (count >> (bits - 1)) grow_slots();
        for (int i = 0; i < degree[node.blank]; i++) {
            int cell = neighbours[node.blank][i], g = node.g + 1;
            if (cell == node.came_from) continue;
            u64 child = slide(node.board, node.blank, cell);
            Slot *slot = find_slot(child);
            if (slot->stamp == stamp && (greedy || slot->g <= (u32)g)) continue;
            *slot = (Slot){child, stamp, g};
            int tile = tile_at(node.board, cell);
            int h = node.h - distance[tile][cell] + distance[tile][node.blank];
            nodes[count] = (Node){child, id, g, h, cell, node.blank};
            u64 key = (u64)(greedy ? h : g + h) << 48 | (u64)h << 40 | count++;
            u64 loser = key < held ? held : key;
            held = key < held ? key : held;
            if (loser != NONE) sift_up(++heap_size, loser);
        }
    }
}

static int astar(u64 start) { return best_first(start, 0); }
static int greedy(u64 start) { return best_first(start, 1); }

/* ---- IDA*: a move keeps f or raises it by 2, so only the spare rises are tracked ---- */

static u8 onward[16][17][4], onward_count[16][17]; /* [blank][came_from] */
static u16 helped_tiles[16][16];                   /* [blank][cell] */
static u64 goal;

static int deepen(u64 board, int blank, int came_from, int spare) {
    if (board == goal) return 1;
    for (int i = 0; i < onward_count[blank][came_from]; i++) {
        int cell = onward[blank][came_from][i];
        int left = spare - 1 + (helped_tiles[blank][cell] >> tile_at(board, cell) & 1);
        node_count++;
        if (left >= 0 && deepen(slide(board, blank, cell), cell, blank, left)) return 1;
    }
    return 0;
}

static int idastar(u64 start) {
    int spare = 0;
    node_count++;
    while (!deepen(start, find_blank(start), NOWHERE, spare)) spare++;
    return manhattan(start) + 2 * spare;
}

static void prepare_idastar(void) {
    for (int blank = 0; blank < cells; blank++)
        for (int i = 0; i < degree[blank]; i++) {
            int cell = neighbours[blank][i];
            for (int from = 0; from <= NOWHERE; from++)
                if (from != cell) onward[blank][from][onward_count[blank][from]++] = cell;
            for (int tile = 1; tile < cells; tile++)
                helped_tiles[blank][cell] |= (distance[tile][blank] < distance[tile][cell]) << tile;
        }
}

/* ---- Exact 3x3 table: a distance and a whole solution (two bits a move) per state ---- */

enum { PERMUTATIONS = 362880 };
static u8 depth[PERMUTATIONS], *next_move;
static u64 solution[PERMUTATIONS];

static inline u32 rank(u64 board) {
    u32 seen = 0, r = 0;
    for (int cell = 0; cell < 9; cell++) {
        int tile = tile_at(board, cell);
        r = r * (9 - cell) + tile - __builtin_popcount(seen & ((1 << tile) - 1));
        seen |= 1 << tile;
    }
    return r;
}

static void build_table(void) {
    static u64 queue[PERMUTATIONS];
    memset(depth, 255, sizeof depth);
    depth[rank(queue[0] = goal)] = 0;
    for (int head = 0, tail = 1; head < tail; head++) {
        u64 board = queue[head];
        int blank = find_blank(board), r = rank(board);
        for (int i = 0; i < degree[blank]; i++) {
            int cell = neighbours[blank][i], step = blank - cell;
            u64 child = slide(board, blank, cell);
            u32 c = rank(child);
            if (depth[c] != 255) continue;
            depth[c] = depth[r] + 1;
            solution[c] = solution[r] << 2 | ((step > -3) + (step > 0) + (step > 1));
            queue[tail++] = child;
        }
    }
}

static int look_up(u64 board) { return depth[rank(board)]; }

static int look_up_moves(u64 board) {
    u32 r = rank(board);
    for (int i = 0; i < 32; i++) next_move[i] = solution[r] >> 2 * i & 3;
    next_move += depth[r];
    return depth[r];
}

int main(int argc, char **argv) {
    const char *names[] = {"astar", "greedy", "idastar", "table", "table-moves"};
    int (*solvers[])(u64) = {astar, greedy, idastar, look_up, look_up_moves};
    int mode = 0, n = argc == 3 ? atoi(argv[2]) : 0;
    while (n && mode < 5 && strcmp(argv[1], names[mode])) mode++;
    if (mode == 5 || !(n == 3 || (n == 4 && (mode == 0 || mode == 2)))) {
        fputs("usage: search astar|idastar 3|4, or search greedy|table|table-moves 3\n", stderr);
        return 2;
    }
    set_side(n);
    for (int cell = 0; cell < cells; cell++) goal |= (u64)cell << 4 * cell;
    u64 *boards, moves = 0;
    size_t count = read_boards(&boards);
    nodes = malloc(MAX_NODES * sizeof(Node)), heap = malloc(MAX_NODES * sizeof(u64));
    slots = calloc(1 << (bits = FIRST_BITS), sizeof(Slot));
    next_move = malloc(32 * count + 32);

    double began = now();
    prepare_idastar();
    if (mode >= 3) build_table();
    double built = now();
    for (size_t i = 0; i < count; i++) moves += solvers[mode](boards[i]);
    report(count, moves, node_count, built - began, now() - built);
}
