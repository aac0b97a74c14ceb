//! Rows on their way to a device and back.

use flatcl_geo::{Layer, Metric, stream, stream_pairs};
use flatcl_tests::device;
use geo_types::{Geometry, Line, Rect};
use wkt::Wkt;

#[test]
fn rings_that_are_left_open_are_closed_wherever_they_are() {
    let parse = |text: &str| text.parse::<Wkt>().unwrap();
    let closed = parse("POLYGON ((0 0, 4 0, 0 3, 0 0))");
    let open = parse("GEOMETRYCOLLECTION (MULTIPOLYGON (((0 0, 8 0, 0 6), (1 1, 1 4, 5 1))))");
    for (len, place) in [(1, 0), (3, 1), (100_000, 77_777)] {
        let (mut rows, mut expected) = (vec![closed.clone(); len], vec![12.0; len]);
        (rows[place], expected[place]) = (open.clone(), 36.0);
        assert!(stream(device(), &rows, Layer::length).unwrap() == expected);
        let layer = Layer::upload(device(), &rows).unwrap();
        assert!(layer.length().unwrap().to_vec().unwrap() == expected);
    }
}

#[test]
fn results_of_many_chunks_keep_their_rows() {
    let rows = Vec::from_iter((0..400_000).map(|n| Rect::new((0., 0.), (1., f64::from(n) + 1.))));
    let bounds = stream(device(), &rows, Layer::bounds).unwrap();
    assert!(bounds.into_iter().eq(rows.iter().copied().map(Some)));
    let middles = stream(device(), &rows, Layer::centroid).unwrap();
    assert!(
        middles.into_iter().eq(rows.iter().map(|it| Some(Geometry::Point(it.center().into()))))
    );
}

#[test]
fn pairs_whose_results_the_host_cannot_hold_are_an_error() {
    let small = flatcl::Device::best().unwrap();
    small.set_memory_budget(200 << 20);
    let rows = vec![Line::new((0., 0.), (2e6, 0.)); 1_000_000];
    let refused = stream_pairs(&small, &rows, &rows, |a, _| a.densify(1.0, Metric::Planar));
    assert!(refused.unwrap_err().to_string().contains("more memory than the host has"));
}
