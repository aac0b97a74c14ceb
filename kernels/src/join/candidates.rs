//! Joins by the tree over rows: list the pairs whose boxes are near, test each, and keep the matches.

use flatcl::{Argument, Buffer};

use super::left::Piece;
use super::matches::{Found, Match, Pair};
use super::rows::Right;
use super::sift::{Candidates, Outcome};
use crate::distance::{self, Need};
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Metric, Pattern, Predicate, Real, Result, relate};

/// How many candidates of a share are noted while they are counted. Most have no more.
const NOTED: usize = 8;

impl<T: Real> Right<'_, T> {
    pub fn matches(&self, piece: &Piece<T>, predicate: Predicate) -> Result<Found<Pair>> {
        let holds_inside = |it| {
            matches!(it, Predicate::Intersects | Predicate::Within | Predicate::CoveredBy).into()
        };
        let if_inside = [predicate, predicate.converse()].map(holds_inside);
        let mut near = self.candidates(piece, T::zero(), Metric::Planar)?.sift(if_inside)?;
        let verdicts = relate::verdicts::<T>(&mut near.steps, &near.untested, predicate)?;
        near.keep::<T, _>(&verdicts, None)
    }

    pub fn fits(&self, piece: &Piece<T>, pattern: Pattern) -> Result<Found<Pair>> {
        let near = self.candidates(piece, T::zero(), Metric::Planar)?;
        let mut near = near.sift([Outcome::Untested; 2])?;
        let verdicts = relate::fits::<T>(&mut near.steps, &near.untested, pattern)?;
        near.keep::<T, _>(&verdicts, None)
    }

    /// Those at most `distance` apart, as pairs or as neighbours.
    pub fn within<M: Match>(
        &self,
        piece: &Piece<T>,
        distance: T,
        metric: Metric,
    ) -> Result<Found<M>> {
        let mut near = self.candidates(piece, distance, metric)?.sift([Outcome::Passes; 2])?;
        let need = if M::HAS_DISTANCE { Need::Distance } else { Need::Verdict };
        let found = distance::measure(&mut near.steps, &near.untested, metric, distance, need)?;
        near.keep(&found.verdicts, Some(&found.distances))
    }

    fn candidates<'a>(
        &'a self,
        piece: &'a Piece<T>,
        distance: T,
        metric: Metric,
    ) -> Result<Candidates<'a, T>> {
        metric.check_pair(&piece.layer, self.layer)?;
        let left = piece.layer.searchable()?;
        let family = metric.choose([Family::Candidates, Family::GeodesicCandidates]);
        let (mut steps, rows) = (Steps::new::<T>(left.device(), family)?, left.row_count());
        let near =
            [&arguments![left.row_bounds()?, Argument::pod(&distance)][..], &self.tree.arguments()]
                .concat();
        let counts = steps.buffer(rows + 1)?;
        let lists = [&arguments![rows as u32][..], &near, &arguments![&counts]];
        // SAFETY: each left row has bounds and a count.
        unsafe { steps.launch_joined("candidate_shares", rows, &lists) }?;
        let shares = steps.shares(&counts, rows)?;
        let starts = steps.buffer::<u32>(shares.total + 1)?;
        let notes = steps.buffer::<[u32; NOTED]>(shares.total)?;
        let pass = |steps: &mut Steps, is_counted: bool, pairs: &Buffer<Pair>| {
            let output = arguments![NOTED as u32, &notes, &starts, u32::from(is_counted), pairs];
            // SAFETY: each share has notes and a start, and lists the pairs that it counted.
            unsafe {
                steps.launch_uneven(
                    "candidates",
                    shares.total,
                    &[&shares.arguments, &near, &output],
                )
            }
        };
        pass(&mut steps, false, &left.device().buffer(0)?)?;
        let total = steps.scan(&starts, shares.total, "the pairs of a join")?;
        piece.check_pairs(total)?;
        let pairs = steps.buffer(total)?;
        pass(&mut steps, true, &pairs)?;
        let (sides, first_left) = ([left, self.layer], piece.first as u32);
        Ok(Candidates { steps, family, sides, pairs, first_left, distance })
    }
}
