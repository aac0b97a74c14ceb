"""Times every case beside the faster peer, and lists them with the worst ratio first."""

import math
import sys
from dataclasses import dataclass
from pathlib import Path

from cases import CASES, Case
from processes import Command, Run, call


@dataclass
class Outcome:
    case: Case
    own: Run
    peer: str = "none"
    seconds: float = math.inf

    @property
    def ratio(self) -> float:
        return self.seconds / self.own.seconds

    def __str__(self) -> str:
        own = f"{self.own.seconds:.2f} | {self.own.megabytes:,.0f}"
        peer = " | " if self.peer == "none" else f"{self.seconds:.2f} | {self.ratio:.1f}x"
        return f"| `{self.case.name}` | {own} | {self.peer} | {peer} |"


def run(
    flatcl: Command, data: Path, folder: Path, rows: int, peers: list[str], only: list[str]
) -> None:
    cases = [case for name, case in CASES.items() if not only or any(own in name for own in only)]
    folder = folder / str(rows)
    if not folder.exists():
        call("inputs", "buildings", data / "buildings.parquet", rows, folder)
    outcomes = []
    for case in cases:
        outcomes.append(_race(flatcl, case, folder, peers))
        print(outcomes[-1], file=sys.stderr)
    print(f"\n| {rows:,} rows | flatcl, s | Peak, MB | Faster peer | Its time, s | Ratio |")
    print("| --- | --: | --: | --- | --: | --: |")
    print(*sorted(outcomes, key=lambda own: own.ratio), sep="\n", flush=True)


def _race(flatcl: Command, case: Case, folder: Path, peers: list[str]) -> Outcome:
    left, right = folder / f"{case.left}.parquet", folder / "right.parquet"
    ours, theirs = folder / "ours.parquet", folder / "theirs.parquet"
    second: list[object] = []
    if case.command == "compare":
        second = [left, "--right-geometry", "other", "--columns", "id,fare"]
    elif case.command == "join":
        second = [right]
    outcome = Outcome(
        case, flatcl.timed(case.command, left, *second, *case.words.split(), "-o", ours)
    )
    for peer in peers:
        if (case.sql if peer == "sedonadb" else case.pandas) is None:
            continue
        theirs.unlink(missing_ok=True)
        # A peer is stopped once it is slower than the other.
        timed = call("peers", peer, case.name, left, right, theirs, limit=outcome.seconds)
        if timed.seconds < outcome.seconds:
            call("agreement", "check", case.name, ours, theirs)
            outcome.peer, outcome.seconds = peer, timed.seconds
    return outcome
