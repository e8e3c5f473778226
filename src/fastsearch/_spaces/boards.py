"""Turns the ways that people write boards into bytes and arrays, or says what is wrong."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Boards, Shape
from fastsearch._model.options import checked_integer
from fastsearch._model.values import is_masked, show

Board = str | Sequence[int] | Sequence[Sequence[int]] | NDArray[Any]

MAX_CELLS = 256
BLANK_MARKS = "xX_."
TILES = bytes(range(MAX_CELLS))

_MAX_TEXT = 64 * MAX_CELLS
_DIGITS = bytes.maketrans(b"0123456789" + BLANK_MARKS.encode(), TILES[:10] + bytes(4))
_MAX_PLAIN_TEXT = 48
_OUTLINE = bytes.maketrans(b"123456789", b"0" * 9)
_SEPARATORS = b" ,/;|\n[]()"
_TILE_OF_WORD = {str(tile): tile for tile in TILES} | dict.fromkeys(BLANK_MARKS, 0)
_BARE_DIGITS = re.compile(rf"[0-9{BLANK_MARKS}]+")
_ROW_BREAK = re.compile(r"[/;|\n\])]")
_WORD = re.compile(r"[^\s,\[(]+")


def checked_shape(shape: object) -> Shape:
    """(rows, columns), or one side for a square."""
    if isinstance(shape, Integral) and shape in (8, 15):
        side = math.isqrt(int(shape) + 1)
        raise ValueError(
            f"give the shape as (rows, columns): ({side}, {side}) for the {shape}-puzzle, "
            f"or ({shape}, {shape})"
        )
    sides = (shape, shape) if isinstance(shape, Integral) else shape
    if not isinstance(sides, tuple | list | np.ndarray) or len(sides) != 2:
        raise TypeError(f"shape must be (rows, columns), not {show(shape)}")
    rows, columns = checked_integer("rows", sides[0], 1), checked_integer("columns", sides[1], 1)
    if rows * columns > MAX_CELLS:
        raise ValueError(f"a {rows}x{columns} board is past the limit of {MAX_CELLS} cells")
    return rows, columns


def square_shape(cells: int) -> Shape:
    side = math.isqrt(cells)
    if side * side != cells:
        raise ValueError(f"{cells} tiles make no square; write the board in rows, or give a shape")
    return side, side


def read_board(board: object, what: str = "the board") -> tuple[bytes, Shape | None]:
    """The tiles, each once, and the shape if the board is written in rows."""
    if plain := _read_plain(board):
        return plain
    if not isinstance(board, str | list | tuple) and hasattr(board, "__array__"):
        board = array = np.asanyarray(board)
        if array.ndim == 3 and len(array) == 1:  # as `read_boards` gives it
            return read_board(array[0], what)
        if array.ndim == 3:
            raise ValueError(f"{what} is {len(array):,} boards; take one, or use solve_batch")
    rows = _text_rows(board, what) if isinstance(board, str) else _listed_rows(board, what)
    shape = None
    tiles = rows[0]
    if len(rows) > 1:
        shape = len(rows), len(tiles)
        for number, row in enumerate(rows):
            if len(row) != len(tiles):
                raise ValueError(
                    f"{what} has {len(tiles)} tiles in row 0, but {len(row)} in row {number}"
                )
        tiles = list(chain.from_iterable(rows))
    elif not isinstance(board, str) and _is_nested(board):
        shape = 1, len(tiles)
    return _checked_tiles(tiles, what), shape


def _read_plain(board: Any) -> tuple[bytes, Shape | None] | None:
    """The usual ways to write a good board, in few steps. None leaves it to the full reading."""
    kind, shape = type(board), None
    try:
        if kind is str and len(board) <= _MAX_PLAIN_TEXT:
            text = board.encode()
            shape = _shape_of_outline(text.translate(_OUTLINE))
            tiles = text.translate(_DIGITS, _SEPARATORS)
        elif kind is np.ndarray and 0 < board.ndim < 3 and board.dtype.kind in "iu":
            tiles = bytes(board.ravel().tolist()) if board.size <= MAX_CELLS else b""
            shape = board.shape if board.ndim == 2 else None
        elif (kind is tuple or kind is list) and len(board) <= MAX_CELLS:
            if board and type(board[0]) is kind and len(board) * len(board[0]) <= MAX_CELLS:
                shape = len(board), len(board[0])
                if any(type(row) is not kind or len(row) != shape[1] for row in board):
                    return None
                board = sum(board, kind())
            tiles = bytes(board)
            # bytes() reads True as 1, so the two tiles that a boolean could pass for are looked at.
            if type(board[tiles.index(0)]) is bool or type(board[tiles.index(1)]) is bool:
                return None
        else:
            return None
    except (TypeError, ValueError):
        return None
    return (tiles, shape) if tiles and not TILES[: len(tiles)].translate(None, tiles) else None


@lru_cache(maxsize=64)
def _shape_of_outline(outline: bytes) -> Shape | None:
    """For text with every digit made 0. Raises ValueError unless each digit is a tile."""
    rows = _text_rows(outline.decode(), "")
    size, digits = len(rows[0]), outline.translate(None, _SEPARATORS)
    if digits != b"0" * size * len(rows) or any(len(row) != size for row in rows):
        raise ValueError
    return (len(rows), size) if len(rows) > 1 else None


def board_of_shape(board: object, shape: Shape, what: str = "the board") -> bytes:
    return fitted(*read_board(board, what), shape, what)


def fitted(tiles: bytes, written: Shape | None, shape: Shape, what: str) -> bytes:
    if len(tiles) != shape[0] * shape[1] or written not in (None, shape):
        found = f"has {len(tiles)} tiles" if written is None else f"is {written[0]}x{written[1]}"
        raise ValueError(f"{what} {found}, but the puzzle is {shape[0]}x{shape[1]}")
    return tiles


def _is_nested(board: Any) -> bool:
    return len(board) > 0 and _is_row(board[0])


def _is_row(item: object) -> bool:
    return hasattr(item, "__len__") and not isinstance(item, str | bytes | dict | set)


def _text_rows(text: str, what: str) -> list[Sequence[Any]]:
    if len(text) > _MAX_TEXT:
        raise ValueError(f"{what} is past the limit of {MAX_CELLS} cells")
    if _BARE_DIGITS.fullmatch(text):
        return [text.encode().translate(_DIGITS)]
    rows = [words for row in _ROW_BREAK.split(text) if (words := _WORD.findall(row))]
    if all(len(row) == 1 and _BARE_DIGITS.fullmatch(row[0]) for row in rows):
        if len({len(row[0]) for row in rows}) > 1 and len(rows) > 10:
            return [[_tile_of_word(row[0], what)] for row in rows]  # a long single column
        return [row[0].encode().translate(_DIGITS) for row in rows] or [[]]
    try:
        return [[_TILE_OF_WORD[word] for word in row] for row in rows]
    except KeyError:
        return [[_tile_of_word(word, what) for word in row] for row in rows]


def _tile_of_word(word: str, what: str) -> int:
    if word in _TILE_OF_WORD:
        return _TILE_OF_WORD[word]
    if number := re.fullmatch(r"(-?[0-9]{1,20})(\.0*)?", word):
        return int(number[1])
    is_file = re.search(r"\.[a-z]{3,5}$", word)
    hint = "to read a file, use read_boards" if is_file else "the blank is 0, x, X, _ or a dot"
    raise ValueError(f"{what} has {show(word)}, which is not a tile; {hint}")


def _listed_rows(board: object, what: str) -> list[Sequence[Any]]:
    _refuse_masked([board], what)
    if isinstance(board, np.ndarray) and board.size <= MAX_CELLS:
        board = board.tolist()
    if not isinstance(board, list | tuple | Sequence | np.ndarray):
        raise TypeError(f"{what} must be text, a sequence or an array, not {show(board)}")
    if len(board) > MAX_CELLS or isinstance(board, np.ndarray):
        raise ValueError(f"{what} is past the limit of {MAX_CELLS} cells; for many use solve_batch")
    if not _is_nested(board):
        return [board]
    _refuse_masked(board, what)
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in board]
    for number, row in enumerate(rows):
        if not isinstance(row, Sequence) or not _is_row(row):
            raise TypeError(f"{what} is written in rows, but row {number} is {show(row)}")
        if len(row) * len(rows) > MAX_CELLS:
            raise ValueError(
                f"{what} is past the limit of {MAX_CELLS} cells; for many use solve_batch"
            )
    return rows


def _refuse_masked(parts: Iterable[object], what: str) -> None:
    if any(map(is_masked, parts)):
        raise ValueError(f"{what} has masked cells")


def _checked_tiles(tiles: Sequence[Any], what: str) -> bytes:
    cells = len(tiles)
    if plain := _read_plain(list(tiles)):
        return plain[0]
    if not 0 < cells <= MAX_CELLS:
        raise ValueError(f"{what} has {cells} tiles, and must have 1 to {MAX_CELLS}")
    numbers = [_checked_tile(tile, cell, cells, what) for cell, tile in enumerate(tiles)]
    if missing := set(range(cells)).difference(numbers):
        repeated = next(tile for tile in numbers if numbers.count(tile) > 1)
        raise ValueError(
            f"{what} has tile {repeated} more than once, and no tile {min(missing)}, "
            f"in its {cells} cells"
        )
    return bytes(numbers)


def _checked_tile(tile: Any, cell: int, cells: int, what: str) -> int:
    found = f"{what} has {show(tile)} in cell {cell}"
    if isinstance(tile, bool) or not isinstance(tile, Real):
        raise TypeError(f"{found}, which is not a tile")
    if not 0 <= tile < cells or tile != int(tile):  # type: ignore[call-overload, operator]
        hint = "; a whole board in digits must be text" if tile >= 10**7 else ""  # type: ignore[operator]
        raise ValueError(f"{found}, but its tiles are the whole numbers 0 to {cells - 1}{hint}")
    return int(tile)  # type: ignore[call-overload, no-any-return]


def listed(boards: object) -> Any:
    """A batch, or one board, as something that can be indexed and read twice."""
    if not isinstance(boards, str | bytes | np.ndarray) and hasattr(boards, "__array__"):
        boards = np.asanyarray(boards)  # iterating a DataFrame would give its column names
    if isinstance(boards, str | bytes | list | tuple | np.ndarray):
        if is_masked(boards):
            raise ValueError("the boards have masked cells")
        if not isinstance(boards, np.ndarray) or boards.ndim:
            return np.asarray(boards) if isinstance(boards, np.ndarray) else boards
    elif isinstance(boards, Iterable) and not isinstance(boards, Mapping):
        return list(boards)
    raise TypeError(f"boards must be an array or an iterable of boards, not {show(boards)}")


def is_one_board(boards: Any, shape: Shape | None) -> bool:
    """Whether the result of `listed` is one board, and not a batch."""
    if isinstance(boards, str | bytes):
        return True
    if not len(boards):
        return False
    if not _is_nested(boards):
        return not isinstance(boards[0], str | bytes)
    if getattr(boards[0], "ndim", 1) > 1 or _is_row(next(iter(boards[0]), None)):
        return False
    if shape is not None:
        return (len(boards), len(boards[0])) == shape
    # Rows of one board hold different tiles, while every board of a batch has a blank.
    cells = len(boards) * len(boards[0])
    if len(boards) == 1 or cells > MAX_CELLS:
        return False
    with suppress(TypeError, ValueError):
        return sorted(chain.from_iterable(boards)) == list(range(cells))
    return False


def board_array(boards: Any, shape: Shape) -> Boards:
    """A batch as rows of bytes. A row may still repeat a tile, which an engine finds faster."""
    cells = shape[0] * shape[1]
    if isinstance(boards, np.ndarray) and boards.dtype.kind in "iuf":
        if boards.shape[1:] in (shape, (cells,)):
            return _narrowed(boards, shape)
    elif (tiles := _packed_in_bulk(boards, shape)) is not None:
        return np.frombuffer(tiles, np.uint8).reshape(-1, cells)
    rows = (board_of_shape(board, shape, f"board {row}") for row, board in enumerate(boards))
    return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, cells)


def _narrowed(boards: NDArray[Any], shape: Shape) -> Boards:
    flat_shape = len(boards), shape[0] * shape[1]
    # Always a copy, since the engine trusts what it has checked while other threads run.
    if boards.dtype == np.uint8 and boards.size <= 65536:
        return np.array(boards, order="C").reshape(flat_shape)
    narrow = np.empty(boards.shape, np.uint8)
    # In blocks, so that the check reads what the cast has just brought into the cache,
    # and Ctrl-C gets through.
    block = 1 + 65536 // flat_shape[1]
    with np.errstate(invalid="ignore"):
        for begin in range(0, len(boards), block):
            wide, part = boards[begin : begin + block], narrow[begin : begin + block]
            part[...] = wide
            if wide.dtype != np.uint8 and (changed := part != wide).any():
                row = begin + int(np.nonzero(changed)[0][0])
                read_board(boards[row], f"board {row}")
    return narrow.reshape(flat_shape)


def _packed_in_bulk(boards: Any, shape: Shape) -> bytes | None:
    """The usual batches with no Python code for each board. None leaves it to `read_board`."""
    cells = shape[0] * shape[1]
    boards = boards.tolist() if isinstance(boards, np.ndarray) else boards
    kinds = set(map(type, boards))
    if kinds == {str}:
        return _packed_text(boards, shape)
    if kinds == {np.ndarray} and {board.dtype.kind for board in boards} <= {"i", "u"}:
        alike = {board.shape for board in boards} in ({shape}, {(cells,)})
        return _narrowed(np.array(boards), shape).tobytes() if alike else None
    if not kinds or not kinds <= {list, tuple}:
        return None
    width = cells
    if _is_nested(boards[0]) and set(map(len, boards)) == {shape[0]}:
        boards, width = list(chain.from_iterable(boards)), shape[1]
    with suppress(TypeError, ValueError):
        if set(map(len, boards)) == {width}:
            tiles = list(chain.from_iterable(boards))
            return None if bool in set(map(type, tiles)) else bytes(tiles)
    return None


def _packed_text(boards: list[str], shape: Shape) -> bytes | None:
    """Boards whose text differs from the first one's only in its numbers."""
    cells = shape[0] * shape[1]
    board_of_shape(boards[0], shape, "board 0")
    text = np.frombuffer("\0".join([*boards, ""]).encode(errors="replace"), np.uint8)
    digits = text - np.uint8(ord("0"))
    is_digit = digits < 10
    if cells <= 10:
        is_last, tiles = is_digit, digits[is_digit]
    else:
        if (is_digit[2:] & is_digit[1:-1] & is_digit[:-2]).any():
            return None
        is_last = is_digit & ~np.roll(is_digit, -1)
        tiles = (digits + 10 * np.roll(digits * is_digit, 1))[is_last]
    outline = np.where(is_last, np.uint8(ord("0")), text)[is_last | ~is_digit]
    if len(tiles) != len(boards) * cells or len(outline) % len(boards):
        return None
    outlines = outline.reshape(len(boards), -1)
    alike = (outlines == outlines[0]).all() and np.count_nonzero(outlines[0] == 0) == 1
    return tiles.tobytes() if alike else None
