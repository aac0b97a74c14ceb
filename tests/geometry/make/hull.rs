use flatcl_geo::Layer;
use flatcl_tests::{cases::parse, crowds, curves, data, points};
use geo_types::{Geometry, Line};
use geos::{Geom, orientation_index};
use rayon::prelude::*;

use super::compare::{REAL_FILES, apply, are_alike, failing_cases, from_geos, in_geos, on_grid};

fn assert_as_geos(name: &str, rows: &[Geometry]) {
    let differs = |(row, found): (&Geometry, Geometry)| {
        let expected = from_geos(&in_geos(row).convex_hull().unwrap());
        // The direction of GEOS's lines depends on the order of the input.
        let is_line = matches!(found, Geometry::LineString(_));
        if is_line { !are_alike(&found, &expected, 0.0) } else { found != expected }
    };
    let found = apply(rows, Layer::convex_hull);
    assert_eq!(rows.par_iter().zip(found).position_first(differs), None, "{name}");
}

#[test]
fn the_cases_pass() {
    let Some(failing) = failing_cases("convex_hull", |layer, _| layer.convex_hull()) else {
        return;
    };
    assert_eq!(failing, [""; 0]);
}

#[test]
fn real_data_has_the_hulls_of_geos() {
    for name in REAL_FILES {
        let Some(rows) = data::real(name) else { return };
        assert_as_geos(name, &rows);
    }
}

#[test]
fn repeated_and_collinear_points_are_no_corners() {
    for (side, most) in [(1, 70), (2, 3), (4, 12), (9, 300)] {
        assert_as_geos("a grid", &on_grid(1000, side, most));
    }
}

#[test]
fn crews_find_the_hulls_of_geos() {
    assert_as_geos("long rows", &[on_grid(4, 9, 60), vec![crowds::coast(300).into()]].concat());
}

#[test]
fn convex_and_sorted_rows_lie_in_a_ring_of_their_own_vertices_that_only_turns_right() {
    let right = orientation_index(0., 0., 0., 1., 1., 1.).unwrap();
    for vertices in [31, 32, 47, 48, 65, 19_000] {
        for (name, curve) in curves::hard(vertices) {
            // GEOS's own hull is not exact where many points lie within round-off of a line.
            let hull = apply(std::slice::from_ref(&curve), Layer::convex_hull).remove(0);
            let own = in_geos(&curve).extract_unique_points().unwrap();
            assert!(in_geos(&hull).to_prepared_geom().unwrap().covers(&own).unwrap(), "{name}");
            let corners = in_geos(&hull).extract_unique_points().unwrap();
            assert!(corners.difference(&own).unwrap().is_empty().unwrap(), "{name}");
            let edges = points::edges(&[hull]);
            for (Line { start: a, end: b }, next) in edges.iter().zip(edges.iter().cycle().skip(1))
            {
                let turn = orientation_index(a.x, a.y, b.x, b.y, next.end.x, next.end.y).unwrap();
                assert_eq!(turn, right, "{name}");
            }
        }
    }
}

#[test]
fn a_corner_that_rounding_would_hide_is_found() {
    let rows = [parse("MULTIPOINT (0.5000000000000001 0.5, 12 12, 24 24)")];
    let expected = "POLYGON ((0.5000000000000001 0.5, 12 12, 24 24, 0.5000000000000001 0.5))";
    assert_eq!(apply(&rows, Layer::convex_hull), [parse(expected)]);
}
