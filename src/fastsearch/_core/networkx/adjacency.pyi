from typing import Any, final

from fastsearch._core.containers.memory import Owner

UNWEIGHTED: object

class Inexact(Exception): ...

@final
class Adjacency(Owner):
    @property
    def rows_read(self) -> int: ...
    rows_used: int
    def mirrors(self, dicts: tuple[Any, Any], is_multigraph: bool) -> bool: ...

def new_copy(
    dicts: tuple[Any, Any], weight: Any, is_multigraph: bool, rows_to_wait: int
) -> Adjacency: ...
