"""Reads a graph from DIMACS, GraphML or a list of edges."""

import json
from typing import Any, TypeVar

import numpy as np

from fastsearch import _compiled as compiled
from fastsearch import _spaces
from fastsearch.formats._dimacs import is_dimacs, read_dimacs
from fastsearch.formats._edge_lists import read_edge_list
from fastsearch.formats._graph_parts import AUTO, Network
from fastsearch.formats._source import File, Source, opened
from fastsearch.formats._tables import data_rows, first_lines

AnyGraph = TypeVar("AnyGraph", bound=_spaces.Graph)


def read_graph(
    file: File,
    *,
    directed: bool | None = None,
    weight: str | None = AUTO,
    header: bool | None = None,
    encoding: str | None = None,
    kind: type[AnyGraph] = compiled.Graph,  # type: ignore[assignment]
) -> AnyGraph:
    """The graph in a DIMACS `.gr` file, a GraphML file, or a table of edges such as CSV.

    A label that is written as an integer becomes one, and any other is text.

    Args:
        file: A path, or an open file.
        directed: Needed for a table of edges. It overrides what another file says.
        weight: The column or attribute that has the costs, or None for 1 each. By default it is
            the one named weight, cost, length or distance, or else the only one with numbers.
        header: Whether the first row of a table names its columns.
        encoding: By default UTF-8, or what a byte-order mark says.
        kind: The class to build, which decides the engine.
    """
    with opened(file, encoding) as source:
        return graph_of(network_from(source, directed, weight, header), kind)


def is_xml(source: Source) -> bool:
    """Judged from the bytes, since XML names its own encoding."""
    start = source.first_bytes[:4096]
    text = start.decode(json.detect_encoding(start), "ignore").lstrip()
    return text.startswith(("<?xml", "<!", "<graphml")) or source.name.lower().endswith(".graphml")


def network_from(
    source: Source, directed: bool | None, weight: str | None, header: bool | None
) -> Network:
    if is_xml(source):
        from fastsearch.formats._graphml import read_graphml

        network = read_graphml(source, weight)
    elif is_dimacs(source, [row for _, row in data_rows(first_lines(source))]):
        if weight not in (AUTO, None):
            raise source.error("an arc in DIMACS has one cost, which has no name to choose")
        network = read_dimacs(source)
    else:
        network = read_edge_list(source, weight, header)
    if directed is None and (directed := network.directed) is None:
        raise source.error(
            "the file does not say whether an edge leads one way or both; "
            "give --directed or --undirected (directed= in Python)"
        )
    return network._replace(costs=None if weight is None else network.costs, directed=directed)


def graph_of(network: Network, kind: type[AnyGraph]) -> AnyGraph:
    tails, heads, costs, directed, labels, points, _ = network
    nodes: Any = labels or ()
    if isinstance(labels, list):
        are_numbers = set(map(type, labels)) <= {int}
        nodes = np.array(labels, np.int64 if are_numbers else object)
        tails, heads = nodes[tails], nodes[heads]
    positions = None
    if points is not None:
        positions, nodes = dict(zip(nodes.tolist(), points.tolist(), strict=True)), ()
    return kind.from_arrays(
        tails, heads, costs, directed=bool(directed), nodes=nodes, positions=positions
    )
