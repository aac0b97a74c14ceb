//! Rows of very many parts or holes in no order, against the same parts taken one at a time.

use flatcl_geo::{Layer, Metric, Nearest, Pair, Predicate, stream_pairs};
use flatcl_tests::{crowds, device, oclgrind};
use geo::{BoundingRect, Distance, Euclidean};
use geo_types::{
    Coord, Geometry, GeometryCollection, Line, LineString, MultiLineString, MultiPoint, Point, Rect,
};
use geos::Geom;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::{by_geos, distances, in_geos, matrices};

/// One row of each kind, over the same ground.
fn crowded(rings: usize) -> Vec<Geometry> {
    let islands = crowds::archipelago(rings);
    let shores: MultiLineString = islands.iter().map(|it| it.exterior().clone()).collect();
    let capes: MultiPoint = shores.iter().map(|it| Point(it[0])).collect();
    vec![crowds::sieve(rings).into(), islands.into(), shores.into(), capes.into()]
}

/// Points, lines and squares of many sizes, all over `ground`.
fn probes(ground: &Geometry, count: usize) -> Vec<Geometry> {
    let (mut rng, side) = (SmallRng::seed_from_u64(3), ground.bounding_rect().unwrap().width());
    let probe = |n: usize| {
        let from = Coord::from([(); 2].map(|()| rng.random_range(-5.0..side + 5.0)));
        let to = from + Coord::from((n as f64).sin_cos()) * rng.random_range(0.1..4.0_f64).powi(2);
        match n % 3 {
            0 => Point(from).into(),
            1 => LineString::from(vec![from, to]).into(),
            _ => Rect::new(from, to + (0.01, 0.01).into()).to_polygon().into(),
        }
    };
    (0..count).map(probe).collect()
}

fn join(left: &[Geometry], predicate: Predicate, right: &[Geometry]) -> Vec<Pair> {
    Layer::upload(device(), right).unwrap().index().unwrap().join(left, predicate).unwrap()
}

#[test]
fn crowded_rows_relate_and_are_as_far_away_as_in_geos() {
    let rows = crowded(520);
    let probes = probes(&rows[0], oclgrind::scaled(40));
    for row in rows.chunks(1).take(oclgrind::scaled(rows.len())) {
        let (theirs, found) = (in_geos(&row[0]), matrices(&probes[..], row));
        for ((probe, matrix), distance) in probes.iter().zip(found).zip(distances(&probes, row)) {
            assert_eq!(matrix, in_geos(probe).relate(&theirs).unwrap(), "{probe:?}");
            assert!(
                (distance - in_geos(probe).distance(&theirs).unwrap()).abs() < 1e-9,
                "{probe:?}"
            );
        }
    }
}

#[test]
fn crowded_rows_have_the_hausdorff_distance_of_geos() {
    let [holes, islands]: [[Geometry; 1]; 2] =
        [crowds::sieve(520).into(), crowds::archipelago(600).into()].map(|it| [it]);
    let found = stream_pairs(device(), &holes, &islands, |a, b| a.hausdorff(b, Metric::Planar));
    let expected = in_geos(&holes[0]).hausdorff_distance(&in_geos(&islands[0])).unwrap();
    assert!((found.unwrap()[0] - expected).abs() < 1e-9);
}

#[test]
fn joins_to_crowded_rows_are_those_of_geos_from_either_side() {
    let rows = crowded(40);
    let probes = probes(&rows[0], 150);
    let [small, large] = [&probes, &rows].map(|it| Vec::from_iter(it.iter().map(in_geos)));
    for predicate in Predicate::ALL.into_iter().filter(|it| *it != Predicate::Disjoint) {
        let all = (0..150).flat_map(|left| (0..4).map(move |right| Pair { left, right }));
        let holds =
            |it: &Pair| by_geos(&small[it.left as usize], predicate, &large[it.right as usize]);
        let mut expected: Vec<_> = all.filter(holds).collect();
        assert_eq!(join(&probes, predicate, &rows), expected, "{predicate}");
        expected.iter_mut().for_each(|it| (it.left, it.right) = (it.right, it.left));
        expected.sort();
        assert_eq!(join(&rows, predicate.converse(), &probes), expected, "{predicate}");
    }
}

#[test]
fn a_crowded_collection_meets_what_any_of_its_members_meets() {
    // The sieve covers some of each island, so their rings must not be counted together.
    let mut members: Vec<Geometry> =
        crowds::archipelago(3000).into_iter().map(Into::into).collect();
    members.insert(1000, crowds::sieve(1500).into());
    members.insert(2000, Line::new((-9., -4.), (600., -4.)).into());
    let whole = [Geometry::GeometryCollection(GeometryCollection(members.clone()))];
    let (probes, index) =
        (probes(&whole[0], 12_000), Layer::upload(device(), &whole).unwrap().index().unwrap());

    let mut met: Vec<_> =
        join(&probes, Predicate::Intersects, &members).iter().map(|it| it.left).collect();
    met.dedup();
    assert!((6000..11_000).contains(&met.len()));
    assert!(index.join(&probes, Predicate::Intersects).unwrap().iter().map(|it| it.left).eq(met));

    let nearest = index.nearest(&probes, Nearest::default()).unwrap();
    for found in nearest.iter().step_by(500) {
        let each = members.iter().map(|it| Euclidean.distance(it, &probes[found.left as usize]));
        assert!((found.distance - each.fold(f64::MAX, f64::min)).abs() < 1e-9, "{found:?}");
    }
    let near: Vec<_> = nearest.into_iter().filter(|it| it.distance <= 0.7).collect();
    assert!(index.join_within(&probes, 0.7, Metric::Planar).unwrap() == near);
}
