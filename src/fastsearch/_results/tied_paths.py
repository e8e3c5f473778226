"""All the shortest paths to one state. Here a state is its position among the settled ones.

Paths are followed backwards, along the *tight* arcs: those that some shortest path could use.
A path never repeats a state, which takes care only where tight arcs form a cycle of zero cost.
"""

from collections import Counter
from collections.abc import Callable, Iterator

Predecessors = Callable[[int], list[int]]
"""The tails of the tight arcs into a state. Only a start has none."""

_MOST_STEPS = 3_000_000


def count_and_states(end: int, predecessors: Predecessors) -> tuple[int, list[int]]:
    """How many paths there are, and the states that lie on any."""
    total, on_paths = 0, []
    ways = {end: 1}  # from a state to the end
    for component in reversed(_components(end, predecessors)):
        if len(component) == 1:
            entries = {component[0]: ways.pop(component[0])}
            on_paths += component
        else:
            entries, crossed = _cross(component, ways, predecessors)
            on_paths += crossed
        inside = set(component)
        for state, count in entries.items():
            if not (tails := predecessors(state)):
                total += count
            for tail in tails:
                if tail not in inside:
                    ways[tail] = ways.get(tail, 0) + count
    return total, on_paths


def every_path(end: int, predecessors: Predecessors) -> Iterator[list[int]]:
    """Each from the end back to a start."""
    cycles = [set(part) for part in _components(end, predecessors) if len(part) > 1]
    cycle_of = {state: cycle for cycle in cycles for state in cycle}
    path: dict[int, None] = {}  # an ordered set
    choices = [iter([end])]

    def leads_out(state: int) -> bool:
        """Without this test, the dead ends within a cycle could take exponential time."""
        waiting, seen = [state], {state}
        while waiting:
            for tail in predecessors(waiting.pop()):
                if tail not in cycle_of[state]:
                    return True
                if tail not in seen and tail not in path:
                    seen.add(tail)
                    waiting.append(tail)
        return False

    while choices:
        if (state := next(choices[-1], None)) is None:
            choices.pop()
            if path:
                path.popitem()
        elif state not in path and (state not in cycle_of or leads_out(state)):
            path[state] = None
            choices.append(iter(tails := predecessors(state)))
            if not tails:
                yield list(path)


def _cross(
    component: list[int], ways: dict[int, int], predecessors: Predecessors
) -> tuple[Counter[int], list[int]]:
    """The ways on from each state at which a path can enter a cycle, and the states they pass.

    No quick method is known (Valiant, 1979), so this extends every path a step at a time. It
    merges those that have passed the same states, which a bit mask records.
    """
    number_of = {state: number for number, state in enumerate(component)}
    layer = {(state, 1 << number_of[state]): ways.pop(state) for state in number_of.keys() & ways}
    entries: Counter[int] = Counter()
    used = steps = 0
    while layer:
        longer: Counter[tuple[int, int]] = Counter()
        for (state, passed), count in layer.items():
            tails = predecessors(state)
            inner = [tail for tail in tails if tail in number_of]
            if len(inner) < len(tails):
                entries[state] += count
                used |= passed
            for tail in inner:
                if not passed >> number_of[tail] & 1:
                    longer[tail, passed | 1 << number_of[tail]] += count
            steps += len(tails) + len(component) // 256
            if steps > _MOST_STEPS:
                raise ValueError(
                    f"{len(component):,} states on the way are joined by cycles of zero cost, "
                    "and the paths among them are too many to count; all_paths still lists them"
                )
        layer = longer
    return entries, [state for state, number in number_of.items() if used >> number & 1]


def _components(end: int, predecessors: Predecessors) -> list[list[int]]:
    """The strong components that lead to `end`, each before those it leads to (Tarjan, 1972)."""
    components = []
    unassigned = [end]
    depth_of: dict[int, int | None] = {end: 0}  # in `unassigned`; None once it has left
    stack = [(0, iter(predecessors(end)))]
    lowest = [0]  # for each level of the stack, the least depth that it can reach
    while stack:
        depth, tails = stack[-1]
        for tail in tails:
            if tail not in depth_of:
                depth_of[tail] = len(unassigned)
                stack.append((len(unassigned), iter(predecessors(tail))))
                lowest.append(len(unassigned))
                unassigned.append(tail)
                break
            if (reached := depth_of[tail]) is not None:
                lowest[-1] = min(lowest[-1], reached)
        else:
            stack.pop()
            if (low := lowest.pop()) < depth:
                lowest[-1] = min(lowest[-1], low)
            else:
                components.append(unassigned[depth:])
                depth_of.update(dict.fromkeys(components[-1]))
                del unassigned[depth:]
    return components
