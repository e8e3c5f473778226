"""How much memory the user's states take, for `max_memory`."""

import gc
import sys
from types import FunctionType, ModuleType

_ALLOWANCES = 2000, 32_000, 512_000
"""How many objects that may belong to something else are looked at, on each try at a state."""

_RUN = 4
"""States are weighed this many in a row, since light and heavy ones may take turns."""

_FEW_REFERENCES = 16
"""A new object may also be held by the callback's variables, and by a few sibling states."""

_NOT_DATA = type, ModuleType, FunctionType


def first_sample(max_memory: int) -> int:
    """At how many states to weigh one. Under a generous limit, a small search never has to."""
    return 1 + _RUN * min(max_memory >> 27, 64)


def sample(
    state: object, parent: object, held: int, weight: float, max_memory: float
) -> tuple[float, int]:
    """The new `weight` of a typical state, and at how many states to weigh the next.

    States may grow, but weighing is slow. So the gaps widen, up to a sixteenth of the memory.
    """
    added = added_bytes(state, parent)
    weight = max(added, weight + (added - weight) / _RUN)  # light states must not hide heavy ones
    gap = 0 if held % _RUN else int(min(3 * held, 16384, max_memory / 16 / (weight + 1)))
    return weight, held + 1 + gap - gap % _RUN


def added_bytes(state: object, parent: object) -> int:
    """What a new state holds, less what it shares with the state it came from, such as a map."""
    for allowance in _ALLOWANCES:
        total, is_whole = _weigh(state, _top_of(parent, allowance), allowance)
        if is_whole:
            break
    return total


def _weigh(state: object, seen: dict[int, object], allowance: int) -> tuple[int, bool]:
    """The bytes that are not `seen`, and whether the allowance was enough.

    What only this state refers to is weighed whole, however large. Reference counts tell that
    from the rest, so a large shared structure is never walked.
    """
    seen[id(state)] = state
    met: dict[int, int] = {}  # by id: the references found so far, where there are more
    total, waiting = 0, [state]
    part = object()
    own = sys.getrefcount(part)  # what counting itself adds
    while waiting:
        total += sys.getsizeof(waiting[-1])
        parts = gc.get_referents(waiting.pop())
        while parts:
            part = parts.pop()
            if id(part) in seen or isinstance(part, _NOT_DATA):
                continue
            others = sys.getrefcount(part) - own - 1 - met.get(id(part), 0)
            if others <= 0:
                waiting.append(part)
            elif others <= _FEW_REFERENCES and allowance:
                allowance -= 1
                seen[id(part)] = part
                waiting.append(part)
            else:
                met[id(part)] = met.get(id(part), 0) + 1
    return total, allowance > 0


def _top_of(root: object, most: int) -> dict[int, object]:
    """By id. Breadth first, so that a large shared structure is met at its top."""
    seen: dict[int, object] = {}
    found = [root]
    for part in found:
        if id(part) not in seen and not isinstance(part, _NOT_DATA):
            seen[id(part)] = part
            if len(found) < most:
                found += gc.get_referents(part)[:most]
    return seen
