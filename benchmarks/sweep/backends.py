"""NetworkX against itself, AIMA's problems against their own calls, and executors."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import networkx as nx
import numpy as np

import fastsearch as fs
from benchmarks.backends import through_backend, without_backends
from benchmarks.harness import SEED
from benchmarks.sweep.common import GENERATOR, lattice
from fastsearch.integrations import aima


def networkx(side):
    graph = nx.Graph()
    graph.add_weighted_edges_from(np.column_stack(lattice(side)).tolist())
    kinds = {
        "far": GENERATOR.integers(side * side, size=(1 + 900 // side, 2)).tolist(),
        "near": list(graph.edges)[:500],
    }

    ways = through_backend, without_backends
    for function in nx.shortest_path, nx.shortest_path_length, nx.astar_path:
        for kind, pairs in kinds.items():
            name = f"nx.{function.__name__}, {side * side:,} nodes, {kind}"
            yield name, *(partial(way, function, graph, pairs, weight="weight") for way in ways)

    searches = {
        nx.single_source_dijkstra_path_length: [(0,)] * (1 + 300 // side),
        nx.single_source_shortest_path: [(0, 20)] * 20,
        nx.has_path: kinds["far"],
    }
    if side < 50:
        searches |= {nx.closeness_centrality: [()] * 20, nx.betweenness_centrality: [()] * 20}
    for function, calls in searches.items():
        name = f"nx.{function.__name__}, {side * side:,} nodes"
        yield name, *(partial(way, function, graph, calls) for way in ways)


class Towers:
    """Of Hanoi, with the methods of an AIMA problem. A state gives each disc's peg."""

    def __init__(self, discs):
        self.initial, self.expanded = (0,) * discs, []

    def actions(self, state):
        self.expanded.append(state)
        tops = [state.index(peg) if peg in state else len(state) for peg in range(3)]
        return [(disc, peg) for disc in tops for peg in range(3) if disc < tops[peg]]

    def result(self, state, action):
        return (*state[: action[0]], action[1], *state[action[0] + 1 :])

    def goal_test(self, state):
        return min(state) == 2

    def path_cost(self, cost, *_):
        return cost + 1

    def h(self, node):
        return len(node.state) - node.state.count(2)


def textbook(search, discs):
    search(problem := Towers(discs))

    def calls():
        towers = Towers(discs)
        for state in problem.expanded:
            towers.goal_test(state)
            for action in towers.actions(state):
                towers.path_cost(0, state, action, towers.result(state, action))

    return f"AIMA's {search.__name__}, {discs} discs", lambda: search(Towers(discs)), calls


def executors():
    puzzle = fs.Puzzle((3, 3))
    boards = puzzle.random(10_000, seed=SEED)
    for kind in ThreadPoolExecutor, ProcessPoolExecutor:
        with kind(2) as pool:
            yield (
                f"10,000 astar boards on a {kind.__name__}",
                lambda pool=pool: puzzle.solve_batch(boards, algorithm="astar", executor=pool),
                lambda: puzzle.solve_batch(boards, algorithm="astar", workers=2),
            )


def cases():
    for side in 5, 150:
        yield from networkx(side)
    for discs in 3, 8:
        yield textbook(aima.astar_search, discs)
        yield textbook(aima.breadth_first_graph_search, discs)
    yield textbook(aima.iterative_deepening_search, 4)
    yield from executors()
