//! Shares a thread's work with whichever of rayon's threads are idle.
//!
//! A lane cannot use rayon's own loops. While it waited for one it might take up other work, and it
//! would wait for ever if all threads were lanes that wait for its chunk. Here it does all that no
//! other thread has begun, and waits only for what they have.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::{Mutex, RwLock};

use crate::Result;

thread_local! {
    /// Whether this thread is working on a chunk, or on part of one, which others may wait for.
    pub(super) static IS_AWAITED: Cell<bool> = const { Cell::new(false) };
}

/// What `work` gives for each of `0..count`, or its error for the lowest.
pub(super) fn map<R: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let helpers = count.min(rayon::current_num_threads()).saturating_sub(1);
    if helpers == 0 {
        return (0..count).map(work).collect();
    }
    let (next, outcomes) = (AtomicUsize::new(0), Mutex::new(Vec::with_capacity(count)));
    with_helpers(helpers, &|| {
        while let Some(n) = Some(next.fetch_add(1, Relaxed)).filter(|n| *n < count) {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(n)));
            if !matches!(outcome, Ok(Ok(_))) {
                next.store(count, Relaxed);
            }
            outcomes.lock().push((n, outcome));
        }
    });
    let mut outcomes = outcomes.into_inner();
    outcomes.sort_unstable_by_key(|(n, _)| *n);
    outcomes.into_iter().map(|(_, it)| it.unwrap_or_else(|panic| resume_unwind(panic))).collect()
}

pub(super) fn for_each(count: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    map(count, work).map(drop)
}

/// Runs `work`, which does not panic, on this thread and on up to `helpers` others.
fn with_helpers(helpers: usize, work: &(dyn Fn() + Sync)) {
    // SAFETY: a helper uses it only under the read lock, and it is taken away before this returns.
    let lasting: &'static (dyn Fn() + Sync) = unsafe { std::mem::transmute(work) };
    let offer = Arc::new(RwLock::new(Some(lasting)));
    for offer in std::iter::repeat_n(offer.clone(), helpers) {
        rayon::spawn(move || {
            if let Some(Some(work)) = offer.try_read().as_deref() {
                let was_awaited = IS_AWAITED.replace(true);
                work();
                IS_AWAITED.set(was_awaited);
            }
        });
    }
    work();
    *offer.write() = None;
}

/// Has `fill` make `values` in runs, each from the index that it is given to the next of `ends`, which
/// ascend to their length. After an error, none is left made.
///
/// # Safety
///
/// `fill` initialises the whole run, or fails and leaves none of it so.
pub(super) unsafe fn fill_runs<V: Send>(
    values: &mut [MaybeUninit<V>],
    ends: impl IntoIterator<Item = usize>,
    fill: impl Fn(usize, &mut [MaybeUninit<V>]) -> Result<()> + Sync,
) -> Result<()> {
    let (mut rest, mut first) = (values, 0);
    let runs = Vec::from_iter(ends.into_iter().filter_map(|end| {
        let start = std::mem::replace(&mut first, end);
        let run = rest.split_off_mut(..end - start).filter(|run| !run.is_empty())?;
        Some(Mutex::new((start, run, false)))
    }));
    assert!(rest.is_empty(), "the runs leave values out");
    let filled = for_each(runs.len(), |n| {
        let (start, run, is_made) = &mut *runs[n].lock();
        fill(*start, run).map(|()| *is_made = true)
    });
    filled.inspect_err(|_| {
        let made = runs.into_iter().map(Mutex::into_inner).filter(|(.., is_made)| *is_made);
        // SAFETY: the caller's promise.
        made.flat_map(|(_, run, _)| run).for_each(|value| unsafe { value.assume_init_drop() });
    })
}

/// The ends of even runs of `len` items, each worth waking a thread for if all take `bytes`.
pub(super) fn even_ends(len: usize, bytes: usize) -> impl Iterator<Item = usize> {
    let runs = (bytes / LEAST_SHARE).clamp(1, 8 * rayon::current_num_threads());
    let step = len.div_ceil(runs);
    (1..=runs).map(move |run| (run * step).min(len))
}

/// The fewest bytes that are worth another thread's time.
pub(super) const LEAST_SHARE: usize = 256 << 10;
