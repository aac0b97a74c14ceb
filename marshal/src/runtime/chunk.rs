//! What a job's work is given, and how it gives its results.

use std::mem::MaybeUninit;
use std::ops::Range;

use bytemuck::Pod;

use super::helpers::{even_ends, fill_runs};
use super::lane::Work;
use super::sink::{Sink, move_into};
use super::transfer::{Address, PIECE_BYTES};
use super::{Buffer, Queue, Resident};
use crate::layout::Sources;
use crate::{ColumnPiece, Error, Flat, Result, Rows};

/// Some rows of a [`Job`](crate::Job), and the queue to work on them with.
pub struct Chunk<'a, T> {
    /// A queue of the device that this chunk is for.
    pub queue: &'a mut Queue,
    /// Which of the job's devices that is.
    pub device: usize,
    rows: Range<usize>,
    /// How many rows a thread flattens at a time.
    part_rows: usize,
    sink: &'a Sink<T>,
    emitted: bool,
}

impl<'a, T> Chunk<'a, T> {
    pub(super) fn new(
        queue: &'a mut Queue,
        device: usize,
        rows: Range<usize>,
        part_rows: usize,
        sink: &'a Sink<T>,
    ) -> Self {
        Self { queue, device, rows, part_rows, sink, emitted: false }
    }

    /// Does `work`, and says whether it can be tried again. It leaves the queue empty, so that its
    /// faults and its memory are not passed on to the next chunk.
    pub(super) fn attempt(mut self, work: &Work<'_, T>) -> (Result<()>, bool) {
        let result = work(&mut self)
            .and_then(|()| if self.queue.is_busy() { self.queue.finish() } else { Ok(()) })
            .and_then(|()| if self.emitted { Ok(()) } else { self.emit(Vec::new()) });
        if result.is_err() {
            self.queue.abandon();
        }
        (result, !self.emitted)
    }
}

/// A chunk emits at most once; if it does not, it has no results.
impl<T> Chunk<'_, T> {
    /// Its rows of the job.
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// Flattens its rows of `input` and queues their upload.
    pub fn upload<R: Rows + ?Sized>(&mut self, input: &R) -> Result<Resident<R::Row>> {
        self.queue.upload_in_parts(input, self.rows.clone(), self.part_rows)
    }

    /// Gives `values` as its results.
    pub fn emit(&mut self, values: Vec<T>) -> Result<()> {
        let sink = claim(&mut self.emitted, self.sink)?;
        // SAFETY: there is a value for each place, and these rows are this chunk's alone.
        unsafe { sink.fill(&self.rows, values.len(), |to| move_into(values, to)) }
    }
}

impl<T: Send> Chunk<'_, T> {
    /// Finishes the queue, and gives the first `len` values of `buffer` as its results.
    pub fn emit_buffer(&mut self, buffer: &Buffer<T>, len: usize) -> Result<()>
    where
        T: Pod,
    {
        self.emit_buffer_with(buffer, len, |value| value)
    }

    /// As [`emit_buffer`](Self::emit_buffer), for what `convert` makes of each value.
    pub fn emit_buffer_with<S: Pod>(
        &mut self,
        buffer: &Buffer<S>,
        len: usize,
        convert: impl Fn(S) -> T + Sync,
    ) -> Result<()> {
        let Self { queue, rows, sink, emitted, .. } = self;
        let write = |from: *const u8, to: &mut [MaybeUninit<T>]| {
            for (i, to) in to.iter_mut().enumerate() {
                // SAFETY: `from` has a value for each place, and any bytes are one.
                to.write(convert(unsafe { from.cast::<S>().add(i).read_unaligned() }));
            }
            Ok(())
        };
        let bytes = buffer.bytes(0..len)?;
        if queue.can_lend(bytes.len()) {
            let ends = even_ends(len, len * size_of::<T>() / 4);
            // SAFETY: `write` fills every place, and the rows are this chunk's alone.
            return queue.read_with(&buffer.allocation, bytes, |from| unsafe {
                let from = Address(from.cast_mut());
                let write = |first, to: &mut _| write(from.at(first * size_of::<S>()), to);
                claim(emitted, sink)?.fill(rows, len, |to| fill_runs(to, ends, write))
            });
        }
        let (reader, step) =
            (queue.reader(&buffer.allocation)?, PIECE_BYTES.div_ceil(size_of::<S>()));
        let write = |first: usize, to: &mut [MaybeUninit<T>]| {
            reader.read(buffer.bytes(first..first + to.len())?, |from| write(from, to))
        };
        let ends = (step..len).step_by(step).chain([len]);
        // SAFETY: as above.
        unsafe { claim(emitted, sink)?.fill(rows, len, |to| fill_runs(to, ends, write)) }
    }

    /// Finishes the queue, and gives the rows of `resident` as its results.
    pub fn emit_rows(&mut self, resident: &Resident<T>) -> Result<()>
    where
        T: Flat,
    {
        // SAFETY: `read` fills its places with the rows that it is asked for.
        unsafe { self.emit_made(resident, |rows, first, to| rows.read(first, to)) }
    }

    /// As [`emit_rows`](Self::emit_rows), for the values of [`Resident::to_vec_with`].
    pub fn emit_rows_with<R: Flat>(
        &mut self,
        resident: &Resident<R>,
        make: impl Fn(&[ColumnPiece<'_>], usize) -> T + Sync,
    ) -> Result<()> {
        let lens = resident.domain_lens();
        // SAFETY: `make` fills its places, and can read only what has arrived.
        unsafe { self.emit_made(resident, |rows, first, to| rows.make(lens, first, to, &make)) }
    }

    /// # Safety
    ///
    /// As for `Queue::make_rows`.
    unsafe fn emit_made<R: Flat>(
        &mut self,
        resident: &Resident<R>,
        make: impl Fn(&Sources<'_, R>, usize, &mut [MaybeUninit<T>]) + Sync,
    ) -> Result<()> {
        let Self { queue, rows, sink, emitted, .. } = self;
        // SAFETY: the caller's promise, and the rows are this chunk's alone.
        unsafe {
            queue.make_rows(resident, make, |fill| {
                claim(emitted, sink)?.fill(rows, resident.len(), fill)
            })
        }
    }
}

fn claim<'a, T>(emitted: &mut bool, sink: &'a Sink<T>) -> Result<&'a Sink<T>> {
    if std::mem::replace(emitted, true) {
        Err(Error::Usage("a chunk emitted twice".into()))
    } else {
        Ok(sink)
    }
}
