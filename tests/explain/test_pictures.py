"""What `fastsearch.plot` draws."""

import io

import numpy as np
import pytest

pytest.importorskip("matplotlib")

from matplotlib import pyplot
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from test_display import BOARD, LABELS, SHOWN, chain
from textbook import directed, exam_map

import fastsearch as compiled
from fastsearch import plot
from fastsearch.plot import _style as style


@pytest.fixture
def ax():
    return Figure().subplots()


def texts(ax):
    ax.figure.savefig(io.BytesIO(), format="raw", dpi=20)
    return [text.get_text() for text in ax.texts]


def test_labels_stay_text_in_pictures(ax):
    result = chain(compiled).solve(LABELS[0], LABELS[-1], trace=True)
    assert set(SHOWN) <= set(texts(plot.search(chain(compiled), result, ax=ax)))
    assert set(SHOWN) <= set(texts(plot.tree(result, ax=Figure().subplots())))
    assert not any(text.get_parse_math() for text in ax.texts)


def test_the_strip_of_boards(ax):
    drawn = texts(plot.solution(compiled.solve(BOARD, goal="spiral"), ax=ax))
    assert "".join(drawn[:9]) == "start28316475"
    assert "".join(drawn[-9:]) == "5: R12384765"


def test_a_grid_shows_walls_expanded_cells_and_the_path(fs, ax):
    grid = fs.Grid(np.array([[1, 1, 1, 1], [1, 0, 1, 1]], bool))
    plot.search(grid, grid.solve((0, 0), (0, 2), trace=True), ax=ax)
    colours = ax.images[0].get_array()
    for cell, colour in ((0, 1), style.EXPANDED), ((1, 0), style.WAITING), ((1, 1), style.INK):
        assert colours[cell].tolist() == pytest.approx(to_rgb(colour))
    assert ax.lines[0].get_xydata().tolist() == [[0, 0], [1, 0], [2, 0]]
    key = [text.get_text() for text in ax.get_legend().texts]
    assert key == ["path, cost 2", "2 expanded", "1 in OPEN"]


def test_a_graph_stands_at_its_positions(fs, ax):
    graph = exam_map(fs)
    plot.search(graph, graph.solve("S", "G", heuristic="manhattan", trace=True), ax=ax)
    nodes = {text.get_text(): text for text in ax.texts}
    assert nodes["F"].get_position() == (30, 60)
    assert nodes["B"].get_bbox_patch().get_facecolor()[:3] == to_rgb(style.EXPANDED)
    assert sum(edge.get_edgecolor()[:3] == to_rgb(style.LINE) for edge in ax.patches) == 3


def test_a_large_graph_with_no_positions(ax):
    graph = compiled.Graph.from_edges([(at // 2, at) for at in range(1, 200)], directed=True)
    assert not texts(plot.search(graph, graph.solve(0, 150, trace=True), ax=ax))
    assert np.ceil(ax.lines[0].get_xdata()).tolist() == list(range(9))


def test_the_tree_keeps_superseded_nodes_and_the_last_bound(fs):
    graph = directed(fs, "S>A 1, S>B 4, A>B 1, B>G 3")
    for algorithm, names in ("dijkstra", "SABBG"), ("dfid", "SABBG"), ("bfs", "SABG"):
        result = graph.solve("S", "G", algorithm=algorithm, trace=True)
        drawn = texts(plot.tree(result, ax=Figure().subplots()))
        assert "".join(filter(str.isalpha, drawn)) == names


def test_a_large_tree_is_cut_short_on_a_new_figure():
    pyplot.switch_backend("agg")
    ax = plot.tree(compiled.solve("867254301", trace=True), max_nodes=5)
    assert ax.get_title() == "the first 5 of 10,398 nodes"
    pyplot.close(ax.figure)
    with pytest.raises(ValueError, match="trace=True"):
        plot.tree(compiled.solve("123456780"))
    with pytest.raises(ValueError, match="no search"):
        plot.tree(compiled.solve(BOARD, trace=True))


def test_a_field_is_drawn_in_bands_that_include_their_ends(fs):
    grid = fs.Grid([[1, 1, 1, 1, 1, np.inf, 1]])
    ax = plot.distances(grid, grid.distances((0, 0)), bands=[1, 3], contours=2)
    near, also_near, far, also_far, beyond, wall, cut_off = ax.images[0].get_array()[0].tolist()
    assert (near, far, beyond) == (also_near, also_far, cut_off)
    assert len({tuple(colour) for colour in (near, far, beyond, wall)}) == 4


@pytest.mark.parametrize("count", [1, 5, 60])
def test_a_field_is_drawn_on_a_graph(fs, count):
    points = np.random.default_rng(1).random((count + 1, 2))
    graph = fs.Graph.from_arrays(range(count), range(1, count + 1), directed=True, positions=points)
    ax = plot.distances(graph, graph.distances(1), contours=3)
    ax.figure.canvas.draw()
    assert ax.lines[-1].get_xydata().tolist() == [points[1].tolist()]
    with pytest.raises(ValueError, match="another space"):
        plot.distances(fs.Grid([[1]]), graph.distances(1))
