"""The worked examples of search courses, and a reader for the tables that show them."""

import re

from oracles import edges

LADDER_H = {"A": 8, "B": 6, "C": 5, "D": 4, "E": 2, "F": 0}


def directed(fs, text):
    return fs.Graph.from_edges(edges(text), directed=True)


def ladder(fs):
    return fs.Graph.from_edges(edges("A-B 1, A-C 1, B-D 1, C-D 1, D-E 1, E-F 1"), directed=False)


def exam_map(fs):
    """The positions are an exam's. The edges are a reconstruction that gives its answers."""
    roads = edges("S-D 30, E-G 10, D-F 5, F-G 5, S-B 5, B-E 5, S-A 5, A-C 5, C-G 5")
    places = (0, 20), (20, 0), (20, 20), (40, 0), (10, 40), (30, 40), (30, 60), (50, 40)
    positions = dict(zip("SABCDEFG", places, strict=True))
    return fs.Graph.from_edges(roads, directed=False, positions=positions)


def markdown_cells(table):
    rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in table.splitlines() if line[:1] == "|"]
    return [[cell.strip() for cell in row] for row in [rows[0], *rows[2:]]]
