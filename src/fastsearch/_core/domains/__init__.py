"""The spaces as the loops see them. `domain.pxd` has the contract."""
