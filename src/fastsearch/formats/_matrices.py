"""Graphs as adjacency matrices."""

import re

import numpy as np

from fastsearch.formats._network import GraphChoices, Network
from fastsearch.formats._rows import HEADER_FLAGS, SAMPLE_ROWS, is_empty
from fastsearch.formats._source import Source
from fastsearch.formats._tables import Table
from fastsearch.formats._values import costs_of, is_number, label_of

_NO_EDGE = re.compile(r"(?i)(?:-?0+|-1)(?:[.,]0*)?(?:e\+?0+)?|-|inf(?:inity)?|x")


def is_matrix(table: Table) -> bool:
    """Whether the first rows look more like a matrix than like edges."""
    width, firsts = table.width, [fields[0] for fields in table.rows]
    rows = [fields for fields in table.rows if len(fields) == width]
    is_square = width > 2 and min(width, SAMPLE_ROWS - 1) <= len(rows) <= width
    diagonal = " ".join({fields[at] for at, fields in enumerate(rows[:width])})
    is_hollow = _NO_EDGE.fullmatch(diagonal) or re.fullmatch("9{3,}", diagonal)
    is_labelled = len(firsts) > 1 and table.names[1 - width :][: len(firsts)] == firsts
    return is_labelled or (is_square and bool(is_hollow or (width > 4 and not table.names)))


def read_matrix(source: Source, choices: GraphChoices) -> Network:
    table = Table(source, lambda *_: False, False, choices.delimiter)
    lines = [
        (at, line) for at, line in source.lines() if not (is_empty(line) or table.is_comment(line))
    ]
    rows = [(at, table.split(line, table.delimiter)) for at, line in lines]
    while rows and len(rows[0][1]) < table.width - 1:
        source.skip(*lines[-len(rows)], "a title")
        del rows[0]
    top = rows[0][1] if rows else []
    is_plain = len(top) == table.width and all(
        is_number(at) or _NO_EDGE.fullmatch(at) for at in top
    )
    has_header = not is_plain if choices.header is None else choices.header
    size, rows = len(rows) - has_header, rows[has_header:]
    names = top[-size:] if has_header else list(map(str, range(size)))
    if size < 1 or not len(set(names)) == len(names) == size:
        raise source.error("the matrix must have a name and a row for each of its columns")
    # Empty cells at the end of a row count, or its label would pass for a cost.
    is_labelled = has_header and len(top) > size and [row[0] for _, row in rows if row] == names
    width = max(size + is_labelled, *(len(fields) for _, fields in rows))
    rows = [(at, table.split(line, table.delimiter, False)[:width]) for at, line in lines[-size:]]
    is_hollow = top[0] == "" and all(
        fields[at - size :][:1] == [""] for at, (_, fields) in enumerate(rows)
    )
    counts_up = any(names == list(map(str, range(first, first + size))) for first in (0, 1))
    if choices.header is None and is_hollow and all(map(is_number, names)) and not counts_up:
        raise source.error(f"the first row may name the nodes, or hold costs; {HEADER_FLAGS}")
    for (line, fields), name in zip(rows, names, strict=True):
        if len(fields) < width or fields[:-size] not in ([], [name] * has_header):
            raise source.error(f"the row is not the {size} costs from node {name}", line)
    cells = [field for _, fields in rows for field in fields[-size:]]
    found = [at for at, cell in enumerate(cells) if cell and not _NO_EDGE.fullmatch(cell)]
    texts = [cells[at] if choices.weight else "1" for at in found]
    costs = costs_of(source, texts, lambda at: rows[found[at] // size][0], table.delimiter)
    tails, heads = np.divmod(np.array(found, np.int64), size)
    labels = [label_of(source.checked_text(name)) for name in names]
    return Network(tails, heads, costs, choices.directed, labels)
