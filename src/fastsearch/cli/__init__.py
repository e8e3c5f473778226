"""The `fastsearch` command. Each subcommand is a module with `configure` and `run`."""

import argparse
import errno
import importlib
import os
import sys
from collections.abc import Sequence

from fastsearch.cli.console import BAD_INPUT, CLOSED_PIPE, INTERRUPTED, say

COMMANDS = {
    "solve": "solve sliding puzzles: one board, or files of them",
    "route": "find shortest paths on a map, a maze or a graph",
    "distances": "find the cost from some starts to everywhere, or a table of costs",
    "compare": "run several algorithms and heuristics on one board or route",
    "random": "print random solvable boards",
    "cache": "list, build or clear the pattern databases on disk",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    try:
        code = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            # Python flushes again as it exits, and would report the same error.
            for stream in sys.stdout, sys.stderr:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            return CLOSED_PIPE
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        return BAD_INPUT
    except (ValueError, TypeError, MemoryError) as error:
        say(f"error: {str(error) or 'out of memory'}")
        return BAD_INPUT
    return code


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument, as it does a bad name for a file."""
    is_invalid = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)


def _dispatch(words: list[str]) -> int:
    """Only the subcommand that is asked for is imported."""
    if not words or words[0] not in COMMANDS:
        return _overview(words)
    name = words[0]
    module = importlib.import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(f"fastsearch {name}", description=COMMANDS[name])
    module.configure(parser)
    # Options may come between the inputs, except where there are subcommands again.
    parse = parser.parse_args if name == "cache" else parser.parse_intermixed_args
    return int(module.run(parse(words[1:])))


def _overview(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "fastsearch",
        description="Best-first and A* search on sliding puzzles, graphs and grids.",
        epilog='For example: fastsearch solve "8 6 7/2 5 4/3 0 1"',
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    if not parser.parse_args(words).version:
        parser.print_help(sys.stderr)
        return BAD_INPUT
    from importlib.metadata import version

    print("fastsearch", version("fastsearch-solver"))
    return 0
