"""What SedonaDB and GeoPandas do in place of the command."""

# mypy: disable-error-code="import-untyped,import-not-found,no-untyped-call"

import json
from collections.abc import Iterable

from cases import CASES


def sedonadb(case: str, left: str, right: str, target: str) -> None:
    import sedonadb

    session = sedonadb.connect()
    session.read_parquet(left).to_view("l")
    if CASES[case].command == "join":
        session.read_parquet(right).to_view("r")
    session.sql(CASES[case].sql).to_parquet(target)


def geopandas(case: str, left: str, right: str, target: str) -> None:
    import geopandas
    import pandas as pd

    names = {"pd": pd, "l": geopandas.read_parquet(left)}
    if CASES[case].command == "join":
        names["r"] = geopandas.read_parquet(right)
    eval(str(CASES[case].pandas), names).to_parquet(target)


def _print_counts(counts: Iterable[tuple[int, int]]) -> None:
    print(json.dumps(sorted([int(row), int(count)] for row, count in counts)))


def sedonadb_counts(left: str, right: str) -> None:
    """Prints how many left rows intersect each right row that has any."""
    import sedonadb

    session = sedonadb.connect()
    session.read_parquet(left).to_view("l")
    session.read_parquet(right).to_view("r")
    query = (
        'SELECT r."row", count(*) FROM l JOIN r ON ST_Intersects(l.geometry, r.geometry) GROUP BY 1'
    )
    rows, counts = session.sql(query).to_arrow_table().to_pydict().values()
    _print_counts(zip(rows, counts, strict=True))


def geopandas_counts(left: str, right: str) -> None:
    """As `sedonadb_counts`."""
    import geopandas

    frames = geopandas.read_parquet(right), geopandas.read_parquet(left, columns=["geometry"])
    # GeoPandas prepares the geometries of its first frame, so polygons there are many times quicker.
    _print_counts(geopandas.sjoin(*frames)["row"].value_counts().items())


def pyarrow_read(path: str) -> None:
    """Prints the seconds that pyarrow takes to read and decompress a file, without its start-up."""
    import os
    import time
    from concurrent.futures import ThreadPoolExecutor

    import pyarrow.parquet as pq

    # Batches are dropped as they come, since keeping the table would cost more than reading it.
    def read(group: int) -> None:
        for _ in pq.ParquetFile(path).iter_batches(row_groups=[group], use_threads=False):
            pass

    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(read, range(pq.read_metadata(path).num_row_groups)))
    print(time.perf_counter() - start)
