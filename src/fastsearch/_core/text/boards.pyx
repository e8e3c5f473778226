"""Reads, in bulk, the boards of a file that are written just like one that is already understood.

A pattern is text in which some control characters stand for the parts that vary. The scanner
stops at the first record that differs in any other way, and leaves it to the Python reader.
"""

from libc.string cimport memcpy, memset

from fastsearch._core.containers.memory cimport address

ctypedef const unsigned char* Text

cdef enum:
    TILE = 1  # 8, 08, 8.0, 8.00e+00 or a mark for the blank, after any spaces
    DIGIT = 2  # a tile of one character
    NUMBER = 3  # digits that do not matter
    FIELD = 4  # characters of `allowed` that do not matter
    ID = 5  # the same, and they are kept
    STRICT = 6  # takes nothing, but a number must follow that is written as JSON demands


cdef inline bint is_digit(unsigned char letter) noexcept nogil:
    return c"0" <= letter <= c"9"


cdef inline bint is_blank(unsigned char letter) noexcept nogil:
    return letter == c"x" or letter == c"X" or letter == c"_" or letter == c"."


cdef inline int read_tile(Text* place) noexcept nogil:
    """The tile, or -1."""
    cdef Text at = place[0]
    cdef int value = 0, worth = 10
    while at[0] == c" ":
        at += 1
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
    Text at, Text pattern, Text allowed, int cells, unsigned char* tiles, Text* name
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
                tile = read_tile(&at)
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


def scan(bytes text, size_t start, bytes pattern, bytes allowed, tiles, ids):
    """Fill the rows of `tiles`, and `ids` with a line for each, from `text[start:]`.

    Returns how many boards were read, where they end, and how much of `ids` is filled.
    """
    cdef Py_ssize_t room = len(tiles), count = 0, filled = 0, id_room = len(ids), size
    cdef int cells = tiles.shape[1]
    # The zero that ends every bytes object matches nothing, so no read can pass it.
    if start > <size_t>len(text) or len(allowed) != 256 or allowed[0] or not 0 < cells <= 256:
        raise ValueError("the scanner's arguments do not fit together")
    cdef unsigned char* boards = <unsigned char*>address(tiles, 1)
    cdef unsigned char* names = <unsigned char*>address(ids, 1)
    cdef Text first = text, steps = pattern, letters = allowed
    cdef Text at = first + start, end
    cdef Text[2] name
    name[0] = name[1] = first
    while count < room:
        end = read_record(at, steps, letters, cells, boards + count * cells, name)
        size = name[1] - name[0]
        if end == NULL or filled + size >= id_room:
            break
        memcpy(names + filled, name[0], size)
        names[filled + size] = c"\n"
        filled += size + 1
        count += 1
        at = end
    return count, at - first, filled
