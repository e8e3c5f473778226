"""How much memory the user's states take, for `max_memory`."""

import gc
import sys
from types import FunctionType, ModuleType

_MOST_OBJECTS = 2000


def is_sampled(count: int) -> bool:
    """Whether to weigh the `count`th state. States may grow, but weighing is slow."""
    return count in (32, 256) or count % 8192 == 2048


def added_bytes(state: object, parent: object) -> int:
    """What a state holds that the state it came from does not, such as a map that they share."""
    seen: dict[int, object] = {}
    _weigh(parent, seen)
    return _weigh(state, seen)


def _weigh(root: object, seen: dict[int, object]) -> int:
    """Breadth first, so that a large shared structure is met at its top."""
    total, found = 0, [root]
    for part in found:
        if id(part) not in seen and not isinstance(part, type | ModuleType | FunctionType):
            seen[id(part)] = part
            total += sys.getsizeof(part)
            if len(found) < _MOST_OBJECTS:
                found += gc.get_referents(part)[:_MOST_OBJECTS]
    return total
