//! Predicates, matrices, distances and joins between geometries of any types.

mod arrangement;
mod cases;
mod crowded;
mod distances;
mod joins;
mod lattice;
mod matrices;
mod one_polygon;
mod real;

use flatcl_geo::{Input, Layer, Metric, Predicate, stream_pairs};
use flatcl_tests::device;
use geo_types::Geometry;
pub use lattice::Lattice;

pub fn in_geos(geometry: &Geometry) -> geos::Geometry {
    geometry.try_into().unwrap()
}

fn matrices<I: Input + ?Sized>(a: &I, b: &I) -> Vec<String> {
    let matrices = stream_pairs(device(), a, b, Layer::relate).unwrap();
    matrices.into_iter().map(|matrix| matrix.unwrap().to_string()).collect()
}

fn holds<I: Input + ?Sized>(a: &I, predicate: Predicate, b: &I) -> Vec<bool> {
    stream_pairs(device(), a, b, |a, b| a.satisfies(predicate, b)).unwrap()
}

fn distances(a: &[Geometry], b: &[Geometry]) -> Vec<f64> {
    stream_pairs(device(), a, b, |a, b| a.distance(b, Metric::Planar)).unwrap()
}

fn are_within(a: &[Geometry], distance: f64, b: &[Geometry]) -> Vec<bool> {
    stream_pairs(device(), a, b, |a, b| a.is_within_distance(b, distance, Metric::Planar)).unwrap()
}

fn by_geos(a: &geos::Geometry, predicate: Predicate, b: &geos::Geometry) -> bool {
    use geos::Geom;
    let holds = match predicate {
        Predicate::Intersects => a.intersects(b),
        Predicate::Disjoint => a.disjoint(b),
        Predicate::Contains => a.contains(b),
        Predicate::Within => a.within(b),
        Predicate::Covers => a.covers(b),
        Predicate::CoveredBy => a.covered_by(b),
        Predicate::Touches => a.touches(b),
        Predicate::Crosses => a.crosses(b),
        Predicate::Overlaps => a.overlaps(b),
        Predicate::Equals => a.equals(b),
    };
    holds.unwrap()
}
