//! Operations that make new geometry, against the faster of `geo` and GEOS under rayon.

use std::time::Instant;

use flatcl_geo::{Layer, Metric};
use flatcl_tests::{crowds, curves, data, points};
use geo::{AffineOps, AffineTransform, BoundingRect, ConvexHull, Densify, Euclidean, Simplify};
use geo_types::{Geometry, Rect};
use geos::{GResult, Geom};
use rayon::prelude::*;

use crate::table::{Table, figure};
use crate::timing::median;
use crate::{Bench, Result, is_wanted, race};

/// A row's area, or else its length, and its vertices where all sides agree on those.
#[derive(Clone)]
struct Summary(f64, usize);

impl PartialEq for Summary {
    fn eq(&self, other: &Self) -> bool {
        (self.0 - other.0).abs() <= 1e-7 * other.0 + 1e-15 && self.1 == other.1
    }
}

fn summary(row: &geos::Geometry, counts_vertices: bool) -> GResult<Summary> {
    let size = if row.area()? > 0.0 { row.area()? } else { row.length()? };
    Ok(Summary(size, if counts_vertices { row.get_num_coordinates()? } else { 0 }))
}

type ByGeo<'a> = &'a (dyn Fn(&Geometry) -> Geometry + Sync);
type ByGeos<'a> = &'a (dyn Fn(&geos::Geometry) -> GResult<geos::Geometry> + Sync);
type Operation<'a> = &'a (dyn Fn(&Layer) -> flatcl_geo::Result<Layer> + Sync);

/// The same rows in the form that each side takes.
struct Race<'a> {
    table: &'a mut Table,
    name: String,
    rows: Vec<Geometry>,
    in_geos: Vec<geos::Geometry>,
    device: flatcl::Device,
}

impl<'a> Race<'a> {
    /// Over the valid `rows`, again and again until there are `count`.
    fn new(
        bench: &Bench,
        table: &'a mut Table,
        name: &str,
        rows: &[Geometry],
        count: usize,
    ) -> Result<Self> {
        let is_valid = Layer::upload(&bench.device, rows)?.is_valid()?.to_vec()?;
        let valid = rows.iter().zip(is_valid).filter_map(|(row, is_valid)| is_valid.then_some(row));
        let rows: Vec<_> = valid.cycle().take(count).cloned().collect();
        let in_geos = rows.par_iter().map(TryInto::try_into).collect::<GResult<_>>()?;
        let (name, device) = (format!("{count} {name}"), bench.device.clone());
        Ok(Self { table, name, rows, in_geos, device })
    }

    /// Results are checked against GEOS's, or `geo`'s if it is the only peer.
    fn run(
        &mut self,
        work: &str,
        geo: Option<ByGeo>,
        geos: Option<ByGeos>,
        ours: Operation,
    ) -> Result {
        let (counts_vertices, work) = (work != "clip", format!("{work} of {}", self.name));
        if !is_wanted(&work) {
            return Ok(());
        }
        // A few thousand rows are enough to check, and to time the slower peer by.
        let sample = self.rows.len().min(20_000);
        let of_geo = |row: &Geometry| summary(&row.try_into()?, counts_vertices);
        let by_geo = |rows: usize| {
            geo.map(|geo| median(|| self.rows[..rows].par_iter().map(geo).collect::<Vec<_>>()))
        };
        let by_geos = |rows: usize| {
            geos.map(|geos| {
                median(|| self.in_geos[..rows].par_iter().map(geos).collect::<Vec<_>>())
            })
        };
        let (first, second) = (by_geo(sample), by_geos(sample));
        let expected = || match (&first, &second) {
            (_, Some((_, rows))) => {
                rows.par_iter().flatten().map(|row| summary(row, counts_vertices)).collect()
            }
            (rows, None) => {
                rows.par_iter().flat_map(|it| &it.1).map(of_geo).collect::<GResult<Vec<_>>>()
            }
        };
        let is_geo =
            first.as_ref().is_some_and(|geo| second.as_ref().is_none_or(|it| geo.0 < it.0));
        let (peer, peer_ms) = match is_geo {
            true => ("geo", by_geo(self.rows.len()).ok_or("no peer")?.0),
            false => ("GEOS", by_geos(self.rows.len()).ok_or("no peer")?.0),
        };
        let ours = race::single(&self.device, &self.rows, ours)?;
        self.table.both_ways(&work, (peer, (peer_ms, expected()?)), ours, |found| {
            Ok(found[..sample].par_iter().flatten().map(of_geo).collect::<GResult<Vec<_>>>()?)
        })
    }

    fn hull(&mut self) -> Result {
        let geo: ByGeo = &|row| row.convex_hull().into();
        self.run("convex_hull", Some(geo), Some(&|row| row.convex_hull()), &Layer::convex_hull)
    }

    /// Of lines only, since the peers differ on where a polygon's ring starts.
    fn simplify(&mut self, tolerance: f64) -> Result {
        let geo: ByGeo = &|row| match row {
            Geometry::LineString(line) => line.simplify(tolerance).into(),
            Geometry::MultiLineString(lines) => lines.simplify(tolerance).into(),
            other => other.clone(),
        };
        let ours: Operation = &|layer| layer.douglas_peucker(tolerance, Metric::Planar);
        self.run("douglas_peucker", Some(geo), Some(&|row| row.simplify(tolerance)), ours)
    }

    fn densify(&mut self, longest: f64) -> Result {
        let geo: ByGeo = &|row| match row {
            Geometry::LineString(line) => Euclidean.densify(line, longest).into(),
            Geometry::MultiLineString(lines) => Euclidean.densify(lines, longest).into(),
            Geometry::Polygon(polygon) => Euclidean.densify(polygon, longest).into(),
            Geometry::MultiPolygon(polygons) => Euclidean.densify(polygons, longest).into(),
            other => other.clone(),
        };
        let ours: Operation = &|layer| layer.densify(longest, Metric::Planar);
        self.run("densify", Some(geo), Some(&|row| row.densify(longest)), ours)
    }

    /// To the half of the rows that lie farthest west, or so.
    fn clip(&mut self) -> Result {
        let boxes = || self.rows.iter().filter_map(BoundingRect::bounding_rect);
        let mut middles: Vec<_> = boxes().map(|it| it.center().x).collect();
        middles.sort_by(f64::total_cmp);
        let east = middles[middles.len() / 2];
        let geos: ByGeos = &|row| row.clip_by_rect(-200., -100., east, 100.);
        self.run("clip", None, Some(geos), &|it| it.clip(Rect::new((-200., -100.), (east, 100.))))
    }

    fn cheap_ones(&mut self) -> Result {
        let transform = AffineTransform::new(0.8, -0.6, 3.0, 0.6, 0.8, 4.0);
        let ours: Operation = &|layer| layer.affine([0.8, -0.6, 0.6, 0.8, 3.0, 4.0]);
        self.run("affine", Some(&|row| row.affine_transform(&transform)), None, ours)?;
        let geo: ByGeo =
            &|row| row.bounding_rect().map_or(row.clone(), |it| it.to_polygon().into());
        self.run("envelope", Some(geo), Some(&|row| row.envelope()), &Layer::envelope)
    }
}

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
        drop(race);
        Race::new(bench, table, "roads", &roads, count)?.simplify(0.01)?;
    }
    let mut race = Race::new(bench, table, "countries", &countries, bench.size(2570))?;
    race.hull().and_then(|()| race.clip())?;
    drop(race);
    Race::new(bench, table, "coasts", &outlines(&countries), bench.size(40_000))?.simplify(0.01)
}

/// One resident row of each hard shape, at two sizes. On some of them the peers take quadratic time.
pub fn run_large(bench: &Bench) -> Result {
    println!("\n### New geometry from one large row\n");
    println!("| Work | 19,000 vertices, ms | 190,000 vertices, ms |\n| --- | --: | --: |");
    let [small, large] = [19_000, 190_000].map(|size| {
        let size = bench.size(size);
        let more =
            [("coast", crowds::coast(size).into()), ("sieve", crowds::sieve(size / 13).into())];
        curves::hard(size).into_iter().chain(more).collect::<Vec<(_, Geometry)>>()
    });
    for ((name, small), (_, large)) in small.iter().zip(&large) {
        for work in ["convex_hull", "douglas_peucker", "densify", "clip", "split_antimeridian"] {
            if !is_wanted(&format!("{work} of a {name}")) {
                continue;
            }
            let mut times = Vec::new();
            for row in [small, small, large] {
                let bounds = row.bounding_rect().ok_or("an empty row")?;
                let (middle, scale) = (bounds.center(), 80.0 / bounds.width().max(bounds.height()));
                let mut layer = Layer::upload(&bench.device, std::slice::from_ref(row))?;
                if work == "split_antimeridian" {
                    layer = layer.affine([scale, 0., 0., scale, 180. - scale * middle.x, 0.])?;
                }
                let start = Instant::now();
                match work {
                    "convex_hull" => layer.convex_hull(),
                    "douglas_peucker" => layer.douglas_peucker(0.5, Metric::Planar),
                    "densify" => layer.densify(bounds.width() / 100.0, Metric::Planar),
                    "clip" => {
                        layer.clip(Rect::new(middle * 0.7 + bounds.max() * 0.3, bounds.min()))
                    }
                    _ => layer.split_antimeridian(),
                }?;
                times.push(figure(start.elapsed().as_secs_f64() * 1e3));
            }
            // The first run builds the kernels.
            println!("| {work} of a {name} | {} | {} |", times[1], times[2]);
        }
    }
    Ok(())
}
