"""Graphs in GraphML, as NetworkX, OSMnx, Gephi, igraph and yEd write it."""

import zlib
from collections import defaultdict
from contextlib import suppress
from functools import cache, partial
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch._spaces.positions import LARGEST_COORDINATE
from fastsearch.formats._network import (
    HAS_NUMBER,
    Attributes,
    GraphChoices,
    Network,
    check_size,
    may_be_used,
    node_labels,
)
from fastsearch.formats._source import MAX_LINE, FormatError, Source

MAX_NESTING = 64
MAX_TAG = 16 * MAX_LINE  # bytes, for one tag or comment

_OWN_ATTRIBUTES = frozenset({"id", "source", "target", "directed", "sourceport", "targetport"})
_NODE_ATTRIBUTES = frozenset({"x", "y", "label", "name"})
_DIRECTIONS = {"directed": True, "true": True, "1": True}
_DIRECTIONS |= {"undirected": False, "false": False, "0": False}


class _Reader:
    """Keeps only the attributes that may be used, however much else the file holds."""

    def __init__(self, source: Source, choices: GraphChoices) -> None:
        self.source = source
        self.parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration
        self.index_of: dict[str, int] = {}
        self.ends: list[int] = []
        self.lines: list[int] = []
        self.ways: list[bool | None] = []  # whether each edge is directed
        self.directed: bool | None = None
        # By the attribute's name, and then by the index of the node or the edge.
        self.of_nodes: defaultdict[str, dict[int, str]] = defaultdict(dict)
        self.of_edges: defaultdict[str, dict[int, str]] = defaultdict(dict)
        self.defaults: dict[str, str] = {}  # for the edges
        self.foreign: set[str] = set()  # attributes of <edge> that GraphML does not have
        self._label = choices.label
        self._may_be_used = cache(partial(may_be_used, choices=choices))
        self._names: dict[str, str] = {}  # by key
        self._key: str | None = None  # the name of the last one, if it is for edges
        # Each open element: its tag, its node or edge, and the direction of its graph.
        self._open: list[tuple[str, tuple[str, int], bool | None]] = [("", ("", 0), None)]
        self._text: list[str] = []
        self._target: tuple[tuple[str, int], str, int] | None = None  # owner, name and depth

    def _error(self, reason: str) -> FormatError:
        return self.source.error(reason, self.parser.CurrentLineNumber)

    def _refuse_declaration(self, *_: object) -> None:
        raise self._error("GraphML has no use for entities of its own, and they are not read")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        parent, owner, directed = self._open[-1]
        try:
            if tag == "data" and parent == owner[0]:
                self._collect(owner, self._names.get(attributes["key"], attributes["key"]))
            elif tag == "edge" and parent == "graph":
                owner = self._start_edge(attributes, directed)
            elif tag == "node" and parent == "graph":
                owner = tag, self._node(attributes["id"])
                for own in attributes.keys() & {*_NODE_ATTRIBUTES, self._label}:
                    self._keep(owner, str(own), attributes[str(own)])
            elif not parent and tag != "graphml":
                raise self.source.unread(f"XML of the kind {show(tag)}", hint="; it is not GraphML")
            elif tag in ("NodeLabel", "EdgeLabel"):  # yEd's
                self._collect(owner, "label")
            elif tag == "key":
                key = self._names[attributes["id"]] = attributes.get("attr.name", attributes["id"])
                self._key = key if attributes.get("for", "all") in ("edge", "all") else None
                if "yfiles.type" in attributes:
                    self._names[attributes["id"]] = ""
            elif tag == "default" and parent == "key" and self._key:
                self._collect(("key", 0), self._key)
            elif tag == "hyperedge":
                raise self._error("a hyperedge has no one start and end")
            elif tag == "graph":
                if parent == "graphml" and self.index_of:
                    raise self._error("there is a second graph, and a file must have one")
                directed = _DIRECTIONS.get(attributes.get("edgedefault", "").lower(), directed)
                self.directed = directed if parent == "graphml" else self.directed
        except KeyError as missing:
            raise self._error(f"<{tag}> has no {missing}") from None
        self._open.append((tag, owner, directed))
        if len(self._open) > MAX_NESTING + 1:
            raise self._error(f"the elements are nested past the limit of {MAX_NESTING} levels")

    def _start_edge(self, attributes: dict[str, str], directed: bool | None) -> tuple[str, int]:
        owner = "edge", len(self.lines)
        self.ends += self._node(attributes["source"]), self._node(attributes["target"])
        self.lines.append(self.parser.CurrentLineNumber)
        self.ways.append(_DIRECTIONS.get(attributes.get("directed", "").lower(), directed))
        for name in attributes.keys() - _OWN_ATTRIBUTES:
            self.foreign.add(name)
            self._keep(owner, name, attributes[name])
        return owner

    def _node(self, name: str) -> int:
        return self.index_of.setdefault(name, len(self.index_of))

    def _collect(self, owner: tuple[str, int], name: str) -> None:
        if name and (owner[0] != "node" or name.lower() in _NODE_ATTRIBUTES or name == self._label):
            self._target, self._text = (owner, name, len(self._open)), []
            self.parser.CharacterDataHandler = self._text.append

    def _end(self, name: str) -> None:
        self._open.pop()
        if self._target is not None and self._target[2] == len(self._open):
            self._keep(self._target[0], self._target[1], "".join(self._text))
            self._target = self.parser.CharacterDataHandler = None

    def _keep(self, owner: tuple[str, int], name: str, text: str) -> None:
        kind, index = owner
        if not (text := text.strip()):
            return
        if kind == "node":
            self.of_nodes[name].setdefault(index, text)
        elif kind == "key":
            self.defaults.setdefault(name, text)
        elif self._may_be_used(name) or (not self.of_edges[name] and HAS_NUMBER.search(text)):
            self.of_edges[name][index] = text


def read_graphml(source: Source, choices: GraphChoices) -> Network:
    reader, fed = _Reader(source, choices), 0
    try:
        for piece in source.pieces:
            reader.parser.Parse(piece if fed else piece.lstrip(b" \t\r\n"))
            fed += len(piece)
            source.checksum = zlib.crc32(piece, source.checksum)
            check_size(source, len(reader.index_of), len(reader.lines))
            if fed - reader.parser.CurrentByteIndex > MAX_TAG:
                raise source.error(f"a tag is past the limit of {MAX_TAG:,} bytes")
        reader.parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise source.error(f"bad XML: {expat.ErrorString(error.code)}", error.lineno) from None
    except FormatError:
        raise
    except (LookupError, ValueError) as error:
        raise source.error(f"the XML's encoding cannot be read: {error}") from None
    if reader.foreign:
        names = show(sorted(reader.foreign))
        source.notice(f"the attributes {names} of <edge> are not GraphML's, and are read as data")
    values = {name: reader.of_edges[name] for name in [*reader.of_edges, *reader.defaults]}
    samples = {name: [*values[name].values()][:64] for name in values}
    attributes = Attributes(source, samples, choices, is_oriented=None not in reader.ways)
    columns = [
        [values[name].get(edge, reader.defaults.get(name, "")) for edge in range(len(reader.lines))]
        for name in filter(None, [*attributes.wanted, attributes.cost])
    ]
    attributes.add(columns, reader.lines)
    tails, heads = np.array(reader.ends, np.int64).reshape(-1, 2).T
    positions = _positions(reader)
    labels, others = node_labels(source, list(reader.index_of), reader.of_nodes, choices.label)
    others = [name for name in others if name.lower() not in ("x", "y")]
    network = Network(tails, heads, None, reader.directed, labels, positions, None, others)
    is_unsaid = None in reader.ways
    return attributes.complete(network, None if is_unsaid else ~np.array(reader.ways, bool))


def _positions(reader: _Reader) -> NDArray[np.float64] | None:
    """Only if every node has one."""
    nodes = range(len(reader.index_of))
    by_name = {name.lower(): texts for name, texts in reader.of_nodes.items()}
    with suppress(KeyError, ValueError):
        axes = [[float(by_name[axis][node]) for node in nodes] for axis in "xy"]
        if len(nodes) and (np.abs(axes) < LARGEST_COORDINATE).all():
            return np.array(axes).T
    return None
