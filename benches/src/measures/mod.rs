//! Measures of one column or between two, against the faster of `geo` and GEOS under rayon.

pub mod geodesic;
pub mod planar;
pub mod similarity;

use flatcl::Device;
use flatcl_geo::{Download, Input, Layer};
use flatcl_tests::{data, points};
use geo_types::{Geometry, LineString, Point, Polygon, Rect};
use rayon::prelude::*;

use crate::table::Table;
use crate::timing::patient;
use crate::{Result, is_wanted, race};

/// A result that may differ from a peer's by round-off.
trait Near {
    fn is_near(&self, other: &Self, slack: f64) -> bool;
}

impl Near for f64 {
    fn is_near(&self, other: &Self, slack: f64) -> bool {
        (self - other).abs() <= 1e-9 * other.abs() + slack
    }
}

impl Near for u32 {
    fn is_near(&self, other: &Self, _: f64) -> bool {
        self == other
    }
}

impl Near for bool {
    fn is_near(&self, other: &Self, _: f64) -> bool {
        self == other
    }
}

impl Near for Option<Rect> {
    fn is_near(&self, other: &Self, _: f64) -> bool {
        self == other
    }
}

impl Near for Option<Geometry> {
    fn is_near(&self, other: &Self, slack: f64) -> bool {
        let [Some(Geometry::Point(a)), Some(Geometry::Point(b))] = [self, other] else {
            return false;
        };
        a.x().is_near(&b.x(), slack) && a.y().is_near(&b.y(), slack)
    }
}

/// Results, and how far from a peer's they may be beyond a part in 10^9.
struct Within<V>(Vec<V>, f64);

impl<V: Near> PartialEq<&[V]> for Within<V> {
    fn eq(&self, theirs: &&[V]) -> bool {
        let is_near = |(ours, theirs): (&V, &V)| ours.is_near(theirs, self.1);
        self.0.len() == theirs.len() && self.0.iter().zip(*theirs).all(is_near)
    }
}

/// A peer, and the way to its time and results.
struct Peer<'a, V> {
    name: &'static str,
    run: Box<dyn FnOnce() -> (f64, Vec<V>) + 'a>,
    /// Its own round-off.
    slack: f64,
}

impl<'a, V> Peer<'a, V> {
    /// One that does `measure` of each row number on all cores. `finish` is not timed.
    fn new<W: Send>(
        name: &'static str,
        rows: usize,
        measure: impl Fn(usize) -> W + Sync + 'a,
        finish: impl Fn(W) -> V + 'a,
    ) -> Self {
        let run = move || {
            let (ms, results): (_, Vec<W>) =
                patient(|| (0..rows).into_par_iter().map(&measure).collect());
            (ms, results.into_iter().map(finish).collect())
        };
        Self { name, run: Box::new(run), slack: 0.0 }
    }

    fn give_or_take(self, slack: f64) -> Self {
        Self { slack, ..self }
    }
}

/// A table with a row host to host, and a row resident, for each piece of work.
struct Race<'a> {
    device: &'a Device,
    table: Table,
}

impl<'a> Race<'a> {
    fn new(device: &'a Device, title: &str) -> Self {
        Self { device, table: Table::new(title) }
    }

    fn single<I: Input<Real = f64> + ?Sized, D: Download<Item: Near>>(
        &mut self,
        work: &str,
        rows: &I,
        peer: Peer<D::Item>,
        operation: impl Fn(&Layer) -> flatcl_geo::Result<D> + Sync,
    ) -> Result {
        self.rows(work, peer, |device| race::single(device, rows, operation))
    }

    fn pairs<I: Input<Real = f64> + ?Sized, D: Download<Item: Near>>(
        &mut self,
        work: &str,
        sides: [&I; 2],
        peer: Peer<D::Item>,
        operation: impl Fn(&Layer, &Layer) -> flatcl_geo::Result<D> + Sync,
    ) -> Result {
        self.rows(work, peer, |device| race::pairs(device, sides, operation))
    }

    fn rows<V: Near>(
        &mut self,
        work: &str,
        peer: Peer<V>,
        ours: impl FnOnce(&Device) -> Result<race::Times<V>>,
    ) -> Result {
        if !is_wanted(work) {
            return Ok(());
        }
        let ((ms, results), ours) = ((peer.run)(), ours(self.device)?);
        let theirs = (peer.name, (ms, &results[..]));
        self.table.both_ways(work, theirs, ours, |ours| Ok(Within(ours, peer.slack)))
    }
}

/// The polygons of a data set, over and over until there are `count`.
fn polygons(name: &str, count: usize) -> Option<Vec<Polygon>> {
    Some(data::real(name)?.iter().flat_map(points::polygons).cycle().take(count).cloned().collect())
}

/// Likewise the roads that are single lines.
fn roads(count: usize) -> Option<Vec<LineString>> {
    let lines = data::real("roads")?.into_iter().filter_map(|road| road.try_into().ok());
    Some(lines.cycle().take(count).collect())
}

fn places(count: usize) -> Option<Vec<Point>> {
    let places = data::real("places")?.into_iter().filter_map(|place| place.try_into().ok());
    Some(places.cycle().take(count).collect())
}

/// A wavy ring of `vertices` vertices, a degree or so across.
fn coast(vertices: u32, waves: f64) -> LineString {
    let vertex = |step| {
        let angle =
            std::f64::consts::TAU * f64::from(step % (vertices - 1)) / f64::from(vertices - 1);
        let radius = 0.5 + 0.02 * (waves * angle).sin();
        (10.0 + radius * angle.cos(), 50.0 + radius * angle.sin())
    };
    (0..vertices).map(vertex).collect()
}

/// A single polygon with one ring of `vertices`.
fn island(vertices: u32) -> Vec<Polygon> {
    vec![Polygon::new(coast(vertices, 50.0), vec![])]
}

fn rings(polygon: &Polygon) -> impl Iterator<Item = &LineString> {
    [polygon.exterior()].into_iter().chain(polygon.interiors())
}
