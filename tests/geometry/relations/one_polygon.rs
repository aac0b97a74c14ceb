//! Many points against one polygon, which takes another way than a few do.

use flatcl_geo::{Error, GeometryBuilder, Layer, Predicate};
use flatcl_tests::device;
use geo_types::{Geometry, MultiPoint, Point, Rect, wkt};

use super::{Lattice, by_geos, holds, in_geos};

/// Every half step of a lattice of 6, and a margin.
fn places() -> Vec<Geometry> {
    let half = |n: i32| f64::from(n - 1) / 2.0;
    (0..15 * 15).map(|n| Point::new(half(n % 15), half(n / 15)).into()).collect()
}

fn repeated<V: Clone>(rows: &[V]) -> Vec<V> {
    rows.iter().cycle().take(rows.len() * 50).cloned().collect()
}

#[test]
fn each_predicate_is_as_in_geos_from_either_side() {
    let (mut lattice, places) = (Lattice::new(11, 6), places());
    let (many, in_geos_too) = (repeated(&places), Vec::from_iter(places.iter().map(in_geos)));
    for one in (0..24).map(|_| [lattice.single()]) {
        for predicate in Predicate::ALL {
            let other = in_geos(&one[0]);
            let expected = in_geos_too.iter().map(|place| by_geos(place, predicate, &other));
            let expected = repeated(&Vec::from_iter(expected));
            assert!(holds(&many[..], predicate, &one) == expected, "{predicate} {one:?}");
            assert!(
                holds(&one[..], predicate.converse(), &many) == expected,
                "{predicate} {one:?}"
            );
        }
    }
}

#[test]
fn an_invalid_polygon_gives_many_points_what_it_gives_few() {
    let (places, many) = (places(), repeated(&places()));
    for one in [
        wkt!(MULTIPOLYGON(((0. 0., 6. 6., 6. 0., 0. 6., 0. 0.)))),
        wkt!(MULTIPOLYGON(((0. 0., 4. 0., 4. 4., 0. 4., 0. 0.)), ((2. 0., 6. 0., 6. 4., 2. 4., 2. 0.)))),
        wkt!(MULTIPOLYGON(((1. 1., 5. 5., 1. 1.)), ((2. 4., 2. 4., 2. 4.)))),
    ] {
        let one = [Geometry::from(one)];
        for predicate in Predicate::ALL {
            let few = holds(&places[..], predicate, &one);
            assert!(holds(&many[..], predicate, &one) == repeated(&few), "{predicate} {one:?}");
        }
    }
}

#[test]
fn nulls_empties_and_bad_rows_among_many_points_are_as_among_few() {
    let square = Layer::upload(device(), &[Rect::new((0., 0.), (2., 2.))]).unwrap();
    let disjoint_with = |last: Geometry| {
        let mut rows = GeometryBuilder::new();
        (0..20_000).for_each(|_| rows.push(&Point::new(1., 1.)).unwrap());
        rows.push_null();
        rows.push(&MultiPoint::<f64>(vec![])).and_then(|()| rows.push(&last))?;
        let verdicts =
            Layer::upload(device(), &rows.finish()?)?.satisfies(Predicate::Disjoint, &square);
        Ok(verdicts?.to_vec()?.split_off(19_999))
    };
    assert_eq!(disjoint_with(Point::new(3., 3.).into()), Ok(vec![false, false, true, true]));
    assert_eq!(
        disjoint_with(wkt!(MULTIPOINT(3. 3., 1. 1.)).into()),
        Ok(vec![false, false, true, false])
    );
    assert_eq!(
        disjoint_with(Point::new(f64::NAN, 3.).into()),
        Err(Error::NotFinite { row: 20_002 })
    );
}
