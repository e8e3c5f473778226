"""A trace as the table that students fill in by hand."""

from collections.abc import Callable, Sequence
from typing import Any

from fastsearch._results.history import History
from fastsearch._results.tabular import Cell, Table
from fastsearch._results.text import number, word

_NUMERIC = frozenset({"step", "bound", "depth", "g", "h", "f"})


def trace_table(history: History, shown: Sequence[int | None], max_entries: int | None) -> Table:
    writer = _Writer(history, max_entries)
    rows = [{"step": ["..."]} if at is None else writer.row(at + 1) for at in shown]
    values = ["g", "h", "f"] if history.adds_g_and_h else []
    if history.deepens:
        headings = ["step", "bound", "node", *(values or ["depth"]), "path"]
    else:
        headings = ["step", "node", *values, "successors added", "OPEN", "CLOSED"]
        headings += ["changes"] if any(row.get("changes") for row in rows) else []
        if history.count and not any(shown[:1]):
            rows.insert(0, {"step": ["0"], "OPEN": [writer.entry(0)]})
    cells = [[row.get(heading, []) for heading in headings] for row in rows]
    return Table(headings, cells, _NUMERIC, "" if shown else "The search took no node.")


def formula(history: History, node: int) -> str:
    """A node's f, as a sum where it is one: `6`, `5+6=11` or `5+2x6=17`."""
    f = number(history.f[node])
    total = history.g[node] + history.weight * history.h[node]
    if not history.adds_g_and_h or total != history.f[node]:
        return f
    weight = "" if history.weight == 1 else f"{number(history.weight)}x"
    return f"{number(history.g[node])}+{weight}{number(history.h[node])}={f}"


class _Writer:
    def __init__(self, history: History, max_entries: int | None) -> None:
        self._history = history
        self._most = max_entries

    def name(self, node: int) -> str:
        return word(self._history.state(node), self._history.shape)

    def entry(self, node: int) -> str:
        return f"{self.name(node)}({number(self._history.f[node])})"

    def worked_entry(self, node: int) -> str:
        return f"{self.name(node)}({formula(self._history, node)})"

    def row(self, step: int) -> dict[str, Cell]:
        history = self._history
        node = history.taken.item(step - 1)
        is_goal = step in history.goal_steps
        row = {
            "step": [str(step)],
            "node": [self.name(node) + (" (goal)" if is_goal else "")],
            **{name: [number(getattr(history, name)[node])] for name in "ghf"},
        }
        if history.deepens:
            return row | {
                "bound": [number(history.keys[0, node])],
                "depth": row["f"],
                "path": self._last(history.path(step)),
            }
        return row | {
            "successors added": self._first(history.successors(step), self.worked_entry),
            "OPEN": self._first(history.open(step), self.entry),
            "CLOSED": self._last(history.closed(step)),
            "changes": self._changes(step),
        }

    def _changes(self, step: int) -> Cell:
        kinds = (
            ("new parent:", self._history.reparented(step)),
            ("reopened:", self._history.reopened(step)),
            ("dropped:", self._history.dropped(step)),
        )
        return [
            phrase
            for kind, nodes in kinds
            if len(nodes)
            for phrase in (kind, *self._first(nodes, self.name))
        ]

    def _first(self, nodes: Any, write: Callable[[int], str]) -> Cell:
        cell = list(map(write, nodes[: self._most]))
        hidden = len(nodes) - len(cell)
        return [*cell, f"... {hidden:,} more"] if hidden else cell

    def _last(self, nodes: Any) -> Cell:
        cell = list(map(self.name, nodes[-(self._most or 0) :]))
        hidden = len(nodes) - len(cell)
        return [f"{hidden:,} more ...", *cell] if hidden else cell
