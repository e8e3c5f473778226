"""How an engine's steps become the user's states and moves."""

from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from fastsearch._runtime.pickling import stored_as


class Notation(Protocol):
    """Turns an engine's steps into the user's states. It is small enough to pickle."""

    def state(self, state: Any) -> Any: ...

    def path(self, start: Any, steps: Any) -> list[Any]:
        """`start` is None where a batch has not kept it."""

    def states(self, steps: NDArray[Any]) -> NDArray[Any]: ...

    def moves(self, steps: Any) -> str | None: ...

    def why_ruled_out(self, start: Any) -> str: ...


@stored_as("states")
class StateNotation:
    """For steps that are the user's own states."""

    def state(self, state: Any) -> Any:
        return state

    def path(self, start: Any, steps: Any) -> list[Any]:
        return list(steps)

    def states(self, steps: NDArray[Any]) -> NDArray[Any]:
        return steps

    def moves(self, steps: Any) -> None:
        return None

    def why_ruled_out(self, start: Any) -> str:
        return "the set of goals is empty"


STATES = StateNotation()


def board_shape(notation: Notation) -> tuple[int, int] | None:
    """(rows, columns) if the states are boards, as they are wherever a path has moves."""
    return None if notation.moves(b"") is None else notation.shape  # type: ignore[attr-defined]


class Walk(NamedTuple):
    """A path as a result holds it. Its states may be too many to list at once."""

    notation: Notation
    start: Any
    steps: Any
