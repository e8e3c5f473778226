"""What all spaces share."""

import os
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar, Unpack

from fastsearch._model.engine import Engine, Outcomes, Settled
from fastsearch._model.option_help import lists_options
from fastsearch._model.options import Limits, Options, Vocabulary, checked_flag, checked_options
from fastsearch._model.outcomes import assembled
from fastsearch._model.values import EXACT_INTEGERS, show
from fastsearch._results.distances import Distances, Lookup
from fastsearch._runtime.interrupts import holding_interrupt, is_interrupted
from fastsearch._runtime.locks import cached_property
from fastsearch._runtime.pickling import Fields, Stored, aligned

# Each is made again on first use.
_NOT_COPIED = "_solver", "_sent_as", "_default_plan", "_plans", "_editable"

Solver = TypeVar("Solver")


class Space(Stored, Generic[Solver]):
    """An immutable search space. A subclass binds it to an engine."""

    _engine: Engine
    _vocabulary: ClassVar[Vocabulary]

    def _description(self) -> tuple[Any, ...]:
        """What an engine's solver is made from."""
        raise NotImplementedError

    @cached_property
    def _solver(self) -> Solver:
        return self._engine.solver_for(self._vocabulary.space)(*self._description())  # type: ignore[no-any-return]

    @lists_options
    def distances(
        self,
        start: Any,
        max_cost: float | None = None,
        reverse: bool = False,
        **options: Unpack[Limits],
    ) -> Distances:
        """Find the least cost from a start to everywhere, in one search.

        Args:
            start: A state. A `set` of them means the nearest of them.
            max_cost: Reach only the states within this cost, and take only the time for those.
            reverse: Give the costs *to* the start, and paths that end there.

        Returns:
            The `Distances`, with the paths.

        >>> field = fs.Puzzle((2, 2)).distances("1 2/3 0")
        >>> len(field), field["0 3/2 1"], field.count_paths("0 3/2 1")
        (12, 6.0, 2)
        """
        refuse_unknown(options, "distances", "max_cost, reverse", Limits)
        given = {"algorithm": "dijkstra", "max_cost": max_cost, **options}
        plan = checked_options(given, self._vocabulary, batch=False)
        reverse = checked_flag("reverse", reverse)
        return Distances(*self._settle(start, reverse, plan), reverse, plan)

    def _settle(self, start: Any, reverse: bool, options: Options) -> tuple[Settled, Lookup]:
        """For `distances`: what the solver found, and one of the classes in `lookups.py`."""
        raise NotImplementedError

    def _token(self) -> str:
        """By which an executor's workers know the space again."""
        return vars(self).setdefault("_sent_as", new_token())  # type: ignore[no-any-return]

    def _run_batch(self, queries: Any, options: Options) -> Outcomes:
        with holding_interrupt(nested=True):
            if is_interrupted():
                pass
            elif options.executor is None:
                return self._solve_here(queries, options)
            else:
                from fastsearch._spaces.executors import solve_remotely

                return solve_remotely(self, self._token(), queries, options)
        return assembled({}, queries, options.paths)  # Ctrl-C came before any search

    def _solve_here(self, queries: Any, options: Options) -> Outcomes:
        return self._solver.solve_batch(queries, options)  # type: ignore[attr-defined, no-any-return]

    def _stored_fields(self) -> Fields:
        return {name: value for name, value in vars(self).items() if name not in _NOT_COPIED}

    def _restore(self, fields: Fields) -> None:
        vars(self).update(aligned(fields))


def new_token() -> str:
    return os.urandom(16).hex()


def refuse_unknown(options: Mapping[str, Any], method: str, named: str, others: type) -> None:
    """For a method that takes the arguments `named`, and the keys of the `TypedDict` `others`."""
    if options and (unknown := options.keys() - others.__annotations__):
        known = ", ".join([named, *others.__annotations__])
        raise TypeError(f"{method} has no option {show(min(unknown))}; it takes {known}")


def refuse_inexact_total(cost: float, steps: int, what: str = "the path") -> None:
    """For a path whose costs are integers. One step has no sum to round."""
    if cost >= EXACT_INTEGERS and steps > 1:
        raise ValueError(
            f"{what} costs about {cost:.4g}, and float64 cannot hold integer totals from "
            "2**53 up exactly; use smaller units, or pass the costs as floats"
        )


def refuse_inexact_distances(settled: Settled) -> None:
    """For steps whose costs are integers."""
    if len(settled.costs) and settled.costs[-1] >= EXACT_INTEGERS:
        far = settled.parents[settled.costs >= EXACT_INTEGERS]
        steps = 1 + (settled.parents[far] != far).any()
        refuse_inexact_total(settled.costs[-1], steps, "the farthest path")


def refuse_several_goals() -> None:
    raise ValueError(
        "a function or mapping as the heuristic describes one goal, but this batch has several"
    )
