//! The runtime on the board, whose transfers go through pinned memory as a graphics card's do.

use flatcl::{Device, Error, Flat};

use super::on_board;
use crate::spans::{flat_map, lists, spans};
use crate::{scan, threads, transfers};

#[test]
fn transfers_of_every_size_come_back() {
    on_board(&[("RAYON_NUM_THREADS", "8")], || {
        let device = Device::best().unwrap();
        transfers::check_buffers(&device);
        transfers::check_queued_writes(&device);
        transfers::check_batches(&device);
        transfers::check_bulky_rows(&device);
    });
}

#[test]
fn jobs_larger_than_its_memory_are_streamed() {
    on_board(&[("RAYON_NUM_THREADS", "16")], || {
        let (device, mut rows) = (Device::best().unwrap(), spans(80_000));
        scan::check_tile_edges(&device);
        for span in &mut rows {
            (span.note, span.len) = ("x".repeat(1000), span.len + 250);
        }
        assert!(flat_map(&device).run(&rows).unwrap() == lists(&rows).concat());
        assert!(matches!(device.upload(&rows), Err(Error::OutOfMemory { .. })));
        threads::check_sixteen_threads(&device, 150_000);
    });
}

#[test]
fn memory_that_another_program_has_taken_is_done_without() {
    on_board(&[], || {
        let (other, device) = (Device::best().unwrap(), Device::best().unwrap());
        let _taken = [16, 16, 16, 15].map(|megabytes| other.buffer::<u8>(megabytes << 20).unwrap());
        let rows = spans(200_000);
        assert!(flat_map(&device).run(&rows).unwrap() == lists(&rows).concat());
    });
}

#[derive(Flat)]
struct Trip<Id, Fare> {
    id: Id,
    stops: Vec<Stop<Fare>>,
}

#[derive(Flat)]
struct Stop<Fare> {
    fare: Option<Fare>,
}

#[test]
fn types_that_it_cannot_hold_are_refused_by_path_before_any_build() {
    fn refusal<I: Flat, O: Flat>(device: &Device) -> String {
        // SAFETY: nothing is built.
        let error = unsafe { device.map::<I, O>("", "f") }.unwrap_err();
        assert!(matches!(error, Error::Unsupported { .. }), "{error}");
        error.to_string()
    }
    on_board(&[], || {
        let device = Device::best().unwrap();
        for (message, path, lack) in [
            (refusal::<Trip<u32, f64>, u32>(&device), ".stops[].fare", "fp64"),
            (refusal::<Trip<u64, f32>, u32>(&device), ".id` is u64", "64-bit integers"),
            (refusal::<u32, Trip<usize, f32>>(&device), ".id` is u64", "64-bit integers"),
        ] {
            assert!(message.contains(path), "{message}");
            assert!(message.contains(&format!("\"Simulated board\" has no {lack}")), "{message}");
        }
        assert_eq!(device.stats().builds, 0);
    });
}

#[test]
fn a_gpu_is_best_unless_it_lacks_fp64_or_another_is_wished_for() {
    let two_devices = ("POCL_DEVICES", "pthread pthread");
    let index = |wish, needs_fp64| Device::choose(wish, needs_fp64).unwrap().info().index;
    on_board(&[two_devices], || {
        assert_eq!([index(None, false), index(None, true), index(Some("gpu"), true)], [0, 1, 0]);
    });
    on_board(&[two_devices, ("FLATCL_DEVICE", "CPU")], || {
        assert_eq!(Device::best().unwrap().info().index, 1);
        assert_eq!(index(Some("simulated"), false), 0);
    });
}
