//! Builds an index while the left rows of its first join are uploaded.

use std::sync::OnceLock;

use super::Index;
use crate::{Real, Result};

/// Fewer left rows are uploaded before another thread would have started.
const MANY_ROWS: usize = 10_000;

/// What one thread builds, and others wait for.
pub(super) struct Pending<'a, B> {
    built: OnceLock<Result<B>>,
    build: &'a (dyn Fn() -> Result<B> + Sync),
}

impl<B> Pending<'_, B> {
    /// If the build fails, this stops the job, and [`beside`] gives the cause.
    pub fn get(&self) -> flatcl::Result<&B> {
        self.built.get_or_init(self.build).as_ref().map_err(|_| flatcl::Error::Cancelled)
    }
}

/// Does `work`: beside the build if `overlaps`, and else after it. The build's error comes first.
pub(super) fn beside<B: Send + Sync, R>(
    overlaps: bool,
    build: impl Fn() -> Result<B> + Sync,
    work: impl FnOnce(&Pending<B>) -> Result<R>,
) -> Result<R> {
    let pending = Pending { built: OnceLock::new(), build: &build };
    let done = if overlaps {
        // Whoever needs it first builds it, so no lane waits for a thread that has not started.
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| _ = pending.get());
            work(&pending)
        })
    } else {
        pending.get().map_err(Into::into).and_then(|_| work(&pending))
    };
    pending.built.into_inner().transpose().and(done)
}

impl<T: Real> Index<T> {
    /// Whether a build is worth overlapping, and has room beside the chunks.
    pub(super) fn can_overlap(&self, left_rows: usize) -> bool {
        let bytes = self.layer().shapes().flat_bytes() as u64;
        let has_room = |device: &flatcl::Device| bytes.max(8 << 20) <= device.memory_budget() / 128;
        left_rows >= MANY_ROWS && self.devices.iter().all(has_room)
    }
}
