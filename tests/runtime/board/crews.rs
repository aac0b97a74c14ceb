//! The board counts as a GPU, so work-groups share its large rows, in its kilobyte of local memory.

use flatcl::Device;
use flatcl_geo::{Layer, Metric, stream};
use geo_types::{Geometry, LineString, MultiPoint, Polygon};

use super::on_board;

#[test]
fn a_zigzag_keeps_its_corners_and_loses_the_middles_of_its_edges() {
    let corner = |n: i16| (f32::from(2 * n), f32::from((1 - n % 2 * 2) * 2 * (2000 - n)));
    let at = |n: i16| {
        let (a, b) = (corner(n / 2), corner((n + 1) / 2));
        ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0)
    };
    on_board(&[], || {
        let rows: [LineString<f32>; 1] = [(0..=3000).map(at).collect()];
        let simplify = |layer: &Layer<f32>| layer.douglas_peucker(0.1, Metric::Planar);
        let expected = Geometry::LineString((0..=1500).map(corner).collect());
        assert!(stream(&Device::best().unwrap(), &rows, simplify).unwrap() == [Some(expected)]);
    });
}

#[test]
fn the_hull_of_a_parabola_has_all_its_points_and_none_from_within() {
    let at = |n: i32, lift: i32| (n as f32, (n * n + lift) as f32);
    on_board(&[], || {
        let shuffled = (0..3001).map(|n| n * 1234 % 3001 - 1500);
        let points = shuffled.flat_map(|n| [at(n, 0), at(n / 2, 7)]);
        let rows = [MultiPoint::from_iter(points)];
        let ring = (-1500..=0).rev().chain((0..=1500).rev()).map(|n| at(n, 0)).collect();
        let expected = Geometry::Polygon(Polygon::new(ring, Vec::new()));
        let found = stream(&Device::best().unwrap(), &rows, Layer::convex_hull).unwrap();
        assert!(found == [Some(expected)]);
    });
}
