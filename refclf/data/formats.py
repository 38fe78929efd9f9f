"""Names the files that are not tables of text by how they start, and says how to convert them."""

import re

from ..errors import InputError

START = 100_000  # of a file: room for the comments that come before an ARFF header

_TO_CSV = 'to_csv("table.csv", index=False)'
FORMATS = {
    rb"(?s)PK\x03\x04.*(xl/|opendocument.spreadsheet)|\xd0\xcf\x11\xe0": (
        "a workbook. Save the sheet as CSV in UTF-8."
    ),
    rb"PK\x03\x04|\x1f\x8b|\x1f\x9d|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": (
        "compressed. Unpack it, and give the table inside."
    ),
    rb"PAR1\x15": f"Parquet. Convert it with pandas: read_parquet(FILE).{_TO_CSV}",
    rb"(?s)%PDF-|\x89PNG|\xff\xd8\xff|\x93NUMPY|.*\0{6}": (
        "a binary file. Export it as CSV from the program that made it."
    ),
    rb"(?i)(\s*%.*\n)*\s*@relation\s": (
        "ARFF. Save it as CSV from Weka, or keep only the rows after @data, without comments."
    ),
    rb"(#.*\n|[-+.\d]+\s*\n)*[-+.,\d]+([ \t]+(qid|0|[1-9]\d*):[-+.\deE]+)+[ \t]*(#|\r?\n|$)": (
        "in libsvm format. Convert it with scikit-learn: X, y = load_svmlight_file(FILE); "
        'numpy.savetxt("table.csv", numpy.c_[X.toarray(), y], delimiter=",")'
    ),
    rb'(\{\s*".*\}|\[[-\d"].*\])[ \r]*\n[{[]': (
        f"JSON Lines. Convert it with pandas: read_json(FILE, lines=True).{_TO_CSV}"
    ),
    rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[': f"JSON. Convert it with pandas: read_json(FILE).{_TO_CSV}",
}


def refuse_other_formats(content: bytes, source: str) -> None:
    for signature, advice in FORMATS.items():
        if re.match(signature, content[:START]):
            raise InputError(f"{source} is {advice}")
