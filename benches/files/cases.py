"""Every operation of the command, and how each peer does the same.

Each case reads `left`, which has the columns `id`, `fare` and `geometry`, and writes GeoParquet.
"""

from collections.abc import Iterator
from typing import NamedTuple


class Case(NamedTuple):
    command: str
    words: str
    sql: str | None
    """SedonaDB's query, over the tables `l` and `r`."""
    pandas: str | None
    """GeoPandas's expression, over the frames `l` and `r`."""
    checked: str
    """The columns of the result that are compared, with commas between them."""
    left: str = "buildings"
    tolerance: float = 1e-7
    """How far apart numbers may be, relative to their size."""

    @property
    def name(self) -> str:
        on = "" if self.left in ("buildings", "pairs") else f" ({self.left.replace('_', ' ')})"
        return f"{self.command} {self.words.removeprefix('--ops ')}{on}"


PREDICATES = [
    *("intersects", "contains", "within", "covers", "covered_by"),
    *("touches", "crosses", "overlaps", "equals"),
]
CLIP = "480000,5480000,520000,5520000"


def _added(
    command: str, name: str, sql: str | None, pandas: str | None, left: str = "buildings"
) -> Case:
    query = sql and f'SELECT id, fare, geometry, {sql} AS "{name}" FROM l'
    frame = pandas and f"l[['id', 'fare', 'geometry']].assign({name}={pandas})"
    return Case(command, f"--ops {name}", query, frame, name, left)


def _measures() -> Iterator[Case]:
    for name, sql, pandas in [
        ("area", "ST_Area", "area"),
        ("length", "ST_Perimeter", "length"),
        ("vertices", "ST_NPoints", "count_coordinates()"),
        ("is_valid", "ST_IsValid", "is_valid"),
        ("valid_reason", "ST_IsValidReason", "is_valid_reason()"),
        ("is_simple", "ST_IsSimple", "is_simple"),
        ("is_empty", "ST_IsEmpty", "is_empty"),
    ]:
        yield _added("measure", name, f"{sql}(geometry)", f"l.{pandas}")
    sides = ["xmin", "ymin", "xmax", "ymax"]
    query = f"SELECT *, {', '.join(f'ST_{side}(geometry) AS {side}' for side in sides)} FROM l"
    frame = f"l.join(l.bounds.set_axis({sides}, axis=1))"
    yield Case("measure", "--ops bounds", query, frame, ",".join(sides))
    # SedonaDB measures on a sphere, which is cheaper than the ellipsoid and up to 1% off.
    for name, sql in ("area", "ST_Area"), ("length", "ST_Perimeter"):
        case = _added("measure", name, f"{sql}(ST_ToGeography(geometry))", None, "lon_lat")
        yield case._replace(tolerance=1e-2)


def _comparisons() -> Iterator[Case]:
    functions = {name: f"ST_{name.replace('_', '')}" for name in [*PREDICATES, "disjoint"]}
    functions |= {"relate": "ST_Relate", "distance": "ST_Distance"}
    methods = {"equals": "geom_equals", "hausdorff": "hausdorff_distance"}
    for name, sql in (functions | {"hausdorff": "ST_HausdorffDistance"}).items():
        pandas = f"l.{methods.get(name, name)}(l.other)"
        yield _added("compare", name, f"{sql}(geometry, other)", pandas, "pairs")
    yield _added("compare", "frechet", None, "l.frechet_distance(l.other)", "pairs")


def _joins() -> Iterator[Case]:
    pairs = 'SELECT l.id AS "left", r.id AS "right" FROM l JOIN r ON '
    frame = "pd.DataFrame(r.sindex.query(l.geometry, {}).T, columns=['left', 'right'])"
    for name in PREDICATES:
        query = pairs + f"ST_{name.replace('_', '')}(l.geometry, r.geometry)"
        own = None if name == "equals" else frame.format(repr(name))
        yield Case("join", f"--predicate {name} --pairs", query, own, "left,right")
    query = pairs + "ST_DWithin(l.geometry, r.geometry, 20)"
    own = frame.format("'dwithin', distance=20")
    yield Case("join", "--distance 20 --pairs", query, own, "left,right")

    on = "ON ST_Intersects(l.geometry, r.geometry)"
    both = "SELECT l.*, r.id AS id_right, r.fare AS fare_right"
    for how in "inner", "left":
        own = f"l.sjoin(r, how='{how}').rename(columns={{'id_left': 'id'}})"
        query = f"{both} FROM l {how} JOIN r {on}"
        yield Case("join", f"--how {how}", query, own, "id,id_right", "points")
    query = f"SELECT * FROM l LEFT ANTI JOIN r {on}"
    own = "l.drop(index=l.sjoin(r).index)"
    yield Case("join", "--how anti", query, own, "id", "points")
    query = f"{both}, ST_Distance(l.geometry, r.geometry) AS distance "
    query += "FROM l JOIN r ON ST_KNN(l.geometry, r.geometry, 1, false)"
    own = "l.sjoin_nearest(r, distance_col='distance').rename(columns={'id_left': 'id'})"
    yield Case("join", "--nearest 1", query, f"{own}.drop_duplicates('id')", "distance", "points")
    for name, sql in {
        "count": "count",
        "sum": "sum",
        "mean": "avg",
        "min": "min",
        "max": "max",
    }.items():
        words, column = ("--count", name) if name == "count" else (f"--{name} fare", f"{name}_fare")
        is_total = name in ("count", "sum")
        totals = f"SELECT r.id, {sql}(l.fare) AS total FROM l JOIN r {on} GROUP BY 1"
        query = f'SELECT r.*, {"coalesce(total, 0)" if is_total else "total"} AS "{column}" '
        query += f"FROM r LEFT JOIN ({totals}) t ON r.id = t.id"
        own = f"r.assign({column}=r.sjoin(l).groupby(level=0).fare_right.{name}())"
        yield Case(
            "join", words, query, own + f".fillna(dict({column}=0))" * is_total, column, "points"
        )


def _changes() -> Iterator[Case]:
    for words, sql, pandas in [
        ("centroid", "ST_Centroid(geometry)", "centroid"),
        ("envelope", "ST_Envelope(geometry)", "envelope"),
        ("convex_hull", "ST_ConvexHull(geometry)", "convex_hull"),
        ("simplify=0.5", "ST_SimplifyPreserveTopology(geometry, 0.5)", "simplify(0.5)"),
        ("douglas_peucker=0.5", "ST_Simplify(geometry, 0.5)", "simplify(0.5, False)"),
        ("densify=5", "ST_Segmentize(geometry, 5)", "segmentize(5)"),
        (
            f"clip={CLIP}",
            f"ST_Intersection(geometry, ST_MakeEnvelope({CLIP}, 32632))",
            f"clip_by_rect({CLIP})",
        ),
        (
            "affine=0.8,0.6,0.6,-0.8,5,6",
            "ST_Affine(geometry, 0.8, 0.6, 0.6, -0.8, 5, 6)",
            "affine_transform([0.8, 0.6, 0.6, -0.8, 5, 6])",
        ),
        ("to_crs=EPSG:4326", "ST_Transform(geometry, 'EPSG:4326')", "to_crs(4326).geometry"),
        ("to_crs=EPSG:3035", "ST_Transform(geometry, 'EPSG:3035')", "to_crs(3035).geometry"),
    ]:
        query, frame = f"SELECT id, fare, {sql} AS geometry FROM l", f"l.set_geometry(l.{pandas})"
        # GEOS's simplifiers may move a ring's start, and so drop one vertex more.
        tolerance = 0.5 if "0.5" in words else 1e-9 if "4326" in words else 1e-3
        yield Case("apply", words, query, frame, "geometry", tolerance=tolerance)
    # No peer has it. No row crosses, so they only copy the file.
    yield Case("apply", "split_antimeridian", "SELECT * FROM l", "l", "geometry", "lon_lat")


CASES = {case.name: case for case in [*_measures(), *_comparisons(), *_joins(), *_changes()]}
