"""The options of `solve` and `solve_batch`: which exist, where they apply, what they may be."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import cache
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

import numpy as np

from fastsearch._model.algorithms import ALGORITHMS, TRAITS, Algorithm
from fastsearch._model.heuristics import BatchedHeuristic, batched
from fastsearch._model.values import checked_number, show
from fastsearch._runtime.pickling import stored_as
from fastsearch._runtime.resources import default_max_memory

if TYPE_CHECKING:
    from concurrent.futures import Executor

Heuristic = str | Callable[[Any], float] | Mapping[Any, float]


class Limits(TypedDict, total=False):
    max_expansions: int | None
    timeout: float | None
    max_memory: int | None
    workers: int | None
    progress: bool | None


class CommonOptions(Limits, total=False):
    algorithm: Algorithm | None
    heuristic: Heuristic | None
    weight: float | None
    width: int | None
    ties: Literal["low-h", "fifo", "lifo", "label"] | None
    order: str | None
    max_cost: float | None


class SolveOptions(CommonOptions, total=False):
    trace: bool | None


class BatchOptions(CommonOptions, total=False):
    paths: bool | None
    executor: "Executor | None"


NO_LIMIT = 2**63 - 1
LARGEST_WEIGHT = 1e15

_SELECTIVE = ("heuristic", "weight", "width", "ties", "order", "trace")
_TAKE_MANY = "greedy", "astar", "anytime"
_MEAN_ASTAR = frozenset({"heuristic", "weight", "ties", "trace", "max_expansions"})

_OTHER_NAMES = {
    "astar": ("weighted-a*", "wa*"),
    "anytime": ("anytime-a*", "anytime-weighted-a*", "awa*"),
    "dijkstra": ("ucs", "uniform-cost", "dijkstra's"),
    "greedy": ("gbfs", "best-first", "greedy-best-first"),
    "branch-and-bound": ("bnb", "b&b"),
    "bfs": ("breadth-first",),
    "dfs": ("depth-first", "dls", "depth-limited"),
    "dfid": ("iddfs", "ids", "iterative-deepening"),
    "idastar": ("ida", "iterative-deepening-a*"),
    "hill-climbing": ("hill-climb", "steepest-ascent"),
    "hamming": ("misplaced", "misplaced-tiles"),
    "manhattan": ("cityblock", "taxicab", "l1"),
    "euclidean": ("euclid", "straight-line", "l2"),
    "octile": ("diagonal",),
    "haversine": ("great-circle",),
    "linear-conflict": ("linear-conflicts", "lc"),
    "pdb": ("pattern-database", "pattern-databases"),
    "zero": ("none", "null", "blind"),
}


@stored_as("options")
class Options(NamedTuple):
    """Checked options, with every default filled in."""

    max_memory: int
    algorithm: str = "auto"
    heuristic: Any = "zero"  # a name or a function; None asks the space for its default
    weight: float = 1.0
    width: int = 1
    ties: str = "low-h"
    trace: bool = False
    max_expansions: int = NO_LIMIT
    max_cost: float = math.inf
    timeout: float = math.inf
    workers: int | None = None
    progress: bool | None = None
    paths: bool = True
    executor: "Executor | None" = None
    # But for `order`, only the library sets these.
    method: Any = None  # a solver's own plan for a batch, settled before the batch is split
    scale: float = 1.0  # multiplies a named heuristic on a graph or grid
    label_ranks: Any = None  # uint32 for each node, where ties go by label
    order: tuple[int, ...] = (0, 1, 2, 3)  # the codes of a puzzle's moves, as they are tried
    may_overestimate: bool = False  # the heuristic is not known to be admissible
    rounding: float = 0.0  # by what share a search's g may exceed the true cost


class Vocabulary(NamedTuple):
    """The names that one kind of space accepts."""

    space: str
    heuristics: tuple[str, ...]
    ties: tuple[str, ...] = ("low-h", "fifo", "lifo")
    algorithms: tuple[str, ...] = ALGORITHMS
    moves: str = ""  # by code, where `order` may rearrange them
    pack: Callable[[Any], Any] = list  # makes a batched heuristic's argument from some states


def checked_options(given: Mapping[str, Any], vocabulary: Vocabulary, batch: bool) -> Options:
    """Check what the user passed. An option set to None, or `trace=False`, is not passed."""
    if not given:
        return _defaults()
    values = {}
    for name, value in given.items():
        if name not in _CHECKS:
            if name == "goal":
                raise TypeError("a puzzle's goal is given when it is made: Puzzle(shape, goal)")
            raise TypeError(f"unknown option {show(name)}; the options are {', '.join(_CHECKS)}")
        if value is not None:
            values[name] = _CHECKS[name](name, value, vocabulary)
    if values.get("trace") is False:
        del values["trace"]
    for name in ("trace",) if batch else ("paths", "executor"):
        if name in values:
            raise ValueError(f"{name} applies only to {'solve' if batch else 'solve_batch'}")

    algorithm = asked = values.get("algorithm", "auto")
    if asked == "auto" and not _MEAN_ASTAR.isdisjoint(values):
        algorithm = values["algorithm"] = "astar"
    for name in _SELECTIVE:
        if name in values and name not in TRAITS[algorithm].takes:
            _check_applies(name, values, algorithm, asked)
    if algorithm == "anytime":
        values.setdefault("weight", 2.0)
    if algorithm == "beam" and "width" not in values:
        raise ValueError("beam needs a width: how many nodes of each layer to keep")
    if algorithm == "quick":
        values.setdefault("width", 0)  # the engine chooses one for the shape
    if "heuristic" in TRAITS[algorithm].takes:
        values.setdefault("heuristic", None)
    if callable(values.get("heuristic")):
        values["may_overestimate"] = True
    values.setdefault("max_memory", _defaults().max_memory)
    return Options(**values)


def takes_many(algorithm: str, heuristic: object) -> bool:
    """Whether `width` says how many nodes to take from OPEN at a time."""
    return algorithm in _TAKE_MANY and isinstance(heuristic, batched | BatchedHeuristic)


def as_dijkstra(options: Options) -> Options:
    if options.algorithm == "dijkstra" and options.heuristic == "zero":
        return options
    return options._replace(algorithm="dijkstra", heuristic="zero")


def _check_applies(name: str, values: Mapping[str, Any], algorithm: str, asked: str) -> None:
    """For an option that the algorithm does not usually take."""
    if name == "heuristic" and algorithm == "branch-and-bound":
        return  # to prune with; it has no default one
    takers = ", ".join(other for other in TRAITS if name in TRAITS[other].takes)
    if name == "width":
        if takes_many(algorithm, values.get("heuristic")):
            return
        takers += f", and with a batched heuristic to {', '.join(_TAKE_MANY)}"
    raise ValueError(f"{name} does not apply to {asked}; it applies to {takers}")


@cache
def _defaults() -> Options:
    return Options(default_max_memory())


def checked_name(name: str, value: object, choices: Collection[str], where: str = "") -> str:
    if isinstance(value, str) and value in choices:
        return value
    error = ValueError if isinstance(value, str) else TypeError
    meant = _meant(value, choices) if isinstance(value, str) else None
    advice = f"did you mean {meant!r}? Choose" if meant else "choose"
    raise error(f"unknown {name} {show(value)}{where}; {advice} from {', '.join(choices)}")


def _meant(value: str, choices: Collection[str]) -> str | None:
    """The choice that `value` is another name or spelling for."""

    def plain(name: str) -> str:
        letters = "".join(filter(str.isalnum, name.lower().replace("*", "star")))
        return letters.removesuffix("search").removesuffix("distance")

    wanted = plain(value[:100])
    for choice in choices:
        if wanted in map(plain, [choice, *_OTHER_NAMES.get(choice, ())]):
            return choice
    return None


def checked_integer(name: str, value: object, least: int) -> int:
    """A count. `1e6` is how people write a million, so a whole float will do."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int and (
        isinstance(value, bool | np.timedelta64) or not isinstance(value, Integral)
    ):
        raise TypeError(f"{name} must be a whole number, not {show(value)}")
    count = int(value)
    if count < least:
        raise ValueError(f"{name} must be at least {least}, not {count}")
    return min(count, NO_LIMIT)


def checked_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {show(value)}")
    return bool(value)


def checked_heuristic(name: str, value: object, vocabulary: Vocabulary) -> object:
    if isinstance(value, str):
        return checked_name(name, value, vocabulary.heuristics, f" on a {vocabulary.space}")
    if isinstance(value, Mapping):
        return _Table(value)
    if isinstance(value, batched):
        return BatchedHeuristic(value, vocabulary.pack)
    if not callable(value):
        raise TypeError(f"heuristic must be a name, a function or a mapping, not {show(value)}")
    return value


class _Table:
    """A mapping as a heuristic function."""

    def __init__(self, estimates: Mapping[Any, float]) -> None:
        self._estimates = estimates

    def __call__(self, state: object) -> float:
        try:
            return self._estimates[state]
        except KeyError:
            raise ValueError(f"the heuristic has no value for {show(state)}") from None


def _amount(name: str, value: object, _: Vocabulary) -> float:
    if isinstance(value, bool):
        raise TypeError(f"{name} must be a number, not {value}")
    # People write sys.float_info.max for "no limit".
    return value if type(value) is float and value > 0 else checked_number(value, name)


def _weight(name: str, value: object, vocabulary: Vocabulary) -> float:
    weight = _amount(name, value, vocabulary)
    if weight > LARGEST_WEIGHT:
        raise ValueError(f"weight must be at most {LARGEST_WEIGHT:g}; greedy orders by h alone")
    return weight


def _order(name: str, value: object, vocabulary: Vocabulary) -> tuple[int, ...]:
    if not vocabulary.moves:
        raise ValueError(f"order applies only to sliding puzzles, not to a {vocabulary.space}")
    if not isinstance(value, str) or sorted(value) != sorted(vocabulary.moves):
        error = ValueError if isinstance(value, str) else TypeError
        raise error(f"order must be U, L, R and D once each, as in 'UDLR', not {show(value)}")
    return tuple(map(vocabulary.moves.index, value))


def _limit(name: str, value: object, _: Vocabulary) -> int:
    unlimited = isinstance(value, float) and value == math.inf
    return NO_LIMIT if unlimited else checked_integer(name, value, 0)


def _executor(name: str, value: object, _: Vocabulary) -> object:
    if not callable(getattr(value, "submit", None)):
        raise TypeError(f"{name} must be a concurrent.futures.Executor, not {show(value)}")
    return value


_CHECKS: dict[str, Callable[[str, Any, Vocabulary], Any]] = {
    "algorithm": lambda name, value, known: checked_name(
        name, value, known.algorithms, f" on a {known.space}"
    ),
    "heuristic": checked_heuristic,
    "weight": _weight,
    "width": lambda name, value, _: checked_integer(name, value, 1),
    "ties": lambda name, value, known: checked_name(
        name, value, known.ties, f" on a {known.space}"
    ),
    "order": _order,
    "trace": lambda name, value, _: checked_flag(name, value),
    "max_expansions": _limit,
    "max_cost": _amount,
    "timeout": _amount,
    "max_memory": _limit,
    "workers": lambda name, value, _: checked_integer(name, value, 1),
    "progress": lambda name, value, _: checked_flag(name, value),
    "paths": lambda name, value, _: checked_flag(name, value),
    "executor": _executor,
}


def defers_cheaper(options: Options) -> bool:
    """Whether cheaper routes to known states wait in OPEN, as only they may fit `max_cost`."""
    return options.max_cost < math.inf and TRAITS[options.algorithm].keeps_first_route


def proves_optimal(options: Options, admissible: bool, uniform: bool) -> bool:
    """Whether a path found with these options, by a search that no limit cut short, is shortest."""
    traits = TRAITS[options.algorithm]
    match traits.shortest:
        case "if admissible":
            return admissible and (options.weight <= 1 or traits.keeps_incumbent)
        case "if uniform":
            return uniform
        case shortest:
            return shortest == "always"


def proved_bound(options: Options, bound: float, cost: float) -> float:
    """The least that a path can cost, from an `Outcome`'s bound and its cost, or inf for no path.

    Only the algorithms that keep an incumbent take the user's word for a heuristic.
    """
    traits = TRAITS[options.algorithm]
    if options.may_overestimate and not traits.keeps_incumbent:
        return 0.0
    if traits.goes_by == "h" and bound < math.inf:
        return 0.0  # only the order of h matters there, so a space may have scaled it
    bound /= 1 + options.rounding
    if cost == math.inf:
        return min(bound, options.max_cost)  # the search has not looked past it
    if traits.shortest == "if admissible" and not traits.keeps_incumbent:
        bound = max(bound, cost / max(options.weight, 1))
    return min(bound, cost)
