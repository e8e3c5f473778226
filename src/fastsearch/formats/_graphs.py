"""Reads a graph, in whichever format its file has."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from fastsearch import _compiled as compiled
from fastsearch import _spaces
from fastsearch.formats._dimacs import ARC, is_dimacs, read_dimacs
from fastsearch.formats._edge_lists import read_edge_list
from fastsearch.formats._graph_libraries import read_gml, read_matrix_market, read_pajek
from fastsearch.formats._matrices import read_matrix
from fastsearch.formats._network import AUTO, DIRECTION_FLAGS, GraphChoices, Network, check_size
from fastsearch.formats._rows import data_rows, first_lines
from fastsearch.formats._source import File, Source, flag, opened

AnyGraph = TypeVar("AnyGraph", bound=_spaces.Graph)

LITERAL = "a graph in JSON or Python"
_SIGNATURES = {
    "Matrix Market": r"\A%%?MatrixMarket",
    "GML": r"^ *graph\s*\[\s*(?:\w+\s|$)",
    "Pajek": r"^ *\*vertices\s",
    # These are not read.
    "a TNTP network": r"^ *<(?:NUMBER OF|END OF METADATA)",
    "Graphviz's DOT": r"^ *(?:strict +)?(?:di)?graph\b[^\n{]*\s*\{",
    "a TSPLIB instance": r"^ *(?:NODE_COORD_SECTION|EDGE_WEIGHT_TYPE)",
    "DIMACS for another problem than shortest paths": r"^p +(?:edge|col|max|min|cnf|tw|aux) ",
    LITERAL: r"""\A(?:\w+ *= *[\[{]|\{\s*["'\w]|\[\s*[\[{(])""",
}
_READERS = {"Matrix Market": read_matrix_market, "GML": read_gml, "Pajek": read_pajek}


def read_graph(
    file: File,
    *,
    directed: bool | None = None,
    weight: str | int | None = AUTO,
    source: str | int | None = None,
    target: str | int | None = None,
    label: str | None = None,
    ignore: str | Sequence[str] = (),
    header: bool | None = None,
    delimiter: str | None = None,
    comments: bool | None = None,
    matrix: bool = False,
    encoding: str | None = None,
    kind: type[AnyGraph] = compiled.Graph,  # type: ignore[assignment]
) -> AnyGraph:
    r"""The graph in a table of edges, or in DIMACS, GraphML, GML, Pajek or Matrix Market.

    A label that is written as an integer becomes one, and any other is text. If the file has two
    readings, a ValueError names the argument that settles it. What is passed over is a warning.

    Args:
        file: A path, or an open file. It may be compressed with gzip.
        directed: Whether an edge leads one way, unless a column says so for each. It is needed
            for a table, and overrides what another format declares.
        weight: The column or attribute with the costs, or None for 1 each. By default it is the
            one named as a cost, or the third of three columns with no header.
        source: The column with each edge's first end: a name, or a number from 1.
        target: The column with its second end.
        label: The attribute by which nodes are known, in GraphML, GML and Pajek.
        ignore: Columns or attributes to leave out.
        header: Whether the first row of a table is a header or a count, and no edge.
        delimiter: The character between the columns, or a space for any white space.
        comments: Whether a row that begins with `#` or `%` is a comment.
        matrix: Whether the file is an adjacency matrix, in which 0, -1, `-`, `x` or `inf` is no
            edge. Its nodes are named by its first row, or else count from 0.
        encoding: By default UTF-8, or what a byte-order mark says.
        kind: The class to build, which decides the engine.

    Returns:
        The `Graph`.

    >>> import io
    >>> roads = io.StringIO("from,to,km\nS,A,1\nA,G,2.5\nS,G,9\n")
    >>> fs.read_graph(roads, directed=False).solve("G", "S").cost
    3.5
    """
    ignored = [ignore] if isinstance(ignore, str) else ignore
    choices = GraphChoices(
        directed, weight, source, target, label, ignored, header, delimiter, comments, matrix
    )
    with opened(file, encoding) as text:
        return graph_of(network_from(text, choices), kind)


def named_format(source: Source) -> str | None:
    """The format of graphs that the file declares itself to be in, if any."""
    start = source.first_bytes[:4096].translate(None, b"\0").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith((b"<?xml", b"<!", b"<graphml")) or source.name.lower().endswith(".graphml"):
        return "GraphML"  # judged from the bytes, since XML names its own encoding
    opening = source.opening()[:4096]
    return next(
        (name for name, sign in _SIGNATURES.items() if re.search(f"(?im){sign}", opening)), None
    )


def network_from(source: Source, choices: GraphChoices) -> Network:
    name = named_format(source)
    if name is None and choices.source is None:
        rows = [row for _, row in data_rows(first_lines(source))]
        is_bare = source.name.endswith(".gr") and all(row[0] == "c" for row in rows)
        name = "DIMACS" if is_bare or is_dimacs(rows, ARC) else None
    if len(choices.delimiter or "") > 1 or choices.delimiter in ("\n", "\r", '"', "\0", "\1", "\2"):
        raise ValueError(f"{flag('delimiter')} must be one character, and no quote or line end")
    if choices.label is not None and name not in ("GraphML", "GML", "Pajek"):
        raise source.error(f"{flag('label')} is for GraphML, GML and Pajek")
    if name is not None and (choices.source, choices.target) != (None, None):
        raise source.error(f"this is {name}, which has no columns for --source and --target")
    if name in ("DIMACS", "Matrix Market") and choices.weight not in (AUTO, None):
        raise source.error(f"an edge in {name} has one cost, which has no name to choose")
    if name == "GraphML":
        from fastsearch.formats._graphml import read_graphml

        network = read_graphml(source, choices)
    elif name is None:
        network = (read_matrix if choices.matrix else read_edge_list)(source, choices)
    elif name in _READERS or name == "DIMACS":
        network = _READERS[name](source, choices) if name in _READERS else read_dimacs(source)
    else:
        raise source.unread(
            name, hint="; save its edges as CSV, with the columns from, to and cost"
        )
    if name in ("DIMACS", "Matrix Market"):
        costs = None if choices.weight is None else network.costs
        directed = network.directed if choices.directed is None else choices.directed
        network = network._replace(costs=costs, directed=directed)
    check_size(source, len(network.labels or ()), len(network.tails))
    if network.directed is None:
        reason = "the file does not say whether an edge leads one way or both"
        raise source.error(f"{reason}; give {DIRECTION_FLAGS}")
    return network


def graph_of(network: Network, kind: type[AnyGraph]) -> AnyGraph:
    tails, heads, costs, directed, labels, points, *_ = network
    nodes: Any = labels or ()
    if isinstance(labels, list):
        nodes = np.array(labels, np.int64 if set(map(type, labels)) <= {int} else object)
        tails, heads = nodes[tails], nodes[heads]
    positions = None
    if points is not None:
        positions, nodes = dict(zip(nodes.tolist(), points.tolist(), strict=True)), ()
    return kind.from_arrays(
        tails, heads, costs, directed=bool(directed), nodes=nodes, positions=positions
    )
