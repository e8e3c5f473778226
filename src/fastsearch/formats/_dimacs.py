"""Graphs in the shortest-path format of the 9th DIMACS Challenge."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._graph_parts import Network, check_size, parsed_costs
from fastsearch.formats._plain_rows import FEWEST, INTEGER, PlainRows
from fastsearch.formats._source import Source
from fastsearch.formats._tables import is_comment, is_empty

MAX_LONE_NODES = 1_000_000
"""How many nodes a `p` line may claim beyond two for each arc."""

_PROBLEM = re.compile(r"\s*p\s+\w+\s+([0-9]{1,30})\s+([0-9]{1,30})\s*", re.IGNORECASE)
_ARC = re.compile(r"\s*a\s+([0-9]{1,18})\s+([0-9]{1,18})\s+(\S+)\s*", re.IGNORECASE)
_PLAIN_ARCS = PlainRows(["a", INTEGER, INTEGER, INTEGER], " ")


def is_dimacs(source: Source, rows: list[str]) -> bool:
    """A list of edges may have nodes named a and c too, but not in rows like these."""
    comments = sum(row.lstrip()[:2].lower() in ("c ", "c\t", "c") for row in rows)
    arcs = sum(_ARC.fullmatch(row) is not None for row in rows)
    is_all_comments = comments == len(rows) and source.name.lower().endswith(".gr")
    return is_all_comments or any(map(_PROBLEM.fullmatch, rows)) or 2 * arcs > len(rows) - comments


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.claim: tuple[int, int, int] | None = None  # nodes, arcs, and the line that says so
        self.parts: list[tuple[NDArray[Any], NDArray[Any]]] = []  # ends and costs
        self.arcs = 0

    def read_some(self) -> None:
        if plain := _PLAIN_ARCS.take(self.source):
            lines, table = plain
            self._add(table[:, :2], table[:, 2], lines)
            return
        ends, costs, numbers = [], [], []
        for at, line in self.source.lines(FEWEST):
            if arc := _ARC.fullmatch(line):
                ends.append((int(arc[1]), int(arc[2])))
                costs.append(arc[3])
                numbers.append(at)
            else:
                self._read_other(at, line, bool(numbers))
        if numbers:
            parsed = parsed_costs(self.source, costs, numbers.__getitem__)
            self._add(np.array(ends, np.int64), parsed, numbers)

    def _read_other(self, number: int, line: str, after_arcs: bool) -> None:
        problem = _PROBLEM.fullmatch(line)
        is_first = self.claim is None and not self.arcs and not after_arcs
        if problem and is_first:
            nodes, arcs = map(int, problem.groups())
            check_size(self.source, nodes, arcs, number)
            if nodes > 2 * arcs + MAX_LONE_NODES:
                reason = f"the nodes that no arc touches are past the limit of {MAX_LONE_NODES:,}"
                raise self.source.error(reason, number)
            self.claim = nodes, arcs, number
        elif problem:
            raise self.source.error("a p line must come once, before the arcs", number)
        elif not (line.lstrip()[:1] in "cC" or is_empty(line) or is_comment(line)):
            is_title = is_first and not re.match(r"\s*[ap]\s|[\s0-9]*$", line, re.IGNORECASE)
            if not is_title:
                reason = f"{show(line)} is not 'a FROM TO COST', 'p sp NODES ARCS' or a comment"
                raise self.source.error(reason, number)

    def _add(self, ends: NDArray[Any], costs: NDArray[Any], numbers: Any) -> None:
        self.arcs += len(ends)
        check_size(self.source, 0, self.arcs)
        if self.claim is not None and ends.max() > self.claim[0]:
            row = int(ends.max(axis=1).argmax())
            reason = f"node {ends.max()} is past the {self.claim[0]} that the p line gives"
            raise self.source.error(reason, numbers[row])
        self.parts.append((ends, costs))


def read_dimacs(source: Source) -> Network:
    reader = _Reader(source)
    while source.has_more():
        reader.read_some()
    if reader.claim is None and not reader.arcs:
        raise source.error("there are no arcs in it")
    empty = np.empty((0, 2), np.int64), np.empty(0, np.int64)
    ends, costs = map(np.concatenate, zip(empty, *reader.parts, strict=True))
    labels = None
    if reader.claim is not None:
        nodes, arcs, number = reader.claim
        if arcs != reader.arcs:
            raise source.error(f"this gives {arcs:,} arcs, but there are {reader.arcs:,}", number)
        first = min(1, int(ends.min(initial=1)))
        labels = range(first, first + nodes)
    return Network(ends[:, 0], ends[:, 1], costs, True, labels)
