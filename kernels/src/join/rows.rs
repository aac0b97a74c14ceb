//! The tree over a layer's rows.

use flatcl::{Argument, Buffer, Faults};

use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::tree::{build_levels, room_for, sort};
use crate::{Layer, Real, Result};

/// A search numbers nodes in 28 bits.
pub(super) const MAX_ROWS: u64 = 1 << 28;
/// A join of this many left rows repays the best order of the indexed rows' parts.
const MANY_SEARCHES: usize = 10_000;

#[derive(Debug)]
pub(super) struct RowTree<T: Real> {
    boxes: Buffer<[T; 4]>,
    /// The row of each leaf.
    rows: Buffer<u32>,
    /// How far along the curve each leaf is.
    pub keys: Buffer<[u32; 2]>,
}

/// The indexed side of one join.
pub(super) struct Right<'a, T: Real> {
    pub tree: &'a RowTree<T>,
    pub layer: &'a Layer<T>,
}

impl<T: Real> RowTree<T> {
    pub fn build(layer: &Layer<T>) -> Result<Self> {
        let (input, leaves) = (layer.arguments()?, layer.row_count());
        let mut steps = Steps::new::<T>(layer.device(), Family::Tree)?;
        let (entries, rows) = (steps.buffer(leaves)?, steps.buffer(leaves)?);
        let (keys, boxes) = (steps.buffer(leaves)?, steps.buffer(room_for(leaves))?);
        // SAFETY: each row has an entry and a leaf.
        unsafe {
            steps.launch_joined("row_keys", leaves, &[&input, &arguments![&entries, Faults]])?;
            let entries = sort(&mut steps, entries)?;
            let arguments =
                arguments![leaves as u32, layer.row_bounds()?, &entries, &rows, &keys, &boxes];
            steps.launch("gather_leaves", leaves, arguments)?;
        }
        build_levels(&mut steps, &boxes, 0, leaves)?;
        steps.finish().map(|()| Self { boxes, rows, keys })
    }

    /// With the layer that it is of, for a join of `left_rows` rows.
    pub fn over<'a>(&'a self, layer: &'a Layer<T>, left_rows: usize) -> Result<Right<'a, T>> {
        let layer =
            if left_rows < MANY_SEARCHES { layer.searchable() } else { layer.most_searchable() }?;
        Ok(Right { tree: self, layer })
    }

    pub fn bytes(&self) -> usize {
        size_of::<[T; 4]>() * self.boxes.len() + 12 * self.rows.len()
    }

    /// `ROW_TREE_PARAMETERS`.
    pub fn arguments(&self) -> [Argument; 3] {
        arguments![&self.boxes, self.rows.len() as u32, &self.rows]
    }
}
