"""Graphs as tables of edges."""

import re
import unicodedata
from collections import defaultdict
from itertools import chain, count, filterfalse, islice

import numpy as np

from fastsearch._model.values import show
from fastsearch.formats._matrices import is_matrix
from fastsearch.formats._network import (
    AUTO,
    COST_FLAGS,
    DIRECTION_FLAGS,
    Attributes,
    GraphChoices,
    Network,
    cost_rank,
    is_naming,
    may_be_used,
)
from fastsearch.formats._rows import ERROR_CELL, HEADER_FLAGS, find_column, first_lines
from fastsearch.formats._source import Source, flag
from fastsearch.formats._tables import OddRow, Table, named_ends, whole_table
from fastsearch.formats._values import Column, LineOf, are_integers, is_number, label_of, texts_of

_END_FLAGS = "--source and --target (source= and target= in Python)"
_IF_EDGES = f"; keep only a row for each edge or, if it has just that, give {_END_FLAGS}"
_NODES, _EDGES = (
    re.compile(rf"(?i)(?:\s*[#%/]+\s*(?:{names})\b|\W*+(?:{names})(?=\s*:|\W*$))(?!\W*[0-9])")
    for names in ("nodes?|vertex|vertices|places|cities", "edges?|roads|links|arcs|connections")
)
_MISSING = re.compile("(?i)nan|n/?a|null|none|inf")
_MAX_LISTED_NODES = 10_000


def read_edge_list(source: Source, choices: GraphChoices) -> Network:
    if _skip_nodes(source, choices.header):
        choices = choices._replace(header=None)
    table = Table(source, _is_header, choices.header, choices.delimiter, choices.comments)
    if not table.rows:
        raise source.error("there are no edges in it")
    is_dictionary = (field.startswith("{'") for row in table.rows for field in row[2:3])
    if not table.delimiter and any(is_dictionary):
        hint = "; write them with write_edgelist(..., data=[NAME]), naming the costs"
        raise source.unread("NetworkX's edges with other attributes than a weight", hint=hint)
    ends = _end_columns(table, choices)
    others = {table.name(at): at for at in reversed(table.columns) if at not in ends}
    if table.names[:1] == [""]:
        others.pop("1", None)  # the index that pandas adds
    if str(choices.weight).isdigit() and choices.weight not in table.names:
        choices = choices._replace(weight=table.name(int(choices.weight or 0) - 1))
    third = table.columns[2:] if not table.names and len(table.columns) == 3 else []
    # With no header, only its lack of a cost tells a title or a count from an edge.
    needed = [*ends, *(at for at in third if choices.weight is not None)]
    columns, line_of, odd = whole_table(source, table.read(needed, ends), table.width)
    if not len(columns[0]):
        raise source.error(*(odd[-1].reason, odd[-1].line) if odd else ["there are no edges in it"])
    for at in third if choices.weight is not None else ():
        columns = _without_footer(source, columns, at, line_of, odd)
    network = _network(source, columns[ends[0]], columns[ends[1]])
    first, last = line_of(0) or 0, line_of(len(network.tails) - 1) or 0
    _check_margins(source, network, odd, first, last)
    if not table.has_header and choices.header is None and not odd:
        _check_first_row(table, network, first)
    if choices.target is None and not named_ends(table.names) and _lists_nodes(table, network):
        raise source.unread("edges, and a section of nodes with their coordinates", hint=_IF_EDGES)
    named = {name: columns[at] for name, at in reversed(others.items())}
    cost = next(map(table.name, third), None)
    network = Attributes(source, named, line_of, table.delimiter or " ", cost).added_to(
        network, choices
    )
    return network if table.names else network._replace(cost_name=None)


def _without_footer(
    source: Source, columns: list[Column], cost: int, line_of: LineOf, odd: list[OddRow]
) -> list[Column]:
    """A last row of words is odd, though it has as many fields as an edge."""
    last = len(columns[cost]) - 1
    if last < 1 or is_number(str(columns[cost][last])) or not is_number(str(columns[cost][0])):
        return columns
    fields = [str(column[last]) for column in columns]
    reason = f"the cost is {show(fields[cost])}, which is not a number"
    odd.append(OddRow(line_of(last) or 0, fields, reason))
    return [column[:last] for column in columns]


def _skip_nodes(source: Source, header: bool | None) -> bool:
    """A list of nodes may come first. Return whether it took `header` to say so."""
    top = [line.strip() for line in first_lines(source)[:16] if line.strip()] or [""]
    if not (is_counted := re.fullmatch("[0-9]{1,9}", top[0])) and not any(map(_NODES.match, top)):
        return False
    lines = [
        pair for pair in enumerate(islice(source.peek(), _MAX_LISTED_NODES)) if pair[1].strip()
    ]
    if is_counted:
        ends = [at for at, line in lines[int(top[0]) + 1 :][:1] if line.strip().isdigit()]
    else:
        begin = next(at for at, line in lines if _NODES.match(line))
        ends = [at + 1 for at, line in lines if at > begin and _EDGES.match(line)]
    if not ends or ends[0] <= 2:
        return False
    if is_counted and not header:
        raise source.error(
            f"the rows above may be nodes, or edges before some queries. Give {flag('header')} "
            "if they are nodes, or else put the queries in a file of their own",
            ends[0] + 1,
        )
    source.notice(f"skipped lines 1 to {ends[0]} as a list of nodes")
    source.take(ends[0])
    return bool(is_counted)


def _is_header(names: list[str], below: list[list[str]]) -> bool:
    """For names that we do not know: words over numbers, or pandas' numbers over words."""
    nodes = {field for fields in below for field in fields[:2]}
    if names[:2] == ["0", "1"]:
        return bool(nodes) and not any(map(is_number, nodes))
    if any(name.startswith("{") or _MISSING.fullmatch(name) for name in names[2:]):
        return False
    if any(map(is_number, names)) or any(cost_rank(name) is not None for name in names[2:]):
        return not any(map(is_number, names))
    has_numbers = any(is_number(field) for fields in below[:1] for field in fields)
    return has_numbers and (not names[0] or nodes.isdisjoint(names[:2]))


def _is_adjacency_list(table: Table) -> bool:
    rows, firsts = table.rows, [fields[0] for fields in table.rows]
    is_ragged = (
        max(map(len, rows)) > 3
        and sum(len(row) != table.width for row in rows) > 1 + len(rows) // 8
    )
    has_lists = all(
        re.search(r":$|: |->", first)
        or all(re.fullmatch(r"\(?\w+[,:][0-9.]+\)?,?", at) for at in rest)
        for first, *rest in rows
    )
    is_listed = not table.names and len(set(firsts)) == len(firsts) > 1
    has_colon = any(first.endswith(":") for first in firsts)  # a row with one neighbour loses it
    return is_listed and (is_ragged or has_lists or has_colon)


def _end_columns(table: Table, choices: GraphChoices) -> tuple[int, int]:
    source, columns, names = table.source, table.columns, table.names
    there = show([table.name(at) for at in columns])
    if choices.source is not None or choices.target is not None:
        tail, head = (find_column(name or "", names) for name in (choices.source, choices.target))
        if tail is None or head is None or tail == head or max(tail, head) >= table.width:
            raise source.error(f"give two of the columns {there} as {_END_FLAGS}")
        return tail, head
    if ends := named_ends(names):
        return ends
    if is_matrix(table):
        raise source.error(
            f"this looks like an adjacency matrix. If its nodes are named, or count from 0, and 0 "
            f"is no edge, give {flag('matrix')}; if each row is an edge, give {_END_FLAGS}"
            + f". Give {DIRECTION_FLAGS} too"
            * (choices.directed is None)
        )
    if _is_adjacency_list(table):
        raise source.unread("an adjacency list", hint=_IF_EDGES)
    if len(columns) < 2:
        raise source.error("there are no rows with two nodes in it")
    if len(columns) == 2 or (len(columns) == 3 and not names):
        return columns[0], columns[1]
    chosen = find_column(choices.weight or "", names)
    free = [
        at
        for at in columns
        if not names or (names[at] and at != chosen and not may_be_used(names[at], choices))
    ]
    worded = [at for at in free if not all(map(is_number, table.sample(at)))]
    if worded == columns[:2] and not is_naming(table.name(worded[0])):
        free = worded
    if len(free) == 2 and sum(is_naming(table.name(at)) for at in free) != 1:
        return free[0], free[1]
    has_cost = choices.weight != AUTO or any(cost_rank(name) is not None for name in names)
    raise source.error(
        f"any two of the columns {there} may hold the edges' ends; name them with {_END_FLAGS}"
        + f". Name the costs with {COST_FLAGS}" * (not has_cost)
        + f". Give {DIRECTION_FLAGS} too" * (choices.directed is None)
    )


def _network(source: Source, tails: Column, heads: Column) -> Network:
    """A lost or mistyped name makes a node of its own, and so cuts an edge."""
    if isinstance(tails, np.ndarray) and isinstance(heads, np.ndarray):
        return Network(tails, heads, None, None)
    index_of: defaultdict[str, int] = defaultdict(count().__next__)
    names = chain.from_iterable(zip(texts_of(tails), texts_of(heads), strict=True))
    ends = np.fromiter(map(index_of.__getitem__, names), np.uint32)
    joined = source.checked_text("\n".join(index_of))
    words = list(islice(filterfalse(str.isdigit, index_of), 2))
    lost = "#" in joined and re.search(f"(?m)^{ERROR_CELL}", joined)
    if lost := lost or (len(words) == 1 and _MISSING.fullmatch(words[0])):
        raise source.error(f"a node is {show(lost[0])}, which stands for a missing value")
    first: dict[str, str] = {}
    for text, key in zip(
        index_of, unicodedata.normalize("NFKC", joined).casefold().split("\n"), strict=False
    ):
        if (other := first.setdefault(key.strip(" ."), text)) != text and label_of(
            other
        ) != label_of(text):
            source.notice(f"{show(other)} and {show(text)} are two nodes")
            break
    return Network(ends[::2], ends[1::2], None, None, list(map(label_of, index_of)))


def _check_margins(
    source: Source, network: Network, odd: list[OddRow], first: int, last: int
) -> None:
    """A row above or below the edges is passed over only if it cannot be a faulty edge."""
    nodes = set(network.labels or np.union1d(*network[:2]).tolist()) if odd else set()
    edges, is_counted = len(network.tails), False  # so that every edge is known to be there
    for row in odd:
        words = list(filter(None, row.fields))
        is_foreign = nodes.isdisjoint(map(label_of, words[:2])) and not is_number(
            row.fields[0] or "0"
        )
        if row.line < first and are_integers(words) and (not words[1:] or _counts(words, edges)):
            what, is_counted = "a count", is_counted or str(edges) == words[:2][-1]
        elif not first < row.line < last and (is_counted or len(words) == 1 or is_foreign):
            what = "a title" if row.line < first else "a footer"
        else:
            raise source.error(row.reason, row.line)
        source.skip(row.line, " ".join(words), what)


def _counts(words: list[str], edges: int) -> list[int]:
    """Which may be the number of edges. It may take the two ways along each as one, or as two."""
    return [
        at for at, word in enumerate(words[:3]) if 2 * int(word) in (edges, 2 * edges, 4 * edges)
    ]


def _check_first_row(table: Table, network: Network, line: int) -> None:
    """Numbers at the top may be an edge, or how many nodes and edges there are."""
    words, edges = list(filter(None, table.rows[0])), len(network.tails) - 1
    if edges < 2 or not are_integers(words):
        return
    is_numbering = words == ["0", "1", "2"] and table.delimiter == ","  # as pandas writes
    counts = [at for at in _counts(words, edges) if edges > 4 or int(words[at]) == edges]
    has_query = len(words) == 2 and int(words[1]) == edges - 1 > 2  # after the counted edges
    counts += [1] * has_query
    if not counts and not is_numbering:
        return
    nodes = np.union1d(network.tails[1:], network.heads[1:])
    least = len(nodes) if network.labels else int(nodes[-1]) + (nodes[0] == 0)
    # A count of nodes may include some that no edge touches, or the labels may be sparse.
    sizes = [
        at for at in (0, 1) if least <= int(words[at]) <= 2 * least or int(words[at]) == len(nodes)
    ]
    is_counts = any(1 - at in counts for at in sizes) or (
        2 in counts and sizes and words[0] == words[1]
    )
    if is_counts or (is_numbering and nodes[0] != 0):
        what = "nodes and edges" if is_counts else "the columns"
        reason = f"{show(' '.join(words))} may be a header, with the numbers of {what}, or an edge"
        advice = ". If it is a header, first remove the last row, which it does not count"
        raise table.source.error(f"{reason}; {HEADER_FLAGS}{advice * has_query}", line)


def _lists_nodes(table: Table, network: Network) -> bool:
    """Whether some rows may be nodes, whose coordinates would pass for a second end and a cost."""
    tails, heads = network[:2]
    if any(_NODES.match(text) for gap, text in table.gaps.items() if 0 < gap < len(tails)):
        return True
    for gap in {gap for gap in table.gaps if table.width > 2 and 1 < gap < len(tails) - 1}:
        for nodes, edges in (slice(gap), slice(gap, None)), (slice(gap, None), slice(gap)):
            is_distinct = len(np.unique(tails[nodes])) == len(tails[nodes]) > 2
            if is_distinct and np.isin([tails[edges], heads[edges]], tails[nodes]).all():
                return True
    if not network.labels:
        return False
    # Numbers among names, or decimals, that are only ever a second end.
    texts = [str(label) for label in network.labels]
    numbers = np.array([text[:1] in "+-.0123456789" and is_number(text) for text in texts])
    decimals = numbers & [isinstance(label, str) and "." in label for label in network.labels]
    is_mixed = numbers.sum() > 1 and not numbers[heads].all() and not numbers[tails].any()
    return bool(is_mixed or (decimals.any() and not decimals[tails].any()))
