//! Which rows of two layers an operation sets against each other.

use flatcl::schema::MAX_ROWS;
use flatcl::{Argument, Buffer, Faults};

use crate::steps::{Shares, Steps, arguments};
use crate::{Error, Layer, Pair, Real, Result};

/// Two layers, and pairs of their rows.
pub(crate) struct Pairing {
    /// `PAIRING_PARAMETERS` of `pairing.cl`.
    pub arguments: Vec<Argument>,
    pub len: usize,
    /// The vertices of all pairs together, if no row is in more than one.
    vertices: Option<usize>,
}

/// How the boxes of a pair must lie for it to be worked on. As in `pairing.cl`.
#[derive(Clone, Copy)]
pub(crate) enum Boxes {
    Any,
    Meet,
    LeftCovers,
    RightCovers,
}

/// How many results two columns give row by row, where a single row stands for any number.
pub(crate) fn paired_rows(left: usize, right: usize) -> Result<usize> {
    match (left, right) {
        (rows, 1) | (1, rows) => Ok(rows),
        _ if left == right => Ok(left),
        _ => Err(Error::Argument(format!(
            "the left input has {left} rows and the right {right}, but they must have as many, or \
             one of them a single row"
        ))),
    }
}

impl Pairing {
    pub fn row_by_row<T: Real>(left: &Layer<T>, right: &Layer<T>) -> Result<Self> {
        let len = paired_rows(left.row_count(), right.row_count())?;
        let (a, b) = (left.sizes(), right.sizes());
        let vertices = (a.rows == b.rows).then_some(a.vertices + b.vertices);
        Ok(Self { vertices, ..Self::new(left, right, &left.device().buffer(0)?, len)? })
    }

    /// As [`row_by_row`](Self::row_by_row), for results that do not depend on the order of parts.
    pub fn searchable<T: Real>(left: &Layer<T>, right: &Layer<T>) -> Result<Self> {
        paired_rows(left.row_count(), right.row_count())?;
        Self::row_by_row(left.searchable()?, right.searchable().map_err(Error::in_right)?)
    }

    /// The rows of `pairs` are in the layers.
    pub fn listed<T: Real>(
        left: &Layer<T>,
        right: &Layer<T>,
        pairs: &Buffer<Pair>,
    ) -> Result<Self> {
        Self::new(left, right, pairs, pairs.len())
    }

    /// Splits each pair into shares, and gives it a word for them to pool their findings in. See
    /// `pair_shares` in `pairing.cl`, which the program of `steps` includes.
    pub fn shares(
        &self,
        steps: &mut Steps,
        whole_collections: bool,
        initial: u32,
    ) -> Result<(Shares, Buffer<u32>)> {
        self.shares_if(steps, Boxes::Any, whole_collections, initial)
    }

    /// As [`shares`](Self::shares). A pair whose boxes lie otherwise is like one with a null.
    pub fn shares_if(
        &self,
        steps: &mut Steps,
        boxes: Boxes,
        whole_collections: bool,
        initial: u32,
    ) -> Result<(Shares, Buffer<u32>)> {
        let (counts, words) = (steps.buffer(self.len + 1)?, steps.buffer(self.len)?);
        let vertices: u32 = if steps.is_idle_with(self.len) { 4 } else { 32 };
        let (boxes, whole_collections) = (boxes as u32, u32::from(whole_collections));
        let rest = arguments![boxes, vertices, whole_collections, initial, &counts, &words, Faults];
        // SAFETY: each pair has a count and a word.
        unsafe { steps.launch_joined("pair_shares", self.len, &[&self.arguments, &rest]) }?;
        let most = self.vertices.map(|all| self.len + all / vertices as usize);
        let shares = match most.filter(|most| *most <= MAX_ROWS) {
            Some(most) => steps.at_most_shares(&counts, self.len, most)?,
            None => steps.shares(&counts, self.len)?,
        };
        Ok((shares, words))
    }

    fn new<T: Real>(
        left: &Layer<T>,
        right: &Layer<T>,
        pairs: &Buffer<Pair>,
        len: usize,
    ) -> Result<Self> {
        let layers = [left.arguments()?, right.arguments().map_err(Error::in_right)?];
        let pairs = arguments![pairs, u32::from(!pairs.is_empty()), len as u32];
        Ok(Self { arguments: [layers.as_flattened(), &pairs].concat(), len, vertices: None })
    }
}
