"""Maps in the format of the Moving AI benchmarks."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.values import show
from fastsearch.formats._grid_rows import (
    Lines,
    check_cells,
    letters_of,
    open_cells,
)
from fastsearch.formats._source import Source

_MAP_FIELD = re.compile(r"\s*(type|height|width)\s+(\S+)\s*", re.IGNORECASE)


def is_map(lines: list[str]) -> bool:
    return sum(_MAP_FIELD.fullmatch(line) is not None for line in lines[:8]) > 1


def read_map(source: Source, walls: str | None) -> NDArray[np.bool_]:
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
    rows: Lines = []
    for number, line in lines:
        if (row := line.strip()) and not row.startswith("```"):
            if len(row) != sides["width"] or len(rows) == sides["height"]:
                size = f"{sides['height']} rows of {sides['width']} cells"
                found = f"row {len(rows) + 1} has {len(row)}"
                raise source.error(f"the header gives {size}, but {found}", number)
            rows.append((number, row))
    if len(rows) < sides["height"]:
        raise source.error(f"the map ends after {len(rows)} of its {sides['height']} rows", number)
    letters = letters_of(source, rows)
    return open_cells(source, letters, rows, walls or "@OTWotw", None if walls else ".GSgs")
