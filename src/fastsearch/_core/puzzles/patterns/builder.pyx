"""Fills one pattern database, breadth first from the goal, on sets of bits.

A move changes an entry's distance by exactly 1, so the table keeps only the bit worth 2: a search
knows the distance before the move, and that bit tells the two possible ones after it apart.

Each block gathers its next layer from its neighbours and writes only to itself. No block borders
one of its own parity, so the blocks of one layer can be shared among threads with no lock.
"""

cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from fastsearch._core.containers.memory cimport address
from fastsearch._core.machine cimport lowest_bit, prefetch
from fastsearch._core.puzzles.patterns.ranking cimport (
    MOST_LINKS,
    Index,
    Link,
    Ranking,
    footprint_of,
    list_links,
    block_of,
)

import numpy as np

cdef enum:
    MOST_WORDS = 630  # 8! bits


@cython.final
cdef class Builder:
    cdef readonly object table
    cdef object scratch
    cdef Ranking ranking
    cdef uint64_t* bits
    cdef uint64_t* seen
    cdef uint64_t* frontier
    # By block. Layers count from 1, which is the goal's.
    cdef uint16_t* grew_in  # the layer that its frontier holds
    cdef uint16_t* due_in  # the last layer that a neighbour has offered it
    cdef uint16_t* is_full

    def __init__(self, Ranking ranking not None, uint32_t homes, uint32_t region):
        self.ranking = ranking
        self.table = np.zeros(ranking.table_words, np.uint64)
        self.scratch = np.zeros((2, ranking.table_words), "u8"), np.zeros((3, ranking.count), "u2")
        self.bits = <uint64_t*>address(self.table, 8)
        self.seen = <uint64_t*>address(self.scratch[0], 8)
        self.frontier = self.seen + <size_t>ranking.table_words
        self.grew_in = <uint16_t*>address(self.scratch[1], 2)
        self.due_in = self.grew_in + ranking.count
        self.is_full = self.due_in + ranking.count

        cdef Link links[MOST_LINKS]
        cdef uint32_t goal = block_of(footprint_of(&ranking.index, homes), lowest_bit(region))
        self.seen[goal * ranking.index.words] = self.frontier[goal * ranking.index.words] = 1
        self.announce(goal, 1, links, list_links(&ranking.index, goal, links))

    def advance(self, int distance, size_t begin, size_t end):
        """Find the entries at a distance in some of the blocks, and return how many blocks grew."""
        cdef size_t block, grown = 0
        with nogil:
            for block in range(begin, min(end, self.ranking.count)):
                if self.due_in[block] == distance + 1 and not self.is_full[block]:
                    grown += self.grow(block, distance)
        return grown

    cdef bint grow(self, uint32_t block, int distance) noexcept nogil:
        cdef const Index* index = &self.ranking.index
        cdef Link links[MOST_LINKS]
        cdef Link* link
        cdef uint64_t offered[MOST_WORDS]
        cdef size_t word, words = index.words
        cdef const uint64_t* frontier
        cdef int number, count = list_links(index, block, links)
        for number in range(count):
            prefetch(self.frontier + links[number].block * words)
        memset(offered, 0, words * sizeof(uint64_t))
        for number in range(count):
            link = &links[number]
            if self.grew_in[link.block] != distance:
                continue
            frontier = self.frontier + link.block * words
            if link.back == index.reorders[0][0]:  # which changes nothing
                for word in range(words):
                    offered[word] |= frontier[word]
            else:
                scatter(frontier, words, link.back, offered)
        if not self.accept(block, offered, distance):
            return False
        self.announce(block, distance + 1, links, count)
        return True

    cdef bint accept(self, uint32_t block, const uint64_t* offered, int distance) noexcept nogil:
        """Make the new entries the block's frontier, and say whether there are any."""
        cdef size_t word, words = self.ranking.index.words
        cdef uint64_t* seen = self.seen + block * words
        cdef uint64_t* frontier = self.frontier + block * words
        cdef uint64_t* bits = self.bits + block * words
        cdef uint64_t any_new = 0, all_seen = ~<uint64_t>0
        for word in range(words):
            frontier[word] = offered[word] & ~seen[word]
            any_new |= frontier[word]
            seen[word] |= offered[word]
        for word in range(words - 1):
            all_seen &= seen[word]
        self.is_full[block] = not ~all_seen and (
            seen[words - 1] == ~<uint64_t>0 >> (64 * words - self.ranking.orders)
        )
        if distance & 2:
            for word in range(words):
                bits[word] |= frontier[word]
        return any_new != 0

    cdef void announce(
        self, uint32_t block, int layer, const Link* links, int count
    ) noexcept nogil:
        cdef int number
        self.grew_in[block] = layer
        for number in range(count):
            self.due_in[links[number].block] = layer + 1  # any other thread writes the same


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
