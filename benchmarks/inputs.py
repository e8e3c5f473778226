"""The public data, what is generated in its absence, and inputs written as files."""

import csv
import os
from functools import cache
from pathlib import Path

import numpy as np
from scipy import ndimage

import fastsearch as fs
from benchmarks import road_graphs
from benchmarks.harness import SCRATCH, SEED, Unavailable


def has_public(name):
    place = os.environ.get("FASTSEARCH_DATA")
    return bool(place) and Path(place, name).exists()


def public(name):
    if not has_public(name):
        raise Unavailable(f"FASTSEARCH_DATA names no folder with {name}")
    return Path(os.environ["FASTSEARCH_DATA"], name)


def public_rows(name):
    with public(name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


_BREMEN = "roads/bremen_dist.gr"

# For the rows to say which inputs they used.
ROADS = "Bremen" if has_public(_BREMEN) else "generated roads"
MAPS = "Moving AI maps" if has_public("movingai") else "generated maps"


@cache
def road_arcs():
    """Tails, heads and costs. Nodes are numbered from 0."""
    if has_public(_BREMEN):
        return tuple(np.loadtxt(public(_BREMEN), np.int64, usecols=(1, 2, 3)).T)
    return road_graphs.road_like(40_000, np.random.default_rng(SEED))


def maps(count):
    """For each map: its name, its open cells, and `count` starts and goals that are connected."""
    generator = np.random.default_rng(SEED)
    for name, passable, ends in _public_maps() if has_public("movingai") else _generated_maps():
        ends = generator.choice(ends, count, replace=count > len(ends))
        yield name, passable, ends[:, :2], ends[:, 2:]


def _public_maps():
    for path in sorted(public("movingai").glob("*.map")):
        letters = np.array([list(line) for line in path.read_text().splitlines()[4:]])
        scenarios = fs.read_scenarios(f"{path}.scen")
        yield (
            path.stem,
            np.isin(letters, list(".GS")),
            np.hstack([scenarios.starts, scenarios.goals]),
        )


def _generated_maps():
    """Square obstacles, scattered at random."""
    generator = np.random.default_rng(SEED)
    for side, block, share in (48, 4, 0.1), (512, 1, 0.1), (512, 4, 0.35), (512, 16, 0.3):
        coarse = generator.random((side // block,) * 2) > share
        passable = coarse.repeat(block, axis=0).repeat(block, axis=1)
        regions, _ = ndimage.label(passable)
        largest = np.argwhere(regions == np.bincount(regions[passable]).argmax())
        ends = generator.choice(largest, (2000, 2)).reshape(-1, 4)
        yield f"{side}x{side} with blocks of {block}", passable, ends


def saved(name, lines):
    path = SCRATCH / name
    path.write_text("\n".join(lines) + "\n")
    return path


def joined(rows, separator=" "):
    return [separator.join(map(str, row)) for row in np.asarray(rows).tolist()]


def map_file(passable):
    rows = joined(np.where(passable, ".", "@"), "")
    sizes = f"height {len(rows)}", f"width {len(rows[0])}"
    return saved("field.map", ["type octile", *sizes, "map", *rows])


def scenario_file(shape, starts, goals):
    """Queries on the map of `map_file`."""
    opening = "0\tfield.map\t{1}\t{0}\t".format(*shape)
    rows = joined(np.hstack([starts[:, ::-1], goals[:, ::-1]]), "\t")
    return saved("field.scen", ["version 1", *(f"{opening}{row}\t0" for row in rows)])
