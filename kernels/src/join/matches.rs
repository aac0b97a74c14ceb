//! What joins find, and how the host orders and counts it.

use bytemuck::{Pod, Zeroable};
use flatcl::{Buffer, Chunk};
use rayon::prelude::*;

use crate::{Download, Real, Result};

/// Matches that one thread orders at a time.
const RUN: usize = 1 << 16;

/// A match between a row of the left input and a row of the right, both counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Pair {
    /// The row of the input that was joined.
    pub left: u32,
    /// The row of the indexed layer.
    pub right: u32,
}

/// A match, and how far apart its two geometries are.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Zeroable)]
#[repr(C)]
pub struct Neighbour<T = f64> {
    /// The row of the input that was joined.
    pub left: u32,
    /// The row of the indexed layer.
    pub right: u32,
    /// In the join's [`Metric`](crate::Metric).
    pub distance: T,
}

// SAFETY: `T` is `f32` or `f64`, either of which follows two words with no padding.
unsafe impl<T: Real> Pod for Neighbour<T> {}

pub(super) trait Match: Pod + Send {
    const HAS_DISTANCE: bool;

    fn rows(&self) -> Pair;
}

impl Match for Pair {
    const HAS_DISTANCE: bool = false;

    fn rows(&self) -> Pair {
        *self
    }
}

impl<T: Real> Match for Neighbour<T> {
    const HAS_DISTANCE: bool = true;

    fn rows(&self) -> Pair {
        Pair { left: self.left, right: self.right }
    }
}

/// A piece's matches on the device: by left row, and each row's in no order.
pub(super) struct Found<M>(pub Buffer<M>);

impl<M: Match> Download for Found<M> {
    type Item = M;

    fn download(self) -> Result<Vec<M>> {
        Ok(self.0.device().queue()?.read(&self.0, 0..self.0.len())?)
    }

    fn emit(self, chunk: &mut Chunk<'_, M>) -> Result<()> {
        Ok(chunk.emit_buffer(&self.0, self.0.len())?)
    }
}

/// Sorts matches that are in the order of their left rows already.
pub(super) fn in_order<M: Match>(mut matches: Vec<M>) -> Vec<M> {
    let (mut runs, mut rest) = (Vec::new(), &mut matches[..]);
    while let Some(last) = rest[..rest.len().min(RUN)].last().map(|it| it.rows().left) {
        let (run, after) = rest.split_at_mut(rest.partition_point(|it| it.rows().left <= last));
        runs.push(run);
        rest = after;
    }
    runs.into_par_iter().for_each(|run| {
        let rows = run.chunk_by_mut(|a, b| a.rows().left == b.rows().left);
        rows.for_each(|row| row.sort_unstable_by_key(|it| it.rows().right));
    });
    matches
}

/// A right row, and how many matches it has in one chunk.
pub(super) type Tally = (u32, u32);

/// Takes time and room that follow the number of pairs, however many right `rows` there are.
pub(super) fn tally(pairs: &[Pair], rows: usize) -> Vec<Tally> {
    if rows > pairs.len() {
        return pairs.iter().map(|pair| (pair.right, 1)).collect();
    }
    let mut counts = vec![0; rows];
    pairs.iter().for_each(|pair| counts[pair.right as usize] += 1);
    (0..).zip(counts).filter(|(_, count)| *count > 0).collect()
}

/// The matches of each of `rows` right rows.
pub(super) fn add_up(tallies: &[Tally], rows: usize) -> Vec<u64> {
    let mut counts = vec![0; rows];
    tallies.iter().for_each(|(right, count)| counts[*right as usize] += u64::from(*count));
    counts
}
