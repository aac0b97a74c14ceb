//! From the candidates of a join to its matches. `sift.cl` has the method.

use flatcl::{Argument, Buffer, Faults};

use super::matches::{Found, Match, Pair};
use crate::crew::is_cpu;
use crate::pairing::Pairing;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result};

/// What is known of a candidate. As in `sift.cl`.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Fails,
    Passes,
    Untested,
}

impl From<bool> for Outcome {
    fn from(passes: bool) -> Self {
        if passes { Self::Passes } else { Self::Fails }
    }
}

/// The pairs whose boxes are within `distance`.
pub(super) struct Candidates<'a, T: Real> {
    /// With the kernels of `family`.
    pub steps: Steps,
    pub family: Family,
    pub sides: [&'a Layer<T>; 2],
    /// With left rows counted from `first_left`.
    pub pairs: Buffer<Pair>,
    pub first_left: u32,
    pub distance: T,
}

pub(super) struct Sifted {
    pub steps: Steps,
    pub untested: Pairing,
    family: Family,
    pairs: Buffer<Pair>,
    first_left: u32,
    outcomes: Buffer<u8>,
    /// In its second word, where each untested candidate is among those.
    places: Buffer<[u32; 2]>,
}

impl<T: Real> Candidates<'_, T> {
    /// Takes what follows where the left lies inside the right, and where the right lies inside the left.
    pub fn sift(self, if_inside: [Outcome; 2]) -> Result<Sifted> {
        let Self { mut steps, family, sides: [left, right], pairs, first_left, distance } = self;
        let (len, if_inside) = (pairs.len(), if_inside.map(|it| it as u32));
        let (outcomes, places) = (steps.buffer(len)?, steps.buffer(len)?);
        let vertices = right.sizes().vertices;
        // A CPU gains more from reading the left rows in their order.
        let (shift, runs) = if is_cpu(left.device()) {
            (0, len)
        } else {
            let shift = (vertices / len.max(1)).max(1).ilog2() + 1;
            (shift, (vertices >> shift) + 1)
        };
        let counts = steps.zeros(runs + 1)?;
        let sifted = arguments![&outcomes, &places];
        let given =
            arguments![len as u32, &pairs, Argument::pod(&distance), Argument::pod(&if_inside)];
        let counted = arguments![shift, &counts, Faults];
        let lists = [&left.arguments()?[..], &right.arguments()?, &given, &sifted, &counted];
        // SAFETY: each candidate is of rows of the layers, and has an outcome and a place, and each
        // run a count.
        unsafe { steps.launch_uneven("sift", len, &lists) }?;
        let total = steps.scan(&counts, runs, "the pairs of a join")?;
        let listed = steps.buffer(total)?;
        let lists = [&given[..1], &sifted, &arguments![&counts, &pairs, &listed]];
        // SAFETY: there is room for each that was counted.
        unsafe { steps.launch_joined("list_untested", len, &lists) }?;
        let untested = Pairing::listed(left, right, &listed)?;
        Ok(Sifted { steps, untested, family, pairs, first_left, outcomes, places })
    }
}

impl Sifted {
    /// The matches, from the results of the untested. Neighbours need `distances`.
    pub fn keep<T: Real, M: Match>(
        mut self,
        verdicts: &Buffer<u8>,
        distances: Option<&Buffer<T>>,
    ) -> Result<Found<M>> {
        assert!(distances.is_some() || !M::HAS_DISTANCE);
        let (steps, len) = (self.steps.switch::<T>(self.family)?, self.pairs.len());
        let (starts, unread) = (steps.buffer(len + 1)?, steps.buffer::<T>(0)?);
        let sifted = arguments![len as u32, &self.outcomes, &self.places];
        // SAFETY: each candidate has a count, and each untested one a verdict.
        unsafe {
            steps.launch_joined("count_matches", len, &[&sifted, &arguments![verdicts, &starts]])
        }?;
        let total = steps.scan(&starts, len, "the pairs of a join")?;
        let kept = steps.buffer::<M>(total)?;
        let pairs = arguments![&starts, &self.pairs, self.first_left];
        let rest = arguments![u32::from(M::HAS_DISTANCE), distances.unwrap_or(&unread), &kept];
        // SAFETY: there is room for each match that was counted.
        unsafe { steps.launch_joined("keep_matches", len, &[&sifted, &pairs, &rest]) }?;
        steps.finish().map(|()| Found(kept))
    }
}
