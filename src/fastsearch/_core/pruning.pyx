"""Learns which sequences of moves only repeat the effect of an earlier one.

The method is from Taylor and Korf, "Pruning duplicate nodes in depth-first search" (1993). A
breadth-first search over sequences finds the duplicates, and a finite automaton recognises them as
a depth-first search goes. Sequences are met shortest first, and then in the order of the moves. So
a solution that contains a duplicate can be made shorter or earlier, and the first shortest
solution is never pruned.
"""

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memcpy

from fastsearch._core.containers.hash_set cimport (
    HashSet,
    Probe,
    empty_set,
    fill,
    first_slot,
    grow_set,
    next_candidate,
    probe_for,
    room_in,
)
from fastsearch._core.containers.memory cimport address, reserve, resize_zeroed
from fastsearch._core.machine cimport prefetch
from fastsearch._core.monitor cimport Monitor

import numpy as np

cdef enum:
    LONGEST = 24  # moves in a sequence
    WAITING = 64  # sequences whose look-ups wait for memory together


cdef struct Sequence:
    uint64_t effect  # a hash of its first context, and of where each place's content has gone
    uint32_t prefix  # the sequence without its last move; an empty one is its own
    uint32_t suffix  # the sequence without its first move
    uint32_t last  # its last move, as `context * moves + move`
    uint32_t state  # of the automaton, after it
    uint8_t context  # after it
    uint8_t begins_duplicate


@cython.final
cdef class MovePruning(Owner):
    """The automaton. A search starts in the state that has the number of its context.

    A context is whatever decides which moves are legal and what they do: the blank's cell on a
    sliding puzzle. A permutation puzzle has just one.

    Args:
        sources: uint8 (contexts, moves, places). A move turns `s` into `[s[i] for i in row]`.
        targets: int16 (contexts, moves). The context after each move, or -1 if it is illegal.
        effort: About the most sequences to keep. Single moves are always looked at.
    """

    def __init__(self, sources, targets, size_t effort, Monitor monitor not None):
        cdef Sequences sequences = Sequences(sources, targets, monitor)
        self.own(&self.offset_memory)
        self.own(&self.transition_memory)
        with nogil:
            sequences.explore(effort)
            sequences.write_transitions(self)
        self.offsets = <uint32_t*>self.offset_memory.data
        self.transitions = <Transition*>self.transition_memory.data


@cython.final
cdef class Sequences(Owner):
    """A tree of the sequences that contain no duplicate, with a root for each context."""

    cdef Monitor monitor
    cdef object arrays
    cdef const uint8_t* sources
    cdef const int16_t* targets
    cdef const uint8_t* moved  # the places that each move changes, end to end
    cdef const uint32_t* moved_ends
    cdef size_t contexts, moves, places, count
    cdef Buffer memory, longer_memory
    cdef Sequence* tree
    cdef uint32_t* longer  # by sequence and move; 0 if that is illegal or makes a duplicate
    cdef HashSet effects
    cdef Sequence waiting[WAITING]
    cdef size_t waiting_count
    cdef uint8_t origin_rows[LONGEST][256]  # by length: the last answer of `origins`
    cdef uint32_t origin_owners[LONGEST]  # and the sequence that it was for

    def __init__(self, sources, targets, Monitor monitor):
        self.own(&self.memory)
        self.own(&self.longer_memory)
        self.own(&self.effects.slots)
        self.own(&self.effects.spare)
        self.monitor = monitor
        self.contexts, self.moves, self.places = sources.shape
        changes = sources.reshape(-1, self.places) != np.arange(self.places)
        moved = changes.nonzero()[1].astype(np.uint8)
        moved_ends = np.append(0, changes.sum(1).cumsum()).astype(np.uint32)
        self.arrays = sources, targets, moved, moved_ends
        self.sources, self.targets = <uint8_t*>address(sources, 1), <int16_t*>address(targets, 2)
        self.moved, self.moved_ends = <uint8_t*>address(moved, 1), <uint32_t*>address(moved_ends, 4)

    cdef int explore(self, size_t effort) except -1 nogil:
        """Add one length after another, while the next is likely to fit within the effort."""
        cdef size_t number, move, begin = 0, end = self.contexts, length = 0
        cdef double growth = 0
        cdef const uint8_t* origins
        for number in range(self.places):
            self.origin_rows[0][number] = number
        reserve(&self.memory, effort * sizeof(Sequence))
        empty_set(&self.effects, 0)
        for number in range(self.contexts):
            self.add(Sequence(mixed(number, 256), number, number, 0, 0, number, True))
        while begin < end and length < LONGEST:
            if length and end + growth * (end - begin) > effort:
                break
            resize_zeroed(&self.longer_memory, (end * self.moves + 1) * sizeof(uint32_t))
            self.longer = <uint32_t*>self.longer_memory.data
            for number in range(begin, end):
                if number % 256 == 255:
                    self.monitor.poll()
                origins = self.origins(number, length)
                for move in range(self.moves):
                    self.extend(number, move, origins)
            self.add_waiting()
            growth = (self.count - end) / <double>(end - begin)
            begin, end, length = end, self.count, length + 1
        return 0

    cdef int extend(self, uint32_t number, size_t move, const uint8_t* origins) except -1 nogil:
        cdef Sequence* shorter = self.tree + number
        cdef uint32_t last = shorter.context * self.moves + move
        cdef int context = self.targets[last]
        cdef uint32_t suffix = context
        if context < 0:
            return 0
        if number >= self.contexts:
            if not (suffix := self.longer[shorter.suffix * self.moves + move]):
                return 0
        cdef uint64_t effect = shorter.effect ^ self.change(origins, last)
        prefetch(first_slot(&self.effects, effect >> 32))
        self.waiting[self.waiting_count] = Sequence(effect, number, suffix, last, 0, context, False)
        self.waiting_count += 1
        return self.add_waiting() if self.waiting_count == WAITING else 0

    cdef int add_waiting(self) except -1 nogil:
        cdef size_t index, number, move
        for index in range(self.waiting_count):
            number = self.waiting[index].prefix
            if self.add(self.waiting[index]):
                move = self.waiting[index].last - self.tree[number].context * self.moves
                self.longer[number * self.moves + move] = self.count - 1
                continue
            while not self.tree[number].begins_duplicate:
                self.tree[number].begins_duplicate = True
                number = self.tree[number].prefix
        self.waiting_count = 0
        return 0

    cdef const uint8_t* origins(self, uint32_t number, size_t length) noexcept nogil:
        """By place: where what a sequence leaves there began. Neighbours share most of the work."""
        cdef uint8_t* after = self.origin_rows[length]
        if length == 0 or self.origin_owners[length] == number:
            return after
        cdef const uint8_t* before = self.origins(self.tree[number].prefix, length - 1)
        cdef size_t index, last = self.tree[number].last
        memcpy(after, before, self.places)
        for index in range(self.moved_ends[last], self.moved_ends[last + 1]):
            after[self.moved[index]] = before[self.sources[last * self.places + self.moved[index]]]
        self.origin_owners[length] = number
        return after

    cdef uint64_t change(self, const uint8_t* origins, size_t last) noexcept nogil:
        """What one more move does to the hash of an effect."""
        cdef uint64_t change = 0
        cdef size_t index, place
        for index in range(self.moved_ends[last], self.moved_ends[last + 1]):
            place = self.moved[index]
            change ^= mixed(origins[place], place)
            change ^= mixed(origins[self.sources[last * self.places + place]], place)
        return change

    cdef int add(self, Sequence sequence) except -1 nogil:
        """Keep it, and return 1, unless an earlier one has its effect."""
        if self.count >= room_in(&self.effects):
            grow_set(&self.effects, self.count, self.monitor)
        cdef Probe probe = probe_for(&self.effects, sequence.effect >> 32)
        while next_candidate(&self.effects, &probe):
            if self.tree[probe.number].effect == sequence.effect:
                return 0
        reserve(&self.memory, (self.count + 1) * sizeof(Sequence))
        self.tree = <Sequence*>self.memory.data
        self.tree[self.count] = sequence
        fill(&self.effects, probe.slot, probe.tag, self.count)
        self.count += 1
        return 1

    cdef int write_transitions(self, MovePruning out) except -1 nogil:
        """A state is the longest suffix of the moves so far that may yet become a duplicate."""
        cdef size_t number, move, written = 0
        cdef uint32_t longer
        cdef Sequence* sequence
        for number in range(self.count):
            sequence = self.tree + number
            sequence.state = (
                out.states if sequence.begins_duplicate else self.tree[sequence.suffix].state
            )
            out.states += sequence.begins_duplicate
        resize_zeroed(&out.offset_memory, (out.states + 1) * sizeof(uint32_t))
        for number in range(self.count):
            if self.tree[number].begins_duplicate:
                reserve(&out.transition_memory, (written + self.moves) * sizeof(Transition))
                for move in range(self.moves):
                    if longer := self.longer[number * self.moves + move]:
                        (<Transition*>out.transition_memory.data)[written] = Transition(
                            move, self.tree[longer].state
                        )
                        written += 1
                (<uint32_t*>out.offset_memory.data)[self.tree[number].state + 1] = written
        return 0


cdef inline uint64_t mixed(uint64_t origin, uint64_t place) noexcept nogil:
    cdef uint64_t bits = (origin << 16 | place << 1 | 1) * 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 32) * 0xFF51AFD7ED558CCDULL
    bits = (bits ^ bits >> 29) * 0xC4CEB9FE1A85EC53ULL
    return bits ^ bits >> 32
