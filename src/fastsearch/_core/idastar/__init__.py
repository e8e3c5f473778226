"""Shortest solutions by IDA*, with tables that are built once the work repays them.

Nothing here knows the kind of puzzle: a state is a row of bytes.
"""
