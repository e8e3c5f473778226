"""Graphs in GraphML, as NetworkX, OSMnx, Gephi, igraph and yEd write it."""

import zlib
from collections import defaultdict
from contextlib import suppress
from xml.parsers import expat

import numpy as np

from fastsearch._model.values import show
from fastsearch._spaces.positions import LARGEST_COORDINATE
from fastsearch.formats._network import (
    AUTO,
    Attributes,
    Facts,
    GraphChoices,
    Network,
    described_network,
    may_be_used,
)
from fastsearch.formats._source import MAX_LINE, FormatError, Source

MAX_NESTING = 64
MAX_TAG = 16 * MAX_LINE  # bytes, for one tag or comment

_OWN_ATTRIBUTES = frozenset({"id", "source", "target", "directed", "sourceport", "targetport"})
_DIRECTIONS = {"directed": True, "true": True, "1": True}
_DIRECTIONS |= {"undirected": False, "false": False, "0": False}


class _Reader:
    def __init__(self, source: Source, choices: GraphChoices) -> None:
        self.source, self._choices = source, choices
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration
        self.index_of: dict[str, int] = {}
        self.ends: list[int] = []
        self.lines: list[int] = []
        self.ways: list[bool | None] = []  # whether each edge is directed
        self.directed: bool | None = None
        self.facts: dict[str, Facts] = defaultdict(lambda: defaultdict(dict))  # by the tag
        self.foreign: set[str] = set()  # attributes of <edge> that GraphML does not have
        self._names: dict[str, str] = {}  # by key
        self._edge_keys: set[str] = set()
        self.costs: set[str] = set()  # those of them that are plainly for the costs
        # Each open element: its tag, the tag and index of its owner, and its graph's direction.
        self._open: list[tuple[str, str, int, bool | None]] = [("", "", 0, None)]
        self._text: list[str] = []
        self._name, self._depth = "", 0  # of the attribute whose text is being read

    def _refuse_declaration(self, *_: object) -> None:
        raise ValueError("GraphML has no use for entities of its own, and they are not read")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag, name = name if name == "data" else name.rpartition(":")[2], ""
        parent, owner, index, directed = self._open[-1]
        if tag == "data" and parent == owner:
            name = self._names.get(attributes["key"], attributes["key"])
        elif tag in ("node", "edge") and parent == "graph":
            owner, index = tag, len(self.lines) if tag == "edge" else self._node(attributes["id"])
            for foreign in attributes.keys() - _OWN_ATTRIBUTES:
                self.facts[tag][foreign][index] = attributes[foreign].strip()
                self.foreign |= {foreign} if tag == "edge" else set()
            if tag == "edge":
                self.ends += self._node(attributes["source"]), self._node(attributes["target"])
                self.lines.append(self.parser.CurrentLineNumber)
                self.ways.append(_DIRECTIONS.get(attributes.get("directed", "").lower(), directed))
        elif not parent and tag != "graphml":
            raise self.source.unread(f"XML of the kind {show(tag)}", hint="; it is not GraphML")
        elif tag in ("NodeLabel", "EdgeLabel"):  # yEd's
            name = "label"
        elif tag == "key":
            key = (
                "" if "yfiles.type" in attributes else attributes.get("attr.name", attributes["id"])
            )
            self._names[attributes["id"]] = key
            owner = key if attributes.get("for", "all") in ("edge", "all") else ""
            self._edge_keys.add(owner)
        elif tag == "default" and parent == "key":
            owner, name = "key", owner
        elif tag == "hyperedge":
            raise ValueError("a hyperedge has no one start and end")
        elif tag == "graph":
            if parent == "graphml" and self.index_of:
                raise ValueError("there is a second graph, and a file must have one")
            if parent == "graphml" and not self.index_of:
                self._drop_unused_keys()
            directed = _DIRECTIONS.get(attributes.get("edgedefault", "").lower(), directed)
            self.directed = directed if parent == "graphml" else self.directed
        self._open.append((tag, owner, index, directed))
        if name:
            self._name, self._depth, self._text = name, len(self._open), []
            self.parser.CharacterDataHandler = self._text.append
        if len(self._open) > MAX_NESTING + 1:
            raise ValueError(f"the elements are nested past the limit of {MAX_NESTING} levels")

    def _drop_unused_keys(self) -> None:
        """Once the costs are known to be there, most of a file need not be kept."""
        choices, names = self._choices, self._names
        wanted = {
            "x",
            "y",
            "label",
            "name",
            *(name.lower() for name in [choices.label or "", *choices.ignore]),
        }
        named = {"weight", "length"} if choices.weight == AUTO else {choices.weight}
        self.costs = {name for name in self._edge_keys if name in named}
        if choices.weight is None or self.costs:
            for key, name in names.items():
                names[key] = name if name.lower() in wanted or may_be_used(name, choices) else ""

    def _node(self, name: str) -> int:
        return self.index_of.setdefault(name, len(self.index_of))

    def _end(self, name: str) -> None:
        if len(self._open) == self._depth:
            _, owner, index, _ = self._open[-1]
            if text := "".join(self._text).strip():
                self.facts[owner][self._name].setdefault(index, text)
            self._depth, self.parser.CharacterDataHandler = 0, None
        self._open.pop()


def read_graphml(source: Source, choices: GraphChoices) -> Network:
    reader, fed = _Reader(source, choices), 0
    try:
        for piece in source.pieces:
            reader.parser.Parse(piece if fed else piece.lstrip(b" \t\r\n"))
            fed += len(piece)
            source.checksum = zlib.crc32(piece, source.checksum)
            if fed - reader.parser.CurrentByteIndex > MAX_TAG:
                raise source.error(f"a tag is past the limit of {MAX_TAG:,} bytes")
        reader.parser.Parse(b"", True)
    except FormatError:
        raise
    except expat.ExpatError as error:
        raise source.error(f"bad XML: {expat.ErrorString(error.code)}", error.lineno) from None
    except (LookupError, ValueError) as error:
        reason = f"the element has no {error}" if isinstance(error, KeyError) else error
        raise source.error(reason, reader.parser.CurrentLineNumber) from None
    if reader.foreign:
        names = show(sorted(reader.foreign))
        source.notice(f"the attributes {names} of <edge> are not GraphML's, and are read as data")
    of_nodes, of_edges, defaults = (reader.facts[tag] for tag in ("node", "edge", "key"))
    network = described_network(source, list(reader.index_of), reader.ends, of_nodes, choices.label)
    by_name, nodes = (
        {name.lower(): of_nodes[name] for name in of_nodes},
        range(len(reader.index_of)),
    )
    with suppress(KeyError, ValueError):  # unless every node has a position
        axes = np.array([[float(by_name[axis][node]) for node in nodes] for axis in "xy"])
        if nodes and (np.abs(axes) < LARGEST_COORDINATE).all():
            network = network._replace(positions=axes.T)
    columns = {}
    for name in [*of_edges, *defaults]:
        texts, default = of_edges[name], defaults[name].get(0, "")
        if default or any(texts.values()):
            columns[name] = [texts.get(edge, default) for edge in range(len(reader.lines))]
    if reader.costs and reader.lines and not reader.costs & columns.keys():
        columns[min(reader.costs)] = [""] * len(reader.lines)  # declared, and so missing
    two_way = None if None in reader.ways else ~np.array(reader.ways, bool)
    attributes = Attributes(source, columns, reader.lines.__getitem__, two_way=two_way)
    return attributes.added_to(network._replace(directed=reader.directed), choices)
