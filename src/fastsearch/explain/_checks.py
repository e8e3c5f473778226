"""Is a heuristic admissible? Is it consistent? Does it dominate another?"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack

import numpy as np

from fastsearch._model.options import Heuristic, checked_integer, checked_options
from fastsearch._model.values import show
from fastsearch._results.text import heuristic_name, label, numbers
from fastsearch._runtime.pickling import public_in
from fastsearch._spaces import Grid, Permutations, Problem, Puzzle
from fastsearch._spaces.inspection import vocabulary
from fastsearch._spaces.routing import RoutingSpace
from fastsearch.explain._rounding import exceeds

if TYPE_CHECKING:
    from fastsearch._spaces.inspection import Floats
    from fastsearch.explain._sample import Sample

AnySpace = Puzzle | Permutations | RoutingSpace | Problem


class CheckOptions(TypedDict, total=False):
    start: Any
    max_states: int | None
    seed: int | None
    progress: bool | None


@public_in("fastsearch.explain")
class Overestimate(NamedTuple):
    """`h` is more than the distance to the goal.

    >>> graph = fs.Graph.from_edges([("S", "A", 1), ("A", "G", 3)], directed=True)
    >>> fs.check_admissible(graph, {"S": 9, "A": 3, "G": 0}, "G").counterexample
    Overestimate(state='S', h=9.0, distance=4.0, exact=True)
    """

    state: Any
    h: float
    distance: float
    exact: bool = True  # if not, the true distance may be shorter still


@public_in("fastsearch.explain")
class Inconsistency(NamedTuple):
    """`h` is more than `cost + successor_h`.

    >>> graph = fs.Graph.from_edges([("S", "A", 1), ("A", "G", 3)], directed=True)
    >>> fs.check_consistent(graph, {"S": 4, "A": 0, "G": 0}, "G").counterexample
    Inconsistency(state='S', h=4.0, successor='A', cost=1.0, successor_h=0.0)
    """

    state: Any
    h: float
    successor: Any
    cost: float
    successor_h: float


@public_in("fastsearch.explain")
class Shortfall(NamedTuple):
    """`h` is less than the other heuristic's value.

    >>> fs.check_dominates(fs.Grid([[1, 1]]), "zero", "manhattan", (0, 1)).counterexample
    Shortfall(state=(0, 0), h=0.0, other_h=1.0)
    """

    state: Any
    h: float
    other_h: float


@public_in("fastsearch.explain")
@dataclass(frozen=True, repr=False)
class Verdict:
    """The answer of a check. It is true if no counter-example was found, and prints as a sentence.

    Attributes:
        counterexample: The worst one found, or None.
        exhaustive: Whether every state was checked. If not, only a counter-example is proof.
        checked: How many states were.
        violations: How many of them fail.
        message: The sentence.

    >>> verdict = fs.check_admissible(fs.Puzzle((2, 2)), "manhattan")
    >>> bool(verdict), verdict.exhaustive, verdict.checked
    (True, True, 12)
    """

    counterexample: Overestimate | Inconsistency | Shortfall | None
    exhaustive: bool
    checked: int
    violations: int
    message: str

    @property
    def holds(self) -> bool:
        """Whether no counter-example was found, as `bool(verdict)` also says.

        >>> fs.check_dominates(fs.Puzzle((2, 2)), "zero", "hamming").holds
        False
        """
        return self.counterexample is None

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        return self.message


def check_admissible(
    space: AnySpace, heuristic: Heuristic | None, goal: Any = None, **options: Unpack[CheckOptions]
) -> Verdict:
    """Whether h is never more than the true distance, on the states that can reach a goal.

    Args:
        space: Any kind.
        heuristic: As for `solve`; None is the space's default.
        goal: As for `solve`. A puzzle has its own.
        start: On a `Problem`, whose states are those that a search from here could meet.
        max_states: A larger space is sampled, with about this many states. By default sliding
            puzzles and grids are checked whole up to 2,000,000 states, problems and permutation
            puzzles up to 200,000, and a sample has 200,000. A graph is always checked whole.
        seed: Of the sample; 0 by default.
        progress: As for `solve`.

    Returns:
        A `Verdict`, whose counter-example is an `Overestimate`.

    >>> fs.check_admissible(fs.Puzzle((2, 3)), "linear-conflict")
    linear-conflict is admissible on all 360 boards.
    """
    sample = _sample(space, [heuristic], goal, True, options)
    if not len(sample.goals):
        among = "that the start leads to" if sample.exhaustive else "nearest the start"
        advice = "" if sample.exhaustive else "; start nearer to one, or raise max_states"
        raise ValueError(f"no goal is among the {sample.count:,} states {among}{advice}")
    distances = sample.distances()
    indices = np.flatnonzero(distances < math.inf)
    h, distances = sample.estimates(heuristic, indices), distances[indices]
    failing, worst = _excesses(h, distances)
    example, evidence = None, ""
    if worst is not None:
        example = Overestimate(sample.state(indices[worst]), h.item(worst), distances.item(worst))
        if (result := sample.search_from(indices[worst])) is not None:
            shorter = result.cost if result.solved else example.distance
            example = example._replace(distance=shorter, exact=result.solved)
        evidence = _overestimate(example, sample)
    name = _subject(heuristic)
    claims = f"{name} is admissible", f"{name} is not admissible"
    return _verdict(sample, len(indices), len(failing), example, claims, evidence)


def check_consistent(
    space: AnySpace, heuristic: Heuristic | None, goal: Any = None, **options: Unpack[CheckOptions]
) -> Verdict:
    """Whether h is 0 at a goal, and never falls by more than a step costs.

    Args:
        space, heuristic, goal, options: As for `check_admissible`.

    Returns:
        A `Verdict`, whose counter-example is an `Inconsistency`, or an `Overestimate` at a goal.

    >>> fs.check_consistent(fs.Grid([[1, 2], [3, 4]]), "manhattan", goal=(0, 0))
    manhattan is consistent on all 4 states.
    """
    sample = _sample(space, [heuristic], goal, True, options)
    h = sample.estimates(heuristic)
    tails, heads, costs = sample.arcs()
    failing, worst = _excesses(h[tails], costs + h[heads])
    raised_goals = sample.goals[h[sample.goals] > 0]
    example: Overestimate | Inconsistency | None = None
    evidence = ""
    if worst is not None:
        tail, head = tails.item(worst), heads.item(worst)
        example = Inconsistency(
            sample.state(tail), h.item(tail), sample.state(head), costs.item(worst), h.item(head)
        )
        here, there = label(example.state, sample.shape), label(example.successor, sample.shape)
        high, _, cost, low = numbers(h[tail], costs[worst] + h[head], costs[worst], h[head])
        evidence = f"h({here}) = {high}, but a step of cost {cost} leads to h({there}) = {low}"
    elif len(raised_goals):
        index = raised_goals[h[raised_goals].argmax()]
        example = Overestimate(sample.state(index), h.item(index), 0.0)
        evidence = _overestimate(example, sample)
    fails = np.zeros(sample.count, np.bool_)
    fails[tails[failing]] = fails[raised_goals] = True
    name = _subject(heuristic)
    claims = f"{name} is consistent", f"{name} is not consistent"
    return _verdict(sample, sample.count, int(np.count_nonzero(fails)), example, claims, evidence)


def check_dominates(
    space: AnySpace,
    heuristic: Heuristic | None,
    other: Heuristic | None,
    goal: Any = None,
    **options: Unpack[CheckOptions],
) -> Verdict:
    """Whether `heuristic` is never less than `other`. It does not ask if either is admissible.

    Args:
        heuristic, other: Each as for `solve`.
        space, goal, options: As for `check_admissible`. Only a named heuristic needs the goal.

    Returns:
        A `Verdict`, whose counter-example is a `Shortfall`.

    >>> fs.check_dominates(fs.Puzzle((2, 3)), "manhattan", "hamming").holds
    True
    """
    sample = _sample(space, [heuristic, other], goal, False, options)
    h, other_h = sample.estimates(heuristic), sample.estimates(other)
    failing, worst = _excesses(other_h, h)
    example, evidence = None, f"It is higher on {np.count_nonzero(exceeds(h, other_h)):,}"
    if worst is not None:
        example = Shortfall(sample.state(worst), h.item(worst), other_h.item(worst))
        low, high = numbers(example.h, example.other_h)
        evidence = f"on {label(example.state, sample.shape)} it gives {low} against {high}"
    name, rival = _subject(heuristic), _subject(other)
    claims = f"{name} dominates {rival}", f"{name} does not dominate {rival}"
    return _verdict(sample, sample.count, len(failing), example, claims, evidence)


def _sample(
    space: AnySpace, heuristics: list[Any], goal: Any, needs_goal: bool, options: CheckOptions
) -> "Sample[Any]":
    # Printing a trace or a board loads this module too, and should not wait for these.
    from fastsearch.explain._board_sample import BoardSample
    from fastsearch.explain._permutation_sample import PermutationSample
    from fastsearch.explain._sample import ProblemSample, RouteSample

    if not isinstance(space, AnySpace):
        raise TypeError(f"a check takes a Puzzle or other space first, not {show(space)}")
    for name in options:
        if name not in CheckOptions.__annotations__:
            known = ", ".join(CheckOptions.__annotations__)
            raise TypeError(f"unknown option {show(name)}; the options are goal, {known}")
    start, max_states = options.get("start"), options.get("max_states")
    progress = options.get("progress")
    for heuristic in heuristics:
        checked_options({"heuristic": heuristic, "progress": progress}, vocabulary(space), False)
    limit = None if max_states is None else checked_integer("max_states", max_states, 1)
    seed = options.get("seed", 0)
    seed = None if seed is None else checked_integer("seed", seed, 0)

    if isinstance(space, Problem) != (start is not None):
        raise TypeError("start= is needed on a Problem, to find its states, and applies only there")
    if isinstance(space, Puzzle | Permutations) and goal is not None:
        raise TypeError("a puzzle has its own goal, which is given when it is made")
    if isinstance(space, Puzzle):
        return BoardSample(space, limit, seed, progress)
    if isinstance(space, Permutations):
        return PermutationSample(space, limit, seed, progress)
    if goal is None and needs_goal:
        raise TypeError("goal= is needed, since a heuristic estimates the distance to one")
    if isinstance(space, Problem):
        return ProblemSample(space, start, set() if goal is None else goal, limit, progress)
    if not isinstance(space, Grid) and limit is not None:
        kind = vocabulary(space).space
        raise ValueError(f"max_states does not apply to a {kind}, which is always checked whole")
    return RouteSample(space, goal, limit, seed, progress)


def _subject(heuristic: Heuristic | None) -> str:
    name = heuristic_name(heuristic)
    return f"the {name}" if name in ("default", "table", "lambda") else name


def _excesses(values: "Floats", limits: "Floats") -> tuple[Any, int | None]:
    """Every index at which the value is above its limit, and the one where it is most so."""
    failing = np.flatnonzero(values > limits)
    failing = failing[exceeds(values[failing], limits[failing])] if len(failing) else failing
    if not len(failing):
        return failing, None
    return failing, failing.item((values[failing] - limits[failing]).argmax())


def _overestimate(example: Overestimate, sample: "Sample[Any]") -> str:
    h, distance = numbers(example.h, example.distance)
    about = "" if example.exact else "at most "
    state = label(example.state, sample.shape)
    return f"h({state}) = {h}, but the true distance is {about}{distance}"


def _verdict(
    sample: "Sample[Any]",
    checked: int,
    violations: int,
    example: Any,
    claims: tuple[str, str],
    fact: str,
) -> Verdict:
    noun = ("state" if sample.shape is None else "board") + "s" * (checked != 1)
    scope = f"{'all' if sample.exhaustive else 'a sample of'} {checked:,} {noun}"
    if example is not None:
        message = f"{claims[1]}: {fact}. It fails on {violations:,} of {scope}."
    else:
        doubt = "" if sample.exhaustive else ", which is no proof"
        message = f"{claims[0]} on {scope}{doubt}." + (fact and f" {fact}.")
    return Verdict(example, sample.exhaustive, checked, violations, message)
