"""Pattern databases on disk. `docs/large-puzzles.md` gives the format."""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.puzzles.patterns.partitions import Pattern
from fastsearch._runtime.cache import VERSION, folder

_MAGIC = b"FSPDB\r\n\0"
_HEADER = struct.Struct("<8s5I4xQI20x")  # magic, version, the pattern, bytes, checksum
_PIECE = 1 << 21  # words read, checked or written between two chances for Ctrl-C

Words = NDArray[np.uint64]


class Contents(NamedTuple):
    """A table's file, copied into memory. A mapping would crash the process if the file shrank."""

    header: bytes
    words: Words


def path_of(pattern: Pattern) -> Path | None:
    rows, columns, homes, region = pattern
    place = folder()
    return place and place / f"v{VERSION}-{rows}x{columns}-{homes:07x}-{region:07x}.table"


def stored_bytes(pattern: Pattern) -> int:
    """0 if there is no file."""
    path = path_of(pattern)
    with suppress(OSError):
        return path.stat().st_size if path else 0
    return 0


def load(pattern: Pattern) -> Contents | None:
    """None if the file is missing, or is not in every byte what `save` wrote."""
    if (path := path_of(pattern)) is None:
        return None
    try:
        with path.open("rb") as file:
            size, header = os.fstat(file.fileno()).st_size, file.read(_HEADER.size)
            if len(header) < _HEADER.size or _HEADER.unpack(header)[-2] != size - _HEADER.size:
                return None
            words = np.zeros((size - _HEADER.size) // 8, np.uint64)
            for piece in _pieces(words):
                file.readinto(piece)
    except OSError:
        return None
    return Contents(header, words) if header == _header(pattern, words) else None


def save(pattern: Pattern, words: Words) -> None:
    """Raises OSError if the disk will not take it. The checksum makes `fsync` needless."""
    if (path := path_of(pattern)) is None:
        return
    part = path.with_suffix(".part")
    try:
        part.unlink(missing_ok=True)  # left by a process that was killed
        with part.open("xb") as file:
            file.write(_header(pattern, words))
            file.writelines(_pieces(words))
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


@contextmanager
def turn_to_build(pattern: Pattern, patience: float) -> Iterator[None]:
    """Wait for any other process that is building this table, but not for one that has hung."""
    with ExitStack() as held:
        if path := path_of(pattern):
            from filelock import FileLock

            with suppress(OSError, NotImplementedError):  # running out of patience is an OSError
                path.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(path.with_suffix(".lock"), timeout=patience))
        yield


def _pieces(words: Words) -> Iterator[memoryview]:
    for begin in range(0, len(words), _PIECE):
        yield words[begin : begin + _PIECE].data


def _header(pattern: Pattern, words: Words) -> bytes:
    checksum = 0
    for piece in _pieces(words):
        checksum = zlib.crc32(piece, checksum)
    return _HEADER.pack(_MAGIC, VERSION, *pattern, words.nbytes, checksum)
