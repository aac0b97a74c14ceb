"""Inputs that several tests share."""

from functools import cache

import geopandas
import numpy as np
import pytest
import shapely


@pytest.fixture(scope="session")
def real(data):
    """Reads one of the real data sets."""
    return cache(lambda name: geopandas.read_parquet(data / "real" / f"{name}.parquet"))


@pytest.fixture(scope="session")
def mixed():
    """Makes valid geometries of every kind on a small grid, so that many touch and tie."""

    def make(rows, seed):
        random = np.random.default_rng(seed)
        makers = [
            lambda xy: shapely.Point(xy[0]),
            lambda xy: shapely.LineString([xy[0], xy[0] + (1, 0), xy[1]]),
            lambda xy: shapely.box(*xy.min(axis=0), *xy.max(axis=0) + 1),
            lambda xy: shapely.MultiPoint(xy).convex_hull,
            shapely.MultiPoint,
        ]
        corners = random.integers(0, 4, (rows, 3, 2)) + random.integers(0, 8, (rows, 1, 2))
        made = [makers[random.integers(len(makers))](xy) for xy in corners]
        made[3], made[5], made[8] = None, shapely.Point(), shapely.Polygon()
        return np.array(made, dtype=object)

    return make
