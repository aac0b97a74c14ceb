//! Host memory that transfers pass through. Pinned memory moves five times as fast as pageable, and
//! pinning is slow, so a few slots are pinned once and kept.

use std::sync::Arc;

use super::Device;
use super::driver::{Memory, RawQueue};
use crate::layout::Block;

pub(super) const SLOT_BYTES: usize = 4 << 20;

/// `SLOT_BYTES` of host memory at `address`.
pub(super) struct Slot {
    address: *mut u8,
    owner: Owner,
}

enum Owner {
    /// A mapped buffer, and the queue that will unmap it.
    Pinned { memory: Memory, queue: RawQueue, _pin: Arc<()> },
    /// Where the device shares the host's memory, or no more can be pinned.
    Plain(#[allow(dead_code, reason = "it keeps the memory alive")] Block),
}

// SAFETY: the memory is the slot's own.
unsafe impl Send for Slot {}

impl Drop for Slot {
    fn drop(&mut self) {
        if let Owner::Pinned { memory, queue, .. } = &self.owner {
            // SAFETY: the address came from this queue's `map`, and the slot is its last user.
            let _ = unsafe { queue.unmap(memory, self.address) }.and_then(|()| queue.finish());
        }
    }
}

/// A slot that goes back to its device when dropped.
pub(super) struct Lease(Option<Slot>, Device);

impl Lease {
    pub fn address(&self) -> *mut u8 {
        self.0.as_ref().map_or(std::ptr::null_mut(), |slot| slot.address)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.1.0.idle_slots.lock().extend(self.0.take());
    }
}

/// Host memory for one transfer.
pub(super) enum Room {
    Slot(Lease),
    /// For more than a slot holds.
    Plain(Block),
}

impl Room {
    pub fn address(&mut self) -> *mut u8 {
        match self {
            Self::Slot(lease) => lease.address(),
            Self::Plain(block) => block.as_mut_ptr(),
        }
    }
}

impl Device {
    pub(super) fn room(&self, queue: &RawQueue, bytes: usize) -> Room {
        if bytes <= SLOT_BYTES {
            Room::Slot(self.lease(queue))
        } else {
            Room::Plain(Block::new(bytes))
        }
    }

    /// A slot. Mapping a new one waits for the commands in `queue`.
    pub(super) fn lease(&self, queue: &RawQueue) -> Lease {
        let idle = self.0.idle_slots.lock().pop();
        let slot =
            idle.or_else(|| self.timed("allocate", || self.pin(queue))).unwrap_or_else(|| {
                let mut block = Block::new(SLOT_BYTES);
                Slot { address: block.as_mut_ptr(), owner: Owner::Plain(block) }
            });
        Lease(Some(slot), self.clone())
    }

    /// A pinned slot, where one helps and can be had. On a small board it comes out of the device's
    /// own memory, so together they take at most an eighth of that.
    fn pin(&self, queue: &RawQueue) -> Option<Slot> {
        let (can, pin) = (self.capabilities(), self.0.pool.pins.clone());
        let pinned = (Arc::strong_count(&pin) as u64 - 1) * SLOT_BYTES as u64;
        if can.shares_host_memory
            || pinned > can.memory / 8
            || SLOT_BYTES as u64 > can.max_allocation
        {
            return None;
        }
        // SAFETY: the queue is alive.
        let queue = unsafe { RawQueue::shared(queue.0) }.ok()?;
        let memory = self.0.context.memory(SLOT_BYTES, true).ok()?;
        let address = queue.map(&memory, 0, SLOT_BYTES, true).ok()?;
        Some(Slot { address, owner: Owner::Pinned { memory, queue, _pin: pin } })
    }
}
