"""Exit codes, and messages on standard error."""

import sys

BAD_RECORDS = 1
BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def say(message: str) -> None:
    if not message.isprintable():
        from fastsearch._results.text import printable

        message = printable(message)
    if "tqdm" in sys.modules and sys.stderr.isatty():
        message = f"\r\x1b[K{message}"  # over the progress bar, which draws itself again below
    print(message, file=sys.stderr)


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
