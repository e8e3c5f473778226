"""Graphs and queries in the shortest-path formats of the 9th DIMACS Challenge."""

import re
from collections.abc import Iterator

import numpy as np

from fastsearch._model.values import show
from fastsearch.formats._network import Network, check_size
from fastsearch.formats._rows import is_comment, is_empty
from fastsearch.formats._source import Source
from fastsearch.formats._tables import FEWEST, OddRow, Rows, take_plain_rows, whole_table
from fastsearch.formats._values import INTEGER, costs_of

ARC, QUERY = "a FROM TO COST", "q START GOAL"

_PROBLEM = re.compile(r"(?i)\s*p\s+(?:\w+\s+([0-9]{1,30})|aux\s+sp\s+p2p)\s+([0-9]{1,30})\s*")


def _pattern(form: str) -> re.Pattern[str]:
    cost = r"\s+(\S+)" * (form == ARC)
    return re.compile(rf"(?i)\s*({form[0]})\s+0*([0-9]{{1,18}})\s+0*([0-9]{{1,18}}){cost}\s*")


def is_dimacs(rows: list[str], form: str) -> bool:
    """A table may have nodes named a, c and q too, but not in rows like these."""
    rows = [row for row in rows if not re.match(r"(?i)\s*c(\s|$)", row)]
    count = sum(_pattern(form).fullmatch(row) is not None for row in rows)
    return any(map(_PROBLEM.fullmatch, rows)) or 2 * count > len(rows)


def dimacs_rows(source: Source, form: str) -> Iterator[Rows | OddRow]:
    """Any line that is neither of that `form` nor a comment is odd."""
    pattern, marks = _pattern(form), [form[0], *[INTEGER] * form.count(" ")]
    while source.has_more():
        if rows := take_plain_rows(source, marks, " "):
            yield rows
            continue
        for number, line in source.lines(FEWEST):
            if found := pattern.fullmatch(line):
                yield Rows([number], [[field] for field in found.groups()])
            elif not (line.lstrip()[:1] in "cC" or is_empty(line) or is_comment(line)):
                yield OddRow(number, [line], f"{show(line)} is not '{form}' or a comment")


def claim(row: OddRow) -> tuple[int, int] | None:
    """How many nodes, and arcs or queries, there are, if this is the `p` line."""
    problem = _PROBLEM.fullmatch(row.fields[0])
    return problem and (int(problem[1] or 0), int(problem[2]))


def read_dimacs(source: Source) -> Network:
    (tails, heads, texts), line_of, odd = whole_table(source, dimacs_rows(source, ARC), 3)
    ends, labels = np.array([tails, heads], np.int64), None
    for row in odd:
        is_above = labels is None and (not len(tails) or row.line < (line_of(0) or 0))
        if is_above and (counts := claim(row)):
            check_size(source, *counts, row.line)
            first = min(1, int(ends.min(initial=1)))
            labels, arcs, line = range(first, first + counts[0]), counts[1], row.line
        elif is_above and not re.match(r"(?i)\s*[ap]\s|[\s0-9]*$", row.fields[0]):
            source.skip(row.line, row.fields[0], "a title")
        else:
            raise source.error(row.reason, row.line)
    if labels is None and not len(tails):
        raise source.error("there are no arcs in it")
    if labels is not None and arcs != len(tails):
        raise source.error(f"this gives {arcs:,} arcs, but there are {len(tails):,}", line)
    if labels is not None and ends.max(initial=0) > len(labels):
        reason = f"node {ends.max()} is past the {len(labels)} that the p line gives"
        raise source.error(reason, line_of(int(ends.max(axis=0).argmax())))
    return Network(ends[0], ends[1], costs_of(source, texts, line_of), True, labels)
