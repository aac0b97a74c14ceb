"""Times calls, and prints tables of them."""

import statistics
import time
from collections.abc import Callable
from typing import Any

ENOUGH_SECONDS = 0.1


def timed(call: Callable[[], Any], at_least: int = 1) -> tuple[float, Any]:
    """The median time of as many calls as fit in a moment, and the result."""
    times: list[float] = []
    while len(times) < at_least or sum(times) < ENOUGH_SECONDS and len(times) < 50:
        # Freeing a result is no part of making the next.
        result = None
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str | float) -> None:
    """Numbers are seconds, and are printed as milliseconds."""
    words = (cell if isinstance(cell, str) else f"{cell * 1e3:,.2f}" for cell in cells)
    print(f"| {' | '.join(words)} |", flush=True)
