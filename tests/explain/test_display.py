"""Results as text, as HTML, as pictures and in a pickle. A label stays text in each."""

import itertools
import pickle
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from textbook import exam_map, markdown_cells

import fastsearch as compiled
from fastsearch.explain import check_admissible, compare, draw_boards

BOARD = "2 8 3/1 6 4/7 0 5"
LABELS = ["<script>", "a|b", "$x$", "\x1b[2J", "two\nlines", "[a](b)", r"$\nothing$", "\u202eabc"]
SHOWN = [*LABELS[:3], r"\x1b[2J", r"two\nlines", *LABELS[5:7], r"\u202eabc"]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def chain(fs):
    return fs.Graph.from_edges(itertools.pairwise(LABELS), directed=True)


def test_labels_stay_text_in_tables(fs):
    graph, ends = chain(fs), (LABELS[0], LABELS[-1])
    result = graph.solve(*ends, trace=True)
    deepening = graph.solve(*ends, algorithm="dfid", trace=True).trace
    runs = compare(graph, *ends, heuristics={LABELS[0]: "zero", LABELS[3]: "zero"})
    for table in result.trace, deepening, runs:
        text, markdown = table.to_text(None), table.to_markdown(None)
        assert all(shown in text for shown in SHOWN)
        assert (text + markdown).replace("\n", "").isprintable()
        assert len(set(map(len, markdown_cells(markdown)))) == 1
        assert r"&lt;script&gt; a\|b \$x\$ \\x1b\[2J two\\nlines \[a\](b)" in markdown
    for source in result.trace._repr_html_(), runs._repr_html_(), result._repr_html_():
        page = Page(source)
        assert "script" not in page.tags
        assert " ".join(SHOWN) in page.text
        assert "mathjax_ignore" in source.partition(">")[0]
    assert repr(result.trace[-1]).isprintable()
    assert r"h(\x1b[2J) = 99" in str(check_admissible(graph, lambda at: 99 * ("J" in at), ends[1]))


def test_spaces_and_wide_letters_keep_a_table_readable(fs):
    graph = fs.Graph.from_edges([("東京", "New York"), ("New York", "")], directed=True)
    lines = str(graph.solve("東京", "", algorithm="bfs", trace=True).trace).splitlines()
    assert lines[3:] == [
        "   1  東京        'New York'(1)     'New York'(1)  東京",
        "   2  'New York'  ''(2)             ''(2)          東京 'New York'",
        "   3  '' (goal)                                    東京 'New York' ''",
    ]


def test_boards_in_a_terminal(fs):
    result = fs.solve(BOARD, goal="spiral")
    assert draw_boards(result, width=30).splitlines() == [
        "start   1: U    2: U    3: L",
        "2 8 3   2 8 3   2 . 3   . 2 3",
        "1 6 4   1 . 4   1 8 4   1 8 4",
        "7 . 5   7 6 5   7 6 5   7 6 5",
        "",
        "4: D    5: R",
        "1 2 3   1 2 3",
        ". 8 4   8 . 4",
        "7 6 5   7 6 5",
    ]
    assert draw_boards(result, 80, max_boards=2).splitlines()[0] == "start   ...     5: R"
    assert draw_boards(fs.solve_batch([BOARD], goal="spiral")[0], 30) == draw_boards(result, 30)
    limited = fs.solve(BOARD, goal="spiral", max_expansions=2)
    assert draw_boards(limited, 80).splitlines()[0] == "start   1: U    2: U"


def test_results_with_no_boards_say_why(fs):
    for result, words in [
        (fs.solve(BOARD), "cannot reach"),
        (fs.solve_batch([BOARD], goal="spiral", paths=False)[0], "paths=False"),
        (exam_map(fs).solve("S", "G"), "only the result of a sliding"),
    ]:
        with pytest.raises(ValueError, match=words):
            draw_boards(result)
        assert result.status.name in Page(result._repr_html_()).text


def test_a_result_in_a_notebook(fs):
    text = Page(fs.solve(BOARD, goal="spiral")._repr_html_()).text
    assert text.startswith("SOLVED: cost 5, optimal")
    assert text.endswith("4: D123847655: R12384765")


def test_a_long_solution_shows_briefly():
    result = compiled.solve("867254301", algorithm="dfs")
    assert len(result.moves) > 10_000
    assert f"'{result.moves[:20]}...{result.moves[-20:]}'" in repr(result)
    assert len(result._repr_html_()) < 50_000
    ends = draw_boards(result, 80, max_boards=2).splitlines()[1:]
    assert [line.split()[-3:] for line in ends] == [list("123"), list("456"), list("78.")]
    assert len(pickle.dumps(result)) < 2 * len(result.moves)


def test_a_pickled_result_leaves_the_graph_behind(fs):
    graph = fs.Graph.from_edges([(f"n{at}", f"n{at + 1}") for at in range(5000)], directed=True)
    for options in {}, {"max_expansions": 2}, {"trace": True}:
        result = graph.solve("n7", "n11", **options)
        packed = pickle.dumps(result)
        assert len(packed) < 2000
        twice = pickle.loads(pickle.dumps(pickle.loads(packed)))
        assert (twice, twice.trace, twice.moves) == (result, result.trace, None)
        assert (twice.path or twice.closest)[0] == "n7"


def test_only_pictures_need_matplotlib():
    script = """
import sys
sys.modules["matplotlib"] = None
import fastsearch
print(fastsearch.solve("123456708", trace=True).trace)
import fastsearch.plot
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "(goal)" in done.stdout
    assert "pip install matplotlib" in done.stderr.splitlines()[-1]


def test_a_notebook_shows_up_to_sixty_moves_whole(fs):
    result = fs.solve("867254301", algorithm="astar", weight=3)
    assert 32 < len(result.moves) <= 60
    assert f"<code>{result.moves}</code>" in result._repr_html_()
