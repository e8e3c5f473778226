"""`fastsearch cache`: list, build or clear the pattern databases on disk."""

import argparse

from fastsearch import Puzzle
from fastsearch._core.puzzles.patterns import cache
from fastsearch._core.puzzles.patterns import store as tables
from fastsearch._core.puzzles.patterns.partitions import (
    Partition,
    is_outdone,
    largest_group,
    partition,
    patterns_of,
)
from fastsearch._model.engine import MAX_PATTERN_CELLS
from fastsearch._model.options import Options, checked_integer
from fastsearch._runtime.resources import usable_memory
from fastsearch.cli.arguments import shape


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "FASTSEARCH_CACHE names another folder or, if empty, turns the cache off."
    parser.set_defaults(action=_list)
    add_action = parser.add_subparsers(metavar="ACTION").add_parser
    add_action("list", help="show the folder and its tables (the default)")
    add_action("clear", help="delete every table").set_defaults(action=_clear)
    build = add_action("build", help="build tables ahead of the searches")
    build.set_defaults(action=_build)
    add = build.add_argument
    add("shape", type=shape, metavar="ROWSxCOLUMNS", help="such as 4x4 or 5x5")
    add("--goal", default="blank-last", help="blank-last (default), blank-first, spiral or a board")
    add("--tiles", type=int, help="in the largest group, up to 8 (default: the most within 1 GB)")
    add("--workers", type=int, help="the most threads to use (default: all cores)")


def run(arguments: argparse.Namespace) -> int:
    arguments.action(arguments)
    return 0


def _list(_: argparse.Namespace) -> None:
    if cache.folder() is None:
        print("the cache is off, since FASTSEARCH_CACHE is empty")
        return
    found = [entry for entry in cache.entries() if entry.kind != "lock"]
    for entry in found:
        rows, columns, *_masks = entry.pattern
        is_usable = entry.kind == "table" and entry.version == cache.VERSION
        remark = "" if is_usable else "  (unfinished, or of another version)"
        facts = f"{rows}x{columns}  {entry.pattern.tiles} tiles  {_size(entry.size):>9}"
        print(f"{facts}  {entry.path.name}{remark}")
    print(f"{_total(found)} in {cache.folder()}")


def _clear(_: argparse.Namespace) -> None:
    deleted, kept = [], []
    for entry in cache.entries():
        try:
            entry.path.unlink(missing_ok=True)
        except OSError as error:  # Windows does not delete a file that a process has open
            kept.append(f"{entry.path.name} ({error.strerror})")
        else:
            deleted.append(entry)
    print(f"deleted {_total([entry for entry in deleted if entry.kind != 'lock'])}")
    if kept:
        raise ValueError(f"could not delete {', '.join(kept)}; another process may be using it")


def _build(arguments: argparse.Namespace) -> None:
    if cache.folder() is None:
        raise ValueError("the cache is off, since FASTSEARCH_CACHE is empty")
    workers = arguments.workers
    options = Options(
        0, workers=workers if workers is None else checked_integer("workers", workers, 1)
    )
    views = _partition(Puzzle(arguments.shape, arguments.goal), arguments.tiles)
    if (needed := tables.peak_bytes(views)) > usable_memory():
        raise ValueError(
            f"these tables take {_size(needed)} of memory to build, and there is only "
            f"{_size(usable_memory())}; try fewer --tiles"
        )
    patterns = list(filter(tables.is_worth_storing, patterns_of(views)))
    for pattern in patterns:
        tables.stored_table(pattern, options, must_store=True)
        print(f"ready: {cache.path_of(pattern)} ({_size(cache.stored_bytes(pattern))})", flush=True)
    if not patterns:
        print("nothing to keep: tables this small are built in a moment")


def _partition(puzzle: Puzzle, tiles: int | None) -> Partition:
    cells, (rows, columns) = len(puzzle.goal), puzzle.shape
    if cells > MAX_PATTERN_CELLS or min(rows, columns) == 1:
        raise ValueError(
            f"a {rows}x{columns} board has no tables: they are for two rows and columns or more, "
            f"and up to {MAX_PATTERN_CELLS} cells"
        )
    most = largest_group(cells)
    if tiles is not None and not min(4, most) <= tiles <= most:
        raise ValueError(f"--tiles must be from {min(4, most)} to {most}, not {tiles}")
    if tiles is not None and is_outdone(rows, columns, tiles):
        raise ValueError(
            f"on a {rows}x{columns} board, groups of {tiles} tiles search more slowly than groups "
            f"of {tiles - 1}, so nothing would use them; leave out --tiles"
        )
    for size in range(most, min(4, most) - 1, -1) if tiles is None else [tiles]:
        views = partition(rows, columns, puzzle.goal.index(0), size)
        if not is_outdone(rows, columns, size) and tables.may_get(views):
            break
    return views


def _total(files: list[cache.Entry]) -> str:
    return f"{len(files)} file{'s' * (len(files) != 1)}, {_size(sum(file.size for file in files))}"


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size < 1e9 else f"{size / 1e9:,.2f} GB"
