"""Shortest solutions of larger boards: IDA* with ever stronger heuristics."""
