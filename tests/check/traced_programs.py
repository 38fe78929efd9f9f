"""Traces a correct program after replacing some of its text by a bug."""

from contextlib import closing

from refclf.check.evidence import Observation
from refclf.check.execution.candidates import open_candidate
from refclf.check.findings import format_finding
from refclf.check.pipeline import create_runner
from refclf.check.reference import Reference
from refclf.check.tracing import trace_program


def run_stage(stage, directory, model, text, **options):
    """Return the result of `stage(runner, reference)` for the class `Model` of `text`."""
    path = directory / "program.py"
    path.write_text(text, encoding="utf-8")
    reference = Reference(model, options)
    with closing(open_candidate(f"{path}:Model", {})) as candidate:
        runner = create_runner(reference, candidate)
        result = stage(runner, reference)
        for finding in getattr(result, "findings", result):
            assert format_finding(finding, runner.program).text
        return result


def trace_mutant(directory, model, text, old="", new="", **options):
    """Return the trace of `text` with `new` in place of `old`, and the line that changed."""
    assert not old or text.count(old) == 1
    trace = run_stage(trace_program, directory, model, text.replace(old, new), **options)
    return trace, text[: text.index(old)].count("\n") + 1


def get_locations(trace):
    return [finding for finding in trace.findings if finding.line]


def collect_keys(observation):
    """Return the key of `observation`, and those of the observations in its fields."""
    nested = [field for field in observation.fields.values() if isinstance(field, Observation)]
    return {observation.key}.union(*map(collect_keys, nested))


def assert_located(trace, line, keys):
    """Assert that the first location is at `line`, and has each of the space-separated `keys`."""
    first = get_locations(trace)[0]
    assert (first.line, trace.suspects[0]) == (line, line), first
    assert set(keys.split()) <= collect_keys(first), first
    assert line not in trace.correct_lines and trace.correct_lines.isdisjoint(trace.suspects)
    assert not trace.follows_gradient
