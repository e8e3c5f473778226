from typing import final

from fastsearch._core.domains.byte_states import ByteStates
from fastsearch._core.permutations.definition import Definition

@final
class PermutationDomain(ByteStates):
    def __init__(self, definition: Definition) -> None: ...
