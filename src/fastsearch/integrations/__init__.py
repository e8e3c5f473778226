"""Faster searches behind the interfaces of other libraries."""
