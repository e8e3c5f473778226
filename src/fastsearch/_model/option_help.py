"""Shows the options of a search in `help`, where `**options` would hide them."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, get_args

_Function = TypeVar("_Function", bound=Callable[..., Any])

MEANINGS = {
    "algorithm": """`auto` (the default, a shortest path), `astar`, `anytime`, `greedy`,
        `dijkstra`, `branch-and-bound`, `bfs`, `dfs`, `dfid`, `idastar`, `hill-climbing` or `beam`;
        on sliding puzzles also `quick`.""",
    "heuristic": """A function of the state, a mapping, or a name. On sliding puzzles: `manhattan`
        (the default), `hamming`, `linear-conflict` or `pdb`. On graphs and grids: `manhattan`,
        `euclidean` or `octile`, and on graphs also `haversine`. Everywhere: `zero`, or a
        `batched` function of many states.""",
    "weight": "For `astar`, `idastar` and `anytime` (2 by default there): f = g + weight * h.",
    "width": """For `beam`, which needs it, and for `quick`: how many nodes of each layer to keep.
        With a `batched` heuristic, how many nodes `astar`, `greedy` or `anytime` take at once.""",
    "ties": """Which of two equal nodes goes first: `low-h` (the default), `fifo` or `lifo`; on
        graphs also `label`.""",
    "order": "For the named algorithms on sliding puzzles: the order of moves, by default `ULRD`.",
    "trace": "Record every step, in `result.trace`.",
    "max_cost": "Find only paths that cost at most this.",
    "max_expansions": "End a search in `LIMIT` after so many nodes.",
    "timeout": "End a search in `LIMIT` after so many seconds.",
    "max_memory": "Bytes of search memory for the call; by default, a quarter of the machine's.",
    "workers": "The most threads to use; by default, one for each usable core.",
    "progress": "Whether to show a bar; by default, for long work on a terminal or in a notebook.",
    "paths": "False keeps only the costs and the counts.",
    "executor": "A `concurrent.futures.Executor`, to spread the work over processes or machines.",
}


def lists_options(function: _Function) -> _Function:
    """Spells out `**options: Unpack[...]` in the signature, and at the end of the docstring."""
    signature = inspect.signature(function)
    *parameters, options = signature.parameters.values()
    names = sorted(get_args(options.annotation)[0].__annotations__, key=list(MEANINGS).index)
    parameters += [inspect.Parameter(name, options.KEYWORD_ONLY, default=None) for name in names]
    # Spelled out, a type such as `Board` would fill the screen.
    plain = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    vars(function)["__signature__"] = inspect.Signature(plain)
    lines = "".join(f"\n    {name}: {MEANINGS[name]}" for name in names)
    function.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n\nOptions:{lines}"
    return function
