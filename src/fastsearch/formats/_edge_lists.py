"""Graphs as tables of edges."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._graph_parts import (
    AUTO,
    Costs,
    Network,
    are_integers,
    check_size,
    cost_column,
    label_of,
    sign_of_costs,
    unread_costs,
)
from fastsearch.formats._pairs import Pairs, is_number, next_fields, settle_pairs
from fastsearch.formats._plain_rows import AMOUNT, FEWEST, INTEGER, PlainRows
from fastsearch.formats._source import Source

_LEAST_REACH = 1 << 14  # bytes


class _Table:
    """Takes many rows at a time: their line numbers, and the `wanted` columns."""

    def __init__(self, source: Source, pairs: Pairs, wanted: list[int], width: int) -> None:
        self._source, self._pairs, self._wanted, self._width = source, pairs, wanted, width
        self._delimiter = pairs.delimiter or " "
        mark = re.escape(self._delimiter)
        field = rf"[^{mark}\s\"#%`/{{]"
        field += rf"[^{mark}\n\"]*+" if pairs.delimiter else "++"
        header = re.escape(self._delimiter.join(pairs.names) + "\n")
        self._regular = re.compile(
            rf"(?:(?!{header})(?=\w){field}(?:{mark}{field}){{{width - 1}}}\n)*+"
        )
        self._reach = _LEAST_REACH

    def take(self) -> tuple[Sequence[int], list[list[str]]]:
        source, width = self._source, self._width
        ahead = source.buffer[source.at : source.at + self._reach]
        text = self._regular.match(ahead.decode(errors="surrogateescape"))[0]  # type: ignore[index]
        self._reach = _LEAST_REACH + 2 * len(text)  # so that looking ahead in vain costs little
        if text.count("\n") >= FEWEST:
            first = source.number
            source.take_to(source.at + len(text.encode(errors="surrogateescape")))
            cells = text[:-1].replace("\n", self._delimiter).split(self._delimiter)
            return range(first, source.number), [cells[column::width] for column in self._wanted]
        rows = []
        for number, fields in filter(
            None, (next_fields(source, self._pairs) for _ in range(FEWEST))
        ):
            if len(fields) > width:
                reason = f"the row has {len(fields)} columns, but those before it have {width}"
                raise source.error(reason, number)
            if fields:
                rows.append((number, fields + [""] * (width - len(fields))))
        columns = [[fields[at] for _, fields in rows] for at in self._wanted]
        return [number for number, _ in rows], columns


class _Ends:
    """The two ends of each edge in turn: the labels while all are integers, and then indices."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._parts: list[NDArray[Any]] = []
        self._index_of: defaultdict[str, int] = defaultdict(count().__next__)
        self.edges = 0

    def add_integers(self, ends: NDArray[np.int64]) -> None:
        if self._index_of:
            self.add(list(map(str, ends.tolist())))
        else:
            self._keep(ends)

    def add(self, names: list[str]) -> None:
        if not self._index_of:
            if not names or are_integers(names):
                self._keep(np.fromiter(map(int, names), np.int64, len(names)))
                return
            self._parts = [self._indices(list(map(str, part.tolist()))) for part in self._parts]
        self._keep(self._indices(names))

    def _indices(self, names: list[str]) -> NDArray[np.uint32]:
        return np.fromiter(map(self._index_of.__getitem__, names), np.uint32, len(names))

    def _keep(self, part: NDArray[Any]) -> None:
        self._parts.append(part)
        self.edges += len(part) // 2
        check_size(self._source, len(self._index_of), self.edges)

    def finish(self) -> tuple[NDArray[Any], list[Any] | None]:
        """The ends, and the labels if those are indices."""
        source, texts = self._source, list(self._index_of)
        if not self.edges:
            raise source.error("there are no edges in it")
        source.checked_text("\n".join(texts))
        if tagged := re.search(r"^[#%].*", "\n".join(texts), re.MULTILINE):
            raise source.error(
                f"the node {show(tagged[0])} starts as a comment does, "
                "so its own rows would be skipped"
            )
        return np.concatenate(self._parts), list(map(label_of, texts)) or None


def _cost_index(source: Source, pairs: Pairs, weight: str | None, width: int) -> int | None:
    others = [index for index in range(width) if index not in (pairs.tail, pairs.head)]
    names = {pairs.name(index): index for index in reversed(others)}
    if weight is None:
        return None
    if not pairs.names and weight == AUTO and len(others) == 1:
        return others[0]
    numeric = [
        name
        for name, index in reversed(names.items())
        if any(is_number(fields[index]) for fields in pairs.rows if index < len(fields))
    ]
    chosen = cost_column(source, weight, list(reversed(names)), numeric)
    return None if chosen is None else names[chosen]


def _doubts(pairs: Pairs, cost: int | None, width: int) -> dict[int, re.Pattern[str]]:
    """The unused columns that may yet turn out to have the costs, and what would show it."""
    used = {pairs.tail, pairs.head, cost, None if pairs.name(0) else 0}  # 0 is pandas' index
    chosen = None if cost is None else pairs.name(cost)
    signs = {at: sign_of_costs(pairs.name(at), chosen) for at in range(width) if at not in used}
    return {at: sign for at, sign in signs.items() if sign}


def _plain_rows(pairs: Pairs, cost: int | None, width: int) -> PlainRows | None:
    if pairs.names and all(map(is_number, pairs.names)):
        return None  # a repeated header would pass for an edge
    # Between semicolons, a point may mark thousands.
    fields = [AMOUNT if at == cost and pairs.delimiter != ";" else INTEGER for at in range(width)]
    return PlainRows(fields, pairs.delimiter)


def read_edge_list(source: Source, weight: str | None, header: bool | None) -> Network:
    pairs = settle_pairs(source, header)
    widths = Counter(map(len, pairs.rows))
    width = max(len(pairs.names) or max(widths, key=widths.__getitem__), pairs.head + 1)
    cost = _cost_index(source, pairs, weight, width)
    # Gephi says in a column whether each edge is directed.
    kind = next((at for at, name in enumerate(pairs.names) if name.lower() == "type"), None)
    wanted = [pairs.tail, pairs.head, *(index for index in (cost, kind) if index is not None)]
    chosen = None if cost is None else pairs.name(cost)
    doubts = _doubts(pairs, cost, width) if weight == AUTO else {}
    wanted[2:2] = doubts
    table = _Table(source, pairs, wanted, width)
    plain = None if doubts or kind is not None else _plain_rows(pairs, cost, width)
    ends, costs = _Ends(source), Costs(source, pairs.delimiter)
    kinds: set[str] = set()
    while source.has_more():
        if plain and (taken := plain.take(source)):
            _, rows = taken
            ends.add_integers(rows[:, wanted[:2]].astype(np.int64, order="C").ravel())
            if cost is not None:
                costs.add_numbers(rows[:, cost].copy())
            continue
        numbers, (tails, heads, *rest) = table.take()
        names = list(chain.from_iterable(zip(tails, heads, strict=True)))
        if "" in names:
            raise source.error("an edge needs two nodes", numbers[names.index("") // 2])
        for column, sign in doubts.items():
            if sign.search("\n".join(values := rest.pop(0))):
                at = next(at for at, value in enumerate(values) if sign.search(value))
                name = pairs.name(column) or str(column + 1)
                raise source.error(unread_costs(name, values[at], chosen), numbers[at])
        ends.add(names)
        if cost is not None:
            costs.add(rest[0], numbers)
        kinds.update(map(str.lower, set(rest[-1])) if kind is not None else ())
    both, labels = ends.finish()
    directed = {"directed": True, "undirected": False}.get(kinds.pop()) if len(kinds) == 1 else None
    found = None if cost is None else costs.finish()
    cost_name = chosen if pairs.names else None
    return Network(both[::2], both[1::2], found, directed, labels, cost_name=cost_name)
