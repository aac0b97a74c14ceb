//! Batches on a device.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::pool::Allocation;
use super::{Device, Queue};
use crate::layout::{Block, Packing, Sources, check_for_host};
use crate::{Batch, Flat, Result};

/// Rows of `T` in a device's memory, for kernel after kernel.
pub struct Resident<T> {
    pub(super) packed: Packed,
    row: PhantomData<fn() -> T>,
}

/// A batch of any type in one buffer.
#[derive(Clone, Debug)]
pub(super) struct Packed {
    pub allocation: Arc<Allocation>,
    pub packing: Packing,
    /// Whether ordered maps and sets are known to ascend.
    pub sorted: bool,
    /// Whether a kernel wrote it, so that its strings have yet to be checked.
    pub from_kernel: bool,
}

impl Queue {
    /// [Finishes](Self::finish), and gives resident rows as values, made on this thread.
    pub fn download<T: Flat>(&mut self, rows: &Resident<T>) -> Result<Vec<T>> {
        self.read_rows(rows, |columns| Ok(columns.to_vec(0..rows.len())))
    }

    pub(super) fn write_header(&mut self, packed: &Packed) -> Result<()> {
        self.write_bytes(
            &packed.allocation,
            0,
            bytemuck::cast_slice(&packed.packing.header(packed.sorted)),
        )
    }
}

impl Packed {
    /// Refuses its columns unless they are valid. The accessors that a kernel writes through have
    /// checked all that does not depend on the host.
    pub fn check<T: Flat>(&self, columns: &Sources<'_, T>) -> Result<()> {
        if !self.from_kernel {
            return Ok(());
        }
        let pieces = columns.pieces(&self.packing.lens);
        check_for_host(self.packing.schema, &Vec::from_iter(pieces.iter().map(|piece| piece.bytes)))
    }
}

impl<T: Flat> Resident<T> {
    pub(super) fn new(packed: Packed) -> Self {
        debug_assert!(packed.packing.schema.is::<T>());
        Self { packed, row: PhantomData }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.packed.packing.rows()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The device memory that it takes.
    pub fn flat_bytes(&self) -> usize {
        self.packed.packing.size
    }

    /// How many items all rows have together at `path`, such as `stops[]`.
    pub fn item_count(&self, path: &str) -> Option<usize> {
        let Packing { schema, lens, .. } = &self.packed.packing;
        Some(lens[schema.domains().iter().position(|domain| domain.path == path)?])
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.packed.allocation.device
    }

    /// Downloads the rows as values.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        // SAFETY: `read` fills its places with the rows that it is asked for.
        unsafe { self.device().queue()?.make_vec(self, |rows, first, to| rows.read(first, to)) }
    }

    /// Makes `values` equal to [`to_vec`](Self::to_vec), reusing the allocations in it.
    pub fn unflatten_into(&self, values: &mut Vec<T>) -> Result<()> {
        self.device().queue()?.read_rows(self, |rows| {
            rows.read_into(values);
            Ok(())
        })
    }

    /// Downloads the rows as columns.
    pub fn to_batch(&self) -> Result<Batch<T>> {
        let Packed { allocation, packing, sorted, .. } = &self.packed;
        let mut block = Block::new(packing.size);
        // SAFETY: the block has room for the buffer's bytes, which are checked before they are a batch.
        unsafe {
            self.device().queue()?.read_bytes(allocation, 0..packing.size, block.as_mut_ptr())?;
            self.packed
                .check(&Sources::<T>::new(packing.columns_at(block.as_mut_ptr()), &packing.lens))?;
            Ok(Batch::from_block(block, packing.clone(), *sorted))
        }
    }
}

impl<T: Flat> fmt::Debug for Resident<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Packing { schema, size, .. } = &self.packed.packing;
        write!(
            f,
            "Resident<{}>: {} rows, {size} bytes on {:?}",
            schema.name(),
            self.len(),
            self.device().name()
        )
    }
}
