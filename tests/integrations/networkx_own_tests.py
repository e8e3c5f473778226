"""Runs NetworkX's tests of the functions that the backend has, and counts who answered."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import pytest

import _fastsearch_networkx as entry_points
from fastsearch._core.networkx import search
from fastsearch._core.networkx.adjacency import Inexact

TESTS = [
    "algorithms/shortest_paths",
    "algorithms/tests/test_simple_paths.py",
    "algorithms/centrality/tests/test_betweenness_centrality.py",
    "algorithms/centrality/tests/test_closeness_centrality.py",
    "generators/tests/test_ego.py",
]

handed_over, answered = Counter(), set()
calls = []  # under way: the innermost is last
real_searching = search.searching


class CountedSearch:
    """Credits the call under way, unless the search leaves it to NetworkX."""

    def __init__(self, *args, **kwargs):
        self.search = real_searching(*args, **kwargs)

    def __enter__(self):
        return self.search.__enter__()

    def __exit__(self, error_type, *rest):
        self.search.__exit__(error_type, *rest)
        if error_type is not Inexact:
            answered.add(calls[-1])


def counted(name, function):
    def within(call, step, *args, **kwargs):
        calls.append(call)
        try:
            return step(*args, **kwargs)
        finally:
            calls.pop()

    def lazily(call, items):
        while (item := within(call, next, items, None)) is not None:
            yield item

    def run(*args, **kwargs):
        handed_over[name] += 1
        call = name, handed_over[name]
        result = within(call, function, *args, **kwargs)
        return lazily(call, result) if isinstance(result, Iterator) else result

    return run


def main(scratch):
    search.searching = CountedSearch
    from fastsearch.integrations import networkx as backend

    for name in entry_points.FUNCTIONS:
        setattr(entry_points, name, counted(name, getattr(backend, name)))
    folder = Path(nx.__file__).parent
    options = ["-q", "-p", "no:cacheprovider", "-c", os.devnull, "--rootdir", scratch]
    options += ["--confcutdir", str(folder), *(str(folder / path) for path in TESTS)]
    assert pytest.main(options) == 0
    compiled = Counter(name for name, _ in answered)
    for name in entry_points.FUNCTIONS:
        print(f"{name}: {compiled[name]} of {handed_over[name]}")
    print(f"NetworkX {nx.__version__}: {compiled.total()} of {handed_over.total()} calls compiled")
    assert set(compiled) == set(handed_over)
    assert compiled.total() > 0.7 * handed_over.total()
