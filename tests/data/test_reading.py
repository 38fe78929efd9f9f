"""The table reader. A file saved in another way must give what the clean one gives."""

import bz2
import csv
import gzip
import io
import lzma
import pickle
import re
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refclf
from refclf.data import load

CLEAN = (Path(refclf.data.__file__).parent / "penguins.csv").read_text()
HEADER, *BODY = CLEAN.splitlines()
_, *CELLS = csv.reader(CLEAN.splitlines())
X, y = [list(map(float, row[:-1])) for row in CELLS], [row[-1] for row in CELLS]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def save(content, name="table.csv"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / name

    return save


def lines(change, header=HEADER):
    return "\n".join([header, *map(change, range(len(BODY)), BODY)])


WAYS = {
    "a byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR alone": CLEAN.replace("\n", "\r"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "the same with no header": "\n".join(BODY).replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs, some doubled": lines(lambda n, row: row.replace(",", ",,", n % 40 == 7)).replace(
        ",", "\t"
    ),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": "\n".join(BODY).replace(",", " ").replace(".", ","),
    "no header": "\n".join(BODY),
    "padding": CLEAN.replace(",", " , "),
    "blank rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "a title": "Penguins of the Palmer Archipelago, 2007\n\n" + CLEAN,
    "a title from a spreadsheet": "Penguins,,,,\n,,,,\n" + CLEAN,
    "a title and no header": "Penguins\n" + "\n".join(BODY),
    "a separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "single quotes": re.sub(r"[^,\n]+", r"'\g<0>'", CLEAN),
    "single quotes and spaces": re.sub(r"[^,\n]+", r"'\g<0>'", CLEAN).replace(",", " "),
    "more empty columns than full ones": CLEAN.replace("\n", "," * 9 + "\n"),
    "an id": lines(lambda n, row: f"{n * 7919 % 10007},{row}", "PenguinId," + HEADER),
    "an id that repeats a little": lines(lambda n, row: f"{n % 330},{row}", "id," + HEADER),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "thousands separators": re.sub(r",(\d)(\d{3}),", r',"\1,\2",', CLEAN),
    "pandas' index": lines(lambda n, row: f"{n},{row}", "," + HEADER),
    "pandas' index with no cell above it": lines(lambda n, row: f"{n},{row}"),
    "pandas' numbers for names": lines(lambda n, row: row, "0,1,2,3,4"),
    "a label that is also a name": CLEAN.replace("species", "Gentoo"),
    "R's row names": lines(lambda n, row: f'"{n + 1}",{row}').replace(",", " "),
    "labels in other cases": lines(lambda n, row: row.upper() if n % 9 == 4 else row),
}


@pytest.mark.parametrize("way", WAYS)
def test_other_ways_of_saving_give_the_same_data(way, saved):
    data = load(saved(WAYS[way]))
    assert (data.X, data.y) == (X, y)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('h,s\n72,1\n62,0\n5.7",0\n', "Line 4 .*column 'h': '5.7\"' is not a number"),
        ('5.7",F\n72,M\n62,F\n70,M\n', "Line 1 .*column 1: '5.7\"'"),
        (lines(lambda n, row: row + ",1" * (n == 4)), "Line 6 .* 6 cells where the table has 5"),
        (CLEAN.replace("39.5", "NA"), r"3 rows with missing values \(3 in column.*--drop-missing"),
        (CLEAN.replace("Adelie", "Adélie").encode("cp1252"), "--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        (re.sub(r"(\d+\.?\d*),A", r"\1 g,A", "\n".join([HEADER, *BODY[:30]])), "only one class"),
        (
            lines(lambda n, row: row.replace(",", " mm,", 1)),
            "'39.1 mm' is a measurement written as text",
        ),
        (lines(lambda n, row: f"p{n},{row}", "id," + HEADER), "column 'id'.* looks like an id"),
        (
            lines(lambda n, row: f"{row},{n}", HEADER + ",id"),
            "like an id.*--label: perhaps species",
        ),
        ("x\tc\n1,234\ta\n2,345\tb\n3,456\ta\n", "decimal mark or a thousands separator"),
        (lines(lambda n, row: row, "400,410,420,430,kind"), "--header or --no-header"),
        ("x,c\n" + "1,a\n2,A\n3,b\n" * 4, "--keep-case"),
        (CLEAN.replace("Gentoo", '"Gentoo', 1), "quote left open"),
        ('h,note,c\n1,x,a\n2,"y,b\n3,z,a\n4,"z,b\n5,x,a\n', "line 3 runs on"),
        ("h,c,note\n" + '1,a,x\n2,b,y\n3,a,"oops\n4,b,x\n', "line 4 runs on"),
        (CLEAN.replace("\n", "\nNA,NA,NA,NA,NA\n", 1), "1 row with missing values"),
        ("h,c\n100,5,a\n101,7,b\n103,2,a\n", "Line 2 .* 3 cells where the table has 2"),
        ("0,1,2\n" + "4,7,0\n5,1,1\n0,3,2\n" * 4, "--header or --no-header"),
        ("x,c\n" + "1,0\n2,1\n3,.\n" * 4, "4 rows with missing values"),
        ("x,c\n1,a\n2,b\n3,a\n" + "1" * 50_000 + "x,b\n", "is not a number"),
        ("h,s\n6',1\n5'2\",0\n5'6\",1\n6'2\",1\n5.7\",0\n", "a measurement written as text"),
        ("x,age\n" + "".join(f"{n},{20 + n % 28}\n" for n in range(60)), "'age'.*28 .*--label"),
        ("x,c\n" + f"1,{'9' * 5001}\n2,7\n" * 3, "Line 2 .*'999"),
        (CLEAN.replace("Gentoo", "Gen\0too"), r"Line 153 .*NUL character. Remove it\.$"),
        (HEADER, "a header and no rows"),
        ("", "is empty"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_read_is_named(content, words, saved):
    with pytest.raises(refclf.InputError, match=words):
        load(saved(content))


def test_columns_by_name_in_any_case_or_by_position():
    data = load("penguins", label="SPECIES", features=[4, " Bill_Depth_mm"])
    assert data.features == ["body_mass_g", "bill_depth_mm"] and data.X[0] == [3750, 18.7]
    with pytest.raises(refclf.InputError, match="Did you mean species"):
        load("penguins", label="specis")
    with pytest.raises(refclf.InputError, match="chosen twice"):
        load("penguins", features=[1, 5])


TRAIN = "size,colour,kind\n1,red,10\n2,blue,9\n,red,9\n4,Green,10.0\n5,red,9\n"


def test_text_features_numeric_labels_and_dropped_rows(saved):
    data = load(saved(TRAIN), drop_missing=True)
    assert data.features == ["size", "colour=Green", "colour=red"]
    assert (data.X, data.y) == ([[1, 0, 1], [2, 0, 0], [4, 1, 0], [5, 0, 1]], [10, 9, 10, 9])
    assert data.lines == [2, 3, 5, 6] and any("dropped 1 row" in note for note in data.notes)


def test_a_test_table_is_matched_by_name(saved):
    train = load(saved(TRAIN), drop_missing=True)
    test = train.load_test(saved("Colour;note;SIZE\nGREEN;x;7,5\n", "test.csv"))
    assert (test.X, test.y) == ([[7.5, 1, 0]], None)
    assert train.load_test(saved("3,blue,9\n", "test.csv")).y == [9]
    for content, words in [
        ("size\n1\n", "lacks.*'colour'"),
        ("size,colour\n1,pink\n", "'pink' is not in"),
    ]:
        with pytest.raises(refclf.InputError, match=words):
            train.load_test(saved(content, "test.csv"))


def test_a_test_table_is_read_as_its_training_table_was(saved):
    train = load(saved("h;pay;c\n1,1;2.500;a\n1,2;3.500;b\n1,3;1.500;a\n"))
    assert train.load_test(saved("h;pay\n2;3.500\n1;4.250\n", "test.csv")).X == [
        [2, 3500],
        [1, 4250],
    ]
    train = load(saved("spam\twin\nham\thi\n" * 3), text=2)
    assert train.load_test(saved("spam\twin\nham\thi\nham\tbye\n", "test.csv")).y == [
        "spam",
        "ham",
        "ham",
    ]
    train = load(saved(",h,w,c\n0,1,2,0\n1,3,5,1\n2,4,4,0\n"))
    with pytest.raises(refclf.InputError, match="Give both a header"):
        train.load_test(saved("1,2,0\n3,5,1\n", "test.csv"))


def test_a_quoted_message_may_have_several_lines(saved):
    assert load(saved('c,m\na,"one,\ntwo"\nb,three\na,x\n'), text="m").X[0] == {"one": 1, "two": 1}


def test_numeric_labels_are_exact_and_never_merged_in_silence(saved):
    assert load(saved("x,c\n" + f"1,{'0' * 5000}1\n2,-{2**53 + 1}\n" * 3)).y[:2] == [
        1,
        -(2**53) - 1,
    ]
    data = load(saved("x,c\n" + "1,9007199254740993\n2,9007199254740992\n3,1.1\n4,1.10\n" * 3))
    assert len(set(data.y)) == 3 and any("'1.1' and '1.10'" in note for note in data.notes)


def test_messages_become_word_counts(saved):
    content = 'ham\t"Lunch, then?\nspam\tWIN a prize, win!\nham\tsee "you"\nspam\tprize\n'
    data = load(saved(content), text=2)
    assert data.y == ["ham", "spam"] * 2
    assert data.X[:2] == [{"lunch": 1, "then": 1}, {"win": 2, "a": 1, "prize": 1}]
    assert data.dense().X[3] == [0, 0, 1, 0, 0, 0, 0]


def zipped(name):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, CLEAN)
    return content.getvalue()


OTHER_FORMATS = [
    ("ARFF", "% Pots, in cm\n\n@RELATION pots\n@attribute w numeric\n@data\n1,a\n"),
    ("libsvm", "+1 1:0.5 3:-1e-2 \n-1 2:4\n"),
    ("libsvm", "\ufeff# made by a program\r\n0\r\n1 0:5 1:2\r\n"),
    ("JSON Lines", '{"x": 1, "c": "a"}\r\n{"x": 2, "c": "b"}\r\n'),
    ("JSON Lines", '[1, "a"]\n[2, "b"]\n'),
    (r"JSON\.", '[\n  {"x": 1, "c": "a"},\n  {"x": 2, "c": "b"}\n]'),
    ("a workbook", zipped("xl/workbook.xml")),
    ("compressed", zipped("penguins.csv")),
    *(("compressed", module.compress(CLEAN.encode())) for module in (gzip, bz2, lzma)),
    ("a binary file", pickle.dumps(X)),
]


@pytest.mark.parametrize(("name", "content"), OTHER_FORMATS, ids=[f[0] for f in OTHER_FORMATS])
def test_other_formats_are_refused_by_name(name, content, saved):
    with pytest.raises(refclf.InputError, match=f"is (in )?{name}") as refusal:
        load(saved(content), label=1)
    assert "--encoding" not in str(refusal.value)


def test_endless_standard_input_meets_the_limit(monkeypatch):
    endless = SimpleNamespace(read=lambda size: b"1,2,a\n" * (size // 6))
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=endless))
    monkeypatch.setattr("refclf.data.source.MOST_BYTES", 3_000_000)
    with pytest.raises(refclf.InputError, match="past the limit"):
        load("-")


@pytest.mark.parametrize("options", [{}, {"header": True, "label": 1}])
def test_a_header_may_end_in_empty_cells(options, saved):
    content = "c,m,,,\na,one,,,\nb,two,,,\na,three, or, four, more\nb,five,,,\n"
    data = load(saved(content), text=2, **options)
    assert (data.label, data.y, data.lines) == ("c", ["a", "b", "a", "b"], [2, 3, 4, 5])
    assert any("stray cells in column 3" in note for note in data.notes)


def test_lines_that_are_no_rows_are_shown(saved):
    assert "skipped ('Penguins')" in load(saved(WAYS["a title from a spreadsheet"])).notes[0]
    assert load(saved(lines(lambda n, row: row, ",,,,species")), header=True).y == y
    data = load(saved('c,m\na,"one\nb,two"\nb,three\na,x\n'), text="m")
    assert "runs on from line 2" in data.notes[0]


def test_rows_are_dropped_before_their_categories_are_compared(saved):
    train = load(saved(TRAIN), drop_missing=True)
    content = "size,colour,kind\n?,pink,11\n2,blue,9\n"
    assert train.load_test(saved(content, "test.csv")).X == [[2, 0, 0]]
    with pytest.raises(refclf.InputError, match="Line 4 .*'pink'"):
        train.load_test(saved(content + "3,pink,9\n", "test.csv"))


def test_apostrophes_that_quote_no_cell_are_text(saved):
    labels = ["'s-Hertogenbosch", "boys'", "a, b", "it's", "x,'y',z", "'tis"]
    cells = ["'s-Hertogenbosch", "boys'", "'a, b'", r"'it\'s'", "\"x,'y',z\"", "'tis"]
    assert load(saved("x,c\n" + "".join(f"1,{cell}\n" for cell in cells * 3))).y == labels * 3


def test_ranges_and_ignored_columns(saved):
    assert load("penguins", features=["2-4"]).X == [row[1:] for row in X]
    assert load("penguins", ignore=["1-2", "body_mass_g"]).X == [[row[2]] for row in X]
    assert load("penguins", features=["1-4"], ignore=[2]).X[0] == [39.1, 181, 3750]
    assert load(saved(lines(lambda n, row: f"{row},x", HEADER + ",remark")), ignore=[6]).y == y
    assert load(saved("a,1-2,c\n1,5,x\n2,6,y\n3,7,x\n"), features=["1-2"]).X == [[5], [6], [7]]
    with pytest.raises(refclf.InputError, match="no column '9'"):
        load("penguins", features=["2-9"])


@pytest.mark.parametrize("name", ["acid", "valid", "body mass index", "NO", "width"])
def test_distinct_whole_numbers_under_another_name_are_a_feature(name, saved):
    assert name in load(saved(WAYS["an id"].replace("PenguinId", name))).features


def test_an_id_can_be_chosen_and_an_unnamed_one_earns_a_note(saved):
    assert load(saved(WAYS["an id"]), features=["1-2"]).X[1] == [7919, 39.5]
    data = load(saved(WAYS["an id"].partition("\n")[2]))
    assert len(data.features) == 5 and "--ignore 1" in data.notes[-1]


@pytest.mark.parametrize("levels", [["2", "4", "more"] * 10, ["4", "f", "r"]])
def test_some_levels_of_a_category_may_be_numbers(levels, saved):
    data = load(saved("x,c\n" + "".join(f"{level},{n % 2}\n" for n, level in enumerate(levels))))
    assert data.X[:3] == [[0, 0], [1, 0], [0, 1]]


def test_many_numbered_classes_are_classes(saved):
    assert len(set(load(saved("x,c\n" + "".join(f"{n},{n % 26}\n" for n in range(99)))).y)) == 26


@pytest.mark.parametrize("line", ["word ", "one, two, word, four\n"])
def test_a_long_document_is_one_cell(line, saved):
    data = load(saved(f'n,m,c\n1,"{line * 30_000}",a\n2,hi,b\n3,ho,a\n'), text="m")
    assert data.X[0]["word"] == 30_000 and data.y == ["a", "b", "a"]


PIECES = [
    "'",
    "1",
    "2.5",
    "3,5",
    "a",
    "A",
    "b",
    "NA",
    "",
    " ",
    '"',
    ",",
    ",",
    ";",
    "\t",
    "\n",
    "\n",
    "\r",
]


@settings(max_examples=600)
@given(
    st.text() | st.lists(st.sampled_from(PIECES), max_size=50).map("".join),
    st.sampled_from([{}, {"text": 1}, {"drop_missing": True}, {"header": False}, {"header": True}]),
)
def test_any_text_is_read_or_refused(saved, text, options):
    try:
        data = load(saved(text), **options)
        test = data.load_test(saved(text[: len(text) // 2], "test.csv"))
    except refclf.Error as refusal:
        assert str(refusal)
    else:
        assert len(data.X) == len(data.y) > 0 and len(test.X) == len(test.lines)
