# Fetching the dicts of nodes that will soon be expanded. It cannot change an answer.
#
# From a node to its weights is a chain of five pointers or more, and on a large graph each is a
# cache miss. Taking several nodes down the chain together lets their misses overlap.

from cpython.dict cimport PyDict_CheckExact, PyDict_Next
from cpython.object cimport PyObject

from fastsearch._core.machine cimport prefetch


cdef extern from *:
    const bint HAS_NO_GIL "CYTHON_COMPILING_IN_CPYTHON_FREETHREADING"

cdef enum:
    MOST_DICTS = 256  # of one level


cdef inline void prefetch_dicts(list rows, int levels, size_t table_offset) noexcept:
    """Fetch `levels` levels of nested dicts, and what the last of them hold.

    A dict points to its table from `table_offset`. What is read there is only a hint to the
    processor, so a Python that lays dicts out otherwise would lose some speed and no more.
    """
    cdef PyObject* found[2][MOST_DICTS]
    cdef PyObject** dicts = found[0]
    cdef PyObject** inner = found[1]
    cdef PyObject* key
    cdef const char* table
    cdef Py_ssize_t place
    cdef int index, filled, count = 0
    if HAS_NO_GIL:
        return  # another thread might free what is only borrowed here
    for row in rows:  # fewer than MOST_DICTS
        dicts[count] = <PyObject*>row
        count += 1
    for _ in range(levels):
        for index in range(count):
            if not PyDict_CheckExact(<object>dicts[index]):
                return
            table = (<char**>(<char*>dicts[index] + table_offset))[0]
            prefetch(table)
            prefetch(table + 64)
        filled = 0
        for index in range(count):
            place = 0
            while filled < MOST_DICTS and PyDict_Next(
                <object>dicts[index], &place, &key, inner + filled
            ):
                prefetch(key)
                prefetch(inner[filled])
                prefetch(<char*>inner[filled] + table_offset)
                filled += 1
        dicts, inner, count = inner, dicts, filled
