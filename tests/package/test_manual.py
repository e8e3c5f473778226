"""The examples, and the code in the README and the docs."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

import fastsearch
import fastsearch.reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.stem
)
def test_example(path, capsys):
    runpy.run_path(str(path), run_name="__main__")
    promised = re.findall(r"^# Prints: (.+)", path.read_text("utf-8"), re.MULTILINE)
    assert promised[0] in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for kind, code in re.findall(r"^```(python|pycon)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if re.search(r"import.*\bplot\b|fastsearch\.plot|matplotlib", code):
            pytest.importorskip("matplotlib")
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        session = doctest.DocTestParser().get_doctest(code, {}, page.name, page.name, 0)
        session.globs = names
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        assert runner.run(session, clear_globs=False).failed == 0
    for target in re.findall(
        r"\]\((?!https?:|#)([^)#]+)", re.sub(r"(?s)```.*?```|`.*?`", "", text)
    ):
        assert (page.parent / target).exists()


def test_both_engines_export_the_same_names(fs):
    assert fastsearch.__all__ == fastsearch.reference.__all__
    assert all(callable(getattr(fs, name)) for name in fs.__all__)
