"""Additive pattern databases: choosing, building, storing and reading them."""
