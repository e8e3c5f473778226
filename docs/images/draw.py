"""Draws the pictures in this folder again: `python docs/images/draw.py`."""

import runpy
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from PIL import Image

import fastsearch as fs
from fastsearch import plot

BOARD = "2 8 3/1 6 4/7 0 5"


def exam_map():
    roads = [("S", "D", 30), ("E", "G", 10)]
    roads += [(tail, head, 5) for tail, head in ("DF", "FG", "SB", "BE", "SA", "AC", "CG")]
    places = (0, 20), (20, 0), (20, 20), (40, 0), (10, 40), (30, 40), (30, 60), (50, 40)
    positions = dict(zip("SABCDEFG", places, strict=True))
    graph = fs.Graph.from_edges(roads, directed=False, positions=positions)
    result = graph.solve("S", "G", heuristic="manhattan", ties="label", trace=True)
    return plot.search(graph, result).figure


def three_searches():
    is_open = np.ones((34, 44), bool)
    is_open[7:26, 28] = is_open[7, 16:28] = is_open[25, 16:28] = False
    is_open[14:, 35] = is_open[:9, 8] = False
    grid = fs.Grid(is_open, neighbors=8)
    figure, panels = pyplot.subplots(1, 3, figsize=(10.5, 3.2), layout="constrained")
    for ax, algorithm in zip(panels, ("dijkstra", "astar", "greedy"), strict=True):
        result = grid.solve((17, 4), (19, 40), algorithm=algorithm, trace=True)
        plot.search(grid, result, ax=ax).get_legend().remove()
        counts = f"{result.expanded:,} expanded, cost {result.cost:.1f}"
        ax.set_title(f"{algorithm}: {counts}", fontsize=12)
    return figure


def two_fields():
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10.5, 4.2), layout="constrained")
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "isochrones.py"))
    plot.distances(example["town"], example["field"], ax=left, bands=[3, 6, 9])
    rows, columns = np.indices((90, 100))
    costs = 1 + 5 * np.exp(-((rows - 35) ** 2 + (columns - 40) ** 2) / 300)
    costs[45:, 65:68] = np.inf
    grid = fs.Grid(costs, neighbors=8)
    plot.distances(grid, grid.distances((60, 10)), ax=right, contours=8)
    return figure


def save(name, figure):
    path = Path(__file__).with_name(f"{name}.png")
    figure.savefig(path, dpi=120, bbox_inches="tight")
    Image.open(path).convert("RGB").quantize(128).save(path, optimize=True)


if __name__ == "__main__":
    solved = fs.solve(BOARD, goal="spiral", trace=True)
    save("searches", three_searches())
    save("solution", plot.solution(solved).figure)
    save("tree", plot.tree(solved).figure)
    save("distances", two_fields())
    save("exam-map", exam_map())
