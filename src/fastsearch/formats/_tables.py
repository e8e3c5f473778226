"""Tables of edges or queries, a column at a time."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from fastsearch._model.values import show
from fastsearch.formats._network import check_size
from fastsearch.formats._rows import (
    DELIMITERS,
    MAX_COLUMNS,
    data_rows,
    first_lines,
    is_comment,
    is_empty,
    name_words,
    split_fields,
    take_row,
)
from fastsearch.formats._source import Source, flag
from fastsearch.formats._values import (
    AMOUNT,
    INTEGER,
    Column,
    LineOf,
    are_integers,
    is_number,
    scan_rows,
    texts_of,
)

FEWEST = 32
"""Rows that are worth a scan. After a miss, this many are read one by one before the next try."""

_LEAST_REACH = 1 << 14  # bytes
_MAX_ODD_ROWS = 64
_MAX_GAPS = 16
_TAILS = "source|from|src|start|origin|orig|tail|u|parent|fnode|init|departure"
_HEADS = "target|to|dst|dest|destination|end|goal|head|v|child|tnode|term|arrival"
_NODE_WORDS = re.compile("node|vertex|(?<=[a-z]{2})id$")
_NETWORKX_DATA = re.compile(r"\{(?:'weight': ([^,{}]+))?\}\s*$")
_ARROW = re.compile(r"\s--?>?\s|->")
_PUNCTUATION = re.compile(r"[,;]\s*$|:(?=\s+[0-9][0-9.,]*;?\s*$)")  # as in `A B: 5;`
_TUPLE = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]][\s,]*")


class Rows(NamedTuple):
    """Rows that follow one another."""

    lines: Sequence[int]
    columns: list[Column]


class OddRow(NamedTuple):
    """One that does not fit the table."""

    line: int
    fields: list[str]
    reason: str


def named_ends(names: list[str]) -> tuple[int, int] | None:
    """The two columns whose names say that they hold the ends, if no others' do."""
    words = [name_words(name) for name in names[:MAX_COLUMNS]]
    cores = [{_NODE_WORDS.sub("", word) for word in parts} - {"", "id"} for parts in words]
    for most in 1, 2:
        tails, heads = (
            [
                at
                for at, core in enumerate(cores)
                if (len(core) <= most and core & ends) or names[at].lower() in ends
            ]
            for ends in ({*_TAILS.split("|")}, {*_HEADS.split("|")})
        )
        if len(tails) == len(heads) == 1 and tails != heads:
            return tails[0], heads[0]
    plain = " ".join(f"<{' '.join(parts)}>" for parts in words)  # such as node1 and node2
    pair = re.findall(r"<([^<>]+?)([12]| [ab])>", plain)
    if len(pair) != 2 or pair[0][0] != pair[1][0] or pair[0] >= pair[1]:
        return None
    tail, head = (words.index("".join(name).split()) for name in pair)
    return tail, head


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
        lines = first_lines(source, self.is_enough)
        sample = [(at, row) for at, row in data_rows(lines, False) if not self.is_comment(row)]
        texts = [row for _, row in sample]
        self.delimiter = self._delimiter(texts) if delimiter is None else delimiter.strip(" ")
        rows = [self.split(row, self.delimiter) for row in texts]
        widths = Counter(len(fields) for fields in reversed(rows) if len(fields) > 1)
        self.width = (widths.most_common(1) or [(2, 0)])[0][0]
        if self.width > MAX_COLUMNS:
            raise source.error(f"{self.width:,} columns are past the limit of {MAX_COLUMNS:,}")
        self.names: list[str] = []
        self.gaps: dict[int, str] = {}  # the first comments and empty lines, by the rows above
        self._count = 0
        self._arrows: set[bool] = set()  # whether they have a head
        top = None if header is False else self._header(rows, header, is_header)
        self.has_header = top is not None
        if top is not None:
            for number, title in sample[:top]:
                source.skip(source.number + number - 1, title, "a title")
            source.take(sample[top][0] + sample[top][1].count("\n"))
            self.names, rows = rows[top], rows[top + 1 :]
        elif sample and header is None:  # a comment may name the columns
            remark = "".join([*filter(str.strip, lines[: sample[0][0] - 1])][-1:]).lstrip("#%/ ")
            for names in self.split(remark, self.delimiter), remark.split():
                self.names = names if len(names) == self.width and named_ends(names) else self.names
        self._repeated, is_indexed = self.names, self.names[:1] == [""]
        if all(map(is_number, self.names[is_indexed:])):
            self.names = []  # numbers say nothing of what the columns are
        self.width = len(self.names) or self.width
        self.rows = [fields for fields in rows if len(fields) > 1]
        self.columns = [
            at
            for at in range(is_indexed and not self.names, self.width)
            if self.sample(at) or any(self.names[at : at + 1]) or not self.rows
        ]

    def is_enough(self, row: str) -> bool:
        """Whether a first row settles the table, so that it can be answered before more arrive."""
        return False

    def is_comment(self, row: str) -> bool:
        return is_comment(row) and self._comments is not False

    def split(self, row: str, delimiter: str, trim: bool = True) -> list[str]:
        """A row may be a Python tuple, have an arrow, or end in a mark or NetworkX's dictionary."""
        row = _NETWORKX_DATA.sub(r"\1", row) if "{" in row else row
        if listed := _TUPLE.fullmatch(row):
            row = listed[1].replace("'", '"')
        row = row if delimiter else _PUNCTUATION.sub(" ", _ARROW.sub(" ", row))
        return split_fields(row, delimiter, trim)

    def _delimiter(self, texts: list[str]) -> str:
        """The one that gives the most rows the same number of fields. For spaces it is empty."""

        def merit(mark: str) -> tuple[int, bool, bool, bool]:
            split = [self.split(row, mark, trim=False) for row in texts]
            widths = Counter(len(fields) for fields in split if any(fields[1:]))
            width, count = (widths.most_common(1) or [(0, 0)])[0]
            rows = [fields for fields in split if len(fields) == width] or [[]]
            is_costed = mark or (width == 3 and not any(row[1][-1:] == "," for row in rows))
            is_named = bool(mark and named_ends(rows[0]))
            return (
                count,
                is_named,
                bool(is_costed) and any(map(is_number, rows[-1][2:])),
                width == 2,
            )

        merits = {mark: merit(mark) for mark in DELIMITERS if any(mark in row for row in texts)}
        spaces = merit("")
        best = max(merits, key=lambda mark: merits[mark][:3], default="")
        if not best or merits[best][:3] >= spaces[:3]:
            return best
        if merits[best][0] == spaces[0] and merits[best][3]:
            reason = f"{show(best)} or spaces may part the columns"
            raise self.source.error(f"{reason}; say which with {flag('delimiter')}")
        return ""

    def _header(
        self,
        rows: list[list[str]],
        is_said: bool | None,
        is_header: Callable[[list[str], list[list[str]]], bool],
    ) -> int | None:
        for top, names in enumerate(rows[:8]):
            if (
                len(names) >= self.width
                and not all(map(is_number, names))
                and (ends := named_ends(names))
            ):
                # Nodes may be named start and goal too, but then other rows have them.
                others = {field for fields in rows if fields != names for field in fields}
                is_used = any(names[end] in others for end in ends) or any(map(is_number, names))
                if numbered := re.fullmatch(r"(\D+)[0-9]", names[ends[0]]):  # v1,v2 may be a row
                    is_like = re.compile(re.escape(numbered[1]) + "[0-9]+").fullmatch
                    is_used = is_used or not others or any(map(is_like, others))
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

    def read(self, needed: Sequence[int], labels: Sequence[Any]) -> Iterator[Rows | OddRow]:
        """A row is odd if it is too long, or a `needed` field is empty. `labels` are no amounts."""
        source, mark, reach = self.source, self.delimiter or " ", _LEAST_REACH
        marks = [self._mark(at, at in labels) for at in range(self.width)]
        # Rows that need no more than splitting.
        escaped = re.escape(mark)
        field = (
            rf'[^{escaped}\s"#%`/{{>-][^{escaped}\n"{{>]*+'
            if self.delimiter
            else r'\w[^\s"{>]*+(?<![,;:])'
        )
        header, row = re.escape(mark.join(self._repeated)), escaped.join([field] * self.width)
        simple = re.compile(rf"(?:(?!{header}\n|sep=)(?=[^\W_]){row}\n)*+")
        while source.has_more():
            first = source.number
            if self._repeated == self.names and (rows := take_plain_rows(source, marks, mark)):
                self._count += len(rows.lines)
                yield rows
                continue
            ahead = source.buffer[source.at : source.at + reach].decode(errors="surrogateescape")
            text = simple.match(ahead)[0]  # type: ignore[index]
            reach = _LEAST_REACH + 2 * len(text)  # so that looking ahead in vain costs little
            if text.count("\n") < FEWEST:
                yield from self._read_slowly(needed)
                continue
            source.take_to(source.at + len(text.encode(errors="surrogateescape")))
            cells = text[:-1].replace("\n", mark).split(mark)
            cells = list(map(str.strip, cells)) if re.search(rf"[^\S\n{escaped}]", text) else cells
            self._count += source.number - first
            yield Rows(
                range(first, source.number), [cells[at :: self.width] for at in range(self.width)]
            )

    def _mark(self, column: int, is_label: bool) -> str:
        """For the scanner. Between semicolons, a point may mark thousands."""
        texts = set(self.sample(column))
        if len(texts) == 1 and re.fullmatch(r"[a-zA-Z][\w./-]*", text := min(texts), re.ASCII):
            return text
        return INTEGER if is_label or self.delimiter == ";" else AMOUNT

    def _read_slowly(self, needed: Sequence[int]) -> Iterator[Rows | OddRow]:
        lines, rows, odd = [], [], None
        for _ in range(FEWEST):
            number, row = take_row(self.source)
            fields = self.split(row, self.delimiter)
            if is_empty(row) or self._is_passed_over(number, row, fields):
                if len(self.gaps) < _MAX_GAPS:
                    self.gaps[self._count] = row.strip() or self.gaps.get(self._count, "")
            elif reason := self._change_of_kind(row, fields):
                odd = OddRow(number, fields, reason)
            elif len(fields) > self.width:
                reason = f"the row has {len(fields)} columns, but the others have {self.width}"
                odd = OddRow(number, fields, reason)
            elif empty := [at for at in needed if not any(fields[at : at + 1])]:
                odd = OddRow(number, fields, f"the value in column {empty[0] + 1} is missing")
            elif fields != self._repeated:
                lines.append(number)
                rows.append(fields + [""] * (self.width - len(fields)))
                self._count += 1
            if odd or not self.source.has_line():
                break
        if rows:
            yield Rows(lines, list(map(list, zip(*rows, strict=True))))
        if odd:
            yield odd

    def _change_of_kind(self, row: str, fields: list[str]) -> str:
        """Why the row does not belong with those above, if it does not."""
        if not self.delimiter and (arrow := _ARROW.search(row)):
            self._arrows.add(">" in arrow[0])
            if len(self._arrows) > 1:
                raise self.source.error(
                    "some edges have an arrow and some a dash; write a column named oneway",
                    self.source.number - 1,
                )
        is_set_apart = self._count and self._count in self.gaps and fields != self._repeated
        if is_set_apart and re.fullmatch(r"\D{5,}", row) and named_ends(fields):
            return f"{show(row.strip())} heads a second table; put that in a file of its own"
        return ""

    def _is_passed_over(self, number: int, row: str, fields: list[str]) -> bool:
        """Whether the row is a comment."""
        is_like_row = len(fields) == self.width
        if not is_comment(row) or (self._comments is False and is_like_row):
            return False
        has_numbers = any(map(is_number, fields))
        is_doubtful = is_like_row and (has_numbers or self._count or self.names)
        if is_doubtful and self._comments is None and re.match(r"\s*[#%]\w", row):
            names = [fields[0].lstrip("#%"), *fields[1:]]
            if names != self.names and not named_ends(names):
                reason = f"{show(row.strip())} may be a comment or a row; say which with"
                advice = "--comments or --no-comments (comments= in Python)"
                raise self.source.error(f"{reason} {advice}", number)
        words = self.split(row.lstrip("#%/ "), self.delimiter)
        if self._count or (len(words) == self.width > 2 and is_number(words[-1])):
            self.source.skip(number, row, "a comment")
        return True


def take_plain_rows(source: Source, fields: Sequence[str], delimiter: str) -> Rows | None:
    """The coming rows that the scanner can read with these `fields`, unless they are too few."""
    first = source.number
    table, end = scan_rows(source.buffer, source.at, fields, delimiter)
    if len(table) < FEWEST:
        return None
    source.take_to(end, len(table))
    numbers, kinds = iter(table.T), {INTEGER: np.int64, AMOUNT: table.dtype}
    columns = [
        next(numbers).astype(kinds[field], copy=False) if field in kinds else [field] * len(table)
        for field in fields
    ]
    return Rows(range(first, source.number), columns)


class Whole(NamedTuple):
    """All the rows of a table."""

    columns: list[Column]
    line_of: LineOf
    odd: list[OddRow]


def whole_table(source: Source, parts: Iterable[Rows | OddRow], width: int) -> Whole:
    lines: list[Sequence[int]] = []
    pieces: list[list[Column]] = [[] for _ in range(width)]
    odd: list[OddRow] = []
    count = 0
    for part in parts:
        if isinstance(part, OddRow):
            odd.append(part)
            if len(odd) > _MAX_ODD_ROWS:
                raise source.error(odd[0].reason, odd[0].line)
            continue
        lines.append(part.lines)
        check_size(source, 0, count := count + len(part.lines))
        for column, piece in zip(pieces, part.columns[-width:], strict=True):
            column.append(piece)
    return Whole(list(map(_joined, pieces)), lambda at: next(islice(chain(*lines), at, None)), odd)


def _joined(pieces: list[Column]) -> Column:
    """The few rows that the scanner leaves must not turn a column of numbers into text."""
    texts = list(chain.from_iterable(piece for piece in pieces if isinstance(piece, list)))
    has_floats = any(isinstance(piece, np.ndarray) and piece.dtype == float for piece in pieces)
    if has_floats and all(re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", text) for text in texts):
        return np.concatenate([np.array(piece, float) for piece in pieces])
    if pieces and not has_floats and (not texts or are_integers(texts)):
        return np.concatenate([np.asarray(piece, np.int64) for piece in pieces])
    return list(chain.from_iterable(map(texts_of, pieces)))
