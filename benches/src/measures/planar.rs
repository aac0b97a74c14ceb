//! Area, length, the centroid, bounds and vertex counts.

use std::convert::identity;

use flatcl_geo::Layer;
use geo::{Area, BoundingRect, Centroid, CoordsIter, Euclidean, HasDimensions, Length};
use geo_types::{Geometry, Polygon};

use super::{Peer, Race, island, polygons, rings};
use crate::{Bench, Result};

fn sums(race: &mut Race<'_>, name: &str, rows: &[Polygon]) -> Result {
    let len = rows.len();
    let peer = Peer::new("geo", len, |i| rows[i].unsigned_area(), identity);
    race.single(&format!("area of {name}"), rows, peer, Layer::area)?;
    let perimeter = |i: usize| rings(&rows[i]).map(|ring| Euclidean.length(ring)).sum::<f64>();
    let peer = Peer::new("geo", len, perimeter, identity);
    race.single(&format!("length of {name}"), rows, peer, Layer::length)?;
    let peer = Peer::new("geo", len, |i| rows[i].centroid(), |it| it.map(Geometry::from));
    race.single(&format!("centroid of {name}"), rows, peer, Layer::centroid)
}

fn counts(race: &mut Race<'_>, name: &str, rows: &[Polygon]) -> Result {
    let len = rows.len();
    // A layer keeps its bounds, so resident they are only copied.
    let peer = Peer::new("geo", len, |i| rows[i].bounding_rect(), identity);
    race.single(&format!("kept bounds of {name}"), rows, peer, Layer::bounds)?;
    let peer = Peer::new("geo", len, |i| rows[i].coords_count() as u32, identity);
    race.single(&format!("vertex count of {name}"), rows, peer, Layer::vertex_count)?;
    let peer = Peer::new("geo", len, |i| rows[i].is_empty(), identity);
    race.single(&format!("is_empty of {name}"), rows, peer, Layer::is_empty)
}

pub fn run(bench: &Bench) -> Result {
    let mut race = Race::new(&bench.device, "Planar measures");
    sums(&mut race, "a ring of 190000", &island(190_000))?;
    let Some(parts) = polygons("countries", bench.size(80_000)) else { return Ok(()) };
    sums(&mut race, &format!("{} parts of countries", parts.len()), &parts)?;
    let Some(rows) = polygons("buildings", bench.size(4_000_000)) else { return Ok(()) };
    [&rows[..1000], &rows].into_iter().try_for_each(|rows| {
        let name = format!("{} buildings", rows.len());
        sums(&mut race, &name, rows).and_then(|()| counts(&mut race, &name, rows))
    })
}
