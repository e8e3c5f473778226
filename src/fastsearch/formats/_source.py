"""The first stage of every reader: a file as lines that can be looked at before they are taken."""

import codecs
import io
import json
import os
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from fastsearch._model.values import show

File = str | os.PathLike[str] | IO[Any]

MAX_LINE = 1 << 20
MAX_DOCUMENT = 1 << 28  # bytes, of a file that is parsed whole

_PIECE = 1 << 19
_MAX_NOTICES = 5
_PREAMBLE = re.compile(rb"(?:\s|(?:```|//|# ).*+)*+")
_ARCHIVES = b"PK\3\4", b"\xd0\xcf\x11\xe0", b"BZh9", b"\xfd7zXZ"


class FormatError(ValueError):
    """A file cannot be read. The message names the file and, where there is one, the line."""


def flag(name: str, keyword: str = "") -> str:
    """An option, for a message that may reach either kind of user."""
    return f"--{name} ({keyword or name}= in Python)"


class Source:
    """Text is held as UTF-8 with plain line ends, and `buffer[at:]` is not taken yet.

    Bytes that do not decode are an error only in text that is kept: see `checked_text`.
    """

    def __init__(
        self, stream: IO[Any], name: str, encoding: str | None, tell: Callable[[str], None]
    ) -> None:
        self.name = name
        self.buffer = b""
        self.at = 0
        self.number = 1  # of the next line
        self.checksum = 0  # of the text decoded so far, while `keeps_checksum`
        self.keeps_checksum = False
        self.swapped: tuple[str, str] | None = None  # one character is read as the other
        self._tell = tell
        self._skipped: set[str] = set()
        self._read = getattr(stream, "read1", stream.read)
        self.first_bytes = self._first_bytes()
        if self.first_bytes.startswith(b"\x1f\x8b"):
            import gzip

            first = io.BytesIO(self.first_bytes)
            whole: Any = SimpleNamespace(read=lambda size: first.read(size) or stream.read(size))
            self._read = gzip.GzipFile(fileobj=whole).read
            self.first_bytes = self._first_bytes()
        if self.first_bytes.startswith(_ARCHIVES):
            raise self.error("this is a workbook or an archive; save it as CSV, or unpack it")
        self.pieces = chain([self.first_bytes], iter(self._piece, b""))
        is_given = encoding is not None and not isinstance(stream, io.TextIOBase)
        self.encoding = str(encoding) if is_given else json.detect_encoding(self.first_bytes)
        try:
            "".encode(self.encoding)
        except LookupError:
            raise ValueError(f"unknown encoding {show(encoding)}") from None
        decoder = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._ended = False

    def _first_bytes(self) -> bytes:
        found = b""
        while len(found) < 6 and (piece := self._piece()):
            found += piece
        return found

    def _piece(self) -> bytes:
        try:
            piece: bytes | str = self._read(_PIECE)
        except (EOFError, zlib.error, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise self.error(f"it cannot be read: {error}") from None
        return piece.encode(errors="surrogateescape") if isinstance(piece, str) else piece

    def place(self, line: int | None = None) -> str:
        return self.name if line is None else f"{self.name}, line {line}"

    def error(self, reason: object, line: int | None = None) -> FormatError:
        return FormatError(f"{self.place(line)}: {reason}")

    def unread(self, layout: str, line: int | None = None, hint: str = "") -> FormatError:
        return self.error(f"this looks like {layout}, which is not read{hint}", line)

    def notice(self, message: str, line: int | None = None) -> None:
        """Say what was passed over or assumed, if it could change an answer."""
        self._tell(f"{self.place(line)}: {message}")

    def skip(self, line: int, text: str, what: str) -> None:
        """A notice for a line. Lines that differ only in their numbers share one."""
        outline = re.sub(r"[0-9]+", "0", text)
        if outline not in self._skipped and len(self._skipped) < _MAX_NOTICES:
            self._skipped.add(outline)
            more = "; no more such lines are named" * (len(self._skipped) == _MAX_NOTICES)
            self.notice(f"skipped {show(text.strip())} as {what}{more}", line)

    def _undecodable(self, what: str, line: int | None = None) -> FormatError:
        advice = f"give the file's {flag('encoding')}, such as cp1252"
        return self.error(
            f"{what} is not {self.encoding.removesuffix('-sig')} text; {advice}", line
        )

    def checked_text(self, text: str, line: int | None = None) -> str:
        """For text that will be kept, such as an id or the name of a node."""
        if not text.isascii() and (bad := re.search("(?m)^.*[\ud800-\udfff].*", text)):
            raise self._undecodable(show(bad[0]), line and line + text.count("\n", 0, bad.start()))
        return text

    def _decoded(self) -> bytes:
        piece = next(self.pieces, b"")
        self._ended = not piece
        try:
            text = self._decoder.decode(piece, self._ended).removeprefix("\ufeff")
            text = text.replace(*self.swapped) if self.swapped else text
            encoded = text.encode(errors="surrogateescape")
        except UnicodeError:
            raise self._undecodable("this") from None
        if self.keeps_checksum:
            self.checksum = zlib.crc32(encoded, self.checksum)
        return encoded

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

    def take_to(self, end: int, lines: int | None = None) -> None:
        self.number += self.buffer.count(b"\n", self.at, end) if lines is None else lines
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

    def rest(self) -> str:
        """Take the rest at once, however long its lines are."""
        text = bytearray(self.buffer[self.at :])
        self.at = len(self.buffer)
        while not self._ended:
            text += self._decoded()
            if len(text) > MAX_DOCUMENT:
                raise self.error(f"the document is past the limit of {MAX_DOCUMENT:,} bytes")
        return text.decode(errors="surrogateescape")


@contextmanager
def opened(
    file: File, encoding: str | None = None, tell: Callable[[str], None] | None = None
) -> Iterator[Source]:
    """Notices go to `tell`, or else become warnings for the caller of the public reader."""
    notices: list[str] = []
    with ExitStack() as stack:
        if isinstance(file, str | os.PathLike):
            name, file = os.fspath(file), stack.enter_context(Path(file).open("rb"))
        elif hasattr(file, "read"):
            name = file.name if isinstance(getattr(file, "name", None), str) else "the file"
        else:
            raise TypeError(f"give a path or an open file, not {show(file)}")
        yield Source(file, name, encoding, tell or notices.append)
    for notice in notices:
        warnings.warn(notice, stacklevel=4)
