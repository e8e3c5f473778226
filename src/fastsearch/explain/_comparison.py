"""Several algorithms or heuristics on one task, side by side."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Any, NamedTuple, overload

from fastsearch._model.algorithms import TRAITS
from fastsearch._model.options import Heuristic, checked_name, checked_options, takes_many
from fastsearch._model.values import show
from fastsearch._results.result import Result
from fastsearch._results.tabular import Cell, Table, Tabular
from fastsearch._results.text import heuristic_name, label, number, route, shortened
from fastsearch._runtime.pickling import Stored, public_in
from fastsearch._spaces.inspection import vocabulary
from fastsearch._spaces.space import Space
from fastsearch.explain._rounding import exceeds

DEFAULT_ALGORITHMS = "greedy", "astar", "dijkstra", "bfs", "dfs"

_SELECTIVE = frozenset().union(*(traits.takes for traits in TRAITS.values()))
_NUMERIC = "cost", "expanded", "generated", "largest OPEN", "time"


@public_in("fastsearch.explain")
class Run(NamedTuple):
    """One search of a comparison.

    >>> run = fs.compare(fs.Puzzle(), "123405786", algorithms=["greedy", "bfs"])[0]
    >>> run.algorithm, run.result.moves, run.optimal
    ('greedy', 'RD', True)
    """

    algorithm: str
    heuristic: str | None  # its name; None where the algorithm has none
    result: Result
    optimal: bool | None  # what all the runs together show; None if they leave it open
    seconds: float


@public_in("fastsearch.explain")
class Comparison(Stored, Tabular, Sequence[Run]):
    """The runs of `compare`, in order. Print it for a table.

    >>> runs = fs.compare(fs.Puzzle(), "123405786", algorithms=["greedy", "bfs"])
    >>> [run.algorithm for run in runs]
    ['greedy', 'bfs']
    """

    def __init__(self, runs: list[Run]) -> None:
        self._runs = runs

    def __len__(self) -> int:
        return len(self._runs)

    @overload
    def __getitem__(self, index: int) -> Run: ...
    @overload
    def __getitem__(self, index: slice) -> list[Run]: ...
    def __getitem__(self, index: int | slice) -> Run | list[Run]:
        return self._runs[index]

    def __repr__(self) -> str:
        return self.to_text()

    def rows(self) -> list[dict[str, Any]]:
        """A dict for each run, as `pandas.DataFrame` takes them.

        >>> runs = fs.compare(fs.Puzzle(), "123405786", algorithms=["greedy", "bfs"])
        >>> [row["cost"] for row in runs.rows()]
        [2.0, 2.0]
        """
        return [
            {
                "algorithm": run.algorithm,
                "heuristic": run.heuristic,
                "status": run.result.status.name,
                "path": run.result.path,
                "moves": run.result.moves,
                "cost": run.result.cost,
                "optimal": run.optimal,
                "expanded": run.result.expanded,
                "generated": run.result.generated,
                "largest_open": run.result.largest_open,
                "seconds": run.seconds,
            }
            for run in self
        ]

    def _table(self, shown: Sequence[int | None], max_entries: int | None) -> Table:
        headings = "algorithm", "heuristic", "path", "cost", "optimal", *_NUMERIC[1:]
        gap = [["..."]] * len(headings)
        rows = [gap if at is None else _cells(self[at], max_entries) for at in shown]
        return Table(headings, rows, frozenset(_NUMERIC))


def _cells(run: Run, max_entries: int | None) -> list[Cell]:
    result = run.result
    if not result.solved:
        answer = [[f"{result.status.name}:", *str(result.reason).split()], [], []]
    else:
        if isinstance(moves := result.moves, str):
            path = [moves if max_entries is None else shortened(moves, 2 * max_entries)]
        else:
            path = route((result.path or []) if moves is None else moves, max_entries)
        verdict = {True: "yes", False: "no", None: "unknown"}[run.optimal]
        answer = [path, [number(result.cost)], [verdict]]
    counts = result.expanded, result.generated, result.largest_open
    return [
        [run.algorithm],
        [run.heuristic or ""],
        *answer,
        *([f"{count:,}"] for count in counts),
        [f"{1000 * run.seconds:,.3f} ms"],
    ]


def compare(
    space: Space[Any],
    *inputs: Any,
    algorithms: str | Iterable[str] | None = None,
    heuristics: Heuristic | Iterable[Heuristic] | Mapping[str, Heuristic] | None = None,
    **options: Any,
) -> Comparison:
    """Run `space.solve(*inputs)` with each algorithm, and with each heuristic where it takes one.

    Args:
        space: Any kind.
        inputs: A board, or a start and a goal.
        algorithms: By default `astar` if there are `heuristics`. Otherwise `greedy`, `astar`,
            `dijkstra`, `bfs` and `dfs`, and `beam` if there is a `width`.
        heuristics: A list of them, or a dict from the names to show.
        options: Those of `solve`. Each algorithm gets the ones that apply to it.

    Returns:
        A `Comparison`: a sequence of runs that prints as a table.

    >>> runs = fs.compare(fs.Puzzle(), "413726580", heuristics=["hamming", "manhattan"])
    >>> [(run.heuristic, run.result.expanded) for run in runs]
    [('hamming', 11), ('manhattan', 9)]
    """
    if not isinstance(space, Space):
        raise TypeError(f"compare takes a Puzzle or other space first, not {show(space)}")
    solve = space.solve  # type: ignore[attr-defined]
    plans = _plans(space, algorithms, heuristics, options)
    for _, plan in plans:
        checked_options(plan, vocabulary(space), batch=False)  # before a limit is replaced
    for _, plan in plans:
        # This finds bad input before any long search, and keeps set-up out of the times.
        stop = "max_expansions" if TRAITS[plan["algorithm"]].takes else "timeout"
        solve(*inputs, **plan | {stop: 0})
    runs = []
    for name, plan in plans:
        began = time.perf_counter()
        result = solve(*inputs, **plan)
        runs.append(Run(plan["algorithm"], name, result, None, time.perf_counter() - began))
    results = [run.result for run in runs if run.result.solved]
    return Comparison([run._replace(optimal=_is_optimal(run.result, results)) for run in runs])


def _is_optimal(result: Result, solved: list[Result]) -> bool | None:
    if result.optimal or not result.solved:
        return result.optimal
    if any(exceeds(result.cost, other.cost) for other in solved):
        return False
    return any(other.optimal for other in solved) or None


def _plans(
    space: Space[Any], algorithms: Any, heuristics: Any, options: dict[str, Any]
) -> list[tuple[str | None, dict[str, Any]]]:
    """For each run, the name of its heuristic and the options for `solve`."""
    given = {name: value for name, value in options.items() if value is not None}
    if given.get("trace") is False:
        del given["trace"]
    for one, several in ("algorithm", algorithms), ("heuristic", heuristics):
        if one in given and several is not None:
            raise TypeError(f"pass {one} or {one}s, not both")
    algorithms = given.pop("algorithm", algorithms)
    if algorithms is None:
        algorithms = DEFAULT_ALGORITHMS if heuristics is None else ("astar",)
        algorithms += ("beam",) if "width" in given else ()
    names = [
        checked_name("algorithm", name, vocabulary(space).algorithms)
        for name in _listed("algorithms", algorithms)
    ]
    if heuristics is not None:
        given["heuristic"] = heuristics
    guides = _named([given.get("heuristic")] if heuristics is None else heuristics)
    plans: list[tuple[str | None, dict[str, Any]]] = []
    for name in names:
        plan = {"algorithm": name} | {key: given[key] for key in given if _applies(key, name)}
        if _applies("heuristic", name):
            plans += [(title, plan | {"heuristic": guide}) for title, guide in guides]
        else:
            plans.append((None, plan))
    for _, plan in plans:
        if "width" in given and takes_many(plan["algorithm"], plan.get("heuristic")):
            plan["width"] = given["width"]
    for option in given:
        if not any(option in plan for _, plan in plans):
            raise ValueError(f"{option} applies to none of {', '.join(names)}")
    return plans


def _applies(option: str, algorithm: str) -> bool:
    if option == "max_expansions":
        return algorithm != "auto"  # which it would turn into astar
    return option in TRAITS[algorithm].takes or option not in _SELECTIVE


def _listed(what: str, items: Any) -> list[Any]:
    is_one = isinstance(items, str | Mapping) or not isinstance(items, Iterable)
    listed = [items] if is_one else list(items)
    if not listed:
        raise ValueError(f"{what} is empty, so there is nothing to compare")
    return listed


def _named(heuristics: Any) -> list[tuple[str, Any]]:
    """A mapping to numbers is one heuristic, and a mapping to anything else names several."""
    if isinstance(heuristics, Mapping) and not isinstance(
        next(iter(heuristics.values()), 0), Number
    ):
        return [(label(name), heuristic) for name, heuristic in heuristics.items()]
    listed = _listed("heuristics", heuristics)
    names = list(map(heuristic_name, listed))
    counts = Counter(names)
    names = [f"{name} {at}" if counts[name] > 1 else name for at, name in enumerate(names, 1)]
    return list(zip(names, listed, strict=True))
