"""Checks that the command and a peer wrote the same result."""

# mypy: disable-error-code="import-untyped,import-not-found,no-untyped-call"

import sys
from typing import Any

import numpy as np
import pyarrow.parquet as pq
import shapely
from cases import CASES

# Decoding every geometry would take longer than the whole benchmark.
GEOMETRY_ROWS = 20_000


def check(name: str, ours: str, theirs: str) -> None:
    case = CASES[name]
    columns = case.checked.split(",")
    keys = columns if case.checked in ("left,right", "id,id_right") else ["id"]
    found, expected = (
        pq.read_table(path, columns=list({*keys, *columns}), arrow_extensions_enabled=False)
        for path in (ours, theirs)
    )
    if len(found) != len(expected):
        sys.exit(f"{name}: {len(found):,} rows, and the peer has {len(expected):,}")
    for column in {*keys, *columns}:
        a, b = (table[column].take(_order(table, keys)) for table in (found, expected))
        if column == "geometry":
            rows = np.arange(0, len(a), max(1, len(a) // GEOMETRY_ROWS))
            a, b = (shapely.from_wkb(side.take(rows).to_pylist()) for side in (a, b))
            same = _are_close(a, b, case.tolerance)
        elif (a := a.to_numpy()).dtype != float:
            same = a == b.to_numpy()
        else:
            same = np.isclose(a, b.to_numpy(), rtol=case.tolerance, equal_nan=True)
        if not same.all():
            sys.exit(f"{name}: `{column}` differs from the peer's in {np.sum(~same):,} rows")


def _order(table: Any, keys: list[str]) -> Any:
    return np.lexsort([table[key].to_numpy() for key in reversed(keys)])


def _are_close(a: Any, b: Any, distance: float) -> Any:
    are_empty = shapely.is_empty(a) & shapely.is_empty(b)
    return are_empty | (shapely.hausdorff_distance(a, b) <= distance)
