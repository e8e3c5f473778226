from collections.abc import Callable, Collection, Iterable
from typing import Any, Self, final

from fastsearch._core.networkx.tree import SearchTree

def searching(
    graph: Any, weight: Any, *, reverse: bool = False, repeats: bool = False, goes_far: bool = False
) -> Search: ...

@final
class Search:
    def __enter__(self) -> Self: ...
    def __exit__(self, error_type: object, error: object, traceback: object) -> None: ...
    def best_first(
        self,
        sources: Iterable[Any],
        target: Any,
        heuristic: Callable[[Any, Any], Any] | None = None,
        cutoff: Any = None,
    ) -> tuple[Any, list[Any]] | None: ...
    def bidirectional(
        self,
        source: Any,
        target: Any,
        hidden_nodes: Collection[Any] = ...,
        cut_nodes: Collection[Any] | None = None,
    ) -> tuple[Any, list[Any]] | None: ...
    def reach(self, sources: Iterable[Any], cutoff: Any = None) -> SearchTree: ...
