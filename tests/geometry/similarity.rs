//! The Hausdorff distance against GEOS, and the Fréchet distance against its definition.

use flatcl_geo::{Error, GeometryBuilder, Input, Layer, Metric, stream_pairs};
use flatcl_tests::cases::parse;
use flatcl_tests::{data, device};
use geo_types::{Coord, Geometry, LineString, MultiPoint, Polygon};
use geos::Geom;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::geodesic::{assert_metres, metres};

fn hausdorff<I: Input + ?Sized>(a: &I, b: &I, metric: Metric) -> Vec<I::Real> {
    stream_pairs(device(), a, b, |a, b| a.hausdorff(b, metric)).unwrap()
}

fn frechet<I: Input + ?Sized>(a: &I, b: &I, metric: Metric) -> Vec<I::Real> {
    stream_pairs(device(), a, b, |a, b| a.frechet(b, metric)).unwrap()
}

/// Eiter and Mannila's table, a row at a time.
fn by_table(a: &LineString, b: &LineString, distance: fn(Coord, Coord) -> f64) -> f64 {
    let mut above = vec![f64::INFINITY; b.0.len() + 1];
    above[0] = 0.0;
    for p in a {
        let mut row = vec![f64::INFINITY];
        for (j, q) in b.coords().enumerate() {
            row.push(distance(*p, *q).max(above[j].min(above[j + 1]).min(row[j])));
        }
        above = row;
    }
    above[b.0.len()]
}

fn on_plane(p: Coord, q: Coord) -> f64 {
    ((p.x - q.x).powi(2) + (p.y - q.y).powi(2)).sqrt()
}

/// A line that drifts ten units east at an uneven pace, and strays from its course by `astray`.
fn drift(rng: &mut SmallRng, len: usize, astray: f64) -> LineString {
    let pace = rng.random_range(0.7..1.4);
    let mut vertex = |i| {
        let x = 10.0 * (i as f64 / len as f64).powf(pace);
        (x + astray * rng.random::<f64>(), x.sin() + astray * rng.random::<f64>())
    };
    (0..len).map(&mut vertex).collect()
}

fn assert_hausdorff_as_geos(a: &[Geometry], b: &[Geometry]) {
    for (row, ours) in hausdorff(a, b, Metric::Planar).into_iter().enumerate() {
        let [p, q] = [&a[row], &b[row % b.len()]].map(|it| geos::Geometry::try_from(it).unwrap());
        let theirs = p.hausdorff_distance(&q).unwrap();
        assert!((ours - theirs).abs() <= 1e-11 * (1.0 + theirs), "row {row}: {ours}, not {theirs}");
    }
}

#[test]
fn hausdorff_agrees_with_geos_on_a_small_grid() {
    let rng = &mut SmallRng::seed_from_u64(7);
    let member = |rng: &mut SmallRng| -> Geometry {
        let len = [3, 5, 90][rng.random_range(0..3)];
        let coords = (0..len).map(|_| [(); 2].map(|()| f64::from(rng.random_range(0..12))));
        let line: LineString = coords.collect();
        match rng.random_range(0..4) {
            0 => line.points().next().unwrap().into(),
            1 => line.points().collect::<MultiPoint>().into(),
            2 => line.into(),
            _ => Polygon::new(line, vec![]).into(),
        }
    };
    let mut any = |row| match row % 3 {
        0 => Geometry::GeometryCollection((0..3).map(|_| member(rng)).collect()),
        _ => member(rng),
    };
    let rows: Vec<_> = (0..2000).map(&mut any).collect();
    assert_hausdorff_as_geos(&rows[..1000], &rows[1000..]);
    assert_hausdorff_as_geos(&rows[..200], &rows[..1]);
}

#[test]
fn hausdorff_agrees_with_geos_on_neighbouring_tracts() {
    let Some(tracts) = data::real("nyc_census_tracts") else { return };
    assert_hausdorff_as_geos(&tracts[1..], &tracts[..tracts.len() - 1]);
    assert!(hausdorff(&tracts, &tracts, Metric::Planar).iter().all(|distance| *distance == 0.0));
}

#[test]
fn hausdorff_takes_rings_of_190000_vertices() {
    let circle = |radius: f64| {
        let angles = (0..190_000).map(|i| f64::from(i) * std::f64::consts::TAU / 190_000.0);
        [Polygon::new(angles.map(|it| (radius * it.cos(), radius * it.sin())).collect(), vec![])]
    };
    let distance = hausdorff(&circle(1.0), &circle(1.001), Metric::Planar)[0];
    assert!((distance - 0.001).abs() < 1e-9, "{distance}");
}

#[test]
fn frechet_is_the_whole_table_wherever_tiles_cut_it() {
    let rng = &mut SmallRng::seed_from_u64(7);
    let lens = [1, 2, 7, 63, 64, 65, 128, 129, 300, 700];
    let sizes = lens.iter().flat_map(|n| lens.map(|m| (*n, m))).chain([(1, 9000), (40_000, 70)]);
    let (mut a, mut b) = (Vec::new(), Vec::new());
    for (n, m) in sizes {
        for astray in [0.01, 1.0, 100.0] {
            a.push(drift(rng, n, astray));
            b.push(drift(rng, m, astray));
        }
    }
    for (row, ours) in frechet(&a, &b, Metric::Planar).into_iter().enumerate() {
        assert_eq!(ours, by_table(&a[row], &b[row], on_plane), "row {row}");
    }
}

#[test]
fn crews_hand_on_the_cells_of_a_table() {
    let rng = &mut SmallRng::seed_from_u64(7);
    let a: LineString = drift(rng, 260, 0.01);
    let b: LineString = a.coords().map(|p| (p.x + 0.1 * rng.random::<f64>(), p.y)).collect();
    let expected = by_table(&a, &b, on_plane);
    assert_eq!(frechet(&[a], &[b], Metric::Planar), [expected]);
}

#[test]
fn on_the_ellipsoid_both_are_in_metres() {
    let rng = &mut SmallRng::seed_from_u64(7);
    let mut line = |row: usize| -> LineString {
        let (len, scale) =
            (rng.random_range(1..[9, 9, 140][row % 3]), [1e-4, 0.1, 6.0][row / 3 % 3]);
        // Points, so that those on both sides of the antimeridian need no edge across it.
        let place = |p: Coord| ((p.x - 5.0) * scale + 360.0) % 360.0 - 180.0;
        drift(rng, len, 1.0).coords().map(|p| (place(*p), 70.0 + p.y * scale)).collect()
    };
    let [a, b]: [Vec<_>; 2] = [(); 2].map(|()| (0..45).map(&mut line).collect());
    let [p, q]: [Vec<MultiPoint>; 2] =
        [&a, &b].map(|lines| lines.iter().map(|line| line.points().collect()).collect());
    let furthest = |from: &LineString, to: &LineString| {
        let nearest = |p: &Coord| to.coords().map(|q| metres(*p, *q)).fold(f64::INFINITY, f64::min);
        from.coords().map(nearest).fold(0.0, f64::max)
    };
    let (leashes, gaps) = (frechet(&p, &q, Metric::Geodesic), hausdorff(&p, &q, Metric::Geodesic));
    for (row, (a, b)) in a.iter().zip(&b).enumerate() {
        assert_metres(leashes[row], by_table(a, b, metres), row);
        assert_metres(gaps[row], furthest(a, b).max(furthest(b, a)), row);
    }
    let [road, detour] =
        ["LINESTRING (0 60, 20 60)", "LINESTRING (0 60, 7 61, 20 60)"].map(|text| [parse(text)]);
    let aside = metres((7., 60.).into(), (7., 61.).into());
    assert_metres(hausdorff(&road, &detour, Metric::Geodesic)[0], aside, "a detour");
}

#[test]
fn nulls_and_empties_give_nan_and_bad_input_an_error() {
    let mut builder = GeometryBuilder::<f32>::new();
    builder.push_null();
    builder.push(&LineString::empty()).unwrap();
    builder.push(&LineString::from(vec![(3., 4.), (1., 1.)])).unwrap();
    let rows = Layer::upload(device(), &builder.finish().unwrap()).unwrap();
    let points = |xs: &[f32]| {
        let points: Vec<_> = xs.iter().map(|x| geo_types::Point::new(*x, 0.)).collect();
        Layer::upload(device(), &points).unwrap()
    };
    for operation in [Layer::hausdorff, Layer::frechet] {
        let found = operation(&points(&[0.]), &rows, Metric::Planar).unwrap().to_vec().unwrap();
        assert!(matches!(found[..], [a, b, 5.0] if a.is_nan() && b.is_nan()), "{found:?}");
        assert_eq!(
            operation(&points(&[]), &points(&[0.]), Metric::Planar).unwrap().to_vec(),
            Ok(vec![])
        );
        for (other, metric) in
            [(points(&[0., 1.]), Metric::Planar), (points(&[0.]), Metric::Geodesic)]
        {
            assert!(matches!(operation(&rows, &other, metric), Err(Error::Argument(_))));
        }
        let error =
            operation(&points(&[0., f32::INFINITY, 0.]), &rows, Metric::Planar).unwrap_err();
        assert_eq!(error, Error::NotFinite { row: 1 });
    }
}
