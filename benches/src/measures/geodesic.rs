//! Measures on the ellipsoid, for which `geo` calls `geographiclib-rs`, and projections.

use std::convert::identity;

use flatcl_geo::{Layer, Metric, Nearest, Projection};
use geo::{Distance, Geodesic, GeodesicArea, Length};
use geo_types::Point;
use proj_core::Transform;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::{Peer, Race, Within, island, places, polygons, roads};
use crate::timing::median;
use crate::{Bench, Result};

/// The round-off that GeographicLib states for an area, in square metres.
const AREA_ROUND_OFF: f64 = 0.1;
/// And for a length, in metres, over a road's few edges.
const LENGTH_ROUND_OFF: f64 = 1e-7;
/// How much further than the nearest place that of the shortest chord may be, in metres.
const CHORD_ERROR: f64 = 1.0;

pub fn run(bench: &Bench) -> Result {
    let mut race = Race::new(&bench.device, "Measures on the ellipsoid, and projections");
    let Some(buildings) = polygons("buildings", bench.size(1_000_000)) else { return Ok(()) };
    for (name, rows) in [
        ("1000 buildings", &buildings[..1000]),
        (&format!("{} buildings", buildings.len()), &buildings[..]),
        ("a ring of 190000", &island(190_000)[..]),
    ] {
        let peer = Peer::new("geo", rows.len(), |i| rows[i].geodesic_area_signed(), f64::abs);
        let peer = peer.give_or_take(AREA_ROUND_OFF);
        race.single(&format!("geodesic area of {name}"), rows, peer, Layer::geodesic_area)?;
    }
    let count = bench.size(500_000);
    if let Some(roads) = roads(count) {
        let peer = Peer::new("geo", count, |i| Geodesic.length(&roads[i]), identity);
        let (work, peer) =
            (format!("geodesic length of {count} roads"), peer.give_or_take(LENGTH_ROUND_OFF));
        race.single(&work, &roads, peer, Layer::geodesic_length)?;
    }
    let count = bench.size(4_000_000);
    if let Some(from) = places(count) {
        let to: Vec<_> = (0..count).map(|i| from[i * 7919 % count]).collect();
        let peer = Peer::new("geo", count, |i| Geodesic.distance(from[i], to[i]), identity);
        race.pairs(
            &format!("geodesic distance of {count} pairs of places"),
            [&from, &to],
            peer.give_or_take(LENGTH_ROUND_OFF),
            |a, b| a.distance(b, Metric::Geodesic),
        )?;
        projections(&mut race, &from)?;
    }
    if crate::is_wanted("nearest of places") { nearest_places(bench, &mut race) } else { Ok(()) }
}

/// Where a place is in space, in equatorial radii.
fn in_space(place: &Point) -> [f64; 3] {
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_141_317;
    let ((east, front), (up, out)) =
        (place.x().to_radians().sin_cos(), place.y().to_radians().sin_cos());
    let radius = (1.0 - ECCENTRICITY_SQUARED * up * up).sqrt().recip();
    [out * front, out * east, (1.0 - ECCENTRICITY_SQUARED) * up].map(|it| it * radius)
}

/// The peer finds the shortest chord, and measures the geodesic over it. Both build their index.
fn nearest_places(bench: &Bench, race: &mut Race<'_>) -> Result {
    let Some(all) = places(bench.size(2_000_000)) else { return Ok(()) };
    let towns = &all[..all.len() / 10];
    let astray =
        |(p, i): (&Point, u32)| Point::new(p.x() * 0.999, p.y() + 0.1 * f64::from(i).sin());
    let fixes: Vec<_> = all.iter().zip(0..).map(astray).collect();
    let (peer_ms, theirs): (_, Vec<f64>) = median(|| {
        let located = towns.par_iter().map(|town| GeomWithData::new(in_space(town), *town));
        let tree = RTree::bulk_load(located.collect());
        let nearest =
            |fix: &Point| Some(Geodesic.distance(*fix, tree.nearest_neighbor(in_space(fix))?.data));
        fixes.par_iter().map(|fix| nearest(fix).unwrap_or(f64::NAN)).collect()
    });
    let wanted = Nearest { metric: Metric::Geodesic, ..Nearest::default() };
    let (ms, ours) = median(|| Layer::upload(race.device, towns)?.index()?.nearest(&fixes, wanted));
    let ours = Within(ours?.iter().map(|it| it.distance).collect(), CHORD_ERROR);
    let work = format!("nearest of {} places to {} fixes, host to host", towns.len(), fixes.len());
    race.table.row(&work, "rstar, geo", (peer_ms, &theirs[..]), (ms, ours), "")
}

fn projections(race: &mut Race<'_>, places: &[Point]) -> Result {
    let in_zone: Vec<_> = places.iter().map(|p| Point::new(15.0 + p.x() / 60.0, p.y())).collect();
    for (name, code, projection) in [
        ("Web Mercator", 3857, Projection::WebMercator),
        ("UTM", 32633, Projection::Utm { zone: 33, south: false }),
    ] {
        let transform = Transform::from_epsg(4326, code)?;
        let convert = |i: usize| transform.convert(in_zone[i].x_y()).ok();
        let peer =
            Peer::new("proj-core", places.len(), convert, |it| Some(Point::from(it?).into()));
        let work = format!("{name} of {} places", places.len());
        race.single(&work, &in_zone, peer.give_or_take(1e-3), |layer| layer.project(projection))?;
    }
    Ok(())
}
