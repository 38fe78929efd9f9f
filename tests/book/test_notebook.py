"""What IPython shows for a cell's value."""

from IPython.core.formatters import DisplayFormatter

from refclf import LDA
from refclf.data import load
from refclf.lecture.explain import explain
from refclf.lecture.lessons import LESSONS
from refclf.lecture.plot import decision_regions


def shown(value):
    return DisplayFormatter().format(value)[0]


def test_a_data_set_shows_its_notes_and_a_few_rows():
    lines = shown(load("iris"))["text/plain"].splitlines()
    assert len(lines) < 15 and "150 rows" in lines[1]
    assert lines[4].split() == ["5.1", "3.5", "1.4", "0.2", "setosa"]


def test_word_counts_and_a_table_without_labels(tmp_path):
    (tmp_path / "mail.csv").write_text("text,kind\nwin win now,spam\nlunch today,ham\n")
    (tmp_path / "new.csv").write_text("text\nwin lunch\n")
    train = load(tmp_path / "mail.csv", text="text")
    assert "{win: 2, now: 1}" in shown(train)["text/plain"]
    assert shown(train.load_test(tmp_path / "new.csv"))["text/plain"].endswith("{win: 1, lunch: 1}")


def test_a_lesson_shows_its_text_and_its_picture():
    html = shown(LESSONS["sigmoid"]())["text/html"]
    assert "1.9287e-22" in html and 'src="data:image/png;base64,iVBOR' in html
    assert 'alt="A clear lead' in html


def test_a_figure_shows_without_a_magic():
    X, y = [[0], [1], [4], [6]], [0, 0, 1, 1]
    assert shown(decision_regions(LDA().fit(X, y), X, y))["image/png"].startswith(b"\x89PNG")


def test_an_explanation_shows_as_it_prints(cli):
    assert shown(explain("learning rate"))["text/plain"] + "\n" == cli("explain learning rate")
