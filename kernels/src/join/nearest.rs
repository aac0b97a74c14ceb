//! The nearest rows of an indexed layer.

use flatcl::{Argument, Buffer, Faults};

use super::left::Piece;
use super::matches::{Found, Neighbour, Pair, in_order};
use super::rows::Right;
use crate::error::check_length;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Download, Error, Layer, Metric, Predicate, Real, Result};

/// What [`Index::nearest`](crate::Index::nearest) looks for. By default, the one nearest on the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest<T = f64> {
    /// How many rows, at least one.
    pub k: usize,
    /// Whether to keep every row that is as near as the last of those. Otherwise lower rows win ties.
    pub all_ties: bool,
    /// How far away they may be.
    pub max_distance: Option<T>,
    /// Rows that do not count.
    pub exclude: Exclude,
    /// How distance is measured.
    pub metric: Metric,
}

/// Which rows are not a left row's neighbours, when a column is joined to itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exclude {
    /// All rows count.
    #[default]
    Nothing,
    /// The row with its own number.
    SameRow {
        /// The number in the indexed layer of the left input's first row.
        first_left: u64,
    },
    /// Every row whose geometry [equals](Predicate::Equals) its own.
    Equal,
}

impl<T> Default for Nearest<T> {
    fn default() -> Self {
        Self {
            k: 1,
            all_ties: false,
            max_distance: None,
            exclude: Exclude::Nothing,
            metric: Metric::Planar,
        }
    }
}

impl<T: Real> Nearest<T> {
    pub(super) fn check(&self) -> Result<()> {
        if self.k == 0 {
            return Err(Error::Argument("the number of nearest rows must be at least 1".into()));
        }
        check_length("the greatest distance", self.max_distance.map_or(0.0, Into::into))
    }
}

impl<T: Real> Right<'_, T> {
    pub fn nearest(&self, piece: &Piece<T>, wanted: &Nearest<T>) -> Result<Found<Neighbour<T>>> {
        wanted.metric.check_pair(&piece.layer, self.layer)?;
        let (left, k) = (piece.layer.searchable()?, wanted.k.min(self.layer.row_count()).max(1));
        let (rows, places) = (left.row_count(), left.row_count().saturating_mul(k));
        piece.check_pairs(places)?;
        let excluded = self.excluded(piece, wanted.exclude)?;
        let family = wanted.metric.choose([Family::Nearest, Family::GeodesicNearest]);
        let mut steps = Steps::new::<T>(left.device(), family)?;
        let bound = wanted.max_distance.unwrap_or(T::max_value()).min(T::max_value());
        let (excluded, starts) =
            (steps.queue.buffer_from(&excluded)?, steps.buffer::<u32>(rows + 1)?);
        let (best_rows, best) = (steps.buffer::<u32>(places)?, steps.buffer::<T>(places)?);
        let order = self.nearby_order(&mut steps, left)?;
        let shared = [
            &left.arguments()?[..],
            &self.layer.arguments()?,
            &self.tree.arguments(),
            &order,
            &arguments![k as u32, u32::from(wanted.all_ties), Argument::pod(&bound)],
            &arguments![&excluded, excluded.len() as u32, &best_rows, &best, &starts],
        ]
        .concat();
        let pass = |steps: &mut Steps, total: Option<usize>| -> Result<Buffer<Neighbour<T>>> {
            let found = steps.buffer(total.unwrap_or(0))?;
            let output = arguments![u32::from(total.is_some()), piece.first as u32, &found, Faults];
            // SAFETY: each row has `k` places and a start, and lists no more than it counted.
            unsafe { steps.launch_uneven("nearest", rows, &[&shared, &output]) }?;
            Ok(found)
        };
        pass(&mut steps, None)?;
        let total = steps.scan(&starts, rows, "the pairs of a join")?;
        piece.check_pairs(total)?;
        let found = pass(&mut steps, Some(total))?;
        steps.finish().map(|()| Found(found))
    }

    /// The seed of each row of `left`, and the rows in their order. See `nearby.cl`.
    fn nearby_order(&self, steps: &mut Steps, left: &Layer<T>) -> Result<[Argument; 2]> {
        let (rows, leaves) = (left.row_count(), self.layer.row_count());
        let shift = (leaves / rows.max(1)).max(1).ilog2();
        let runs = (leaves >> shift) + 1;
        let counts = steps.zeros(runs + 1)?;
        let (places, order) = (steps.buffer::<[u32; 2]>(rows)?, steps.buffer::<u32>(rows)?);
        let placed = arguments![shift, &counts, &places];
        let seeded = arguments![&self.tree.keys, rows as u32, left.row_bounds()?];
        // SAFETY: each run has a count, and each row bounds, a place, and one item of the order.
        unsafe {
            steps.launch_joined(
                "nearby_count",
                rows,
                &[&self.tree.arguments(), &seeded, &placed],
            )?;
            steps.queue.queue_scan(&counts, 1, runs)?;
            let lists = [&arguments![rows as u32][..], &placed, &arguments![&order]];
            steps.launch_joined("nearby_place", rows, &lists)?;
        }
        Ok(arguments![&places, &order])
    }

    /// Sorted, with left rows counted from the first of the whole input.
    fn excluded(&self, piece: &Piece<T>, exclude: Exclude) -> Result<Vec<Pair>> {
        Ok(match exclude {
            Exclude::Nothing => Vec::new(),
            Exclude::Equal => in_order(self.matches(piece, Predicate::Equals)?.download()?),
            Exclude::SameRow { first_left } => {
                let own =
                    first_left.saturating_add(piece.first as u64)..self.layer.row_count() as u64;
                let pairs = (piece.first..piece.first + piece.layer.row_count()).zip(own);
                pairs.map(|(left, right)| Pair { left: left as u32, right: right as u32 }).collect()
            }
        })
    }
}
