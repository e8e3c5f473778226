"""Reads, in bulk, the records that are written just like one that Python has already read.

A pattern is text in which control characters stand for the parts that vary. A scanner stops at the
first record that differs in any other way, and leaves it to Python. The zero that ends every bytes
object matches nothing, so no read can pass it.
"""

from libc.math cimport INFINITY
from libc.string cimport memcpy, memset, strncmp

cdef extern from "Python.h":
    double PyOS_string_to_double(const char* text, char** end, void* overflow) except? -1

ctypedef const unsigned char* Text

cdef enum:
    TILE = 1  # 8, 08, 8.0, 8.00e+00 or a mark for the blank, after any spaces
    DIGIT = 2  # a tile of one character
    NUMBER = 3  # digits that do not matter
    FIELD = 4  # characters of `allowed` that do not matter
    ID = 5  # the same, and they are kept
    STRICT = 6  # takes nothing, but a number must follow that is written as JSON demands

cdef enum:
    INTEGER = 1  # as Python writes it, with no sign
    AMOUNT = 2  # the same, or with decimals, or inf
    MOST_DIGITS = 15  # float64 holds any such integer
    MOST_DECIMALS = 30


cdef inline bint is_digit(unsigned char letter) noexcept nogil:
    return c"0" <= letter <= c"9"


cdef inline bint is_blank(unsigned char letter) noexcept nogil:
    return letter == c"x" or letter == c"X" or letter == c"_" or letter == c"."


cdef inline int read_tile(Text* place, Text blank, size_t length) noexcept nogil:
    """The tile, or -1. `blank` is one more way to write the blank, of that `length`."""
    cdef Text at = place[0]
    cdef int value = 0, worth = 10
    while at[0] == c" ":
        at += 1
    if not length and is_digit(at[0]) and not is_digit(at[1]) and at[1] != c".":
        place[0] = at + 1
        return at[0] - 48
    if length and strncmp(<char*>at, <char*>blank, length) == 0 and not is_digit(at[length]):
        place[0] = at + length
        return 0
    if not is_digit(at[0]):
        place[0] = at + 1
        return 0 if is_blank(at[0]) else -1
    place[0] = at
    while is_digit(at[0]) and at - place[0] < 3:
        value = 10 * value + at[0] - 48
        at += 1
    if at[0] == c".":
        value *= 100
        at += 1
        while is_digit(at[0]) and (worth or at[0] == c"0"):
            value += worth * (at[0] - 48)
            worth //= 10
            at += 1
        if at[0] == c"e" and at[1] == c"+" and at[2] == c"0" and c"0" <= at[3] <= c"2":
            value *= 1 if at[3] == c"0" else 10 if at[3] == c"1" else 100
            at += 4
        value = -1 if value % 100 else value // 100
    place[0] = at
    return value


cdef inline bint is_strict_number(Text at) noexcept nogil:
    while at[0] == c" ":
        at += 1
    if not is_digit(at[0]) or (at[0] == c"0" and is_digit(at[1])):
        return False
    while is_digit(at[0]):
        at += 1
    if at[0] == c"." and is_digit(at[1]):
        at += 1
        while is_digit(at[0]):
            at += 1
    return at[0] == c"," or at[0] == c"]" or at[0] == c"}"


cdef inline Text read_record(
    Text at, Text pattern, Text allowed, Text blank, size_t length, int cells,
    unsigned char* tiles, Text* name,
) noexcept nogil:
    """Where the record ends, or NULL. `name` gets the two ends of its id."""
    cdef unsigned char[256] seen
    cdef Text begin
    cdef int tile, count = 0
    memset(seen, 0, cells)
    while pattern[0]:
        begin = at
        if pattern[0] > STRICT:
            if at[0] != pattern[0]:
                return NULL
            at += 1
        elif pattern[0] == STRICT:
            if not is_strict_number(at):
                return NULL
        elif pattern[0] <= DIGIT:
            if pattern[0] == TILE:
                tile = read_tile(&at, blank, length)
            else:
                tile = at[0] - 48 if is_digit(at[0]) else 0 if is_blank(at[0]) else -1
                at += 1
            if not 0 <= tile < cells or seen[tile]:
                return NULL
            seen[tile] = True
            tiles[count] = tile
            count += 1
        else:
            while allowed[at[0]] and (pattern[0] != NUMBER or is_digit(at[0])):
                at += 1
            if at == begin:
                return NULL
            if pattern[0] == ID:
                name[0], name[1] = begin, at
        pattern += 1
    return at if count == cells else NULL


def scan_boards(
    bytes text not None, size_t start, bytes pattern not None, bytes allowed not None,
    bytes blank not None, int cells, bytearray scratch not None,
):
    """The tiles of the boards at `text[start:]`, a line for each one's id, and where they end.

    Half of `scratch` is the room for the tiles, and half for the ids.
    """
    if start > <size_t>len(text) or len(allowed) != 256 or allowed[0] or not 0 < cells <= 256:
        raise ValueError("the scanner's arguments do not fit together")
    cdef Py_ssize_t room = len(scratch) // 2, tiles = 0, filled = 0, size
    cdef unsigned char* boards = scratch
    cdef unsigned char* names = boards + room
    cdef Text first = text, steps = pattern, letters = allowed, mark = blank
    cdef size_t length = len(blank.partition(b"\0")[0])
    cdef Text at = first + start, end
    cdef Text[2] name
    name[0] = name[1] = first
    while tiles + cells <= room:
        end = read_record(at, steps, letters, mark, length, cells, boards + tiles, name)
        size = name[1] - name[0]
        if end == NULL or filled + size >= room:
            break
        memcpy(names + filled, name[0], size)
        names[filled + size] = c"\n"
        filled += size + 1
        tiles += cells
        at = end
    return boards[:tiles], names[:filled], at - first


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
    number[0], is_float[0] = PyOS_string_to_double(<char*>begin, &end, NULL), True
    return at


def scan_numbers(bytes text not None, size_t start, bytes pattern not None, numbers):
    """Fill the rows of `numbers`, which has a column for each mark, from `text[start:]`.

    Returns how many rows were read, where they end, and whether any had decimals or inf.
    """
    cdef Py_ssize_t room = len(numbers), count = 0
    if start > <size_t>len(text) or numbers.shape[1] != sum(map(pattern.count, (INTEGER, AMOUNT))):
        raise ValueError("the scanner's arguments do not fit together")
    if numbers.dtype != "float64" or not numbers.flags.carray:
        raise ValueError("the scanner fills a plain array of float64")
    cdef double* out = <double*><size_t>numbers.__array_interface__["data"][0]
    cdef Text first = text, step
    cdef Text end = first + start, at = end
    cdef bint has_floats = False, is_float = False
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
