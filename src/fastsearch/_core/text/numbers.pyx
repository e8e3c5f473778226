"""Reads rows of plain numbers in bulk. It stops at the first row that differs from its pattern."""

from libc.math cimport INFINITY

from fastsearch._core.containers.memory cimport address

cdef extern from "Python.h":
    double PyOS_string_to_double(const char* text, char** end, void* overflow) except? -1

ctypedef const char* Text

cdef enum:
    INTEGER = 1  # as Python writes it, with no sign
    AMOUNT = 2  # the same, or with decimals, or inf
    MOST_DIGITS = 15  # float64 holds any such integer
    MOST_DECIMALS = 30


cdef inline bint is_digit(char letter) noexcept:
    return c"0" <= letter <= c"9"


cdef inline Text read_number(Text at, char kind, double* number, bint* is_float) except? NULL:
    """Where it ends, or NULL."""
    cdef Text begin = at, point
    cdef char* end
    cdef long long whole = 0
    if kind == AMOUNT and at[0] == c"i" and at[1] == c"n" and at[2] == c"f":
        number[0], is_float[0] = INFINITY, True
        return at + 3
    while is_digit(at[0]) and at - begin < MOST_DIGITS:
        whole = 10 * whole + at[0] - 48
        at += 1
    if at == begin or (begin[0] == c"0" and at - begin > 1):
        return NULL
    number[0] = whole
    if kind != AMOUNT or at[0] != c"." or not is_digit(at[1]):
        return at
    point = at
    at += 1
    while is_digit(at[0]) and at - point <= MOST_DECIMALS:
        at += 1
    number[0], is_float[0] = PyOS_string_to_double(begin, &end, NULL), True
    return at


def scan_numbers(bytes text not None, size_t start, bytes pattern not None, numbers):
    """Fill the rows of `numbers`, which has a column for each mark, from `text[start:]`.

    Returns how many rows were read, where they end, and whether any had decimals or inf.
    """
    cdef Py_ssize_t room = len(numbers), count = 0
    if start > <size_t>len(text) or numbers.shape[1] != sum(map(pattern.count, (INTEGER, AMOUNT))):
        raise ValueError("the scanner's arguments do not fit together")
    cdef double* out = <double*>address(numbers, 8)
    cdef Text first = text, step
    cdef Text end = first + start, at = end
    cdef bint has_floats = False, is_float = False
    # The zero that ends every bytes object matches nothing, so no read can pass it.
    while count < room and at != NULL:
        step = pattern
        while step[0] and at != NULL:
            if step[0] == INTEGER or step[0] == AMOUNT:
                at = read_number(at, step[0], out, &is_float)
                out += 1
            else:
                at = at + 1 if at[0] == step[0] else NULL
            step += 1
        if at != NULL:
            count, end, has_floats = count + 1, at, is_float
    return count, end - first, has_floats
