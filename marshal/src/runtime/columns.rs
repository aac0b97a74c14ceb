//! A resident's columns as plain memory, for hand-written kernels that share the work of one row
//! among many work-items, which the generated output accessors cannot.

use super::resident::Packed;
use super::{Buffer, Queue, Resident};
use crate::layout::Packing;
use crate::{ColumnPiece, Error, Flat, Result, Schema};

impl Queue {
    /// Makes room for rows whose columns kernels will fill, with `lens` items in each of the
    /// [schema's domains](Schema::domains). See [`Resident::memory`].
    ///
    /// # Safety
    ///
    /// Before the rows are read, on the device or on the host, every column is filled as
    /// [`Batch::from_columns`](crate::Batch::from_columns) demands, with the zero that offsets start
    /// with.
    pub unsafe fn unfilled<T: Flat>(&mut self, lens: &[usize]) -> Result<Resident<T>> {
        let schema = Schema::of::<T>();
        if lens.len() != schema.domains().len() {
            let (name, wanted, given) = (schema.name(), schema.domains().len(), lens.len());
            return Err(Error::Usage(format!("`{name}` has {wanted} domains, not {given}")));
        }
        let packing = Packing::new(schema, lens.to_vec())?;
        let allocation = self.device().allocate(packing.size)?;
        let packed = Packed { allocation, packing, sorted: false, from_kernel: true };
        self.write_header(&packed).map(|()| Resident::new(packed))
    }
}

impl<T: Flat> Resident<T> {
    /// Downloads the rows as values of another type, made in parallel. `make` is given a row's number,
    /// and a piece of each of the [schema's columns](Schema::columns) that has all of that row's items.
    pub fn to_vec_with<V: Send>(
        &self,
        make: impl Fn(&[ColumnPiece<'_>], usize) -> V + Sync,
    ) -> Result<Vec<V>> {
        let (mut queue, lens) = (self.device().queue()?, self.domain_lens());
        // SAFETY: `make` fills its places, and can read only what has arrived.
        unsafe { queue.make_vec(self, |rows, first, to| rows.make(lens, first, to, &make)) }
    }

    /// The one buffer that all its columns lie in.
    ///
    /// # Safety
    ///
    /// Whatever is written to it leaves valid columns, and changes nothing outside them.
    pub unsafe fn memory(&self) -> Buffer<u8> {
        Buffer::within(self.packed.allocation.clone(), self.packed.packing.size)
    }

    /// The byte of [`memory`](Self::memory) at which each of the [schema's columns](Schema::columns)
    /// starts, a multiple of 64. Columns with no rows share a few bytes that must stay zero.
    pub fn column_starts(&self) -> &[usize] {
        &self.packed.packing.starts
    }

    /// How many items there are in each of the [schema's domains](Schema::domains).
    pub fn domain_lens(&self) -> &[usize] {
        &self.packed.packing.lens
    }
}
