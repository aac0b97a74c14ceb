//! Many threads on one device, and one job on several devices.

use std::sync::Barrier;

use flatcl::{Device, Error};
use rayon::prelude::*;

use crate::own_device;
use crate::process::without_hanging;
use crate::spans::{POISON, flat_map, lists, map, spans};

/// Sixteen threads start together, and each builds and runs jobs of its own size.
pub fn check_sixteen_threads(device: &Device, rows: u32) {
    let (start, all) = (Barrier::new(16), spans(rows));
    let work = |n: usize| {
        let rows = &all[n * all.len() / 32..];
        start.wait();
        let (map, flat_map, expected) = (map(device), flat_map(device), lists(rows));
        start.wait();
        assert!(map.run(rows).unwrap() == expected);
        assert!(flat_map.run(rows).unwrap() == expected.concat());
    };
    without_hanging(|| {
        std::thread::scope(|scope| (0..16).for_each(|n| _ = scope.spawn(move || work(n))));
    });
    assert_eq!(device.stats().bytes_in_use, 0);
}

#[test]
fn sixteen_threads_share_a_device() {
    check_sixteen_threads(&own_device(), 150_000);
}

#[test]
fn sixteen_threads_share_a_budget_that_one_would_fill() {
    let device = own_device();
    device.set_memory_budget(256 << 10);
    check_sixteen_threads(&device, 20_000);
    assert!(device.stats().peak_bytes <= 256 << 10);
}

/// PoCL aborts if these overlap.
#[test]
fn threads_may_each_launch_a_kernel_wider_than_ever() {
    let (task, rows) = (map(&own_device()), spans(200 * 256));
    let expected = lists(&rows);
    let work = |first: usize| {
        for len in (first..=200).step_by(4).map(|groups| groups * 256) {
            assert!(task.run(&rows[..len]).unwrap() == expected[..len]);
        }
    };
    without_hanging(|| {
        std::thread::scope(|scope| (1..=4).for_each(|n| _ = scope.spawn(move || work(n))));
    });
}

#[test]
fn jobs_run_from_rayons_own_threads() {
    let (device, rows) = (own_device(), spans(20_000));
    device.set_memory_budget(1 << 20);
    let (task, expected) = (flat_map(&device), lists(&rows).concat());
    assert!(without_hanging(|| (0..16)
        .into_par_iter()
        .all(|_| task.run(&rows).unwrap() == expected)));
}

#[test]
fn a_job_spreads_over_two_devices() {
    let (devices, mut rows) = ([own_device(), own_device()], spans(100_000));
    devices[1].set_memory_budget(256 << 10);
    let both = flat_map(&devices[0]).and(&flat_map(&devices[1])).unwrap();
    // A device sits out a job for which rayon has no thread free, so this one has threads of its own.
    let threads = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    assert!(threads.install(|| both.run(&rows)).unwrap() == lists(&rows).concat());
    assert!(devices.iter().all(|device| device.stats().peak_bytes > 0));

    let on_second = both.apply(&devices[1].upload(&rows[..9]).unwrap()).unwrap();
    assert_eq!(on_second.device(), &devices[1]);
    assert_eq!(on_second.to_vec().unwrap(), lists(&rows[..9]).concat());

    rows[77_777].start = POISON;
    assert_eq!(both.run(&rows), Err(Error::Failed { row: 77_777, code: 3 }));
}
