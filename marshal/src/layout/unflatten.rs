//! Turns valid columns back into values.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use rayon::prelude::*;

use super::cursor::Slots;
use super::heap::Heap;
use super::part::PARALLEL_BYTES;
use super::{Flat, Schema, Targets, reserve_huge};

/// Flat bytes that are made into values in one step of the heap. Values take a few times as much.
const HEAP_STEP: usize = 32 << 10;

/// Consecutive items of a column, on the host.
#[derive(Clone, Copy, Debug)]
pub struct ColumnPiece<'a> {
    /// How many of the column's bytes come before them. Only a column of plain values is ever cut.
    pub start: usize,
    /// The items, aligned.
    pub bytes: &'a [u8],
}

/// Columns that are known to hold `rows` valid values of `T`.
pub(crate) struct Sources<'a, T> {
    columns: Targets,
    rows: usize,
    bytes: usize,
    /// A column of which only some bytes are there, and so only the rows that lead to those.
    cut: Option<(usize, Range<usize>)>,
    borrow: PhantomData<&'a fn() -> T>,
}

impl<T: Flat> Sources<'_, T> {
    /// # Safety
    ///
    /// `columns` are valid for `T` with `lens` rows in each domain, for as long as the result lives.
    pub unsafe fn new(columns: Targets, lens: &[usize]) -> Self {
        let bytes = Schema::of::<T>().bytes(lens);
        Self { columns, rows: lens[0], bytes, cut: None, borrow: PhantomData }
    }

    /// The same columns, with only `bytes` of one, which lie at `address`.
    ///
    /// # Safety
    ///
    /// They last as long as the result, of which only rows that lead to no other bytes are read.
    pub unsafe fn showing(&self, column: usize, bytes: Range<usize>, address: *const u8) -> Self {
        let mut columns = Targets(self.columns.0.clone());
        columns.0[column] = address.cast_mut().wrapping_sub(bytes.start);
        Self { columns, cut: Some((column, bytes)), ..*self }
    }

    /// What there is of each column. `lens` are those of `new`.
    pub fn pieces(&self, lens: &[usize]) -> Vec<ColumnPiece<'_>> {
        let specs = Schema::of::<T>().columns().iter().zip(&self.columns.0).enumerate();
        Vec::from_iter(specs.map(|(column, (spec, data))| {
            let Range { start, end } = match &self.cut {
                Some((cut, bytes)) if *cut == column => bytes.clone(),
                _ => 0..spec.bytes(lens[spec.domain]),
            };
            // SAFETY: the columns are valid, and have these bytes.
            let bytes =
                unsafe { std::slice::from_raw_parts(data.wrapping_add(start), end - start) };
            ColumnPiece { start, bytes }
        }))
    }

    fn slots(&self) -> Slots {
        Slots::new(Schema::of::<T>(), &self.columns.0, |_| 0..0)
    }

    /// Fills `values` from row `first` on, on this thread.
    pub fn read(&self, first: usize, values: &mut [MaybeUninit<T>]) {
        assert!(first + values.len() <= self.rows, "rows past the end of the columns");
        let slots = self.slots();
        // SAFETY: the columns are valid and hold these rows.
        self.in_steps(values, |at, values| unsafe {
            T::read_slice(values, slots.root(), first + at)
        });
    }

    /// Has `read` fill `values`, a few at a time from the one at its first argument, with the heap
    /// ready for what they allocate.
    fn in_steps<V>(
        &self,
        values: &mut [MaybeUninit<V>],
        read: impl Fn(usize, &mut [MaybeUninit<V>]),
    ) {
        if !T::COUNTED || self.bytes <= PARALLEL_BYTES {
            return read(0, values);
        }
        let (step, mut heap) = (self.rows.div_ceil(self.bytes / HEAP_STEP).max(1), Heap::default());
        for (n, values) in values.chunks_mut(step).enumerate() {
            if values.len() == step {
                heap.fill(values, |values| read(n * step, values));
            } else {
                read(n * step, values);
            }
        }
    }

    /// The given rows, made on this thread.
    pub fn to_vec(&self, rows: Range<usize>) -> Vec<T> {
        let mut values = Vec::new();
        self.read(rows.start, reserve_huge(&mut values, rows.len()));
        // SAFETY: `read` filled them.
        unsafe { values.set_len(rows.len()) };
        values
    }

    pub fn get(&self, row: usize) -> Option<T> {
        // SAFETY: the columns are valid and hold this row.
        (row < self.rows).then(|| unsafe { T::read(self.slots().root(), row) })
    }

    /// Makes `values` equal to the rows, in the allocations that it and its items already have.
    pub fn read_into(&self, values: &mut Vec<T>) {
        values.truncate(self.rows);
        let kept = values.len();
        self.in_runs(values, |first, run| {
            let slots = self.slots();
            for (i, value) in run.iter_mut().enumerate() {
                // SAFETY: the columns are valid and hold at least `kept` rows.
                unsafe { T::read_into(value, slots.root(), first + i) }
            }
        });
        self.in_runs(reserve_huge(values, self.rows - kept), |at, run| self.read(kept + at, run));
        // SAFETY: `read` filled every item past `kept`.
        unsafe { values.set_len(self.rows) }
    }

    /// Fills `values` with what `make` gives for the rows from `first` on, from the [`pieces`](Self::pieces).
    pub fn make<V>(
        &self,
        lens: &[usize],
        first: usize,
        values: &mut [MaybeUninit<V>],
        make: &impl Fn(&[ColumnPiece<'_>], usize) -> V,
    ) {
        let columns = self.pieces(lens);
        self.in_steps(values, |at, values| {
            for (value, row) in values.iter_mut().zip(first + at..) {
                value.write(make(&columns, row));
            }
        });
    }

    fn in_runs<V: Send>(&self, values: &mut [V], visit: impl Fn(usize, &mut [V]) + Sync) {
        if values.is_empty() {
            return;
        }
        if self.bytes <= PARALLEL_BYTES {
            return visit(0, values);
        }
        let runs = (8 * rayon::current_num_threads()).min(self.bytes / (PARALLEL_BYTES / 4));
        let step = values.len().div_ceil(runs);
        let runs = values.par_chunks_mut(step).with_max_len(1).enumerate();
        runs.for_each(|(run, values)| visit(run * step, values));
    }
}
