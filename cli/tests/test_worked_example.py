"""Runs the taxi example of docs/cli.md word for word, against GeoPandas."""

import re
import shlex
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "cli.md"


def test_fares_are_summed_over_the_taxi_zones(flatcl, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    zones = geopandas.read_parquet(data / "real" / "nyc_taxi_zones.parquet")
    zones.to_file("taxi_zones.shp")
    random = np.random.default_rng(1)
    lon, lat = random.uniform(-74.05, -73.75, 20_000), random.uniform(40.6, 40.9, 20_000)
    trips = pd.DataFrame({"fare": random.uniform(3, 80, len(lon)).round(2)})
    fixes = geopandas.points_from_xy(lon, lat, crs=4326).to_crs(zones.crs)
    # Libraries may choose different shifts between WGS 84 and NAD83, which lie up to 2 m apart.
    borders = zones.boundary.sindex.query(fixes, predicate="dwithin", distance=10)[0]
    trips = geopandas.GeoDataFrame(trips, geometry=fixes).drop(index=borders)
    table = trips[["fare"]].assign(
        pickup_longitude=lon[trips.index], pickup_latitude=lat[trips.index]
    )
    table.to_csv("trips.csv", index=False)

    example = re.search(r"## Example: taxi.*?```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    for line in example[1].splitlines():
        flatcl(*shlex.split(line)[1:])

    fares = geopandas.sjoin(trips, zones).groupby("index_right")["fare"]
    found = geopandas.read_file("fares.gpkg")
    assert found["count"].tolist() == fares.size().reindex(zones.index, fill_value=0).tolist()
    assert found["count"].sum() > 10_000
    np.testing.assert_allclose(found["sum_fare"], fares.sum().reindex(zones.index, fill_value=0))
    np.testing.assert_allclose(found["mean_fare"], fares.mean().reindex(zones.index))
    assert Path("fares.png").read_bytes().startswith(b"\x89PNG")
