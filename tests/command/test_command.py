import csv
import io
import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest

import fastsearch as fs
from fastsearch import reference
from fastsearch.cli import main

COMMAND = [sys.executable, "-m", "fastsearch"]
HARD = "8 6 7/2 5 4/3 0 1"
EASY = "1 2 3/4 5 6/7 0 8"
SPIRAL = "2 8 3/1 6 4/7 0 5"


class Done(NamedTuple):
    code: int
    out: str
    err: str

    def column(self, name):
        return [record[name] for record in csv.DictReader(io.StringIO(self.out))]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(*words, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return Done(main(list(map(str, words))), *capsys.readouterr())

    return call


def test_one_board(run):
    done = run("solve", SPIRAL, "--goal", "spiral")
    assert done[:2] == (0, f"board,status,cost,moves,optimal\n{SPIRAL},solved,5,UULDR,true\n")
    assert "1 board, goal spiral: 1 solved" in done.err


@pytest.mark.parametrize(
    "words", [["123456708"], [*"123456708"], ["[[1,2,3],[4,5,6],[7,x,8]]"], ["-"], []]
)
def test_ways_to_give_a_board(run, words):
    assert run("solve", *words, stdin=EASY).column("moves") == ["R"]


def test_json_lines(run):
    text = f"id,board\n007,{EASY}\nb,{SPIRAL}\nc,1 2 3\nd,123456780\n"
    done = run("solve", "--format", "jsonl", stdin=text)
    fields = "board", "status", "cost", "moves", "optimal", "id"
    assert list(map(json.loads, done.out.splitlines())) == [
        dict(zip(fields, record, strict=True))
        for record in [
            (EASY, "solved", 1, "R", True, "007"),
            (SPIRAL, "unreachable", None, None, None, "b"),
            ("1 2 3", "error", None, None, None, "c"),
            ("1 2 3/4 5 6/7 8 0", "solved", 0, "", True, "d"),
        ]
    ]
    assert done.code == 1
    assert "line 4" in done.err
    assert "try --goal spiral" in done.err


def test_one_board_is_drawn_in_a_table(run):
    lines = run("solve", EASY, "--format", "table").out.splitlines()
    assert lines[0].split() == ["board", "status", "cost", "optimal", "moves"]
    assert lines[1].endswith("1  true     R")
    assert len(lines) > 5
    lines = run("solve", "--format", "table", stdin=f"a {EASY}\nlonger {HARD}").out.splitlines()
    assert lines[1].index(EASY) == lines[2].index(HARD)
    assert len(run("solve", EASY, HARD, "--format", "table").out.splitlines()) == 3


def test_a_trace_stays_out_of_records(run):
    table = str(fs.solve(EASY, trace=True).trace)
    assert table in run("solve", EASY, "--trace").out
    done = run("solve", EASY, "--trace", "--format", "csv")
    assert table in done.err
    assert done.column("cost") == ["1"]


def test_a_long_trace_is_shortened_unless_all_is_asked_for(run):
    board = "4 1 3/7 2 6/5 8 0"
    trace, words = fs.solve(board, algorithm="bfs", trace=True).trace, ["--algorithm", "bfs"]
    assert run("solve", board, *words, "--trace").out.startswith(f"{trace}\n")
    whole = run("solve", board, *words, "--full-trace").out
    assert "more" not in whole
    steps = re.findall(r"^ {0,3}([0-9]+)  ", whole.partition("board ")[0], re.MULTILINE)
    assert list(map(int, steps)) == list(range(len(trace) + 1))
    assert len(trace) > 60


def test_a_full_trace_is_streamed():
    command = [*COMMAND, "solve", "867254301", "--algorithm", "bfs", "--full-trace"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"step")
        process.stdout.close()
        assert process.wait() == 141


def test_a_closed_pipe_as_windows_reports_it():
    code = f"""
import errno, sys
from fastsearch.cli import main, output, solve
def write(*_):
    sys.platform = "win32"
    raise OSError(errno.EINVAL, "Invalid argument")
output.Output.write = write
sys.exit(main(["solve", "{EASY}"]))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"algorithm": "greedy", "heuristic": "hamming", "ties": "lifo", "max_expansions": 300},
        {"weight": 2.5, "max_memory": 10**8, "workers": 1, "timeout": 60},
        {"algorithm": "beam", "width": 2},
        {"max_cost": 8},
    ],
)
def test_options_give_what_the_reference_gives(run, options):
    boards = run("random", 20, "--seed", 3, "--depth", 9).out
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    done, batch = (
        run("solve", *flags, stdin=boards),
        reference.solve_batch(boards.splitlines(), **options),
    )
    assert done.code == 0
    assert done.column("status") == [result.status.name.lower() for result in batch]
    assert done.column("moves") == [moves or "" for moves in batch.moves]
    assert done.column("optimal") == ["true" if proved else "" for proved in batch.optimal]


def test_random(run):
    words = "random", "5", "--shape", "2x6", "--goal", "blank-first", "--seed", "1"
    expected = fs.Puzzle((2, 6), "blank-first").random(5, seed=1)
    assert [re.findall(r"\d+", line) for line in run(*words).out.splitlines()] == [
        list(map(str, board.ravel())) for board in expected
    ]
    done = run("solve", "--no-paths", stdin=run("random", 9, "--depth", 12).out)
    assert (done.column("cost"), done.column("moves")) == (["12"] * 9, [""] * 9)


def test_ids_stay_text(run):
    guarded = ["007", "=1+1", "@A1", "+5", "1e5", "3-4", "1.50", "Mar-1", "TRUE", "1" * 16]
    plain = ["12", "case 1", 'a "b", c', "Zo\xeb\xa0B", "marsh"]
    text = "".join(json.dumps({"id": name, "board": EASY}) + "\n" for name in guarded + plain)
    done = run("solve", stdin=text)
    assert done.column("id") == [f"'{name}" for name in guarded] + plain
    again = run("solve", "--format", "jsonl", stdin=done.out).out.splitlines()
    assert [json.loads(line)["id"] for line in again] == guarded + plain


@pytest.mark.parametrize("style", ["csv", "jsonl", "table"])
def test_nothing_in_a_file_acts_on_the_terminal(run, style):
    done = run("solve", "--format", style, stdin=f"id,board\na\x1b[2J,{EASY}\nb,\x1b[2J\n")
    assert "\x1b" not in done.out + done.err


def test_several_files(run):
    Path("a.txt").write_text("2\n1 2\n0 3\n")
    Path("b.txt").write_text(EASY)
    done = run("solve", "a.txt", "lost.txt", "b.txt")
    assert done.column("id") == ["a.txt", "lost.txt", "b.txt"]
    assert (done.code, done.column("status")) == (1, ["solved", "error", "solved"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["solve", "lost1.txt"], "lost1.txt: No such file"),
        (["solve", "123456788"], "tile 8 more than once"),
        (["solve", "123450"], "--shape"),
        (["solve", EASY, "--goal", "snail"], "unknown goal"),
        (["solve", EASY, "--algorithm", "bfs", "--weight", "2"], "weight does not apply"),
        (["solve", EASY, "--resume"], "--output"),
        (["solve", "-", "--encoding", "hex"], "unknown encoding"),
        (["solve", "-"], "no boards"),
    ],
)
def test_mistakes(run, words, message):
    done = run(*words)
    assert done[:2] == (2, "")
    assert message in done.err


def test_no_file_is_lost(run):
    path = Path("kept.csv")
    path.write_text(EASY)
    for words in (
        ["solve", HARD],
        ["random"],
        ["solve", HARD, "--resume"],
        ["solve", path, "--overwrite"],
        ["solve", HARD, "--overwrite", "--ties", "none"],
    ):
        assert run(*words, "-o", path).code == 2
        assert path.read_text() == EASY
    assert run("solve", HARD, "-o", path, "--overwrite").code == 0
    assert ",31," in path.read_text()


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_resuming_from_anywhere(run, name):
    Path("in.csv").write_text(f"id,board\nZo\xeb,{EASY}\n2,oops\n3,{SPIRAL}\n4,{EASY}\n", "utf-8")
    assert run("solve", "in.csv", "-o", name).code == 1
    whole = Path(name).read_bytes()
    for cut in [*range(0, len(whole), 11), len(whole)]:
        Path(name).write_bytes(whole[:cut])
        assert run("solve", "in.csv", "-o", name, "--resume").code == 1
        assert Path(name).read_bytes() == whole


@pytest.mark.parametrize("words", [[HARD, EASY], [EASY], [EASY, HARD, "--goal", "blank-first"]])
def test_resuming_another_run_is_refused(run, words):
    run("solve", EASY, HARD, "-o", "out.csv")
    before = Path("out.csv").read_text()
    assert "cannot resume" in run("solve", *words, "-o", "out.csv", "--resume").err
    assert Path("out.csv").read_text() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_keeps_the_answers_before_a_slow_search(tmp_path, request):
    # A shell's background job ignores SIGINT, and its children would inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, previous))
    easy, endless = "1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15", "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1"
    boards, output = tmp_path / "boards.txt", tmp_path / "out.csv"
    boards.write_text("\n".join([*[easy] * 300, endless, easy]))
    command = [*COMMAND, "solve", boards, "-o", output, "--algorithm", "dfid"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and not (
            output.exists() and output.read_text().count("\n") > 300
        ):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "--resume" in process.communicate()[1]
    assert process.returncode == 130
    assert output.read_text().splitlines()[1:] == [f"{easy},solved,1,R,true"] * 300


def test_searches_that_outlast_the_trial_are_done_again(run, monkeypatch):
    solve_batch = fs.Puzzle.solve_batch

    def impatient(puzzle, boards, **options):
        return solve_batch(
            puzzle, boards, **options | ({"timeout": 0} if "timeout" in options else {})
        )

    boards = [HARD, SPIRAL, EASY] * 10
    expected = [moves or "" for moves in fs.solve_batch(boards).moves]
    monkeypatch.setattr(fs.Puzzle, "solve_batch", impatient)
    assert run("solve", stdin="\n".join(boards)).column("moves") == expected


def test_pipes():
    """An answer comes before the input ends, and a reader that leaves causes no noise."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "solve", "--format", "jsonl"], text=True, **pipes) as process:
        print(EASY, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["moves"] == "R"
        process.stdout.close()
        print(EASY, file=process.stdin, flush=True)
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_one_board_loads_nothing_heavy():
    code = f"import sys, fastsearch.cli as cli; cli.main(['solve', '{HARD}']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "fastsearch.cli.solve" in loaded.split()
    assert {"tqdm", "filelock", "importlib.metadata"}.isdisjoint(loaded.split())


def test_routes_on_a_graph(run):
    Path("roads.csv").write_text("from,to,km\nS,A,1\nA,7,2.5\nS,7,9\n")
    done = run("route", "roads.csv", "--undirected", "7", "S")
    assert done.out == "start,goal,status,cost,path,optimal\n7,S,solved,3.5,7 > A > S,true\n"
    done = run("route", "roads.csv", "-", "--directed", stdin="S A\nS Z\n7 S\n")
    assert (done.code, done.column("status")) == (1, ["solved", "error", "unreachable"])
    assert "line 2: the goal is 'Z'" in done.err


def test_queries_under_names_of_their_own(run):
    Path("roads.txt").write_text("1 2 5\n2 3 5\n3 4 5\nS 1 5\n")
    words = "route", "roads.txt", "-", "--undirected"
    done = run(*words, stdin="Order no,Pickup,Dropoff\n1,4,S\n2,2,3\n")
    assert (done.column("start"), done.column("cost")) == (["4", "2"], ["20", "5"])
    done = run(*words, stdin="Van,Pickup,Dropoff\n1,4,S\n2,2,3\n")
    assert done.out == ""
    assert "name them start and goal" in done.err


def test_routes_in_a_maze(run):
    Path("maze.txt").write_text("S#G\n...\n")
    record = json.loads(run("route", "maze.txt", "--format", "jsonl").out)
    assert record["path"] == [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]
    done = run("route", "maze.txt", "0,0", "1,1", "--neighbors", 8, "--corners", "cut")
    assert done.column("cost") == [repr(2**0.5)]
    assert "outside the 2x3 grid" in run("route", "maze.txt", "0,0", "2,0").err


def test_a_scenario_finds_its_map_and_resumes(run):
    Path("a.map").write_text("type octile\nheight 1\nwidth 3\nmap\n...\n")
    Path("q.scen").write_text("version 1\n" + "0 maps/a.map 3 1 0 0 2 0 2\n" * 1100)
    assert run("route", "q.scen", "-o", "out.csv").code == 0
    whole = Path("out.csv").read_text()
    assert Done(0, whole, "").column("cost") == ["2"] * 1100
    Path("out.csv").write_text(whole[:1000])
    assert run("route", "a.map", "q.scen", "-o", "out.csv", "--resume").code == 0
    assert Path("out.csv").read_text() == whole


def test_compare(run):
    lines = run("compare", EASY, "--algorithms", "astar,bfs", "--heuristics", "zero,hamming").out
    assert re.findall(r"^(astar +\w+|bfs)", re.sub(" +", " ", lines), re.MULTILINE) == [
        "astar zero",
        "astar hamming",
        "bfs",
    ]
    Path("maze.txt").write_text("S#G\n...\n")
    assert "(1,1)" in run("compare", "maze.txt", "--format", "markdown").out
    assert "(1,1)" in run("compare", "maze.txt", "1,0", "1,2").out


def test_the_cache_has_a_subcommand(run):
    done = run("cache", "list")
    assert done.code == 0
    assert "cache" in done.out


def test_version_and_overview(run):
    assert re.fullmatch(r"fastsearch \d+\.\d+.*\n", run("--version").out)
    assert "solve" in run().err


@pytest.mark.parametrize("names", ["a;b;c;d;e;f;g;h;i", "1;2;3;4;5;6;7;8;9"])
def test_an_empty_cell_is_the_blank(run, names):
    rows = "easy;1;2;3;4;5;6;7;;8\ndone;1;2;3;4;5;6;7;8;\nfar;;1;3;4;2;5;7;8;6\n"
    done = run("solve", stdin=f"Puzzle;{names}\n{rows}")
    assert done.column("moves") == ["R", "", "RDRD"]
    assert done.column("id") == ["easy", "done", "far"]
    done = run("solve", stdin=f"Puzzle;{names}\n{rows}two;1;;3;4;5;6;7;;8\ncut;1;2;3;4;5;6;7;8\n")
    assert done.column("status") == ["solved"] * 3 + ["error"] * 2
    assert "line 5: column 3 is empty" in done.err


def test_an_empty_cell_among_written_blanks_is_a_fault(run):
    done = run("solve", stdin="id;a;b;c;d;e;f;g;h;i\np;1;2;3;4;5;6;7;0;8\nq;1;2;3;4;5;6;7;;8\n")
    assert done.column("status") == ["solved", "error"]
    assert "column 9 is empty" in done.err
    assert "solved," not in run("solve", stdin="1;2;3;4;5;6;7;8;\n").out


def test_a_lone_column_of_names_is_the_id(run):
    text = f"level,student,board,answer,cost\nlow,Ann,{EASY},RR,1\nlow,Bo,{HARD},UL,31\n"
    assert run("solve", stdin=text).column("id") == ["Ann", "Bo"]
    assert ",id" not in run("solve", stdin=text.replace("low", "high", 1)).out


@pytest.mark.parametrize("name", ["out.xlsx", "out.XLS", "out.ods", "out.csv.gz", "out.zip"])
def test_output_is_not_named_as_what_it_is_not(run, name):
    done = run("solve", EASY, "-o", name)
    assert done.code == 2
    assert done.err.endswith("write to out.csv\n")
    assert not Path(name).exists()


def test_route_explains_itself(run, capsys):
    Path("roads.csv").write_text("from,to,km\nA,B,5\n")
    words = "route", "roads.csv", "A", "B", "--undirected"
    assert "with costs from 'km'" in run(*words).err
    assert "each edge costs 1" in run(*words, "--unweighted").err
    with pytest.raises(SystemExit):
        run(*words, "--weight", "km")
    assert "use --edge-weight" in capsys.readouterr().err
    Path("maze.txt").write_text("S#G\n...\n")
    assert re.search("unreachable: .*wall", run("route", "maze.txt", "0,0", "0,1").err)
    assert "limit: max_expansions" in run("route", "maze.txt", "--max-expansions", 1).err


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
@pytest.mark.parametrize(
    "rough", [["--algorithm=greedy"], ["--weight=2"], ["--algorithm=beam", "--width=9"]]
)
@pytest.mark.parametrize(
    "words",
    [
        ["solve", "123456780", EASY],
        ["solve", EASY],
        ["route", "maze.txt"],
        ["route", "maze.txt", "0,0", "0,0"],
    ],
)
def test_resuming_with_another_kind_of_search_is_refused(run, name, rough, words):
    Path("maze.txt").write_text("S#G\n...\n")
    for first, second in (rough, []), ([], rough):
        assert run(*words, *first, "-o", name, "--overwrite").code == 0
        before = Path(name).read_text()
        assert "cannot resume" in run(*words, *second, "-o", name, "--resume").err
        assert run(*words, *first, "-o", name, "--resume").code == 0
        assert Path(name).read_text() == before


def test_resuming_after_a_long_path(run):
    Path("maze.txt").write_text(f"S{'.' * 20_000}G\n")
    for flag in "--overwrite", "--resume":
        assert run("route", "maze.txt", "-o", "out.csv", flag).code == 0
    assert Path("out.csv").read_text().count("solved,20001,") == 1


@pytest.mark.parametrize("count", [1, 40])
def test_the_order_of_moves_and_the_counts(run, count):
    expected = reference.solve("125340678", "blank-first", algorithm="bfs", order="UDLR")
    words = "--goal", "blank-first", "--algorithm", "bfs", "--order", "UDLR", "--counts"
    done = run("solve", *words, stdin="125340678\n" * count)
    assert done.column("expanded") == [str(expected.expanded)] * count
    assert done.column("generated") == [str(expected.generated)] * count
    assert run("compare", EASY, "--order", "UDLR").code == 0


def test_a_step_may_cost_the_mean_of_its_cells(run):
    done = run("route", "-", "0,0", "0,2", "--step", "mean", stdin="1,9,3\n")
    assert done.column("cost") == ["11"]


def test_distances_between_the_nodes_in_a_file(run, capsys):
    Path("roads.txt").write_text("a b 1\nb c 2\n")
    Path("sites.txt").write_text("a\nc\n")
    words = "distances", "roads.txt", "sites.txt", "--undirected", "--table"
    assert run(*words, "--to", "sites.txt").column("cost") == ["0", "3", "3", "0"]
    Path("sites.txt").write_text("a\nz\n")
    assert "sites.txt, line 2: the start is 'z'" in run(*words).err
    with pytest.raises(SystemExit):
        run(*words, "--weight", "km")
    assert "use --edge-weight" in capsys.readouterr().err


def test_a_query_between_nodes_that_are_named_like_columns(run):
    Path("edges.txt").write_text("from to cost\ns u 1\nu v 2\nv t 3\n")
    done = run("route", "edges.txt", "-", "--directed", stdin="u v\ns t\n")
    assert done.column("cost") == ["2", "6"]
