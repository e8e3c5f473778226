# Fetching the dicts of nodes that will soon be expanded. It cannot change an answer.
#
# From a node to its weights is a chain of five pointers or more, and on a large graph each is a
# cache miss. Taking several nodes down the chain together lets their misses overlap.

from cpython.dict cimport PyDict_CheckExact, PyDict_Next
from cpython.object cimport PyObject

from fastsearch._core.machine cimport prefetch


cdef enum:
    MOST_DICTS = 256  # of one level


cdef inline void prefetch_dicts(
    list rows, int levels, bint has_attributes, size_t table_offset
) noexcept:
    """Fetch `levels` levels of nested dicts, and then the attribute dicts and their first values.

    A dict points to its table from `table_offset`. What is read there is only a hint to the
    processor, so a Python that lays dicts out otherwise would lose some speed and no more.
    It borrows references, and so needs the GIL.
    """
    cdef PyObject* found[2][MOST_DICTS]
    cdef PyObject** dicts = found[0]
    cdef PyObject** inner = found[1]
    cdef PyObject* item
    cdef const char* table
    cdef Py_ssize_t place
    cdef int level, index, filled, count = 0
    for row in rows:  # fewer than MOST_DICTS
        dicts[count] = <PyObject*>row
        count += 1
    for level in range(levels + has_attributes):
        for index in range(count):
            item = dicts[index]
            if not PyDict_CheckExact(<object>item):
                return
            table = (<char**>(<char*>item + table_offset))[0]
            prefetch(table)
            prefetch(table + 64)
            prefetch(table + 128)
        filled = 0
        for index in range(count):
            place = 0
            while filled < MOST_DICTS and PyDict_Next(
                <object>dicts[index], &place, &item, inner + filled
            ):
                prefetch(item)
                prefetch(inner[filled])
                prefetch(<char*>inner[filled] + table_offset)
                filled += 1
                if level == levels:
                    break  # of many attributes, finding the weight would take longer than a miss
        dicts, inner, count = inner, dicts, filled
