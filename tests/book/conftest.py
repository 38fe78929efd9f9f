import pytest

from refclf.cli import main


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """The book, built once by its command, in a folder whose name needs escaping."""
    folder = tmp_path_factory.mktemp("book") / "für the #1 class"
    assert main(["book", str(folder), "--no-open"]) == 0
    return folder
