//! Columns on the host.

mod fill;
mod for_host;
mod print;
mod renumber;
mod slice;
mod stream;
mod validate;

use std::marker::PhantomData;
use std::sync::Arc;

pub(crate) use for_host::{check_for_host, is_checked_for_host};
pub(super) use renumber::copy;

use super::{Block, Column, Flat, Packing, Rows, Schema, Sources, Targets};
use crate::Result;

/// Flattens rows into columns, in parallel. This needs no OpenCL driver.
///
/// ```
/// let batch = flatcl::flatten(&[vec![1_u32, 2], vec![], vec![3]])?;
/// assert_eq!(batch.column("#offsets").and_then(|c| c.items::<u32>()), Some(&[0, 2, 2, 3][..]));
/// # Ok::<(), flatcl::Error>(())
/// ```
pub fn flatten<R: Rows + ?Sized>(rows: &R) -> Result<Batch<R::Row>> {
    let mut batch = Batch::new();
    batch.refill(rows)?;
    Ok(batch)
}

/// Values of `T` as columns, always valid. Clones share the columns.
///
/// Printing a batch with `{}` shows a table of its columns.
pub struct Batch<T> {
    /// Rows in each domain.
    lens: Vec<usize>,
    columns: Vec<Column>,
    /// The memory that the columns lie in, if the batch made it, and the room that each has there.
    storage: Option<(Arc<Block>, Packing)>,
    /// Whether ordered maps and sets are known to ascend.
    pub(crate) sorted: bool,
    row: PhantomData<fn() -> T>,
}

impl<T: Flat> Batch<T> {
    /// A batch of no rows.
    pub fn new() -> Self {
        static ZERO: std::sync::LazyLock<[Column; 2]> =
            std::sync::LazyLock::new(|| [Vec::<u128>::new().into(), vec![0_u32].into()]);
        let schema = Schema::of::<T>();
        let columns = schema.columns().iter().map(|spec| ZERO[spec.lead() / 4].clone()).collect();
        let lens = vec![0; schema.domains().len()];
        Self { lens, columns, storage: None, sorted: true, row: PhantomData }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.lens[0]
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes in all columns.
    pub fn flat_bytes(&self) -> usize {
        self.schema().bytes(&self.lens)
    }

    /// The layout of `T`.
    pub fn schema(&self) -> &'static Schema {
        Schema::of::<T>()
    }

    /// The columns, in the schema's order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column at `path`, such as `stops[].fare` or `stops#offsets`.
    pub fn column(&self, path: &str) -> Option<&Column> {
        let index = self.schema().columns().iter().position(|spec| spec.path == path)?;
        Some(&self.columns[index])
    }

    /// The value in one row, or `None` past the end.
    pub fn get(&self, row: usize) -> Option<T> {
        self.sources().get(row)
    }

    /// The values, one after another.
    pub fn iter(&self) -> impl Iterator<Item = T> + '_ {
        const RUN: usize = 64;
        let sources = self.sources();
        (0..self.len())
            .step_by(RUN)
            .flat_map(move |first| sources.to_vec(first..self.len().min(first + RUN)))
    }

    /// All values, made in parallel.
    pub fn to_vec(&self) -> Vec<T> {
        let mut values = Vec::new();
        self.unflatten_into(&mut values);
        values
    }

    /// Makes `values` equal to [`to_vec`](Self::to_vec), reusing the allocations in it.
    pub fn unflatten_into(&self, values: &mut Vec<T>) {
        self.sources().read_into(values);
    }

    /// Rows in each domain.
    #[cfg(feature = "arrow")]
    pub(super) fn lens(&self) -> &[usize] {
        &self.lens
    }

    fn sources(&self) -> Sources<'_, T> {
        let columns = self.columns.iter().map(|column| column.bytes().as_ptr().cast_mut());
        // SAFETY: a batch is always valid, and readers do not write.
        unsafe { Sources::new(Targets(columns.collect()), &self.lens) }
    }
}

impl<T: Flat> Default for Batch<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for Batch<T> {
    fn clone(&self) -> Self {
        let (lens, columns) = (self.lens.clone(), self.columns.clone());
        Self { lens, columns, storage: None, sorted: self.sorted, row: PhantomData }
    }
}
