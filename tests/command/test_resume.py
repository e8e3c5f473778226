"""`--resume` and Ctrl-C: no answer is lost, and none from another run is kept."""

import shutil
import signal
import threading
import warnings
from pathlib import Path

import pytest
from test_command import EASY, HARD, Done, run  # noqa: F401

import fastsearch as fs
from fastsearch._model.engine import Ending
from fastsearch.cli import session, slow_queries
from fastsearch.cli.styles import Csv
from fastsearch.formats._boards import stream_boards
from fastsearch.formats._source import opened
from fastsearch.formats._tiles import Choices

STORED = Path(__file__).parents[1] / "stored" / "output"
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
        ([*SOLVE, "--algorithm", "greedy"], ["--algorithm", "auto"]),
        (SOLVE, ("boards.csv", "\ne,", "\nz,")),
        ([*SOLVE, "--no-paths"], ["--goal", "blank-first"]),
        ([*SOLVE, "--no-paths"], ["--paths"]),
        (["solve", LARGE, "--algorithm", "quick"], ["--goal", LARGE]),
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


def test_ctrl_c_keeps_the_answers_after_a_slow_search(command, monkeypatch):
    solve_batch, out = fs.Puzzle.solve_batch, Path("out.csv")

    def stalling(puzzle, boards, **options):
        if "timeout" not in options and [8, 6, 7, 2, 5, 4, 3, 0, 1] in boards.tolist():
            raise KeyboardInterrupt
        return solve_batch(puzzle, boards, max_cost=5)

    Path("in.txt").write_text("\n".join([EASY, EASY, HARD, EASY, HARD, ""]))
    words = "solve", "in.txt", "--workers", 1, "-o", out
    with monkeypatch.context() as patch:
        patch.setattr(session, "_CHUNK_SECONDS", 1e9)
        patch.setattr(fs.Puzzle, "solve_batch", stalling)
        patch.setattr(session, "endings", lambda batch: Ending.TIMEOUT * ~batch.solved)
        assert "3 records are kept" in command(*words).err
    assert statuses(out) == ["solved", "solved", "interrupted", "solved"]
    assert "3 kept from before, 2 solved" in command(*words, "--resume").err
    assert statuses(out) == ["solved"] * 5


@pytest.mark.parametrize(("record", "height"), [(f"{EASY}\n", 1), ("\n1 2 3\n4 5 6\n7 0 8\n", 4)])
def test_each_board_knows_its_line(command, record, height):
    Path("in.txt").write_text("# boards\n" + record * 99)
    with opened("in.txt") as source:
        parts = [part for each in stream_boards(source, Choices()) for part in each.lines]
    assert [line for part in parts for line in part] == [1 + height * n for n in range(1, 100)]


def test_a_slow_board_is_named_by_its_line(command, monkeypatch):
    solve, solve_batch, said, has_said = (
        fs.Puzzle.solve,
        fs.Puzzle.solve_batch,
        [],
        threading.Event(),
    )

    def waiting(*arguments, **options):
        assert has_said.wait(60)
        return solve(*arguments, **options)

    def warning(puzzle, boards, **options):
        slow = RuntimeWarning("row 1 of the batch")
        slow.rows = range(1, 2)
        warnings.showwarning(slow, RuntimeWarning, "", 0)
        return solve_batch(puzzle, boards, **options)

    monkeypatch.setattr(session, "_CHUNK_SECONDS", 1e9)
    monkeypatch.setattr(slow_queries, "WARNING_SECONDS", 0)
    monkeypatch.setattr(slow_queries, "say", lambda text: (said.append(text), has_said.set()))
    monkeypatch.setattr(fs.Puzzle, "solve", waiting)
    monkeypatch.setattr(fs.Puzzle, "solve_batch", warning)
    command("solve", stdin=f"# boards\n{EASY}\n{EASY}\n{HARD}\n")
    assert [text.partition(" is ")[0] for text in said] == [f"line 2: {EASY}", f"line 4: {HARD}"]


def test_the_goals_of_a_later_file_are_recorded(command):
    out = Path("out.csv")
    Path("first.txt").write_text("123456708\n")
    Path("second.csv").write_text("start,goal\n120345678,012345678\n")
    words = ["solve", "first.txt", "second.csv", "-o", out]
    command(*words)
    assert Done(0, out.read_text(), "").column("goal") == ["1 2 3/4 5 6/7 8 0", "0 1 2/3 4 5/6 7 8"]
    edit("second.csv", "012345678", "102345678")
    assert "cannot resume" in command(*words, "--resume").err
    assert (
        "give it first"
        in command("solve", "first.txt", "-", stdin="start,goal\n120345678,012345678\n").err
    )


@pytest.mark.parametrize("board", ["1 2 3/4 5 6/7 0 8", "1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15"])
@pytest.mark.parametrize("algorithm", ["quick", "greedy"])
def test_an_unproved_solution_is_kept_whatever_its_length(command, board, algorithm):
    out, header = Path("out.csv"), "board,status,cost,moves,optimal\n"
    words = "solve", board, board, "--algorithm", algorithm, "-o", out, "--resume"
    out.write_text(f"{header}{board},solved,3,LRR,false\n")
    assert "1 kept from before, 1 solved" in command(*words).err
    assert Done(0, out.read_text(), "").column("moves") == ["LRR", "R"]
    out.write_text(f"{header}{board},solved,3,LRL,false\n")
    assert "cannot resume" in command(*words).err
    out.write_text(f"{header}{board},solved,3,,false\n")
    assert command(*words, "--no-paths").code == 0
    assert Done(0, out.read_text(), "").column("cost") == ["1", "1"]


def test_a_checkpoint_refuses_another_heuristic(command, out):
    words = *SOLVE, "--algorithm", "greedy", "-o", out
    command(*words)
    assert "--heuristic was" in command(*words, "--heuristic", "hamming", "--resume").err


def test_an_unproved_solution_does_not_pass_for_a_proved_one(command):
    Path("out.csv").write_text(f"board,status,cost,moves,optimal\n{LARGE},solved,4,LRRR,false\n")
    assert "not proved" in command("solve", LARGE, "-o", "out.csv", "--resume").err


def test_a_solution_past_the_bound_of_the_weight_is_not_kept(command):
    board = "1 2 3/4 5 6/7 0 8"
    Path("out.csv").write_text(f"board,status,cost,moves,optimal\n{board},solved,3,LRR,\n")
    words = "solve", board, "--algorithm", "astar", "--weight", "1.5", "-o", "out.csv", "--resume"
    assert "cannot resume" in command(*words).err
