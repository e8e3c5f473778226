"""Graphs as tables of edges."""

import re
import unicodedata
from collections import defaultdict
from itertools import chain, count, filterfalse, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._network import (
    AUTO,
    COST_FLAGS,
    DIRECTION_FLAGS,
    Attributes,
    GraphChoices,
    Network,
    check_size,
    cost_rank,
    is_naming,
    may_be_used,
)
from fastsearch.formats._rows import ERROR_CELL, HEADER_FLAGS, SAMPLE_ROWS, find_column, first_lines
from fastsearch.formats._source import Source
from fastsearch.formats._tables import NODES_HEADING, OddRow, Table, named_ends
from fastsearch.formats._values import are_integers, is_number, label_of

_END_FLAGS = "--source and --target (source= and target= in Python)"
_IF_EDGES = f"; write a row for each edge or, if it has that, give {_END_FLAGS}"
_EDGES_HEADING = re.compile(r"(?i)\W*+(?:edges?|roads|links|arcs|connections)\b(?!\W*[0-9])")
_MAX_ODD_ROWS = 64
_MAX_LISTED_NODES = 10_000


class _Ends:
    """The two ends of each edge in turn: the labels while all are integers, and then indices."""

    def __init__(self) -> None:
        self.parts: list[NDArray[Any]] = []
        self.index_of: defaultdict[str, int] = defaultdict(count().__next__)
        self.edges = 0

    def add(self, tails: Any, heads: Any) -> None:
        self.edges += len(tails)
        if isinstance(tails, np.ndarray):
            part = np.column_stack([tails, heads]).ravel()
            self.parts.append(self._indices(map(str, part.tolist())) if self.index_of else part)
            return
        names = list(chain.from_iterable(zip(tails, heads, strict=True)))
        if not self.index_of and are_integers(names):
            self.parts.append(np.fromiter(map(int, names), np.int64, len(names)))
            return
        if not self.index_of:
            self.parts = [self._indices(map(str, part.tolist())) for part in self.parts]
        self.parts.append(self._indices(names))

    def _indices(self, names: Any) -> NDArray[np.uint32]:
        return np.fromiter(map(self.index_of.__getitem__, names), np.uint32)


def _is_header(names: list[str], below: list[list[str]]) -> bool:
    """For names that we do not know: words over numbers, or pandas' numbers over words."""
    nodes = {field for fields in below for field in fields[:2]}
    if names[:2] == ["0", "1"]:
        return bool(nodes) and not any(map(is_number, nodes))
    if any(map(is_number, names)) or any(cost_rank(name) is not None for name in names[2:]):
        return not any(map(is_number, names))
    has_numbers = any(is_number(field) for fields in below[:1] for field in fields)
    return has_numbers and (not names[0] or nodes.isdisjoint(names[:2]))


def _other_layout(table: Table) -> str | None:
    """What the rows are, if they are plainly no list of edges."""
    rows = table.rows
    firsts = [fields[0] for fields in rows]
    is_labelled = len(firsts) > 1 and table.names[-table.width + 1 :][: len(firsts)] == firsts
    cells = [fields for fields in rows if len(fields) == table.width]
    is_square = table.width > 2 and len(cells) in (table.width, min(table.width, SAMPLE_ROWS - 1))
    diagonal = {fields[at] for at, fields in enumerate(cells[: table.width])}
    is_hollow = len(diagonal) == 1 and re.fullmatch(r"(?i)0[.0]*|-1?|inf|x|9{3,}", diagonal.pop())
    if is_labelled or (is_hollow and (is_square or table.width > SAMPLE_ROWS - 1)):
        return "an adjacency matrix"
    if is_square and table.width > 4 and not table.names:
        return "an adjacency matrix"
    if table.names or len(set(firsts)) < len(firsts) or len(rows) < 2:
        return None
    widths = [len(fields) for fields in rows]
    is_ragged = max(widths) > 3 and len(rows) - widths.count(table.width) > 1 + len(rows) // 8
    has_lists = all(
        re.search(r":$|: |->", fields[0])
        or (
            (len(fields) != 3 or not is_number(fields[2]) or re.search("[,:]", fields[1]))
            and all(re.fullmatch(r"\(?\w+[,:][0-9.]+\)?,?", field) for field in fields[1:])
        )
        for fields in rows
    )
    return "an adjacency list" if is_ragged or has_lists else None


def _end_columns(table: Table, choices: GraphChoices) -> tuple[int, int]:
    source = table.source
    if choices.source is not None or choices.target is not None:
        found = [find_column(name or "", table.names) for name in (choices.source, choices.target)]
        tail, head = (at if at is not None and at < table.width else None for at in found)
        if tail is None or head is None or tail == head:
            there = show([table.name(at) for at in table.columns])
            raise source.error(f"give two of the columns {there} as {_END_FLAGS}")
        return tail, head
    if ends := named_ends(table.names):
        return ends
    if layout := _other_layout(table):
        raise source.unread(layout, hint=_IF_EDGES)
    columns = table.columns
    if not table.names and len(columns) in (2, 3):
        return columns[0], columns[1]
    chosen = find_column(choices.weight, table.names) if choices.weight else None
    free = [
        at
        for at in columns
        if len(columns) == 2
        or not table.names
        or (table.names[at] and at != chosen and not may_be_used(table.names[at], choices))
    ]
    worded = [at for at in free if not all(map(is_number, table.sample(at)))]
    if len(worded) == 2 and worded == columns[:2] and not is_naming(table.name(worded[0])):
        free = worded
    has_lone_id = len(columns) > 2 and sum(is_naming(table.name(at)) for at in free) == 1
    if len(free) == 2 and not has_lone_id:
        return free[0], free[1]
    if len(columns) < 2:
        raise source.error("there are no rows with two nodes in it")
    has_cost = choices.weight != AUTO or any(cost_rank(name) is not None for name in table.names)
    raise source.error(
        f"any two of the columns {show([table.name(at) for at in columns])} may hold the "
        f"ends of the edges; name them with {_END_FLAGS}"
        + f". Name the costs with {COST_FLAGS}" * (not has_cost)
        + f". Give {DIRECTION_FLAGS} too" * (choices.directed is None)
    )


def _skip_nodes(source: Source) -> None:
    """A list of nodes may come first, if it and the edges each have a heading or a count."""
    top = [line for line in first_lines(source)[:16] if line.strip()]
    is_counted = bool(top) and re.fullmatch(r"\s*[0-9]{1,9}\s*", top[0])
    if not (is_counted or any(map(NODES_HEADING.match, top))):
        return
    lines = list(islice(source.peek(), _MAX_LISTED_NODES))
    filled = [at for at, line in enumerate(lines) if line.strip()]
    if is_counted:
        ends = [at for at in filled[int(top[0]) + 1 :][:1] if lines[at].strip().isdigit()]
    else:
        begin = next(at for at in filled if NODES_HEADING.match(lines[at]))
        ends = [at + 1 for at in filled if at > begin and _EDGES_HEADING.match(lines[at])]
    if ends and ends[0] > 2:
        source.notice(f"skipped lines 1 to {ends[0]} as a list of nodes")
        source.take(ends[0])


def read_edge_list(source: Source, choices: GraphChoices) -> Network:
    _skip_nodes(source)
    table = Table(source, _is_header, choices.header, choices.delimiter, choices.comments)
    if not table.rows:
        raise source.error("there are no edges in it")
    columns = _end_columns(table, choices)
    others = {table.name(at): at for at in reversed(table.columns) if at not in columns}
    if table.names[:1] == [""]:
        others.pop("1", None)  # the index that pandas adds
    if str(choices.weight).isdigit() and choices.weight not in table.names:
        choices = choices._replace(weight=table.name(int(choices.weight or 0) - 1))
    third = table.name(table.columns[2]) if not table.names and len(table.columns) == 3 else None
    samples = {name: table.sample(at) for name, at in reversed(others.items())}
    attributes = Attributes(source, samples, choices, table.delimiter or " ", third)
    cost = None if attributes.cost is None else others[attributes.cost]
    ends, odd, first_line = _Ends(), [], 0
    for rows in table.read(columns, [others[name] for name in attributes.wanted], cost):
        if isinstance(rows, OddRow):
            odd.append(rows)
            if len(odd) > _MAX_ODD_ROWS:
                raise _odd_error(source, odd[0], choices)
            continue
        if odd and ends.edges and odd[-1].line > first_line:
            raise _odd_error(source, next(row for row in odd if row.line > first_line), choices)
        first_line = first_line or rows.lines[0]
        ends.add(*rows.columns[:2])
        attributes.add(rows.columns[2:], rows.lines)
        check_size(source, len(ends.index_of), ends.edges)
    if not ends.edges:
        raise (
            _odd_error(source, odd[-1], choices)
            if odd
            else source.error("there are no edges in it")
        )
    texts, both = list(ends.index_of), np.concatenate(ends.parts)
    _check_names(source, texts)
    network = Network(both[::2], both[1::2], None, None, list(map(label_of, texts)) or None)
    _check_margins(source, network, odd, first_line, choices)
    if not table.has_header and choices.header is None and not odd:
        _check_first_row(table, network, first_line)
    if choices.target is None and not named_ends(table.names):
        _check_nodes(table, network, texts)
    network = attributes.complete(network)
    return network if table.names else network._replace(cost_name=None)


def _odd_error(source: Source, row: OddRow, choices: GraphChoices) -> Exception:
    is_guessed = choices.weight == AUTO and "not a number" in row.reason
    return source.error(row.reason + f"; name the costs with {COST_FLAGS}" * is_guessed, row.line)


def _check_margins(
    source: Source, network: Network, odd: list[OddRow], first_line: int, choices: GraphChoices
) -> None:
    """A row above or below the edges is passed over only if it cannot be a faulty edge."""
    if not odd:
        return
    nodes = set(network.labels or np.union1d(network.tails, network.heads).tolist())
    is_counted = False  # so that every edge is known to be there
    for row in odd:
        words = list(filter(None, row.fields))
        is_counts = row.line < first_line and are_integers(words)
        if is_counts and (len(words) == 1 or _has_count(words, len(network.tails))):
            source.skip(row.line, " ".join(words), "a count")
            is_counted = is_counted or str(len(network.tails)) == words[:2][-1]
        elif (
            is_counted
            or len(words) == 1
            or (
                nodes.isdisjoint(map(label_of, words[:2]))
                and row.fields[0]
                and not is_number(words[0])
            )
        ):
            source.skip(
                row.line, " ".join(words), "a title" if row.line < first_line else "a footer"
            )
        else:
            raise _odd_error(source, row, choices)


def _has_count(words: list[str], edges: int) -> bool:
    """A count of edges may take the two ways along each as one, or as two."""
    return any(edges in (number, 2 * number, number / 2) for number in map(int, words[:3]))


def _check_first_row(table: Table, network: Network, line: int) -> None:
    """Numbers at the top may be an edge, or how many nodes and edges there are."""
    words, edges = list(filter(None, table.rows[0])), len(network.tails) - 1
    if edges < 2 or not are_integers(words):
        return
    numbers = list(map(int, words))
    is_numbering = numbers == [0, 1, 2] and table.delimiter == ","  # as pandas writes
    counts = [at for at, word in enumerate(words[:3]) if _has_count([word], edges)]
    counts = [at for at in counts if edges > 4 or numbers[at] == edges]
    if not counts and not is_numbering:
        return
    nodes = np.union1d(network.tails[1:], network.heads[1:])
    least = len(nodes) if network.labels else int(nodes[-1]) + (nodes[0] == 0)
    # A count of nodes may include some that no edge touches, or the labels may be sparse.
    sizes = [at for at in (0, 1) if least <= numbers[at] <= 2 * least or numbers[at] == len(nodes)]
    if any(1 - at in counts for at in sizes) or (2 in counts and sizes and words[0] == words[1]):
        what = "the numbers of nodes and edges"
    elif is_numbering and nodes[0] != 0:
        what = "the numbers of the columns"
    else:
        return
    reason = f"{show(' '.join(words))} may be a header, with {what}, or an edge"
    raise table.source.error(f"{reason}; {HEADER_FLAGS}", line)


def _check_names(source: Source, texts: list[str]) -> None:
    """A lost or mistyped name makes a node of its own, and so cuts an edge."""
    joined = source.checked_text("\n".join(texts))
    words = list(islice(filterfalse(str.isdigit, texts), 2))
    lost = "#" in joined and re.search(f"(?m)^{ERROR_CELL}", joined)
    if lost := lost or (len(words) == 1 and re.fullmatch("(?i)nan|n/?a|null|none|inf", words[0])):
        raise source.error(f"a node is {show(lost[0])}, which stands for a missing value")
    plain = unicodedata.normalize("NFKC", joined).casefold().split("\n")
    if len({text.strip(" .") for text in plain}) < len(texts):
        first: dict[str, str] = {}
        for text, key in zip(texts, plain, strict=False):
            if label_of(other := first.setdefault(key.strip(" ."), text)) != label_of(text):
                source.notice(f"{show(other)} and {show(text)} are two nodes")
                return


def _check_nodes(table: Table, network: Network, texts: list[str]) -> None:
    """Some rows may be nodes with their coordinates, which are then only ever a second end."""
    tails, heads, count = network.tails, network.heads, table.first_part
    is_listing = (
        table.width > 2 and 2 < count < len(tails) and len(np.unique(tails[:count])) == count
    )
    is_listing = is_listing and bool(np.isin([tails[count:], heads[count:]], tails[:count]).all())
    if re.search(r"(?m)^ *[-+.0-9]", "\n".join(texts)):
        numbers = np.array(list(map(is_number, texts)))
        decimals = numbers & [not re.fullmatch(r"[-0-9 ]+(\.0*)?", text) for text in texts]
        is_mixed = int(numbers.sum()) > 1 and not numbers[heads].all()
        is_listing |= is_mixed and not numbers[tails].any()
        is_listing |= bool(decimals.any()) and not decimals[tails].any()
    if is_listing:
        hint = f"; keep only the edges or, if all the rows are edges, give {_END_FLAGS}"
        raise table.source.unread("a list of nodes with their coordinates, and edges", hint=hint)
