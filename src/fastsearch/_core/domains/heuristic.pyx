"""The user's heuristic. The named ones are part of their domains, so that they can be inline."""

cimport cython

from fastsearch._core.containers.memory cimport address

from fastsearch._model.heuristics import BatchedHeuristic
from fastsearch._model.values import EXACT_INTEGERS, checked_estimate

cdef extern from "Python.h":
    # It gives -1 for a number that is too long, and sets no error.
    long long PyLong_AsLongLongAndOverflow(object value, int* overflow)

cdef double LARGEST_PLAIN = EXACT_INTEGERS


@cython.final
cdef class Heuristic:
    """It takes states as a domain describes them."""

    def __init__(self, function):
        self.function = function
        self.is_batched = isinstance(function, BatchedHeuristic)

    cdef double estimate(self, object state) except -1:
        value = call(self.function, state)
        cdef double estimate = checked_float(value)
        return estimate if estimate >= 0 else checked_estimate(value, state)

    cdef object estimate_many(self, object states):
        """An array of float64. Only if it `is_batched`."""
        estimates = self.function.raw_values(states)
        cdef double* values = <double*>address(estimates, 8)
        cdef size_t number
        for number in range(<size_t>len(estimates)):
            if values[number] <= 0:
                values[number] = 0
            elif not values[number] < LARGEST_PLAIN:
                return self.function.checked(estimates, states)
        return estimates


cdef double checked_float(object value) noexcept:
    """A cost or h of the usual kind, or -1 to leave it to `fastsearch._model.values`."""
    cdef double number = -1
    cdef int overflow
    if type(value) is float:
        number = <double>value + 0.0
    elif type(value) is int:
        number = <double>PyLong_AsLongLongAndOverflow(value, &overflow)
    return number if 0 <= number < LARGEST_PLAIN else -1
