//! Each operation beside the faster of `geo` and GEOS under rayon.

use flatcl_geo::{Layer, Metric};
use geo::{
    AffineOps, AffineTransform, BoundingRect, ConvexHull, Densify, Euclidean, Simplify, Translate,
};
use geo_types::{Geometry, Rect};
use geos::{GResult, Geom};
use rayon::prelude::*;

use crate::table::Table;
use crate::timing::median;
use crate::{Bench, Result, is_wanted, race};

const OPERATIONS: [&str; 7] = [
    "convex_hull",
    "douglas_peucker",
    "densify",
    "clip",
    "split_antimeridian",
    "affine",
    "envelope",
];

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

fn in_geos(rows: &[Geometry]) -> GResult<Vec<geos::Geometry>> {
    rows.par_iter().map(TryInto::try_into).collect()
}

type ByGeo<'a> = &'a (dyn Fn(&Geometry) -> Geometry + Sync);
type ByGeos<'a> = &'a (dyn Fn(&geos::Geometry) -> GResult<geos::Geometry> + Sync);
type Operation<'a> = &'a (dyn Fn(&Layer) -> flatcl_geo::Result<Layer> + Sync);

/// The same rows in the form that each side takes.
pub struct Race<'a> {
    table: &'a mut Table,
    name: String,
    rows: Vec<Geometry>,
    in_geos: Vec<geos::Geometry>,
    device: flatcl::Device,
}

impl<'a> Race<'a> {
    /// Over the valid `rows`, again and again until there are `count`.
    pub fn new(
        bench: &Bench,
        table: &'a mut Table,
        name: &str,
        rows: &[Geometry],
        count: usize,
    ) -> Result<Self> {
        let is_valid = Layer::upload(&bench.device, rows)?.is_valid()?.to_vec()?;
        let valid = rows.iter().zip(is_valid).filter_map(|(row, is_valid)| is_valid.then_some(row));
        let name = format!("{count} {name}");
        let is_run = OPERATIONS.iter().any(|work| is_wanted(&format!("{work} of {name}")));
        let rows: Vec<_> = valid.cycle().take(if is_run { count } else { 1 }).cloned().collect();
        let in_geos = in_geos(&rows)?;
        Ok(Self { table, name, rows, in_geos, device: bench.device.clone() })
    }

    /// Results are checked against GEOS's, or `geo`'s if it is the only peer.
    fn run(
        &mut self,
        work: &str,
        geo: Option<ByGeo>,
        geos: Option<ByGeos>,
        ours: Operation,
    ) -> Result {
        let (counts_vertices, work) =
            (!["clip", "split_antimeridian"].contains(&work), format!("{work} of {}", self.name));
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

    pub fn hull(&mut self) -> Result {
        let geo: ByGeo = &|row| row.convex_hull().into();
        self.run("convex_hull", Some(geo), Some(&|row| row.convex_hull()), &Layer::convex_hull)
    }

    /// Of lines only, since the peers differ on where a polygon's ring starts.
    pub fn simplify(&mut self, tolerance: f64) -> Result {
        let geo: ByGeo = &|row| match row {
            Geometry::LineString(line) => line.simplify(tolerance).into(),
            Geometry::MultiLineString(lines) => lines.simplify(tolerance).into(),
            other => other.clone(),
        };
        let ours: Operation = &|layer| layer.douglas_peucker(tolerance, Metric::Planar);
        self.run("douglas_peucker", Some(geo), Some(&|row| row.simplify(tolerance)), ours)
    }

    pub fn densify(&mut self, longest: f64) -> Result {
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

    /// A meridian with about half of the rows on each side.
    fn middle(&self) -> f64 {
        let boxes = || self.rows.iter().filter_map(BoundingRect::bounding_rect);
        let mut middles: Vec<_> = boxes().map(|it| it.center().x).collect();
        middles.sort_by(f64::total_cmp);
        middles[middles.len() / 2]
    }

    pub fn clip(&mut self) -> Result {
        let east = self.middle();
        let geos: ByGeos = &|row| row.clip_by_rect(-200., -100., east, 100.);
        self.run("clip", None, Some(geos), &|it| it.clip(Rect::new((-200., -100.), (east, 100.))))
    }

    /// Turns the rows so that half are past 180°. The peer only cuts them, and moves no piece back.
    pub fn split_antimeridian(mut self) -> Result {
        let turn = 180.0 - self.middle();
        self.rows.par_iter_mut().for_each(|row| row.translate_mut(turn, 0.0));
        self.in_geos = in_geos(&self.rows)?;
        let geos: ByGeos = &|row| {
            if row.get_x_max()? <= 180.0 || row.get_x_min()? >= 180.0 {
                return Geom::clone(row);
            }
            let sides = [0., 180.].map(|west| row.clip_by_rect(west, -100., west + 180., 100.));
            geos::Geometry::create_geometry_collection(sides.into_iter().collect::<GResult<_>>()?)
        };
        self.run("split_antimeridian", None, Some(geos), &Layer::split_antimeridian)
    }

    pub fn cheap_ones(&mut self) -> Result {
        let transform = AffineTransform::new(0.8, -0.6, 3.0, 0.6, 0.8, 4.0);
        let ours: Operation = &|layer| layer.affine([0.8, -0.6, 0.6, 0.8, 3.0, 4.0]);
        self.run("affine", Some(&|row| row.affine_transform(&transform)), None, ours)?;
        let geo: ByGeo =
            &|row| row.bounding_rect().map_or(row.clone(), |it| it.to_polygon().into());
        self.run("envelope", Some(geo), Some(&|row| row.envelope()), &Layer::envelope)
    }
}
