"""What the readers of graphs share: which attribute of the edges is the cost, and their ways."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._rows import find_column, name_words
from fastsearch.formats._source import FormatError, Source, flag
from fastsearch.formats._values import Column, LineOf, costs_of, label_of, texts_of

MAX_NODES = 200_000_000
MAX_EDGES = 500_000_000
MAX_LONE_NODES = 1_000_000  # that a header may claim beyond two for each edge

AUTO = "auto"
"""As the `weight`, leaves the choice of the costs to the file."""

DIRECTION_FLAGS = "--directed or --undirected (directed= in Python)"
COST_FLAGS = f"{flag('edge-weight', 'weight')}, or give --unweighted (weight=None)"

_COST_NAMES = (
    "weights?|costs?|length|distance|dist",
    "km|kilomet(er|re)s|miles|met(er|re)s|len|w|minutes|seconds|hours|duration",
)
_HAS_NUMBER = re.compile(r"\b\d")
_NOT_COSTS = {"id", "limit", "max", "unit", "type", "code"}
_WAY_BACK = re.compile(r"\b(?:reversed?|rev|backwards?|back|return)(?:\b|(?=cost))|^r(?=cost)")
_NAMING = re.compile(r"(.* )?(id|key|index|osmid|name)|[efg]id|unnamed 0|")
_ONE_WAY = re.compile("oneway|^(is)?directed$")
_TWO_WAY = re.compile("twoway|bidir|undirected|bothways")
_WAY_KINDS = ("type", "direction", "dir", "edgetype")
_UNSAID, _FORWARD, _BOTH, _BACKWARD = range(4)
_WAYS = {"": _UNSAID}
_WAYS |= dict.fromkeys(["directed", "oneway", "forward"], _FORWARD)
_WAYS |= dict.fromkeys(["undirected", "twoway", "both", "bidirectional", "mutual"], _BOTH)
_WAYS |= dict.fromkeys(["reverse", "backward"], _BACKWARD)
_YES, _NO = ("yes", "true", "y", "t", "1", "1.0"), ("no", "false", "n", "f", "0", "0.0")


class GraphChoices(NamedTuple):
    """What the user has said about the file of a graph."""

    directed: bool | None = None
    weight: str | int | None = AUTO
    source: str | int | None = None
    target: str | int | None = None
    label: str | None = None
    ignore: Sequence[str] = ()
    header: bool | None = None
    delimiter: str | None = None
    comments: bool | None = None
    matrix: bool | None = None


class Network(NamedTuple):
    """A graph as a file has it."""

    tails: NDArray[Any]
    heads: NDArray[Any]
    costs: NDArray[Any] | None
    directed: bool | None  # None if the file does not say
    labels: list[Any] | range | None = None  # if a list, the ends are indices into it
    positions: NDArray[np.float64] | None = None
    cost_name: str | None = None  # of the column or attribute, if it has one
    label_names: Sequence[str] = ()  # other attributes by which the nodes could be known


def check_size(source: Source, nodes: int, edges: int, line: int | None = None) -> None:
    for count, limit, what in (nodes, MAX_NODES, "nodes"), (edges, MAX_EDGES, "edges"):
        if count > limit:
            raise source.error(f"{count:,} {what} are past the limit of {limit:,}", line)
    if nodes > 2 * edges + MAX_LONE_NODES and line:
        reason = f"the nodes that no edge touches are past the limit of {MAX_LONE_NODES:,}"
        raise source.error(reason, line)


def cost_rank(name: str) -> int | None:
    """How well a name suits the costs, with 0 the best."""
    words = name_words(name)
    if words == ["weight"] or not _NOT_COSTS.isdisjoint(words):
        return 0 if words == ["weight"] else None
    for rank, names in enumerate(_COST_NAMES, 1):
        if any(re.fullmatch(names, word) for word in words):
            return rank
    return 2 if words[-2:] == ["travel", "time"] else None


def is_naming(name: str) -> bool:
    return _NAMING.fullmatch(" ".join(name_words(name))) is not None


def _way_table(name: str) -> dict[str, int] | None:
    """What each value means, if the name is that of a column of directions."""
    plain = "".join(name_words(name))
    for names, yes, no in (_ONE_WAY, _FORWARD, _BOTH), (_TWO_WAY, _BOTH, _FORWARD):
        if names.search(plain):
            return _WAYS | dict.fromkeys(_YES, yes) | dict.fromkeys(_NO, no) | {"-1": _BACKWARD}
    return _WAYS if plain in _WAY_KINDS else None


def _way_word(text: str) -> str:
    return re.sub(r"(?<=[a-z])[-_ ]", "", text.strip().lower())


def may_be_used(name: str, choices: GraphChoices) -> bool:
    is_chosen = find_column(choices.weight or "", [name]) == 0
    return is_chosen or cost_rank(name) is not None or _way_table(name) is not None


class Attributes(NamedTuple):
    """What a file says of the edges besides their ends, by name."""

    source: Source
    columns: dict[str, Column]
    line_of: LineOf
    delimiter: str = ""  # of a table
    unnamed_cost: str | None = None  # the column that is the cost though it is not named so
    two_way: NDArray[np.bool_] | None = (
        None  # if the format says so of each; no column overrules it
    )

    def added_to(self, network: Network, choices: GraphChoices) -> Network:
        """With its costs and directions."""
        ignored = set(map(self._found, choices.ignore))
        names = [name for name in self.columns if name not in ignored]
        self._check_way_back(names, choices)
        ways = [name for name in names if self._gives_ways(name, choices)]
        way = ways[0] if ways and self.two_way is None else None
        others = [name for name in names if name not in ways and not is_naming(name)]
        is_unsaid = self.delimiter and choices.directed is None and way is None
        cost = self._cost(names, others, choices, f". Give {DIRECTION_FLAGS} too" * bool(is_unsaid))
        if cost is not None:
            try:
                costs = costs_of(self.source, self.columns[cost], self.line_of, self.delimiter)
            except FormatError as error:
                advice = f". If that is no cost, name the costs with {COST_FLAGS}"
                raise FormatError(f"{error}{advice * (choices.weight == AUTO)}") from None
            network = network._replace(costs=costs, cost_name=cost)
        # Any column of a table could matter. The other formats carry much that is about drawing.
        unused = [
            name
            for name in [*others, *ways]
            if name not in (cost, way)
            and (
                choices.weight == AUTO
                if cost_rank(name) is not None
                else self.delimiter or (name in ways and network.directed is False)
            )
        ]
        if unused:
            self.source.notice(f"ignored {', '.join(map(show, unused))}")
        if way is None and (choices.directed is not None or self.two_way is None):
            return network._replace(directed=choices.directed)
        return self._oriented(network, way, choices.directed)

    def _check_way_back(self, names: list[str], choices: GraphChoices) -> None:
        """A cost for the way back is no mere alternative to the chosen one."""
        chosen = name_words(str(choices.weight))
        for name in names if choices.weight is not None and len(names) > 1 else ():
            rest, is_back = _WAY_BACK.subn("", " ".join(words := name_words(name)))
            if (
                is_back
                and words != chosen
                and (cost_rank(rest) is not None or rest.split() == chosen)
            ):
                raise self.source.error(
                    f"{show(name)} may be the cost of each edge's way back, or of no account. "
                    "Write each way as an edge of a directed graph, or leave it out with "
                    + flag("ignore")
                )

    def _found(self, wanted: str | int) -> str:
        """In a table with no header, the names are the numbers of the columns."""
        for name in sorted(self.columns, key=lambda name: name != wanted):
            if name_words(name) == name_words(str(wanted)):
                return name
        there = show([*self.columns]) if self.columns else "nothing but their ends"
        raise self.source.error(f"the edges have no {show(wanted)}; they have {there}")

    def _gives_ways(self, name: str, choices: GraphChoices) -> bool:
        if (table := _way_table(name)) is not _WAYS:
            return table is not None
        must_matter = name.lower().startswith("dir") and choices.directed is False
        return must_matter or any(_WAYS.get(_way_word(t)) for t in {*texts_of(self.columns[name])})

    def _cost(
        self, names: list[str], others: list[str], choices: GraphChoices, also: str
    ) -> str | None:
        if choices.weight != AUTO:
            return None if choices.weight is None else self._found(choices.weight)
        ranks = {name: rank for name in names if (rank := cost_rank(name)) is not None}
        best = [name for name in ranks if ranks[name] == min(ranks.values())]
        if len(best) > 1:
            reason = f"the costs may be {show(best[0])} or {show(best[1])}; say which with"
            raise self.source.error(f"{reason} {flag('edge-weight', 'weight')}{also}")
        if best or self.unnamed_cost in names:
            return best[0] if best else self.unnamed_cost
        for name in others:
            for at, text in enumerate(texts_of(self.columns[name])):
                if _HAS_NUMBER.search(text):
                    reason = f"{show(name)} has {show(text)}, which may or may not be a cost"
                    raise self.source.error(
                        f"{reason}; name the costs with {COST_FLAGS}{also}", self.line_of(at)
                    )
        return None

    def _ways(self, name: str) -> NDArray[np.uint8]:
        table, texts = _way_table(name) or {}, texts_of(self.columns[name])
        ways = {text: table.get(_way_word(text)) for text in dict.fromkeys(texts)}
        for text in (text for text in ways if ways[text] is None):
            raise self.source.error(
                f"{show(name)} has {show(text)}, which does not say whether the edge leads one way "
                f"or both; correct it, or leave {show(name)} out with {flag('ignore')}",
                self.line_of(texts.index(text)),
            )
        return np.fromiter(map(ways.__getitem__, texts), np.uint8, len(texts))

    def _oriented(self, network: Network, way: str | None, directed: bool | None) -> Network:
        """By the column `way`, or else by the format."""
        tails, heads, costs = network[:3]
        ways = self._ways(way) if way else np.where(self.two_way, _BOTH, _FORWARD)  # type: ignore[arg-type]
        if directed is not None and _way_table(way or "") is _WAYS and len(np.unique(ways)) == 1:
            return network._replace(directed=directed)  # Gephi's one type for all is a declaration
        said = network.directed if directed is None else directed
        if said is None and not ways.all():
            return network  # the caller asks
        mirrored = (ways == _BOTH) | ((ways == _UNSAID) & (not said))
        if mirrored.all() and not said:
            return network._replace(directed=False)
        tails, heads = np.where(ways == _BACKWARD, [heads, tails], [tails, heads])
        if said and way and mirrored.any():
            # A directed file may list a two-way road once for each way, with its own cost.
            pairs = list(zip(tails.tolist(), heads.tolist(), strict=True))
            listed = set(compress(pairs, mirrored))
            mirrored &= [pair[::-1] not in listed for pair in pairs]
        if way and (mirrored.any() if said else said is False):
            self.source.notice(f"{show(way)} gives each edge's direction; see {flag('ignore')}")
        tails, heads = np.r_[tails, heads[mirrored]], np.r_[heads, tails[mirrored]]
        costs = None if costs is None else np.r_[costs, costs[mirrored]]
        return network._replace(tails=tails, heads=heads, costs=costs, directed=True)


Facts = dict[str, dict[int, str]]
"""By the name of an attribute, and then by the index of the node or the edge."""


def described_network(
    source: Source, ids: list[str], ends: list[int], of_nodes: Facts, label: str | None
) -> Network:
    """The nodes are known by the attribute `label`, or else by their `ids`."""
    texts = ids
    if label is not None and (label != "id" or label in of_nodes):
        if label not in of_nodes:
            raise source.error(f"the nodes have no {show(label)}; they have {show([*of_nodes])}")
        texts = [of_nodes[label].get(at) or name for at, name in enumerate(ids)]
        for twice in (text for text, count in Counter(texts).items() if count > 1):
            raise source.error(f"two nodes have {show(twice)} as their {show(label)}")
    labels: list[Any] = list(map(label_of, texts))
    labels = labels if len(set(labels)) == len(labels) else texts
    names = [name for name in of_nodes if len({*of_nodes[name].values()}) == len(ids)]
    names = [name for name in names if not label and name.lower() not in ("x", "y")]
    tails, heads = np.array(ends, np.int64).reshape(-1, 2).T
    return Network(tails, heads, None, None, labels, label_names=names)
