"""NetworkX against itself, AIMA's problems against their own calls, and executors."""

import inspect
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import islice, product

import networkx as nx
import numpy as np

import fastsearch as fs
from _fastsearch_networkx import FUNCTIONS
from benchmarks.backends import through_backend, without_backends
from benchmarks.harness import SEED
from benchmarks.sweep.common import GENERATOR, lattice
from fastsearch.integrations import aima

WAYS = through_backend, without_backends


def networkx(side):
    graph = nx.Graph()
    graph.add_weighted_edges_from(np.column_stack(lattice(side)).tolist())
    kinds = {
        "far": GENERATOR.integers(side * side, size=(1 + 900 // side, 2)).tolist(),
        "near": list(graph.edges)[:500],
    }

    for function in nx.shortest_path, nx.shortest_path_length, nx.astar_path:
        for kind, pairs in kinds.items():
            name = f"nx.{function.__name__}, {side * side:,} nodes, {kind}"
            yield name, *(partial(way, function, graph, pairs, weight="weight") for way in WAYS)


def shapes():
    """Graphs unlike the streets and lattices that the backend was made on."""
    scale_free = nx.barabasi_albert_graph(2000, 3, seed=SEED)
    multigraph = nx.MultiDiGraph(nx.connected_watts_strogatz_graph(1000, 4, 0.2, seed=SEED))
    multigraph.add_edges_from(list(multigraph.edges())[::3])
    graphs = {
        "5 nodes": nx.cycle_graph(5),
        "scale-free": scale_free,
        "grid_2d_graph": nx.grid_2d_graph(40, 40),
        "a multigraph": multigraph,
    }
    for graph in graphs.values():
        for *_, attributes in graph.edges(data=True):
            attributes["weight"] = int(GENERATOR.integers(1, 20))
    return graphs | {"a subgraph": scale_free.subgraph(range(1500))}


def call_of(function, graph, is_first):
    """Where a function goes from every node, a few stand for them."""
    first, *_, last = graph
    given = {"source": first, "sources": [first], "u": first, "k": 4, "seed": SEED}
    given |= {"weight": "weight", "distance": "weight"}
    if "_source_" not in function.__name__:
        given["target"] = last
    given = {key: given[key] for key in inspect.signature(function).parameters if key in given}

    def call(graph):
        if is_first:
            graph.__networkx_cache__.clear()
        found = function(graph, **given)
        return list(islice(found, 3)) if isinstance(found, Iterator) else found

    return call


def every_function():
    for (shape, graph), name in product(shapes().items(), FUNCTIONS):
        if name == "shortest_simple_paths" and graph.is_multigraph():
            continue
        for when in ("one call", "a later call") if len(graph) > 5 else ("one call",):
            call = call_of(getattr(nx, name), graph, when == "one call")
            yield f"nx.{name}, {shape}, {when}", *(partial(way, call, graph, [()]) for way in WAYS)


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
    yield from every_function()
    for discs in 3, 8:
        yield textbook(aima.astar_search, discs)
        yield textbook(aima.breadth_first_graph_search, discs)
    yield textbook(aima.iterative_deepening_search, 4)
    yield from executors()
