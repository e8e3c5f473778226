# Fetching the dicts of nodes that will soon be expanded. It cannot change an answer.
#
# From a node to its weights is a chain of five pointers or more, and on a large graph each is a
# cache miss. Taking several nodes down the chain together lets their misses overlap.

from cpython.dict cimport PyDict_CheckExact, PyDict_GetItemWithError, PyDict_Next, PyDict_Size
from cpython.object cimport PyObject

from fastsearch._core.machine cimport prefetch


cdef enum:
    MOST_DICTS = 256  # of one level
    ROW_LINES = 3  # cache lines of a dict's table that hold a few neighbours
    ATTRIBUTE_LINES = 5  # and a street's dozen attributes


cdef inline int prefetch_dicts(
    list rows, int levels, list attributes, size_t table_offset
) except -1:
    """Fetch `levels` levels of nested dicts and, unless `attributes` is None, one more.

    Those of that level that have several items go in `attributes`, to have their weights found.

    A dict points to its table from `table_offset`. What is read there is only a hint to the
    processor, so a Python that lays dicts out otherwise would lose some speed and no more.
    It borrows references, and so needs the GIL and must run no Python code.
    """
    cdef PyObject* found[2][MOST_DICTS]
    cdef PyObject** dicts = found[0]
    cdef PyObject** inner = found[1]
    cdef PyObject* item
    cdef const char* table
    cdef Py_ssize_t place
    cdef bint is_long
    cdef int level, index, line, filled, count = 0
    for row in rows:  # fewer than MOST_DICTS
        dicts[count] = <PyObject*>row
        count += 1
    for level in range(levels + (attributes is not None)):
        for index in range(count):
            item = dicts[index]
            if not PyDict_CheckExact(<object>item):
                return 0
            table = (<char**>(<char*>item + table_offset))[0]
            is_long = level == levels and PyDict_Size(<object>item) > 1
            for line in range(ATTRIBUTE_LINES if is_long else ROW_LINES):
                prefetch(table + 64 * line)
        filled = 0
        for index in range(count):
            if level == levels and PyDict_Size(<object>dicts[index]) > 1:
                attributes.append(<object>dicts[index])
                continue
            place = 0
            while filled < MOST_DICTS and PyDict_Next(
                <object>dicts[index], &place, &item, inner + filled
            ):
                prefetch(item)
                prefetch(inner[filled])
                prefetch(<char*>inner[filled] + table_offset)
                filled += 1
        dicts, inner, count = inner, dicts, filled
    return 0


cdef inline int prefetch_weights(list attributes, name, bint is_function) except -1:
    """What a weight function will read is unknown, so for one the first value is fetched."""
    cdef PyObject* value = NULL
    cdef Py_ssize_t place
    for mapping in attributes:
        if is_function:
            place = 0
            PyDict_Next(mapping, &place, NULL, &value)
        else:
            value = PyDict_GetItemWithError(mapping, name)
        prefetch(value)
    return 0
