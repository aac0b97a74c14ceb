"""What flatcl writes, GDAL and GeoPandas read back; what they write, flatcl reads."""

import datetime
import decimal
import json

import numpy
import pandas
import pyarrow
import pyarrow.feather
import pyarrow.parquet
import pyogrio
import pyproj
import pytest
from tables import frame, read, values

pytestmark = pytest.mark.filterwarnings("ignore:'crs' was not provided")

FORMATS = ["parquet", "arrow", "geojson", "geojsonl", "gpkg", "fgb", "csv"]
WITH_CRS = ["parquet", "arrow", "gpkg", "fgb", "csv"]
SHAPES = [
    "POINT (1.1 2.2)",
    "LINESTRING (0 0, 0.1 0.30000000000000004)",
    "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (1 1, 1 2, 2 2, 1 1))",
    "MULTIPOINT ((1 2), (3 4))",
    "MULTILINESTRING ((0 0, 1 1), (2 2, 3 3, 4 2))",
    "MULTIPOLYGON (((0 0, 1 0, 1 1, 0 0)), ((5 5, 6 5, 6 6, 5 5)))",
    "GEOMETRYCOLLECTION (POINT (1 2), GEOMETRYCOLLECTION (LINESTRING (0 0, 1 1)))",
    None,
]


def attributes():
    return frame(
        ["POINT (1 2)", "POINT (3 4)", "POINT (5 6)"],
        code=["00123", 'a "b", ü\nc', None],
        whole=pandas.array([-99, 2**40, None], dtype="Int64"),
        real=[0.1, -1e-7, None],
        flag=pandas.array([True, False, None], dtype="boolean"),
        moment=pandas.to_datetime(["2024-02-29 13:14:15", "1999-01-01 00:00:00", None]),
    )


@pytest.mark.parametrize("extension", FORMATS)
def test_attributes_keep_their_values_types_and_nulls(convert, extension):
    original = attributes()
    path = convert(original, extension)
    written = read(path)
    assert list(written.columns) == list(original.columns)
    for name in ["code", "whole", "real", "flag", "moment"]:
        assert values(written[name]) == values(original[name]), name
    if extension in ["parquet", "arrow"]:
        load = pyarrow.parquet.read_table if extension == "parquet" else pyarrow.feather.read_table
        source = pyarrow.parquet.read_table(path.with_name("in.parquet"))
        assert load(path).schema.types == source.schema.types
    else:
        types = list(pyogrio.read_info(path)["dtypes"][:5])
        assert types == ["object", "int64", "float64", "bool", "datetime64[ms]"]


@pytest.mark.parametrize("extension", ["geojson", "gpkg", "fgb"])
def test_attributes_that_gdal_writes_are_read(flatcl, tmp_path, extension):
    original, source = attributes(), tmp_path / f"in.{extension}"
    original.to_file(source, **({"SPATIAL_INDEX": "NO"} if extension == "fgb" else {}))
    flatcl("apply", source, "-o", tmp_path / "out.parquet")
    found = read(tmp_path / "out.parquet")
    found["moment"] = pandas.to_datetime(found["moment"])
    for name in original.columns:
        assert values(found[name]) == values(original[name]), name


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("with_z", [False, True])
def test_every_geometry_type_comes_back_exactly(convert, extension, with_z):
    original = frame(SHAPES)
    tables = [original]
    if with_z:
        # pyogrio cannot open a layer that is declared both mixed and 3-D.
        original.geometry = original.force_3d(7.5)
        tables = [original.iloc[[row, -1]] for row in range(len(SHAPES) - 1)]
    for table in tables:
        written = read(convert(table, extension))
        assert values(written.geometry.to_wkb()) == values(table.geometry.to_wkb())


@pytest.mark.parametrize("extension", WITH_CRS)
@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:2263", "EPSG:3035", None])
def test_the_crs_is_kept(convert, extension, crs):
    assert read(convert(frame(["POINT (1 2)"], crs), extension)).crs == crs


@pytest.mark.parametrize("extension", ["parquet", "arrow", "gpkg", "fgb"])
@pytest.mark.parametrize("crs", ["EPSG:2263", "EPSG:4258", "EPSG:27700", "ESRI:54009"])
def test_a_shapefile_s_crs_is_kept(flatcl, tmp_path, extension, crs):
    frame(["POINT (1 2)"], crs).to_file(tmp_path / "in.shp")
    flatcl("apply", tmp_path / "in.shp", "-o", tmp_path / f"out.{extension}")
    assert read(tmp_path / f"out.{extension}").crs == crs


@pytest.mark.parametrize("extension", FORMATS)
def test_no_rows_make_a_valid_file(convert, flatcl, extension):
    path = convert(frame(["POINT (1 2)"]).iloc[:0], extension)
    assert len(flatcl("apply", path).stdout.splitlines()) == 1
    if extension != "geojsonl":
        assert len(read(path)) == 0


@pytest.mark.parametrize(
    "name", ["naturalearth_lowres.shp", "coutwildrnp.zip", "latin1.shp", "polygon_hole.shp"]
)
def test_shapefiles_read_as_in_gdal(flatcl, data, tmp_path, name):
    source = data / "formats" / "shapefile" / name
    flatcl("apply", source, "-o", tmp_path / "out.parquet")
    found = read(tmp_path / "out.parquet")
    if name == "latin1.shp":
        assert values(found["Name"]) == ["Ñandú"]
        return
    expected = pyogrio.read_dataframe(source)
    assert found.crs == expected.crs
    assert list(found.columns) == list(expected.columns)
    for column in expected.columns:
        assert values(found[column]) == values(expected[column]), column


def test_nested_and_decimal_attributes_reach_geojson(flatcl, tmp_path):
    table = pyarrow.table(
        {
            "tags": [["a", None]],
            "about": [{"n": 1, "day": datetime.date(2024, 2, 29)}],
            "price": [decimal.Decimal("12.50")],
            "seen": pyarrow.array([0], pyarrow.timestamp("ms", "Europe/Paris")),
            "kind": pyarrow.array(["x"]).dictionary_encode(),
            "Longitude": [1.5],
            "Latitude": [2.5],
        }
    )
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    flatcl("apply", tmp_path / "in.parquet", "-o", tmp_path / "out.geojson")
    (feature,) = json.loads((tmp_path / "out.geojson").read_text())["features"]
    assert feature["geometry"] == {"type": "Point", "coordinates": [1.5, 2.5]}
    assert feature["properties"] == {
        "tags": ["a", None],
        "about": {"n": 1, "day": "2024-02-29"},
        "price": 12.5,
        "seen": "1970-01-01T00:00:00Z",
        "kind": "x",
        "Longitude": 1.5,
        "Latitude": 2.5,
    }


@pytest.mark.parametrize("codec", ["lz4", "zstd"])
def test_compressed_arrow_is_read(flatcl, tmp_path, codec):
    frame(["POINT (1 2)"] * 1000).to_feather(tmp_path / "in.feather", compression=codec)
    assert flatcl("apply", tmp_path / "in.feather").stdout.endswith("\n999,POINT (1 2)\n")


@pytest.mark.parametrize("codec", ["brotli", "gzip", "lz4", "zstd"])
def test_compressed_parquet_is_read(flatcl, tmp_path, codec):
    frame(["POINT (1 2)"] * 1000).to_parquet(tmp_path / "in.parquet", compression=codec)
    assert flatcl("apply", tmp_path / "in.parquet").stdout.endswith("\n999,POINT (1 2)\n")


def test_names_stay_text_in_sql(convert):
    name = 'x"); DROP TABLE gpkg_contents; --'
    original = frame(["POINT (1 2)"], **{name: ["'"], "AREA": [1], "area": [2], "fid": [7]})
    written = read(convert(original, "gpkg")).drop(columns="geometry")
    assert written.iloc[0].to_dict() == {name: "'", "AREA_input": 1, "area": 2, "fid": 7}


def test_geojson_is_in_wgs84_and_wound_anticlockwise(flatcl, data, tmp_path):
    source = data / "real" / "nyc_taxi_zones.parquet"
    flatcl("apply", source, "-o", tmp_path / "out.geojson")
    written, expected = read(tmp_path / "out.geojson"), read(source).to_crs(4326)
    assert written.normalize().geom_equals_exact(expected.normalize(), 1e-8).all()
    assert written.explode().exterior.is_ccw.all()


@pytest.mark.parametrize("extension", ["parquet", "arrow"])
def test_a_second_geometry_column_keeps_its_crs(convert, extension):
    original = frame(["POINT (1 2)", None])
    original["projected"] = original.geometry.to_crs(3857)
    written = read(convert(original, extension))
    assert (written.crs, written["projected"].crs) == (4326, 3857)
    assert values(written["projected"]) == values(original["projected"])


def test_shapefile_text_may_be_cut_inside_its_last_character(flatcl, tmp_path):
    frame(["POINT (1 2)"], name=["a" * 78 + "é"]).to_file(tmp_path / "in.shp")
    table = tmp_path / "in.dbf"
    table.write_bytes(table.read_bytes().replace("é".encode(), b"b\xc3"))
    (tmp_path / "in.cpg").write_text("UTF-8", encoding="utf-8-sig")
    (tmp_path / "in.prj").write_text(pyproj.CRS(4326).to_wkt("WKT1_ESRI"), encoding="utf-8-sig")
    done = flatcl("apply", tmp_path / "in.shp")
    assert "a" * 78 + "b,POINT" in done.stdout
    assert "EPSG:4326" in done.stderr
    table.write_bytes(table.read_bytes().replace(b"b\xc3", b"\xc3b"))
    assert "--encoding" in flatcl("apply", tmp_path / "in.shp", status=1).stderr


@pytest.mark.parametrize("kind", [shape.split()[0] for shape in SHAPES[:-1]])
def test_flatgeobuf_keeps_empty_geometries(convert, flatcl, kind):
    path = convert(frame([f"{kind} EMPTY", None]), "fgb")
    empty, null = read(path).geometry
    assert (empty.geom_type.upper(), empty.is_empty, null) == (kind, True, None)
    assert flatcl("apply", path).stdout == f"id,geometry\n0,{kind} EMPTY\n1,\n"


def test_flatgeobuf_gives_earlier_rows_the_z_of_later_ones(flatcl, tmp_path):
    frame(["LINESTRING (0 0, 1 1)", None], name=["a", "b"]).to_parquet(tmp_path / "1.parquet")
    frame(["LINESTRING Z (0 0 5, 1 1 6)"], name=["c"]).to_parquet(tmp_path / "2.parquet")
    flatcl("apply", tmp_path / "1.parquet", tmp_path / "2.parquet", "-o", tmp_path / "out.fgb")
    written = read(tmp_path / "out.fgb")
    assert values(written["name"]) == ["a", "b", "c"]
    shapes = ["LINESTRING Z (0 0 0, 1 1 0)", None, "LINESTRING Z (0 0 5, 1 1 6)"]
    assert values(written.geometry.to_wkt()) == shapes
    assert sorted(path.name for path in tmp_path.iterdir()) == ["1.parquet", "2.parquet", "out.fgb"]


@pytest.mark.parametrize("pages", ["1.0", "2.0"])
def test_one_large_row_group_is_read_in_slices_and_written_in_order(flatcl, tmp_path, pages):
    rows = numpy.arange(1_200_000)
    name = pyarrow.array(["a", None, "c"]).take(rows % 3)
    table = pyarrow.table({"x": rows, "y": -rows, "name": name})
    options = {"row_group_size": len(rows), "data_page_version": pages}
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet", **options)
    flatcl("apply", tmp_path / "in.parquet", "-o", tmp_path / "out.parquet")
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet", columns=table.column_names) == table
