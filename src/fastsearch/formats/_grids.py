"""Reads a grid from a Moving AI map, a maze drawn in text, or a table of costs."""

import math
import re
from collections import Counter
from itertools import chain
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastsearch import _compiled as compiled
from fastsearch import _spaces
from fastsearch._model.values import show
from fastsearch.formats._grid_cells import (
    FLOOR,
    GOALS,
    KNOWN,
    STARTS,
    WALLS,
    GridChoices,
    Lines,
    Rows,
    cells_of,
    check_cells,
    delimiter_in,
    grid_lines,
    is_remark,
    split_rows,
    without_numbering,
)
from fastsearch.formats._rows import first_lines
from fastsearch.formats._source import File, Source, flag, opened
from fastsearch.formats._values import AMOUNT, costs_of, is_number, scan_rows

AnyGrid = TypeVar("AnyGrid", bound=_spaces.Grid)
Cell = tuple[int, int]
Corners = Literal["avoid", "cut", "squeeze"]

_MAP_FIELD = re.compile(r"(?i)\s*(type|height|width)\s+(\S+)\s*")
_SOLID = "#%\u2588\u2593\u25a0"  # which no drawing has for its floor
_ARE_MARKS = "the numbers are read as marks, since 0 is no cost: each open cell costs 1"
_ASK_WALLS = f"list the characters that are walls with {flag('walls')}"


class Maze(NamedTuple, Generic[AnyGrid]):
    r"""A grid, and the cells that its drawing marks.

    Attributes:
        grid: The `Grid`.
        starts: A list of the cells with S, A or P.
        goals: A set of those with G, E, B or F.

    >>> import io
    >>> grid, starts, goals = fs.read_maze(io.StringIO("S#G\n...\n"))
    >>> starts, goals
    ([(0, 0)], {(0, 2)})
    """

    grid: AnyGrid
    starts: list[Cell]
    goals: set[Cell]


class Plan(NamedTuple):
    """A grid as a file has it."""

    costs: NDArray[Any]  # or booleans, with True for the open cells
    neighbors: Literal[4, 8] = 4
    marks: dict[str, list[Cell]] = {}  # noqa: RUF012, by the letter of a start or a goal
    water: NDArray[np.bool_] | None = None  # walls in `costs`, though a route may start in them

    def marked(self, letters: str) -> list[Cell]:
        used = [letter for letter in self.marks if letter in letters]
        if len(used) > 1:
            what = "start" if letters == STARTS else "goal"
            raise ValueError(f"{show(used[0])} or {show(used[1])} may mark the {what}")
        return self.marks[used[0]] if used else []


def read_grid(
    file: File,
    *,
    neighbors: Literal[4, 8] | None = None,
    corners: Corners = "avoid",
    walls: str | None = None,
    header: bool | None = None,
    digits: Literal["costs", "marks"] | None = None,
    margin: bool | None = None,
    join: bool = False,
    encoding: str | None = None,
    kind: type[AnyGrid] = compiled.Grid,  # type: ignore[assignment]
) -> AnyGrid:
    r"""The grid in a Moving AI `.map` file, a maze drawn in text, or a table of costs.

    If the file has two readings, a ValueError names the argument that settles it. What is passed
    over is a warning.

    Args:
        file: A path, or an open file. It may be compressed with gzip.
        neighbors: By default 8 on a Moving AI map, and otherwise 4.
        corners: As for `Grid`.
        walls: The characters that are walls, such as `"1"`, or one number, such as `"-1"`. All
            other cells are then open, and in a table of costs they keep theirs.
        header: Whether a first row of 1, 2, 3 and so on numbers the columns, or such a first
            column, under a header, the rows.
        digits: Whether the digits in a drawing are `"costs"`, or `"marks"` on cells that cost 1.
        margin: Whether the spaces before every row of a drawing are a margin, and no cells.
        join: Whether tables of numbers with an empty line between them are one grid.
        encoding: By default UTF-8, or what a byte-order mark says.
        kind: The class to build, which decides the engine.

    Returns:
        The `Grid`.

    >>> import io
    >>> fs.read_grid(io.StringIO("010\n000\n"), walls="1").solve((0, 0), (0, 2)).cost
    4.0
    """
    with opened(file, encoding) as source:
        plan = _dry_plan(source, GridChoices(walls, header, digits, margin, join))
        return kind(plan.costs, neighbors or plan.neighbors, corners)


def read_maze(
    file: File,
    *,
    neighbors: Literal[4, 8] | None = None,
    corners: Corners = "avoid",
    walls: str | None = None,
    header: bool | None = None,
    digits: Literal["costs", "marks"] | None = None,
    margin: bool | None = None,
    join: bool = False,
    encoding: str | None = None,
    kind: type[AnyGrid] = compiled.Grid,  # type: ignore[assignment]
) -> Maze[AnyGrid]:
    r"""As `read_grid`, with the starts and goals that the drawing marks.

    Args:
        file, neighbors, corners, walls, header: As for `read_grid`.
        digits, margin, join, encoding, kind: As for `read_grid`.

    Returns:
        A `Maze`.

    >>> import io
    >>> maze = fs.read_maze(io.StringIO("S#G\n...\n"))
    >>> maze.grid.solve(maze.starts[0], maze.goals).cost
    4.0
    """
    with opened(file, encoding) as source:
        plan = _dry_plan(source, GridChoices(walls, header, digits, margin, join))
        try:
            starts, goals = plan.marked(STARTS), set(plan.marked(GOALS))
        except ValueError as reason:
            raise source.error(f"{reason}; use read_grid, and give the cells yourself") from None
        return Maze(kind(plan.costs, neighbors or plan.neighbors, corners), starts, goals)


def _dry_plan(source: Source, choices: GridChoices) -> Plan:
    plan = plan_from(source, choices)
    if plan.water is not None:
        source.notice("water (W) is a wall, so no route starts in it; walls='@OT' opens it to all")
    return plan


def is_grid(source: Source) -> bool:
    """Whether the file is plainly a map or a drawing. A table of numbers might as well be edges."""
    lines = [line for line in first_lines(source) if line.strip() and not is_remark(line)]
    marks = ["".join(cells_of(line)) for line in lines]
    drawn = sum(set(text) <= KNOWN and not text.isalpha() for text in marks)
    packed = sum(re.fullmatch(r"\s*[^\s,;|]{2,}\s*", line) is not None for line in lines)
    return _is_map(lines) or 2 * max(drawn, packed) > len(lines)


def is_wide_table(source: Source) -> bool:
    """Whether its rows are lists, or too wide for edges, with no header of words."""
    lines = [line for line in first_lines(source) if re.search(r"\w", line) and not is_remark(line)]
    rows = [line for line in lines if len(cells_of(line)) > 4 or re.match(r"\s*\[", line)]
    has_words = any(re.search(r"(?i)(?!inf)\b[a-z]{2}", row) for row in rows)
    return 2 * len(rows) > len(lines) and not has_words


def plan_from(source: Source, choices: GridChoices) -> Plan:
    walls = choices.walls
    if _is_map([line for line in first_lines(source) if line.strip()]):
        return _read_map(source, walls)
    lines = without_numbering(source, grid_lines(source, choices), choices.header)
    are_marks = choices.digits == "marks"
    if walls is None and not are_marks and (costs := _plain_costs(source, lines)) is not None:
        return Plan(costs)
    rows = split_rows(source, lines, choices.margin)
    if not isinstance(rows[0][1], str):
        if (costs := _table_costs(source, rows, walls, delimiter_in(lines[0][1]))) is not None:
            return Plan(np.isfinite(costs) if are_marks else costs)
        rows = [(number, _as_marks(source, number, cells)) for number, cells in rows]
    return _read_drawing(source, rows, walls, choices.digits)


def _is_map(lines: list[str]) -> bool:
    return sum(_MAP_FIELD.fullmatch(line) is not None for line in lines[:8]) > 1


def _read_map(source: Source, walls: str | None) -> Plan:
    lines, sides = source.lines(), {}
    for number, line in lines:
        if line.strip().lower() == "map":
            break
        if (field := _MAP_FIELD.fullmatch(line)) and field[1].lower() != "type":
            if not re.fullmatch(r"0*[1-9][0-9]{0,29}", field[2]):
                raise source.error(f"the {field[1]} is {show(field[2])}, and not a count", number)
            sides[field[1].lower()] = int(field[2].lstrip("0"))
            check_cells(source, math.prod(sides.values()), number)
    else:
        raise source.error("the header of a map must end with the line 'map'")
    if len(sides) < 2:
        raise source.error("the header of a map must give its height and its width", number)
    rows: Rows = []
    for number, line in lines:
        if (row := line.strip()) and not row.startswith("```"):
            if len(row) != sides["width"] or len(rows) == sides["height"]:
                size = f"{sides['height']} rows of {sides['width']} cells"
                found = f"row {len(rows) + 1} has {len(row)}"
                raise source.error(f"the header gives {size}, but {found}", number)
            rows.append((number, row))
    if len(rows) < sides["height"]:
        raise source.error(f"the map ends after {len(rows)} of its {sides['height']} rows", number)
    letters = _Letters(source, rows)
    if walls:
        return Plan(~letters.among(walls), 8)
    letters.refuse_others("@OTWotw.GSgs")
    has_water = "W" in letters.text or "w" in letters.text
    return Plan(letters.among(".GSgs"), 8, {}, letters.among("Ww") if has_water else None)


class _Letters:
    """The cells of a drawing, as an array of their characters."""

    def __init__(self, source: Source, rows: Rows) -> None:
        self._source, self._rows = source, rows
        self.text = "".join(str(cells) for _, cells in rows)
        if self.text.isascii():
            codes: NDArray[Any] = np.frombuffer(self.text.encode(), np.uint8)
        else:
            source.checked_text("\n".join(str(cells) for _, cells in rows), rows[0][0])
            codes = np.frombuffer(self.text.encode("utf-32-le"), "<u4")
        self._codes = codes.reshape(len(rows), -1)

    def among(self, marks: str) -> NDArray[np.bool_]:
        table = np.zeros(256 if self._codes.itemsize == 1 else 0x110000, bool)
        table[[code for code in map(ord, marks) if code < len(table)]] = True
        return table[self._codes]  # type: ignore[no-any-return]

    def refuse(self, mark: str, beside: str = "") -> None:
        row, column = divmod(self.text.index(mark), self._codes.shape[1])
        reason = f"{show(mark)} in column {column + 1} may be a wall or open{beside}; {_ASK_WALLS}"
        raise self._source.error(reason, self._rows[row][0])

    def refuse_others(self, known: str) -> None:
        if not (is_known := self.among(known)).all():
            self.refuse(self.text[is_known.argmin()])


def _read_drawing(source: Source, rows: Rows, walls: str | None, digits: str | None) -> Plan:
    letters = _Letters(source, rows)
    used = [mark for mark in WALLS + FLOOR + STARTS + GOALS if mark in letters.text]
    has_floor = any(mark in FLOOR for mark in used)
    if not walls:
        letters.refuse_others("".join(KNOWN))
        walls = "".join(mark for mark in used if mark in WALLS)
        # Only one kind of wall is beyond doubt: a second may be a path, a player or water.
        is_box = "+" in walls and set(walls) <= set("+-|") and len(walls) > 1
        if set(walls) == set("-|") and " " in used:
            raise source.unread("walls between the cells, with no + where they meet")
        doubtful = [mark for mark in walls if mark not in _SOLID]
        if doubtful and not is_box and (len(walls) > 1 or not has_floor or walls in "-|"):
            letters.refuse(
                doubtful[0], f", beside {show(walls.replace(doubtful[0], ''))}" * (len(walls) > 1)
            )
    passable = ~letters.among(walls)
    counts = {mark: letters.text.count(mark) for mark in used if mark in STARTS + GOALS}
    marks = {
        mark: [(row, column) for row, column in np.argwhere(letters.among(mark)).tolist()]
        for mark, count in counts.items()
        # With no other floor, a letter that fills most of the open cells is the floor.
        if mark not in walls and (has_floor or count < 2 or 2 * count < np.count_nonzero(passable))
    }
    if "%" in walls and {"P", "G", ".", " "} <= set(used):
        source.notice("G is read as the goal; in a Pac-Man layout it is a ghost, so give the cells")
    numbers = [digit for digit in "023456789" if digit in letters.text and digit not in walls]
    if digits == "marks" or not numbers or (numbers == ["0"] and not digits):
        return Plan(passable, 4, marks)
    if "0" in numbers:
        if digits:
            raise source.error("0 is no cost; write the cost of each open cell, such as 1")
        source.notice(_ARE_MARKS)
        return Plan(passable, 4, marks)
    if digits != "costs":
        raise source.error(
            "the digits may be costs, or marks on cells that cost 1; "
            "say which with --digits costs or --digits marks (digits= in Python)"
        )
    costs = np.where(passable, 1, math.inf)
    for digit in numbers:
        costs[letters.among(digit)] = int(digit)
    return Plan(costs, 4, marks)


def _plain_costs(source: Source, lines: Lines) -> NDArray[Any] | None:
    """What `_table_costs` would give, if the table holds nothing but plain numbers above zero."""
    delimiter = delimiter_in(lines[0][1]) or " "
    if delimiter == ";" or delimiter not in lines[0][1]:
        return None
    text = "".join(f"{line}\n" for _, line in lines).encode(errors="replace")
    costs, _ = scan_rows(text, 0, [AMOUNT] * (lines[0][1].count(delimiter) + 1), delimiter)
    check_cells(source, costs.size)
    return costs if len(costs) == len(lines) and costs.all() else None


def _value(cell: str) -> float | str:
    """So that `0.0` is the wall `0`."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return cell


def _is_one_value(source: Source, walls: str, value_of: dict[str, float | str]) -> bool:
    """`-1` is no list of the characters `-` and `1`, even in a table that has no such wall."""
    values = set(value_of.values())
    if _value(walls) in values or not is_number(walls):
        return _value(walls) in values
    are_digits = all(value in range(10) for value in values if isinstance(value, float))
    if not (are_digits and walls.isdigit() and len(set(walls)) == len(walls)):
        return True
    if 0 not in values and 0 < len(values.intersection(map(float, walls))) < len(walls):
        advice = f"give '{walls}.0' or '{' '.join(walls)}' as {flag('walls')}"
        raise source.error(f"the walls may be the number {walls}, or each of its digits; {advice}")
    return False


def _table_costs(
    source: Source, rows: Rows, walls: str | None, delimiter: str
) -> NDArray[Any] | None:
    """None if the cells are marks, and no costs."""
    counts = Counter(chain.from_iterable(cells for _, cells in rows))
    value_of = {cell: _value(cell) for cell in counts}
    is_one_value = walls and _is_one_value(source, walls, value_of)
    wanted = set(map(_value, [walls] if walls and is_one_value else walls or "#@Xx"))
    others = [cell for cell in counts if value_of[cell] not in wanted]
    numbers = [cell for cell in others if is_number(cell)]
    values = {value_of[cell] for cell in numbers}
    zeros = {cell for cell in numbers if value_of[cell] == 0}
    is_floor = 2 * sum(counts[cell] for cell in zeros) > sum(counts[cell] for cell in others)
    are_codes = bool(walls and zeros) and (is_floor or all(value in range(10) for value in values))
    are_most = 2 * sum(counts[cell] for cell in numbers) > sum(counts[cell] for cell in others)
    has_marks = len(others) > len(numbers) and (are_codes or len(values) == 1)
    if not numbers or (walls and (has_marks or not are_most)):
        return None
    if are_codes and len(values) > 1:
        source.notice(_ARE_MARKS)
    if zeros and not are_codes:
        advice = "write the cost of each open cell, such as 1" if walls else _ASK_WALLS
        line = next(number for number, cells in rows if not zeros.isdisjoint(cells))
        raise source.error(f"0 may be a wall or open, and is no cost; {advice}", line)
    text_of, width = {cell: "1" if are_codes else cell for cell in others}, len(rows[0][1])
    texts = [text_of.get(cell, "inf") for _, cells in rows for cell in cells]
    return costs_of(source, texts, lambda at: rows[at // width][0], delimiter).reshape(-1, width)


def _as_marks(source: Source, number: int, cells: Any) -> str:
    """An empty cell is open."""
    marks = [re.sub(r"(?<=^[0-9])\.0*(e\+00)?$", "", cell) or " " for cell in cells]
    if long := next((mark for mark in marks if len(mark) > 1), None):
        raise source.error(f"the cell {show(long)} is not one character", number)
    return "".join(marks)
