"""CRSs are recognised, and coordinates projected, as pyproj does."""

import random
import re
from math import radians

import geopandas
import pyproj
import pytest
import shapely
from pyproj.enums import PJType
from tables import frame, read


def test_a_prj_s_own_datum_shift_is_honoured(convert, tmp_path):
    crs = pyproj.CRS("+proj=tmerc +lon_0=10 +ellps=bessel +towgs84=590,70,410 +type=crs")
    (tmp_path / "own.prj").write_text(crs.to_wkt("WKT1_GDAL"))
    original = frame(["POINT (11 50)"])
    found = read(convert(original, "gpkg", f"to_crs={tmp_path / 'own.prj'}"))
    assert shapely.distance(found.geometry[0], original.to_crs(crs).geometry[0]) < 0.01


@pytest.mark.parametrize(
    ("source", "target", "lon", "lat"),
    [
        (4326, 3857, 151.2, -33.9),
        (4326, 32633, 15.9, 52.1),
        (4326, 2263, -73.98, 40.75),
        (2263, 32618, -73.98, 40.75),
        (4326, 27700, -1.5, 53.0),
        (27700, 3035, -1.5, 53.0),
        (4326, 2154, 2.35, 48.85),
        (4326, 28992, 4.9, 52.37),
        (4326, 2056, 8.54, 47.37),
        (31467, 4326, 9.2, 48.8),
        (4326, 3031, 60.0, -75.0),
        (4230, 4326, -3.7, 40.4),
        (4230, 4326, 32.9, 39.9),
        (4267, 4326, -100.0, 40.0),
        (4326, 26786, -71.8, 42.3),
        (28355, 7855, 145.0, -37.8),
        (4326, 6933, 20.0, 60.0),
        (4326, 2053, 28.2, -25.7),
        (4326, 27200, 174.8, -41.3),
        (27572, 4326, 2.35, 48.85),
        (4807, 2154, 2.35, 48.85),
        (4326, "ESRI:54009", 100.0, -20.0),
        (4326, "+proj=utm +zone=33 +ellps=WGS84", 15.9, 52.1),
    ],
)
def test_to_crs_agrees_with_proj(convert, source, target, lon, lat):
    original = frame([f"POINT Z ({lon} {lat} 12)"]).to_crs(source).force_2d().force_3d(12)
    path = convert(
        geopandas.GeoDataFrame({"id": [0]}, geometry=original), "fgb", f"to_crs={target}"
    )
    found, expected = read(path), original.force_2d().to_crs(target)
    assert found.crs == expected.crs or "+proj" in str(target)
    tolerance = 1e-7 if pyproj.CRS(target).is_geographic else 0.01
    assert shapely.distance(found.geometry[0], expected[0]) < tolerance
    assert found.geometry[0].z == 12


def somewhere_in(crs):
    west, south, east, north = pyproj.CRS(crs).area_of_use.bounds
    return frame([f"POINT ({(west + east) / 2 + 0.1} {(south + north) / 2 + 0.1})"]).to_crs(crs)


@pytest.mark.parametrize(
    "code",
    [
        *(f"EPSG:{code}" for code in [2053, 2056, 3003, 3031, 3067, 3078, 3375, 3413, 3577]),
        *(f"EPSG:{code}" for code in [5070, 5514, 6933, 21781, 27200, 27572, 28355, 28404, 28992]),
        "EPSG:31370",
        "ESRI:54009",
    ],
)
def test_a_shapefile_in_a_national_grid_is_in_the_crs_of_its_code(flatcl, tmp_path, code):
    table = somewhere_in(code)
    table.to_file(tmp_path / "in.shp")
    table.to_parquet(tmp_path / "in.parquet")
    assert code in flatcl("apply", tmp_path / "in.shp", tmp_path / "in.parquet").stderr


def test_the_south_west_krovak_is_not_taken_for_the_east_north_one(flatcl, tmp_path):
    table = somewhere_in(5513)
    table.to_file(tmp_path / "in.shp")
    flatcl("apply", tmp_path / "in.shp", "to_crs=5514", "-o", tmp_path / "out.fgb")
    assert read(tmp_path / "out.fgb").geometry[0].distance(table.to_crs(5514).geometry[0]) < 0.01


def test_a_projection_of_one_s_own_on_a_national_datum(flatcl, tmp_path):
    grid = pyproj.CRS(28992).to_wkt("WKT1_ESRI").replace("155000.0", "1000.0")
    frame(["POINT (1000 463000)"], grid).to_file(tmp_path / "in.shp")
    flatcl("apply", tmp_path / "in.shp", "-o", tmp_path / "out.geojson")
    expected = frame(["POINT (155000 463000)"], 28992).to_crs(4326)
    assert read(tmp_path / "out.geojson").geometry[0].distance(expected.geometry[0]) < 1e-7


@pytest.mark.parametrize("extension", ["gpkg", "fgb", "csv"])
def test_a_crs_without_an_epsg_code_is_kept(convert, extension):
    assert read(convert(frame(["POINT (1 2)"], "ESRI:54009"), extension)).crs == "ESRI:54009"


@pytest.mark.parametrize("crs", ["EPSG:4807", "IAU_2015:49900"])
def test_grads_and_other_planets_are_not_measured_as_the_earth(flatcl, tmp_path, crs):
    table = frame(["LINESTRING (0 0, 0 1)"], crs)
    table.to_file(tmp_path / "in.shp")
    table.to_parquet(tmp_path / "in.parquet")
    for name in ["in.shp", "in.parquet"]:
        assert "--planar" in flatcl("measure", tmp_path / name, "--ops", "length", status=1).stderr


@pytest.mark.parametrize(
    ("target", "status", "cause"),
    [
        ("4978", 2, "no horizontal part"),
        ("EPSG:5703", 2, "no horizontal part"),
        ("Amersfoort", 2, "not a code"),
        ("+proj=nonsense", 2, "Unknown projection"),
        ("+proj=laea +ellps=GRS80", 1, "no datum shift"),
        ("+proj=sinu +R=6371007", 1, "no datum shift"),
        ("+proj=longlat +ellps=airy +nadgrids=absent.gsb", 1, "no datum shift"),
        ("+proj=ortho +lon_0=180", 1, "outside of projection domain"),
        ('LOCAL_CS["site",UNIT["metre",1]]', 1, "not tied to the Earth"),
    ],
)
def test_to_crs_says_why_it_cannot_project(flatcl, tmp_path, target, status, cause):
    (tmp_path / "in.csv").write_text("lon,lat\n0,52\n")
    assert cause in flatcl("apply", tmp_path / "in.csv", f"to_crs={target}", status=status).stderr


def test_another_proj_s_files_are_not_read(flatcl, tmp_path, monkeypatch):
    (tmp_path / "proj.db").write_text("not a database")
    (tmp_path / "in.csv").write_text("lon,lat\n0,52\n")
    monkeypatch.setenv("PROJ_DATA", str(tmp_path))
    done = flatcl("apply", tmp_path / "in.csv", "to_crs=27700")
    assert 'datum shift "OSGB36 to WGS 84 (6)", good to 2 m' in done.stderr


def test_web_mercator_with_heights_is_measured_on_the_ellipsoid_and_keeps_them(flatcl, tmp_path):
    frame(["LINESTRING (0 8399738, 1000 8399738)"], "EPSG:3857+5703").to_file(tmp_path / "in.shp")
    flatcl("measure", tmp_path / "in.shp", "--ops", "length", "-o", tmp_path / "out.parquet")
    measured = read(tmp_path / "out.parquet")
    assert measured["length"][0] == pytest.approx(501.3, abs=0.1)
    assert measured.crs.is_compound


def sampled_codes(count):
    """Projected CRSs whose method PROJ has."""
    found = pyproj.database.query_crs_info("EPSG", PJType.PROJECTED_CRS)
    codes = random.Random(1).sample(sorted({int(crs.code) for crs in found}), count)
    return [code for code in codes if pyproj.CRS(code).coordinate_operation.is_instantiable]


@pytest.mark.parametrize("code", sampled_codes(30))
def test_a_code_and_its_esri_prj_project_as_in_pyproj(flatcl, tmp_path, code):
    crs = pyproj.CRS(code)
    west, south, east, north = crs.area_of_use.bounds
    middle = west + (east - west) % 360 / 2, (south + north) / 2
    base, (unit, *_) = crs.geodetic_crs, crs.geodetic_crs.axis_info
    meridian = base.prime_meridian.longitude * base.prime_meridian.unit_conversion_factor
    lon, lat = (radians(middle[0]) - meridian, radians(middle[1]))
    lon, lat = lon / unit.unit_conversion_factor, lat / unit.unit_conversion_factor
    expected = pyproj.Transformer.from_crs(base, crs, always_xy=True).transform(lon, lat)
    (tmp_path / "in.csv").write_text(f"wkt\nPOINT ({lon} {lat})\n")
    (tmp_path / "own.prj").write_text(crs.to_wkt("WKT1_ESRI"))
    given = "apply", tmp_path / "in.csv", "--planar", "--crs", base.to_wkt()
    for target in code, tmp_path / "own.prj":
        done = flatcl(*given, f"to_crs={target}")
        found = re.findall(r"[-\d.e]+", done.stdout.splitlines()[1])
        assert list(map(float, found)) == pytest.approx(expected, abs=1e-3)
    # Files that are read as one input must share a CRS.
    table = frame(["POINT (1 2)"], crs)
    table.to_parquet(tmp_path / "in.parquet")
    table.to_file(tmp_path / "own.shp")
    flatcl("apply", tmp_path / "own.shp", tmp_path / "in.parquet")
