"""Lets a batch keep its finished rows at Ctrl-C.

The code that searches holds the interrupt back, and returns with its other rows marked
`Ending.INTERRUPTED`. So the layers above it put the rows in order as they always do, and
`solve_batch` raises the interrupt at the end.
"""

from collections.abc import Callable
from contextvars import ContextVar, copy_context
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Batch = TypeVar("_Batch")

_held: ContextVar[list[KeyboardInterrupt] | None] = ContextVar("held", default=None)


def keeps_finished_rows(solve_batch: Callable[_Arguments, _Batch]) -> Callable[_Arguments, _Batch]:
    """Gives an interrupt the batch as `partial`, or None if it came while input was being read."""

    @wraps(solve_batch)
    def solve(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Batch:
        held: list[KeyboardInterrupt] = []
        context, batch = copy_context(), None
        context.run(_held.set, held)
        try:
            batch = context.run(solve_batch, *arguments, **options)
            if held:
                raise held.pop()
        except KeyboardInterrupt as interrupt:
            vars(interrupt)["partial"] = batch
            raise
        return batch

    return solve


class holding_interrupt:
    """In `solve_batch`, Ctrl-C ends only this block. Anywhere else it is raised as usual.

    Unless `nested`, the blocks within this one hold nothing back: they may be the work of a
    callback or a trial, which must not take unfinished rows for answers.
    """

    __slots__ = ("_held", "_nested")

    def __init__(self, nested: bool = False) -> None:
        self._held, self._nested = _held.get(), nested

    def __enter__(self) -> None:
        if not self._nested:
            _held.set(None)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        _held.set(self._held)
        if self._held is None or not isinstance(error, KeyboardInterrupt):
            return False
        self._held.append(error)
        return True


def is_interrupted() -> bool:
    """Whether an interrupt is being held back, so that no more work should start."""
    return bool(_held.get())


def is_users_batch() -> bool:
    """Whether the rows are those of a call of `solve_batch`, not a chunk or an inner batch."""
    return _held.get() is not None
