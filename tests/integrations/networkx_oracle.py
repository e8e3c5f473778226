"""Compares a call through the backend with NetworkX's own: values, types, order and errors."""

import inspect
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import cache

import networkx as nx
import pytest

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


def spelled_out(value, is_rounded=False):
    """Equal only for results with the same types in the same order."""
    if isinstance(value, Iterator):
        return "lazy", [outcome(next, value) for _ in range(8)]
    if isinstance(value, dict):
        return dict, [(repr(key), spelled_out(item, is_rounded)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return type(value), [spelled_out(item) for item in value]
    if is_rounded:
        return type(value), Rounded(value)
    return type(value), repr(value)


class Rounded(float):
    def __eq__(self, other):
        return float(self) == pytest.approx(float(other), rel=1e-9, abs=0, nan_ok=True)


def outcome(function, *arguments, **options):
    try:
        value = function(*arguments, **options)
    except Exception as error:
        return type(error), str(error)
    return spelled_out(value, function.__name__.endswith("centrality"))


def assert_same(name, *arguments, **options):
    function = getattr(nx, name)
    ours = outcome(function, *arguments, **options, backend="fastsearch")
    assert ours == outcome(function, *arguments, **options, backend="networkx"), (name, options)


@cache
def parameters_of(name):
    return inspect.signature(getattr(nx, name)).parameters


def draw_arguments(name, draw, nodes, weight):
    """Keyword arguments for any of the backend's functions."""
    choices = {
        "source": nodes,
        "target": nodes,
        "u": nodes,
        "sources": [draw.sample(nodes, 2), set(draw.sample(nodes, 3))],
        "cutoff": [0, 1, 2, 3.5],
        "k": [1, 3],
        **dict.fromkeys(["normalized", "endpoints", "wf_improved"], (False, True)),
    }
    arguments = {}
    for key, parameter in parameters_of(name).items():
        if key in ("weight", "distance"):
            arguments[key] = weight
        elif key == "seed":
            arguments[key] = draw.randrange(100)
        elif key in choices and (parameter.default is parameter.empty or draw.random() < 0.6):
            arguments[key] = draw.choice(choices[key])
    return arguments


def run_python(code, **environment):
    command = [sys.executable, "-W", "error", "-c", code]
    subprocess.run(command, check=True, env=os.environ | environment)
