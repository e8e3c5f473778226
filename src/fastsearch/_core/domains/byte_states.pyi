from typing_extensions import disjoint_base

from fastsearch._core.domains.domain import Domain

@disjoint_base
class ByteStates(Domain):
    def __init__(self, width: int) -> None: ...
