//! Prefix sums on the device, which turn counts into offsets.

use super::{Buffer, Device, Kernel, Program, Queue};
use crate::layout::MAX_ROWS;
use crate::{Error, Result, Source};

const GPU_WORDS_PER_ITEM: usize = 16;
/// A core scans fastest alone. This is enough for most chunks of a job to take a single pass.
const CPU_WORDS_PER_ITEM: usize = 1 << 18;

impl Source {
    /// The program behind [`Queue::scan`], which every output of varying size needs too.
    pub fn scan() -> Self {
        crate::source!("scan.cl")
    }
}

impl Device {
    pub(super) fn scan_program(&self) -> Result<Program> {
        self.keyed_program("flatcl scan", Source::scan)
    }
}

impl Queue {
    /// Replaces each of `runs` runs of `len` counts by where it starts, [finishes](Self::finish), and
    /// gives each run's total. In `counts`, each run is followed by one more word, which gets its total.
    ///
    /// A total of 2^32 or more is given as `u32::MAX`.
    pub fn scan(&mut self, counts: &Buffer<u32>, runs: usize, len: usize) -> Result<Vec<u32>> {
        let totals = self.queue_scan(counts, runs, len)?;
        self.read(&totals, 0..runs)
    }

    /// Queues a [`scan`](Self::scan) without waiting for it, and gives the buffer of its totals.
    pub fn queue_scan(
        &mut self,
        counts: &Buffer<u32>,
        runs: usize,
        len: usize,
    ) -> Result<Buffer<u32>> {
        if len > MAX_ROWS {
            return Err(Error::TooLarge { path: "a scan".into() });
        }
        counts.bytes(0..runs.saturating_mul(len + 1))?;
        let program = self.device().scan_program()?;
        let kernels = [program.kernel("scan_sum_tiles")?, program.kernel("scan_tiles")?];
        let totals = self.device().buffer(runs)?;
        self.scan_level(&kernels, counts, runs, len, &totals).map(|()| totals)
    }

    fn scan_level(
        &mut self,
        kernels: &[Kernel; 2],
        words: &Buffer<u32>,
        runs: usize,
        len: usize,
        totals: &Buffer<u32>,
    ) -> Result<()> {
        let [sum_tiles, scan_tiles] = kernels;
        let (group, share) = if self.device().is_cpu() {
            (1, CPU_WORDS_PER_ITEM)
        } else {
            (sum_tiles.group_size().min(scan_tiles.group_size()), GPU_WORDS_PER_ITEM)
        };
        let tiles = len.div_ceil(group * share).max(1);
        let tile_sums =
            (tiles > 1).then(|| self.device().buffer(runs * (tiles + 1))).transpose()?;
        let [len_of_run, share, tiles_in_run] = [len, share, tiles].map(|n| (n as u32).into());
        let sums = tile_sums.as_ref().unwrap_or(totals).into();
        let arguments = [words.into(), len_of_run, share, tiles_in_run, sums];
        // SAFETY: each group keeps to its tile of `words`, and to its word of the two smaller buffers.
        unsafe {
            if let Some(tile_sums) = &tile_sums {
                self.launch(sum_tiles).args(arguments.clone()).in_groups(runs * tiles, group)?;
                self.scan_level(kernels, tile_sums, runs, tiles, totals)?;
            }
            self.launch(scan_tiles).args(arguments).arg(totals).in_groups(runs * tiles, group)
        }
    }
}
