cimport cython
from cpython.ref cimport PyObject

cdef extern from "Python.h":
    object PyObject_CallFunctionObjArgs(object function, ...)


@cython.final
cdef class Heuristic:
    cdef object function
    cdef bint is_batched

    cdef double estimate(self, object state) except -1
    cdef object estimate_many(self, object states)


cdef double checked_float(object value) noexcept


cdef inline object call(object function, object argument):
    """On the stable ABI, Cython's own call would make a tuple each time."""
    return PyObject_CallFunctionObjArgs(function, <PyObject*>argument, NULL)
