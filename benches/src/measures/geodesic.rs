//! Measures on the ellipsoid, for which `geo` calls `geographiclib-rs`, and projections.

use std::convert::identity;

use flatcl_geo::{Layer, Metric, Projection};
use geo::{Distance, Geodesic, GeodesicArea, Length};
use geo_types::Point;
use proj_core::Transform;
use rayon::prelude::*;

use super::{Peer, Race, island, places, polygons, roads};
use crate::{Bench, Result};

/// The round-off that GeographicLib states for an area, in square metres.
const AREA_ROUND_OFF: f64 = 0.1;
/// And for a length, in metres, over a road's few edges.
const LENGTH_ROUND_OFF: f64 = 1e-7;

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
    for count in [1000, bench.size(1_000_000)] {
        let Some(roads) = roads(count) else { continue };
        let peer = Peer::new("geo", count, |i| Geodesic.length(&roads[i]), identity);
        let (work, peer) =
            (format!("geodesic length of {count} roads"), peer.give_or_take(LENGTH_ROUND_OFF));
        race.single(&work, &roads, peer, Layer::geodesic_length)?;
    }
    for count in [1000, bench.size(4_000_000)] {
        let Some(from) = places(count) else { continue };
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
    Ok(())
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

        let work = format!("{work}, back again");
        if !crate::is_wanted(&work) {
            continue;
        }
        let on_map = (0..places.len()).into_par_iter().filter_map(convert).map(Point::from);
        let (on_map, back) = (Vec::from_par_iter(on_map), Transform::from_epsg(code, 4326)?);
        let convert = |i: usize| back.convert(on_map[i].x_y()).ok();
        let peer =
            Peer::new("proj-core", on_map.len(), convert, |it| Some(Point::from(it?).into()));
        race.single(&work, &on_map, peer.give_or_take(1e-7), |layer| layer.unproject(projection))?;
    }
    Ok(())
}
