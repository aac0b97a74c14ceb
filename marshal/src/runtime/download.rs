//! Makes values of resident rows, straight from the memory that they arrive in.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::helpers::{LEAST_SHARE, even_ends, fill_runs};
use super::resident::Packed;
use super::transfer::PIECE_BYTES;
use super::{Queue, Resident};
use crate::layout::{Block, COLUMN_ALIGN, Packing, Role, Sources, Targets};
use crate::layout::{is_checked_for_host, reserve_huge};
use crate::{Flat, Result};

/// Fills a place for each row, or none of them.
pub(super) type Fill<'a, V> = &'a dyn Fn(&mut [MaybeUninit<V>]) -> Result<()>;

impl Queue {
    /// Finishes, and shows `visit` the rows as columns on the host.
    pub(super) fn read_rows<T: Flat, R>(
        &mut self,
        rows: &Resident<T>,
        visit: impl FnOnce(&Sources<'_, T>) -> Result<R>,
    ) -> Result<R> {
        let Packed { allocation, packing, .. } = &rows.packed;
        self.read_with(allocation, 0..packing.size, |memory| {
            // SAFETY: the memory holds the packing, and lasts as long as this closure.
            let sources =
                unsafe { Sources::new(packing.columns_at(memory.cast_mut()), &packing.lens) };
            rows.packed.check(&sources).and_then(|()| visit(&sources))
        })
    }

    /// Finishes, and gives `place` the way to turn the rows into values, on all idle threads.
    ///
    /// # Safety
    ///
    /// `make` fills the places that it is given with the rows from its number on, and reads no others.
    pub(super) unsafe fn make_rows<T: Flat, V: Send, R>(
        &mut self,
        rows: &Resident<T>,
        make: impl Fn(&Sources<'_, T>, usize, &mut [MaybeUninit<V>]) + Sync,
        place: impl FnOnce(Fill<'_, V>) -> Result<R>,
    ) -> Result<R> {
        let Packed { allocation, packing, .. } = &rows.packed;
        let make = |sources: &Sources<'_, T>, first, run: &mut _| {
            make(sources, first, run);
            Ok(())
        };
        let Some(bulk) = Bulk::of(packing).filter(|_| !self.can_lend(packing.size)) else {
            return self.read_rows(rows, |sources| {
                let ends = || even_ends(rows.len(), packing.size);
                // SAFETY: the caller's promise.
                place(&|to| unsafe {
                    fill_runs(to, ends(), |first, run| make(sources, first, run))
                })
            });
        };
        let Range { start, end } = bulk.bytes;
        let mut rest = Block::new(packing.size - (end - start));
        let base = rest.as_mut_ptr();
        let at = |byte: usize| base.wrapping_add(byte - (byte.clamp(start, end) - start));
        // SAFETY: the block has room for all but the bulk, of which the sources show nothing yet.
        let sources = unsafe {
            self.read_bytes(allocation, 0..start, base)?;
            if end < packing.size {
                self.read_bytes(allocation, end..packing.size, at(end))?;
            }
            let columns = Targets(packing.starts.iter().map(|start| at(*start)).collect());
            Sources::<T>::new(columns, &packing.lens).showing(bulk.column, 0..0, base)
        };
        rows.packed.check(&sources)?;

        let pieces = sources.pieces(&packing.lens);
        let byte_of = |row: usize| {
            let down = |item: usize, column: &usize| {
                let offsets: &[u32] = bytemuck::cast_slice(pieces[*column].bytes);
                offsets[item * packing.schema.columns()[*column].repeat] as usize
            };
            packing.schema.columns()[bulk.column].bytes(bulk.offsets.iter().rev().fold(row, down))
        };
        let step =
            ((end - start) / rayon::current_num_threads()).clamp(2 * LEAST_SHARE, PIECE_BYTES);
        let ends =
            (step..end - start).step_by(step).map(|byte| first_at(rows.len(), byte, byte_of));
        let reader = self.reader(allocation)?;
        let fill_run = |first: usize, run: &mut [MaybeUninit<V>]| {
            let shown = byte_of(first)..byte_of(first + run.len());
            reader.read(start + shown.start..start + shown.end, |memory| {
                // SAFETY: these are the bytes of the bulk that the run's rows lead to.
                make(&unsafe { sources.showing(bulk.column, shown, memory) }, first, run)
            })
        };
        // SAFETY: the caller's promise; a run is made only once its bytes have arrived.
        place(&|to| unsafe { fill_runs(to, ends.clone().chain([rows.len()]), fill_run) })
    }

    /// As [`make_rows`](Self::make_rows), into a new vector.
    pub(super) unsafe fn make_vec<T: Flat, V: Send>(
        &mut self,
        rows: &Resident<T>,
        make: impl Fn(&Sources<'_, T>, usize, &mut [MaybeUninit<V>]) + Sync,
    ) -> Result<Vec<V>> {
        let mut values = Vec::new();
        // SAFETY: the caller's promise is the same, and there is then a value for each row.
        unsafe {
            self.make_rows(rows, make, |fill| fill(reserve_huge(&mut values, rows.len())))?;
            values.set_len(rows.len());
        }
        Ok(values)
    }
}

/// The first of `rows` rows that starts at `byte` or later.
fn first_at(rows: usize, byte: usize, byte_of: impl Fn(usize) -> usize) -> usize {
    let (mut low, mut high) = (0, rows);
    while low < high {
        let middle = low.midpoint(high);
        if byte_of(middle) < byte { low = middle + 1 } else { high = middle }
    }
    low
}

/// A column that holds most of the bytes, in the order of the rows, as coordinates do. It is read a
/// piece at a time, since a copy of it in fresh pages would cost more than the download.
struct Bulk {
    column: usize,
    /// Where it lies, with its padding.
    bytes: Range<usize>,
    /// The columns of offsets that lead to it, the innermost first.
    offsets: Vec<usize>,
}

impl Bulk {
    fn of(packing: &Packing) -> Option<Self> {
        let specs = packing.schema.columns();
        let size = |column: usize| specs[column].bytes(packing.lens[specs[column].domain]);
        let column = (0..specs.len()).find(|column| size(*column) > packing.size / 2)?;
        let (mut offsets, mut domain) = (Vec::new(), specs[column].domain);
        while domain != 0 {
            let list = specs.iter().position(|spec| spec.role == Role::Offsets(domain));
            let list = list.filter(|_| !packing.schema.domains()[domain].unordered)?;
            offsets.push(list);
            domain = specs[list].domain;
        }
        let start = packing.starts[column];
        let bytes = start..start + size(column).next_multiple_of(COLUMN_ALIGN);
        let is_plain = matches!(specs[column].role, Role::Values(_))
            && !is_checked_for_host(packing.schema, column);
        is_plain.then_some(Self { column, bytes, offsets })
    }
}
