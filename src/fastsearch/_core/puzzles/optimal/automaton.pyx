"""The automaton of `pruning.pyx` for a sliding puzzle, packed for the inner loops."""

cimport cython
from libc.stdint cimport int16_t, uint8_t

from fastsearch._core.containers.memory cimport address, resize_zeroed
from fastsearch._core.domains.layout cimport NO_CELL, Layout
from fastsearch._core.monitor cimport Monitor
from fastsearch._core.pruning cimport MovePruning, Transition

import numpy as np


@cython.final
cdef class Automaton(Owner):
    """It looks at up to about `effort` sequences. With none, only the undoing move is pruned."""

    def __init__(self, Layout layout not None, size_t effort, Monitor monitor not None):
        cdef size_t pairs = 21 * layout.cells  # enough for every sequence of two moves
        cdef MovePruning pruning = MovePruning(*slides(layout), max(effort, pairs), monitor)
        self.own(&self.buffer)
        self.columns = layout.columns
        resize_zeroed(&self.buffer, pruning.states * sizeof(Choices))
        cdef Choices* choices = <Choices*>self.buffer.data
        blank_array = np.arange(pruning.states).astype(np.uint8)
        cdef uint8_t* blanks = <uint8_t*>address(blank_array, 1)  # by state
        cdef const Transition* step
        cdef size_t state, index
        for state in range(pruning.states):  # each is reached from an earlier one
            for index in range(pruning.offsets[state + 1] - pruning.offsets[state]):
                step = pruning.transitions + pruning.offsets[state] + index
                blanks[step.state] = <uint8_t>layout.neighbors[blanks[state]][step.move]
                choices[state].situations[index] = step.state << 8 | blanks[step.state]
        self.choices = choices


cdef tuple slides(Layout layout):
    """For each cell of the blank and each move: the swap, and the blank's next cell."""
    source_array = np.tile(np.arange(layout.cells, dtype=np.uint8), (layout.cells, 4, 1))
    target_array = np.empty((layout.cells, 4), np.int16)
    cdef uint8_t* sources = <uint8_t*>address(source_array, 1)
    cdef int16_t* targets = <int16_t*>address(target_array, 2)
    cdef int blank, move, cell
    for blank in range(layout.cells):
        for move in range(4):
            targets[4 * blank + move] = cell = layout.neighbors[blank][move]
            if cell != NO_CELL:
                sources[blank], sources[cell] = cell, blank
            sources += layout.cells
    return source_array, target_array
