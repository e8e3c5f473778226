/* Boards of up to 16 cells, four bits a cell, with the blank-first goal. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef unsigned long long u64;
typedef uint32_t u32;
typedef uint16_t u16;
typedef uint8_t u8;

enum { NOWHERE = 16 };

static int side, cells;
static u8 neighbours[16][4], degree[16]; /* in move order: up, left, right, down */
static u8 distance[16][16];              /* [tile][cell] */

static inline int tile_at(u64 board, int cell) { return board >> 4 * cell & 15; }

static inline u64 slide(u64 board, int blank, int cell) {
    u64 tile = tile_at(board, cell);
    return board ^ tile << 4 * cell ^ tile << 4 * blank;
}

static inline int find_blank(u64 board) {
    int cell = 0;
    while (tile_at(board, cell)) cell++;
    return cell;
}

static inline int manhattan(u64 board) {
    int sum = 0;
    for (int cell = 0; cell < cells; cell++) sum += distance[tile_at(board, cell)][cell];
    return sum;
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

static void set_side(int n) {
    side = n, cells = n * n;
    for (int cell = 0; cell < cells; cell++) {
        int row = cell / n, col = cell % n;
        if (row) neighbours[cell][degree[cell]++] = cell - n;
        if (col) neighbours[cell][degree[cell]++] = cell - 1;
        if (col < n - 1) neighbours[cell][degree[cell]++] = cell + 1;
        if (row < n - 1) neighbours[cell][degree[cell]++] = cell + n;
        for (int tile = 1; tile < cells; tile++)
            distance[tile][cell] = abs(tile / n - row) + abs(tile % n - col);
    }
}

/* Reads solvable boards from standard input, as whitespace-separated tiles. */
static size_t read_boards(u64 **boards) {
    size_t count = 0, room = 0;
    for (*boards = NULL;; count++) {
        u64 board = 0;
        for (int cell = 0, tile; cell < cells; cell++) {
            if (scanf("%d", &tile) != 1) return count;
            board |= (u64)tile << 4 * cell;
        }
        if (count == room) *boards = realloc(*boards, (room = 2 * room + 64) * sizeof(u64));
        (*boards)[count] = board;
    }
}

static void report(size_t boards, u64 moves, u64 nodes, double build, double solve) {
    printf("{\"boards\": %zu, \"moves\": %llu, \"nodes\": %llu, \"build_s\": %.6f, \"solve_s\": %.6f}\n",
           boards, moves, nodes, build, solve);
}
