"""An open file, as lines that can be looked at before they are taken."""

import codecs
import io
import json
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from fastsearch._model.values import show

File = str | os.PathLike[str] | IO[Any]

MAX_LINE = 1 << 20
"""In bytes."""

_PIECE = 1 << 19
_PREAMBLE = re.compile(rb"(?:\s|(?:```|//|# ).*+)*+")
_PACKED = {
    b"PK\3\4": "a workbook or an archive; save it as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook; save it as CSV",
    b"\x1f\x8b": "compressed; unpack it first",
}


class FormatError(ValueError):
    """A file cannot be read. The message names the file and, where there is one, the line."""


def flag(name: str, keyword: str = "") -> str:
    """An option, for a message that may reach either kind of user."""
    return f"--{name} ({keyword or name}= in Python)"


class Source:
    """Text is held as UTF-8 with plain line ends, and `buffer[at:]` is not taken yet.

    Bytes that do not decode are let through, since they do no harm in a title or a comment.
    """

    def __init__(self, stream: IO[Any], name: str, encoding: str | None = None) -> None:
        self.name = name
        self.buffer = b""
        self.at = 0
        self.number = 1  # of the next line
        self.checksum = 0  # of the text decoded so far
        self._read = getattr(stream, "read1", stream.read)
        self.first_bytes = b""
        while len(self.first_bytes) < 6 and (piece := self._piece()):
            self.first_bytes += piece
        for magic, kind in _PACKED.items():
            if self.first_bytes.startswith(magic):
                raise self.error(f"this is {kind}")
        self.pieces = chain([self.first_bytes], iter(self._piece, b""))
        if encoding is None or isinstance(stream, io.TextIOBase):
            encoding = json.detect_encoding(self.first_bytes)
        try:
            "".encode(encoding)
        except LookupError:
            raise ValueError(f"unknown encoding {show(encoding)}") from None
        self.encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        decoder = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._ended = False

    def _piece(self) -> bytes:
        piece: bytes | str = self._read(_PIECE)
        return piece.encode(errors="surrogateescape") if isinstance(piece, str) else piece

    def place(self, line: int | None = None) -> str:
        return self.name if line is None else f"{self.name}, line {line}"

    def error(self, reason: str, line: int | None = None) -> FormatError:
        return FormatError(f"{self.place(line)}: {reason}")

    def checked_text(self, text: str, line: int | None = None) -> str:
        """For text that will be kept, such as an id or the name of a node."""
        try:
            text.encode()
        except UnicodeEncodeError as error:
            found = text[: error.start].rpartition("\n")[2] + text[error.start :].partition("\n")[0]
            raise self.error(
                f"{show(found)} is not {self.encoding.removesuffix('-sig')} text; "
                f"give the file's {flag('encoding')}, such as cp1252",
                line and line + text.count("\n", 0, error.start),
            ) from None
        return text

    def _decoded(self) -> bytes:
        piece = next(self.pieces, b"")
        self._ended = not piece
        try:
            text = self._decoder.decode(piece, self._ended).encode(errors="surrogateescape")
        except UnicodeError:
            raise self.error(f"this is not {self.encoding} text; give {flag('encoding')}") from None
        self.checksum = zlib.crc32(text, self.checksum)
        return text

    def _fill(self) -> bool:
        if self._ended:
            return False
        self.buffer = self.buffer[self.at :] + self._decoded()
        self.at = 0
        if self._ended and self.buffer and not self.buffer.endswith(b"\n"):
            self.buffer += b"\n"
        return True

    def has_line(self) -> bool:
        """Whether a line can be had without waiting for more input."""
        return self.buffer.find(b"\n", self.at) >= 0

    def has_more(self) -> bool:
        """Whether there is another line. It waits for one, if need be."""
        return next(self.peek(), None) is not None

    def opening(self) -> str:
        """What has arrived so far, from the first line that is neither empty nor a remark."""
        while True:
            begin = _PREAMBLE.match(self.buffer).end()  # type: ignore[union-attr]
            if begin < len(self.buffer) or len(self.buffer) > MAX_LINE or not self._fill():
                return self.buffer[begin:].decode(errors="surrogateescape")

    def peek(self) -> Iterator[str]:
        """The coming lines, without their ends. It is good until the next `take`."""
        ahead, number = 0, self.number
        while True:
            begin = self.at + ahead
            end = self.buffer.find(b"\n", begin)
            if (len(self.buffer) if end < 0 else end) - begin > MAX_LINE:
                raise self.error(f"the line is past the limit of {MAX_LINE:,} bytes", number)
            if end >= 0:
                ahead, number = end + 1 - self.at, number + 1
                yield self.buffer[begin:end].decode(errors="surrogateescape")
            elif not self._fill():
                return

    def take(self, lines: int) -> None:
        """Move past lines that have been peeked at."""
        for _ in range(lines):
            self.at = self.buffer.index(b"\n", self.at) + 1
        self.number += lines

    def take_to(self, end: int) -> None:
        self.number += self.buffer.count(b"\n", self.at, end)
        self.at = end

    def lines(self, most: int | None = None) -> Iterator[tuple[int, str]]:
        """Take numbered lines: the rest, or up to `most` of those that have arrived."""
        some = re.compile(rb"(?:.*+\n){1,%d}+" % (most or 1024))
        while self.has_more():
            number, block = self.number, some.match(self.buffer, self.at, self.at + MAX_LINE + 1)
            assert block is not None
            self.take_to(block.end())
            yield from enumerate(block[0][:-1].decode(errors="surrogateescape").split("\n"), number)
            if most:
                return

    def rest(self, limit: int, what: str) -> str:
        """Take the rest at once, however long its lines are."""
        text = bytearray(self.buffer[self.at :])
        self.at = len(self.buffer)
        while not self._ended:
            text += self._decoded()
            if len(text) > limit:
                raise self.error(f"{what} is past the limit of {limit:,} bytes")
        return text.decode(errors="surrogateescape")


@contextmanager
def opened(file: File, encoding: str | None = None) -> Iterator[Source]:
    if isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as stream:
            yield Source(stream, os.fspath(file), encoding)
    elif hasattr(file, "read"):
        name = getattr(file, "name", None)
        yield Source(file, name if isinstance(name, str) else "the file", encoding)
    else:
        raise TypeError(f"give a path or an open file, not {show(file)}")
