"""Reads sliding-puzzle boards from a file, however it lays them out."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Shape
from fastsearch._spaces.boards import checked_shape
from fastsearch.formats._board_arrays import MAGIC, read_npy
from fastsearch.formats._board_blocks import Blocks, Style, best_style
from fastsearch.formats._board_columns import best_place
from fastsearch.formats._board_json import is_json, read_json
from fastsearch.formats._board_lines import Lines, Splitting, best_splitting, whole_boards
from fastsearch.formats._records import Found, gathered, read_records
from fastsearch.formats._rows import MAX_COLUMNS, data_rows, first_lines
from fastsearch.formats._source import File, FormatError, Source, opened
from fastsearch.formats._tiles import (
    WORD,
    Choices,
    Fault,
    Item,
    blank_advice,
    split_role,
    tile_of,
)

Records = Iterable[Found | Fault | None]


def read_boards(
    file: File,
    *,
    shape: Shape | int | None = None,
    column: str | int | None = None,
    header: bool | None = None,
    blank: str | int | None = None,
    encoding: str | None = None,
) -> NDArray[np.uint8]:
    r"""The boards in a text, CSV, JSON, JSON Lines or `.npy` file.

    A ValueError names the first line that should be a board and is not, or the argument that
    settles a file with two readings. What is passed over, such as a title or a goal, is a warning.

    Args:
        file: A path, or an open file. It may be compressed with gzip.
        shape: (rows, columns), for flat boards that are not square.
        column: Where the board starts: a column's name, or its number from 1. In a file that
            has starts and goals, `"goal"` gives the goal of each start.
        header: Whether the first row names the columns.
        blank: What stands for the blank, besides 0, `x`, `_` and `.`.
        encoding: By default UTF-8, or what a byte-order mark says.

    Returns:
        A uint8 array of (boards, rows, columns), with 0 for the blank.

    >>> import io
    >>> boards = fs.read_boards(io.StringIO("1 2 3\n4 5 6\n7 - 8\n"), blank="-")
    >>> fs.solve_batch(boards).moves
    ['R']
    """
    token = None if blank is None else str(blank)
    choices = Choices(None if shape is None else checked_shape(shape), column, header, token)
    tiles, shapes, has_goals = bytearray(), {}, False
    with opened(file, encoding) as source:
        for item in stream_boards(source, choices):
            if isinstance(item, Fault):
                raise FormatError(item.message)
            tiles += item.boards.data
            shapes[item.shape] = "{}x{}".format(*item.shape)
            has_goals = has_goals or item.goal is not None
            if len(shapes) > 1:
                raise source.error(
                    f"one array cannot hold both {' and '.join(shapes.values())} boards"
                )
        if has_goals:
            source.notice("only the starts are returned; name column='start' or column='goal'")
    return np.frombuffer(tiles, np.uint8).reshape(-1, *next(iter(shapes)))


def stream_boards(source: Source, choices: Choices) -> Iterator[Item]:
    """The boards and the faults in their order, a bounded number at a time."""
    if choices.blank in ("#", "%"):  # which then starts no comment
        source.swapped, choices = (choices.blank, "_"), choices._replace(blank=None)
    if choices.blank and not (WORD.fullmatch(choices.blank) and "#" not in choices.blank):
        raise ValueError("the blank must be one word, with no separator in it")
    records: Records
    if source.first_bytes.startswith(MAGIC):
        records = read_npy(source, choices)
    elif is_json(source.opening()):
        records = read_json(source, choices)
    else:
        records = _read_text(source, choices)
    item = None
    for item in gathered(_in_pairs(source, records) if choices.pairs else records):
        yield item
    if item is None:
        raise source.error("there are no boards in it")


class _Reading(NamedTuple):
    """The best of each layout for the first lines."""

    rows: int  # that it explains
    splitting: Splitting
    style: Style | None  # if blocks explain more than lines do


def _reading(lines: list[str], choices: Choices) -> _Reading:
    sample = data_rows(lines)
    splitting = best_splitting(sample, choices)
    in_lines = max(splitting.boards, len(whole_boards([row for _, row in sample], choices)))
    is_open = 2 * in_lines <= len(sample) and not (choices.shape and choices.shape[0] == 1)
    style = best_style(lines, choices) if is_open else None
    if style and (style.boards * style.shape[0] > in_lines or not in_lines):
        return _Reading(style.boards * style.shape[0], splitting, style)
    return _Reading(in_lines, splitting, None)


def _read_text(source: Source, choices: Choices) -> Records:
    labelled = list(map(split_role, first_lines(source, _is_beyond_doubt)))
    lines, has_goal = [line for _, line in labelled], any(role == "goal" for role, _ in labelled)
    wanted = split_role(str(choices.column))[0] if has_goal else None
    choices = choices._replace(column=None if wanted else choices.column)
    reading = _reading(lines, choices)
    if choices.blank is None and reading.rows <= 1:
        empty = _reading(lines, choices._replace(blank=""))
        if _leaves_blank_empty(empty, choices):
            reading, choices = empty, choices._replace(blank="")
        elif not reading.rows:
            _explain_no_boards(source, lines, choices)
    if reading.style is None:
        layout: Lines | Blocks = Lines(source, choices, data_rows(lines), reading.splitting)
    else:
        layout = Blocks(source, choices, reading.style)
    if has_goal and not choices.pairs:
        return _by_titles(source, read_records(layout, in_bulk=False), wanted)
    return read_records(layout)


def _is_beyond_doubt(line: str) -> bool:
    words = WORD.findall(line)
    could_be_header = words == [str(number) for number in range(len(words))] and " " not in line
    sizes = [len(tiles) for tiles, _ in whole_boards([line], Choices())]
    return not could_be_header and any(4 < cells == math.isqrt(cells) ** 2 for cells in sizes)


def _leaves_blank_empty(reading: _Reading, choices: Choices) -> bool:
    """Only if no blank is written, since in any other file an empty cell is a lost tile."""
    if reading.style is not None:
        return reading.rows > 2 and reading.style.shape[1] > 2
    if not reading.splitting.votes:
        return False
    start, stop, cells = best_place(reading.splitting.votes)
    top, *rows = (fields[start:stop] for fields in reading.splitting.rows)
    has_header = all([top, *top, rows]) and (top[:1] in (["0"], ["1"]) or tile_of(top[0]) is None)
    has_header = has_header and sorted(top, key=lambda name: tile_of(name) or 0) == top
    rows = rows if has_header else [top, *rows]
    # At the edge, an empty cell may be a margin, unless a header spans it.
    is_gap = any("" in (fields if has_header else fields[1:-1]) for fields in rows)
    is_written = any(0 in map(tile_of, fields) for fields in rows)
    return is_gap and not is_written and cells >= (6 if choices.shape else 9)


def _explain_no_boards(source: Source, lines: list[str], choices: Choices) -> None:
    """Say so if another token for the blank would give boards, or the layout is one we know."""
    rows = [(number, WORD.findall(line)[:MAX_COLUMNS]) for number, line in data_rows(lines)]
    words = Counter(word for _, row in rows for word in row if len(word) < 6)
    marks = Counter(mark for _, row in rows for word in row for mark in word if not mark.isdigit())
    tiles = [tile for word in words if (tile := tile_of(word))]
    tokens = [word for word, _ in words.most_common() if tile_of(word) is None][:4]
    tokens += [*dict(marks.most_common(1)), *map(str, sorted(tiles)[-1:]), "9", "16", "25"]
    for token in dict.fromkeys(tokens):
        found = [number for number, row in rows if any(token in word for word in row)]
        if found and "#" not in token and _reading(lines, choices._replace(blank=token)).rows:
            exact = [number for number, row in rows if token in row]
            raise source.error(
                f"the board has no blank; {blank_advice(token)}", (exact or found)[0]
            )
    sizes = [len(row) for _, row in rows]
    if sorted(tiles) == [*range(1, len(sizes) ** 2)] and sum(sizes) == len(tiles) > 3:
        raise source.error(
            "the board has no blank; write it as 0", rows[sizes.index(min(sizes))][0]
        )
    alone = [tile_of(row[0]) for _, row in rows if len(row) == 1]
    if 2 * len(alone) > len(rows) and {*alone} >= {0, 1, 2, 3}:
        hint = (
            ": they may be the tile in each cell, or the cell of each tile. Write the board in rows"
        )
        raise source.unread("a board with one number on each line", hint=hint)


def _singly(records: Records) -> Iterator[Found | Fault]:
    for record in filter(None, records):
        if isinstance(record, Fault):
            yield record
            continue
        cells = math.prod(record.shape)
        for at in range(len(record.tiles) // cells):
            tiles, one = record.tiles[at * cells : (at + 1) * cells], slice(at, at + 1)
            yield record._replace(tiles=tiles, ids=record.ids[one], lines=record.lines[one])


def _toward(source: Source, start: Found | Fault, goal: Found | Fault | None) -> Found | Fault:
    if isinstance(start, Fault):
        return start
    if isinstance(goal, Found) and goal.shape == start.shape:
        return start._replace(goal=goal.tiles)
    message = f"{source.place(*start.lines)}: the board has no goal of its shape"
    text, name = " ".join(map(str, start.tiles)), next(iter(start.ids), None)
    return Fault(goal.message if isinstance(goal, Fault) else message, text, name)


def _in_pairs(source: Source, records: Records) -> Iterator[Found | Fault]:
    """Start, goal, start, goal. A fault keeps its place, so that it spoils only its own pair."""
    boards = _singly(records)
    for start in boards:
        has_goal = isinstance(start, Found) and start.goal is not None
        if has_goal or (isinstance(start, Fault) and start.has_goal):
            yield start
            continue
        goal = next(boards, None)
        if isinstance(start, Found) and isinstance(goal, Found) and start.is_goal > goal.is_goal:
            start, goal = goal, start
        yield _toward(source, start, goal)


def _by_titles(source: Source, records: Records, wanted: str | None) -> Iterator[Found | Fault]:
    """A board that is titled as a goal serves the start before it, or all those after it."""
    boards = list(_singly(records))
    roles = "".join("G" if board.is_goal else "S" for board in boards)
    if "G" not in roles or "S" not in roles:
        yield from boards
        return
    if not re.fullmatch("(SG)+|S+G|(GS+)+", roles):
        raise source.error("some boards are titled as goals; give each start one, or all the same")
    step = 1 if roles[0] == "G" else -1
    goal, paired = None, []
    for board in boards[::step]:
        if board.is_goal:
            goal = board
        else:
            paired.append(_toward(source, board, goal))
    for board in paired[::step]:
        if wanted and isinstance(board, Found):
            tiles = board.goal if wanted == "goal" and board.goal else board.tiles
            board = board._replace(tiles=tiles, goal=None)
        yield board
