//! An open device, and all that is kept for reuse on it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::compile::Supply;
use super::driver::{Context, RawQueue};
use super::pool::Pool;
use super::profile::Recorder;
use super::program::Programs;
use super::staging::Slot;
use super::{Capabilities, DeviceInfo, DeviceKind};
use crate::Result;

/// An open OpenCL device. Clones share its buffers, queues and built programs, and any thread may use
/// any of them.
#[derive(Clone)]
pub struct Device(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub info: DeviceInfo,
    pub programs: Programs,
    pub supply: Supply,
    pub pool: Pool,
    pub idle_slots: Mutex<Vec<Slot>>,
    pub idle_queues: Mutex<Vec<RawQueue>>,
    pub recorder: Option<Arc<Recorder>>,
    pub builds: AtomicUsize,
    /// Last, so that it is released after what was made in it.
    pub context: Context,
}

/// What a device has done and holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Buffers that the driver was asked for.
    pub buffers_created: usize,
    /// Bytes in buffers that are in use.
    pub bytes_in_use: u64,
    /// The most that `bytes_in_use` has been.
    pub peak_bytes: u64,
    /// Bytes in buffers that are kept for reuse.
    pub bytes_idle: u64,
    /// Programs built from source.
    pub builds: usize,
}

impl Device {
    /// Opens one of [`Device::all`].
    pub fn open(info: &DeviceInfo) -> Result<Self> {
        Ok(Self::in_context(info.clone(), Context::new(info.id)?))
    }

    pub(super) fn in_context(info: DeviceInfo, context: Context) -> Self {
        Self(Arc::new(Shared {
            pool: Pool::new(info.capabilities.memory),
            recorder: Recorder::if_wanted(&info.name),
            info,
            programs: Programs::default(),
            supply: Supply::default(),
            idle_slots: Mutex::default(),
            idle_queues: Mutex::default(),
            builds: AtomicUsize::new(0),
            context,
        }))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.info.name
    }

    /// Its names, kind and capabilities.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    pub(super) fn is_pocl(&self) -> bool {
        self.info().platform == "Portable Computing Language"
    }

    /// What it can do.
    pub fn capabilities(&self) -> &Capabilities {
        &self.0.info.capabilities
    }

    /// Keeps its buffers within `bytes` in all. Whole-job calls take smaller chunks to fit.
    pub fn set_memory_budget(&self, bytes: u64) {
        self.0.pool.set_budget(bytes.min(self.capabilities().memory));
    }

    /// The most that its buffers may take: all of its memory, unless a budget was set.
    pub fn memory_budget(&self) -> u64 {
        self.0.pool.budget()
    }

    /// Releases the buffers that are kept for reuse.
    pub fn trim(&self) {
        self.0.pool.trim();
        self.0.idle_slots.lock().clear();
    }

    /// What it has done and holds.
    pub fn stats(&self) -> Stats {
        Stats { builds: self.0.builds.load(Relaxed), ..self.0.pool.stats() }
    }

    pub(super) fn is_cpu(&self) -> bool {
        self.0.info.kind == DeviceKind::Cpu
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({:?})", self.name())
    }
}
