//! Joins, against the same question asked of all pairs.

use flatcl_geo::{Error, Exclude, Index, Layer, Metric, Nearest, Neighbour, Pair, Predicate};
use flatcl_tests::cases::parse;
use flatcl_tests::{device, oclgrind};
use geo::MapCoords;
use geo_types::{Coord, Geometry, Point, Rect};

use super::lattice::Lattice;
use super::{distances, holds};

/// Spread out, so that the tree has something to leave out.
fn column(seed: u64, rows: usize) -> Vec<Geometry> {
    let place = |(row, it): (usize, &Geometry)| {
        it.map_coords(|p| p + Coord::from(((row % 4 * 3) as f64, (row % 3 * 4) as f64)))
    };
    let made = Lattice::new(seed, 3).column(rows, Lattice::any);
    let mut column: Vec<_> = made.iter().enumerate().map(place).collect();
    column.extend([parse("POLYGON EMPTY"), column[0].clone(), column[0].clone()]);
    column
}

fn index(rows: &[Geometry]) -> Index {
    Layer::upload(device(), rows).unwrap().index().unwrap()
}

fn all_pairs(left: &[Geometry], right: &[Geometry]) -> (Vec<Pair>, Vec<Geometry>, Vec<Geometry>) {
    let pairs = (0..left.len() as u32)
        .flat_map(|left| (0..right.len() as u32).map(move |right| Pair { left, right }));
    pairs.map(|it| (it, left[it.left as usize].clone(), right[it.right as usize].clone())).collect()
}

fn counts(rights: impl Iterator<Item = u32>, rows: usize) -> Vec<u64> {
    let mut counts = vec![0; rows];
    rights.for_each(|right| counts[right as usize] += 1);
    counts
}

fn all_neighbours(left: &[Geometry], right: &[Geometry]) -> Vec<Neighbour> {
    let (pairs, a, b) = all_pairs(left, right);
    let each = pairs.iter().zip(distances(&a, &b)).filter(|(_, distance)| !distance.is_nan());
    each.map(|(&Pair { left, right }, distance)| Neighbour { left, right, distance }).collect()
}

#[test]
fn a_join_is_the_predicate_over_all_pairs() {
    let right = [column(2, 130), column(1, 20)].concat();
    let polygons =
        right.iter().filter(|it| matches!(it, Geometry::Polygon(_) | Geometry::MultiPolygon(_)));
    let points =
        (0..oclgrind::scaled(169)).map(|i| Point::new((i % 13) as f64, (i / 13) as f64).into());
    for (left, right) in
        [(column(1, 100), right.clone()), (points.collect(), polygons.cloned().collect())]
    {
        let (index, (pairs, a, b)) = (index(&right), all_pairs(&left, &right));
        let resident = Layer::upload(device(), &left).unwrap();
        for predicate in Predicate::ALL.into_iter().filter(|it| *it != Predicate::Disjoint) {
            // Two empty geometries are equal, but in a join an empty one matches nothing.
            let is_empty = |row: usize| a[row] == parse("POLYGON EMPTY");
            let verdicts = holds(&a, predicate, &b);
            let expected: Vec<_> = (0..pairs.len())
                .filter(|row| verdicts[*row] && !is_empty(*row))
                .map(|row| pairs[row])
                .collect();
            assert_eq!(index.join(&left, predicate).unwrap(), expected, "{predicate}");
            assert_eq!(index.join(&resident, predicate).unwrap(), expected, "{predicate}");
            assert_eq!(
                index.count(&left, predicate).unwrap(),
                counts(expected.iter().map(|it| it.right), right.len())
            );
        }
    }
}

#[test]
fn a_join_within_a_distance_is_the_distance_over_all_pairs() {
    let (left, right) = (column(3, 100), column(4, 150));
    let (index, all) = (index(&right), all_neighbours(&left, &right));
    for bound in [0.0, 1.0, 2.5, f64::INFINITY] {
        let expected: Vec<_> = all.iter().filter(|it| it.distance <= bound).copied().collect();
        assert_eq!(index.join_within(&left, bound, Metric::Planar).unwrap(), expected);
        let counted = index.count_within(&left, bound, Metric::Planar).unwrap();
        assert_eq!(counted, counts(expected.iter().map(|it| it.right), right.len()));
    }
}

#[test]
fn the_nearest_are_the_first_of_all_pairs_by_distance_and_row() {
    let points = (0..oclgrind::scaled(90))
        .map(|i| Point::new((i * 7 % 23) as f64, (i * 5 % 19) as f64).into());
    let rows: Vec<_> = column(5, 40).into_iter().chain(points).collect();
    let (index, all) = (index(&rows), all_neighbours(&rows, &rows));
    let equal = index.join(&rows, Predicate::Equals).unwrap();
    for (k, all_ties, max_distance, exclude) in [
        (1, false, None, Exclude::Nothing),
        (1, true, None, Exclude::SameRow { first_left: 0 }),
        (1, true, Some(1.0), Exclude::Equal),
        (3, false, Some(2.0), Exclude::SameRow { first_left: 0 }),
        (7, true, None, Exclude::Nothing),
        (usize::MAX, false, None, Exclude::Equal),
    ] {
        let counts = |&&Neighbour { left, right, distance }: &&Neighbour| match exclude {
            _ if max_distance.is_some_and(|most| distance > most) => false,
            Exclude::Nothing => true,
            Exclude::SameRow { .. } => left != right,
            Exclude::Equal => equal.binary_search(&Pair { left, right }).is_err(),
        };
        let expected = all.chunk_by(|a, b| a.left == b.left).flat_map(|row| {
            let mut row: Vec<_> = row.iter().filter(counts).copied().collect();
            row.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            let last = row.get(k - 1).map_or(f64::INFINITY, |it| it.distance);
            row.truncate(if all_ties { row.partition_point(|it| it.distance <= last) } else { k });
            row.sort_by_key(|it| it.right);
            row
        });
        let wanted = Nearest { k, all_ties, max_distance, exclude, metric: Metric::Planar };
        assert_eq!(
            index.nearest(&rows, wanted).unwrap(),
            expected.collect::<Vec<_>>(),
            "{wanted:?}"
        );
    }
}

#[test]
fn polygons_joined_to_many_indexed_points_give_the_same_pairs_turned_round() {
    let polygons = Lattice::new(8, 9).column(120, Lattice::single).into_iter();
    let mut polygons: Vec<_> = polygons.filter(|it| matches!(it, Geometry::Polygon(_))).collect();
    let point = |i: u32| Point::new(f64::from(i % 110) / 8.0, f64::from(i / 110) / 8.0).into();
    let mut points: Vec<Geometry> = (0..12_000).map(point).collect();
    for predicate in [Predicate::Contains, Predicate::Covers, Predicate::Touches, Predicate::Within]
    {
        let turned = index(&polygons).join(&points, predicate.converse()).unwrap();
        let mut expected: Vec<_> =
            turned.iter().map(|it| Pair { left: it.right, right: it.left }).collect();
        expected.sort();
        assert_eq!(expected.is_empty(), predicate == Predicate::Within);
        assert!(index(&points).join(&polygons, predicate).unwrap() == expected, "{predicate}");
    }
    points[9] = Point::new(f64::INFINITY, 0.0).into();
    let in_right = Error::Right(Box::new(Error::NotFinite { row: 9 }));
    assert_eq!(index(&points).join(&polygons, Predicate::Covers), Err(in_right));
    polygons[3] = Rect::new((0., 0.), (f64::INFINITY, 1.)).into();
    assert_eq!(
        index(&points[10..]).join(&polygons, Predicate::Covers),
        Err(Error::NotFinite { row: 3 })
    );
}

fn squares(rows: u32) -> Vec<Geometry> {
    let corner = |row: u32| Coord::from((f64::from(row % 1000), f64::from(row / 1000)));
    (0..rows).map(|row| Rect::new(corner(row), corner(row) + (0.5, 0.5).into()).into()).collect()
}

#[test]
fn one_huge_polygon_among_a_million_small_ones_meets_them_all() {
    let mut rows = squares(1_000_000);
    rows[500_000] = Rect::new((-1., -1.), (1001., 1001.)).into();
    let pairs = index(&rows).join(&rows, Predicate::Intersects).unwrap();
    assert_eq!(pairs.len(), 3 * 999_999 + 1);
    assert!(pairs.is_sorted_by(|a, b| a < b));
    assert!(
        pairs.iter().all(|it| it.left == it.right || it.left == 500_000 || it.right == 500_000)
    );
}

#[test]
fn a_join_where_everything_matches_is_done_in_pieces() {
    let (left, right) = (vec![Point::new(1., 1.); 3000], vec![Point::new(1., 1.).into(); 3000]);
    assert_eq!(index(&right).count(&left, Predicate::Intersects).unwrap(), [3000; 3000]);
}

#[test]
fn of_very_many_rows_at_one_point_the_lowest_are_the_nearest() {
    let stacked: Vec<_> =
        (0..300_000).map(|row| Point::new(f64::from(row % 3), 0.).into()).collect();
    let around = |i: u32| {
        Point::new(f64::from(i % 3) + f64::from(i % 7) / 20. - 0.15, f64::from(i % 5) - 2.)
    };
    let left: Vec<_> = (0..100_000).map(around).collect();
    let found = index(&stacked).nearest(&left, Nearest { k: 2, ..Nearest::default() }).unwrap();
    let expected = (0..100_000).flat_map(|left| [(left, left % 3), (left, left % 3 + 3)]);
    assert!(found.iter().map(|it| (it.left, it.right)).eq(expected));
}

#[test]
fn joins_of_no_rows_are_empty_and_bad_arguments_are_refused() {
    let (some, none) = (squares(3), Vec::<Geometry>::new());
    for (left, right) in [(&some, &none), (&none, &some)] {
        let index = index(right);
        assert_eq!(index.join(left, Predicate::Touches).unwrap(), []);
        assert_eq!(index.join_within(left, 1.0, Metric::Planar).unwrap(), []);
        assert_eq!(index.nearest(left, Nearest::default()).unwrap(), []);
        assert!(index.join(left, Predicate::Disjoint).is_err());
        assert!(index.count_within(left, -1.0, Metric::Planar).is_err());
        assert!(index.nearest(left, Nearest { k: 0, ..Nearest::default() }).is_err());
    }
}

#[test]
fn a_first_join_of_many_points_takes_any_layer_and_blames_a_bad_one() {
    let points: Vec<_> = (0..20_000).map(|i| Point::new(f64::from(i % 4), 0.25)).collect();
    let line = geo_types::Line::new((2., 0.), (2., 1.)).into();
    assert_eq!(
        index(&[squares(1), vec![line]].concat()).count(&points, Predicate::Intersects).unwrap(),
        [5000; 2]
    );

    let bad = [squares(2), vec![Rect::new((0., 0.), (f64::INFINITY, 1.)).into()]].concat();
    let in_right = Error::Right(Box::new(Error::NotFinite { row: 2 }));
    assert_eq!(index(&bad).join(&points, Predicate::Within), Err(in_right.clone()));
    assert_eq!(index(&bad).nearest(&points, Nearest::default()), Err(in_right));
}
