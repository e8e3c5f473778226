"""The text of one board as files have it, and what the readers of boards hand on."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from fastsearch._model.engine import Boards, Shape
from fastsearch._spaces.boards import BLANK_MARKS, fitted, read_board, square_shape
from fastsearch.formats._source import flag
from fastsearch.formats._tables import whole_number

_MAX_SHOWN = 2000


class Run(NamedTuple):
    """Boards that follow one another in a file."""

    shape: Shape
    boards: Boards
    ids: list[str] | None = None
    lines: Sequence[range] = ()  # in turn, the line on which each board ends, if that is known


class Fault(NamedTuple):
    """What stands in the place of a board, and is not one."""

    message: str
    text: str
    id: str | None = None


def fault(place: str, reason: object, text: str, id: str | None = None) -> Fault:
    hint = str(reason).replace("give a shape", f"give {flag('shape')}")
    return Fault(f"{place}: {hint}", text[:_MAX_SHOWN], id)


class Notice(NamedTuple):
    """Something that was passed over, which the user may want to know."""

    message: str


Item = Run | Fault | Notice


class Choices(NamedTuple):
    """What the user has said about a file of boards."""

    shape: Shape | None = None
    column: str | int | None = None
    header: bool | None = None


SEPARATORS = " \t,;|/:=()[]{}\"'\ufeff\x1a\0"
WORD = re.compile(rf"[^\s{re.escape(SEPARATORS)}\u2500-\u257f]+")
TILE = re.compile(rf"\d{{1,3}}(?:\.[0-9]*)?(?:[eE]\+0[0-2])?|[{BLANK_MARKS}]")
BARE_DIGITS = re.compile(rf"[0-9{BLANK_MARKS}]{{2,10}}")

_PLAIN = str.maketrans("{}", "[]") | dict.fromkeys(
    [*b"\"'\x1a\0", 0xFEFF, *range(0x2500, 0x2580)], " "
)
_NUMPY_NAMES = re.compile(r"np\.[a-z]+[0-9]+\(([0-9.]+)\)|array(?=\()|dtype=\w+")
_DIGIT_ROWS = re.compile(r"[ ,]+".join([rf"([0-9{BLANK_MARKS}]{{3}})"] * 3))
_STRAY_LETTER = re.compile(r"[A-DF-WYZa-df-wyz]")  # x is a blank, and e is in 8.0e+00
_LOST_ZERO = re.compile(r"[1-8]{8}")


@lru_cache(maxsize=1024)
def tile_of(word: str) -> int | None:
    """A spreadsheet may write `8.0` as `8,0`."""
    word = word.replace(",", ".")
    if not TILE.fullmatch(word):
        return None
    return 0 if word in BLANK_MARKS else whole_number(word.removesuffix("."))


def _plain_number(word: re.Match[str]) -> str:
    return word[0] if "+" not in word[0] or (tile := tile_of(word[0])) is None else str(tile)


def written_board(text: str) -> tuple[bytes, Shape | None]:
    """The tiles, and the shape if the text has rows."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN).strip()
    if "(" in text:
        text = _NUMPY_NAMES.sub(r"\1", text)
    if "+" in text:
        text = WORD.sub(_plain_number, text)
    if rows := _DIGIT_ROWS.fullmatch(text):
        text = "/".join(rows.groups())
    if _LOST_ZERO.fullmatch(text):
        raise ValueError("the board has no blank; a spreadsheet may have dropped a leading 0")
    tiles, shape = read_board(text)
    # Semicolons and bars part the cells of a row as often as they part rows.
    return tiles, None if shape and shape[1] == 1 and "/" not in text else shape


def possible_board(text: str, least_cells: int) -> tuple[bytes, Shape | None] | None:
    """What `written_board` gives, or None. Most text is ruled out before a message is made."""
    is_short = text.isascii() and len(text) - text.count(" ") < least_cells
    is_hopeless = is_short or (_STRAY_LETTER.search(text) and not _NUMPY_NAMES.search(text))
    try:
        board = None if is_hopeless else written_board(text)
    except ValueError:
        return None
    return board if board and len(board[0]) >= least_cells else None


def shaped_board(text: str, shape: Shape | None) -> tuple[bytes, Shape]:
    try:
        tiles, written = written_board(text)
    except ValueError:
        # With a tile too few or too many, that is the cause, and not which tiles there are.
        words = WORD.findall(text)
        if not words:
            raise ValueError("there is no board") from None
        if len(words) > 3 and all(map(TILE.fullmatch, words)) and shape is not None:
            fitted(bytes(len(words)), None, shape, "the board")
        raise
    if len(tiles) == 1 and shape is None:
        raise ValueError("one tile is no board")
    shape = shape or written or square_shape(len(tiles))
    return fitted(tiles, written, shape, "the board"), shape


def count_tiles(text: str) -> int:
    """About how many tiles the text holds, whether or not they make a board."""
    words = WORD.findall(text)
    longest = max((len(word) for word in words if _is_mostly_digits(word)), default=0)
    return max(longest, sum(TILE.fullmatch(word) is not None for word in words))


def _is_mostly_digits(word: str) -> bool:
    return len(word) >= 5 and sum(map(str.isdigit, word)) >= len(word) - 1


_SIZE = re.compile(
    r"\W*+(?:(?:size|n)\W*+)?([0-9]{1,9})(?:[\s,;x\xd7]++([0-9]{1,3}))?\W*+", re.IGNORECASE
)


def stated_size(text: str) -> Shape | None:
    """From `3`, `3 4`, `3x4` or `size: 3`."""
    size = _SIZE.fullmatch(text)
    return size and (int(size[1]), int(size[2] or size[1]))
