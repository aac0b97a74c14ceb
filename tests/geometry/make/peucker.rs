use flatcl_geo::{Error, GeometryBuilder, Layer, Metric};
use flatcl_tests::{cases::parse, crowds, curves, data, device};
use geo_types::{Geometry, LineString, MultiLineString, MultiPolygon, Point, Polygon};
use geos::Geom;
use rayon::prelude::*;

use super::compare::{REAL_FILES, apply, failing_cases, from_geos, in_geos, narrowed, on_grid};

fn line_by_geos(line: &LineString, tolerance: f64) -> LineString {
    from_geos(&in_geos(&line.clone().into()).simplify(tolerance).unwrap()).try_into().unwrap()
}

/// Since 3.12 GEOS also drops a ring's first vertex, so that is done here.
fn ring_by_geos(ring: &LineString, tolerance: f64) -> Option<LineString> {
    let LineString(mut kept) = line_by_geos(ring, tolerance);
    if let [first, after, .., before, _] = kept[..] {
        let chord = in_geos(&LineString(vec![before, after]).into());
        if in_geos(&Point(first).into()).distance(&chord).unwrap() <= tolerance {
            kept = [&kept[1..kept.len() - 1], &[after]].concat();
        }
    }
    (kept.len() >= 4).then_some(LineString(kept))
}

/// GEOS's result, before it repairs polygons.
fn by_geos(row: &Geometry, tolerance: f64) -> Geometry {
    let polygon = |polygon: &Polygon| {
        let holes = polygon.interiors().iter().filter_map(|hole| ring_by_geos(hole, tolerance));
        Some(Polygon::new(ring_by_geos(polygon.exterior(), tolerance)?, holes.collect()))
    };
    match row {
        Geometry::LineString(line) => line_by_geos(line, tolerance).into(),
        Geometry::MultiLineString(lines) if lines.0.len() == 1 => {
            line_by_geos(&lines.0[0], tolerance).into()
        }
        Geometry::MultiLineString(lines) => {
            MultiLineString(lines.iter().map(|line| line_by_geos(line, tolerance)).collect()).into()
        }
        Geometry::Polygon(single) => polygon(single).unwrap_or(Polygon::empty()).into(),
        Geometry::MultiPolygon(parts) => {
            let mut left: Vec<_> = parts.iter().filter_map(polygon).collect();
            if left.len() == 1 { left.remove(0).into() } else { MultiPolygon(left).into() }
        }
        points => points.clone(),
    }
}

fn assert_as_geos(name: &str, rows: &[Geometry], tolerance: f64) {
    let found = apply(rows, |layer| layer.douglas_peucker(tolerance, Metric::Planar));
    let differs = |(row, found): (&Geometry, &Geometry)| by_geos(row, tolerance) != *found;
    assert_eq!(rows.par_iter().zip(&found).position_first(differs), None, "{name}, {tolerance}");
}

#[test]
fn the_cases_pass_but_for_one_that_needs_a_repair() {
    let operation = |layer: &Layer, tolerance| layer.douglas_peucker(tolerance, Metric::Planar);
    let Some(failing) = failing_cases("simplify", operation) else { return };
    assert_eq!(failing, ["POLYGON ((40 240, 160 241, 280 240, 280 160, 160 240, 40 140, 40 240))"]);
}

#[test]
fn real_data_keeps_the_vertices_that_geos_keeps() {
    for name in REAL_FILES {
        let Some(rows) = data::real(name) else { return };
        let unit = if name.starts_with("nyc") { 1e5 } else { 1.0 };
        for tolerance in [1e-5, 1e-2] {
            assert_as_geos(name, &rows, tolerance * unit);
        }
    }
}

#[test]
fn ties_on_a_grid_go_as_in_geos() {
    for (rows, most) in [(2000, 9), (24, 3000)] {
        for tolerance in [0.0, 1.0, 2.5] {
            assert_as_geos("a grid", &on_grid(rows, 6, most), tolerance);
        }
    }
}

#[test]
fn curves_that_split_unevenly_go_as_in_geos() {
    for (name, curve) in curves::hard(4000) {
        for tolerance in [0.5, 1.2, 30.0] {
            assert_as_geos(name, std::slice::from_ref(&curve), tolerance);
        }
    }
}

#[test]
fn crews_keep_the_vertices_that_geos_keeps() {
    assert_as_geos("a coast", &[crowds::coast(600).into()], 2.0);
}

#[test]
fn f32_keeps_the_corners_of_a_long_ring() {
    let corners = parse("POLYGON ((0 0, 4096 0, 4096 2048, 0 2048, 0 0))");
    let side = |i: i32| match i / 1024 {
        0 => (4 * i, 0),
        1 => (4096, 2 * (i - 1024)),
        2 => (4 * (3072 - i), 2048),
        _ => (0, 2 * (4096 - i)),
    };
    let ring = (0..4096).map(side).map(|(x, y)| (x as f32, y as f32)).collect();
    let rows = [Polygon::new(ring, Vec::new()).into()];
    assert_eq!(
        apply(&rows, |layer| layer.douglas_peucker(0.1, Metric::Planar)),
        [narrowed(&corners)]
    );
}

#[test]
fn a_geodesic_tolerance_is_in_metres_wherever_the_vertex_lies() {
    // A thousandth of a degree of longitude is 111.3 m at the equator, and 55.8 m at 60°.
    for steps in [4, 4096] {
        let at =
            |i: i32| (if i % (steps / 2) == steps / 4 { 1e-3 } else { 0.0 }, i * 120 - steps * 30);
        let line: LineString =
            (0..=steps).map(at).map(|(x, y)| (x, f64::from(y) / f64::from(steps))).collect();
        let bumps = |metres| {
            let rows =
                apply(&[line.clone().into()], |it| it.douglas_peucker(metres, Metric::Geodesic));
            let LineString(kept) = rows[0].clone().try_into().unwrap();
            kept.iter().filter(|p| p.x > 0.0).map(|p| p.y).collect::<Vec<_>>()
        };
        assert_eq!([bumps(111.4), bumps(111.2), bumps(18.0)], [vec![], vec![0.0], vec![0.0, 60.0]]);
    }
}

#[test]
fn bad_tolerances_and_coordinates_are_errors() {
    let mut builder = GeometryBuilder::new();
    builder.push_null();
    let nulls = Layer::upload(device(), &builder.finish().unwrap()).unwrap();
    assert_eq!(nulls.douglas_peucker(1.0, Metric::Planar).unwrap().to_geo().unwrap(), [None]);
    for tolerance in [-1.0, f64::NAN] {
        assert!(matches!(
            nulls.douglas_peucker(tolerance, Metric::Planar),
            Err(Error::Argument(_))
        ));
    }
    for (y, metric) in
        [("NaN", Metric::Planar), ("1e200", Metric::Planar), ("91", Metric::Geodesic)]
    {
        let rows = [parse("POINT (0 0)"), parse(&format!("LINESTRING (0 0, 1 {y}, 2 0)"))];
        let layer = Layer::upload(device(), &rows).unwrap();
        assert_eq!(layer.douglas_peucker(1.0, metric).unwrap_err().row(), Some(1));
    }
}
