"""Notices edits to dicts, through the dict watchers of CPython 3.12 and later.

One version number stands for all watched dicts, of whatever graph. So the callback needs no
table, lock or reference, and cannot take one dict for another at the same address.
"""

cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint64_t

ctypedef int (*Callback)(int event, PyObject* mapping, PyObject* key, PyObject* value) noexcept
ctypedef int (*AddWatcher)(Callback callback) except -1
ctypedef int (*Watch)(int watcher, PyObject* mapping) except -1

cdef enum:
    DEALLOCATED = 5  # PyDict_EVENT_DEALLOCATED

cdef size_t VALUES_OFFSET = dict.__basicsize__ - sizeof(void*)  # of `ma_values`

cdef Watch start_watching = NULL
cdef int watcher_id
cdef bint is_edited = False
cdef uint64_t version = 0
cdef object version_lock = object()


cdef int note_edit(int event, PyObject* mapping, PyObject* key, PyObject* value) noexcept:
    global is_edited
    # A dict that is freed was first taken out of its parent, or went with its whole graph.
    if event != DEALLOCATED:
        is_edited = True
    return 0


cdef bint watch(mapping) except -1:
    """Call this before reading an exact dict. If it is true, no later edit goes unnoticed."""
    with cython.critical_section(mapping):  # with no GIL, this waits for an edit that has begun
        start_watching(watcher_id, <PyObject*>mapping)
        return not is_split(mapping)


cdef inline bint is_split(mapping) noexcept:
    """An object's `__dict__` is, and in Python 3.13 setting an attribute tells no watcher."""
    return (<void**>(<char*><PyObject*>mapping + VALUES_OFFSET))[0] != NULL


cdef uint64_t current_version() noexcept:
    """A number that is greater after an edit to any watched dict."""
    global is_edited, version
    with cython.critical_section(version_lock):
        if is_edited:
            is_edited = False
            version += 1
        return version


cdef bint register() except -1:
    """The functions are outside the stable ABI, so they are looked up by name."""
    global start_watching, watcher_id
    instance = type("Instance", (), {})()
    instance.weight = 1
    if not is_split(vars(instance)) or is_split({"weight": 1}):
        return False  # this Python lays dicts out otherwise
    try:
        from ctypes import c_void_p, cast, pythonapi

        start_watching = <Watch><size_t>cast(pythonapi.PyDict_Watch, c_void_p).value
        add_watcher = <AddWatcher><size_t>cast(pythonapi.PyDict_AddWatcher, c_void_p).value
        watcher_id = add_watcher(note_edit)
    except (ImportError, AttributeError, RuntimeError):  # no ctypes, Python 3.11, or no free slot
        return False
    return True


CAN_WATCH = register()
