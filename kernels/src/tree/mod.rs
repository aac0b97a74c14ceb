//! Packed trees of boxes, built on the device. `tree.cl` has the stored form.

mod order;

use std::sync::OnceLock;

use flatcl::{Argument, Buffer, Faults, Resident};

use crate::crew::is_cpu;
use crate::make::{Sizes, sizes};
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Error, Layer, Real, Result, Shape};

/// As in `geometry.cl`.
const LEAF_VERTICES: usize = 8;
const LEVELS_IN_LAUNCH: u32 = 5;
/// The order of no more rings than this in a row hardly matters to a search of it.
const FEW_RINGS: u32 = 32;

/// Each row's bounds, and after them one tree over all of a layer's vertices in their order. A ring's
/// neighbouring edges lie close together, so that needs no sorting.
#[derive(Debug)]
pub(crate) struct Segments<T: Real> {
    boxes: Buffer<[T; 4]>,
    /// The lowest row with a coordinate that is not finite.
    not_finite: Option<u64>,
    /// The most that a row has, or 0 if those are few.
    most_rings: u32,
    /// See `order.rs`.
    ordered: OnceLock<Layer<T>>,
}

/// The boxes that a tree takes.
pub(crate) fn room_for(leaves: usize) -> usize {
    2 * leaves + 32
}

/// Builds the levels above the leaves that start at box `start`, with the kernels of `Family::Tree`.
pub(crate) fn build_levels<T: Real>(
    steps: &mut Steps,
    boxes: &Buffer<[T; 4]>,
    start: usize,
    leaves: usize,
) -> Result<()> {
    assert!(start + room_for(leaves) <= boxes.len());
    let top = leaves.max(1).ilog2() / 2;
    (0..top).step_by(LEVELS_IN_LAUNCH as usize).try_for_each(|base| {
        let count = LEVELS_IN_LAUNCH.min(top - base);
        let crews = leaves.div_ceil(1 << (2 * (base + count)));
        let arguments = arguments![boxes, start as u32, leaves as u32, base, count];
        // SAFETY: there is room for every level.
        unsafe { steps.launch_crews("tree_levels", crews, 128, &[&arguments]) }
    })
}

/// Sorts entries as arrays compare. The program includes `sort.cl`.
pub(crate) fn sort(steps: &mut Steps, entries: Buffer<[u32; 4]>) -> Result<Buffer<[u32; 4]>> {
    // Each work-item starts with a binary search, which only a GPU has the work-items to spare for.
    let most = if is_cpu(steps.queue.device()) { 512 } else { 4 };
    let len = entries.len();
    let (mut from, mut to) = (entries, steps.buffer(len)?);
    for width in (0..31).map(|pass| 1_u32 << pass).take_while(|it| (*it as usize) < len) {
        let each = (2 * width).min(most);
        let arguments = arguments![len as u32, width, each, &from, &to];
        // SAFETY: both buffers have `len` entries.
        unsafe { steps.launch("merge_runs", len.div_ceil(each as usize), arguments) }?;
        (from, to) = (to, from);
    }
    Ok(from)
}

impl<T: Real> Segments<T> {
    pub fn build(shapes: &Resident<Shape<T>>) -> Result<Self> {
        let mut steps = Steps::new::<T>(shapes.device(), Family::Tree)?;
        let Sizes { rows, parts, rings, vertices } = sizes(shapes);
        let leaves = vertices.div_ceil(LEAF_VERTICES);
        let (boxes, most_rings) = (steps.buffer(rows + room_for(leaves))?, steps.buffer::<u32>(1)?);
        let flushes = u32::from(!shapes.device().capabilities().denormals);
        let both = arguments![shapes, &boxes, &boxes, &most_rings];
        // SAFETY: there is a box for each row, and room for the tree.
        unsafe {
            steps.launch_joined(
                "segment_leaves",
                leaves,
                &[&both, &arguments![flushes, Faults]],
            )?;
            build_levels(&mut steps, &boxes, rows, leaves)?;
            steps.launch_joined("row_bounds", rows, &[&both, &arguments![FEW_RINGS, Faults]])?;
        }
        let may_be_crowded = rings > FEW_RINGS as usize && [parts, rings] != [rows; 2];
        let read = steps.queue.read(&most_rings, 0..usize::from(may_be_crowded));
        let (most_rings, not_finite) = match read.map_err(Error::from) {
            Err(Error::NotFinite { row }) => (0, Some(row)),
            read => (read?.first().copied().unwrap_or(0), None),
        };
        Ok(Self { boxes, not_finite, most_rings, ordered: OnceLock::new() })
    }
}

impl<T: Real> Layer<T> {
    /// `LAYER_PARAMETERS` of `geometry.cl`. A coordinate that is not finite is an error.
    pub(crate) fn arguments(&self) -> Result<[Argument; 2]> {
        Ok(arguments![self.shapes(), self.row_bounds()?])
    }

    /// A buffer that starts with each row's bounds. A coordinate that is not finite is an error.
    pub(crate) fn row_bounds(&self) -> Result<&Buffer<[T; 4]>> {
        let Segments { boxes, not_finite, .. } = self.segments()?;
        not_finite.map_or(Ok(boxes), |row| Err(Error::NotFinite { row }))
    }

    /// As [`arguments`](Self::arguments), for kernels that look for such coordinates themselves.
    /// Boxes leave NaN out.
    pub(crate) fn arguments_with_any_coordinates(&self) -> Result<[Argument; 2]> {
        Ok(arguments![self.shapes(), &self.segments()?.boxes])
    }
}
