"""A space added as docs/architecture.md says, from a domain alone."""

import pickle

import numpy as np
import pytest
import strategies

import fastsearch
from fastsearch import _core
from fastsearch._model.engine import Adjacency
from fastsearch._model.options import Vocabulary
from fastsearch._spaces.numbering import IntegerLabels
from fastsearch._spaces.routing import RoutingSpace
from fastsearch.reference import solvers

HOURS = 12


class Clock(RoutingSpace):
    """From each hour to the next. It borrows the domains of graphs."""

    _vocabulary = Vocabulary("clock", ("zero",))
    _numbering = IntegerLabels(np.arange(1, HOURS + 1))

    def _description(self):
        offsets = np.arange(HOURS + 1, dtype=np.uint32)
        onward = Adjacency(offsets, offsets[1:] % HOURS, np.ones(HOURS), None, True, True)
        return onward, self._prepared


@pytest.fixture
def clock(fs, monkeypatch):
    monkeypatch.setitem(_core.SOLVERS, "clock", "domains.graph.GraphDomain")
    monkeypatch.setitem(solvers.SOLVERS, "clock", solvers.SOLVERS["graph"])
    monkeypatch.setattr(Clock, "_engine", fs.Graph._engine, raising=False)
    return Clock()


@pytest.mark.parametrize("algorithm", ["auto", *strategies.NAMED])
def test_every_algorithm_runs_on_it(clock, algorithm):
    options = {"algorithm": algorithm} | {
        "beam": {"width": 1},
        "hill-climbing": {"heuristic": lambda hour: (2 - hour) % HOURS},
    }.get(algorithm, {})
    assert clock.solve(11, 2, **options).path == [11, 12, 1, 2]
    assert clock.solve_batch([1, 3], 2, **options).cost.tolist() == [1, 11]


def test_so_do_traces_checks_and_pickles(clock):
    assert [step.node for step in clock.solve(12, 2, trace=True).trace] == [12, 1, 2]
    verdict = fastsearch.check_admissible(clock, lambda hour: 2 * (hour != 2), 2)
    assert verdict.counterexample[:3] == (1, 2, 1)
    assert pickle.loads(pickle.dumps(clock.prepared())).solve(1, 3).optimal
