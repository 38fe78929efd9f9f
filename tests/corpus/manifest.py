"""Loads a manifest: a TOML file with one [[program]] table for each program."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_MANIFEST = Path(__file__).with_name("manifest.toml")


@dataclass(frozen=True)
class Program:
    """One [[program]] table. File names are relative to the manifest's directory."""

    directory: Path
    file: str
    model: str
    truth: str  # "correct" or "faulty"
    options: dict[str, object] = field(default_factory=dict)  # passed as --set
    fault: str | None = None  # a description
    fault_file: str | None = None  # defaults to `file`
    fault_cell: int | None = None  # 1-based, and Markdown cells count
    fault_lines: list[int] = field(default_factory=list)  # 1-based; in a notebook, within the cell

    def __post_init__(self):
        if self.truth not in ("correct", "faulty"):
            raise ValueError(f"{self.file}: truth must be correct or faulty, not {self.truth!r}")
        if not self.path.is_file():
            raise ValueError(f"file {self.path} does not exist")

    @property
    def path(self):
        return self.directory / self.file

    def matches_fault(self, finding):
        """Return whether `finding`, from the JSON report, is on one of `fault_lines`."""
        return (
            Path(finding["file"] or self.file).name == Path(self.fault_file or self.file).name
            and finding["cell"] == self.fault_cell
            and finding["line"] in self.fault_lines
        )


def load_manifest(path=DEFAULT_MANIFEST):
    path = Path(path).resolve()
    tables = tomllib.loads(path.read_text(encoding="utf-8"))["program"]
    return [Program(path.parent, **table) for table in tables]
