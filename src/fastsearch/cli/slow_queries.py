"""Names a query that takes long, in the terms of the command: by its line, and with flags."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fastsearch.cli.console import say

WARNING_SECONDS = 4.0


@contextmanager
def naming_slow(name: Callable[[int], str], rows: Sequence[int], is_lone: bool) -> Iterator[None]:
    """Around the search for `rows`. A batch warns by itself, and a lone `solve` needs a timer."""

    def tell(slow: range) -> None:
        named = name(rows[slow[0]]) + f" or one of the next {len(slow) - 1}" * (len(slow) > 1)
        say(f"{named} is taking long. --timeout limits each search; Ctrl-C keeps what is finished")

    def reword(warning: Any, *details: Any) -> None:
        if hasattr(warning, "rows"):
            tell(warning.rows)
        else:
            show(warning, *details)

    show = warnings.showwarning
    timer = threading.Timer(WARNING_SECONDS, tell, [range(1)]) if is_lone else None
    warnings.showwarning = reword  # type: ignore[assignment]
    try:
        if timer is not None:
            timer.start()
        yield
    finally:
        warnings.showwarning = show
        if timer is not None:
            timer.cancel()
