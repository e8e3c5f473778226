# Disjoint sets, with path halving (Tarjan and van Leeuwen, 1984).
#
# Member i has its parent at `parents[i * stride]`, so the parents may be a field of an array of
# structs. A root is its own parent, and is the lowest member of its set.

from libc.stdint cimport uint32_t


cdef inline uint32_t find_root(uint32_t* parents, size_t stride, uint32_t member) noexcept nogil:
    cdef uint32_t parent = parents[member * stride]
    while parent != parents[parent * stride]:
        parent = parents[parent * stride]
        parents[member * stride] = parent
        member, parent = parent, parents[parent * stride]
    return parent


cdef inline void unite(
    uint32_t* parents, size_t stride, uint32_t one, uint32_t other
) noexcept nogil:
    one, other = find_root(parents, stride, one), find_root(parents, stride, other)
    parents[max(one, other) * stride] = min(one, other)
