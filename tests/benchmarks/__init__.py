"""Commands that make the tables in docs/. They measure; no test depends on a time."""
