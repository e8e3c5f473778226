/* The 15-puzzle, by IDA* on additive pattern databases and their mirror images (Korf and
 * Felner, 2002). The groups have 6, 6 and 3 tiles, or 7 and 8, which need 1.6 GB.
 *
 * An entry's index is (zone, order). A zone is the set of cells that the group's tiles
 * occupy plus the free region that holds the blank; order ranks the tiles as read in
 * cell order. A move takes every order of one zone to one other zone through one small
 * table, so the builder works a cached block at a time and needs no queue. */
#include <sys/mman.h>

#include "common.h"

typedef struct {
    int tiles, orders;
    u16 *reorder; /* [from slot][to slot][order] */
    int *zone_of; /* [occupied cells][blank] */
    u8 *cost;     /* [zone][order] */
} Table;
typedef struct { u16 occupied, order; u8 h; } Place; /* of one group's tiles */
typedef struct {
    int cell, group, mirror_group;
    Place direct, mirrored;
    const u8 *direct_entry, *mirrored_entry;
} Child;

static Table tables[3];
static Place direct[3], mirrored[3];
static int groups, group_of[16], label_of[16], mirror[16], bound;
static u64 node_count;

static u8 *allocate_huge(size_t bytes) {
    size_t page = 2 << 20;
    size_t at = (size_t)mmap(0, bytes + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    u8 *aligned = (u8 *)((at + page - 1) & ~(page - 1));
#ifdef MADV_HUGEPAGE
    madvise(aligned, bytes, MADV_HUGEPAGE);
#endif
    return aligned;
}

/* Grows a mask of cells through the free cells that touch it. */
static u32 flood(u32 region, u32 free_cells) {
    for (u32 last = 0; last != region;) {
        last = region;
        region |= region << 4 | region >> 4 | (region & 0x7777) << 1 | (region & 0xEEEE) >> 1;
        region &= free_cells;
    }
    return region;
}

/* The position of a permutation in lexicographic order. */
static int rank(const u8 *labels, int n) {
    int r = 0;
    for (int i = 0; i < n; i++) {
        r *= n - i;
        for (int j = i + 1; j < n; j++) r += labels[j] < labels[i];
    }
    return r;
}

static void unrank(int r, u8 *labels, int n) {
    for (int i = n - 1; i >= 0; i--) {
        labels[i] = r % (n - i), r /= n - i;
        for (int j = i + 1; j < n; j++) labels[j] += labels[j] >= labels[i];
    }
}

/* How many of the group's tiles come before this cell. */
static inline int slot(u32 occupied, int cell) { return __builtin_popcount(occupied & ((1 << cell) - 1)); }

static inline u16 *reordering(const Table *t, int from, int to) {
    return t->reorder + (from * t->tiles + to) * t->orders;
}

static void fill_reorderings(Table *t) {
    int n = t->tiles;
    t->reorder = malloc(sizeof(u16) * n * n * t->orders);
    for (int order = 0; order < t->orders; order++)
        for (int from = 0; from < n; from++)
            for (int to = 0; to < n; to++) {
                u8 labels[8];
                unrank(order, labels, n);
                u8 moved = labels[from];
                if (from < to) memmove(labels + from, labels + from + 1, to - from);
                else memmove(labels + to + 1, labels + to, from - to);
                labels[to] = moved;
                reordering(t, from, to)[order] = rank(labels, n);
            }
}

/* Breadth-first search from the goal, where the group's tiles fill the mask `home`. */
static void build(Table *t, u32 home) {
    static u16 occupied[65536], region[65536], frontier[40321];
    t->tiles = __builtin_popcount(home), t->orders = 1;
    for (int i = 2; i <= t->tiles; i++) t->orders *= i;
    fill_reorderings(t);

    int zones = 0;
    t->zone_of = malloc(sizeof(int) * 65536 * 16);
    for (u32 set = 0; set < 65536; set++) {
        if (__builtin_popcount(set) != t->tiles) continue;
        for (u32 left = ~set & 0xFFFF; left; left &= ~region[zones++]) {
            occupied[zones] = set, region[zones] = flood(left & -left, ~set & 0xFFFF);
            for (int cell = 0; cell < 16; cell++)
                if (region[zones] >> cell & 1) t->zone_of[set * 16 + cell] = zones;
        }
    }
    size_t block = t->orders;
    t->cost = memset(allocate_huge(zones * block), 255, zones * block);
    t->cost[t->zone_of[home * 16] * block] = 0;

    int *reached_at = calloc(zones, sizeof(int)); /* the last depth written into each zone */
    for (int depth = 0, grew = 1; grew; depth++) {
        grew = 0;
        for (int zone = 0; zone < zones; zone++) {
            if (reached_at[zone] < depth) continue;
            const u8 *costs = t->cost + zone * block;
            int count = 0;
            for (size_t order = 0; order < block; order++)
                frontier[count] = order, count += costs[order] == depth;
            if (!count) continue;
            grew = 1;
            for (int from = 0; from < 16; from++)
                for (int i = 0; i < degree[from]; i++) {
                    int to = neighbours[from][i];
                    if (!(occupied[zone] >> from & region[zone] >> to & 1)) continue;
                    u32 after = occupied[zone] ^ 1 << from ^ 1 << to;
                    int next = t->zone_of[after * 16 + from];
                    const u16 *reorder = reordering(t, slot(occupied[zone], from), slot(after, to));
                    u8 *out = t->cost + next * block, cost = depth + 1;
                    reached_at[next] = cost;
                    for (int k = 0; k < count; k++) {
                        u8 *entry = out + reorder[frontier[k]];
                        *entry = *entry < cost ? *entry : cost;
                    }
                }
        }
    }
    free(reached_at);
}

static inline const u8 *entry_of(const Table *t, Place p, int blank) {
    return t->cost + (size_t)t->zone_of[p.occupied * 16 + blank] * t->orders + p.order;
}

/* Moves a tile, and starts fetching the entry that it leads to. */
static inline const u8 *move(Place *p, const Table *t, int from, int to) {
    u32 after = p->occupied ^ 1 << from ^ 1 << to;
    int i = slot(p->occupied, from), j = slot(after, to);
    if (i != j) p->order = reordering(t, i, j)[p->order];
    p->occupied = after;
    const u8 *entry = entry_of(t, *p, from);
    __builtin_prefetch(entry);
    return entry;
}

/* All the children's entries are requested before any is read, so that the fetches overlap. */
static int deepen(u64 board, int blank, int came_from, int g, int h, int mirror_h) {
    if (!h) return 1;
    Child children[4], *end = children;
    for (int i = 0; i < degree[blank]; i++) {
        int cell = neighbours[blank][i], tile = tile_at(board, cell);
        if (cell == came_from) continue;
        int group = group_of[tile], mirror_group = group_of[mirror[tile]];
        end->cell = cell, end->group = group, end->mirror_group = mirror_group;
        end->direct = direct[group], end->mirrored = mirrored[mirror_group];
        end->direct_entry = move(&end->direct, tables + group, cell, blank);
        end->mirrored_entry = move(&end->mirrored, tables + mirror_group, mirror[cell], mirror[blank]);
        end++;
    }
    for (Child *child = children; child < end; child++) {
        Place before = direct[child->group], mirror_before = mirrored[child->mirror_group];
        node_count++;
        int next_h = h - before.h + (child->direct.h = *child->direct_entry);
        if (g + 1 + next_h > bound) continue;
        int next_mirror_h = mirror_h - mirror_before.h + (child->mirrored.h = *child->mirrored_entry);
        if (g + 1 + next_mirror_h > bound) continue;
        direct[child->group] = child->direct, mirrored[child->mirror_group] = child->mirrored;
        u64 next = slide(board, blank, child->cell);
        if (deepen(next, child->cell, blank, g + 1, next_h, next_mirror_h)) return 1;
        direct[child->group] = before, mirrored[child->mirror_group] = mirror_before;
    }
    return 0;
}

/* Finds each group's place on a board, and returns the sum of their entries. */
static int locate(Place *places, u64 board) {
    int h = 0;
    for (int group = 0; group < groups; group++) {
        u8 labels[8];
        int n = 0;
        Place p = {0};
        for (int cell = 0; cell < 16; cell++) {
            int tile = tile_at(board, cell);
            if (tile && group_of[tile] == group) p.occupied |= 1 << cell, labels[n++] = label_of[tile];
        }
        p.order = rank(labels, n);
        h += p.h = *entry_of(tables + group, p, find_blank(board));
        places[group] = p;
    }
    return h;
}

static int solve(u64 board) {
    u64 flipped = 0;
    for (int cell = 0; cell < 16; cell++) flipped |= (u64)mirror[tile_at(board, cell)] << 4 * mirror[cell];
    int h = locate(direct, board), mirror_h = locate(mirrored, flipped);
    bound = h > mirror_h ? h : mirror_h;
    while (!deepen(board, find_blank(board), NOWHERE, 0, h, mirror_h)) bound += 2;
    return bound;
}

int main(int argc, char **argv) {
    if (argc != 2 || (strcmp(argv[1], "6-6-3") && strcmp(argv[1], "7-8"))) {
        fputs("usage: pdb 6-6-3|7-8\n", stderr);
        return 2;
    }
    static const u32 small[] = {0x000E, 0x3330, 0xCCC0}, large[] = {0x00FE, 0xFF00};
    const u32 *homes = argv[1][0] == '6' ? small : large;
    groups = homes == small ? 3 : 2;
    set_side(4);
    for (int cell = 0; cell < 16; cell++) mirror[cell] = cell % 4 * 4 + cell / 4;
    u64 *boards, moves = 0;
    size_t count = read_boards(&boards);

    double began = now();
    for (int group = 0; group < groups; group++) {
        for (int tile = 1; tile < 16; tile++)
            if (homes[group] >> tile & 1) group_of[tile] = group, label_of[tile] = slot(homes[group], tile);
        build(tables + group, homes[group]);
    }
    double built = now();
    for (size_t i = 0; i < count; i++) moves += solve(boards[i]);
    report(count, moves, node_count, built - began, now() - built);
}
