//! Joins of lines and polygons by a predicate.

use flatcl_geo::{Index, Left, Pair, Predicate};
use flatcl_tests::{crowds, points};
use geo_types::{Geometry, LineString, Point};
use geos::Geom;
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::{JITTER, Join, STILL, against, counts};
use crate::join::awkward_layers;
use crate::relations::Timed;
use crate::relations::inputs::{Column, repeated, valid};
use crate::table::Table;
use crate::timing::patient;
use crate::{Bench, Result, is_wanted};

impl Join for Predicate {
    type Found = Vec<Pair>;
    type Shown = Vec<Pair>;

    fn run(
        &self,
        index: &Index,
        left: &(impl Left<f64> + ?Sized),
    ) -> flatcl_geo::Result<Vec<Pair>> {
        index.join(left, *self)
    }

    fn shown(&self, found: Vec<Pair>) -> Vec<Pair> {
        found
    }
}

struct Count(Predicate);

impl Join for Count {
    type Found = Vec<u64>;
    type Shown = Vec<u64>;

    fn run(&self, index: &Index, left: &(impl Left<f64> + ?Sized)) -> flatcl_geo::Result<Vec<u64>> {
        index.count(left, self.0)
    }

    fn shown(&self, found: Vec<u64>) -> Vec<u64> {
        found
    }
}

/// The pairs whose boxes meet and that `test` passes.
fn by_boxes(left: &Column, right: &Column, test: impl Fn(Pair) -> bool + Sync) -> Vec<Pair> {
    let boxed = |row| GeomWithData::new(Rectangle::from_aabb(right.bounds(row)), row as u32);
    let tree = RTree::bulk_load((0..right.len()).into_par_iter().map(boxed).collect());
    let of_row = |row: usize| {
        let near = tree.locate_in_envelope_intersecting(left.bounds(row));
        let pairs = near.map(|it| Pair { left: row as u32, right: it.data });
        let mut pairs: Vec<_> = pairs.filter(|pair| test(*pair)).collect();
        pairs.sort_unstable();
        pairs
    };
    (0..left.len()).into_par_iter().flat_map_iter(of_row).collect()
}

/// Each thread prepares a right row once for a run of its candidates.
fn by_geos(left: &Column, predicate: Predicate, right: &Column) -> Vec<Pair> {
    let mut near = by_boxes(left, right, |_| true);
    near.par_sort_unstable_by_key(|pair| pair.right);
    let runs = near.par_chunks(near.len().div_ceil(8 * rayon::current_num_threads()).max(1));
    let passed =
        runs.flat_map_iter(|run| run.chunk_by(|a, b| a.right == b.right)).flat_map_iter(|run| {
            let prepared =
                right.geos[run[0].right as usize].to_prepared_geom().expect("it is valid");
            run.iter().copied().filter(move |pair| {
                let row = &left.geos[pair.left as usize];
                let holds = match predicate {
                    Predicate::Within => prepared.contains(row),
                    Predicate::Touches => prepared.touches(row),
                    _ => prepared.intersects(row),
                };
                holds.expect("both are valid")
            })
        });
    let mut pairs: Vec<_> = passed.collect();
    pairs.par_sort_unstable();
    pairs
}

/// A line of `length` from each point, in all directions.
fn lines_from(starts: Vec<Point>, length: f64) -> Vec<Geometry> {
    let line = |(n, start): (usize, Point)| {
        LineString::from(vec![start, start + Point::from((n as f64).sin_cos()) * length]).into()
    };
    starts.into_par_iter().enumerate().map(line).collect()
}

/// Some rows, and what they are called.
type Side<'a> = (&'a str, Vec<Geometry>);

/// GEOS first, since the others must agree with it.
type Peers = fn(&Column, Predicate, &Column) -> Result<Vec<Timed<Vec<Pair>>>>;

fn by_rows(left: &Column, predicate: Predicate, right: &Column) -> Result<Vec<Timed<Vec<Pair>>>> {
    let in_tg =
        |it: Pair| left.tg[it.left as usize].satisfies(predicate, &right.tg[it.right as usize]);
    Ok(vec![
        ("GEOS + rstar", patient(|| by_geos(left, predicate, right))),
        ("tg + rstar", patient(|| by_boxes(left, right, in_tg))),
    ])
}

/// The peers are far quicker with the parts of the one right row in their tree. Their time to merge
/// the matches is left out.
fn by_parts(left: &Column, predicate: Predicate, right: &Column) -> Result<Vec<Timed<Vec<Pair>>>> {
    let parts = points::polygons(&right.geo[0]).iter().cloned().map(Into::into);
    let mut peers = by_rows(left, predicate, &Column::new(parts.collect())?)?;
    for (_, (_, pairs)) in &mut peers {
        pairs.iter_mut().for_each(|it| it.right = 0);
        pairs.dedup();
    }
    Ok(peers)
}

/// And with the large rows on the right. Their time to turn the matches round is left out.
fn turned(left: &Column, predicate: Predicate, right: &Column) -> Result<Vec<Timed<Vec<Pair>>>> {
    let mut peers = by_rows(right, predicate.converse(), left)?;
    for (_, (_, pairs)) in &mut peers {
        pairs.iter_mut().for_each(|it| (it.left, it.right) = (it.right, it.left));
        pairs.par_sort_unstable();
    }
    Ok(peers)
}

/// Adds a row for the pairs, and if `also_counts` one for their number in each right row.
fn compare(
    (bench, table): (&Bench, &mut Table),
    ((left_name, left), predicate, (right_name, right)): (Side, Predicate, Side),
    peers: Peers,
    also_counts: bool,
) -> Result {
    let work = format!("{} {left_name} {predicate} {} {right_name}", left.len(), right.len());
    if !is_wanted(&work) {
        return Ok(());
    }
    let (left, right) = (Column::new(left)?, Column::new(right)?);
    let peers = peers(&left, predicate, &right)?;
    // The peers' time to count their pairs is left out.
    let counted = peers.iter().map(|(name, (ms, pairs))| {
        (*name, (*ms, counts(pairs.iter().map(|it| it.right), right.len())))
    });
    let counted = counted.collect();
    against((bench, table), &work, peers, (&left.geo, predicate, &right.geo))?;
    if also_counts {
        let sides = (&left.geo, Count(predicate), &right.geo);
        against((bench, table), &format!("{work}, counted"), counted, sides)?;
    }
    Ok(())
}

pub fn run(bench: &Bench) -> Result {
    use Predicate::{Intersects, Touches, Within};
    let names = ["roads", "countries", "nyc_census_tracts", "nyc_taxi_zones", "buildings"];
    let [Some(roads), Some(countries), Some(tracts), Some(zones), Some(buildings)] =
        names.map(valid)
    else {
        return Ok(());
    };
    let mut table = Table::new("Joins of lines and polygons, host to host, index build included");
    let mut row = |sides, also_counts| compare((bench, &mut table), sides, by_rows, also_counts);
    let [many, some] = [1_000_000, 100_000].map(|count| bench.size(count));
    let countries = || ("countries", countries.clone());
    for count in [1000, many] {
        let moved = |offset| ("roads", repeated(&roads, count, JITTER, offset));
        row((moved(STILL), Intersects, countries()), true)?;
        let all = ("roads", roads[..count.min(roads.len())].to_vec());
        row((moved((0.1, 0.2)), Intersects, all), false)?;
    }
    row((("buildings", repeated(&buildings, many, JITTER, STILL)), Within, countries()), false)?;
    let apart = |offset| ("buildings", repeated(&buildings, many, (0.0, 1.0), offset));
    row((apart(STILL), Intersects, apart((1.2e-4, 0.7e-4))), false)?;
    let moved = |count, step| ("tracts", repeated(&tracts, count, step, STILL));
    row((moved(some, (13.0, 7.0)), Intersects, ("taxi zones", zones)), false)?;
    // Steps of a few hundred feet, packed along the borders.
    let steps = lines_from(points::near_borders(&points::edges(&tracts), many, 1e-3), 300.0);
    row((("short lines", steps), Intersects, ("tracts", tracts.clone())), false)?;
    row((moved(some / 4, (2e5, 0.0)), Touches, moved(some / 4, (2e5, 0.0))), false)?;
    table.mean();
    Ok(())
}

/// Shapes of polygons that do not suit a tree of boxes.
pub fn run_awkward(bench: &Bench) -> Result {
    let mut table = Table::new("Joins of lines and polygons, on awkward inputs");
    let mut row = |sides, peers| compare((bench, &mut table), sides, peers, false);
    let lines = |layer: &[Geometry], count, length| {
        ("lines", lines_from(points::uniform(&points::edges(layer), bench.size(count)), length))
    };
    let [strips, blots, plots] = awkward_layers();
    let islands = vec![crowds::archipelago(bench.size(20_000)).into()];
    for (name, layer, count, length) in [
        ("long thin strips", strips, 20_000, 3.0),
        ("overlapping polygons", blots, 100_000, 3.0),
        ("plots, one of them a giant", plots.clone(), 1_000_000, 100.0),
    ] {
        row((lines(&layer, count, length), Predicate::Intersects, (name, layer)), by_rows)?;
    }
    let among = lines(&islands, 1_000_000, 3.0);
    row((among, Predicate::Intersects, ("row of shuffled islands", islands)), by_parts)?;
    let lines = lines(&plots, 1_000_000, 100.0);
    row((("plots, one of them a giant,", plots), Predicate::Intersects, lines), turned)
}
