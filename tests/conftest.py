import gc
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import fastsearch
import fastsearch.reference

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), max_examples=5000, derandomize=False
)
settings.load_profile("quick")


@pytest.fixture(params=[fastsearch, fastsearch.reference], ids=["compiled", "reference"])
def fs(request):
    """Each engine in turn."""
    return request.param


@pytest.fixture(scope="session")
def data():
    """The folder of public data with known answers."""
    if not os.environ.get("FASTSEARCH_DATA"):
        pytest.skip("FASTSEARCH_DATA is not set")
    return Path(os.environ["FASTSEARCH_DATA"])


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """No test reads or writes the user's own tables."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FASTSEARCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def ctrl_c():
    """`with ctrl_c(seconds):` interrupts the block then, and fails unless that is how it ends."""

    @contextmanager
    def interrupted(seconds):
        def interrupt():
            while entering in dict(traceback.walk_stack(sys._current_frames()[thread])):
                time.sleep(0.001)  # on a busy machine, the block may not have begun
            signal.raise_signal(signal.SIGINT)

        entering, thread = sys._getframe(1), threading.get_ident()
        timer = threading.Timer(seconds, interrupt)
        try:
            with pytest.raises(KeyboardInterrupt):  # noqa: PT012
                timer.start()
                yield
        finally:
            timer.cancel()
            timer.join()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    gc.disable()  # Hypothesis has a callback there, in which an exception would be lost
    yield interrupted
    gc.enable()
    signal.signal(signal.SIGINT, before)


def pytest_addoption(parser):
    parser.addoption("--exhaustive", action="store_true", help="run all the public queries")
