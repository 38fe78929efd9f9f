"""Compares a candidate's responses with the expected values, and gives a `CaseResult` for each."""
