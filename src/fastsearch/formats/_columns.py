"""Finds, from the first rows of a table, which of its columns hold the board and the id."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from fastsearch._model.values import show
from fastsearch._spaces.boards import MAX_CELLS
from fastsearch.formats._source import flag
from fastsearch.formats._tables import find_column, name_words
from fastsearch.formats._tiles import Choices, count_tiles, possible_board, tile_of

MAX_COLUMNS = 4096
BOARD_NAMES = frozenset({"board", "puzzle", "state", "tiles", "start", "initial"})

_SQUARES = [side * side for side in range(2, 17)]
_MOST_EXTRA = 3  # unnamed numbers beside the tiles; more may be the rest of a faulty, larger board
_MOVES_OR_FLOAT = re.compile(r"[UDLR ,]{2,}|[-+.,0-9]+[eE][-+]?[0-9]+")
_ID_NAMES = ("id", "name", "label", "instance", "case", "no", "nr", "number", "index", "idx")


class Place(NamedTuple):
    """The columns from `start` up to `stop` hold a board."""

    start: int
    stop: int
    cells: int


class Columns(NamedTuple):
    board: Sequence[int]  # in the order of the cells
    id: int | None
    cells: int


def count_places(rows: list[list[str]], choices: Choices) -> Counter[Place]:
    """For each place, how many rows have a board there."""
    votes: Counter[Place] = Counter()
    named = 0
    for fields in rows:
        tiles = list(map(tile_of, fields[:MAX_COLUMNS]))
        free = choices.column is not None or named >= len(fields)
        votes.update({*_in_one_field(fields, choices), *_across_fields(tiles, choices, free)})
        if 2 * tiles.count(None) > len(tiles) or _counts_up(tiles):
            named = max(named, len(tiles))
    return votes


def _counts_up(tiles: list[int | None]) -> bool:
    numbers = [tile for tile in tiles if tile is not None]
    return None in tiles and numbers == list(range(len(numbers)))


def _in_one_field(fields: list[str], choices: Choices) -> Iterator[Place]:
    least = min(4, math.prod(choices.shape or (2, 2)))
    for index, field in enumerate(fields[:MAX_COLUMNS]):
        if board := possible_board(field, least):
            yield Place(index, index + 1, len(board[0]))


def _across_fields(tiles: list[int | None], choices: Choices, free: bool) -> Iterator[Place]:
    begin = 0
    for is_tile, group in groupby(tiles, lambda tile: tile is not None):
        length = len(list(group))
        end = begin + length
        squares = _SQUARES[: math.isqrt(length)]
        sizes = {math.prod(choices.shape)} if choices.shape else {*squares, max(length, 4)}
        for cells in sizes if is_tile else ():
            extra = length - cells
            # Two boards in a row are found too, so that the user is asked which is meant.
            few = extra <= 1 if cells < 9 else extra % cells <= _MOST_EXTRA and extra < 2 * cells
            if cells > MAX_CELLS or extra < 0 or not (free or few):
                continue
            wanted = set(range(cells))
            for margin in range(min(extra, _MOST_EXTRA) + 1):
                for start in {begin + margin, end - margin - cells}:
                    if set(tiles[start : start + cells]) == wanted:
                        yield Place(start, start + cells, cells)
        begin = end


def best_place(votes: Counter[Place]) -> Place:
    return max(votes, key=lambda place: (votes[place], place.cells, -place.start))


def choose_columns(
    votes: Counter[Place], names: list[str], rows: list[list[str]], choices: Choices
) -> Columns:
    """`names` is the header, or empty. A ValueError says what the user must settle."""
    if choices.column is not None:
        start = find_column(choices.column, names)
        votes = Counter({place: count for place, count in votes.items() if place.start == start})
        if not votes:
            raise ValueError(f"no board starts in column {show(choices.column)}")
    id_column = _named_id(names, best_place(votes), votes)
    if apart := {
        place: count
        for place, count in votes.items()
        if id_column not in range(place.start, place.stop)
    }:
        votes = Counter(apart)
    best = best_place(votes)
    for rival, count in votes.items():
        overlaps = rival.start < best.stop and best.start < rival.stop
        is_close = count == votes[best] if overlaps else 2 * count >= votes[best]
        if rival != best and rival.cells == best.cells and is_close:
            first, second = (_column_name(place.start, names) for place in sorted([best, rival]))
            raise ValueError(
                f"the board may start in column {first} or in column {second}; "
                f"say which with {flag('column')}, and give a goal with --goal"
            )
    if not names:
        varying = (
            at for at in range(best.start) if len({(*row[at : at + 1],) for row in rows}) > 1
        )
        id_column = next(varying, best.start - 1 if best.start and len(rows) == 1 else None)
    elif id_column is None:
        id_column = _lone_text_column(len(names), rows, best)
    return Columns(_in_order(range(best.start, best.stop), names), id_column, best.cells)


def _lone_text_column(width: int, rows: list[list[str]], board: Place) -> int | None:
    """The one column that has a different name for each board, whatever its heading."""
    found = []
    for at in (*range(board.start), *range(board.stop, min(width, MAX_COLUMNS))):
        texts = {row[at] for row in rows if at < len(row) and _is_name(row[at], board.cells)}
        if rows and len(texts) == len(rows):
            found.append(at)
    return found[0] if len(found) == 1 else None


def _is_name(text: str, cells: int) -> bool:
    """Numbers, a goal and the moves of a solution are not."""
    has_letters = re.search(r"[^\W\d_]", text) and not _MOVES_OR_FLOAT.fullmatch(text)
    return bool(has_letters) and count_tiles(text) < cells


def _column_name(index: int, names: list[str]) -> str:
    return show(names[index]) if any(names[index : index + 1]) else str(index + 1)


def id_rank(name: str) -> int | None:
    """How well a column's name suits an id, with 0 the best. pandas leaves its index unnamed."""
    words = name_words(name)
    if not words or words[0] == "unnamed":
        return len(_ID_NAMES)
    return _ID_NAMES.index(words[-1]) if words[-1] in _ID_NAMES else None


def _named_id(names: list[str], best: Place, votes: Counter[Place]) -> int | None:
    tied = [place for place in votes if (votes[place], place.cells) == (votes[best], best.cells)]
    ranks = [
        (rank, index)
        for index, name in enumerate(names[:MAX_COLUMNS])
        if (rank := id_rank(name)) is not None
        and not all(place.start <= index < place.stop for place in tied)
    ]
    return min(ranks)[1] if ranks else None


def _in_order(columns: range, names: list[str]) -> Sequence[int]:
    """Columns named `pos0`, `pos1`, `pos10`, `pos2` go by their numbers."""
    parts = [
        re.fullmatch(r"(\D*)([0-9]{1,3})", name) for name in names[columns.start : columns.stop]
    ]
    numbered = [(part[1].casefold(), int(part[2])) for part in parts if part]
    if len(set(numbered)) != len(columns) or len({stem for stem, _ in numbered}) > 1:
        return columns
    return [column for _, column in sorted(zip(numbered, columns, strict=True))]


def board_text(fields: list[str], columns: Columns) -> str:
    if len(columns.board) == 1:
        return "".join(fields[columns.board[0] : columns.board[0] + 1])
    cells = [fields[column] for column in columns.board if column < len(fields)]
    return " ".join(cell if (tile := tile_of(cell)) is None else str(tile) for cell in cells)
