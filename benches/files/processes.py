"""Runs and times whole processes.

Whatever needs a library runs as a process of its own. Peers are then timed as users run them, and
the benchmark stays small, which matters because a child's peak memory starts from its parent's.
"""

import math
import os
import statistics
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.megabytes:6.0f} MB"


def run(*command: object, limit: float = math.inf) -> Run:
    """A process that passes `limit` seconds is stopped, and takes an infinite time."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as child:
        timer = threading.Timer(min(limit, threading.TIMEOUT_MAX), child.kill)
        timer.start()
        output = child.stdout.read() if child.stdout else ""
        timer.cancel()
        timer.join()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if child.returncode != 0 and seconds < limit:
        sys.exit(f"status {child.returncode}: {' '.join(map(str, command))}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Run(seconds if child.returncode == 0 else math.inf, kilobytes / 1024, output)


def call(module: str, function: str, *arguments: object, limit: float = math.inf) -> Run:
    """Calls a function of a module in this folder, with its arguments as text."""
    program = f"import sys; sys.path[0] = sys.argv[1]; import {module}; "
    program += f"{module}.{function}(*sys.argv[2:])"
    return run(sys.executable, "-c", program, Path(__file__).parent, *arguments, limit=limit)


@dataclass
class Command:
    """The `flatcl` command."""

    binary: Path
    runs: int

    def once(self, *arguments: object) -> Run:
        return run(self.binary, "--quiet", *arguments)

    def timed(self, *arguments: object) -> Run:
        """The median run, with the greatest peak, after one that fills the caches."""
        self.once(*arguments)
        runs = [self.once(*arguments) for _ in range(self.runs)]
        seconds = statistics.median(own.seconds for own in runs)
        return Run(seconds, max(own.megabytes for own in runs), runs[0].output)
