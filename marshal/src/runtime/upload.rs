//! Flattens rows straight into memory that a device can read.

use std::ops::Range;

use super::driver::RawQueue;
use super::helpers::{self, for_each};
use super::resident::Packed;
use super::staging::SLOT_BYTES;
use super::transfer::complete;
use super::{Device, Queue, Resident};
use crate::layout::{Block, COLUMN_ALIGN, Measured, Packing, Parts, Targets, measure_all};
use crate::{Error, Flat, Part, Result, Rows, Schema};

/// A command costs as much as gathering this many bytes.
const COMMAND_BYTES: usize = 400 << 10;

impl Device {
    /// Flattens rows straight into the device's memory, in parallel.
    pub fn upload<R: Rows + ?Sized>(&self, rows: &R) -> Result<Resident<R::Row>> {
        let mut queue = self.queue()?;
        let resident = guessing_first(rows, |rows| {
            queue.upload_parts(&self.timed("flatten", || measure_all(rows, SLOT_BYTES / 2))?)
        })?;
        queue.finish().map(|()| resident)
    }
}

impl Queue {
    /// Flattens some of `input`'s rows on this thread, and queues their upload. Other queues may use
    /// the result once this one has finished.
    pub fn upload<R: Rows + ?Sized>(
        &mut self,
        input: &R,
        rows: Range<usize>,
    ) -> Result<Resident<R::Row>> {
        self.upload_in_parts(input, rows, usize::MAX)
    }

    /// As [`upload`](Self::upload), `step` rows at a time, on all idle threads.
    pub(super) fn upload_in_parts<R: Rows + ?Sized>(
        &mut self,
        input: &R,
        rows: Range<usize>,
        step: usize,
    ) -> Result<Resident<R::Row>> {
        guessing_first(input, |input| {
            let measure = |part: usize| {
                let start = rows.start + part * step;
                let part = Measured::of(input, start..rows.end.min(start.saturating_add(step)));
                part.map_err(|error| error.offset_rows((start - rows.start) as u64))
            };
            let measured = || helpers::map(rows.len().div_ceil(step), measure);
            self.upload_parts(&Parts::new(self.device().timed("flatten", measured)?))
        })
    }

    fn upload_parts<T: Flat>(&mut self, parts: &Parts<'_, T>) -> Result<Resident<T>> {
        let packing = Packing::new(Schema::of::<T>(), parts.lens.clone())?;
        let (allocation, sorted) = (self.device().allocate(packing.size)?, parts.is_sorted());
        let packed = Packed { allocation, packing, sorted, from_kernel: false };
        let Packed { allocation, packing, .. } = &packed;
        if self.can_lend(packing.size) || parts.parts.len() == 1 {
            // SAFETY: the memory has the packing's size, and each part has rows of its own there.
            self.write_with(allocation, 0..packing.size, |to| unsafe {
                let targets = packing.prepare(to, sorted);
                for_each(parts.parts.len(), |n| parts.parts[n].0.write(&targets, &parts.parts[n].1))
            })?;
        } else {
            self.send_parts(&packed, parts)?;
        }
        Ok(Resident::new(packed))
    }

    /// Sends each part's piece of the large columns as it is flattened. The small columns are
    /// gathered on the host and sent whole.
    fn send_parts<T: Flat>(&mut self, to: &Packed, parts: &Parts<'_, T>) -> Result<()> {
        let Packed { allocation, packing, sorted, .. } = to;
        let large = large_columns(packing, parts.parts.len());
        // Where a byte is once the large columns are cut out, all but the line that each starts in.
        let shrunk = |byte: usize| {
            let lines = large.iter().map(|(_, it)| [it.start, it.end].map(aligned));
            byte - lines.map(|[start, end]| byte.clamp(start, end) - start).sum::<usize>()
        };
        let mut gathered = Block::new(shrunk(packing.size));
        let base = gathered.as_mut_ptr();
        let at = |byte: usize| base.wrapping_add(shrunk(byte));
        let small = Targets(packing.starts.iter().map(|start| at(*start)).collect());
        // SAFETY: the block has room for the header, the small columns and the others' leading zeros.
        unsafe { packing.prepare_apart(base, &small, *sorted) };
        let sender =
            Sender { device: self.device(), queue: self.raw(), to, large: &large, small: &small };
        for_each(parts.parts.len(), |n| sender.send(&parts.parts[n].0, &parts.parts[n].1))?;

        let mut start = 0;
        for sent in large.iter().map(|(_, bytes)| bytes).chain([&(packing.size..packing.size)]) {
            // SAFETY: all that lies between the large columns has been written, but for padding.
            unsafe { self.write_from(allocation, start..sent.start, at(start)) }?;
            start = aligned(sent.end);
        }
        Ok(())
    }
}

fn aligned(byte: usize) -> usize {
    byte.next_multiple_of(COLUMN_ALIGN)
}

/// An input, counted by its [guesses](Rows::guess) if it has any and they are wanted.
struct Guessed<'a, R: ?Sized>(&'a R, bool);

impl<R: Rows + ?Sized> Rows for Guessed<'_, R> {
    type Row = R::Row;

    fn row_count(&self) -> usize {
        self.0.row_count()
    }

    fn part(&self, rows: Range<usize>) -> Result<Part<'_, R::Row>> {
        let guess = self.1.then(|| self.0.guess(rows.clone())).flatten();
        guess.map_or_else(|| self.0.part(rows), |guess| Ok(Part::Encoded(guess)))
    }
}

fn guessing_first<R: Rows + ?Sized, T>(
    input: &R,
    mut upload: impl FnMut(&Guessed<'_, R>) -> Result<T>,
) -> Result<T> {
    match upload(&Guessed(input, true)) {
        Err(Error::Inconsistent { .. }) if input.guess(0..0).is_some() => {
            upload(&Guessed(input, false))
        }
        uploaded => uploaded,
    }
}

/// The number of each column that is worth a command for each of `parts` parts, and where its rows lie.
/// The others together hold at most a third of the bytes.
fn large_columns(packing: &Packing, parts: usize) -> Vec<(usize, Range<usize>)> {
    let columns = packing.schema.columns().iter().zip(&packing.starts);
    let rows = columns.map(|(column, start)| {
        start + column.lead()..start + column.bytes(packing.lens[column.domain])
    });
    let (mut large, mut allowance) = (Vec::from_iter(rows.enumerate()), packing.size / 3);
    large.sort_by_key(|(_, bytes)| bytes.len());
    large.retain(|(_, bytes)| {
        bytes.len() / parts >= COMMAND_BYTES
            || allowance.checked_sub(bytes.len()).map(|left| allowance = left).is_none()
    });
    large.sort_by_key(|(column, _)| *column);
    large
}

struct Sender<'a> {
    device: &'a Device,
    queue: &'a RawQueue,
    to: &'a Packed,
    large: &'a [(usize, Range<usize>)],
    small: &'a Targets,
}

impl Sender<'_> {
    /// Flattens a part whose rows start at `first`, with its pieces of the large columns in a pinned slot.
    fn send<T: Flat>(&self, part: &Measured<'_, T>, first: &[usize]) -> Result<()> {
        let Self { device, queue, to, .. } = *self;
        let local = Packing::new(to.packing.schema, part.lens.clone())?;
        let mut room = device.room(queue, local.size);
        let staged = local.columns_at(room.address()).0;
        let (mut targets, mut pieces) = (Targets(self.small.0.clone()), Vec::new());
        for (number, bytes) in self.large {
            let column = &local.schema.columns()[*number];
            let [before, len] =
                [first, &part.lens].map(|rows| column.bytes(rows[column.domain]) - column.lead());
            // The part writes its own rows of the whole batch, so the column seems to start before them.
            targets.0[*number] = staged[*number].wrapping_sub(before);
            pieces.extend((len > 0).then(|| {
                (
                    bytes.start + before,
                    staged[*number].wrapping_add(column.lead()).cast_const(),
                    len,
                )
            }));
        }
        // SAFETY: those rows are the pieces, which are kept until their writes are over.
        complete((device, queue), "upload", || unsafe {
            device.timed("flatten", || part.write(&targets, first))?;
            let write =
                |(offset, from, len)| queue.write(&to.allocation.memory, offset, from, len, true);
            pieces.into_iter().map(write).collect::<Result<Vec<_>>>()
        })
    }
}
