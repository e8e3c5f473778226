"""Reads sliding-puzzle boards from a file, however it lays them out."""

import math
import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Shape
from fastsearch._spaces.boards import checked_shape
from fastsearch.formats._board_arrays import MAGIC, array_parts
from fastsearch.formats._board_blocks import Blocks
from fastsearch.formats._board_json import is_json, read_json
from fastsearch.formats._board_lines import Lines
from fastsearch.formats._records import Layout, gathered, read_values
from fastsearch.formats._rows import data_rows, first_lines
from fastsearch.formats._source import File, FormatError, Source, opened
from fastsearch.formats._tiles import (
    WORD,
    Choices,
    Fault,
    Item,
    Record,
    Run,
    blank_advice,
    possible_board,
    split_role,
)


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
            tiles += item.tiles
            shapes[item.shape] = "{}x{}".format(*item.shape)
            has_goals = has_goals or item.goal is not None
            if len(shapes) > 1:
                raise source.error(
                    f"one array cannot hold both {' and '.join(shapes.values())} boards"
                )
        if has_goals and column is None:
            source.notice("only the starts are returned; name column='start' or column='goal'")
    return np.frombuffer(tiles, np.uint8).reshape(-1, *next(iter(shapes)))


def stream_boards(source: Source, choices: Choices) -> Iterator[Item]:
    """The boards and the faults in their order, a bounded number at a time."""
    if choices.blank in ("#", "%"):  # which then starts no comment
        source.swapped, choices = (choices.blank, "_"), choices._replace(blank=None)
    if choices.blank and not (WORD.fullmatch(choices.blank) and "#" not in choices.blank):
        raise ValueError("the blank must be one word, with no separator in it")
    items: Iterable[Item | None]
    try:
        if source.first_bytes.startswith(MAGIC):
            items = read_values(source, array_parts(source), choices)
        else:
            items = (read_json if is_json(source.opening()) else _read_text)(source, choices)
    except ValueError as reason:
        raise reason if isinstance(reason, FormatError) else source.error(reason) from None
    item = None
    for item in gathered(_in_pairs(source, items) if choices.pairs else items):
        yield item
    if item is None:
        raise source.error("there are no boards in it")


def _read_text(source: Source, choices: Choices) -> Iterable[Item | None]:
    labelled = list(map(split_role, written := first_lines(source, _is_beyond_doubt)))
    lines, has_goal = [line for _, line in labelled], any(role == "goal" for role, _ in labelled)
    if has_goal and (table := Lines(source, choices, written)).has_header():
        table.settle()  # under a header, `final` is an id like any other
        return table.read()
    wanted = split_role(str(choices.column))[0] if has_goal else None
    choices = choices._replace(column=None if wanted else choices.column)
    layout = _layout(source, choices, lines)
    if isinstance(layout, Lines):
        layout.settle()
    return _by_titles(layout, wanted) if has_goal else layout.read()


def _layout(source: Source, choices: Choices, lines: list[str]) -> Layout:
    """Lines or blocks, whichever explains more of the first rows."""
    table = Lines(source, choices, lines)
    if 2 * table.explained > len(lines) > 2:
        return table
    blocks = Blocks(source, choices, lines)
    if choices.blank is None and table.explained <= 1 and not blocks.explained:
        gapped = source, choices._replace(blank=""), lines
        if (other := Lines(*gapped)).has_gaps():
            return other
        if (block := Blocks(*gapped)).explained and min(block.shape) > 2:
            return block
    if table.explained or blocks.explained:
        return blocks if blocks.explained > table.explained else table
    _explain(source, lines, blocks)
    return blocks if blocks.rows and blocks.shape[1] < 8 else table  # to name the faults


def _is_beyond_doubt(line: str) -> bool:
    """Whether a first line is a board that can be answered before more arrive."""
    cells = len((possible_board(line) or [b""])[0])
    return 4 < cells == math.isqrt(cells) ** 2 and not re.match(r"0\S1\S2", line)


def _explain(source: Source, lines: list[str], blocks: Blocks) -> None:
    """With no board in the first rows, say so if the blank is unknown or the layout is not read."""
    rows = [(number, WORD.findall(line)) for number, line in data_rows(lines)]
    cells = [(at, cell) for at, row in data_rows(lines) for cell in re.split("[\t;,]", row)]
    texts = [
        *rows,
        *((at, WORD.findall(cell)) for at, cell in cells),
        *((at, row[1:]) for at, row in rows),
    ]
    for number, words in texts:
        is_row = len(words) == blocks.shape[1] < 8 and words[1:]  # of a block
        if len("".join(words)) > 5 and not is_row and (advice := blank_advice(words)):
            raise source.error(f"the board has no blank; {advice}", number)
    if rows and all(
        re.fullmatch(r"\W*(?:[A-Z0#_-][ ,]?){9,}\W*", row) for _, row in data_rows(lines)
    ):
        raise source.unread("boards with letters for tiles", hint="; write their numbers")
    halves = [
        " ".join(words[: len(words) // 2]) for _, words in blocks.rows[: blocks.shape[1] // 2]
    ]
    if len(halves) > 2 and possible_board("/".join(halves)):
        raise source.unread("two boards side by side", hint="; write the goal under the start")
    alone = [words[0] for _, words in rows if len(words) == 1]
    if 2 * len(alone) > len(rows) and {*alone} >= {*"0123"}:
        hint = ": they may be the tile in each cell, or the cell of each tile. Write it in rows"
        raise source.unread("a board with one number on each line", hint=hint)


def _singly(items: Iterable[Item | None]) -> Iterator[Item]:
    for item in filter(None, items):
        if isinstance(item, Fault):
            yield item
            continue
        for at, board in enumerate(item.boards):
            ids, lines = item.ids and [item.ids[at]], [each[at : at + 1] for each in item.lines]
            yield item._replace(tiles=board.tobytes(), ids=ids, lines=lines)


def _toward(source: Source, start: Item, goal: Item | None) -> Item:
    if isinstance(start, Fault):
        return start._replace(goal=True)
    if isinstance(goal, Run) and goal.shape == start.shape:
        return start._replace(goal=goal.tiles)
    record = Record(" ".join(map(str, start.tiles)), start.ids[0] if start.ids else None, "")
    place = source.place(*(lines[0] for lines in start.lines))
    fault = record.fault(
        place, "no goal of its shape follows the board; give a goal in another file with --goal"
    )
    return fault._replace(message=goal.message) if isinstance(goal, Fault) else fault


def _in_pairs(source: Source, items: Iterable[Item | None]) -> Iterator[Item]:
    """Start, goal, start, goal. A fault keeps its place, so that it spoils only its own pair."""
    boards = _singly(items)
    for start in boards:
        yield start if start.goal else _toward(source, start, next(boards, None))


def _by_titles(layout: Layout, wanted: str | None) -> Iterator[Item]:
    """A board that is titled as a goal serves the starts before it, or those after it."""
    titled = [(board, layout.role) for board in layout.read(has_goals=True) if board]
    boards, roles = (
        [board for board, _ in titled],
        "".join("SG"[role == "goal"] for _, role in titled),
    )
    if "G" not in roles or "S" not in roles:
        yield from boards
        return
    if not re.fullmatch("(SG)+|S+G|(GS+)+", roles):
        raise layout.source.error(
            "some boards are titled as goals; give each start one, or all one"
        )
    for at in (at for at, role in enumerate(roles) if role == "S"):
        goal = roles.rindex("G", 0, at) if roles[0] == "G" else roles.index("G", at)
        board = _toward(layout.source, boards[at], boards[goal])
        if wanted and isinstance(board, Run) and board.goal:
            board = board._replace(tiles=board.goal if wanted == "goal" else board.tiles, goal=None)
        yield board
