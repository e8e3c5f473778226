"""`quick`: place the tiles a line at a time, as a person would, and leave them there."""

import heapq
from collections.abc import Iterator

from fastsearch._model.engine import Ending
from fastsearch.reference.domain import Node
from fastsearch.reference.rules import Board, Rules
from fastsearch.reference.search import Search
from fastsearch.reference.tiles import Tiles

Place = tuple[int, int]


class FreeTiles(Tiles):
    """A stage may have to begin by undoing the last move of the one before."""

    def successors(self, node: Node) -> Iterator[tuple[Board, float]]:
        return ((board, 1.0) for board in self.rules.slides(node.state))


def quick(rules: Rules, search: Search) -> Node | Ending:
    node = search.root()
    for tiles, free in _stages(rules):
        placed = _place(rules, search, node, tiles, free)
        if placed is None:
            return Ending.EXHAUSTED  # only max_cost can bring this about
        node = placed
    return node


def _stages(rules: Rules) -> Iterator[tuple[list[int], set[Place]]]:
    """The tiles to place next, and the cells that the blank may use meanwhile."""
    tile_of = dict(zip(rules.places, rules.goal, strict=True))
    free = set(rules.places)
    rows, columns = list(range(rules.rows)), list(range(rules.columns))
    while min(len(rows), len(columns)) > 1 and len(free) > 4:
        if len(rows) >= len(columns):
            row = rows.pop(-1 if rows[0] == rules.homes[0][0] else 0)
            line = [(row, column) for column in columns]
        else:
            column = columns.pop(-1 if columns[0] == rules.homes[0][1] else 0)
            line = [(row, column) for row in rows]
        for place in line[:-2]:
            yield [tile_of[place]], free
            free = free - {place}
        # The last tile cannot get into its corner unless the one before it makes way.
        yield [tile_of[line[-2]]], free
        yield [tile_of[line[-2]], tile_of[line[-1]]], free
        free = free - set(line)
    yield [tile_of[place] for place in sorted(free) if tile_of[place]], free


def _place(
    rules: Rules, search: Search, start: Node, tiles: list[int], free: set[Place]
) -> Node | None:
    """A greedy search that tells boards apart only by the blank and these tiles."""

    def places(board: Board) -> tuple[Place, ...]:
        return tuple(rules.places[board.index(tile)] for tile in (0, *tiles))

    def distance(blank: Place, *found: Place) -> int:
        pairs = [(place, rules.homes[tile]) for place, tile in zip(found, tiles, strict=True)]
        away = [(place, home) for place, home in pairs if place != home]
        return sum(5 * _steps(place, home) + _steps(blank, place) for place, home in away)

    seen = {places(start.state)}
    waiting = [(distance(*places(start.state)), 0, start)]
    while waiting:
        remaining, _, node = heapq.heappop(waiting)
        if remaining == 0:
            return node
        for child in search.expand(node):
            key = places(child.state)
            if key[0] in free and key not in seen:
                seen.add(key)
                search.note_entry(child, (), held=child.depth + len(seen))
                heapq.heappush(waiting, (distance(*key), len(seen), child))
    return None


def _steps(one: Place, other: Place) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
