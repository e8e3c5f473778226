"""Every public name explains itself, with an example that runs on both engines."""

import doctest
import inspect
import pydoc
import re
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest

import fastsearch

PACKAGES = ["", ".explain", ".formats", ".integrations.aima", ".integrations.scipy"]
PACKAGES += [".plot"] if find_spec("matplotlib") else []


def members_of(kind):
    """Methods and properties. Plain fields are described by their class."""
    for parent in kind.__mro__:
        for name, member in vars(parent).items():
            is_ours = parent.__module__.startswith("fastsearch") and not name.startswith("_")
            is_field = inspect.ismemberdescriptor(member) or name in getattr(kind, "_fields", ())
            if is_ours and hasattr(member, "__get__") and not is_field:
                yield name, getattr(kind, name)


def public_names():
    found = {}
    for package in PACKAGES:
        module = import_module(f"fastsearch{package}")
        for name in module.__all__:
            export = found[f"{package}.{name}"[1:]] = getattr(module, name)
            if inspect.isclass(export):
                found |= {f"{name}.{part}": member for part, member in members_of(export)}
    return found


NAMES = public_names()


@pytest.mark.parametrize("name", NAMES)
def test_a_docstring_names_the_arguments(name):
    export, text = NAMES[name], inspect.getdoc(NAMES[name]) or ""
    assert ">>>" in text
    is_made_by_users = name in ("Puzzle", "Permutations", "Grid", "Problem")
    if (inspect.isroutine(export) and callable(export)) or is_made_by_users:
        arguments = inspect.signature(export).parameters.keys() - {"self", "options"}
        assert [word for word in arguments if not re.search(rf"\b{word}\b", text)] == []


@pytest.mark.parametrize("name", NAMES)
def test_its_example_runs(fs, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    text = inspect.getdoc(NAMES[name])
    examples = doctest.DocTestParser().get_doctest(text, {"fs": fs, "np": np}, name, name, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(examples).failed == 0


def test_help_and_dir_show_the_real_names(fs):
    page = pydoc.render_doc(fs.solve, renderer=pydoc.plaintext)
    assert re.search(r"^solve\(.*board.*heuristic=None", page, re.DOTALL | re.MULTILINE)
    assert set(fs.__all__) <= set(dir(fastsearch)) & set(dir(fs))
