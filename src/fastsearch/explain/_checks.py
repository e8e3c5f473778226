"""Is a heuristic admissible? Is it consistent? Does it dominate another?"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Unpack

import numpy as np

from fastsearch._model.options import Heuristic, checked_integer, checked_options
from fastsearch._model.values import show
from fastsearch._results.text import heuristic_name, label, numbers
from fastsearch._runtime.pickling import public_in
from fastsearch._spaces import Grid, Problem, Puzzle
from fastsearch._spaces.routing import RoutingSpace
from fastsearch.explain._rounding import exceeds

if TYPE_CHECKING:
    from fastsearch._spaces.inspection import Floats
    from fastsearch.explain._survey import Survey

AnySpace = Puzzle | RoutingSpace | Problem


class CheckOptions(TypedDict, total=False):
    start: Any
    max_states: int | None
    seed: int | None
    progress: bool | None


@public_in("fastsearch.explain")
class Overestimate(NamedTuple):
    """`h` is more than the distance to the goal."""

    state: Any
    h: float
    distance: float
    exact: bool = True  # if not, the true distance may be shorter still


@public_in("fastsearch.explain")
class Inconsistency(NamedTuple):
    """`h` is more than `cost + successor_h`."""

    state: Any
    h: float
    successor: Any
    cost: float
    successor_h: float


@public_in("fastsearch.explain")
class Shortfall(NamedTuple):
    """`h` is less than the other heuristic's value."""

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
    """

    counterexample: Overestimate | Inconsistency | Shortfall | None
    exhaustive: bool
    checked: int
    violations: int
    message: str

    @property
    def holds(self) -> bool:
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
        heuristic: As for `solve`; None is the space's default.
        goal: As for `solve`. A puzzle has its own.
        start: On a `Problem`, whose states are those that a search from here could meet.
        max_states: A larger space is sampled, with about this many states. By default puzzles
            and grids are checked whole up to 2,000,000 states, problems up to 200,000, and
            a sample has 200,000. A graph is always checked whole.
        seed: Of the sample; 0 by default.
        progress: As for `solve`.
    """
    survey = _survey(space, [heuristic], goal, True, options)
    if not len(survey.goals):
        among = "that the start leads to" if survey.exhaustive else "nearest the start"
        advice = "" if survey.exhaustive else "; start nearer to one, or raise max_states"
        raise ValueError(f"no goal is among the {survey.count:,} states {among}{advice}")
    distances = survey.distances()
    indices = np.flatnonzero(distances < math.inf)
    h, distances = survey.estimates(heuristic, indices), distances[indices]
    failing, worst = _excesses(h, distances)
    example, evidence = None, ""
    if worst is not None:
        example = Overestimate(survey.state(indices[worst]), h.item(worst), distances.item(worst))
        if (result := survey.search_from(indices[worst])) is not None:
            shorter = result.cost if result.solved else example.distance
            example = example._replace(distance=shorter, exact=result.solved)
        evidence = _overestimate(example, survey)
    name = _subject(heuristic)
    claims = f"{name} is admissible", f"{name} is not admissible"
    return _verdict(survey, len(indices), len(failing), example, claims, evidence)


def check_consistent(
    space: AnySpace, heuristic: Heuristic | None, goal: Any = None, **options: Unpack[CheckOptions]
) -> Verdict:
    """Whether h is 0 at a goal, and never falls by more than a step costs.

    The arguments are those of `check_admissible`. A goal whose h is not 0 is an `Overestimate`.
    """
    survey = _survey(space, [heuristic], goal, True, options)
    h = survey.estimates(heuristic)
    tails, heads, costs = survey.arcs()
    failing, worst = _excesses(h[tails], costs + h[heads])
    raised_goals = survey.goals[h[survey.goals] > 0]
    example: Overestimate | Inconsistency | None = None
    evidence = ""
    if worst is not None:
        tail, head = tails.item(worst), heads.item(worst)
        example = Inconsistency(
            survey.state(tail), h.item(tail), survey.state(head), costs.item(worst), h.item(head)
        )
        here, there = label(example.state, survey.shape), label(example.successor, survey.shape)
        high, _, cost, low = numbers(h[tail], costs[worst] + h[head], costs[worst], h[head])
        evidence = f"h({here}) = {high}, but a step of cost {cost} leads to h({there}) = {low}"
    elif len(raised_goals):
        index = raised_goals[h[raised_goals].argmax()]
        example = Overestimate(survey.state(index), h.item(index), 0.0)
        evidence = _overestimate(example, survey)
    fails = np.zeros(survey.count, np.bool_)
    fails[tails[failing]] = fails[raised_goals] = True
    name = _subject(heuristic)
    claims = f"{name} is consistent", f"{name} is not consistent"
    return _verdict(survey, survey.count, int(np.count_nonzero(fails)), example, claims, evidence)


def check_dominates(
    space: AnySpace,
    heuristic: Heuristic | None,
    other: Heuristic | None,
    goal: Any = None,
    **options: Unpack[CheckOptions],
) -> Verdict:
    """Whether `heuristic` is never less than `other`. It does not ask if either is admissible.

    The other arguments are those of `check_admissible`. Only a named heuristic needs the goal.
    """
    survey = _survey(space, [heuristic, other], goal, False, options)
    h, other_h = survey.estimates(heuristic), survey.estimates(other)
    failing, worst = _excesses(other_h, h)
    example, evidence = None, f"It is higher on {np.count_nonzero(exceeds(h, other_h)):,}"
    if worst is not None:
        example = Shortfall(survey.state(worst), h.item(worst), other_h.item(worst))
        low, high = numbers(example.h, example.other_h)
        evidence = f"on {label(example.state, survey.shape)} it gives {low} against {high}"
    name, rival = _subject(heuristic), _subject(other)
    claims = f"{name} dominates {rival}", f"{name} does not dominate {rival}"
    return _verdict(survey, survey.count, len(failing), example, claims, evidence)


def _survey(
    space: AnySpace, heuristics: list[Any], goal: Any, needs_goal: bool, options: CheckOptions
) -> "Survey[Any]":
    # Printing a trace or a board loads this module too, and should not wait for these.
    from fastsearch.explain._board_survey import BoardSurvey
    from fastsearch.explain._survey import ProblemSurvey, RouteSurvey

    if not isinstance(space, AnySpace):
        raise TypeError(f"a check takes a Puzzle, Graph, Grid or Problem first, not {show(space)}")
    for name in options:
        if name not in CheckOptions.__annotations__:
            known = ", ".join(CheckOptions.__annotations__)
            raise TypeError(f"unknown option {show(name)}; the options are goal, {known}")
    start, max_states = options.get("start"), options.get("max_states")
    progress = options.get("progress")
    for heuristic in heuristics:
        checked_options({"heuristic": heuristic, "progress": progress}, space._vocabulary, False)
    limit = None if max_states is None else checked_integer("max_states", max_states, 1)
    seed = options.get("seed", 0)
    seed = None if seed is None else checked_integer("seed", seed, 0)

    if isinstance(space, Problem) != (start is not None):
        raise TypeError("start= is needed on a Problem, to find its states, and applies only there")
    if isinstance(space, Puzzle):
        if goal is not None:
            raise TypeError("a puzzle has its own goal: pass it to Puzzle(shape, goal)")
        return BoardSurvey(space, limit, seed, progress)
    if goal is None and needs_goal:
        raise TypeError("goal= is needed, since a heuristic estimates the distance to one")
    if isinstance(space, Problem):
        return ProblemSurvey(space, start, set() if goal is None else goal, limit, progress)
    if not isinstance(space, Grid) and limit is not None:
        kind = space._vocabulary.space
        raise ValueError(f"max_states does not apply to a {kind}, which is always checked whole")
    return RouteSurvey(space, goal, limit, seed, progress)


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


def _overestimate(example: Overestimate, survey: "Survey[Any]") -> str:
    h, distance = numbers(example.h, example.distance)
    about = "" if example.exact else "at most "
    state = label(example.state, survey.shape)
    return f"h({state}) = {h}, but the true distance is {about}{distance}"


def _verdict(
    survey: "Survey[Any]",
    checked: int,
    violations: int,
    example: Any,
    claims: tuple[str, str],
    fact: str,
) -> Verdict:
    noun = ("state" if survey.shape is None else "board") + "s" * (checked != 1)
    scope = f"{'all' if survey.exhaustive else 'a sample of'} {checked:,} {noun}"
    if example is not None:
        message = f"{claims[1]}: {fact}. It fails on {violations:,} of {scope}."
    else:
        doubt = "" if survey.exhaustive else ", which is no proof"
        message = f"{claims[0]} on {scope}{doubt}." + (fact and f" {fact}.")
    return Verdict(example, survey.exhaustive, checked, violations, message)
