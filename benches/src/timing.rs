//! Times a piece of work.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use flatcl::Device;

/// The device whose profile is printed after each timing, with `FLATCL_PROFILE=1`.
pub static PROFILED: OnceLock<Device> = OnceLock::new();

/// The median of at least three runs, in milliseconds, and the last run's result. Short work is
/// repeated for a quarter of a second. Dropping a result is not timed.
pub fn median<R>(mut work: impl FnMut() -> R) -> (f64, R) {
    let profile = || PROFILED.get().and_then(Device::take_profile);
    let timed = median_after(profile, |_| work());
    if let Some(profile) = profile().filter(|profile| !profile.steps().is_empty()) {
        eprintln!("\nThe last of some runs of {:.3} ms:\n{profile}", timed.0);
    }
    timed
}

/// As [`median`], with no profile. Each run is given what `prepare` makes, which is not timed.
pub fn median_after<P, R>(prepare: impl Fn() -> P, mut work: impl FnMut(P) -> R) -> (f64, R) {
    let (begun, mut times) = (Instant::now(), Vec::new());
    loop {
        let prepared = prepare();
        let start = Instant::now();
        let result = std::hint::black_box(work(prepared));
        times.push(start.elapsed());
        if times.len() >= 3 && times.len() % 2 == 1 && begun.elapsed() > Duration::from_millis(250)
        {
            times.sort();
            return (times[times.len() / 2].as_secs_f64() * 1e3, result);
        }
    }
}

/// As [`median`], for a peer: one that takes over a second is run only once.
pub fn patient<R>(mut work: impl FnMut() -> R) -> (f64, R) {
    let start = Instant::now();
    let result = work();
    let taken = start.elapsed();
    if taken > Duration::from_secs(1) { (taken.as_secs_f64() * 1e3, result) } else { median(work) }
}
