"""Our own special-purpose C programs for sliding puzzles, as a baseline for the library.

They take only solvable boards of one size and the blank-first goal, validate nothing, and are
compiled for the machine that runs them. Each reads tiles separated by white space, and prints one
JSON object: `boards`, `moves` (the sum of the lengths), `nodes`, `build_s` and `solve_s`.
"""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.harness import SCRATCH
from benchmarks.inputs import joined


@cache
def _compiled(program):
    source, binary = Path(__file__).with_name(f"{program}.c"), SCRATCH / program
    compiler = os.environ.get("CC", "cc").split()
    subprocess.run([*compiler, "-O3", "-march=native", source, "-o", binary], check=True)
    return binary


def yardstick(program, arguments, boards):
    """A runner for `race`. Its time leaves out reading and building, and its value is the JSON."""
    command = [_compiled(program), *map(str, arguments)]
    text = "\n".join(joined(np.reshape(boards, (len(boards), -1))))

    def run():
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        answer = json.loads(done.stdout)
        return answer["solve_s"], answer

    return run
