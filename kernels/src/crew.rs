//! Chooses between a work-item and a work-group for a job. `crew.cl` is the device's side.

use flatcl::{Argument, Buffer, Device, DeviceKind, Local};

use crate::Result;
use crate::steps::{Steps, arguments};

/// As in `crew.cl`.
const SLOT_BYTES: usize = 16;
/// With fewer jobs a GPU is mostly idle, and takes as long as its slowest work-item.
const AMPLE_JOBS: usize = 1 << 14;
/// A CPU's crew is one work-item, and only serves to spread the largest jobs over the cores.
const MOST_ALONE_ON_CPU: usize = 2048;
/// As in `crew.cl`.
const HUGE_JOB: usize = 8192;
/// For other jobs, and for huge ones.
const CREW_SIZES: [usize; 2] = [64, 256];

/// The jobs of one launch, of which lone work-items leave the large to crews.
pub(crate) struct Jobs {
    /// As `leave_to_crew` takes it.
    pub list: Buffer<u32>,
    /// The most items of a job that a work-item does alone.
    pub most_alone: u32,
    /// The most that there can be for each of `CREW_SIZES`.
    most: [usize; 2],
}

/// Whether it runs a few work-items fast, and not thousands slowly.
pub(crate) fn is_cpu(device: &Device) -> bool {
    device.info().kind == DeviceKind::Cpu
}

impl Steps {
    /// Whether so many `jobs` leave a GPU mostly idle.
    pub fn is_idle_with(&self, jobs: usize) -> bool {
        jobs < AMPLE_JOBS && !is_cpu(self.queue.device())
    }

    /// How many items are too few for a crew, in one of so many `jobs`.
    pub fn most_alone(&self, jobs: usize) -> usize {
        if is_cpu(self.queue.device()) {
            return MOST_ALONE_ON_CPU;
        }
        if self.is_idle_with(jobs) { 8 } else { 64 }
    }

    /// For `jobs` jobs that have `items` in all. The program includes `crew.cl`.
    pub fn jobs(&mut self, jobs: usize, items: usize) -> Result<Jobs> {
        let most_alone = self.most_alone(jobs);
        let most = [most_alone, HUGE_JOB].map(|least| jobs.min(items / (least + 1)));
        let list = self.buffer(2 + 2 * most[0])?;
        if most[0] > 0 {
            // SAFETY: there are two words.
            unsafe { self.launch("clear_words", 2, arguments![2_u32, &list]) }?;
        }
        Ok(Jobs { list, most_alone: most_alone as u32, most })
    }

    /// Queues a kernel whose crews go through those of `jobs` that were left to them. Its last
    /// parameters are `JOBS_PARAMETERS`.
    ///
    /// # Safety
    ///
    /// As for [`launch_crews`](Self::launch_crews).
    pub unsafe fn launch_on_jobs(
        &mut self,
        kernel: &str,
        jobs: &Jobs,
        arguments: &[&[Argument]],
    ) -> Result<()> {
        (0..2).try_for_each(|class| {
            let lists = [&arguments.concat()[..], &arguments![class as u32]];
            let crews = jobs.most[class].min(AMPLE_JOBS);
            // SAFETY: the caller's promise is the same.
            unsafe { self.launch_crews(kernel, crews, CREW_SIZES[class], &lists) }
        })
    }

    /// How many lanes a crew of `kernel` gets, of the power of two that is `wanted`.
    pub fn crew_size(&self, kernel: &str, wanted: usize) -> Result<usize> {
        let room = self.queue.device().capabilities().local_memory / SLOT_BYTES;
        let most =
            if is_cpu(self.queue.device()) { 1 } else { self.program.kernel(kernel)?.group_size() };
        Ok(wanted.min(most).min(1 << room.ilog2()))
    }

    /// Queues `crews` crews of at most `size`. The kernel's last parameter is `CREW_PARAMETER`.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_crews(
        &mut self,
        kernel: &str,
        crews: usize,
        size: usize,
        arguments: &[&[Argument]],
    ) -> Result<()> {
        let size = self.crew_size(kernel, size)?;
        let arguments = arguments.concat().into_iter().chain([Local(size * SLOT_BYTES).into()]);
        // SAFETY: the caller's promise is the same.
        unsafe { self.launch_in_groups(kernel, crews * size, size, arguments) }
    }
}
