//! A layer's tree follows its vertices, so a search of a row whose parts or holes are in no order
//! meets nearly all of them. Relations and distances do not depend on that order, and search a copy
//! in which it follows a curve.

use flatcl::Buffer;

use super::{FEW_RINGS, sort};
use crate::layer::built_once;
use crate::make::Draft;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result};

/// Up to this many rings in a row, no order is bad enough to repay a copy for a few searches.
const TOLERATED_RINGS: u32 = 512;

impl<T: Real> Layer<T> {
    /// The same sets of points, in a form in which a row is quick to search.
    pub(crate) fn searchable(&self) -> Result<&Self> {
        self.ordered_past(TOLERATED_RINGS)
    }

    /// As [`searchable`](Self::searchable), where each row will be searched very many times.
    pub(crate) fn most_searchable(&self) -> Result<&Self> {
        self.ordered_past(FEW_RINGS)
    }

    fn ordered_past(&self, rings: u32) -> Result<&Self> {
        if self.sizes().rings <= rings as usize {
            return Ok(self);
        }
        let segments = self.segments()?;
        if segments.most_rings <= rings || segments.not_finite.is_some() {
            return Ok(self);
        }
        built_once(&segments.ordered, || self.copy_in_order())
    }

    /// The bytes that its copy takes, if it has one.
    pub(crate) fn ordered_bytes(&self) -> usize {
        let ordered = self.built_segments().and_then(|segments| segments.ordered.get());
        ordered.map_or(0, |layer| layer.shapes().flat_bytes())
    }

    fn copy_in_order(&self) -> Result<Self> {
        let (sizes, input, bounds) = (self.sizes(), self.arrays(), self.row_bounds()?);
        let mut steps = Steps::new::<T>(self.device(), Family::Order)?;
        let starts_of = |steps: &mut Steps, of_rings: bool, entries: &Buffer<[u32; 4]>| {
            let starts = steps.buffer::<u32>(entries.len() + 1)?;
            let rest = arguments![u32::from(of_rings), entries, &starts];
            // SAFETY: there is an entry and a length for each part, or for each ring.
            unsafe { steps.launch_joined("sorted_lengths", entries.len(), &[&input, &rest]) }?;
            steps.queue.queue_scan(&starts, 1, entries.len())?;
            Result::<_>::Ok(starts)
        };
        let (parts, mut rings) = (steps.buffer(sizes.parts)?, steps.buffer(sizes.rings)?);
        let draft = Draft::new(&mut steps, sizes)?;
        // SAFETY: each part and each ring has an entry and a start, and the copy has the layer's sizes.
        unsafe {
            steps.launch_joined(
                "part_keys",
                sizes.parts,
                &[&input, &arguments![bounds, &parts]],
            )?;
            let parts = sort(&mut steps, parts)?;
            let ring_starts = starts_of(&mut steps, false, &parts)?;
            let by_part = arguments![&parts, &ring_starts];
            let lists = [&input[..], &arguments![bounds], &by_part, &arguments![&rings]];
            steps.launch_joined("ring_keys", sizes.rings, &lists)?;
            if sizes.rings > sizes.parts {
                rings = sort(&mut steps, rings)?;
            }
            let by_ring = arguments![&rings, &starts_of(&mut steps, true, &rings)?];
            let lists = [&input[..], &by_part, &by_ring, &draft.arrays()];
            steps.launch_joined("copy_in_order", sizes.most(self.device()), &lists)?;
            let ordered = draft.finish(&mut steps)?;
            // The chunks of a join would each build its tree.
            ordered.segments()?;
            Ok(ordered)
        }
    }
}
