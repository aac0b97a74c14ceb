//! What a job's work is given, and how it gives its results.

use std::mem::MaybeUninit;
use std::ops::Range;

use bytemuck::Pod;

use super::lane::Work;
use super::sink::{Sink, move_into};
use super::staging::SLOT_BYTES;
use super::{Buffer, Queue, Resident};
use crate::{Error, Flat, Result, Rows};

/// Some rows of a [`Job`](crate::Job), and the queue to work on them with.
pub struct Chunk<'a, T> {
    /// A queue of the device that this chunk is for.
    pub queue: &'a mut Queue,
    /// Which of the job's devices that is.
    pub device: usize,
    rows: Range<usize>,
    /// How many rows fit a pinned slot.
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
        convert: impl Fn(S) -> T,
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
            // SAFETY: `write` fills every place, and the rows are this chunk's alone.
            return queue.read_with(&buffer.allocation, bytes, |from| unsafe {
                claim(emitted, sink)?.fill(rows, len, |to| write(from, to))
            });
        }
        queue.finish()?;
        let step = (SLOT_BYTES / size_of::<S>()).max(1);
        let in_pieces = |to: &mut [MaybeUninit<T>]| {
            to.chunks_mut(step).enumerate().try_for_each(|(n, to)| {
                let bytes = buffer.bytes(n * step..n * step + to.len())?;
                queue.read_with(&buffer.allocation, bytes, |from| write(from, to))
            })
        };
        // SAFETY: as above.
        unsafe { claim(emitted, sink)?.fill(rows, len, in_pieces) }
    }

    /// Finishes the queue, and gives the rows of `resident` as its results.
    pub fn emit_rows(&mut self, resident: &Resident<T>) -> Result<()>
    where
        T: Flat,
    {
        let Self { queue, rows, sink, emitted, .. } = self;
        // SAFETY: `read` fills every place, and the rows are this chunk's alone.
        queue.read_rows(resident, |from| unsafe {
            claim(emitted, sink)?.fill(rows, resident.len(), |to| {
                from.read(0, to);
                Ok(())
            })
        })
    }

    /// As [`emit_rows`](Self::emit_rows), for the values of [`Resident::to_vec_with`].
    pub fn emit_rows_with<R: Flat>(
        &mut self,
        resident: &Resident<R>,
        make: impl Fn(&[&[u8]], usize) -> T,
    ) -> Result<()> {
        let Self { queue, rows, sink, emitted, .. } = self;
        // SAFETY: `make` fills every place, and the rows are this chunk's alone.
        queue.read_rows(resident, |from| unsafe {
            claim(emitted, sink)?.fill(rows, resident.len(), |to| {
                from.make(resident.domain_lens(), 0, to, &make);
                Ok(())
            })
        })
    }
}

fn claim<'a, T>(emitted: &mut bool, sink: &'a Sink<T>) -> Result<&'a Sink<T>> {
    if std::mem::replace(emitted, true) {
        Err(Error::Usage("a chunk emitted twice".into()))
    } else {
        Ok(sink)
    }
}
