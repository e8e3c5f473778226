"""`fastsearch cache`: list, build or clear the pattern databases on disk."""

import argparse

from fastsearch import Puzzle
from fastsearch._model.options import Options, checked_integer
from fastsearch._runtime import cache
from fastsearch._runtime.cache import size_text
from fastsearch._spaces.puzzle import store_tables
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
    found = [file for file in cache.files() if file.kind != "lock"]
    for file in found:
        is_usable = file.kind == "table" and file.version == cache.VERSION
        remark = "" if is_usable else "  (unfinished, or of another version)"
        facts = f"{file.shape}  {file.tiles} tiles  {size_text(file.size):>9}"
        print(f"{facts}  {file.path.name}{remark}")
    print(f"{_total(found)} in {cache.folder()}")


def _clear(_: argparse.Namespace) -> None:
    deleted, kept = [], []
    for file in cache.files():
        try:
            file.path.unlink(missing_ok=True)
        except OSError as error:  # Windows does not delete a file that a process has open
            kept.append(f"{file.path.name} ({error.strerror})")
        else:
            deleted.append(file)
    print(f"deleted {_total([file for file in deleted if file.kind != 'lock'])}")
    if kept:
        raise ValueError(f"could not delete {', '.join(kept)}; another process may be using it")


def _build(arguments: argparse.Namespace) -> None:
    if cache.folder() is None:
        raise ValueError("the cache is off, since FASTSEARCH_CACHE is empty")
    workers = arguments.workers
    options = Options(
        0, workers=workers if workers is None else checked_integer("workers", workers, 1)
    )
    path = None
    for path in store_tables(Puzzle(arguments.shape, arguments.goal), arguments.tiles, options):
        print(f"ready: {path} ({size_text(path.stat().st_size)})", flush=True)
    if path is None:
        print("nothing to keep: tables this small are built in a moment")


def _total(files: list[cache.CacheFile]) -> str:
    size = size_text(sum(file.size for file in files))
    return f"{len(files)} file{'s' * (len(files) != 1)}, {size}"
