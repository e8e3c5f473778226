"""What options, results and traces must know of each algorithm. The engines say how it runs."""

from typing import Literal, NamedTuple

Algorithm = Literal[
    "auto",
    "greedy",
    "astar",
    "anytime",
    "dijkstra",
    "branch-and-bound",
    "bfs",
    "dfs",
    "dfid",
    "idastar",
    "hill-climbing",
    "beam",
    "quick",
]


class Traits(NamedTuple):
    takes: tuple[str, ...]  # of the options that only some algorithms take
    shortest: Literal["always", "if admissible", "if uniform", "unproved"]
    goes_by: Literal["g", "h", "g and h", "depth", None] = None
    keeps: Literal["open", "path", "layers", None] = None
    keeps_incumbent: bool = False  # the best path so far, which is its answer at a limit

    @property
    def is_complete(self) -> bool:
        """Whether it finds a path whenever there is one within `max_cost`."""
        return self.shortest == "always" or self.keeps in ("open", "path")

    @property
    def keeps_first_route(self) -> bool:
        """Whether a cheaper route leaves a state's first node, and the paths through it, alone."""
        return self.keeps == "open" and self.goes_by in ("h", "depth")


_NAMED = "trace", "order"
_BLIND = "ties", *_NAMED
_GUIDED = "heuristic", *_BLIND

TRAITS = {
    "auto": Traits((), "always"),
    "greedy": Traits(_GUIDED, "unproved", "h", "open"),
    "astar": Traits((*_GUIDED, "weight"), "if admissible", "g and h", "open"),
    "anytime": Traits((*_GUIDED, "weight"), "if admissible", "g and h", "open", True),
    "dijkstra": Traits(_BLIND, "always", "g", "open"),
    "branch-and-bound": Traits(_BLIND, "if admissible", "g", "open", True),
    "bfs": Traits(_BLIND, "if uniform", "depth", "open"),
    "dfs": Traits(_BLIND, "unproved", "depth", "open"),
    "dfid": Traits(_NAMED, "if uniform", "depth", "path"),
    "idastar": Traits(("heuristic", "weight", *_NAMED), "if admissible", "g and h", "path"),
    "hill-climbing": Traits(_GUIDED, "unproved", "h", "layers"),
    "beam": Traits((*_GUIDED, "width"), "unproved", "h", "layers"),
    "quick": Traits(("width",), "unproved"),
}

KEEP_INCUMBENT = frozenset(name for name, traits in TRAITS.items() if traits.keeps_incumbent)

ALGORITHMS = tuple(name for name in TRAITS if name != "quick")
"""Those that every space has."""
