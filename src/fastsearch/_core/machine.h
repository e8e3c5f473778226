/* All that differs between compilers and systems, but for the vector code in shuffle.h. */
#ifndef FASTSEARCH_MACHINE_H
#define FASTSEARCH_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
/* Empty macros from 16-bit days, which would erase fields of these names. */
#undef near
#undef far
#else
#include <sys/mman.h>
#include <time.h>
#endif

#ifdef _MSC_VER
#include <intrin.h>
#define fs_prefetch(address) PreFetchCacheLine(PF_TEMPORAL_LEVEL_1, address)
#define fs_rarely(condition) (condition)
#define fs_atomic_or(word, bits) InterlockedOr64((volatile LONG64 *)(word), (LONG64)(bits))
static inline int fs_lowest_bit(uint64_t bits) {
    unsigned long place;
    _BitScanForward64(&place, bits);
    return (int)place;
}
static inline int fs_highest_bit(uint64_t bits) {
    unsigned long place;
    _BitScanReverse64(&place, bits);
    return (int)place;
}
#else
static inline void fs_prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile(""); /* or GCC drops a function that does nothing else */
}
#define fs_rarely(condition) __builtin_expect(!!(condition), 0)
#define fs_atomic_or(word, bits) __atomic_fetch_or(word, bits, __ATOMIC_RELAXED)
#define fs_lowest_bit(bits) __builtin_ctzll(bits)
#define fs_highest_bit(bits) (63 - __builtin_clzll(bits))
#endif

static inline double fs_seconds(void) {
#ifdef _WIN32
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}

static inline void fs_ask_for_huge_pages(void *data, size_t bytes) {
#ifdef MADV_HUGEPAGE
    /* Whole pages around the block, so that its mapping is not split and can still be resized. */
    size_t lead = (uintptr_t)data % 4096;
    madvise((char *)data - lead, bytes + lead, MADV_HUGEPAGE);
#else
    (void)data, (void)bytes;
#endif
}

/* A line fetched only for reading may need a second trip before one of several cores can write it.
   Compilers leave PREFETCHW out unless told to, though processors that lack it ignore it. */
#ifdef _MSC_VER
#define fs_prefetch_to_write(address) PrefetchForWrite(address)
#elif defined(__x86_64__)
#define fs_prefetch_to_write(address) __asm__ volatile("prefetchw (%0)" : : "r"(address))
#else
#define fs_prefetch_to_write(address) __builtin_prefetch(address, 1)
#endif

#endif
