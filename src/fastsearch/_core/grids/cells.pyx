"""Turns a path into Python's tuples, which can take longer than finding it."""

from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from libc.stdint cimport uint32_t

from fastsearch._core.containers.memory cimport address

import numpy as np

cdef extern from "Python.h":
    int PyList_SetItem(object items, Py_ssize_t index, object item) except -1  # keeps a reference
    object PyTuple_Pack(Py_ssize_t size, ...)
    void PyObject_GC_UnTrack(void* item)

cdef enum:
    KEPT = 4096

# Making and freeing the integers would be half of the work.
cdef tuple integers = tuple(range(KEPT))
cdef PyObject* kept[KEPT]
for number in integers:
    kept[<size_t>number] = <PyObject*>number


def list_cells(steps, uint32_t width):
    """The (row, column) of each index."""
    steps = np.ascontiguousarray(steps, np.uint32)
    cdef const uint32_t* cells = <uint32_t*>address(steps, 4)
    cdef Py_ssize_t index, count = len(steps)
    cdef uint32_t row, column
    path = [None] * count
    for index in range(count):
        row, column = cells[index] // width, cells[index] % width
        cell = PyTuple_Pack(2, kept[row], kept[column]) if row | column < KEPT else (row, column)
        PyObject_GC_UnTrack(<PyObject*>cell)  # as the collector would, at its first visit
        Py_INCREF(cell)
        PyList_SetItem(path, index, cell)
    return path
