"""Finds, from the first rows of a table, which columns hold the board, its id and its goal."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastsearch._model.values import show
from fastsearch._spaces.boards import MAX_CELLS
from fastsearch.formats._rows import MAX_COLUMNS, find_column, id_column, name_words
from fastsearch.formats._source import flag
from fastsearch.formats._tiles import (
    Choices,
    count_tiles,
    possible_board,
    split_role,
    stated_size,
    tile_of,
    with_blank,
)

_BOARD_NAMES = frozenset({"board", "puzzle", "state", "tiles", "start", "initial"})
_SIDES = re.compile(r"(?:n|num|board)? ?(?:(rows|height)|(cols|columns|width)|(shape|size|dims))")
_MOST_EXTRA = 3  # unnamed numbers beside the tiles; more may be the rest of a faulty, larger board
_NAME = re.compile(r"(?![UDLR ,]{2,}$|[-+.,0-9]+[eE][-+]?[0-9]+$).*[^\W\d_]")  # no moves or float


class Place(NamedTuple):
    """The columns from `start` up to `stop` hold a board."""

    start: int
    stop: int
    cells: int


class Columns(NamedTuple):
    board: Sequence[int]  # in the order of the cells
    id: int | None = None
    goal: Sequence[int] = ()


def count_places(rows: list[list[str]], choices: Choices) -> Counter[Place]:
    """For each place, how many rows have a board there."""
    votes: Counter[Place] = Counter()
    least, named = min(4, math.prod(choices.shape or (2, 2))), 0
    for row in rows:
        fields = row[:MAX_COLUMNS]
        fields = [with_blank(field, choices.blank) for field in fields] if choices.blank else fields
        long = (pair for pair in enumerate(fields) if len(pair[1]) >= least)
        boards = ((at, possible_board(field, least)) for at, field in long)
        votes.update(Place(at, at + 1, len(board[0])) for at, board in boards if board)
        tiles = [tile_of(field) if field or choices.blank != "" else 0 for field in fields]
        votes.update(set(_spans(tiles, choices, choices.column is not None or named >= len(row))))
        numbers = [tile for tile in tiles if tile is not None]
        if 2 * len(numbers) < len(tiles) or (None in tiles and numbers == [*range(len(numbers))]):
            named = max(named, len(tiles))  # under a header, any number of columns may be others
    return votes


def _spans(tiles: list[int | None], choices: Choices, is_free: bool) -> Iterator[Place]:
    """The boards that have a column for each cell."""
    for run in re.finditer("1+", "".join("01"[tile is not None] for tile in tiles)):
        begin, end = run.span()
        squares = (side * side for side in range(2, min(math.isqrt(end - begin), 16) + 1))
        sizes = {*squares, max(end - begin, 4)}
        for cells in {math.prod(choices.shape)} if choices.shape else sizes:
            extra = end - begin - cells
            # Two boards in a row are found too, so that neither is taken for the only one.
            few = extra <= 1 if cells < 9 else extra % cells <= _MOST_EXTRA and extra < 2 * cells
            for margin in range(min(extra, _MOST_EXTRA) + 1) if is_free or few else ():
                for start in {begin + margin, end - margin - cells}:
                    if cells <= MAX_CELLS and {*tiles[start : start + cells]} == {*range(cells)}:
                        yield Place(start, start + cells, cells)


def best_place(votes: Counter[Place]) -> Place:
    return max(votes, key=lambda place: (votes[place], place.cells, -place.start))


def choose_columns(
    votes: Counter[Place], names: list[str], rows: list[list[str]], choices: Choices
) -> Columns:
    """`names` is the header, or empty. A ValueError says what the user must settle."""
    goals = [at for at in votes if split_role("".join(names[at.start :][:1]))[0] == "goal"]
    if choices.column is not None:
        start = find_column(choices.column, names)
        votes = Counter({place: count for place, count in votes.items() if place.start == start})
        if not votes:
            raise ValueError(f"no board starts in column {show(choices.column)}")
    best = best_place(votes)
    tied = [place for place in votes if (votes[place], place.cells) == (votes[best], best.cells)]
    name = id_column(names[:MAX_COLUMNS], range(max(tied).start, min(tied).stop))
    votes = Counter({at: votes[at] for at in votes if name not in range(*at[:2])}) or votes
    best = best_place(votes)
    # A second board in the rows counts even if half of its values are faulty.
    places = sorted(
        place
        for place, count in votes.items()
        if place.cells == best.cells
        and count * (1 + (abs(place.start - best.start) >= best.stop - best.start)) >= votes[best]
    )
    # A column that is named as the goal counts however few goals it has.
    places = sorted({*places, *(place for place in goals if place.cells == best.cells)})
    if choices.column is not None and best in goals:
        places = [best]
    board, goal = _start_and_goal(places, names, choices.pairs)
    if names:
        check_sides(names, rows, [" ".join(row[board.start : board.stop]) for row in rows], choices)
    values = [
        {"".join(row[at : at + 1]) for row in rows} for at in range(len(names) or board.start)
    ]
    if not names:
        varying = (at for at, texts in enumerate(values) if len(texts) > 1)
        name = next(varying, board.start - 1 if board.start and len(rows) == 1 else None)
    elif name is None and rows:
        distinct = [
            at
            for at, texts in enumerate(values)
            if len(texts) == len(rows)
            and at not in range(*board[:2])
            and all(_NAME.match(text) and count_tiles(text) < board.cells for text in texts)
        ]
        name = distinct[0] if len(distinct) == 1 else None
    return Columns(_in_order(board, names), name, _in_order(goal, names) if goal else ())


def side_named(name: str) -> int | None:
    """1 for the number of a board's rows, 2 for that of its columns, and 3 for both."""
    found = _SIDES.fullmatch(" ".join(name_words(name)))
    return found.lastindex if found else None


def check_sides(
    names: list[str], rows: list[list[str]], boards: list[str], choices: Choices
) -> None:
    """A flat board must not be read in another shape than the fields beside it give."""
    columns = sorted((side, at) for at, name in enumerate(names) if (side := side_named(name)))
    stated = set()
    for row, text in zip(rows, boards, strict=True) if columns else ():
        tiles, written = possible_board(with_blank(text, choices.blank)) or (b"", None)
        sides = {side: "".join(row[at : at + 1]) for side, at in columns}
        height, width = (tile_of(sides.get(side, "")) for side in (1, 2))
        if height or width:
            shape = height or len(tiles) // (width or 1), width or len(tiles) // (height or 1)
        else:
            shape = stated_size(sides.get(3, "")) or (0, 0)
        if tiles and not written and math.prod(shape) == len(tiles):
            stated.add(shape)
    if all(shape == (choices.shape or shape[:1] * 2) for shape in stated):
        return
    shapes = " and ".join(f"{height}x{width}" for height, width in sorted(stated))
    advice = "put each shape in a file of its own, and " * (len(stated) > 1)
    raise ValueError(
        f"the fields beside the boards make them {shapes}; {advice}give that as {flag('shape')}"
    )


def _start_and_goal(
    places: list[Place], names: list[str], pairs: bool
) -> tuple[Place, Place | None]:
    if len(places) == 1:
        return places[0], None
    titles = ["".join(names[place.start : place.start + 1]) for place in places]
    roles = [split_role(title)[0] for title in titles]
    if roles.count("goal") == 1 and (len(places) == 2 or roles.count("start") == 1):
        goal = roles.index("goal")
        return places[roles.index("start") if "start" in roles else 1 - goal], places[goal]
    apart = [place for place in places if place.start >= places[0].stop]
    if pairs and apart:
        return places[0], apart[0]
    first, second = (show(titles[at] or places[at].start + 1) for at in (0, 1))
    raise ValueError(
        f"the board may start in column {first} or in column {second}; say which with "
        + flag("column")
        + ", or give the command --pairs if the second board is the goal" * bool(apart)
    )


def _in_order(place: Place, names: list[str]) -> Sequence[int]:
    """Columns named `pos0`, `pos1`, `pos10`, `pos2` go by their numbers."""
    columns = range(place.start, place.stop)
    parts = [re.fullmatch(r"(\D*)([0-9]{1,3})", name) for name in names[place.start : place.stop]]
    numbered = [(part[1].casefold(), int(part[2])) for part in parts if part]
    if len(set(numbered)) != len(columns) or len({stem for stem, _ in numbered}) > 1:
        return columns
    return [column for _, column in sorted(zip(numbered, columns, strict=True))]


def names_board(name: str) -> bool:
    return not _BOARD_NAMES.isdisjoint(name_words(name))
