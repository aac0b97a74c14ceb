//! Runs jobs on several threads and hands back their output in order, with bounded memory.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use anyhow::{Result, anyhow};

/// How many items a job may have ready before anyone takes them.
pub const ITEMS_AHEAD: usize = 4;

/// Each job holds tens of megabytes, so their number does not follow the cores without end.
const MAX_JOBS: usize = 16;

/// Takes a job's next item. It fails once nobody wants more.
pub type Emit<'a, T> = &'a mut dyn FnMut(T) -> Result<()>;

/// Work that needs nothing from the jobs before it.
pub type Job<T> = Box<dyn FnOnce(Emit<T>) -> Result<()> + Send>;

/// Starts a job, after waiting for a free core.
pub type Start<'a, T> = Emit<'a, Job<T>>;

/// Runs `plan` on its own thread, and each job that it starts on another.
pub fn ordered<T: Send + 'static>(
    plan: impl FnOnce(Start<T>) -> Result<()> + Send + 'static,
) -> impl Iterator<Item = Result<T>> {
    ordered_within(rayon::current_num_threads().min(MAX_JOBS), plan)
}

/// As [`ordered`], with at most `width` jobs behind the one whose output is being taken.
pub fn ordered_within<T: Send + 'static>(
    width: usize,
    plan: impl FnOnce(Start<T>) -> Result<()> + Send + 'static,
) -> impl Iterator<Item = Result<T>> {
    let (queue, outputs) = sync_channel::<Receiver<Result<T>>>(width);
    thread::spawn(move || {
        let mut start = |job: Job<T>| {
            let (sender, receiver) = sync_channel(ITEMS_AHEAD);
            queue.send(receiver).map_err(|_| abandoned())?;
            thread::spawn(move || {
                if let Err(error) =
                    guarded(|| job(&mut |item| sender.send(Ok(item)).map_err(|_| abandoned())))
                {
                    sender.send(Err(error)).ok();
                }
            });
            Ok(())
        };
        if let Err(error) = guarded(|| plan(&mut start)) {
            start(Box::new(|_| Err(error))).ok();
        }
    });
    outputs.into_iter().flatten()
}

fn abandoned() -> anyhow::Error {
    anyhow!("the rows are no longer wanted")
}

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Turns a panic into an error. Some formats' crates panic on corrupt files.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let before = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(before);
    outcome.unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("the data is malformed ({})", message.unwrap_or("no detail")))
    })
}

/// Keeps a panic that becomes an error from being printed as well.
pub fn silence_guarded_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !GUARDED.get() {
            usual(panic);
        }
    }));
}
