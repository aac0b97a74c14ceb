//! The Hausdorff and Fréchet distances. `geo`'s Hausdorff distance is between vertices only, so GEOS
//! is the peer for that.

use std::convert::identity;

use flatcl_geo::{Layer, Metric};
use geo::line_measures::FrechetDistance;
use geo::{Distance, Euclidean, Geodesic};
use geo_types::{LineString, MultiPoint, Point};
use geos::Geom;

use super::{Peer, Race, coast, roads};
use crate::table::figure;
use crate::timing::patient;
use crate::{Bench, Result, is_wanted};

/// The same road as a GPS might have traced it.
fn trace(road: &LineString) -> LineString {
    let astray = |step: f64| (0.01 * step.sin(), 0.01 * (1.7 * step).cos()).into();
    road.coords().zip(0..).map(|(p, step)| *p + astray(f64::from(step))).collect()
}

fn compare(race: &mut Race<'_>, name: &str, a: &[LineString], b: &[LineString]) -> Result {
    if !["Hausdorff", "Fréchet"].iter().any(|work| is_wanted(&format!("{work} of {name}"))) {
        return Ok(());
    }
    let for_geos = |lines: &[LineString]| lines.iter().map(geos::Geometry::try_from).collect();
    let (p, q): (geos::GResult<Vec<_>>, geos::GResult<Vec<_>>) = (for_geos(a), for_geos(b));
    let (p, q) = (p?, q?);
    let hausdorff = |i: usize| p[i].hausdorff_distance(&q[i]).unwrap_or(f64::NAN);
    let peer = Peer::new("GEOS", a.len(), hausdorff, identity).give_or_take(1e-12);
    race.pairs(&format!("Hausdorff of {name}"), [a, b], peer, |a, b| {
        a.hausdorff(b, Metric::Planar)
    })?;
    let peer = Peer::new("geo", a.len(), |i| Euclidean.frechet_distance(&a[i], &b[i]), identity);
    race.pairs(&format!("Fréchet of {name}"), [a, b], peer, |a, b| a.frechet(b, Metric::Planar))
}

/// No peer measures from a point to an edge on the ellipsoid, so Hausdorff is between vertices.
fn compare_on_ellipsoid(race: &mut Race<'_>, a: &[LineString], b: &[LineString]) -> Result {
    let peer = Peer::new("geo", a.len(), |i| Geodesic.frechet_distance(&a[i], &b[i]), identity);
    let work = format!("geodesic Fréchet of {} roads and their traces", a.len());
    race.pairs(&work, [a, b], peer, |a, b| a.frechet(b, Metric::Geodesic))?;
    let [a, b]: [Vec<MultiPoint>; 2] =
        [a, b].map(|lines| lines.iter().map(|line| line.points().collect()).collect());
    let furthest = |from: &MultiPoint, to: &MultiPoint| {
        let nearest =
            |p: &Point| to.iter().map(|q| Geodesic.distance(*p, *q)).fold(f64::MAX, f64::min);
        from.iter().map(nearest).fold(0.0, f64::max)
    };
    let hausdorff = |i: usize| furthest(&a[i], &b[i]).max(furthest(&b[i], &a[i]));
    let work = format!("geodesic Hausdorff of the vertices of {} roads and their traces", a.len());
    let peer = Peer::new("geo", a.len(), hausdorff, identity).give_or_take(1e-7);
    race.pairs(&work, [&a, &b], peer, |a, b| a.hausdorff(b, Metric::Geodesic))
}

pub fn run(bench: &Bench) -> Result {
    let mut race = Race::new(&bench.device, "Hausdorff and Fréchet distances");
    let Some(roads) = roads(bench.size(1_000_000)) else { return Ok(()) };
    let traces: Vec<_> = roads.iter().map(trace).collect();
    for len in [1000, roads.len()] {
        let (a, b) = (&roads[..len], &traces[..len]);
        compare(&mut race, &format!("{len} roads and their traces"), a, b)?;
    }
    // The peer takes about a millisecond of one core for each road.
    for len in [1000, roads.len() / 50] {
        compare_on_ellipsoid(&mut race, &roads[..len], &traces[..len])?;
    }
    compare(&mut race, "two rings of 3000", &[coast(3000, 50.0)], &[coast(3000, 31.0)])?;

    // The peers would take minutes over these.
    println!(
        "\n| Two rings, vertices in each | Hausdorff, ms | Fréchet, ms |\n| --: | --: | --: |"
    );
    for len in [19_000, 190_000].map(|len| bench.size(len) as u32) {
        if !is_wanted(&format!("two rings of {len}")) {
            continue;
        }
        let ring = |waves| Layer::upload(&bench.device, &[coast(len, waves)]);
        let (a, b) = (ring(50.0)?, ring(31.0)?);
        let (hausdorff_ms, hausdorff) = patient(|| a.hausdorff(&b, Metric::Planar)?.to_vec());
        let (frechet_ms, frechet) = patient(|| a.frechet(&b, Metric::Planar)?.to_vec());
        if hausdorff?[0] > frechet?[0] {
            return Err("a Hausdorff distance is greater than the Fréchet distance".into());
        }
        println!("| {len} | {} | {} |", figure(hausdorff_ms), figure(frechet_ms));
    }
    Ok(())
}
