use flatcl_geo::Layer;
use flatcl_tests::{cases::parse, data, device, points};
use geos::Geom;

use super::compare::{apply, are_alike, in_geos};

#[test]
fn what_crosses_is_split_and_the_rest_is_left() {
    let cases = [
        ("MULTIPOINT (190 0, -180 5)", "MULTIPOINT (-170 0, -180 5)"),
        ("LINESTRING (170 0, -180 10)", "LINESTRING (170 0, 180 10)"),
        ("LINESTRING (170 0, 190 10)", "MULTILINESTRING ((170 0, 180 5), (-180 5, -170 10))"),
        (
            "LINESTRING (-170 0, 170 2, 0 4, -170 6, 170 8)",
            "MULTILINESTRING ((-170 0, -180 1), (180 1, 170 2, 0 4, -170 6, -180 7), (180 7, 170 8))",
        ),
        (
            "POLYGON ((170 0, -170 0, -170 9, 170 9, 170 0), (179 1, 179 2, -179 2, -179 1, 179 1), \
             (-175 1, -175 2, -174 2, -175 1))",
            "MULTIPOLYGON (((170 0, 180 0, 180 1, 179 1, 179 2, 180 2, 180 9, 170 9, 170 0)), \
             ((-180 0, -170 0, -170 9, -180 9, -180 2, -179 2, -179 1, -180 1, -180 0), \
             (-175 1, -175 2, -174 2, -175 1)))",
        ),
        (
            "POLYGON ((170 0, 180 0, -180 0, -170 0, -170 9, 170 9, 170 0))",
            "MULTIPOLYGON (((170 0, 180 0, 180 9, 170 9, 170 0)), \
             ((-180 0, -170 0, -170 9, -180 9, -180 0)))",
        ),
        (
            "POLYGON ((0 -70, 120 -70, -120 -80, 0 -70))",
            "POLYGON ((0 -70, 120 -70, 180 -75, 180 -90, -180 -90, -180 -75, -120 -80, 0 -70))",
        ),
        (
            "POLYGON ((0 -10, 120 -10, -120 -10, 0 -10), (0 40, -120 40, 120 40, 0 40))",
            "POLYGON ((0 -10, 120 -10, 180 -10, 180 40, 120 40, 0 40, -120 40, -180 40, -180 -10, \
             -120 -10, 0 -10))",
        ),
        ("MULTIPOLYGON (((0 0, 1 0, 1 1, 0 0)))", ""),
        ("GEOMETRYCOLLECTION (MULTIPOINT (0 0, 1 1), POINT (2 2))", ""),
        ("POLYGON ((-180 -60, 180 -60, 180 60, -180 60, -180 -60))", ""),
        ("POLYGON ((170 0, 180.00000000000006 0, 175 5, 170 0))", ""),
    ];
    let rows = cases.map(|(text, _)| parse(text));
    for ((text, expected), found) in cases.iter().zip(apply(&rows, Layer::split_antimeridian)) {
        let expected = parse(if expected.is_empty() { text } else { expected });
        assert!(are_alike(&found, &expected, 0.0), "{text} gives {found:?}");
    }
}

#[test]
fn countries_turned_over_the_antimeridian_stay_valid_and_keep_their_area() {
    let Some(mut rows) = data::real("countries") else { return };
    // Parts that were split at 180° would share an edge after the turn.
    rows.retain(|row| points::edges(std::slice::from_ref(row)).iter().all(|it| it.start.x < 179.9));
    rows.retain(|row| in_geos(row).is_valid().unwrap());
    assert!(apply(&rows, Layer::split_antimeridian) == rows);
    for turn in [165.0, 275.0] {
        let found = apply(&rows, |it| it.affine([1., 0., 0., 1., turn, 0.])?.split_antimeridian());
        Layer::upload(device(), &found).unwrap().check_lon_lat().unwrap();
        for (row, found) in rows.iter().map(in_geos).zip(found.iter().map(in_geos)) {
            assert!(found.is_valid().unwrap(), "{}", found.is_valid_reason().unwrap());
            assert!((found.area().unwrap() - row.area().unwrap()).abs() < 1e-9);
        }
    }
}

#[test]
fn a_house_that_reaches_a_few_metres_past_180_keeps_its_area() {
    let rows = [
        "POLYGON ((179.99997 0, 180.00015 0, 180.00015 0.0001, 179.99997 0))",
        "POLYGON ((179.9999 0, 180.00005 0, 180.0003 0, 180.0003 0.0003, 179.9999 0.0003, 179.9999 0), \
         (179.99995 0.0001, 180.00008 0.0001, 180.00008 0.0002, 179.99995 0.0001))",
    ]
    .map(parse);
    for (row, found) in rows.iter().zip(apply(&rows, Layer::split_antimeridian)) {
        let (area, found) = (in_geos(row).area().unwrap(), in_geos(&found));
        assert!(found.is_valid().unwrap() && found.get_num_geometries().unwrap() == 2);
        assert!((found.area().unwrap() / area - 1.0).abs() < 1e-6, "{row:?}");
    }
}

#[test]
fn a_latitude_past_a_pole_is_an_error() {
    let layer = Layer::upload(device(), &["POINT (0 0)", "POINT (0 91)"].map(parse)).unwrap();
    assert_eq!(layer.split_antimeridian().unwrap_err().row(), Some(1));
}
