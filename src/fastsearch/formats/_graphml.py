"""Graphs in GraphML, as NetworkX, OSMnx, Gephi and igraph write it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch._spaces.positions import LARGEST_COORDINATE
from fastsearch.formats._graph_parts import (
    AUTO,
    Network,
    check_size,
    cost_column,
    label_of,
    parsed_costs,
    sign_of_costs,
    unread_costs,
)
from fastsearch.formats._source import MAX_LINE, FormatError, Source

MAX_NESTING = 64
MAX_TAG = 16 * MAX_LINE
"""In bytes, for one tag or comment."""

_NUMBER_TYPES = ("int", "long", "float", "double")


class _Reader:
    """Keeps only the ends, the costs and the positions, however much else the file holds."""

    def __init__(self, source: Source, weight: str | None) -> None:
        self.source = source
        self.weight = weight
        self.parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration
        self.index_of: dict[str, int] = {}
        self.ends: list[int] = []
        self.lines: list[int] = []
        self.both_ways: list[bool] = []
        self.directed: bool | None = None
        self.costs: dict[int, str] = {}  # by edge
        self.cost_name: str | None = None
        self.defaults: dict[str, str] = {}
        self.cost_keys: list[str] = []
        self.coordinates: dict[str, dict[int, str]] = {"x": {}, "y": {}}  # by node
        self.unread: dict[str, tuple[str, int]] = {}  # by name, a text with digits and its line
        self._doubts: dict[str, tuple[str, re.Pattern[str]]] = {}  # by key
        self._keys: dict[str, dict[str, str]] = {}
        self._axes: dict[str, str] = {}
        self._open: list[tuple[str, int]] = []  # each element, and its node's or edge's index
        self._text: list[str] = []
        self._target: tuple[Callable[[str], None], int] | None = None

    def _error(self, reason: str) -> FormatError:
        return self.source.error(reason, self.parser.CurrentLineNumber)

    def _refuse_declaration(self, *_: object) -> None:
        raise self._error("GraphML has no use for entities of its own, and they are not read")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag, index = name.rpartition(" ")[2], 0
        parent, owner = self._open[-1] if self._open else ("", 0)
        try:
            if tag == "data":
                self._start_data(attributes["key"], parent, owner)
            elif tag == "edge" and parent == "graph":
                index = self._start_edge(attributes)
            elif tag == "node" and parent == "graph":
                index = self._node(attributes["id"])
            else:
                self._start_rare(tag, parent, attributes)
        except KeyError as missing:
            raise self._error(f"<{tag}> has no {missing}") from None
        self._open.append((tag, index))
        if len(self._open) > MAX_NESTING:
            raise self._error(f"the elements are nested past the limit of {MAX_NESTING} levels")

    def _start_data(self, key: str, parent: str, owner: int) -> None:
        if parent == "edge" and key in self.cost_keys:
            self._collect(partial(self.costs.__setitem__, owner))
        elif parent == "edge" and key in self._doubts:
            self._collect(partial(self._note_unread, key))
        elif parent == "node" and key in self._axes:
            self._collect(partial(self.coordinates[self._axes[key]].__setitem__, owner))

    def _note_unread(self, key: str, text: str) -> None:
        name, sign = self._doubts[key]
        if sign.search(text):
            self.unread.setdefault(name, (text, self.parser.CurrentLineNumber))
            del self._doubts[key]

    def _start_edge(self, attributes: dict[str, str]) -> int:
        self.ends += self._node(attributes["source"]), self._node(attributes["target"])
        self.lines.append(self.parser.CurrentLineNumber)
        said = attributes.get("directed")
        self.both_ways.append(
            self.directed is False if said is None else said.lower() in ("false", "0")
        )
        return len(self.lines) - 1

    def _node(self, name: str) -> int:
        return self.index_of.setdefault(name, len(self.index_of))

    def _start_rare(self, tag: str, parent: str, attributes: dict[str, str]) -> None:
        if not parent and tag != "graphml":
            raise self._error(f"this XML is {show(tag)}, and not GraphML")
        if tag == "hyperedge":
            raise self._error("a hyperedge has no one start and end")
        if tag == "key":
            self._keys[attributes["id"]] = attributes
        elif tag == "default" and parent == "key":
            self._collect(partial(self.defaults.__setitem__, next(reversed(self._keys))))
        elif tag == "graph" and parent == "graphml":
            if self.index_of:
                raise self._error("there is a second graph, and a file must have one")
            said = attributes.get("edgedefault", "").lower()
            self.directed = {"directed": True, "undirected": False}.get(said)
            self._choose_keys()

    def _choose_keys(self) -> None:
        names = {key: facts.get("attr.name", key) for key, facts in self._keys.items()}
        kinds = {key: facts.get("for", "all") for key, facts in self._keys.items()}
        on_edges = [key for key in names if kinds[key] in ("edge", "all")]
        numeric = [key for key in on_edges if self._keys[key].get("attr.type") in _NUMBER_TYPES]
        if self.weight is not None:
            choices = (
                list(dict.fromkeys(map(names.__getitem__, keys))) for keys in (on_edges, numeric)
            )
            self.cost_name = cost_column(self.source, self.weight, *choices)
        # NetworkX gives an attribute a key for each type that its values have.
        self.cost_keys = [key for key in on_edges if names[key] == self.cost_name]
        # The chosen attribute may prove to be on no edge, so the others are watched regardless.
        for key in on_edges if self.weight == AUTO else ():
            if key not in self.cost_keys and (sign := sign_of_costs(names[key], None)):
                self._doubts[key] = names[key], sign
                self._note_unread(key, self.defaults.get(key, ""))
        self._axes = {
            key: name.lower()
            for key, name in names.items()
            if kinds[key] in ("node", "all") and name.lower() in self.coordinates
        }

    def _collect(self, keep: Callable[[str], None]) -> None:
        self._target, self._text = (keep, len(self._open)), []
        self.parser.CharacterDataHandler = self._text.append

    def _end(self, name: str) -> None:
        self._open.pop()
        if self._target is not None and self._target[1] == len(self._open):
            self._target[0]("".join(self._text))
            self._target = self.parser.CharacterDataHandler = None


def read_graphml(source: Source, weight: str | None) -> Network:
    reader, fed = _Reader(source, weight), 0
    try:
        for piece in source.pieces:
            reader.parser.Parse(piece if fed else piece.lstrip(b" \t\r\n"))
            fed += len(piece)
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
    tails, heads = np.array(reader.ends, np.int64).reshape(-1, 2).T
    costs = _costs(source, reader, optional=weight == AUTO)
    chosen = None if costs is None else reader.cost_name
    for name, (text, line) in reader.unread.items():
        if (sign := sign_of_costs(name, chosen)) and sign.search(text):
            raise source.error(unread_costs(name, text, chosen), line)
    both_ways, directed = np.array(reader.both_ways, bool), reader.directed
    if both_ways.all() and len(both_ways):
        directed = False
    elif both_ways.any() or (directed is False and len(both_ways)):
        tails, heads = np.r_[tails, heads[both_ways]], np.r_[heads, tails[both_ways]]
        costs, directed = None if costs is None else np.r_[costs, costs[both_ways]], True
    labels = list(map(label_of, reader.index_of))
    distinct = labels if len(set(labels)) == len(labels) else list(reader.index_of)
    return Network(tails, heads, costs, directed, distinct, _positions(reader), chosen)


def _costs(source: Source, reader: _Reader, optional: bool) -> NDArray[np.float64] | None:
    defaults = [reader.defaults[key] for key in reader.cost_keys if key in reader.defaults]
    if not reader.cost_keys or (optional and not reader.costs and not defaults):
        return None
    default = defaults[0] if defaults else ""
    texts = [reader.costs.get(edge, default) for edge in range(len(reader.lines))]
    return parsed_costs(source, texts, reader.lines.__getitem__)  # type: ignore[no-any-return]


def _positions(reader: _Reader) -> NDArray[np.float64] | None:
    """Only if every node has one."""
    nodes = range(len(reader.index_of))
    with suppress(KeyError, ValueError):
        axes = [[float(axis[node]) for node in nodes] for axis in reader.coordinates.values()]
        if len(nodes) and (np.abs(axes) < LARGEST_COORDINATE).all():
            return np.array(axes).T
    return None
