"""How the tiles are split into groups, and which groups can share a table.

A set of cells is a bit mask, in which cell `row * columns + column` is that bit.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

Symmetry = tuple[int, ...]
"""For each cell, the one that it goes to."""


class Pattern(NamedTuple):
    """What a table is built for: the least image of a group, on a board no wider than tall."""

    rows: int
    columns: int
    homes: int
    region: int  # the free cells that the blank can reach once every tile is home

    @property
    def tiles(self) -> int:
        return self.homes.bit_count()


class Group(NamedTuple):
    pattern: Pattern
    cells: Symmetry  # from the puzzle's board to the pattern's


Partition = tuple[tuple[Group, ...], ...]
"""Some views, each of which has every tile in one group."""

_KNOWN = {
    (4, 4, 5): ".aaa aabb ccbb cccb",
    (4, 4, 6): ".aaa aaac bbbc bbbc",
    (4, 4, 7): ".acb aabb aabb aabb",
    (4, 4, 8): ".aaa aaaa bbbb bbbb",
    (5, 5, 4): ".aabb aacbb ddcce ddcee ffffe",
    (5, 5, 5): ".aabb aaabb ccddb ccdde cdeee",
    (5, 5, 6): ".aabb aaabb ccabb ccddd ccddd",
}
"""By shape and largest group, for a blank whose home is a corner."""

_WALL_BONUS = 0b111  # counts as much as three pairs of touching homes
_LARGEST_DOUBLED = 6  # up to this size, a board with no mirror gets tables for a second view


def largest_group(cells: int) -> int:
    """With two tiles outside a group, it can reach every placement, even on an unsolvable board."""
    return min(8, cells - 3)


@lru_cache(maxsize=256)
def partition(rows: int, columns: int, blank: int, size: int) -> Partition:
    """One or two views with groups of up to `size` tiles. `blank` is its cell in the goal."""
    turns = _symmetries(rows, columns)
    corner = min(turn[blank] for turn in turns)
    shape = max(rows, columns), min(rows, columns)
    splits = _splits(*shape, corner, size)
    views: dict[frozenset[int], None] = {}
    for split in splits:
        for turn in turns:
            if turn[blank] == corner:
                back = sorted(range(len(turn)), key=turn.__getitem__)
                views[frozenset(_image(homes, back) for homes in split)] = None
    return tuple(
        tuple(group_for(rows, columns, homes, blank) for homes in sorted(view))
        for view in list(views)[:2]
    )


def patterns_of(views: Partition) -> list[Pattern]:
    """The distinct ones, largest first."""
    return sorted({group.pattern for view in views for group in view}, key=_largest_first)


def _largest_first(pattern: Pattern) -> tuple[int, Pattern]:
    return -pattern.tiles, pattern


@lru_cache(maxsize=32)
def _symmetries(rows: int, columns: int) -> list[Symmetry]:
    """Every symmetry that takes a board to one that is not wider than tall."""
    turns = []
    for downs in range(rows), range(rows)[::-1]:
        for acrosses in range(columns), range(columns)[::-1]:
            places = [(down, across) for down in downs for across in acrosses]
            if rows >= columns:
                turns.append(tuple(down * columns + across for down, across in places))
            if rows <= columns:
                turns.append(tuple(across * rows + down for down, across in places))
    return turns


def _mask(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def _image(cells: int, turn: Sequence[int]) -> int:
    return _mask(to for cell, to in enumerate(turn) if cells >> cell & 1)


def group_for(rows: int, columns: int, homes: int, blank: int) -> Group:
    region = 1 << blank
    while more := _spread(rows, columns, region) & ~homes & ~region:
        region |= more
    shape = max(rows, columns), min(rows, columns)
    return min(
        Group(Pattern(*shape, _image(homes, turn), _image(region, turn)), turn)
        for turn in _symmetries(rows, columns)
    )


def images_of(rows: int, columns: int, pattern: Pattern) -> Iterator[int]:
    """The sets of cells on this board that some symmetry takes to a pattern's homes."""
    for turn in _symmetries(rows, columns):
        yield _mask(cell for cell, to in enumerate(turn) if pattern.homes >> to & 1)


def cells_around(rows: int, columns: int, cell: int) -> int:
    return _spread(rows, columns, 1 << cell)


def _spread(rows: int, columns: int, cells: int) -> int:
    """The cells that are one move from any of these."""
    inner = _past_first_column(rows, columns)
    sideways = (cells << 1 & inner) | (cells & inner) >> 1
    return (sideways | cells << columns | cells >> columns) & (1 << rows * columns) - 1


@lru_cache(maxsize=32)
def _past_first_column(rows: int, columns: int) -> int:
    return _mask(cell for cell in range(rows * columns) if cell % columns)


def _splits(rows: int, columns: int, blank: int, size: int) -> list[list[int]]:
    """The best split, and perhaps one that makes up for it.

    Tiles get in each other's way most when their homes touch, so such pairs should share a group.
    """
    if blank == 0 and (rows, columns, size) in _KNOWN:
        letters = _KNOWN[rows, columns, size].replace(" ", "")
        names = sorted(set(letters) - {"."})
        return [[_mask(at for at, found in enumerate(letters) if found == name) for name in names]]
    inner, cells = _past_first_column(rows, columns), rows * columns
    around = cells_around(rows, columns, blank)

    def pairs(split: Sequence[int]) -> int:
        found = 0
        for homes in split:
            found |= (homes & homes << 1 & inner) | (homes & homes << columns) << cells
            # A group that walls in the blank's home knows how every solution must end.
            found |= _WALL_BONUS * (homes & around == around) << 2 * cells
        return found

    candidates = [(pairs(split), split) for split in cuts(rows, columns, blank, size)]
    joined, best = max(candidates, key=lambda candidate: candidate[0].bit_count())
    if size > _LARGEST_DOUBLED:
        return [best]
    _, second = max(
        candidates, key=lambda other: other[0].bit_count() + (other[0] & ~joined).bit_count()
    )
    return [best, second]


def cuts(rows: int, columns: int, blank: int, size: int) -> Iterator[list[int]]:
    """Snakes along strips of the board, cut into groups, of which any one may be the short one.

    Each snake is also tried with a first group of the cells nearest to the blank's home.
    """
    whole, rest = divmod(rows * columns - 1, size)
    row, column = divmod(blank, columns)

    def remoteness(cell: int) -> int:
        return (cell // columns - row) ** 2 + (cell % columns - column) ** 2

    for snake, turn in product(_snakes(rows, columns), _symmetries(rows, columns)):
        line = [turn[cell] for cell in snake if turn[cell] != blank]
        nearest = sorted(line, key=remoteness)[:size]
        for order in line, nearest + [cell for cell in line if cell not in nearest]:
            firsts = [0, *accumulate(1 << cell for cell in order)]
            for short in range(whole + 1 if rest else 1):
                ends = [at * size for at in range(short + 1)]
                ends += [at * size + rest for at in range(short + (not rest), whole + 1)]
                yield [firsts[end] ^ firsts[begin] for begin, end in pairwise(ends)]


def _snakes(rows: int, columns: int) -> Iterator[list[int]]:
    places = [divmod(cell, columns) for cell in range(rows * columns)]
    for ways in [places] if rows == columns else [places, [place[::-1] for place in places]]:
        for width in sorted({2, 3, columns}):
            keys = []
            for along, across in ways:
                strip = across // width
                keys.append(
                    (strip, -along if strip % 2 else along, -across if along % 2 else across)
                )
            yield sorted(range(len(keys)), key=keys.__getitem__)
