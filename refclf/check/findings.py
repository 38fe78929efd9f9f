"""Words each observation by its template in the catalogue."""

from string import Formatter
from typing import NamedTuple

from ..errors import counted, listing
from .catalog import TEMPLATES
from .evidence import Observation
from .source.program import Location, Program


class Finding(NamedTuple):
    text: str
    formula: str | None = None  # an id for `refclf explain`
    code: str = "note"  # a stable name for the kind of finding
    file: str | None = None
    line: int | None = None
    cell: int | None = None


def format_finding(observation: Observation, program: Program | None = None) -> Finding:
    """Return the finding. One with a line starts with its location and the quoted source."""
    text = format_sentence(observation, program)
    if observation.line is None or program is None:
        location = observation.fields.get("location")  # of text that `program` omits
        known = location if isinstance(location, Location) else (None, None, None)
        return Finding(text, observation.formula, observation.code, *known)
    location = program.locate(observation.line)
    text = f"{location}:  {program.get_line(observation.line).strip()}\n{text}"
    return Finding(text, observation.formula, observation.code, *location)


def format_sentence(observation: Observation, program: Program | None = None) -> str:
    return _TemplateFormatter(program).format(TEMPLATES[observation.key], **observation.fields)


class _TemplateFormatter(Formatter):
    """Adds these format specifications to Python's own.

    {names:and}, {names:or}   a list, in English; {names:,} and {names:;} join it by that mark
    {count:#row}              "1 row" or "2 rows"
    {number:line}             a line of `Program.text`, as "line 3" or "cell 2, line 3"
    """

    def __init__(self, program: Program | None) -> None:
        self.program = program

    def format_field(self, value: object, format_spec: str) -> str:
        match value, format_spec:
            case Observation() as nested, _:
                return format_sentence(nested, self.program)
            case list() as items, "and" | "or":
                return listing([self.format_field(item, "") for item in items], format_spec)
            case list() as items, "" | "," | ";":
                return f"{format_spec} ".join(self.format_field(item, "") for item in items)
            case int() as line, "line" if self.program:
                return self.program.describe_line(line)
            case int() as count, _ if format_spec.startswith("#"):
                return counted(count, format_spec[1:])
        return format(value, format_spec)
