"""The steps of a search."""

from fastsearch.engine import Record
from fastsearch.options import Options
from fastsearch.result import Notation


class Trace:
    def __init__(
        self, record: Record | None, solved: bool, notation: Notation, options: Options
    ) -> None:
        self.record = record
