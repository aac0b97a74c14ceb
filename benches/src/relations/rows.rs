//! Two columns, row by row.

use flatcl_geo::{Layer, Metric, Predicate, Value, Values};
use flatcl_tests::{crowds, points};
use geo::{CoordsIter, Distance, Euclidean, Intersects, MapCoords, Relate};
use geo_types::Geometry;
use geos::Geom;
use rayon::prelude::*;
use rstar::{PointDistance, RTree};

use super::inputs::{Column, repeated, valid};
use super::{Close, Timed, fastest};
use crate::table::Table;
use crate::timing::patient;
use crate::{Bench, Result, is_wanted, race};

type Peer<'a, R> = Box<dyn FnOnce() -> Timed<R> + 'a>;

struct Sides<'a> {
    bench: &'a Bench,
    name: String,
    a: Column,
    b: Column,
    /// `geo`'s `intersects` and `tg`'s predicates take minutes on giants.
    is_small: bool,
}

impl Sides<'_> {
    fn by<'a, R: Send>(
        &'a self,
        peer: &'static str,
        row: impl Fn(usize) -> R + Sync + 'a,
    ) -> Peer<'a, Vec<R>> {
        Box::new(move || (peer, patient(|| (0..self.a.len()).into_par_iter().map(&row).collect())))
    }

    fn compare<V: Value, R: PartialEq + Clone>(
        &self,
        table: &mut Table,
        name: &str,
        peers: Vec<Peer<R>>,
        ours: impl Fn(&Layer, &Layer) -> flatcl_geo::Result<Values<V>> + Sync,
        shown: impl Fn(Vec<V>) -> R,
    ) -> Result {
        let work = format!("{name} of {}", self.name);
        if !is_wanted(&work) {
            return Ok(());
        }
        let peers = Vec::from_iter(peers.into_iter().map(|peer| peer()));
        let ours = race::pairs(&self.bench.device, [&self.a.geo, &self.b.geo], ours)?;
        table.both_ways(&work, fastest(&peers)?.0.clone(), ours, |ours| Ok(shown(ours)))
    }

    fn run(&self, table: &mut Table, predicate: Predicate) -> Result {
        let (a, b) = (&self.a, &self.b);
        let prepared = |n: usize| a.geos[n].to_prepared_geom().expect("GEOS can prepare a row");
        let mut peers = vec![self.by("GEOS", |n| prepared(n).intersects(&b.geos[n]).ok())];
        if self.is_small {
            peers.push(self.by("geo", |n| Some(a.geo[n].intersects(&b.geo[n]))));
            peers.push(self.by("tg", |n| Some(a.tg[n].satisfies(Predicate::Intersects, &b.tg[n]))));
        }
        let some = |all: Vec<bool>| all.into_iter().map(Some).collect::<Vec<_>>();
        self.compare(
            table,
            "intersects",
            peers,
            |a, b| a.satisfies(Predicate::Intersects, b),
            some,
        )?;

        let in_geos = if predicate == Predicate::Touches { Geom::touches } else { Geom::within };
        let mut peers = vec![self.by("GEOS", |n| in_geos(&a.geos[n], &b.geos[n]).ok())];
        peers.extend(
            self.is_small.then(|| self.by("tg", |n| Some(a.tg[n].satisfies(predicate, &b.tg[n])))),
        );
        self.compare(table, predicate.name(), peers, |a, b| a.satisfies(predicate, b), some)?;

        let mut peers =
            vec![self.by("GEOS", |n| a.geos[n].relate(&b.geos[n]).map(Text::Theirs).ok())];
        peers.extend(
            self.is_small.then(|| self.by("geo", |n| Some(Text::Geo(a.geo[n].relate(&b.geo[n]))))),
        );
        let texts =
            |all: Vec<Option<_>>| all.into_iter().map(|it| it.map(Text::Ours)).collect::<Vec<_>>();
        self.compare(table, "relate", peers, Layer::relate, texts)
    }

    /// Against the only row of `b`, for which `tg` has an index.
    fn run_against_one(&self, table: &mut Table, predicate: Predicate) -> Result {
        let (a, b) = (&self.a, &self.b);
        let in_geos = move || {
            let runs = a.geos.par_chunks(a.len().div_ceil(rayon::current_num_threads()));
            let of_runs = runs.flat_map_iter(|run| {
                let one = b.geos[0].to_prepared_geom().expect("it is valid");
                let holds = |row| match predicate {
                    Predicate::Within => one.contains(row),
                    _ => one.intersects(row),
                };
                Vec::from_iter(run.iter().map(|row| holds(row).expect("both are valid")))
            });
            of_runs.collect()
        };
        let in_tg = self.by("tg", |n| a.tg[n].satisfies(predicate, &b.tg[0]));
        let peers = vec![Box::new(move || ("GEOS", patient(in_geos))), in_tg];
        self.compare(table, predicate.name(), peers, |a, b| a.satisfies(predicate, b), |all| all)
    }

    /// From points to the only row of `b`, whose edges the peer has in a tree.
    fn run_distance_to_one(&self, table: &mut Table) -> Result {
        let (a, b) = (&self.a, &self.b);
        let edges = RTree::bulk_load(points::edges(&b.geo));
        let peer = self.by("tg + rstar", |n| match a.geo[n] {
            Geometry::Point(p) if !a.tg[n].satisfies(Predicate::Intersects, &b.tg[0]) => {
                let nearest = edges.nearest_neighbor_iter(p).next();
                Close(nearest.map_or(f64::NAN, |edge| edge.distance_2(&p).sqrt()))
            }
            _ => Close(0.0),
        });
        let close = |all: Vec<f64>| all.into_iter().map(Close).collect();
        self.compare(table, "distance", vec![peer], |a, b| a.distance(b, Metric::Planar), close)
    }

    fn run_distance(&self, table: &mut Table) -> Result {
        let (a, b) = (&self.a, &self.b);
        let in_geos = if self.is_small { Geom::distance } else { Geom::distance_indexed };
        let mut peers =
            vec![self.by("GEOS", |n| Close(in_geos(&a.geos[n], &b.geos[n]).unwrap_or(f64::NAN)))];
        peers.extend(
            self.is_small
                .then(|| self.by("geo", |n| Close(Euclidean.distance(&a.geo[n], &b.geo[n])))),
        );
        let close = |all: Vec<f64>| all.into_iter().map(Close).collect();
        self.compare(table, "distance", peers, |a, b| a.distance(b, Metric::Planar), close)
    }
}

/// A matrix as each side gives it, so that spelling it out is not timed.
#[derive(Clone)]
enum Text {
    Ours(flatcl_geo::Matrix),
    Theirs(String),
    Geo(geo::relate::IntersectionMatrix),
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Ours(ours), Self::Theirs(text)) => ours.to_string() == *text,
            (Self::Ours(ours), Self::Geo(geo)) => geo.matches(&ours.to_string()).unwrap_or(false),
            (Self::Geo(geo), Self::Theirs(text)) => geo.matches(text).unwrap_or(false),
            (Self::Theirs(a), Self::Theirs(b)) => a == b,
            _ => false,
        }
    }
}

pub fn run(bench: &Bench) -> Result {
    let [Some(buildings), Some(tracts), Some(countries), Some(roads)] =
        ["buildings", "nyc_census_tracts", "countries", "roads"].map(valid)
    else {
        return Ok(());
    };
    let mut table = Table::new("Relations and distances, row by row");
    let sides = |name: String, a, b, is_small| -> Result<_> {
        Ok(Sides { bench, name, a: Column::new(a)?, b: Column::new(b)?, is_small })
    };
    for count in [1000, bench.size(1_000_000)] {
        let [a, b] = [(0.0, 0.0), (1.234_567e-4, 0.765_432e-4)]
            .map(|by| repeated(&buildings, count, (0.0, 0.0), by));
        let sides = sides(format!("{count} buildings and moved copies"), a, b, true)?;
        sides.run(&mut table, Predicate::Within)?;
        sides.run_distance(&mut table)?;
    }

    let near = Layer::upload(&bench.device, &tracts)?.index()?.join(&tracts, Predicate::Touches)?;
    let near = near.iter().cycle().take(bench.size(100_000));
    let (a, b): (Vec<_>, _) = near
        .map(|it| (tracts[it.left as usize].clone(), tracts[it.right as usize].clone()))
        .unzip();
    sides(format!("{} neighbouring tracts", a.len()), a, b, true)?
        .run(&mut table, Predicate::Touches)?;

    let largest = Vec::from_iter(countries.into_iter().max_by_key(CoordsIter::coords_count));
    let fixes = points::uniform(&points::edges(&largest), bench.size(1_000_000));
    let name = format!("{} points and the country of most vertices", fixes.len());
    let fixes = sides(name, fixes.into_iter().map(Into::into).collect(), largest.clone(), false)?;
    fixes.run_against_one(&mut table, Predicate::Within)?;
    fixes.run_distance_to_one(&mut table)?;
    let roads = repeated(&roads, bench.size(500_000), (0.013, 0.007), (0.0, 0.0));
    sides(format!("{} roads and that country", roads.len()), roads, largest, false)?
        .run_against_one(&mut table, Predicate::Intersects)?;

    for size in [19_000, 190_000].map(|size| bench.size(size)) {
        let ring = Geometry::from(crowds::coast(size));
        let moved = |by: f64| vec![ring.map_coords(|p| p + (by, 0.3).into())];
        let name = format!("two rings of {size} vertices");
        sides(name.clone(), vec![ring.clone()], moved(0.4), false)?
            .run(&mut table, Predicate::Touches)?;
        sides(name, vec![ring.clone()], moved(0.4 * size as f64), false)?
            .run_distance(&mut table)?;
    }
    Ok(())
}
