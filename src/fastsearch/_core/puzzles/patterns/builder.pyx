"""Fills one pattern database, breadth first from the goal, on sets of bits.

A move changes an entry's distance by exactly 1, so the table keeps only the bit worth 2: a search
knows the distance before the move, and that bit tells the two possible ones after it apart.

Each zone gathers its next layer from its neighbours and writes only to itself. No zone borders
one of its own parity, so the zones of one layer can be shared among threads with no lock.
"""

cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from fastsearch._core.containers.memory cimport address
from fastsearch._core.machine cimport lowest_bit, prefetch
from fastsearch._core.puzzles.patterns.zones cimport (
    MOST_LINKS,
    Index,
    Link,
    Zones,
    footprint_of,
    list_links,
    zone_in,
)

import numpy as np

cdef enum:
    MOST_WORDS = 630  # 8! bits


@cython.final
cdef class Builder:
    cdef readonly object table
    cdef object scratch
    cdef Zones zones
    cdef uint64_t* bits
    cdef uint64_t* seen
    cdef uint64_t* frontier
    # By zone. Layers count from 1, which is the goal's.
    cdef uint16_t* grew_in  # the layer that its frontier holds
    cdef uint16_t* due_in  # the last layer that a neighbour has offered it
    cdef uint16_t* is_full

    def __init__(self, Zones zones not None, uint32_t homes, uint32_t region):
        self.zones = zones
        self.table = np.zeros(zones.table_words, np.uint64)
        self.scratch = np.zeros((2, zones.table_words), np.uint64), np.zeros((3, zones.count), "u2")
        self.bits = <uint64_t*>address(self.table, 8)
        self.seen = <uint64_t*>address(self.scratch[0], 8)
        self.frontier = self.seen + <size_t>zones.table_words
        self.grew_in = <uint16_t*>address(self.scratch[1], 2)
        self.due_in = self.grew_in + zones.count
        self.is_full = self.due_in + zones.count

        cdef Link links[MOST_LINKS]
        cdef uint32_t goal = zone_in(footprint_of(&zones.index, homes), lowest_bit(region))
        self.seen[goal * zones.index.words] = self.frontier[goal * zones.index.words] = 1
        self.announce(goal, 1, links, list_links(&zones.index, goal, links))

    def advance(self, int distance, size_t begin, size_t end):
        """Find the entries at a distance in some of the zones, and return how many zones grew."""
        cdef size_t zone, grown = 0
        with nogil:
            for zone in range(begin, min(end, self.zones.count)):
                if self.due_in[zone] == distance + 1 and not self.is_full[zone]:
                    grown += self.grow(zone, distance)
        return grown

    cdef bint grow(self, uint32_t zone, int distance) noexcept nogil:
        cdef const Index* index = &self.zones.index
        cdef Link links[MOST_LINKS]
        cdef Link* link
        cdef uint64_t offered[MOST_WORDS]
        cdef size_t word, words = index.words
        cdef const uint64_t* frontier
        cdef int number, count = list_links(index, zone, links)
        for number in range(count):
            prefetch(self.frontier + links[number].zone * words)
        memset(offered, 0, words * sizeof(uint64_t))
        for number in range(count):
            link = &links[number]
            if self.grew_in[link.zone] != distance:
                continue
            frontier = self.frontier + link.zone * words
            if link.back == index.reorders[0][0]:  # which changes nothing
                for word in range(words):
                    offered[word] |= frontier[word]
            else:
                scatter(frontier, words, link.back, offered)
        if not self.accept(zone, offered, distance):
            return False
        self.announce(zone, distance + 1, links, count)
        return True

    cdef bint accept(self, uint32_t zone, const uint64_t* offered, int distance) noexcept nogil:
        """Make the new entries the zone's frontier, and say whether there are any."""
        cdef size_t word, words = self.zones.index.words
        cdef uint64_t* seen = self.seen + zone * words
        cdef uint64_t* frontier = self.frontier + zone * words
        cdef uint64_t* bits = self.bits + zone * words
        cdef uint64_t any_new = 0, all_seen = ~<uint64_t>0
        for word in range(words):
            frontier[word] = offered[word] & ~seen[word]
            any_new |= frontier[word]
            seen[word] |= offered[word]
        for word in range(words - 1):
            all_seen &= seen[word]
        self.is_full[zone] = not ~all_seen and (
            seen[words - 1] == ~<uint64_t>0 >> (64 * words - self.zones.orders)
        )
        if distance & 2:
            for word in range(words):
                bits[word] |= frontier[word]
        return any_new != 0

    cdef void announce(self, uint32_t zone, int layer, const Link* links, int count) noexcept nogil:
        cdef int number
        self.grew_in[zone] = layer
        for number in range(count):
            self.due_in[links[number].zone] = layer + 1  # any other thread writes the same


cdef inline void scatter(
    const uint64_t* orders, size_t words, const uint16_t* reorder, uint64_t* out
) noexcept nogil:
    cdef size_t word
    cdef uint64_t bits
    cdef uint32_t order
    for word in range(words):
        bits = orders[word]
        while bits:
            order = reorder[64 * word + lowest_bit(bits)]
            out[order >> 6] |= <uint64_t>1 << (order & 63)
            bits &= bits - 1
