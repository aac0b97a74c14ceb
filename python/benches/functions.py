"""Every function on building outlines, beside Shapely on all cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import geopandas
import numpy as np
import shapely
from numpy.typing import NDArray
from pyproj import Transformer
from timing import heading, row, timed

import flatcl

Array = NDArray[Any]
PREDICATES = [
    *("intersects", "disjoint", "contains", "contains_properly", "within", "covers"),
    *("covered_by", "touches", "crosses", "overlaps", "equals", "relate"),
]
# Shapely gains nothing from threads below this many rows each.
THREAD_ROWS = 10_000
TO_LON_LAT = Transformer.from_crs(3857, 4326, always_xy=True)


class Case(NamedTuple):
    name: str
    sides: int = 1
    arguments: tuple[Any, ...] = ()
    peer: Callable[..., Array] | None = None
    """What stands for it where Shapely has no function of its name."""
    crs: int | None = None


def cases() -> Iterator[Case]:
    yield from map(Case, ["area", "length", "bounds", "get_num_coordinates", "is_empty"])
    yield from map(Case, ["is_valid", "is_valid_reason", "is_simple"])
    yield from (Case(name, 2) for name in PREDICATES)
    yield Case("relate_pattern", 2, ("T*T***T**",))
    yield Case("dwithin", 2, (3.0,))
    yield from (Case(name, 2) for name in ["distance", "hausdorff_distance", "frechet_distance"])
    yield from map(Case, ["centroid", "envelope", "convex_hull"])
    for keeps in True, False:
        peer = partial(shapely.simplify, tolerance=1.0, preserve_topology=keeps)
        yield Case("simplify", 1, (1.0, keeps), _ignoring_arguments(peer))
    yield Case("segmentize", 1, (10.0,))
    yield Case("clip_by_rect", 1, (-5.0, -5.0, 600.0, 5.0))
    matrix = [0.0, -1.0, 1.0, 0.0, 5.0, 6.0]
    turn = partial(shapely.transform, transformation=lambda xy: xy[:, ::-1] * [-1, 1] + [5, 6])
    yield Case("affine_transform", 1, (matrix,), _ignoring_arguments(turn))
    project = partial(shapely.transform, transformation=TO_LON_LAT.transform, interleaved=False)
    yield Case("to_crs", 1, (4326,), _ignoring_arguments(project), 3857)
    yield Case("split_antimeridian", 1, (), None, 4326)


def _ignoring_arguments(peer: Callable[[Array], Array]) -> Callable[..., Array]:
    return lambda rows, *_: peer(rows)


def outlines(data: Path, rows: int) -> tuple[Array, Array]:
    """Real outlines in metres near the origin, and the same, each a few metres off."""
    real = geopandas.read_parquet(data / "buildings.parquet").to_crs(3857).geometry
    real = np.asarray(real[real.is_valid & (real.geom_type == "Polygon")])[:rows]
    kind, xy, (rings, polygons) = shapely.to_ragged_array(real)
    owner = np.repeat(np.arange(len(real)), np.diff(rings[polygons]))
    xy -= shapely.get_coordinates(shapely.centroid(real))[owner]
    random = np.random.default_rng(0)
    places = random.uniform((0, -10), (1000, 10), (-(-rows // len(real)), len(real), 2))

    def side(places: Array) -> Array:
        made = [shapely.from_ragged_array(kind, xy + at[owner], (rings, polygons)) for at in places]
        return np.concatenate(made)[:rows]

    return side(places), side(places + random.normal(0, 15, places.shape))


def run(data: Path, rows: int, threads: int, only: list[str]) -> None:
    sides = outlines(data, rows)
    residents = [flatcl.upload(side) for side in sides]
    threads = max(1, min(threads, rows // THREAD_ROWS))
    heading(
        f"{rows:,} building outlines, arrays of Shapely geometries to arrays",
        *(
            "Function",
            "flatcl, ms",
            "Resident, ms",
            f"Shapely on {threads}, ms",
            "Ratio",
            "Rows that differ",
        ),
    )
    with ThreadPoolExecutor(threads) as pool:

        def shared_out(function: Callable[..., Array], *arrays: Array) -> Array:
            if threads == 1:
                return function(*arrays)
            pieces = (np.array_split(array, 8 * threads) for array in arrays)
            return np.concatenate(list(pool.map(function, *pieces)))

        wrong = [
            case.name
            for case in cases()
            if not only or case.name in only
            if not _compare(case, sides[: case.sides], residents[: case.sides], shared_out)
        ]
    if wrong:
        raise SystemExit(f"results differ from Shapely's: {', '.join(wrong)}")


def _compare(
    case: Case,
    sides: tuple[Array, ...],
    residents: list[Any],
    shared_out: Callable[..., Array],
) -> bool:
    """Prints the times, and says whether the results agree."""
    name = case.name + (", plain" if case.arguments[1:] == (False,) else "")
    peer = case.peer or getattr(shapely, case.name, None)
    if case.name == "simplify":
        # GEOS also repairs a polygon and moves its rings' starts, so only lines compare.
        sides = (shared_out(shapely.boundary, sides[0]),)
        residents = [flatcl.upload(sides[0])]
    given: list[Any] = list(sides)
    if case.crs is not None:
        given = [geopandas.array.GeometryArray(sides[0], 3857)]
        residents = [flatcl.upload(given[0])]
    if case.crs == 4326:
        residents = [flatcl.to_crs(residents[0], 4326)]
        given = [residents[0].download()]

    function = getattr(flatcl, case.name)
    function(*(side[:100] for side in given), *case.arguments)
    ours, found = timed(partial(function, *given, *case.arguments))
    # The first call on a resident array builds what later ones reuse.
    function(*residents, *case.arguments)
    resident = timed(partial(function, *residents, *case.arguments))[0]
    if peer is None:
        row(name, ours, resident, "none", "", "")
        return bool(shared_out(shapely.equals_exact, found, np.asarray(given[0])).all())
    theirs, expected = timed(
        partial(shared_out, lambda *arrays: peer(*arrays, *case.arguments), *sides)
    )
    differing = np.count_nonzero(~shared_out(_are_equal, found, expected))
    row(name, ours, resident, theirs, f"{theirs / ours:.2f}", f"{differing:,}")
    # Two right simplifiers that keep topology may keep different vertices.
    return bool(differing == 0 or name == "simplify" and differing < len(found) / 10)


def _are_equal(found: Array, expected: Array) -> Array:
    if isinstance(expected[0], shapely.Geometry):
        measures = (shapely.length, shapely.area, shapely.bounds)
        return np.stack([_are_equal(of(found), of(expected)) for of in measures]).all(0).ravel()
    if expected.dtype != float:
        return np.asarray(found == expected)
    close = np.isclose(found, expected, rtol=1e-9, atol=1e-9, equal_nan=True)
    return np.asarray(close.reshape(len(close), -1).all(axis=1))
