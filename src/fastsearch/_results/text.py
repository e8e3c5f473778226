"""States and numbers as short text. Nothing in a user's label can act on a terminal."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from fastsearch._model.engine import Shape
from fastsearch._model.values import EXACT_INTEGERS

LONGEST_LABEL = 80
GAP = "  "
"""Between the columns of a table."""


def printable(text: str) -> str:
    """With control characters, line breaks among them, written as escapes."""
    if text.isprintable():
        return text
    return "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in text)


def screen_width(text: str) -> int:
    """How many columns of a terminal it takes."""
    if text.isascii():
        return len(text)
    spacing = (mark for mark in text if not unicodedata.combining(mark))
    return sum(1 + (unicodedata.east_asian_width(mark) in "WF") for mark in spacing)


def aligned(cells: Iterable[str], widths: Iterable[int], to_right: Iterable[bool]) -> str:
    """One line of a table."""
    padded = []
    for text, width, is_right in zip(cells, widths, to_right, strict=True):
        padding = " " * (width - screen_width(text))
        padded.append(padding + text if is_right else text + padding)
    return GAP.join(padded).rstrip()


def number(value: float) -> str:
    """A whole number in full, and any other to six digits, or to two decimals if that is more."""
    if abs(value) < EXACT_INTEGERS and (value == int(value) or abs(value) >= 1e4):
        return f"{value:.2f}".removesuffix(".00")
    return f"{value:.6g}"


def numbers(*values: float) -> list[str]:
    """With all their digits, if fewer would hide the difference between the first two."""
    short = list(map(number, values))
    return short if short[0] != short[1] else [repr(float(value)) for value in values]


def label(state: Any, shape: Shape | None = None) -> str:
    """As in `A`, `(2,3)` or, given the shape of a board, `283/164/705`."""
    if shape is not None:
        return board_text(state, shape).replace(" ", "" if len(state) <= 10 else ",")
    text = _plain(state)
    if len(text) > LONGEST_LABEL:
        text = text[: LONGEST_LABEL - 3] + "..."
    return printable(text)


def word(state: Any, shape: Shape | None = None) -> str:
    """A label for a list that spaces divide: in quotes if it could pass for two, or for none."""
    text = label(state, shape)
    return f"'{text}'" if isinstance(state, str) and (" " in text or not text) else text


def _plain(state: Any) -> str:
    if type(state) is tuple:
        return f"({','.join(map(_plain, state[:LONGEST_LABEL]))})"
    return str(state.item() if isinstance(state, np.generic) else state)


def heuristic_name(heuristic: object) -> str:
    if heuristic is None or isinstance(heuristic, str):
        return label(heuristic or "default")
    if isinstance(heuristic, Mapping):
        return "table"
    return label(getattr(heuristic, "__name__", type(heuristic).__name__)).strip("<>")


def route(path: Sequence[Any], most: int | None) -> list[str]:
    """The labels of a path, less the middle of one that has more than `most`."""
    return ["..." if at is None else word(path[at]) for at in ends(len(path), most)]


def ends(count: int, most: int | None) -> Sequence[int | None]:
    """The indices of up to `most` items from the two ends, with None for a gap between them."""
    if most is None or count <= most:
        return range(count)
    last = (most + 1) // 3
    return [*range(most - last), None, *range(count - last, count)]


def shortened(moves: Any, most: int = 60) -> Any:
    """A string or a list, less its middle if it has more than `most` moves."""
    kept, gap = max(most // 3, 1), "..." if isinstance(moves, str) else ["..."]
    return moves if len(moves) <= most else moves[:kept] + gap + moves[-kept:]


def board_text(tiles: Iterable[int], shape: Shape) -> str:
    """As in `"2 8 3/1 6 4/7 0 5"`."""
    words = list(map(str, tiles))
    return "/".join(" ".join(words[at : at + shape[1]]) for at in range(0, len(words), shape[1]))
