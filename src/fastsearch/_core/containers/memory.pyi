from typing_extensions import disjoint_base

@disjoint_base
class Owner:
    @property
    def held_bytes(self) -> int: ...

def fail_allocation(number: int) -> int: ...
