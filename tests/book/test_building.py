"""The command, and how the source becomes HTML."""

import html
import re
import webbrowser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refclf.lecture import book
from refclf.lecture.book import code, typeset
from refclf.models import lda, solvers

from ..conftest import ROOT, python


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def test_the_book_is_under_10_mb(folder):
    assert sum(path.stat().st_size for path in folder.rglob("*")) < 10**7


def test_without_the_extra_the_command_says_what_to_install(tmp_path):
    done = python("-S", "-m", "refclf", "book", cwd=tmp_path)
    assert done.returncode == 2 and "pip install jinja2 matplotlib pygments" in done.stderr
    assert not list(tmp_path.iterdir())


def test_nothing_but_an_earlier_book_is_replaced(cli, tmp_path):
    (tmp_path / "index.html").write_text("my own page")
    assert "not a book of refclf's" in cli("book . --no-open", status=2)
    assert "Cannot write in" in cli("book index.html --no-open", status=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my own page"]


def test_the_book_is_written_again_and_opened(cli, tmp_path, monkeypatch, folder):
    """To be quick, this edition has no slides or lessons."""
    opened, page = [], tmp_path / "refclf-book" / "index.html"
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr(book, "LESSONS", {})
    monkeypatch.setattr(book, "SLIDES", book.SLIDES[-1:])
    page.parent.mkdir()
    page.write_bytes(earlier := (folder / "index.html").read_bytes())
    assert "index.html" in cli("book")
    assert opened == [page.resolve().as_uri()] and page.read_bytes() != earlier


@pytest.mark.parametrize("module", code.MODULES)
def test_a_listing_is_its_file(module):
    assert text_of(code.whole(module)) == (ROOT / code.file(module).path).read_text("utf-8")


def test_names_lead_to_their_definitions_and_local_names_nowhere():
    def links(markup):
        return set(re.findall(r'href="#refclf\.([\w.]+)"', markup))

    types = {"numeric.Vector", "numeric.Real"}
    assert links(code.excerpt(solvers.gradient_descent)) == {*types, "lists.minus", "lists.scaled"}
    assert "models.logistic.fit" in links(code.whole("refclf.models.quadratic"))
    assert "numeric.softmax" in links(code.whole("refclf.models.softmax"))
    assert "models.lda.weights" in links(code.whole("refclf.models.lda"))
    assert "models.lda.weights" not in links(code.excerpt(lda.scores))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a Gaussian, a score a", "a Gaussian, a score <i>a</i>"),
        ("e⁻ᵃ", "<i>e</i><sup>−<i>a</i></sup>"),
        ("x_D", "<i>x</i><sub><i>D</i></sub>"),
        ("Σₖ is", "Σ<sub><i>k</i></sub> is"),
        ("Σₖ log", '<span class="sum">∑</span><sub><i>k</i></sub> log'),
        ("Newton's 1e-6", "Newton&#x27;s 1e-6"),
    ],
)
def test_typesetting(text, expected):
    assert typeset.inline(text) == expected


@given(st.text("ab <>&\"'=+σ1E"))
def test_typesetting_loses_no_character(text):
    assert text_of(typeset.inline(text)).split() == text.split()
