"""Print the checker's rates on the programs of a manifest, as a Markdown table. Unix only."""

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tests.corpus.manifest import DEFAULT_MANIFEST, Program, load_manifest

ROOT = Path(__file__).parents[2]
WORKER_COUNT = 2
TIMEOUT_SECONDS = 600
NO_REPORT = "no-report"  # the verdict recorded for a run that prints no JSON


@dataclass(frozen=True)
class Measurement:
    program: Program
    report: dict
    cpu_seconds: float

    @property
    def verdict(self):
        return self.report["verdict"]

    def find_first_location(self):
        """Return the first finding that has a line, or None."""
        return next((finding for finding in self.report["findings"] if finding["line"]), None)

    def locates_fault(self):
        finding = self.find_first_location()
        return finding is not None and self.program.matches_fault(finding)


def build_command(program):
    command = [sys.executable, "-m", "refclf", "check", program.model, "--json"]
    for key, value in program.options.items():
        command += ["--set", f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
    return [*command, "--impl", str(program.path)]


def wait_for_cpu_seconds(process):
    """Reap `process`, and return its CPU time, with that of every descendant that was reaped."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        pid, status, usage = os.wait4(process.pid, os.WNOHANG)
        if pid:
            process.returncode = os.waitstatus_to_exitcode(status)
            return usage.ru_utime + usage.ru_stime
        if time.monotonic() > deadline:
            os.kill(process.pid, signal.SIGKILL)
        time.sleep(0.05)


def measure_check(program):
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            build_command(program), cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output
        )
        cpu_seconds = wait_for_cpu_seconds(process)
        output.seek(0)
        try:
            report = json.load(output)
        except ValueError:
            print(f"{program.file}: no JSON, exit status {process.returncode}", file=sys.stderr)
            report = {"verdict": NO_REPORT, "findings": []}
    return Measurement(program, report, cpu_seconds)


def format_row(*cells):
    return f"| {' | '.join(map(str, cells))} |"


def format_header(*cells):
    return f"{format_row(*cells)}\n|{'---|' * len(cells)}"


def format_location(measurement):
    finding = measurement.find_first_location()
    if finding is None:
        return "-"
    cell = f"cell {finding['cell']}:" if finding["cell"] else ""
    location = f"{Path(finding['file'] or measurement.program.file).name}:{cell}{finding['line']}"
    if not measurement.program.fault_lines:
        return location
    return f"{location} ({'match' if measurement.locates_fault() else 'mismatch'})"


def format_measurement(measurement):
    return format_row(
        measurement.program.file,
        measurement.program.truth,
        measurement.verdict,
        measurement.report.get("call_evidence") or "-",
        format_location(measurement),
        f"{measurement.cpu_seconds:.1f}",
    )


def format_rates(measurements):
    correct = [m for m in measurements if m.program.truth == "correct"]
    faulty = [m for m in measurements if m.program.truth == "faulty"]
    rates = {
        "Called as they are": [m.verdict not in ("inconclusive", NO_REPORT) for m in measurements],
        "Correct programs graded `wrong`": [m.verdict == "wrong" for m in correct],
        "Faulty programs graded `agrees`": [m.verdict == "agrees" for m in faulty],
        "Faults located on their line": [
            m.locates_fault() for m in faulty if m.program.fault_lines
        ],
    }
    cpu_seconds = [m.cpu_seconds for m in measurements]
    rows = [
        format_header("Measure", "Value"),
        format_row("Programs", len(measurements)),
        *(format_row(name, f"{sum(flags)} of {len(flags)}") for name, flags in rates.items()),
        format_row("Median CPU-seconds", f"{statistics.median(cpu_seconds):.1f}"),
        format_row("Maximum CPU-seconds", f"{max(cpu_seconds):.1f}"),
    ]
    if failure_count := sum(m.verdict == NO_REPORT for m in measurements):
        rows.append(format_row("Runs without a JSON report", failure_count))
    return "\n".join(rows)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.corpus", description=__doc__)
    parser.add_argument("manifest", nargs="?", default=DEFAULT_MANIFEST, help="a TOML manifest")
    parser.add_argument("--verbose", action="store_true", help="also print a row for each program")
    parser.add_argument(
        "--match", nargs="+", default=[""], metavar="TEXT", help="only files that contain a TEXT"
    )
    arguments = parser.parse_args()
    try:
        programs = load_manifest(arguments.manifest)
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot load manifest {arguments.manifest}: {error}")
    programs = [p for p in programs if any(text in p.file for text in arguments.match)]
    if not programs:
        parser.error(f"no file name contains any of {arguments.match}")

    if arguments.verbose:
        columns = "Program", "Truth", "Verdict", "call_evidence", "First line", "CPU-seconds"
        print(format_header(*columns))
    measurements = []
    with ThreadPoolExecutor(WORKER_COUNT) as executor:
        for measurement in executor.map(measure_check, programs):
            measurements.append(measurement)
            if arguments.verbose:
                print(format_measurement(measurement), flush=True)
    if arguments.verbose:
        print()
    print(format_rates(measurements))


if __name__ == "__main__":
    main()
