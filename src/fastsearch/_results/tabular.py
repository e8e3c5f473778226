"""A table as text, Markdown or HTML. Whatever a cell holds stays text in each."""

import html
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from fastsearch._model.options import checked_integer
from fastsearch._results.text import GAP, aligned, ends, screen_width

Cell = list[str]
"""Printable phrases. Spaces join them, and a line may break only between them."""

MAX_ROWS = 30
MAX_ENTRIES = 16
TEXT_WIDTH = 120

# A notebook would typeset whatever stands between two dollar signs.
NO_MATHEMATICS = 'class="tex2jax_ignore mathjax_ignore"'

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|$~@]|:(?=\S)|(?<=www)\.")


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    numeric: frozenset[str] = frozenset()  # the headings of columns that align to the right
    footnote: str = ""

    def text(self, width: int | None) -> str:
        rooms = self._rooms(width)
        rows = [list(map(_wrapped, row, rooms)) for row in self.rows]
        lines = [line for row in rows for line in zip_longest(*row, fillvalue="")]
        widths = [max(map(screen_width, part)) for part in zip(self.headings, *lines, strict=True)]
        to_right = [heading in self.numeric for heading in self.headings]
        rule = ["-" * room for room in widths]
        texts = [aligned(line, widths, to_right) for line in [self.headings, rule, *lines]]
        return "\n".join([*texts, self.footnote]).rstrip()

    def _rooms(self, width: int | None) -> list[int]:
        """How wide each column may be. The widest give way first, but no phrase is broken."""
        columns = list(zip(([heading] for heading in self.headings), *self.rows, strict=True))
        most = [max(screen_width(" ".join(cell)) for cell in column) for column in columns]
        if width is None:
            return most
        least = [max(map(screen_width, chain(*column))) for column in columns]

        def under(cap: int) -> list[int]:
            return [max(low, min(cap, high)) for low, high in zip(least, most, strict=True)]

        room = width - len(GAP) * (len(columns) - 1)
        return under(bisect_right(range(max(most) + 1), room, key=lambda cap: sum(under(cap))) - 1)

    def markdown(self) -> str:
        rule = ["--:" if heading in self.numeric else "---" for heading in self.headings]
        rows = [[_as_markdown(" ".join(cell)) for cell in row] for row in self.rows]
        lines = [f"| {' | '.join(row)} |" for row in [self.headings, rule, *rows]]
        return "\n".join([*lines, "", _as_markdown(self.footnote)]).rstrip()

    def html(self) -> str:
        sides = ["right" if heading in self.numeric else "left" for heading in self.headings]

        def line(tag: str, cells: Sequence[Cell]) -> str:
            parts = (
                f'<{tag} style="text-align:{side}">{html.escape(" ".join(cell))}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
            return f"<tr>{''.join(parts)}</tr>\n"

        head = line("th", [[heading] for heading in self.headings])
        body = "".join(line("td", row) for row in self.rows)
        note = html.escape(self.footnote)
        caption = f'<caption style="caption-side:bottom">{note}</caption>\n' if note else ""
        return (
            f"<table {NO_MATHEMATICS}>\n{caption}<thead>\n{head}</thead>\n"
            f"<tbody>\n{body}</tbody>\n</table>"
        )


def _wrapped(cell: Cell, room: int) -> list[str]:
    lines = cell[:1] or [""]
    for phrase in cell[1:]:
        if screen_width(lines[-1]) + screen_width(phrase) < room:
            lines[-1] += f" {phrase}"
        else:
            lines.append(phrase)
    return lines


def _as_markdown(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", html.escape(text, quote=False))


class Tabular:
    """A sequence that shows itself as a table, when printed and in a notebook."""

    def __len__(self) -> int:
        raise NotImplementedError

    def _table(self, shown: Sequence[int | None], max_entries: int | None) -> Table:
        """A row for each index, and an ellipsis for None."""
        raise NotImplementedError

    def _abridged(self, max_rows: int | None, max_entries: int | None) -> Table:
        shown = ends(len(self), checked_most("max_rows", max_rows))
        table = self._table(shown, checked_most("max_entries", max_entries))
        if None in shown:
            return table._replace(footnote=f"{len(shown) - 1:,} of {len(self):,} rows are shown.")
        return table

    def to_text(
        self,
        max_rows: int | None = MAX_ROWS,
        max_entries: int | None = MAX_ENTRIES,
        width: int | None = TEXT_WIDTH,
    ) -> str:
        """The table as plain text, which is what `print` shows.

        Args:
            max_rows: The most rows to show, from the two ends. None means all.
            max_entries: The most items of a list in a cell. None means all.
            width: Lists wrap within their cells, to keep the lines within this if they can.

        >>> trace = fs.solve("1 2/0 3", algorithm="dfid", trace=True).trace
        >>> print(trace.to_text())
        step  bound  node          depth  path
        ----  -----  ------------  -----  -----------
           1      0  12/03             0  12/03
           2      1  12/03             0  12/03
           3      1  02/13             1  12/03 02/13
           4      1  12/30 (goal)      1  12/03 12/30
        """
        return self._abridged(max_rows, max_entries).text(checked_most("width", width))

    def to_markdown(
        self, max_rows: int | None = MAX_ROWS, max_entries: int | None = MAX_ENTRIES
    ) -> str:
        """The table as Markdown text.

        Args:
            max_rows: The most rows to show, from the two ends. None means all.
            max_entries: The most items of a list in a cell. None means all.

        >>> trace = fs.solve("1 2/0 3", algorithm="dfid", trace=True).trace
        >>> trace.to_markdown().splitlines()[0]
        '| step | bound | node | depth | path |'
        """
        return self._abridged(max_rows, max_entries).markdown()

    def to_html(
        self, max_rows: int | None = MAX_ROWS, max_entries: int | None = MAX_ENTRIES
    ) -> str:
        """The table as HTML text, which is what a notebook shows.

        Args:
            max_rows: The most rows to show, from the two ends. None means all.
            max_entries: The most items of a list in a cell. None means all.

        >>> trace = fs.solve("1 2/0 3", algorithm="dfid", trace=True).trace
        >>> trace.to_html().count("<tr>")
        5
        """
        return self._abridged(max_rows, max_entries).html()

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.to_text())


def checked_most(name: str, value: object) -> int | None:
    return None if value is None else checked_integer(name, value, 1)
