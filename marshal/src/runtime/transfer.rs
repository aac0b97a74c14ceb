//! Moves bytes between the host and a device: in place where they share memory, through the queue's
//! pinned slot when they fit it, and else through a ring of slots that all threads fill.

use std::ops::Range;
use std::sync::Arc;

use super::driver::{Memory, RawEvent, RawQueue};
use super::helpers::for_each;
use super::pool::Allocation;
use super::staging::SLOT_BYTES;
use super::{Device, Queue};
use crate::Result;
use crate::layout::Block;

/// Below this, copying costs less than the two commands that map and unmap.
const MAP_BYTES: usize = 128 << 10;
pub(super) const PIECE_BYTES: usize = SLOT_BYTES / 2;

/// An address that threads use disjoint parts of.
#[derive(Clone, Copy)]
pub(super) struct Address(pub *mut u8);

// SAFETY: whoever uses it promises disjoint parts.
unsafe impl Sync for Address {}

impl Address {
    pub fn at(&self, offset: usize) -> *mut u8 {
        self.0.wrapping_add(offset)
    }
}

fn for_each_piece(len: usize, work: impl Fn(usize, usize) -> Result<()> + Sync) -> Result<()> {
    for_each(len.div_ceil(PIECE_BYTES), |n| {
        work(n * PIECE_BYTES, PIECE_BYTES.min(len - n * PIECE_BYTES))
    })
}

/// # Safety
///
/// As for `copy_nonoverlapping`.
unsafe fn copy_in_parallel(from: *const u8, to: *mut u8, len: usize) -> Result<()> {
    let (from, to) = (Address(from.cast_mut()), Address(to));
    for_each_piece(len, |at, len| {
        // SAFETY: the caller's promise; the pieces are disjoint.
        unsafe { to.at(at).copy_from_nonoverlapping(from.at(at), len) };
        Ok(())
    })
}

/// Queues the `commands` of a `step`, and does not return until they are over, so that their host
/// memory can be reused. They give their events, in order.
pub(super) fn complete<Events: AsRef<[Option<RawEvent>]>>(
    (device, queue): (&Device, &RawQueue),
    step: &str,
    commands: impl FnOnce() -> Result<Events>,
) -> Result<()> {
    let waited = commands().and_then(|events| {
        let events = || events.as_ref().iter().flatten();
        if let Some(last) = events().next_back() {
            queue.flush().and_then(|()| device.timed("wait", || last.wait()))?;
        }
        events().for_each(|event| device.count_command(step, event));
        Ok(())
    });
    waited.inspect_err(|_| _ = queue.finish())
}

/// A mapping, which ends even if its user panics.
struct Mapped<'a>(&'a RawQueue, &'a Memory, *mut u8);

impl Mapped<'_> {
    fn end(self) -> Result<()> {
        let mapped = std::mem::ManuallyDrop::new(self);
        // SAFETY: the address came from `map`, and its user has returned.
        unsafe { mapped.0.unmap(mapped.1, mapped.2) }
    }
}

impl Drop for Mapped<'_> {
    fn drop(&mut self) {
        let _ = Self(self.0, self.1, self.2).end();
    }
}

impl Queue {
    fn maps(&self, len: usize) -> bool {
        self.device().capabilities().shares_host_memory && len >= MAP_BYTES
    }

    /// Whether `len` bytes can be shown to the host in one piece, with no copy of its own.
    pub(super) fn can_lend(&self, len: usize) -> bool {
        len <= SLOT_BYTES || self.maps(len)
    }

    fn with_mapped<R>(
        &mut self,
        of: &Arc<Allocation>,
        bytes: Range<usize>,
        write: bool,
        visit: impl FnOnce(*mut u8) -> Result<R>,
    ) -> Result<R> {
        self.hold(of)?;
        let mapped = Mapped(
            self.raw(),
            &of.memory,
            self.raw().map(&of.memory, bytes.start, bytes.len(), write)?,
        );
        let result = visit(mapped.2)?;
        mapped.end().map(|()| result)
    }

    /// Queues a write of the bytes that `fill` puts at the address it is given, which is aligned as
    /// the start of `bytes` is.
    pub(super) fn write_with(
        &mut self,
        to: &Arc<Allocation>,
        bytes: Range<usize>,
        fill: impl FnOnce(*mut u8) -> Result<()>,
    ) -> Result<()> {
        let device = &to.device;
        let fill = |address| device.timed("flatten", || fill(address));
        if self.maps(bytes.len()) {
            return self.with_mapped(to, bytes, true, fill);
        }
        if !self.can_lend(bytes.len()) {
            let mut block = Block::new(bytes.len());
            fill(block.as_mut_ptr())?;
            // SAFETY: the block has that many bytes.
            return unsafe { self.write_through_ring(to, bytes, block.as_mut_ptr()) };
        }
        let staged = self.stage(bytes.len())?;
        self.hold(to)?;
        fill(staged)?;
        if !bytes.is_empty() {
            // SAFETY: staged bytes are left alone until the queue has been waited for.
            self.submit("upload", |raw, timed| unsafe {
                raw.write(&to.memory, bytes.start, staged, bytes.len(), timed)
            })?;
        }
        Ok(())
    }

    pub(super) fn write_bytes(
        &mut self,
        to: &Arc<Allocation>,
        offset: usize,
        from: &[u8],
    ) -> Result<()> {
        // SAFETY: each side has `from.len()` bytes.
        unsafe { self.write_from(to, offset..offset + from.len(), from.as_ptr()) }
    }

    /// # Safety
    ///
    /// `from` has as many bytes as `bytes`.
    pub(super) unsafe fn write_from(
        &mut self,
        to: &Arc<Allocation>,
        bytes: Range<usize>,
        from: *const u8,
    ) -> Result<()> {
        let len = bytes.len();
        // SAFETY: the caller's promise.
        unsafe {
            if self.can_lend(len) {
                self.write_with(to, bytes, |to| copy_in_parallel(from, to, len))
            } else {
                self.write_through_ring(to, bytes, from)
            }
        }
    }

    /// # Safety
    ///
    /// `from` has as many bytes as `bytes`.
    unsafe fn write_through_ring(
        &mut self,
        to: &Arc<Allocation>,
        bytes: Range<usize>,
        from: *const u8,
    ) -> Result<()> {
        self.hold(to)?;
        let (device, queue, from) = (self.device(), self.raw(), Address(from.cast_mut()));
        for_each_piece(bytes.len(), |at, len| {
            let slot = device.lease(queue);
            // SAFETY: a piece fits a slot, which is kept until its write is over.
            complete((device, queue), "upload", || unsafe {
                let staged = slot.address();
                device.timed("flatten", || staged.copy_from_nonoverlapping(from.at(at), len));
                Ok([queue.write(&to.memory, bytes.start + at, staged, len, true)?])
            })
        })
    }

    /// Finishes, and shows `visit` the bytes at an address that is aligned as their start is.
    pub(super) fn read_with<R>(
        &mut self,
        from: &Arc<Allocation>,
        bytes: Range<usize>,
        visit: impl FnOnce(*const u8) -> Result<R>,
    ) -> Result<R> {
        let visit = |address: *const u8| from.device.timed("unflatten", || visit(address));
        if self.maps(bytes.len()) {
            self.finish()?;
            return self.with_mapped(from, bytes, false, |address| visit(address));
        }
        if !self.can_lend(bytes.len()) {
            let mut block = Block::new(bytes.len());
            // SAFETY: the block has that many bytes.
            unsafe { self.read_through_ring(from, bytes, block.as_mut_ptr()) }?;
            return visit(block.as_mut_ptr());
        }
        let staged = self.stage(bytes.len())?;
        self.hold(from)?;
        if !bytes.is_empty() {
            // SAFETY: staged bytes are left alone until more are staged after the wait.
            self.submit("download", |raw, timed| unsafe {
                raw.read(&from.memory, bytes.start, staged, bytes.len(), timed)
            })?;
        }
        self.finish_keeping_slot()?;
        visit(staged)
    }

    /// Finishes, and copies the bytes to `to`.
    ///
    /// # Safety
    ///
    /// `to` has room for them.
    pub(super) unsafe fn read_bytes(
        &mut self,
        from: &Arc<Allocation>,
        bytes: Range<usize>,
        to: *mut u8,
    ) -> Result<()> {
        let len = bytes.len();
        // SAFETY: the caller's promise.
        unsafe {
            if self.can_lend(len) {
                self.read_with(from, bytes, |from| copy_in_parallel(from, to, len))
            } else {
                self.read_through_ring(from, bytes, to)
            }
        }
    }

    /// # Safety
    ///
    /// As for `read_bytes`.
    unsafe fn read_through_ring(
        &mut self,
        from: &Arc<Allocation>,
        bytes: Range<usize>,
        to: *mut u8,
    ) -> Result<()> {
        let (reader, to) = (self.reader(from)?, Address(to));
        for_each_piece(bytes.len(), |at, len| {
            reader.read(bytes.start + at..bytes.start + at + len, |piece| {
                // SAFETY: the caller's promise; the pieces are disjoint.
                unsafe { to.at(at).copy_from_nonoverlapping(piece, len) };
                Ok(())
            })
        })
    }

    /// Finishes, and lets any thread read pieces of `from`.
    pub(super) fn reader<'a>(&'a mut self, from: &'a Arc<Allocation>) -> Result<Reader<'a>> {
        self.hold(from)?;
        self.finish().map(|()| Reader(self.raw(), from))
    }
}

pub(super) struct Reader<'a>(&'a RawQueue, &'a Allocation);

impl Reader<'_> {
    /// Shows `visit` the bytes, at an address that is aligned for any column.
    pub fn read(
        &self,
        bytes: Range<usize>,
        visit: impl FnOnce(*const u8) -> Result<()>,
    ) -> Result<()> {
        let Self(queue, Allocation { device, memory, .. }) = *self;
        let mut room = device.room(queue, bytes.len());
        let staged = room.address();
        if !bytes.is_empty() {
            // SAFETY: the room has that many bytes, and is read only once the command is over.
            complete((device, queue), "download", || unsafe {
                Ok([queue.read(memory, bytes.start, staged, bytes.len(), true)?])
            })?;
        }
        device.timed("unflatten", || visit(staged))
    }
}
