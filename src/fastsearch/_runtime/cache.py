"""The folder in which tables are kept between runs, and the library's own files in it."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

VERSION = 1

_NAME = re.compile(r"v(\d+)-(\d+x\d+)-([0-9a-f]{7})-[0-9a-f]{7}\.(table|part|lock)")


class CacheFile(NamedTuple):
    """A table, a half-written one, or a lock."""

    path: Path
    version: int
    shape: str
    tiles: int
    kind: str
    size: int


def folder() -> Path | None:
    """None if the cache is turned off."""
    chosen = os.environ.get("FASTSEARCH_CACHE")
    if chosen is None:
        from platformdirs import user_cache_path

        return user_cache_path("fastsearch", appauthor=False)
    return Path(os.path.expanduser(chosen)) if chosen else None  # noqa: PTH111 - never raises


def files() -> list[CacheFile]:
    place, found = folder(), []
    for path in sorted(place.glob("v*")) if place else []:
        if name := _NAME.fullmatch(path.name):
            facts = int(name[1]), name[2], int(name[3], 16).bit_count(), name[4]
            with suppress(FileNotFoundError):  # a builder may have just renamed it
                found.append(CacheFile(path, *facts, path.stat().st_size))
    return found


def size_text(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size < 1e9 else f"{size / 1e9:,.2f} GB"
