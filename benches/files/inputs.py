"""Makes the files that the benchmark reads."""

# mypy: disable-error-code="import-untyped,import-not-found,no-untyped-call"

import json
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

GROUP_ROWS = 1 << 20


def numbered(source: str, target: str) -> None:
    """Copies a GeoParquet file's geometry, with row numbers to group by."""
    table = pq.read_table(source, columns=["geometry"])
    pq.write_table(table.append_column("row", pa.array(range(len(table)))), target)


def points(layer: str, box: str, count: str, target: str) -> None:
    """Writes uniform points in a box, as WKB in the CRS of `layer`, with pyarrow's defaults."""
    own = json.loads(pq.read_schema(layer).metadata[b"geo"])["columns"]["geometry"]
    column = {"encoding": "WKB", "geometry_types": ["Point"], "crs": own["crs"]}
    geo = {"version": "1.1.0", "primary_column": "geometry", "columns": {"geometry": column}}
    schema = pa.schema([("geometry", pa.binary())], {"geo": json.dumps(geo)})
    west, south, east, north = json.loads(box)
    random = np.random.default_rng(1)
    with pq.ParquetWriter(target, schema) as writer:
        for first in range(0, int(count), GROUP_ROWS):
            rows = min(GROUP_ROWS, int(count) - first)
            wkb = np.ones(rows, [("order", "u1"), ("type", "<u4"), ("x", "<f8"), ("y", "<f8")])
            wkb["x"] = random.uniform(west, east, rows)
            wkb["y"] = random.uniform(south, north, rows)
            offsets = np.arange(rows + 1, dtype=np.int32) * wkb.itemsize
            buffers = [None, pa.py_buffer(offsets), pa.py_buffer(wkb.tobytes())]
            array = pa.Array.from_buffers(pa.binary(), rows, buffers)
            writer.write_table(pa.Table.from_arrays([array], schema=schema))


def fixes(count: str, target: str) -> None:
    """Writes a table of GPS fixes as CSV."""
    random, rows = np.random.default_rng(1), int(count)
    columns = {
        "vehicle": pa.array([f"cab {cab}" for cab in range(500)]).take(np.arange(rows) % 500),
        "fare": random.uniform(3, 80, rows).round(2),
        "lon": random.uniform(-180, 180, rows).round(6),
        "lat": random.uniform(-90, 90, rows).round(6),
    }
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(columns), target, options)


def shapefile(source: str, target: str) -> None:
    """Writes the one format that the command only reads."""
    import geopandas

    geopandas.read_parquet(source).to_file(target)


def buildings(source: str, count: str, target: str) -> None:
    """Writes real outlines, scattered as in a town, and what is set against them, as GeoPandas does.

    The partner of an outline is itself, itself at half the size, or itself some metres away. The
    right input of a join is every tenth partner.
    """
    import geopandas
    import shapely

    real = geopandas.read_parquet(source).geometry
    real = real.to_crs(real.estimate_utm_crs())
    real = np.asarray(real[real.is_valid & (real.geom_type == "Polygon")])
    random, rows, folder = np.random.default_rng(1), int(count), Path(target)
    real = real[np.arange(rows) % len(real)]
    kind, xy, offsets = shapely.to_ragged_array(real)
    owner = np.repeat(np.arange(rows), np.diff(offsets[0][offsets[1]]))
    xy -= shapely.bounds(real).reshape(-1, 2, 2).mean(axis=1)[owner]
    places = (500_000, 5_500_000) + random.uniform(-30, 30, (rows, 2)) * rows**0.5
    partner = random.integers(0, 3, (rows, 1))
    scales = np.where(partner == 1, 0.5, 1.0)
    # Halved in place, a triangle's long side lies within rounding of its old one, and GEOS misjudges it.
    moved = places + np.array([0, 0.01, 15])[partner] * random.normal(size=(rows, 2))

    def frame(geometry: Any) -> Any:
        fares = random.uniform(3, 80, len(geometry)).round(2)
        columns = {"id": np.arange(len(geometry)), "fare": fares}
        return geopandas.GeoDataFrame(columns, geometry=geometry, crs=32632)

    folder.mkdir()
    frame(shapely.points(places)).to_parquet(folder / "points.parquet")
    others = shapely.from_ragged_array(kind, xy * scales[owner] + moved[owner], offsets)
    frame(others[::10]).to_parquet(folder / "right.parquet")
    left = frame(shapely.from_ragged_array(kind, xy + places[owner], offsets))
    left.to_parquet(folder / "buildings.parquet")
    left.assign(other=geopandas.GeoSeries(others, crs=32632)).to_parquet(folder / "pairs.parquet")
    left.to_crs(4326).to_parquet(folder / "lon_lat.parquet")
