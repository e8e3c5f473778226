"""Fields as labels and costs, and rows of plain numbers in bulk."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import EXACT_INTEGERS, checked_cost, show
from fastsearch.formats._source import Source

scanner: Any = None  # in a clone that is not built, Python reads every row
with suppress(ImportError):
    scanner = import_module("fastsearch.formats._scanner")

# The parts of a pattern, as the scanner numbers them.
INTEGER, AMOUNT = "\1\2"

FEWEST = 32
"""Rows that are worth a scan. After a miss, this many are read one by one before the next try."""

_NUMBER = re.compile(r"(?i)[-+]?(?:[.,]?[0-9][0-9.,]*+(?:e[-+]?[0-9]+)?|inf(?:inity)?)|nan")
_WHOLE = re.compile(r"(\d{1,18})(?:\.(\d{1,30}))?(?:[eE]\+([01]?[0-9]))?")
_INTEGERS = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,17})\n)*+")
_GROUPED = re.compile(r"\s*[1-9][0-9]{0,2}([.,][0-9]{3})+\s*")


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def whole_number(text: str) -> int | None:
    """From `8`, or from `8.0` or `8.00E+00`, which tables make of it."""
    if (number := _WHOLE.fullmatch(text)) is None:
        return None
    digits, decimals, exponent = number.groups("")
    whole, rest = divmod(int(digits + decimals) * 10 ** int(exponent or 0), 10 ** len(decimals))
    return whole if not rest and whole < 10**18 else None


def are_integers(texts: Sequence[str]) -> bool:
    """Whether each is an integer as Python writes it. `007` is a name."""
    joined = "\n".join(texts) + "\n"
    return joined.count("\n") == len(texts) and _INTEGERS.fullmatch(joined) is not None


def label_of(text: str) -> int | str:
    """An integer if it is written as one, or as a float that a table has made of one."""
    if text.isascii() and text[:1].isalpha():
        return text.strip()
    text = unicodedata.normalize("NFC", text.strip().replace("\xa0", " "))
    if are_integers([text]):
        return int(text)
    number = None if re.match("0[0-9]", text) else whole_number(text)
    return text if number is None else number


class Costs:
    """Gathers costs, in which a spreadsheet may have used decimal commas."""

    def __init__(self, source: Source, delimiter: str = "") -> None:
        self.parts: list[NDArray[Any]] = []
        self._source = source
        self._may_have_commas = delimiter == ";"
        self._first: dict[str, tuple[str, Any]] = {}  # the first cost with each mark, and its line
        self._decimal: set[str] = set()  # the marks that cannot be grouping thousands

    def add(self, texts: Sequence[str], lines: Sequence[int | None]) -> None:
        """Integers stay integers, so that a total that float64 would round is noticed."""
        joined = "\n".join(texts)
        for mark in {*".,"} - self._decimal:
            if mark in joined:
                marked = [cost for cost in zip(texts, lines, strict=True) if mark in cost[0]]
                self._first.setdefault(mark, marked[0])
                is_clear = mark == "." and not self._may_have_commas
                if is_clear or not all(_GROUPED.fullmatch(text) for text, _ in marked):
                    self._decimal.add(mark)
        if "," in joined:
            texts = [text if "." in text else text.replace(",", ".") for text in texts]
        if not re.search(r"[^0-9.,eE+\-\n ]", joined):
            with suppress(ValueError, OverflowError):
                kind = float if re.search("[.,eE]", joined) else int
                costs = np.fromiter(map(kind, texts), kind, len(texts))
                if ((costs >= 0) & (costs < EXACT_INTEGERS + (kind is int))).all():
                    self.parts.append(costs)
                    return
        self.parts.append(np.array(list(map(self._cost, texts, lines)), float))

    def _cost(self, text: str, line: int | None) -> float:
        text = text.strip()
        try:
            if "_" in text or len(text) > 400:
                raise ValueError
            value = int(text) if re.fullmatch(r"[-+]?[0-9]+", text) else float(text)
        except ValueError:
            found = f"is {show(text)}, which is not a number" if text else "is missing"
            raise self._source.error(f"the cost {found}", line) from None
        try:
            # Only the word means "no edge"; a number that overflows is a mistake.
            return checked_cost(value if "inf" in text.lower() else min(value, 1e308), "the cost")
        except ValueError as reason:
            raise self._source.error(reason, line) from None

    def finish(self) -> NDArray[Any]:
        """`12,5` is clear, while `1,250` may be a little more than one, or a lot more."""
        for mark in sorted(self._first.keys() - self._decimal):
            text, line = self._first[mark]
            raise self._source.error(
                f"the mark in the cost {show(text)} may be for decimals or for thousands; "
                "save the file with commas between columns, and no mark for thousands",
                line,
            )
        return np.concatenate(self.parts or [np.empty(0, np.int64)])


def scan_rows(
    text: bytes, start: int, fields: Sequence[str], delimiter: str
) -> tuple[NDArray[Any], int]:
    """The plain rows at `text[start:]`, and where they end.

    Each of the `fields` is a mark, which gives a column of the result, or text to be matched.
    """
    pattern = f"{(delimiter or ' ').join(fields)}\n".encode()
    table = np.empty(((len(text) - start) // len(pattern), sum(map(pattern.count, b"\1\2"))))
    count, end, has_floats = (
        scanner.scan_numbers(text, start, pattern, table) if scanner else (0, start, False)
    )
    return table[:count].astype(np.float64 if has_floats else np.int64), end


def take_plain_rows(
    source: Source, fields: Sequence[str], delimiter: str
) -> tuple[range, NDArray[Any]] | None:
    """The coming plain rows, with the numbers of their lines, unless they are too few."""
    first = source.number
    table, end = scan_rows(source.buffer, source.at, fields, delimiter)
    if len(table) < FEWEST:
        return None
    source.take_to(end, len(table))
    return range(first, source.number), table
