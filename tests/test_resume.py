"""`--resume` and Ctrl-C: no answer is lost, and none from another run is kept."""

import shutil
import signal
from pathlib import Path

import pytest
from test_command import EASY, HARD, Done, run  # noqa: F401

import fastsearch as fs
from fastsearch.cli.styles import Csv

STORED = Path(__file__).parent / "stored" / "output"
SOLVE = ["solve", "boards.csv"]
ROUTE = ["route", "roads.csv", "queries.csv", "--undirected", "--edge-weight", "km"]
LARGE = "1 2 3 4/5 6 7 8/9 10 11 12/13 0 14 15"


@pytest.fixture
def command(run):  # noqa: F811
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    return run


@pytest.fixture(params=["csv", "jsonl"])
def out(request):
    return Path(f"out.{request.param}")


@pytest.fixture(params=[True, False], ids=["checkpoint", "no checkpoint"])
def write(request, command, out):
    def call(*words):
        command(*words, "-o", out)
        if not request.param:
            Path(f".{out}.resume").unlink(missing_ok=True)
        return out.read_bytes()

    return call


def afresh(command, out, *words):
    return command(*words, "--format", out.suffix[1:]).out.encode()


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def statuses(path):
    return Done(0, path.read_text(), "").column("status")


def forbid_searches(monkeypatch):
    for method in "solve", "solve_batch":
        monkeypatch.setattr(fs.Puzzle, method, None)


@pytest.mark.parametrize(
    ("name", "words"),
    [("solve", SOLVE), ("limited", SOLVE), ("costs", [*SOLVE, "--no-paths"]), ("route", ROUTE)],
)
def test_a_file_from_the_first_release_resumes(command, out, name, words):
    shutil.copy(out.with_stem(name), out)
    assert "kept from before" in command(*words, "-o", out, "--resume").err
    assert out.read_bytes() == afresh(command, out, *words)


@pytest.mark.parametrize(
    ("words", "change"),
    [
        (ROUTE, ["--edge-weight", "minutes"]),
        (ROUTE, ["--unweighted"]),
        (ROUTE, ["--directed"]),
        (ROUTE, ["--max-cost", "3"]),
        (ROUTE, ("roads.csv", "2.5", "2.6")),
        (ROUTE, ("roads.csv", "X,Y", "W,Y")),
        (SOLVE, ["--no-paths"]),
        (SOLVE, ["--algorithm", "greedy"]),
        (SOLVE, ("boards.csv", "\ne,", "\nz,")),
        ([*SOLVE, "--no-paths"], ["--goal", "blank-first"]),
        ([*SOLVE, "--no-paths"], ["--paths"]),
        ([*SOLVE, "--algorithm", "greedy"], ["--heuristic", "hamming"]),
        ([*SOLVE, "--max-cost", "0"], ["--max-cost", "99", "--goal", "spiral"]),
        (["solve", LARGE], ["--goal", LARGE]),
        (["route", "maze.txt"], ["--neighbors", "8"]),
    ],
)
def test_a_change_is_refused(command, write, out, words, change):
    Path("maze.txt").write_text("S..\n..G\n")
    before = write(*words)
    if isinstance(change, tuple):
        edit(*change)
    done = command(*words, *change * isinstance(change, list), "-o", out, "--resume")
    assert (done.code, out.read_bytes()) == (2, before)
    assert "cannot resume" in done.err
    assert not list(Path().glob("*.part"))


def test_a_checkpoint_does_not_vouch_for_another_file(command, out):
    command(*ROUTE, "-o", out)
    out.write_bytes(afresh(command, out, *ROUTE, "--unweighted"))
    assert "this command gives" in command(*ROUTE, "-o", out, "--resume").err


def test_an_old_path_of_the_right_cost_is_brought_up_to_date(command, out):
    Path("roads.csv").write_text("from,to,km\nS,A,1\nA,G,1\n")
    words = "route", "roads.csv", "S", "G", "--directed"
    out.write_bytes(afresh(command, out, *words))
    edit("roads.csv", "A", "B")
    assert command(*words, "-o", out, "--resume").code == 0
    assert out.read_bytes() == afresh(command, out, *words)


@pytest.mark.parametrize("words", [SOLVE, ROUTE])
@pytest.mark.parametrize("limit", [["--max-expansions", "1"], ["--max-cost", "2"]])
def test_a_lifted_limit_is_tried_again(command, write, out, words, limit):
    assert b"limit" in write(*words, *limit)
    command(*words, "-o", out, "--resume")
    assert out.read_bytes() == afresh(command, out, *words)


def test_what_a_checkpoint_vouches_for_takes_no_search(command, out, monkeypatch):
    words = *SOLVE, "--max-expansions", "5", "-o", out
    command(*words)
    forbid_searches(monkeypatch)
    assert "6 kept from before" in command(*words, "--resume", "--workers", 1, "--timeout", 9).err


def test_proved_paths_on_large_boards_are_replayed(command, write, out, monkeypatch):
    write("solve", LARGE)
    forbid_searches(monkeypatch)
    assert "1 kept from before" in command("solve", LARGE, "-o", out, "--resume").err


def test_ctrl_c_during_a_retry_loses_nothing(command, monkeypatch):
    out, words, columns = Path("out.csv"), ["solve", HARD, EASY, HARD, EASY], Csv.lines
    command(*words, "--max-cost", 5, "-o", out)

    def interrupting(style, values):
        if "status" in values:
            signal.raise_signal(signal.SIGINT)
        return columns(style, values)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with monkeypatch.context() as patch:
            patch.setattr(Csv, "lines", interrupting)
            assert command(*words, "-o", out, "--resume").code == 130
    finally:
        signal.signal(signal.SIGINT, previous)
    assert statuses(out) == ["solved", "solved", "limit", "solved"]
    assert "3 kept from before, 1 solved" in command(*words, "-o", out, "--resume").err
