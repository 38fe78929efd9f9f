"""What the pictures must get right, read back from matplotlib and from the SVG."""

from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from refclf import LDA
from refclf.lecture import plot
from refclf.lecture.lessons import LESSONS


def texts_of(name, features=2):
    """The texts in the SVG of a plot in which a class has this name."""
    X, y = [x[:features] for x in ([0, 0], [1, 2], [4, 1], [6, 0])], [name] * 2 + ["other"] * 2
    svg = plot.encoded(plot.decision_regions(LDA().fit(X, y), X, y), "svg")
    return [text.text.strip() for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize("name", ["$\\bad$", "_b", "<script>&--></text>"])
def test_a_name_stays_text(name, features):
    assert texts_of(name, features).count(name) == 3 - features


@settings(max_examples=6)
@given(st.characters(categories=["Cc", "Cs"]))
@example("\x01")
@example("\uffff")
def test_a_control_character_is_spelled_out(character):
    assert f"a{ascii(character)[1:-1]}b" in texts_of(f"a{character}b", features=1)


def test_a_control_character_in_a_column_name(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x\x02y,kind\n0,a\n1,a\n4,b\n6,b\n")
    cli("fit lda t.csv --plot t.svg")
    assert "x\\x02y" in ElementTree.parse(tmp_path / "t.svg").getroot().itertext()


@pytest.mark.parametrize("name", LESSONS)
def test_no_legend_covers_a_picture(name):
    canvas = LESSONS[name]().figure()
    canvas.draw_without_rendering()
    for axes in canvas.axes:
        legend = axes.get_legend().get_window_extent()
        assert not any(legend.overlaps(other.get_window_extent()) for other in canvas.axes)


def test_the_softmax_bars_are_to_scale():
    axes, _ = LESSONS["sigmoid"]().figure().axes
    assert axes.get_yscale() == "linear" and axes.get_ylim()[0] == 0


def test_the_threshold_on_height_is_marked_where_the_curves_cross():
    women, men, threshold = LESSONS["height-weight"]().figure().axes[0].lines
    x = threshold.get_xdata()[0]
    for height, p_0, p_1 in zip(*women.get_data(), men.get_ydata()):
        assert (p_1 > p_0) == (height > x)


def test_the_gestures_text_has_the_pictures_counts():
    outcome = LESSONS["semg"]()
    counts = outcome.figures["errors on the 320 training rows"]
    titles = [f"{name}\n{n} of 320 training rows wrong" for name, n in counts.items()]
    assert [axes.get_title() for axes in outcome.figure().axes] == titles
