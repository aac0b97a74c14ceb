//! The order of a job's results, and what happens when its work goes wrong.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice::from_ref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use flatcl::{Error, Flat, Job};
use flatcl_tests::device;
use rayon::prelude::*;

use crate::process::without_hanging;

/// A job whose rows are so large that each is a chunk.
pub fn row_by_row(rows: usize) -> Job<'static> {
    Job::new(from_ref(device()), rows).with_row_bytes(usize::MAX)
}

#[test]
fn results_are_in_order_when_early_chunks_are_slow() {
    let words = |row: usize| vec![row.to_string(); row % 4];
    let results = row_by_row(300).flat_map(|chunk| {
        if chunk.rows().start % 100 == 0 {
            std::thread::sleep(Duration::from_millis(80));
        }
        chunk.emit(chunk.rows().flat_map(words).collect())
    });
    assert_eq!(results.unwrap(), (0..300).flat_map(words).collect::<Vec<_>>());
}

#[test]
fn no_rows_give_no_results_and_no_devices_an_error() {
    assert_eq!(row_by_row(0).map::<u8>(|_| Err(Error::Cancelled)), Ok(Vec::new()));
    assert!(matches!(Job::new(&[], 1).map::<u8>(|_| Ok(())), Err(Error::Usage(_))));
}

#[test]
fn a_chunk_that_emits_wrongly_is_an_error() {
    for result in [
        row_by_row(5).map(|chunk| chunk.emit(vec![1, 2])),
        row_by_row(5).map(|_| Ok(())),
        row_by_row(5).map(|chunk| chunk.emit(vec![1, 2]).or(Ok(()))),
        row_by_row(5).flat_map(|chunk| chunk.emit(vec![1]).and_then(|()| chunk.emit(vec![2]))),
    ] {
        assert!(matches!(result, Err(Error::Usage(_))), "{result:?}");
    }
}

#[test]
fn a_failed_job_drops_each_result_once() {
    let token = Arc::new(());
    let work = |chunk: &mut flatcl::Chunk<'_, Arc<()>>| match chunk.rows().start {
        40 => {
            std::thread::sleep(Duration::from_millis(60));
            Err(Error::Failed { row: 0, code: 1 })
        }
        _ => chunk.emit(vec![token.clone()]),
    };
    assert_eq!(row_by_row(100).map(work), Err(Error::Failed { row: 40, code: 1 }));
    assert_eq!(row_by_row(100).flat_map(work), Err(Error::Failed { row: 40, code: 1 }));
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn work_may_use_rayon_while_later_chunks_hold_every_thread() {
    let job = || {
        row_by_row(40).flat_map(|chunk| {
            std::thread::sleep(Duration::from_millis(1));
            chunk.emit(chunk.rows().into_par_iter().chain(0..2).collect())
        })
    };
    let expected: Vec<_> = (0..40).flat_map(|row| [row, 0, 1]).collect();
    without_hanging(|| {
        std::thread::scope(|scope| {
            (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(job().unwrap(), expected)));
        });
    });
}

#[test]
fn work_may_run_a_job_of_its_own() {
    let numbers = |rows| row_by_row(rows).flat_map(|chunk| chunk.emit(chunk.rows().collect()));
    let results = without_hanging(|| {
        row_by_row(20).flat_map(|chunk| chunk.emit(numbers(chunk.rows().start)?))
    });
    assert_eq!(results.unwrap(), (0..20).flat_map(|rows| 0..rows).collect::<Vec<_>>());
}

#[derive(Clone, Debug, PartialEq)]
struct Brittle(u32);

static BREAKS_GOING_IN: AtomicBool = AtomicBool::new(false);

impl From<Brittle> for u32 {
    fn from(Brittle(number): Brittle) -> Self {
        assert!(number != 13 || !BREAKS_GOING_IN.load(Relaxed), "going in");
        number
    }
}

impl From<u32> for Brittle {
    fn from(number: u32) -> Self {
        assert!(number != 13, "coming out");
        Self(number)
    }
}

#[derive(Debug, Flat, PartialEq)]
struct Parcel(#[flat(with = u32)] Brittle);

#[test]
fn a_panic_in_a_conversion_reaches_the_caller_and_frees_the_device() {
    let device = crate::own_device();
    device.set_memory_budget(4 << 20);
    let round_trip = |rows: &[Parcel]| {
        Job::new(from_ref(&device), rows.len()).reading(rows).flat_map(|chunk| {
            let resident = chunk.upload(rows)?;
            chunk.emit_rows(&resident)
        })
    };
    let mut rows: Vec<_> = (100..600_000).map(|n| Parcel(Brittle(n))).collect();
    for (row, going_in, message) in [(5, true, "going in"), (200_000, false, "coming out")] {
        BREAKS_GOING_IN.store(going_in, Relaxed);
        rows[row].0.0 = 13;
        let panic = without_hanging(|| catch_unwind(AssertUnwindSafe(|| round_trip(&rows))));
        assert_eq!(panic.map(drop).unwrap_err().downcast_ref::<&str>(), Some(&message));
        assert_eq!(device.stats().bytes_in_use, 0);
        rows[row].0.0 = 0;
        assert!(round_trip(&rows).unwrap() == rows);
    }
}

#[test]
fn a_buffer_of_any_size_is_emitted_through_a_conversion() {
    for len in [0, 5, 3_000_000] {
        let numbers = Vec::from_iter(0..len as u32 + 3);
        let results = row_by_row(2).flat_map(|chunk| {
            let (buffer, row) = (chunk.queue.buffer_from(&numbers)?, chunk.rows().start);
            chunk.emit_buffer_with(&buffer, len, |number| (row, number))
        });
        let expected = (0..2).flat_map(|row| numbers[..len].iter().map(move |it| (row, *it)));
        assert!(results.unwrap().into_iter().eq(expected));
    }
}
