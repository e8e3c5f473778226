"""`auto` past 10 cells, and the pattern databases behind it."""

import math
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import oracles
import pytest
import strategies
from hypothesis import given, settings

import fastsearch as compiled
import fastsearch.reference as reference
from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar import solver as large
from fastsearch._core.idastar.search import WorkCounter
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.optimal.pattern_stages import (
    CollectionStage,
    PatternStage,
    pattern_stages,
)
from fastsearch._core.puzzles.optimal.stages import ConflictStage, policy_for
from fastsearch._core.puzzles.patterns import store as tables
from fastsearch._core.puzzles.patterns.collection import collection
from fastsearch._core.puzzles.patterns.partitions import largest_group, partition, patterns_of
from fastsearch._core.puzzles.patterns.pattern_tiles import PatternTiles
from fastsearch._model.options import Options
from fastsearch._spaces.slides import legal_moves, slid

OPTIONS = Options(max_memory=1 << 30)
KORF_2 = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6"  # 55 moves from blank-first


def goal_with_blank(cells, blank):
    tiles = np.random.default_rng(blank).permutation(np.arange(1, cells)).tolist()
    return (*tiles[:blank], 0, *tiles[blank:])


def group_distances(shape, goal, tiles):
    """By board, with all other tiles as -1: the fewest moves of these tiles alone."""
    start = tuple(tile if tile in (0, *tiles) else -1 for tile in goal)
    found, queue = {}, deque([(start, 0)])
    while queue:
        board, distance = queue.popleft()
        if board in found:
            continue
        found[board], blank = distance, board.index(0)
        for down, right in oracles.SHIFTS.values():
            row, column = blank // shape[1] + down, blank % shape[1] + right
            if 0 <= row < shape[0] and 0 <= column < shape[1]:
                after, cell = list(board), row * shape[1] + column
                after[blank], after[cell] = board[cell], 0
                if board[cell] < 0:
                    queue.appendleft((tuple(after), distance))
                else:
                    queue.append((tuple(after), distance + 1))
    return found


def estimates(shape, goal, size, boards):
    found = tables.patterns_for(partition(*shape, goal.index(0), size), OPTIONS)
    return PatternTiles(Layout(*shape, bytes(goal)), found).measure_all(np.array(boards, np.uint8))


@pytest.mark.parametrize(
    ("shape", "blank", "size"),
    [
        ((2, 2), 1, 1),
        ((2, 3), 4, 3),
        ((4, 2), 0, 5),
        ((3, 3), 4, 4),
        ((3, 4), 6, 3),
        ((3, 6), 17, 3),
    ],
)
def test_tables_hold_the_exact_distance_of_each_group(shape, blank, size):
    goal = goal_with_blank(math.prod(shape), blank)
    views = partition(*shape, blank, size)
    if len(goal) > 16:
        views = (views[0][:1],)  # one group is enough, and the oracle is slow here
    rng = np.random.default_rng(0)
    boards = np.array([rng.permutation(len(goal)) for _ in range(300)], np.uint8)
    sums = np.zeros((len(views), len(boards)), int)
    for number, view in enumerate(views):
        for pattern, cells in view:
            tiles = [tile for cell, tile in enumerate(goal) if pattern.homes >> cells[cell] & 1]
            exact = group_distances(shape, goal, tiles)
            keys = np.where(np.isin(boards, [0, *tiles]), boards.astype(int), -1)
            sums[number] += [exact[tuple(key)] for key in keys.tolist()]
    found = tables.patterns_for(views, OPTIONS)
    assert (
        PatternTiles(Layout(*shape, bytes(goal)), found).measure_all(boards).tolist()
        == sums.max(0).tolist()
    )


@pytest.mark.parametrize(
    ("shape", "blank"),
    [((2, 2), 0), *(((2, 3), cell) for cell in range(6)), ((2, 4), 7), ((4, 2), 3), ((3, 3), 8)],
)
def test_every_table_is_admissible_and_consistent(shape, blank):
    goal = goal_with_blank(math.prod(shape), blank)
    exact = oracles.distances(shape, goal)
    boards = list(exact)[:: 1 if len(goal) < 9 else 23]
    manhattan = compiled.Puzzle(shape, goal).heuristic(boards)
    some = boards[:: 1 + len(boards) // 400]
    pairs = [(old, new) for old in some for m in "ULRD" if (new := oracles.slide(old, shape, m))]
    for size in range(1, largest_group(len(goal)) + 1):
        values = estimates(shape, goal, size, boards)
        assert (manhattan <= values).all()
        assert (values <= [exact[board] for board in boards]).all()
        before, after = (estimates(shape, goal, size, side) for side in zip(*pairs, strict=True))
        assert set(abs(before - after)) == {1}


def test_every_view_has_each_tile_in_one_group():
    shapes = [(rows, columns) for rows in range(2, 13) for columns in range(2, 25 // rows + 1)]
    for rows, columns in shapes:
        cells = rows * columns
        for blank in {columns // 2, cells // 2, cells - 1}:
            for size in range(min(4, cells - 3), largest_group(cells) + 1):
                for view in partition(rows, columns, blank, size):
                    owners = [
                        sum(pattern.homes >> turn[cell] & 1 for pattern, turn in view)
                        for cell in range(cells)
                    ]
                    assert owners == [cell != blank for cell in range(cells)]
                    assert max(pattern.tiles for pattern, _ in view) <= size


@pytest.mark.parametrize(
    ("shape", "blank"), [((5, 5), 24), ((5, 5), 12), ((5, 5), 7), ((4, 6), 1), ((2, 9), 0)]
)
def test_a_collection_has_whole_views_within_its_tables(shape, blank):
    small, large = (collection(*shape, blank, 6, count) for count in (10, 28))
    assert large[:1] == partition(*shape, blank, 6)[:1]
    assert set(patterns_of(small)) < set(patterns_of(large))
    assert sum(pattern.tiles == 6 for pattern in patterns_of(large)) <= 28
    assert len(set(large)) == len(large) > 10
    assert len(set(map(len, large))) == 1
    cells = range(math.prod(shape))
    for view in large:
        owners = [sum(pattern.homes >> turn[at] & 1 for pattern, turn in view) for at in cells]
        assert owners == [cell != blank for cell in cells]


@pytest.mark.parametrize(("shape", "blank"), [((5, 5), 0), ((5, 5), 13), ((4, 5), 19)])
def test_choosing_views_saves_nodes_and_keeps_the_moves(shape, blank):
    goal = goal_with_blank(math.prod(shape), blank)
    layout, puzzle = Layout(*shape, bytes(goal)), compiled.Puzzle(shape, goal)
    boards, rng = np.array([goal] * 200, np.uint8), np.random.default_rng(0)
    for _ in range(200):
        orders = rng.random((len(boards), 4)) * legal_moves(boards, shape)
        boards = slid(boards, shape, orders.argmax(1))
    boards = boards[np.argsort(abs(puzzle.heuristic(boards) - 30), kind="stable")[:6]]
    stages = PatternStage(layout, blank, 4), CollectionStage(layout, blank, 4, 20)
    pools = [Pool(partial(stage.build(OPTIONS), layout, WorkCounter())) for stage in stages]
    plain, chosen = (pool.solve_batch(boards, OPTIONS) for pool in pools)
    assert chosen.steps.tolist() == plain.steps.tolist()
    assert chosen.expanded.sum() < plain.expanded.sum()
    for board, steps in zip(boards, np.split(plain.steps, plain.offsets[1:-1]), strict=True):
        assert large._solve_together(pools[1], bytes(board), OPTIONS, 3).steps == bytes(steps)


def test_a_collection_solves_boards_too_near_the_goal_for_a_trial():
    layout, puzzle = Layout(5, 5, bytes(range(25))), compiled.Puzzle(5, "blank-first")
    pool = Pool(partial(CollectionStage(layout, 0, 4, 12).build(OPTIONS), layout, WorkCounter()))
    for depth in range(12):
        board = puzzle.random(1, seed=1, depth=depth).tobytes()
        assert len(pool.solve(board, (0,), OPTIONS).steps) == depth


def test_a_collection_is_listed_only_once_that_is_earned():
    *_, stage, _ = pattern_stages(Layout(5, 5, bytes(range(25))), 0)
    collection.cache_clear()
    guess = stage.seconds_to_get()
    assert not collection.cache_info().currsize
    stage.fits()
    assert stage.seconds_to_get() > 5 * guess
    assert tables.peak_bytes(stage.views) < 0.8e9


def test_goals_share_tables_by_symmetry():
    for size in range(4, 9):
        assert len({tuple(patterns_of(partition(4, 4, at, size))) for at in (0, 3, 12, 15)}) == 1
        assert patterns_of(partition(3, 5, 1, size)) == patterns_of(partition(5, 3, 11, size))
    assert len(partition(5, 5, 24, 6)) == 2


def searches_on_each_stage(shape, goal, most_tiles=6):
    layout = Layout(*shape, bytes(goal))
    stages = [ConflictStage(layout), ConflictStage(layout, 100_000)]
    stages += [PatternStage(layout, goal.index(0), n) for n in range(4, most_tiles + 1)]
    if most_tiles and len(goal) > 16:
        stages.append(CollectionStage(layout, goal.index(0), 4, 12))
    for stage in stages:
        yield Pool(partial(stage.build(OPTIONS), layout, WorkCounter()))


def has_tables(policy):
    return "expander" in policy.current.make.keywords


@pytest.mark.parametrize(
    ("shape", "blank", "depth", "most_tiles"),
    [
        ((3, 4), 11, 30, 8),
        ((6, 2), 5, 32, 6),
        ((4, 4), 9, 32, 5),
        ((5, 5), 12, 30, 4),
        ((3, 7), 2, 30, 4),
        ((7, 7), 48, 26, 0),
    ],
)
def test_moves_never_depend_on_tables_or_threads(shape, blank, depth, most_tiles):
    goal = goal_with_blank(math.prod(shape), blank)
    puzzle = compiled.Puzzle(shape, goal)
    boards = puzzle.random(20, seed=1, depth=depth).reshape(20, -1)
    plain = puzzle.solve_batch(boards, algorithm="idastar")
    for pool in searches_on_each_stage(shape, goal, most_tiles):
        assert pool.solve_batch(boards, OPTIONS).steps.tolist() == plain.move_codes.tolist()
        for board, codes in zip(boards[:8], plain.move_codes.reshape(20, depth), strict=False):
            assert large._solve_together(pool, bytes(board), OPTIONS, 3).steps == bytes(codes)


@pytest.mark.parametrize("shape", [(2, 4), (3, 3)])
def test_pruning_keeps_the_first_shortest_solution(shape):
    goal = goal_with_blank(math.prod(shape), math.prod(shape) - 1)
    boards = list(oracles.distances(shape, goal))
    boards = boards[:: len(boards) // 300]
    expected = "".join(oracles.first_shortest(board, shape, goal) for board in boards)
    for pool in searches_on_each_stage(shape, goal, 5):
        steps = pool.solve_batch(np.array(boards, np.uint8), OPTIONS).steps
        assert "".join("ULRD"[code] for code in steps) == expected


@settings(max_examples=60)
@given(strategies.puzzles([(3, 4), (2, 8), (4, 4), (1, 14), (5, 5), (4, 7), (16, 16)]))
def test_engines_agree_on_auto(task):
    shape, goal, board = task
    ours, theirs = (
        fs.Puzzle(shape, goal).solve(board, max_cost=14) for fs in (compiled, reference)
    )
    assert (ours.status, ours.moves, ours.reason) == (theirs.status, theirs.moves, theirs.reason)


def test_published_lengths(data):
    korf = oracles.table(data / "korf100.tsv")
    puzzle = compiled.Puzzle(4, "blank-first")
    batch = puzzle.solve_batch([row["board"] for row in korf])
    assert batch.cost.tolist() == [int(row["optimal"]) for row in korf]
    assert batch.optimal.all()
    for row, moves in zip(korf, batch.moves, strict=True):
        assert oracles.replay(map(int, row["board"].split()), (4, 4), moves)[-1] == puzzle.goal


def test_princeton_files(data):
    for row in oracles.table(data / "princeton" / "EXPECTED.tsv"):
        if row["expected"] not in ("78", "80"):  # the benchmarks have those two
            _, *tiles = map(int, (data / "princeton" / row["file"]).read_text().split())
            expected = math.inf if row["expected"] == "unsolvable" else int(row["expected"])
            assert compiled.solve(tiles).cost == expected, row["file"]


def test_a_batch_that_earns_tables_keeps_its_order():
    puzzle = compiled.Puzzle((3, 4), goal_with_blank(12, 1))
    boards = puzzle.random(400, seed=2).reshape(400, 12)
    boards[::7] = np.where(boards[::7] - np.uint8(1) < 2, boards[::7] ^ 3, boards[::7])
    boards[3::50] = puzzle.goal
    policy_for.cache_clear()
    batch = compiled.Puzzle((3, 4), puzzle.goal).solve_batch(boards, max_cost=38)
    assert has_tables(policy_for(3, 4, 1))
    assert batch.moves == [puzzle.solve(board, max_cost=38).moves for board in boards]
    assert set(batch.status) == {0, 1, 2}


def test_tables_come_in_proportion():
    policy_for.cache_clear()
    puzzle, policy = compiled.Puzzle((5, 3)), policy_for(5, 3, 14)
    assert puzzle.solve(puzzle.apply(puzzle.goal, "UULLUURDDRUL")).solved
    assert not has_tables(policy)
    for board in puzzle.random(10, seed=1):
        puzzle.solve(board)
    assert has_tables(policy)
    assert policy.stages[-1].tiles == 8


def test_an_easy_board_does_not_wait_for_tables_that_are_due():
    policy_for.cache_clear()
    puzzle, policy = compiled.Puzzle(4, "blank-first"), policy_for(4, 4, 0)
    make, counter = first = policy.current
    pool = Pool(partial(make, Layout(4, 4, bytes(puzzle.goal)), counter))
    pool.solve(bytes(map(int, KORF_2.split())), (0,), OPTIONS)
    assert counter.is_due
    assert puzzle.solve(puzzle.apply(puzzle.goal, "RRDD")).moves == "UULL"
    assert policy.current is first


def test_tables_keep_to_their_share_of_memory(monkeypatch):
    seven_eight = partition(4, 4, 0, 8)
    for memory, allowed in (1 << 30, False), (4 << 30, True):
        monkeypatch.setattr(tables, "usable_memory", lambda memory=memory: memory)
        assert tables.may_get(seven_eight) == allowed
    monkeypatch.setattr(tables, "usable_memory", lambda: 1 << 40)
    assert not tables.may_get(partition(5, 5, 0, 8))


def test_with_no_room_for_tables_the_search_goes_on(monkeypatch):
    def refuse(*_):
        raise MemoryError

    monkeypatch.setattr(tables, "table_for", refuse)
    policy_for.cache_clear()
    assert compiled.Puzzle(4, "blank-first").solve(KORF_2).cost == 55
    policy_for.cache_clear()


@pytest.mark.parametrize("workers", [1, 2])
def test_limits(workers):
    puzzle = compiled.Puzzle(4, "blank-first")
    assert puzzle.solve(KORF_2, max_cost=55, workers=workers).cost == 55
    assert puzzle.solve(KORF_2, max_cost=54, workers=workers).reason.startswith("max_cost")
    assert puzzle.solve(KORF_2, max_memory=0, workers=workers).reason.startswith("max_memory")
    assert puzzle.solve(KORF_2, max_memory=10**5, workers=workers).cost == 55
    assert puzzle.solve(KORF_2, timeout=0, workers=workers).reason.startswith("timeout")
    hard = compiled.Puzzle(6).random(1, seed=1)[0]
    assert compiled.solve(hard, timeout=0.05, workers=workers).reason.startswith("timeout")


def test_a_small_batch_is_charged_only_the_time_that_it_took(monkeypatch):
    monkeypatch.setattr(large, "worker_count", lambda _: 2)
    monkeypatch.setattr(large, "_EXPANSIONS_ALONE", 1)
    policy_for.cache_clear()  # with tables, the first attempt would be enough
    batch = compiled.Puzzle(4, "blank-first").solve_batch([KORF_2] * 2, timeout=40)
    assert batch.cost.tolist() == [55, 55]


def test_threads_share_one_puzzle_while_it_earns_tables():
    policy_for.cache_clear()
    puzzle = compiled.Puzzle((4, 3), "spiral")
    boards = puzzle.random(120, seed=3)
    with ThreadPoolExecutor(4) as threads:
        moves = [result.moves for result in threads.map(puzzle.solve, boards)]
    assert moves == puzzle.solve_batch(boards).moves


@pytest.mark.parametrize(
    "work",
    [
        lambda: compiled.solve(compiled.Puzzle(5).random(1, seed=8)[0]),
        lambda: compiled.solve_batch(compiled.Puzzle(5).random(40, seed=8), workers=1),
        lambda: tables.patterns_for(partition(4, 4, 0, 8), OPTIONS),
    ],
    ids=["board", "batch", "build"],
)
def test_ctrl_c_stops_it_and_leaves_it_working(ctrl_c, work):
    began = time.monotonic()
    with ctrl_c(0.2):
        work()
    assert time.monotonic() - began < 3
    puzzle = compiled.Puzzle(5)
    assert puzzle.solve(puzzle.apply(puzzle.goal, "UULL")).moves == "RRDD"


@settings(max_examples=40)
@given(strategies.puzzles([(1, 1), (1, 5), (2, 2), (3, 2)]))
def test_pdb_is_a_heuristic_like_any_other(fs, task):
    shape, goal, board = task
    puzzle, exact = fs.Puzzle(shape, goal), oracles.distances(shape, goal)
    assert puzzle.heuristic(board) <= puzzle.heuristic(board, "pdb") <= exact.get(board, math.inf)
    if board in exact:
        for algorithm in "astar", "idastar":
            result = puzzle.solve(board, algorithm=algorithm, heuristic="pdb")
            assert (result.cost, result.optimal) == (exact[board], True)


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "greedy", "beam", "hill-climbing"])
def test_searches_follow_the_tables_move_by_move(algorithm):
    puzzle = compiled.Puzzle(4, "blank-first")
    options = {
        "algorithm": algorithm,
        "max_expansions": 1500,
        "width": 5 * (algorithm == "beam") or None,
    }
    named = puzzle.solve(KORF_2, heuristic="pdb", **options)
    asked = puzzle.solve(KORF_2, heuristic=lambda board: puzzle.heuristic(board, "pdb"), **options)
    assert (named.moves, named.generated, named.closest) == (
        asked.moves,
        asked.generated,
        asked.closest,
    )


def test_pdb_names_its_limit(fs):
    puzzle = fs.Puzzle((2, 13))
    with pytest.raises(ValueError, match="up to 25 cells, and this one has 26"):
        puzzle.solve(puzzle.goal, heuristic="pdb")
    with pytest.raises(ValueError, match="up to 25 cells"):
        puzzle.heuristic(puzzle.goal, "pdb")
