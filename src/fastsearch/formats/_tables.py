"""Tables whose rows each have two ends: the edges of a graph, or queries on a graph or a grid."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._rows import (
    DELIMITERS,
    MAX_COLUMNS,
    Sample,
    data_rows,
    first_lines,
    is_comment,
    is_empty,
    name_words,
    split_fields,
    take_row,
)
from fastsearch.formats._source import Source, flag
from fastsearch.formats._values import AMOUNT, FEWEST, INTEGER, is_number, take_plain_rows

_LEAST_REACH = 1 << 14  # bytes
_TAILS = "source|from|src|start|origin|orig|tail|u|parent|fnode|init|departure"
_HEADS = "target|to|dst|dest|destination|end|goal|head|v|child|tnode|term|arrival"
_NODE_WORDS = re.compile("node|vertex|(?<=[a-z]{2})id$")
_NETWORKX_DATA = re.compile(r"\{(?:'weight': ([^,{}]+))?\}\s*$")
_TUPLE = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]][\s,]*")
NODES_HEADING = re.compile(
    r"(?i)\W*+(?:nodes?|vertex|vertices|places|cities|coordinates|positions|heuristics?)\b(?!\W*[0-9])"
)


class Rows(NamedTuple):
    """Rows that follow one another, by columns. Numbers that were read in bulk are arrays."""

    lines: Sequence[int]
    columns: list[Any]


class OddRow(NamedTuple):
    """One that does not fit the table."""

    line: int
    fields: list[str]
    reason: str


def named_ends(names: list[str]) -> tuple[int, int] | None:
    """The two columns whose names say that they hold the ends, if no others' do."""
    if len(names) > MAX_COLUMNS:
        return None
    words = [[_NODE_WORDS.sub("", word) for word in name_words(name)] for name in names]
    cores = [[word for word in parts if word not in ("", "id")] for parts in words]
    for most in 1, 2:
        tails, heads = (
            [
                at
                for at, core in enumerate(cores)
                if (len(core) <= most and any(re.fullmatch(end, word) for word in core))
                or re.fullmatch(end, names[at].lower())
            ]
            for end in (_TAILS, _HEADS)
        )
        if len(tails) == len(heads) == 1 and tails != heads:
            return tails[0], heads[0]
    plain = [" ".join(name_words(name)) for name in names]
    stems = [re.fullmatch(r"(.+?)(?:[12]| [ab])", name) for name in plain]
    paired = [at for at, stem in enumerate(stems) if stem]
    is_pair = len(paired) == 2 and len({stem[1] for stem in stems if stem}) == 1
    return (paired[0], paired[1]) if is_pair and plain[paired[0]] < plain[paired[1]] else None


def _fields(row: str, delimiter: str, trim: bool = True) -> list[str]:
    """A row may be a Python tuple, have an arrow, or end in NetworkX's dictionary."""
    row = _NETWORKX_DATA.sub(r"\1", row) if "{" in row else row
    if listed := _TUPLE.fullmatch(row):
        row = listed[1].replace("'", '"')
    return split_fields(row if delimiter else re.sub(r"\s--?>?\s|->", " ", row), delimiter, trim)


def _delimiter(source: Source, sample: Sample) -> str:
    """The one that gives the most rows the same number of fields. For spaces it is empty."""
    marks = [*(mark for mark in DELIMITERS if any(mark in row for _, row in sample)), ""]
    split = {mark: [_fields(row, mark, trim=False) for _, row in sample] for mark in marks}

    def merit(mark: str) -> tuple[int, bool, bool]:
        widths = Counter(len(fields) for fields in split[mark] if len(fields) > 1)
        width, count = (widths.most_common(1) or [(0, 0)])[0]
        rows = [fields for fields in split[mark] if len(fields) == width]
        is_named = bool(rows) and bool(mark) and named_ends(rows[0]) is not None
        is_costed = (
            width > 2 if mark else width == 3 and not any(row[1][-1:] == "," for row in rows)
        )
        return count, is_named, is_costed and any(map(is_number, rows[-1][2:]))

    best = max(marks, key=merit)
    if not best and merit("")[2]:
        for mark in marks[:-1]:
            if merit(mark)[0] == merit("")[0] and len(split[mark][-1]) == 2:
                reason = f"{show(mark)} or spaces may part the columns"
                raise source.error(f"{reason}; say which with {flag('delimiter')}", sample[-1][0])
    return best


class Table:
    """Settles the delimiter and the header from the first rows, and moves past that header.

    `is_header` judges a first row of unknown names, given the rows below it.
    """

    def __init__(
        self,
        source: Source,
        is_header: Callable[[list[str], list[list[str]]], bool],
        header: bool | None = None,
        delimiter: str | None = None,
        comments: bool | None = None,
    ) -> None:
        self.source, self._comments = source, comments
        lines = first_lines(source)
        sample = data_rows(lines, comments is not False)
        self.delimiter = _delimiter(source, sample) if delimiter is None else delimiter.strip(" ")
        rows = [_fields(row, self.delimiter) for _, row in sample]
        widths = Counter(len(fields) for fields in reversed(rows) if len(fields) > 1)
        self.width = (widths.most_common(1) or [(2, 0)])[0][0]
        if self.width > MAX_COLUMNS:
            raise source.error(f"{self.width:,} columns are past the limit of {MAX_COLUMNS:,}")
        self.names: list[str] = []
        self._count = 0
        self.first_part = 0  # the rows before the first comment or empty line among them
        top = None if header is False else self._header(rows, header, is_header)
        self.has_header = top is not None
        if top is not None:
            for number, title in sample[:top]:
                source.skip(source.number + number - 1, title, "a title")
            source.take(sample[top][0] + sample[top][1].count("\n"))
            self.names, rows = rows[top], rows[top + 1 :]
        elif sample and header is None:
            remark = next((line for line in lines[: sample[0][0] - 1][::-1] if line.strip()), "")
            names = _fields(remark.lstrip("#%/ "), self.delimiter) or [""]
            names = names if len(names) == self.width else remark.lstrip("#%/ ").split()
            self.names = names if len(names) == self.width and named_ends(names) else []
        self._repeated = self.names
        is_indexed = self.names[:1] == [""]
        if all(map(is_number, self.names[is_indexed:])):
            self.names = []  # numbers say nothing of what the columns are
        self.width = len(self.names) or self.width
        self.rows = [fields for fields in rows if len(fields) > 1]
        filled = {at for fields in self.rows for at, field in enumerate(fields) if field}
        self.columns = [
            at
            for at in range(is_indexed and not self.names, self.width)
            if at in filled or any(self.names[at : at + 1]) or not self.rows
        ]

    def _header(
        self,
        rows: list[list[str]],
        is_said: bool | None,
        is_header: Callable[[list[str], list[list[str]]], bool],
    ) -> int | None:
        for top, names in enumerate(rows[:8]):
            if len(names) >= self.width and (ends := named_ends(names)):
                # Nodes may be named start and goal too, but then other rows have them.
                others = {field for fields in rows if fields != names for field in fields}
                is_used = any(names[end] in others for end in ends) or any(map(is_number, names))
                if is_said or not is_used:
                    return top
        first = next((at for at, fields in enumerate(rows) if len(fields) >= self.width), None)
        if first is None or is_said:
            return first
        is_numbered = rows[first][:3] == ["", "0", "1"]  # by pandas
        return first if is_numbered or is_header(rows[first], rows[first + 1 :]) else None

    def name(self, column: int) -> str:
        return "".join(self.names[column : column + 1]) or str(column + 1)

    def sample(self, column: int) -> list[str]:
        return [fields[column] for fields in self.rows if any(fields[column : column + 1])]

    def read(
        self, ends: Sequence[int], others: Sequence[int] = (), cost: int | None = None
    ) -> Iterator[Rows | OddRow]:
        """The columns `ends`, then `others`, then `cost`. Only `others` may have empty fields."""
        source, wanted = self.source, [*ends, *others, *[cost] * (cost is not None)]
        # Between semicolons, a point may mark thousands.
        number = INTEGER if self.delimiter == ";" else AMOUNT
        marks = [INTEGER if at in (*ends, *others) else number for at in range(self.width)]
        is_plain = not self._repeated or not all(map(is_number, self._repeated))
        regular, reach = self._regular(cost), _LEAST_REACH
        while source.has_more():
            first = source.number
            if is_plain and (taken := take_plain_rows(source, marks, self.delimiter)):
                table: NDArray[Any] = taken[1]
                kinds = (table.dtype if at == cost else "int64" for at in wanted)
                columns = [
                    table[:, at].astype(kind, copy=False)
                    for at, kind in zip(wanted, kinds, strict=True)
                ]
                self._count += len(table)
                yield Rows(taken[0], columns)
                continue
            ahead = source.buffer[source.at : source.at + reach].decode(errors="surrogateescape")
            text = regular.match(ahead)[0]  # type: ignore[index]
            reach = _LEAST_REACH + 2 * len(text)  # so that looking ahead in vain costs little
            if text.count("\n") >= FEWEST:
                source.take_to(source.at + len(text.encode(errors="surrogateescape")))
                cells = text[:-1].replace("\n", self.delimiter or " ").split(self.delimiter or " ")
                self._count += source.number - first
                yield Rows(range(first, source.number), [cells[at :: self.width] for at in wanted])
            else:
                yield from self._read_slowly(ends, wanted, cost)

    def _regular(self, cost: int | None) -> re.Pattern[str]:
        """Rows that need no more than splitting."""
        mark = re.escape(self.delimiter or " ")
        field = rf"[^{mark}\s\"#%`/{{>-][^{mark}\n\"{{>]*+" if self.delimiter else r"\w[^\s\"{>]*+"
        fields = [r"[0-9][0-9.]*+" if at == cost else field for at in range(self.width)]
        header = re.escape((self.delimiter or " ").join(self._repeated) + "\n")
        return re.compile(rf"(?:(?!{header}|sep=)(?=[^\W_]){mark.join(fields)}\n)*+")

    def _read_slowly(
        self, ends: Sequence[int], wanted: list[Any], cost: int | None
    ) -> Iterator[Rows | OddRow]:
        lines, rows, odd = [], [], None
        for _ in range(FEWEST):
            number, row = take_row(self.source)
            fields = _fields(row, self.delimiter)
            if is_empty(row) or self._is_comment(number, row):
                self.first_part = self.first_part or self._count
            elif fields != self._repeated:
                padded = fields + [""] * (self.width - len(fields))
                if reason := self._flaw(padded, ends, cost):
                    odd = OddRow(number, fields, reason)
                    break
                lines.append(number)
                rows.append(padded)
                self._count += 1
            if not self.source.has_line():
                break
        if rows:
            yield Rows(lines, [[fields[at] for fields in rows] for at in wanted])
        if odd:
            yield odd

    def _flaw(self, fields: list[str], ends: Sequence[int], cost: int | None) -> str:
        if len(fields) > self.width:
            return f"the row has {len(fields)} columns, but the others have {self.width}"
        if not all(fields[end] for end in ends):
            return "the row needs two nodes"
        if cost is None or is_number(text := fields[cost]):
            return ""
        return f"the cost is {show(text)}, which is not a number" if text else "the cost is missing"

    def _is_comment(self, number: int, row: str) -> bool:
        if not is_comment(row):
            return False
        fields = _fields(row, self.delimiter)
        is_like_row = len(fields) == self.width
        if self._comments is False:
            return not is_like_row
        if self._comments is None:
            has_numbers = any(map(is_number, fields)) or self._count or self.names
            if is_like_row and has_numbers and re.match(r"\s*[#%]\w", row) and fields != self.names:
                reason = f"{show(row.strip())} may be a comment or a row"
                if not named_ends([fields[0].lstrip("#%"), *fields[1:]]):
                    advice = "say which with --comments or --no-comments (comments= in Python)"
                    raise self.source.error(f"{reason}; {advice}", number)
            if self._count and NODES_HEADING.match(row):
                hint = f"; remove it, or give {flag('comments')} if all the rows are edges"
                raise self.source.unread("a section of nodes after the edges", number, hint)
        is_commented_out = len(_fields(row.lstrip("#%/ "), self.delimiter)) == self.width
        if self._count or (is_commented_out and all(map(is_number, fields[2:][-1:] or "x"))):
            self.source.skip(number, row, "a comment")
        return True
