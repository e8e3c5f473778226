"""`fastsearch distances`."""

import json

import pytest

from fastsearch.cli import main

ROADS = "from,to,cost\nS,A,2\nS,B,1\nA,G,2\nB,G,3.5\nX,S,4\n=cmd,G,1\n"


@pytest.fixture
def distances(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roads.csv").write_text(ROADS)
    (tmp_path / "maze.txt").write_text("S.#.\n#.#G\n")

    def run(words):
        code = main(["distances", *words.split()])
        printed = capsys.readouterr()
        return code, printed.out.splitlines(), printed.err

    return run


def test_a_field_comes_nearest_first(distances):
    code, lines, said = distances("roads.csv S --directed")
    assert (code, lines) == (0, ["node,cost,source", "S,0,S", "B,1,S", "A,2,S", "G,4,S"])
    assert "4 nodes reached" in said


def test_reverse_gives_the_costs_to_the_nearest_start(distances):
    _, lines, _ = distances("roads.csv G B --directed --reverse --max-cost 1")
    assert sorted(lines[1:]) == ["'=cmd,1,G", "B,0,B", "G,0,G", "S,1,B"]


def test_a_maze_marks_its_own_start(distances):
    _, lines, _ = distances("maze.txt --format jsonl")
    assert json.loads(lines[-1]) == {"row": 1, "column": 1, "cost": 2, "source": [0, 0]}
    assert len(lines) == 3


def test_a_table_has_a_record_for_each_pair(distances):
    _, lines, _ = distances("roads.csv B X --directed --table --to G A")
    assert lines[1:] == ["B,G,solved,3.5", "B,A,unreachable,", "X,G,solved,8", "X,A,solved,6"]
    assert len(distances("maze.txt 0,0 1,3 --table")[1]) == 1 + 2 * 5


def test_a_limit_is_named_and_fails_the_run(distances):
    code, _, said = distances("roads.csv S --directed --max-expansions 1")
    assert code == 1
    assert "max_expansions=1 was reached" in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("roads.csv --directed", "at least one START"),
        ("roads.csv Q --directed", "'Q', which is not a node"),
        ("roads.csv S --directed --to G", "add --table"),
        ("roads.csv S --directed --table --reverse", "does not apply"),
        ("roads.csv S --directed -o roads.csv", "is the input too"),
    ],
)
def test_bad_input_is_named(distances, words, message):
    code, lines, said = distances(words)
    assert (code, lines) == (2, [])
    assert message in said
