"""The command on public files with known answers. Hard boards are read, and not searched."""

import csv
import io
import re

import pytest

from fastsearch.cli import main
from fastsearch.formats import read_scenarios

BRIEFLY = "--algorithm", "idastar", "--max-expansions", 200_000


def table(text, **options):
    return list(csv.DictReader(io.StringIO(text), **options))


@pytest.fixture
def records(capsys):
    def call(*words):
        assert main([*map(str, words), "--no-paths"]) == 0
        return table(capsys.readouterr().out)

    return call


def answer(record):
    return {"solved": record["cost"], "unreachable": "unsolvable"}.get(record["status"], "solvable")


def test_princeton(data, records):
    folder = data / "princeton"
    expected = table((folder / "EXPECTED.tsv").read_text(), delimiter="\t")
    files = [folder / row["file"] for row in expected]
    for row, record in zip(expected, records("solve", *files, *BRIEFLY), strict=True):
        is_hard = row["size"] != "3" and row["expected"].isdigit() and int(row["expected"]) > 20
        assert answer(record) in (row["expected"], is_hard and "solvable"), row


@pytest.mark.parametrize("goal", ["spiral", "blank-last", "blank-first"])
def test_school42(data, records, goal):
    folder = data / "school42"
    expected = table((folder / "EXPECTED.tsv").read_text(), delimiter="\t")
    files = [folder / row["file"] for row in expected]
    found = records("solve", *files, "--goal", goal, *BRIEFLY)
    for row, record in zip(expected, found, strict=True):
        is_open = row[goal] == "solvable"
        assert answer(record) != "unsolvable" if is_open else answer(record) == row[goal], row


def test_formats(data, records):
    def costs(name, *words):
        return [record["cost"] for record in records("solve", data / "formats" / name, *words)]

    sections = re.split(r"Depth (\d+)", (data / "formats" / "digits_by_depth.txt").read_text())
    pairs = zip(sections[1::2], sections[2::2], strict=True)
    depths = [depth for depth, boards in pairs for _ in boards.split()]
    assert costs("digits_by_depth.txt", "--goal", "blank-first") == depths
    assert costs("ruled_blocks.txt", "--goal", "blank-first") == ["8"] * 9
    assert costs("poj1077.txt") + costs("x_blank.txt") == ["19", "28"]


@pytest.mark.parametrize(
    ("name", "goal", "count"),
    [
        ("columns_15.csv", "blank-last", 1000),
        ("id_prefixed_8.test", "blank-first", 100),
        ("id_prefixed_15.test", "blank-first", 40),
    ],
)
def test_boards_in_columns(data, records, name, goal, count):
    path = data / "formats" / name
    found = records("solve", path, "--goal", goal, "--max-expansions", 0)
    for line, record in zip(path.read_text().splitlines()[-count:], found, strict=True):
        assert re.findall(r"\d+", record.get("id", "") + " " + record["board"]) == re.findall(
            r"\d+", line
        )
        assert record["status"] != "unreachable"


@pytest.mark.parametrize("name", ["rome99.gr", "bremen_dist.gr", "barao_geraldo.graphml"])
def test_roads(data, records, name):
    queries = (data / "roads" / name).with_suffix(".queries.tsv")
    expected = table(queries.read_text(), delimiter="\t")
    for row, record in zip(expected, records("route", data / "roads" / name, queries), strict=True):
        if row["cost"] == "unreachable":
            assert record["status"] == "unreachable"
        else:
            assert float(record["cost"]) == pytest.approx(float(row["cost"]), abs=1e-5)


@pytest.mark.parametrize("name", ["arena", "Berlin_0_512"])
def test_maps(data, records, name):
    path = data / "movingai" / f"{name}.map.scen"
    lengths = [float(line.split()[-1]) for line in path.read_text().splitlines()[1:]]
    assert read_scenarios(path).costs.tolist() == lengths
    costs = [float(record["cost"]) for record in records("route", path)]
    assert costs == pytest.approx(lengths, abs=0.01)
