//! Operations that make new geometry.

pub mod large;
mod peers;

use flatcl_tests::{crowds, data, points};
use geo::{MapCoords, Translate};
use geo_types::{Coord, Geometry, LineString, Polygon};

use crate::table::Table;
use crate::{Bench, Result};
use peers::Race;

fn outlines(rows: &[Geometry]) -> Vec<Geometry> {
    rows.iter().flat_map(points::polygons).map(|it| it.exterior().clone().into()).collect()
}

pub fn run(bench: &Bench) -> Result {
    let [Some(buildings), Some(roads), Some(countries)] =
        ["buildings", "roads", "countries"].map(data::real)
    else {
        return Ok(());
    };
    let table = &mut Table::new("New geometry");
    for count in [1000, bench.size(1_000_000)] {
        let mut race = Race::new(bench, table, "buildings", &buildings, count)?;
        race.hull().and_then(|()| race.densify(1e-4))?;
        race.clip().and_then(|()| race.cheap_ones())?;
        race.split_antimeridian()?;
        Race::new(bench, table, "roads", &roads, count)?.simplify(0.01)?;
    }
    let mut race = Race::new(bench, table, "countries", &countries, bench.size(2570))?;
    race.hull().and_then(|()| race.clip())?;
    drop(race);
    Race::new(bench, table, "coasts", &outlines(&countries), bench.size(40_000))?.simplify(0.01)
}

/// A rough ring around the origin, about `width` degrees across.
fn island(vertices: usize, width: f64) -> Polygon {
    crowds::coast(vertices).map_coords(|p| p * (5.0 * width / vertices as f64))
}

/// Inputs that are unlike the real ones: in the sizes of their rows, or in that a clip cuts them all.
pub fn run_awkward(bench: &Bench) -> Result {
    let place = |n: usize| Coord::from(((n % 997) as f64, (n % 991) as f64)) * 0.01;
    let spread = |count: usize, row: Geometry| -> Vec<Geometry> {
        (0..count).map(|n| row.translate(place(n).x, place(n).y)).collect()
    };
    let mut giant = spread(bench.size(200_000), island(7, 0.01).into());
    giant.push(island(bench.size(190_000), 20.0).into());
    let strip = island(60, 1.0).map_coords(|p| (40.0 * p.x, p.x + 0.01 * p.y).into());
    let dash = LineString::from(vec![(0., 0.), (0.02, 0.003), (0.03, 0.02)]);
    let table = &mut Table::new("New geometry from awkward inputs");
    for (name, rows) in [
        ("plots and a giant", giant),
        ("long thin strips", spread(bench.size(100_000), strip.into())),
        ("dense short lines", spread(bench.size(1_000_000), dash.into())),
    ] {
        let mut race = Race::new(bench, table, name, &rows, rows.len())?;
        race.hull().and_then(|()| race.clip()).and_then(|()| race.densify(0.5))?;
        drop(race);
        let lines = if matches!(rows[0], Geometry::Polygon(_)) { outlines(&rows) } else { rows };
        Race::new(bench, table, name, &lines, lines.len())?.simplify(0.002)?;
    }
    Ok(())
}
