//! What goes to a device comes back, by whichever path its size takes.

use flatcl::{Device, Error, Flat, Job};
use flatcl_tests::device;

use crate::own_device;
use crate::spans::{Span, spans};

/// Bytes that do not repeat at any power of two.
fn bytes(len: usize, seed: usize) -> Vec<u8> {
    (0..len).map(|n| ((n + seed) % 251) as u8).collect()
}

/// Sizes around those at which a transfer is mapped, is cut in pieces, and outgrows a pinned slot.
pub fn check_buffers(device: &Device) {
    let mut queue = device.queue().unwrap();
    for edge in [1, 64, 1 << 10, 128 << 10, 1 << 20, 2 << 20, 4 << 20, 8 << 20, 13 << 20] {
        for len in [edge - 1, edge, edge + 1] {
            let mut expected = bytes(len, len);
            let buffer = queue.buffer_from(&expected).unwrap();
            assert!(queue.read(&buffer, 0..len).unwrap() == expected, "all of {len}");

            let inner = len.min(3)..len - len.min(3) / 3;
            expected[inner.clone()].copy_from_slice(&bytes(inner.len(), 100));
            queue.write(&buffer, inner.start, &expected[inner.clone()]).unwrap();
            assert!(queue.read(&buffer, 0..len).unwrap() == expected, "written into {len}");
            assert!(queue.read(&buffer, inner.clone()).unwrap() == expected[inner], "in {len}");
        }
    }
}

/// Writes that together overflow a pinned slot several times, with no wait between them.
pub fn check_queued_writes(device: &Device) {
    let (mut queue, expected) = (device.queue().unwrap(), bytes(10_000_000, 0));
    let buffer = device.buffer(expected.len()).unwrap();
    for (n, piece) in expected.chunks(99_991).enumerate() {
        queue.write(&buffer, n * 99_991, piece).unwrap();
    }
    assert!(queue.read(&buffer, 0..expected.len()).unwrap() == expected);
}

/// Batches from none to several slots, and with one row that is larger than a slot.
pub fn check_batches(device: &Device) {
    let mut skewed = spans(5000);
    skewed[2500].note = "é".repeat(3 << 20);
    let one_large = skewed[2500..2501].to_vec();
    for rows in [spans(0), spans(1), spans(20_000), spans(400_000), skewed, one_large] {
        let resident = device.upload(&rows).unwrap();
        assert!(resident.to_vec().unwrap() == rows, "{} values", rows.len());
        let batch = resident.to_batch().unwrap();
        let again: Vec<Span> = device.upload(&batch).unwrap().to_vec().unwrap();
        assert!(again == rows, "{} rows of columns", rows.len());
    }
}

#[derive(Clone, Flat, PartialEq)]
struct Recording {
    title: String,
    channels: [Vec<Vec<[u16; 3]>>; 2],
    rating: Option<u8>,
}

/// Rows that are mostly one column, which a GPU's download reads a piece at a time. Some have nothing
/// in it, and one more than a pinned slot.
pub fn check_bulky_rows(device: &Device) {
    let clip = |row: usize, len| Vec::from_iter((0..len).map(|n| [row as u16, n as u16, 7]));
    let row = |row: usize| Recording {
        title: row.to_string(),
        channels: match row {
            0..50 | 3900.. => Default::default(),
            2000 => [vec![], vec![clip(row, 800_000)]],
            _ => [vec![clip(row, row % 300); row % 3], vec![clip(row, 100)]],
        },
        rating: row.is_multiple_of(2).then_some(row as u8),
    };
    let rows = Vec::from_iter((0..4000).map(row));
    assert!(device.upload(&rows).unwrap().to_vec().unwrap() == rows);
    let job = Job::new(std::slice::from_ref(device), rows.len()).reading(&rows);
    let back = job.map(|chunk| chunk.upload(&rows).and_then(|rows| chunk.emit_rows(&rows)));
    assert!(back.unwrap() == rows);

    let numbers = Vec::from_iter(0..2_500_000_u32);
    let read = |columns: &[flatcl::ColumnPiece<'_>], row: usize| {
        bytemuck::cast_slice::<u8, u32>(columns[0].bytes)[row - columns[0].start / 4]
    };
    assert!(device.upload(&numbers).unwrap().to_vec_with(read).unwrap() == numbers);
}

#[test]
fn rows_that_are_mostly_one_column_come_back() {
    check_bulky_rows(device());
}

#[test]
fn buffers_of_every_size_come_back() {
    check_buffers(device());
}

#[test]
fn queued_writes_do_not_overwrite_each_other() {
    check_queued_writes(device());
}

#[test]
fn batches_of_every_size_come_back() {
    check_batches(device());
}

#[test]
fn a_copy_moves_only_its_items() {
    let mut queue = device().queue().unwrap();
    let [from, to] = [[1_u16, 2, 3, 4], [0; 4]].map(|values| queue.buffer_from(&values).unwrap());
    queue.copy(&from, 1..3, &to, 2).unwrap();
    queue.copy(&from, 4..4, &to, 4).unwrap();
    assert_eq!(queue.read(&to, 0..4).unwrap(), [0, 0, 2, 3]);
}

#[test]
fn ranges_past_the_end_are_errors() {
    let (mut queue, buffer) = (device().queue().unwrap(), device().buffer::<u32>(4).unwrap());
    for result in [
        queue.read(&buffer, 2..5).map(drop),
        queue.read(&buffer, 0..usize::MAX).map(drop),
        queue.write(&buffer, 3, &[0, 0]),
        queue.write(&buffer, usize::MAX, &[0]),
        queue.copy(&buffer, 0..2, &buffer, 3),
    ] {
        assert!(matches!(result, Err(Error::Usage(_))), "{result:?}");
    }
}

#[test]
fn another_devices_buffer_is_refused() {
    let buffer = own_device().buffer::<u32>(4).unwrap();
    let error = device().queue().unwrap().read(&buffer, 0..4).unwrap_err();
    assert!(error.to_string().contains("another `Device`"), "{error}");
}
