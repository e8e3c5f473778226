"""The moves and goals of a permutation puzzle, laid out for the searches."""

cimport cython
from libc.string cimport memcpy, memset

from fastsearch._core.containers.byte_store cimport (
    empty_store,
    intern_draft,
    new_draft,
    set_up_store,
)
from fastsearch._core.containers.memory cimport address, resize_zeroed
from fastsearch._core.monitor cimport Monitor

import numpy as np

from fastsearch._core.pruning import MovePruning

cdef Shuffle SHUFFLES[3]
cdef int shuffle_count = usable_shuffles(SHUFFLES)
cdef int chosen = shuffle_count - 1


def choose_shuffle(int number):
    """For tests: have new puzzles use this way of permuting bytes. The last, or -1, is the best.

    Returns how many ways this processor has.
    """
    global chosen
    chosen = range(shuffle_count)[number]
    return shuffle_count


@cython.final
cdef class Definition(Owner):
    """`moves` and `goals` are uint8 arrays with a row for each, and a column for each place."""

    def __init__(self, moves, goals):
        self.moves, self.goals = moves, goals
        self.move_count, self.places = moves.shape
        self.shuffle = SHUFFLES[chosen]
        self.own(&self.move_rows)
        set_up_store(&self.goal_store, self, self.places)
        self.stride = self.goal_store.stride

        cdef const uint8_t* given = <uint8_t*>address(moves, 1)
        cdef uint8_t* row
        cdef size_t number, place
        resize_zeroed(&self.move_rows, self.move_count * self.stride + SLACK)
        for number in range(self.move_count):
            row = <uint8_t*>self.move_rows.data + number * self.stride
            memcpy(row, given + number * self.places, self.places)
            for place in range(self.places, self.stride):
                row[place] = <uint8_t>place

        cdef Monitor monitor = Monitor()
        given = <uint8_t*>address(goals, 1)
        empty_store(&self.goal_store)
        for number in range(<size_t>len(goals)):
            row = new_draft(&self.goal_store)
            memset(row, 0, self.stride)
            memcpy(row, given + number * self.places, self.places)
            intern_draft(&self.goal_store, tag_of_state(row, self.stride), monitor)

    def pruning(self, size_t effort, Monitor monitor not None):
        """An automaton for these moves."""
        targets = np.zeros((1, self.move_count), np.int16)
        return MovePruning(self.moves[None], targets, effort, monitor)
