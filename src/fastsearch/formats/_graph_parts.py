"""What the readers of graphs share: their limits, and labels and costs from text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import EXACT_INTEGERS, checked_cost, show
from fastsearch.formats._source import Source, flag
from fastsearch.formats._tables import name_words, whole_number

MAX_NODES = 200_000_000
MAX_EDGES = 500_000_000

_COST_NAMES = ("weight", "cost", "length", "distance", "dist")

AUTO = "auto"
"""As the `weight`, leaves the choice of the costs to the file."""

_NOT_COSTS = frozenset({"", "id", "key", "index", "osmid", "label", "name", "0"})
_NAMING = re.compile(r"(.* )?(id|key|index|osmid|name)|unnamed 0")
_DIGIT = re.compile(r"\d")
_QUANTITY = re.compile(r"^[^\w\n]{0,4}\d", re.MULTILINE)
_INTEGER = r"(?:0|-?[1-9][0-9]{0,17})"
_INTEGERS = re.compile(rf"(?:{_INTEGER}\n)*+")
_GROUPED = re.compile(r"\s*[1-9][0-9]{0,2}([.,][0-9]{3})+\s*")
_ODD_NUMBER = re.compile(r"[^0-9.eE+\-\n ]")


class Network(NamedTuple):
    """A graph as a file has it."""

    tails: NDArray[Any]
    heads: NDArray[Any]
    costs: NDArray[Any] | None
    directed: bool | None  # None if the file does not say
    labels: list[Any] | range | None = None  # if a list, the ends are indices into it
    positions: NDArray[np.float64] | None = None
    cost_name: str | None = None  # of the column or attribute, if it has one


def check_size(source: Source, nodes: int, edges: int, line: int | None = None) -> None:
    for count, limit, what in (nodes, MAX_NODES, "nodes"), (edges, MAX_EDGES, "edges"):
        if count > limit:
            raise source.error(f"{count:,} {what} are past the limit of {limit:,}", line)


def are_integers(texts: Sequence[str]) -> bool:
    """Whether each is an integer as Python writes it. `007` is a name."""
    joined = "\n".join(texts) + "\n"
    return joined.count("\n") == len(texts) and _INTEGERS.fullmatch(joined) is not None


def label_of(text: str) -> int | str:
    """An integer if it is written as one, or as a float that a table has made of one."""
    text = unicodedata.normalize("NFC", text.strip().replace("\xa0", " "))
    if are_integers([text]):
        return int(text)
    number = None if re.match("0[0-9]", text) else whole_number(text)
    return text if number is None else number


def parsed_costs(source: Source, texts: Sequence[str], line_of: Callable[[int], int]) -> Any:
    """Integers stay integers, so that a total that float64 would round is noticed."""
    joined = "\n".join(texts)
    if not _ODD_NUMBER.search(joined):
        with suppress(ValueError, OverflowError):
            kind = float if re.search("[.eE]", joined) else int
            costs = np.fromiter(map(kind, texts), kind, len(texts))
            if ((costs >= 0) & (costs < EXACT_INTEGERS + (kind is int))).all():
                return costs
    return np.array([_cost(source, text, line_of(at)) for at, text in enumerate(texts)], float)


class Costs:
    """Reads costs from a table, in which a spreadsheet may have used decimal commas."""

    def __init__(self, source: Source, delimiter: str) -> None:
        self._source = source
        self._may_have_commas = delimiter == ";"
        self._parts: list[NDArray[Any]] = []
        self._first: dict[str, tuple[str, int]] = {}  # the first cost with each mark, and its line
        self._decimal: set[str] = set()  # the marks that cannot be grouping thousands

    def add(self, texts: list[str], numbers: Sequence[int]) -> None:
        joined = "\n".join(texts)
        for mark in {*".,"} - self._decimal:
            if mark in joined:
                marked = [cost for cost in zip(texts, numbers, strict=True) if mark in cost[0]]
                self._first.setdefault(mark, marked[0])
                is_clear = mark == "." and not self._may_have_commas
                if is_clear or not all(_GROUPED.fullmatch(text) for text, _ in marked):
                    self._decimal.add(mark)
        if "," in joined:
            texts = [text if "." in text else text.replace(",", ".") for text in texts]
        self._parts.append(parsed_costs(self._source, texts, numbers.__getitem__))

    def add_numbers(self, costs: NDArray[Any]) -> None:
        self._parts.append(costs)

    def finish(self) -> NDArray[Any]:
        """`12,5` is clear, while `1,250` may be a little more than one, or a lot more."""
        for mark in sorted(self._first.keys() - self._decimal):
            text, number = self._first[mark]
            raise self._source.error(
                f"the mark in the cost {show(text)} may be for decimals or for thousands; "
                "save the file with commas between columns, and no mark for thousands",
                number,
            )
        return np.concatenate(self._parts)


def _cost(source: Source, text: str, line: int) -> float:
    text = text.strip()
    try:
        if "_" in text or len(text) > 400:
            raise ValueError
        value = int(text) if re.fullmatch(r"[-+]?[0-9]+", text) else float(text)
    except ValueError:
        found = f"is {show(text)}, which is not a number" if text else "is missing"
        raise source.error(f"the cost {found}", line) from None
    try:
        # Only the word means "no edge"; a number that overflows is a mistake.
        return checked_cost(value if "inf" in text.lower() else min(value, 1e308), "the cost")
    except ValueError as reason:
        raise source.error(str(reason), line) from None


def names_costs(name: str) -> bool:
    return not set(name_words(name)).isdisjoint(_COST_NAMES)


def cost_column(source: Source, weight: str, names: list[str], numeric: list[str]) -> str | None:
    """Which of the `names` has the costs. Those that are `numeric` could, if none says so."""
    plain = {name: name_words(name) for name in names}
    if weight != AUTO:
        found = [name for name in names if name == weight]
        found = found or [name for name in names if plain[name] == name_words(weight)]
        if not found:
            there = f"they have {show(names)}" if names else "they have nothing but their ends"
            raise source.error(f"the edges have no {show(weight)}; {there}")
        return found[0]
    exact = [name for name in names if plain[name] == ["weight"]]
    likely = [name for name in names if names_costs(name)]
    found = (
        exact or likely or [name for name in numeric if "".join(plain[name][-1:]) not in _NOT_COSTS]
    )
    if len(found) > 1:
        raise source.error(_either(*found[:2]))
    return found[0] if found else None


def _either(first: str, second: str) -> str:
    choice = flag("edge-weight", "weight")
    return f"the costs may be {show(first)} or {show(second)}; say which with {choice}"


def sign_of_costs(name: str, chosen: str | None) -> re.Pattern[str] | None:
    """What would show that a column which was passed over for `chosen` may have the costs."""
    words = name_words(name)
    if _NAMING.fullmatch(" ".join(words)):
        return None
    if chosen is None:
        return _DIGIT
    return None if names_costs(chosen) or words[-1:] == ["label"] else _QUANTITY


def unread_costs(name: str, text: str, chosen: str | None) -> str:
    """Why a file with a `sign_of_costs` is refused."""
    if chosen is not None:
        return _either(name, chosen)
    return (
        f"{show(name)} has {show(text.strip())}, which may be meant as a cost; if so, write plain "
        f"numbers there and name it with {flag('edge-weight', 'weight')}, "
        "or else give --unweighted (weight=None in Python)"
    )
