from libc.stdint cimport uint64_t


cdef extern from "machine.h" nogil:
    void prefetch "fs_prefetch"(const void* address)
    void prefetch_to_write "fs_prefetch_to_write"(const void* address)
    bint rarely "fs_rarely"(bint condition)
    void atomic_or "fs_atomic_or"(uint64_t* word, uint64_t bits)
    int lowest_bit "fs_lowest_bit"(uint64_t bits)  # bits must not be 0
    int highest_bit "fs_highest_bit"(uint64_t bits)
    double seconds "fs_seconds"()
    void ask_for_huge_pages "fs_ask_for_huge_pages"(void* data, size_t size)
