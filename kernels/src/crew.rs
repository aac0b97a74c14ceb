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

/// The jobs of one launch, of which lone work-items leave the large to crews.
pub(crate) struct Jobs {
    /// As `leave_to_crew` takes it.
    pub list: Buffer<u32>,
    /// The most items of a job that a work-item does alone.
    pub most_alone: u32,
    crew_size: usize,
}

/// Whether it runs a few work-items fast, and not thousands slowly.
pub(crate) fn is_cpu(device: &Device) -> bool {
    device.info().kind == DeviceKind::Cpu
}

impl Steps {
    /// How many items are too few for a crew, where `jobs` jobs have `items` in all. A GPU's lone
    /// work-items wait for their slowest neighbour, so a job far above the mean is not for them.
    pub fn most_alone(&self, jobs: usize, items: usize) -> usize {
        match jobs {
            _ if is_cpu(self.queue.device()) => MOST_ALONE_ON_CPU,
            ..AMPLE_JOBS => 16,
            _ => (items / jobs).saturating_mul(4).clamp(32, 128),
        }
    }

    /// For `jobs` jobs that have `items` in all. The program includes `crew.cl`.
    pub fn jobs(&mut self, jobs: usize, items: usize) -> Result<Jobs> {
        let most_alone = self.most_alone(jobs, items);
        let list = self.buffer(1 + jobs.min(items / (most_alone + 1)))?;
        if list.len() > 1 {
            // SAFETY: there is a first word.
            unsafe { self.launch("clear_words", 1, arguments![1_u32, &list]) }?;
        }
        let crew_size = (items / jobs.max(1) / 16).next_power_of_two().clamp(64, 256);
        Ok(Jobs { list, most_alone: most_alone as u32, crew_size })
    }

    /// Queues a kernel whose crews go through those of `jobs` that were left to them.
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
        let crews = (jobs.list.len() - 1).min(AMPLE_JOBS);
        // SAFETY: the caller's promise is the same.
        unsafe { self.launch_crews(kernel, crews, jobs.crew_size, arguments) }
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
