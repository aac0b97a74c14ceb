//! Points in polygons, from `geo` values on the host to pairs on the host, index build included.

use flatcl_geo::{Layer, Predicate};
use flatcl_tests::{crowds, data, points};
use geo::{MapCoords, Translate};
use geo_types::{Coord, Geometry, Point, Polygon, Rect};
use rayon::prelude::*;

use crate::relations::joins::counts;
use crate::table::{Table, figure};
use crate::timing::{median, patient};
use crate::{Bench, Result, is_wanted, tg};

/// Points near borders lie within this share of the layer's width from an edge.
const SPREAD: f64 = 1e-4;

pub fn run(bench: &Bench) -> Result {
    let layers = ["nyc_taxi_zones", "countries", "time_zones"];
    on_real_layers(bench, &layers, bench.size(48_000_000))
}

/// Other layers, and fewer points.
pub fn run_others(bench: &Bench) -> Result {
    on_real_layers(bench, &["nyc_census_tracts", "buildings"], bench.size(10_000_000))?;
    let sizes = [bench.size(1_000_000), bench.size(100_000), 1000];
    sizes.iter().try_for_each(|count| on_real_layers(bench, &["countries"], *count))?;
    counted(bench)
}

/// The peer's time to count its pairs is left out.
fn counted(bench: &Bench) -> Result {
    let Some(layer) = data::real("countries") else { return Ok(()) };
    let mut table = Table::new("Counts of points in polygons, host to host, index build included");
    for count in [1000, bench.size(1_000_000), bench.size(10_000_000)] {
        let work = format!("{count} uniform points counted in countries");
        if !is_wanted(&work) {
            continue;
        }
        let points = points::uniform(&points::edges(&layer), count);
        let (peer_ms, runs) = patient(|| tg::join(&layer, &points));
        let theirs = counts(runs.iter().flatten().map(|pair| pair.right), layer.len());
        let (ms, ours) = median(|| {
            Layer::upload(&bench.device, &layer)?.index()?.count(&points, Predicate::Intersects)
        });
        table.row(&work, "tg + rstar", (peer_ms, theirs), (ms, ours?), "")?;
    }
    Ok(())
}

fn on_real_layers(bench: &Bench, layers: &[&str], count: usize) -> Result {
    let mut table = Table::new("Points in polygons, host to host, index build included");
    for name in layers {
        let Some(layer) = data::real(name) else { return Ok(()) };
        let (edges, name) = (points::edges(&layer), name.replace('_', " "));
        let work = |points: &str| format!("{count} {points} in {name}");
        compare(
            bench,
            &mut table,
            &work("uniform points"),
            &points::uniform(&edges, count),
            &layer,
        )?;
        let near = points::near_borders(&edges, count, SPREAD);
        compare(bench, &mut table, &work("points near borders"), &near, &layer)?;
    }
    table.mean();
    Ok(())
}

/// Long thin strips, 900 overlapping polygons, and a giant among 90,000 plots.
pub fn awkward_layers() -> [Vec<Geometry>; 3] {
    let slanted =
        Polygon::new(vec![(0., 0.), (0.9, 0.), (500.9, 1000.), (500., 1000.)].into(), vec![]);
    let strips = (0..1000).map(|n| slanted.translate(f64::from(n), 0.0).into());
    let blot = crowds::coast(200);
    let blots =
        (0..900).map(|n| blot.translate(f64::from(n % 30) * 5.0, f64::from(n / 30) * 5.0).into());
    let plot = |n: u32| {
        Rect::new((0., 0.), (60., 60.)).to_polygon().map_coords(move |p| {
            p + Coord::from((f64::from(n % 300), f64::from(n / 300))) * 130.0
                - (19_000., 19_000.).into()
        })
    };
    let plots = (0..90_000).map(plot).chain([crowds::coast(190_000)]).map(Geometry::from);
    [strips.collect(), blots.collect(), plots.collect()]
}

/// Orders of points and shapes of polygons that do not suit a grid.
pub fn run_awkward(bench: &Bench) -> Result {
    let (Some(countries), Some(places)) = (data::real("countries"), data::real("places")) else {
        return Ok(());
    };
    let (mut table, count) =
        (Table::new("Points in polygons, on awkward inputs"), bench.size(10_000_000));
    let mut row = |work: &str, points: &[Point], layer: &[Geometry]| {
        compare(bench, &mut table, &format!("{} {work}", points.len()), points, layer)
    };
    let mut points = points::uniform(&points::edges(&countries), count);
    let places =
        places.into_iter().map(Point::try_from).collect::<std::result::Result<Vec<_>, _>>()?;
    let around = |(n, offset): (usize, &Point)| places[n * 7919 % places.len()] + *offset * 1e-3;
    row(
        "clustered points in countries",
        &Vec::from_iter(points.iter().enumerate().map(around)),
        &countries,
    )?;
    points.par_sort_unstable_by(|a, b| a.x().total_cmp(&b.x()));
    row("sorted points in countries", &points, &countries)?;

    let [strips, blots, plots] = awkward_layers();
    for (work, layer, count) in [
        ("points in long thin strips", strips, count / 10),
        ("points in 900 overlapping polygons", blots, count / 10),
        ("points in a giant among 90000 plots", plots, count),
    ] {
        row(work, &points::uniform(&points::edges(&layer), count), &layer)?;
    }
    Ok(())
}

fn compare(
    bench: &Bench,
    table: &mut Table,
    work: &str,
    points: &[Point],
    layer: &[Geometry],
) -> Result {
    if !is_wanted(work) {
        return Ok(());
    }
    let index = || Layer::upload(&bench.device, layer)?.index();
    let (build_ms, _) = median(|| index()?.join(&points[..1], Predicate::Intersects));
    let (peer_ms, runs) = patient(|| tg::join(layer, points));
    let (ms, pairs) = median(|| index()?.join(points, Predicate::Intersects));
    let (index, resident) = (index()?, bench.device.upload(points)?);
    let (resident_ms, on_device) =
        median(|| index.join_on_device(&resident, Predicate::Intersects));
    let (pairs, on_device) = (pairs?, on_device?);
    if bench.device.queue()?.read(&on_device, 0..on_device.len())? != pairs {
        return Err(format!("{work}: the resident join gives other pairs").into());
    }
    let rate = figure(points.len() as f64 / resident_ms / 1e3);
    let note = format!("build {} ms; resident, {rate} million points a second", figure(build_ms));
    table.input_bytes = Some(resident.flat_bytes() + index.layer().shapes().flat_bytes());
    table.row(work, "tg + rstar", (peer_ms, runs.concat()), (ms, pairs), &note)
}
