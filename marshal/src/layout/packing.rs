//! Where the columns lie when a batch is one run of bytes: the table, a run of zeros, the columns.

use super::{Entry, Schema, Targets};
use crate::Result;

/// Columns start at multiples of this, and the table gives their starts in this unit.
pub(crate) const COLUMN_ALIGN: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Packing {
    pub schema: &'static Schema,
    /// Rows in each domain.
    pub lens: Vec<usize>,
    /// The byte at which each column starts.
    pub starts: Vec<usize>,
    /// Bytes before the first column that has rows.
    pub header_size: usize,
    pub size: usize,
}

impl Packing {
    pub fn new(schema: &'static Schema, lens: Vec<usize>) -> Result<Self> {
        schema.check_lens(&lens)?;
        let align = |bytes: usize| bytes.next_multiple_of(COLUMN_ALIGN);
        let is_empty = |column: &&super::ColumnSpec| lens[column.domain] * column.repeat == 0;
        // An accessor that fails its check goes on at row 0, so empty columns share a row of zeros.
        let zeros = align(4 * schema.table().len());
        let row = |column: &super::ColumnSpec| column.reach * column.item_size + column.lead();
        let header_size =
            zeros + align(schema.columns().iter().filter(is_empty).map(row).max().unwrap_or(0));
        let mut size = header_size;
        let starts = schema.columns().iter().map(|column| {
            if is_empty(&column) {
                return zeros;
            }
            let start = size;
            size += align(column.bytes(lens[column.domain]));
            start
        });
        Ok(Self { schema, starts: starts.collect(), lens, header_size, size })
    }

    pub fn rows(&self) -> usize {
        self.lens[0]
    }

    /// The words that a kernel finds the columns by. `sorted` tells it that ordered maps and sets
    /// are known to ascend.
    pub fn header(&self, sorted: bool) -> Vec<u32> {
        let mut words = vec![0; self.header_size / 4];
        for (word, entry) in words.iter_mut().zip(self.schema.table()) {
            *word = match *entry {
                Entry::Flags => usize::from(sorted),
                Entry::Length(domain) => self.lens[domain],
                Entry::Column(column) => self.starts[column] / COLUMN_ALIGN,
                Entry::Pool(pool) => self.schema.domains()[pool].position,
            } as u32;
        }
        words
    }

    /// Makes memory ready for rows to be written: the header, and the zero that offsets start with.
    ///
    /// # Safety
    ///
    /// `size` bytes at `memory` are writable and aligned to 4.
    pub unsafe fn prepare(&self, memory: *mut u8, sorted: bool) -> Targets {
        let targets = self.columns_at(memory);
        // SAFETY: the header and every column lie within `size`.
        unsafe { self.prepare_apart(memory, &targets, sorted) };
        targets
    }

    /// As [`prepare`](Self::prepare), for columns that lie elsewhere.
    ///
    /// # Safety
    ///
    /// The header's bytes at `memory` are writable and aligned to 4, as is the start of each column.
    pub unsafe fn prepare_apart(&self, memory: *mut u8, columns: &Targets, sorted: bool) {
        let header = self.header(sorted);
        // SAFETY: the caller's promise.
        unsafe {
            memory.cast::<u32>().copy_from_nonoverlapping(header.as_ptr(), header.len());
            for (column, data) in self.schema.columns().iter().zip(&columns.0) {
                data.write_bytes(0, column.lead());
            }
        }
    }

    pub fn columns_at(&self, memory: *mut u8) -> Targets {
        Targets(self.starts.iter().map(|start| memory.wrapping_add(*start)).collect())
    }
}
