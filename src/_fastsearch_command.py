"""Starts the `fastsearch` command. It stands outside the package, to run before NumPy loads."""

import gc
import os


def main() -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would start for nothing
    gc.disable()  # importing makes many objects and no garbage
    from fastsearch import cli

    gc.freeze()  # nor need later collections go through them
    gc.enable()
    return cli.main()
