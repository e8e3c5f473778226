"""Graphs in the shortest-path format of the 9th DIMACS Challenge."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._network import Network, check_size
from fastsearch.formats._rows import is_comment, is_empty
from fastsearch.formats._source import Source
from fastsearch.formats._values import FEWEST, INTEGER, Costs, take_plain_rows

_PROBLEM = re.compile(r"(?i)\s*p\s+\w+\s+([0-9]{1,30})\s+([0-9]{1,30})\s*")
_ARC = re.compile(r"(?i)\s*a\s+([0-9]{1,18})\s+([0-9]{1,18})\s+(\S+)\s*")


def is_dimacs(source: Source, rows: list[str]) -> bool:
    """A list of edges may have nodes named a and c too, but not in rows like these."""
    comments = sum(row.lstrip()[:2].lower() in ("c ", "c\t", "c") for row in rows)
    arcs = sum(_ARC.fullmatch(row) is not None for row in rows)
    is_all_comments = comments == len(rows) and source.name.lower().endswith((".gr", ".gr.gz"))
    has_problem = any(_PROBLEM.fullmatch(row) for row in rows)
    return is_all_comments or has_problem or 2 * arcs > len(rows) - comments


def read_dimacs(source: Source) -> Network:
    parts, costs, arcs = [np.empty((0, 2), np.int64)], Costs(source), 0
    claim: tuple[int, int, int] | None = None  # nodes, arcs, and the line that says so
    while source.has_more():
        lines: Sequence[int]
        ends: NDArray[Any]
        if plain := take_plain_rows(source, ["a", INTEGER, INTEGER, INTEGER], " "):
            lines, ends = plain[0], plain[1][:, :2]
            costs.parts.append(plain[1][:, 2])
        else:
            found: dict[int, re.Match[str]] = {}
            for number, line in source.lines(FEWEST):
                is_first = claim is None and not arcs and not found
                if arc := _ARC.fullmatch(line):
                    found[number] = arc
                elif is_first and (problem := _PROBLEM.fullmatch(line)):
                    claim = int(problem[1]), int(problem[2]), number
                    check_size(source, *claim)
                elif line.lstrip()[:1] in "cC" or is_empty(line) or is_comment(line):
                    continue
                elif is_first and not re.match(r"(?i)\s*[ap]\s|[\s0-9]*$", line):
                    source.skip(number, line, "a title")
                else:
                    reason = "is not 'a FROM TO COST', a comment, or the one 'p sp NODES ARCS'"
                    raise source.error(f"{show(line)} {reason}", number)
            lines = list(found)
            ends = np.array([(int(arc[1]), int(arc[2])) for arc in found.values()], np.int64)
            costs.add([arc[3] for arc in found.values()], lines)
        if claim is not None and ends.max(initial=0) > claim[0]:
            reason = f"node {ends.max()} is past the {claim[0]} that the p line gives"
            raise source.error(reason, lines[int(ends.argmax()) // 2])
        parts.append(ends.reshape(-1, 2))
        check_size(source, 0, arcs := arcs + len(ends))
    ends, labels = np.concatenate(parts), None
    if claim is not None:
        if claim[1] != arcs:
            raise source.error(f"this gives {claim[1]:,} arcs, but there are {arcs:,}", claim[2])
        first = min(1, int(ends.min(initial=1)))
        labels = range(first, first + claim[0])
    elif not arcs:
        raise source.error("there are no arcs in it")
    return Network(ends[:, 0], ends[:, 1], costs.finish(), True, labels)
