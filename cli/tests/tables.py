"""Makes and reads tables with GeoPandas and GDAL."""

import geopandas
import pandas
import pyogrio
import shapely


def read(path):
    if path.suffix == ".parquet":
        return geopandas.read_parquet(path)
    if path.suffix == ".arrow":
        return geopandas.read_feather(path)
    options = {"KEEP_GEOM_COLUMNS": "NO", "EMPTY_STRING_AS_NULL": "YES"}
    return pyogrio.read_dataframe(path, **(options if path.suffix == ".csv" else {}))


def values(column):
    return [None if pandas.isna(value) else value for value in column]


def frame(shapes, crs="EPSG:4326", **columns):
    columns = columns or {"id": range(len(shapes))}
    return geopandas.GeoDataFrame(columns, geometry=shapely.from_wkt(shapes), crs=crs)
