use flatcl_geo::{Error, Layer};
use flatcl_tests::{cases::parse, crowds, curves, data, device, points};
use geo_types::{Coord, Geometry, LineString, Polygon, Rect, Triangle};
use geos::Geom;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use super::compare::{apply, are_alike, from_geos, in_geos, on_grid};

/// What is wrong with the clip of a valid polygon, if anything.
fn fault(row: &Geometry, found: &Geometry, window: Rect) -> Option<String> {
    let expected = in_geos(row).intersection(&in_geos(&window.to_polygon().into())).unwrap();
    let polygons = |row: &Geometry| match row {
        Geometry::GeometryCollection(all) => {
            all.iter().flat_map(points::polygons).cloned().collect()
        }
        _ => points::polygons(row).to_vec(),
    };
    let holes = |row: &Geometry| {
        let parts: Vec<Polygon> = polygons(row);
        let parts = parts.iter().filter(|part| !part.exterior().0.is_empty());
        let mut holes: Vec<_> = parts.map(|part| part.interiors().len()).collect();
        holes.sort();
        holes
    };
    let (ours, wanted) = (in_geos(found), from_geos(&expected));
    if !ours.is_valid().unwrap() {
        return Some(ours.is_valid_reason().unwrap());
    }
    let areas = in_geos(&geo_types::MultiPolygon(polygons(&wanted)).into());
    let apart = ours.sym_difference(&areas).unwrap().area().unwrap();
    (holes(found) != holes(&wanted) || apart > 1e-12 * window.width() * window.height())
        .then(|| format!("holes {:?} for {:?}, {apart} apart", holes(found), holes(&wanted)))
}

fn assert_as_geos(rows: &[Geometry], window: Rect) {
    let found = apply(rows, |layer| layer.clip(window));
    let wrong = rows.par_iter().zip(&found).find_map_first(|(row, found)| {
        let cause = in_geos(row).is_valid().unwrap().then(|| fault(row, found, window))??;
        Some(format!(
            "{cause}: {window:?} makes {:.600} of {:.600}",
            format!("{found:?}"),
            format!("{row:?}")
        ))
    });
    assert_eq!(wrong, None);
}

/// Valid polygons on a grid of 8 by 8, whose holes often touch the shell and one another.
fn holed_polygons(count: u64) -> Vec<Geometry> {
    let polygon = |seed| {
        let mut rng = SmallRng::seed_from_u64(seed);
        let mut near = |centre: Coord, reach: i32| {
            let mut offset = || f64::from(rng.random_range(-reach..=reach));
            centre + (offset(), offset()).into()
        };
        let is_valid = |it: &Polygon| in_geos(&it.clone().into()).is_valid().unwrap();
        let mut polygon = Rect::new((0., 0.), (8., 8.)).to_polygon();
        for attempt in 0..40 {
            let (mut changed, centre) = (polygon.clone(), near((4., 4.).into(), 4));
            if attempt < seed as usize % 12 {
                changed.exterior_mut(|ring| ring.0.insert(1 + attempt % 4, centre));
            } else {
                let hole = Triangle(centre, near(centre, 2), near(centre, 2));
                changed.interiors_push(LineString(hole.to_array().to_vec()));
            }
            polygon = if is_valid(&changed) { changed } else { polygon };
        }
        if seed % 2 == 0 {
            polygon.exterior_mut(|ring| ring.0.reverse());
        }
        polygon.into()
    };
    (0..count).into_par_iter().map(polygon).collect()
}

const GRID_WINDOWS: [[f64; 4]; 5] =
    [[2., 2., 6., 6.], [0., 0., 4., 8.], [3., 4., 4., 5.], [1., 3., 9., 5.], [0.5, 0.5, 7.5, 6.]];

fn rect([left, bottom, right, top]: [f64; 4]) -> Rect {
    Rect::new((left, bottom), (right, top))
}

#[test]
fn polygons_with_touching_holes_give_the_valid_parts_that_geos_finds() {
    let rows = holed_polygons(500);
    GRID_WINDOWS.into_iter().for_each(|window| assert_as_geos(&rows, rect(window)));
}

#[test]
fn real_polygons_give_the_valid_parts_that_geos_finds() {
    for (name, window) in [
        ("countries", [-100., -30., 28., 62.]),
        ("countries", [-180., -90., 0., -70.]),
        ("nyc_census_tracts", [98e4, 17e4, 102e4, 22e4]),
        ("time_zones", [-80., 50., 20., 68.]),
    ] {
        let Some(rows) = data::real(name) else { return };
        assert_as_geos(&rows, rect(window));
    }
}

#[test]
fn polygons_with_many_crossings_or_holes_give_the_parts_that_geos_finds() {
    let [(_, circle), (_, star), ..] = curves::hard(1000);
    assert_as_geos(&[circle, star, crowds::sieve(400).into()], rect([-100., 14., 125., 117.]));
    let comb = "POLYGON ((0 0, 9 0, 9 9, 5 9, 5 1, 4 1, 4 9, 0 9, 0 0), \
                (6 5, 7 5, 7 6, 6 5), (1 5, 2 5, 2 6, 1 5), (7 7, 9 7, 8 8, 7 7))";
    assert_as_geos(&[parse(comb)], rect([-1., 2., 10., 10.]));
}

#[test]
fn crews_give_the_parts_that_geos_finds() {
    let [_, (_, star), ..] = curves::hard(60);
    assert_as_geos(&[vec![star], holed_polygons(2)].concat(), rect([1., -9., 7., 6.]));
}

#[test]
fn a_vertex_next_to_a_side_does_not_turn_the_result_inside_out() {
    let tip = |y: f64| parse(&format!("POLYGON ((0 -5, 3 -4, 1.1 {y:e}, 0 -5))"));
    let notch = |y: f64| parse(&format!("POLYGON ((0 -5, 1.1 {y:e}, 3 -4, 9 -5, 9 9, 0 9, 0 -5))"));
    let rows = [1e-300, 1e-17, 3e-16, 0.0, -1e-17].map(|y| [tip(y), notch(y)]).concat();
    let found = apply(&rows, |layer| layer.clip(rect([0.5, 0., 2.5, 1.])));
    for (found, area) in found.iter().map(in_geos).zip([0.0, 2.0].into_iter().cycle()) {
        assert!(found.is_valid().unwrap() && (found.area().unwrap() - area).abs() < 1e-12);
    }
}

#[test]
fn points_and_lines_keep_what_lies_in_the_window_or_on_its_sides() {
    let rows = on_grid(1200, 9, 6);
    for window in GRID_WINDOWS.map(rect) {
        let frame = in_geos(&window.to_polygon().into());
        let length_within = |line: &LineString| -> f64 {
            let edges = line.lines().filter(|edge| edge.start != edge.end);
            let edges = edges
                .map(|edge| in_geos(&LineString::from(edge).into()).intersection(&frame).unwrap());
            edges.map(|within| within.length().unwrap()).sum()
        };
        for (row, found) in rows.iter().zip(apply(&rows, |layer| layer.clip(window))) {
            let (expected, ours) = match row {
                Geometry::LineString(line) => {
                    (length_within(line), in_geos(&found).length().unwrap())
                }
                Geometry::MultiPoint(all) => {
                    let within =
                        all.iter().filter(|p| frame.covers(&in_geos(&(**p).into())).unwrap());
                    (within.count() as f64, in_geos(&found).get_num_coordinates().unwrap() as f64)
                }
                _ => continue,
            };
            assert!((expected - ours).abs() < 1e-12, "{window:?} makes {found:?} of {row:?}");
        }
    }
}

#[test]
fn results_keep_their_direction_and_have_no_vertex_twice() {
    let open_to_the_east = rect([0., 0., f64::INFINITY, 4.]);
    for (text, expected) in [
        (
            "LINESTRING (-2 2, 0 2, 3 4, 3 9, 5 2, 5 -1)",
            "MULTILINESTRING ((0 2, 3 4), (4.428571428571428 4, 5 2, 5 0))",
        ),
        ("LINESTRING (-1 1, 0 2, -1 3, -1 1, 1 -1)", "LINESTRING EMPTY"),
        ("LINESTRING (-1 1, 0 2, 0 2, 0 2, -1 3)", "LINESTRING EMPTY"),
        ("POLYGON ((1 1, 1 9, 3 9, 3 1, 1 1))", "POLYGON ((1 1, 1 4, 3 4, 3 1, 1 1))"),
        ("POLYGON ((1 1, 3 1, 3 9, 1 9, 1 1))", "POLYGON ((1 1, 3 1, 3 4, 1 4, 1 1))"),
        (
            "GEOMETRYCOLLECTION (POINT (9 9), POINT (0 0), POLYGON ((0 0, -1 0, 0 1, 0 0)))",
            "GEOMETRYCOLLECTION (POINT (0 0))",
        ),
    ] {
        assert_eq!(apply(&[parse(text)], |layer| layer.clip(open_to_the_east)), [parse(expected)]);
    }
    let around = [parse("POLYGON ((-9 -9, -9 9, 9 9, 9 -9, -9 -9))")];
    let found = apply(&around, |layer| layer.clip(rect([0., 0., 1., 2.])));
    assert_eq!(found, [parse("POLYGON ((0 0, 0 2, 1 2, 1 0, 0 0))")]);
    assert!(are_alike(&apply(&found, |layer| layer.clip(open_to_the_east))[0], &found[0], 0.0));
}

#[test]
fn a_rectangle_with_no_area_is_an_error() {
    let layer = Layer::upload(device(), &[parse("POINT (0 0)")]).unwrap();
    for window in [[0., 0., 0., 1.], [0., 0., 1., f64::NAN]] {
        assert!(matches!(layer.clip(rect(window)), Err(Error::Argument(_))));
    }
}
