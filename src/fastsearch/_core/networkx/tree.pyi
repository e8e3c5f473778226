from typing import Any, final

from fastsearch._core.containers.memory import Owner

@final
class SearchTree(Owner):
    def lengths(self) -> dict[Any, Any]: ...
    def paths(self, to_source: bool = False) -> dict[Any, list[Any]]: ...
