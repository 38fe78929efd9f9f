"""The clock of the benchmarks: elapsed time, or processor time if that is less.

So a peer keeps what its threads gain, and a busy machine does not count against either side.
"""

import subprocess
import sys
from time import perf_counter, process_time

# A small parent, since a child's peak memory starts from its parent's.
LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
took = min(time.perf_counter() - started, usage.ru_utime + usage.ru_stime)
print(took, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


def seconds(work, budget=0.5):
    """The best of as many runs as fit in the budget."""
    times = []
    while sum(times) < budget or (len(times) < 2 and sum(times) < 3):
        started, used = perf_counter(), process_time()
        work()
        times.append(min(perf_counter() - started, process_time() - used))
    return min(times)


def process(*arguments, statuses="01"):
    """Seconds and peak memory of a whole process, at best over three runs."""
    runs = []
    for _ in range(3):
        command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *map(str, arguments)]
        took, memory, status = subprocess.check_output(command, text=True).split()
        assert status in statuses, arguments
        runs.append((float(took), int(memory)))
        if runs[-1][0] > 3:
            break
    return min(runs)


def ratio(ours, theirs):
    factor = max(ours, theirs) / min(ours, theirs)
    return f"{factor:.{0 if factor >= 10 else 1}f}x {'faster' if ours < theirs else 'slower'}"
