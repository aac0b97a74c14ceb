//! Finds the matches of a chunk of the left input on the device.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use flatcl::Device;
use flatcl_geo::{Exclude, Index, Input, Layer, Nearest, Pair, Predicate, Scale};

use super::arguments::Arguments;
use super::right::Right;
use crate::crs::Ruler;
use crate::driver::{check, remade};
use crate::figure::Extent;
use crate::table::{self, Chunk, GeometryColumn};

#[derive(Clone, Copy)]
pub enum Relation {
    Predicate(Predicate),
    Within(f64),
    Nearest(Nearest),
}

impl Relation {
    /// `are_one` says that both inputs are the same rows.
    pub fn new(arguments: &Arguments, ruler: Ruler, are_one: bool) -> Result<Relation> {
        if let Some(distance) = arguments.distance {
            return Ok(Relation::Within(ruler.convert(distance)?));
        }
        let Some(k) = arguments.nearest else {
            return Ok(Relation::Predicate(arguments.predicate));
        };
        Ok(Relation::Nearest(Nearest {
            k: k as usize,
            all_ties: arguments.all_ties,
            max_distance: arguments.max_distance.map(|most| ruler.convert(most)).transpose()?,
            exclude: match (arguments.exclude_self, are_one) {
                (false, _) => Exclude::Nothing,
                (true, true) => Exclude::SameRow { first_left: 0 },
                (true, false) => Exclude::Equal,
            },
            metric: ruler.metric(),
        }))
    }

    pub fn measures(self) -> bool {
        !matches!(self, Relation::Predicate(_))
    }
}

/// The matches of one chunk.
pub enum Found {
    /// For each right row.
    Counts(Vec<u64>),
    /// With the distance of each, unless a predicate made them.
    Pairs(Vec<Pair>, Vec<f64>),
}

impl Found {
    pub fn pairs(&self) -> &[Pair] {
        if let Found::Pairs(pairs, _) = self { pairs } else { &[] }
    }

    pub fn distances(&self) -> &[f64] {
        if let Found::Pairs(_, distances) = self { distances } else { &[] }
    }

    pub fn count(&self) -> u64 {
        match self {
            Found::Counts(counts) => counts.iter().sum(),
            Found::Pairs(pairs, _) => pairs.len() as u64,
        }
    }
}

/// A chunk of the left input, on its way to the device.
pub struct Probe {
    /// It has no geometry if the result needs none.
    pub chunk: Chunk,
    geometry: GeometryColumn,
    /// It is known to be points within the range of longitude and latitude.
    is_in_range: bool,
    /// Its place in the whole left input.
    pub first_row: u64,
}

impl Probe {
    pub fn new(mut chunk: Chunk, keep_geometry: bool) -> Result<Probe> {
        let geometry = chunk
            .geometry
            .as_points_if_possible()
            .map_err(|error| chunk.origin.count_rows(error))?;
        let is_outside = |[x, y]: &[f64; 2]| (x.abs() > 180.0) | (y.abs() > 90.0);
        let is_in_range = matches!(&geometry, GeometryColumn::Points(points)
            if !table::xy(points).iter().fold(false, |any, point| any | is_outside(point)));
        if !keep_geometry {
            chunk.geometry = GeometryColumn::Absent;
        }
        Ok(Probe { chunk, geometry, is_in_range, first_row: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.chunk.bytes() + self.geometry.bytes()
    }
}

pub struct Search {
    index: Index,
    relation: Relation,
    ruler: Ruler,
    only_counts: bool,
    has_matched: AtomicBool,
}

impl Search {
    pub fn new(
        device: &Device,
        right: &Right,
        relation: Relation,
        ruler: Ruler,
        only_counts: bool,
    ) -> Result<Search> {
        let index = || {
            let shapes = table::shapes(right.chunks.iter().map(|chunk| &chunk.geometry))?;
            let layer = Layer::upload(device, &shapes)?;
            ruler.check(&layer)?;
            if relation.measures() { ruler.outlines(&layer)? } else { layer }.index()
        };
        let index = index().map_err(|error| right.blame(error))?;
        Ok(Search { index, relation, ruler, only_counts, has_matched: AtomicBool::new(false) })
    }

    /// The extent is of use only if nothing matches, so it is empty once something has.
    pub fn run(&self, device: &Device, right: &Right, probe: &Probe) -> Result<(Found, Extent)> {
        let origin = &probe.chunk.origin;
        let found = self.find(device, probe).map_err(|error| match error {
            flatcl_geo::Error::Right(error) => right.blame(*error),
            _ => origin.blame(error),
        })?;
        let matched = found.count() > 0;
        if self.has_matched.fetch_or(matched, Relaxed) || matched {
            return Ok((found, Extent::EMPTY));
        }
        Ok((found, probe.geometry.census(origin).context(origin.file.clone())?.extent))
    }

    fn find(&self, device: &Device, probe: &Probe) -> flatcl_geo::Result<Found> {
        if !probe.is_in_range {
            check(device, &probe.geometry, self.ruler)?;
        }
        if self.ruler.scale == Scale::WebMercator && self.relation.measures() {
            let outlines = remade(device, &probe.geometry, |layer| self.ruler.outlines(layer))?;
            return self.query(&outlines, probe.first_row);
        }
        self.query(&probe.geometry.shapes()?, probe.first_row)
    }

    fn query(&self, left: &impl Input<Real = f64>, first_row: u64) -> flatcl_geo::Result<Found> {
        let (index, metric) = (&self.index, self.ruler.metric());
        let neighbours = match (self.relation, self.only_counts) {
            (Relation::Predicate(predicate), true) => {
                return index.count(left, predicate).map(Found::Counts);
            }
            (Relation::Predicate(predicate), false) => {
                return Ok(Found::Pairs(index.join(left, predicate)?, Vec::new()));
            }
            (Relation::Within(most), true) => {
                return index.count_within(left, most, metric).map(Found::Counts);
            }
            (Relation::Within(most), false) => index.join_within(left, most, metric)?,
            (Relation::Nearest(mut nearest), _) => {
                if let Exclude::SameRow { first_left } = &mut nearest.exclude {
                    *first_left = first_row;
                }
                index.nearest(left, nearest)?
            }
        };
        let parted =
            neighbours.iter().map(|own| (Pair { left: own.left, right: own.right }, own.distance));
        let (pairs, distances) = parted.unzip();
        Ok(Found::Pairs(pairs, distances))
    }
}
