import pytest


@pytest.fixture
def eager(monkeypatch):
    """Every NetworkX search makes a copy, however small the graph and however soon it is edited."""
    from fastsearch._core.networkx import all_pairs, copies

    monkeypatch.setattr(all_pairs, "FEWEST_ARCS", 1)  # and all pairs are searched ahead
    monkeypatch.setattr(all_pairs, "usable_cores", lambda: 2)
    monkeypatch.setattr(copies, "FIRST_ROWS", 0)
    monkeypatch.setattr(copies, "ROWS_PER_WASTED_ROW", 0)
