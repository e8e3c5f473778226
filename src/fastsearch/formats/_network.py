"""What the readers of graphs share: which attribute of the edges is the cost, and their ways."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._rows import find_column, name_words
from fastsearch.formats._source import Source, flag
from fastsearch.formats._values import Costs, label_of

MAX_NODES = 200_000_000
MAX_EDGES = 500_000_000
MAX_LONE_NODES = 1_000_000  # that a header may claim beyond two for each edge

AUTO = "auto"
"""As the `weight`, leaves the choice of the costs to the file."""

DIRECTION_FLAGS = "--directed or --undirected (directed= in Python)"
COST_FLAGS = f"{flag('edge-weight', 'weight')}, or give --unweighted (weight=None)"
HAS_NUMBER = re.compile(r"\b\d")

_COST_NAMES = (
    "weights?|costs?|length|distance|dist",
    "km|kilomet(er|re)s|miles|met(er|re)s|len|w|minutes|seconds|hours|duration",
)
_NOT_COSTS = {"id", "limit", "max", "unit", "type", "code"}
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


class Attributes:
    """Settles what each attribute of the edges is, and then gathers those that are `wanted`.

    `samples` has some values for each name. `default` is the cost if none is named so. A file
    that `is_oriented` declares the direction of its edges, and no attribute overrules that.
    """

    def __init__(
        self,
        source: Source,
        samples: dict[str, list[str]],
        choices: GraphChoices,
        delimiter: str = "",
        default: str | None = None,
        is_oriented: bool = False,
    ) -> None:
        self._source, self._choices, self._is_table = source, choices, bool(delimiter)
        ignored = {self._found(name, list(samples)) for name in choices.ignore}
        names = [name for name in samples if name not in ignored]
        ways = [name for name in names if self._gives_ways(name, samples[name])]
        self.way = ways[0] if ways and not is_oriented else None
        says_way = choices.directed is not None or self.way is not None
        self._also = "" if says_way or not delimiter else f". Give {DIRECTION_FLAGS} too"
        self.cost = self._cost(names, default)
        self._unused = [n for n in names if n not in (self.cost, self.way) and not is_naming(n)]
        is_unsettled = self.cost is None and choices.weight == AUTO
        self._watched = [name for name in self._unused if is_unsettled and name not in ways]
        self.wanted = [*self._watched, *filter(None, [self.way])]
        self._costs = Costs(source, delimiter)
        self._ways: list[NDArray[np.uint8]] = []

    def _found(self, wanted: str | int, names: list[str]) -> str:
        """In a table with no header, the names are the numbers of the columns."""
        for name in sorted(names, key=lambda name: name != wanted):
            if name_words(name) == name_words(str(wanted)):
                return name
        there = f"they have {show(names)}" if names else "they have nothing but their ends"
        raise self._source.error(f"the edges have no {show(wanted)}; {there}")

    def _gives_ways(self, name: str, sample: list[str]) -> bool:
        table = _way_table(name)
        has_ways = any(_WAYS.get(_way_word(text)) for text in sample)
        must_matter = name.lower().startswith("dir") and self._choices.directed is False
        return table is not None and (table is not _WAYS or has_ways or must_matter)

    def _cost(self, names: list[str], default: str | None) -> str | None:
        weight = self._choices.weight
        if weight != AUTO:
            return None if weight is None else self._found(weight, names)
        ranks = {name: rank for name in names if (rank := cost_rank(name)) is not None}
        best = [name for name in ranks if ranks[name] == min(ranks.values())]
        if len(best) > 1:
            reason = f"the costs may be {show(best[0])} or {show(best[1])}"
            choice = flag("edge-weight", "weight")
            raise self._source.error(f"{reason}; say which with {choice}{self._also}")
        return best[0] if best else default if default in names else None

    def add(self, columns: list[Any], lines: Sequence[int | None]) -> None:
        """The values of the `wanted` attributes for some edges, and then their costs."""
        for name, values in zip(self.wanted, columns, strict=False):
            texts = list(map(str, values.tolist())) if isinstance(values, np.ndarray) else values
            if name == self.way:
                self._add_ways(name, texts, lines)
            elif HAS_NUMBER.search("\n".join(texts)):
                at = next(at for at, text in enumerate(texts) if HAS_NUMBER.search(text))
                raise self._source.error(
                    f"{show(name)} has {show(texts[at].strip())}, which may or may not be a cost; "
                    f"name the costs with {COST_FLAGS}{self._also}",
                    lines[at],
                )
        if self.cost is not None and isinstance(columns[-1], np.ndarray):
            self._costs.parts.append(columns[-1])
        elif self.cost is not None:
            self._costs.add(columns[-1], lines)

    def _add_ways(self, name: str, texts: list[str], lines: Sequence[int | None]) -> None:
        table = _way_table(name) or {}
        ways = {text: table.get(_way_word(text)) for text in dict.fromkeys(texts)}
        for text in (text for text in ways if ways[text] is None):
            raise self._source.error(
                f"{show(name)} has {show(text)}, which does not say whether the edge leads one way "
                f"or both; correct it, or leave {show(name)} out with {flag('ignore')}",
                lines[texts.index(text)],
            )
        self._ways.append(np.fromiter(map(ways.__getitem__, texts), np.uint8, len(texts)))

    def _could_matter(self, name: str, network: Network) -> bool:
        """Any column of a table could. The other formats carry much that is about drawing."""
        if cost_rank(name) is not None:
            return self._choices.weight == AUTO
        is_way = _way_table(name) not in (None, _WAYS) and network.directed is False
        return self._is_table or is_way

    def complete(self, network: Network, two_way: NDArray[np.bool_] | None = None) -> Network:
        """With its costs and directions. `two_way` is what the format says of each edge."""
        source, directed = self._source, self._choices.directed
        costs = None if self.cost is None else self._costs.finish()
        network = network._replace(costs=costs, cost_name=self.cost)
        if unused := [name for name in self._unused if self._could_matter(name, network)]:
            source.notice(f"ignored {', '.join(map(show, unused))}")
        if self.way is None and (directed is not None or two_way is None):
            return network._replace(directed=directed)
        ways = np.concatenate(self._ways or [np.zeros(len(network.tails), np.uint8)])
        if directed is not None and _way_table(self.way or "") is _WAYS and np.ptp(ways) == 0:
            ways[:], self.way = _UNSAID, None  # Gephi's one type for all is a declaration
        said = directed if directed is not None else network.directed
        usual = two_way if directed is None and two_way is not None else said is False
        if said is None and two_way is None and not ways.all():
            return network  # the caller asks
        ways = np.where(ways == _UNSAID, np.where(usual, _BOTH, _FORWARD), ways)
        if (ways == _BOTH).all() and said is not True:
            return network._replace(directed=False if len(ways) else said)
        tails, heads = network.tails, network.heads
        if (backward := ways == _BACKWARD).any():
            tails, heads = np.where(backward, heads, tails), np.where(backward, tails, heads)
        mirrored = ways == _BOTH
        if said and self.way and mirrored.any():
            # A directed file may list a two-way road once for each way, with its own cost.
            listed = set(zip(tails.tolist(), heads.tolist(), strict=True))
            mirrored &= [
                pair not in listed for pair in zip(heads.tolist(), tails.tolist(), strict=True)
            ]
        if self.way and (mirrored.any() if said else said is False):
            source.notice(f"{show(self.way)} gives each edge's direction; see {flag('ignore')}")
        if mirrored.any():
            tails, heads = np.r_[tails, heads[mirrored]], np.r_[heads, tails[mirrored]]
            costs = None if costs is None else np.r_[costs, costs[mirrored]]
        return network._replace(tails=tails, heads=heads, costs=costs, directed=True)


def node_labels(
    source: Source, ids: list[str], attributes: dict[str, dict[int, str]], label: str | None
) -> tuple[list[Any], list[str]]:
    """The labels, from the attribute `label` or else the ids, and the attributes that would do."""
    usable = [name for name, texts in attributes.items() if len(set(texts.values())) == len(ids)]
    texts = ids
    if label is not None and (label != "id" or label in attributes):
        if label not in attributes:
            raise source.error(f"the nodes have no {show(label)}; they have {show([*attributes])}")
        texts = [attributes[label].get(at) or name for at, name in enumerate(ids)]
        if len(set(texts)) < len(texts):
            seen: set[str] = set()
            twice = next(text for text in texts if text in seen or seen.add(text))  # type: ignore[func-returns-value]
            raise source.error(f"two nodes have {show(twice)} as their {show(label)}")
    labels = list(map(label_of, texts))
    return labels if len(set(labels)) == len(labels) else texts, [] if label else usable
