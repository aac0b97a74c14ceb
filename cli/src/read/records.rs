//! Splits the work on formats that must be scanned from the start: one thread finds the records
//! and others decode them.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, ensure};
use arrow_schema::SchemaRef;

use super::{CHUNK_BYTES, CHUNK_ROWS};
use crate::pipeline::Job;
use crate::table::{Chunk, GeometryColumn, RowsBuilder, WkbBuilder};

/// Undecoded records, packed together so that another thread can decode them.
#[derive(Default)]
pub struct Records {
    pub bytes: Vec<u8>,
    ends: Vec<usize>,
    first_row: u64,
}

impl Records {
    /// Closes the record whose bytes were just added, and returns the block once it is full.
    pub fn end_record(&mut self) -> Option<Records> {
        self.ends.push(self.bytes.len());
        let full = self.ends.len() >= CHUNK_ROWS || self.bytes.len() >= CHUNK_BYTES;
        full.then(|| {
            // The next block is likely as large, and growing it would copy it.
            let bytes = Vec::with_capacity(self.bytes.len().min(CHUNK_BYTES) * 9 / 8);
            std::mem::replace(self, Records { bytes, ends: Vec::new(), first_row: self.next_row() })
        })
    }

    /// Adds `length` bytes of `file` to the open record. Memory grows only as bytes arrive.
    pub fn read(&mut self, file: &mut impl BufRead, length: u64) -> Result<()> {
        if let Some(whole) = file.fill_buf()?.get(..usize::try_from(length)?) {
            self.bytes.extend_from_slice(whole);
            file.consume(length as usize);
            return Ok(());
        }
        let found = file.take(length).read_to_end(&mut self.bytes)?;
        ensure!(found as u64 == length, "row {}: the file is cut off", self.next_row());
        Ok(())
    }

    pub fn first_row(&self) -> u64 {
        self.first_row
    }

    pub fn next_row(&self) -> u64 {
        self.first_row + self.ends.len() as u64
    }

    pub fn try_each(&self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let starts = std::iter::once(0).chain(self.ends.iter().copied());
        (self.first_row..).zip(starts.zip(&self.ends)).try_for_each(|(row, (start, &end))| {
            visit(&self.bytes[start..end]).with_context(|| format!("row {row}"))
        })
    }

    /// A job that decodes each record into its attributes and its geometry.
    pub fn job<F>(self, schema: &SchemaRef, decode: F) -> Job<Chunk>
    where
        F: Fn(&[u8], &mut RowsBuilder, &mut WkbBuilder) -> Result<()> + Send + 'static,
    {
        let schema = schema.clone();
        Box::new(move |emit| {
            let (mut rows, mut geometry) = (RowsBuilder::new(&schema), WkbBuilder::default());
            self.try_each(|record| decode(record, &mut rows, &mut geometry))?;
            let geometry = GeometryColumn::Wkb(geometry.finish());
            emit(Chunk::new(rows.finish(geometry.len())?, geometry, self.first_row))
        })
    }
}
