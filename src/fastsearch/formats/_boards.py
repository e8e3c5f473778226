"""Reads sliding-puzzle boards from a file, however it lays them out."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Shape
from fastsearch._spaces.boards import checked_shape
from fastsearch.formats._board_arrays import MAGIC, read_npy
from fastsearch.formats._board_blocks import Blocks, survey_blocks
from fastsearch.formats._board_json import is_json, read_json
from fastsearch.formats._line_layouts import settle_lines, survey, whole_boards
from fastsearch.formats._records import read_records
from fastsearch.formats._source import File, FormatError, Source, opened
from fastsearch.formats._tables import data_rows, first_lines
from fastsearch.formats._tiles import WORD, Choices, Fault, Item, Notice, Run


def read_boards(
    file: File,
    *,
    shape: Shape | int | None = None,
    column: str | int | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> NDArray[np.uint8]:
    """The boards in a text, CSV, JSON, JSON Lines or `.npy` file, as (n, rows, columns).

    The layout is worked out from the first rows. A ValueError names the first line that should
    be a board and is not, or the argument that settles an ambiguous file.

    Args:
        file: A path, or an open file.
        shape: (rows, columns), for flat boards that are not square.
        column: Where the board starts: a column's name, or its number from 1.
        header: Whether the first row names the columns.
        encoding: By default UTF-8, or what a byte-order mark says.
    """
    choices = Choices(None if shape is None else checked_shape(shape), column, header)
    runs: list[Run] = []
    with opened(file, encoding) as source:
        for item in stream_boards(source, choices):
            if isinstance(item, Fault):
                raise FormatError(item.message)
            if isinstance(item, Run):
                runs.append(item._replace(ids=None))
                if item.shape != runs[0].shape:
                    first, other = ("x".join(map(str, run.shape)) for run in (runs[0], item))
                    raise source.error(f"one array cannot hold both {first} and {other} boards")
    return np.concatenate([run.boards for run in runs]).reshape(-1, *runs[0].shape)


def stream_boards(source: Source, choices: Choices) -> Iterator[Item]:
    """The boards and the faults in their order, a bounded number at a time."""
    if source.first_bytes.startswith(MAGIC):
        items = read_npy(source, choices)
    elif is_json(source.opening()):
        items = read_json(source, choices)
    else:
        items = _read_text(source, choices)
    found = False
    for item in items:
        found = found or not isinstance(item, Notice)
        yield item
    if not found:
        raise source.error("there are no boards in it")


def _read_text(source: Source, choices: Choices) -> Iterator[Item]:
    lines = first_lines(source, _is_beyond_doubt)
    sample = data_rows(lines)
    table, whole = survey(sample, choices), whole_boards(sample)
    in_lines = max(len(whole), table.boards if table else 0)
    if 2 * in_lines <= len(sample) and not (choices.shape and choices.shape[0] == 1):
        in_blocks, style = survey_blocks(lines, choices)
        if style is not None and (in_blocks > in_lines or not in_lines):
            return read_records(Blocks(source, style, choices.shape))
    layout, notices = settle_lines(source, sample, table, whole, choices)
    return chain(notices, read_records(layout))


def _is_beyond_doubt(line: str) -> bool:
    words = WORD.findall(line)
    could_be_header = words == [str(number) for number in range(len(words))] and " " not in line
    sizes = [cells for cells, _ in whole_boards([(1, line)])]
    return (
        any(cells > 4 and math.isqrt(cells) ** 2 == cells for cells in sizes)
        and not could_be_header
    )
