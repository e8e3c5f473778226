"""Fuzzes a reader with atheris: `python fuzz/readers.py boards|grids|graphs CORPUS [OPTION ...]`.

`pip install atheris` first. CORPUS is a folder of sample files, which grows, and the options are
libFuzzer's, such as `-max_total_time=600`. A reader may only give a result or a ValueError.
"""

import io
import sys
from contextlib import suppress
from unittest import mock

import atheris
import numpy as np

with atheris.instrument_imports(include=["fastsearch.formats"]):
    from fastsearch.formats import _plain_rows as plain_rows

    plain_rows.FEWEST = 2  # so that short inputs are read in bulk too

    from fastsearch.formats import _boards as boards
    from fastsearch.formats import _graphml as graphml  # noqa: F401
    from fastsearch.formats import _graphs as graphs
    from fastsearch.formats import _grids as grids
    from fastsearch.formats import _records as records
    from fastsearch.formats import _scenarios as scenarios
    from fastsearch.formats._pairs import numbered_rows, settle_pairs
    from fastsearch.formats._source import opened
    from fastsearch.formats._tiles import Choices, Fault, Run


def contents(data):
    """Each board with its id, and each fault."""
    found = []
    with suppress(ValueError), opened(io.BytesIO(data)) as source:
        for item in boards.stream_boards(source, Choices()):
            if isinstance(item, Run):
                rows = item.boards.tolist()
                assert all(
                    sorted(row) == list(range(item.shape[0] * item.shape[1])) for row in rows
                )
                found += zip(rows, item.ids or [None] * len(rows), strict=True)
            elif isinstance(item, Fault):
                found.append(item)
        return found
    return None


def fuzz_boards(data):
    """The bulk scanner must change nothing but the speed."""
    in_bulk = contents(data)
    if in_bulk and len(in_bulk) > 1:
        with mock.patch.object(records._Scanner, "reads_model", return_value=False):
            assert contents(data) == in_bulk


def check_both_ways(read, data):
    """Nor must the scanner of numbers. `read` gives arrays."""

    def outcome():
        with suppress(ValueError):
            return repr([np.asarray(part).tolist() for part in read(io.BytesIO(data))])
        return None

    in_bulk = outcome()
    with mock.patch.object(plain_rows, "scan_numbers", return_value=(0, 0, False)):
        assert outcome() == in_bulk


def fuzz_grids(data):
    check_both_ways(lambda file: [grids.read_grid(file).costs], data)
    check_both_ways(scenarios.read_scenarios, data)
    with suppress(ValueError):
        grids.read_maze(io.BytesIO(data), walls="1#")
    with suppress(ValueError), opened(io.BytesIO(data)) as source:
        grids.is_grid(source)


def fuzz_graphs(data):
    def read(file):
        graph = graphs.read_graph(file, directed=len(data) % 2 == 0)
        return repr(graph.nodes[:999]), *graph._adjacency[1:]

    check_both_ways(read, data)
    with suppress(ValueError), opened(io.BytesIO(data)) as source:
        list(numbered_rows(source, settle_pairs(source)))


if __name__ == "__main__":
    target = {"boards": fuzz_boards, "grids": fuzz_grids, "graphs": fuzz_graphs}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
