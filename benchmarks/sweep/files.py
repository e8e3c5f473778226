"""The readers, against NumPy or the standard library on a file that they know to be clean."""

import csv
import gzip
import json
from xml.etree import ElementTree

import networkx as nx
import numpy as np

import fastsearch as fs
from benchmarks.harness import SEED
from benchmarks.inputs import joined, map_file, saved
from benchmarks.sweep.common import GENERATOR, field, lattice, random_scenarios


def csv_rows(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))


def boards(count):
    array = fs.Puzzle((3, 3)).random(count, seed=SEED).reshape(count, 9)
    lines, listed = joined(array), array.tolist()
    records = [{"id": f"b{at}", "board": board} for at, board in enumerate(listed)]

    def from_records(found):
        return np.array([record["board"] for record in found], np.uint8)

    def words(path):
        return np.loadtxt(path, np.uint8)

    layouts = {
        "a line each": (lines, words),
        "blocks": ([f"{line[:5]}\n{line[6:11]}\n{line[12:]}\n" for line in lines], words),
        "CSV": (["id,board", *(f"b{at},{line}" for at, line in enumerate(lines))], csv_rows),
        "JSON Lines": (
            map(json.dumps, records),
            lambda path: from_records(map(json.loads, path.read_text().splitlines())),
        ),
        "JSON lists": ([json.dumps(listed)], lambda path: np.array(json.loads(path.read_text()))),
        "JSON records": (
            [json.dumps(records, indent=1)],
            lambda path: from_records(json.loads(path.read_text())),
        ),
    }
    for layout, (text, read) in layouts.items():
        path = saved("boards", text)
        yield (
            f"read_boards, {count:,}, {layout}",
            lambda path=path: fs.read_boards(path),
            lambda path=path, read=read: read(path),
        )


def graphs(side):
    edges = np.column_stack(lattice(side))
    name = f"read_graph, {len(edges):,} edges"

    def from_numbers(path, **options):
        return lambda: fs.Graph.from_edges(np.loadtxt(path, int, **options), directed=True)

    path = saved("edges.txt", joined(edges))
    yield f"{name}, numbers", lambda: fs.read_graph(path, directed=True), from_numbers(path)
    path = saved("edges.gr", [f"a {line}" for line in joined(edges)])
    yield f"{name}, DIMACS", lambda: fs.read_graph(path), from_numbers(path, usecols=(1, 2, 3))
    named = [(f"n{tail}", f"n{head}", cost) for tail, head, cost in edges.tolist()]
    path = saved("edges.csv", ["from,to,cost", *joined(named, ",")])
    yield (
        f"{name}, names",
        lambda: fs.read_graph(path, directed=True),
        lambda: (csv_rows(path), fs.Graph.from_edges(named, directed=True)),
    )
    network = nx.DiGraph((tail, head, {"weight": cost}) for tail, head, cost in named)
    packed = path.with_suffix(".csv.gz")
    packed.write_bytes(gzip.compress(path.read_bytes(), 1))
    yield (
        f"{name}, names, gzip",
        lambda: fs.read_graph(packed, directed=True),
        lambda: (
            list(csv.reader(gzip.decompress(packed.read_bytes()).decode().splitlines())),
            fs.Graph.from_edges(named, directed=True),
        ),
    )
    path = saved("edges.graphml", nx.generate_graphml(network))
    yield (
        f"{name}, GraphML",
        lambda: fs.read_graph(path),
        lambda: (ElementTree.parse(path), fs.Graph.from_edges(named, directed=True)),
    )


def grids(side):
    passable = field(side)
    path = map_file(passable)
    yield (
        f"read_grid, {side}x{side}, a map",
        lambda: fs.read_grid(path),
        lambda: fs.Grid(np.array(list(map(list, path.read_text().split()[7:]))) == "."),
    )
    path = saved("costs.csv", joined(GENERATOR.integers(1, 99, passable.shape), ","))
    yield (
        f"read_grid, {side}x{side}, costs",
        lambda: fs.read_grid(path),
        lambda: fs.Grid(np.loadtxt(path, delimiter=",")),
    )
    path = random_scenarios(passable, side * 30)
    yield (
        f"read_scenarios, {side * 30:,}",
        lambda: fs.read_scenarios(path),
        lambda: np.loadtxt(path, skiprows=1, usecols=range(4, 9)),
    )


def cases():
    for count, side in (5_000, 50), (200_000, 300):
        yield from boards(count)
        yield from graphs(side)
        yield from grids(side)
