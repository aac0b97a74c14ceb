//! Runs the kernels of one program, one after another.

use bytemuck::Pod;
use flatcl::{Argument, Buffer, Device, Program, Queue};

use crate::program::Family;
use crate::{Real, Result};

/// An array of [`Argument`]s from values of any types that convert.
macro_rules! arguments {
    ($($argument:expr),* $(,)?) => { [$(flatcl::Argument::from($argument)),*] };
}
pub(crate) use arguments;

/// As many work-items as most GPUs run in step.
const UNEVEN_GROUP: usize = 32;

pub(crate) struct Steps {
    pub queue: Queue,
    pub program: Program,
}

/// Rows that are each split into one or more shares, a work-item for each. See `steps.cl`.
pub(crate) struct Shares {
    /// `SHARES_PARAMETERS`.
    pub arguments: [Argument; 2],
    /// The work-items to launch. Any beyond the shares find none.
    pub total: usize,
}

impl Steps {
    pub fn new<T: Real>(device: &Device, family: Family) -> Result<Self> {
        Ok(Self { program: family.program::<T>(device)?, queue: device.queue()? })
    }

    /// Goes on with the kernels of another family, on the same queue.
    pub fn switch<T: Real>(&mut self, family: Family) -> Result<&mut Self> {
        self.program = family.program::<T>(self.queue.device())?;
        Ok(self)
    }

    pub fn buffer<V: Pod>(&self, len: usize) -> Result<Buffer<V>> {
        Ok(self.queue.device().buffer(len)?)
    }

    /// Queues at least `items` work-items.
    ///
    /// # Safety
    ///
    /// The buffers among `arguments` have the sizes that the kernel's comments give.
    pub unsafe fn launch(
        &mut self,
        kernel: &str,
        items: usize,
        arguments: impl IntoIterator<Item = Argument>,
    ) -> Result<()> {
        let kernel = self.program.kernel(kernel)?;
        // SAFETY: the caller's promise is the same.
        Ok(unsafe { self.queue.launch(&kernel).args(arguments).over(items) }?)
    }

    /// As [`launch`](Self::launch), in work-groups of at most `size`.
    pub unsafe fn launch_in_groups(
        &mut self,
        kernel: &str,
        items: usize,
        size: usize,
        arguments: impl IntoIterator<Item = Argument>,
    ) -> Result<()> {
        let kernel = self.program.kernel(kernel)?;
        let (size, launch) = (size.min(kernel.group_size()), self.queue.launch(&kernel));
        // SAFETY: the caller's promise is the same.
        Ok(unsafe { launch.args(arguments).in_groups(items.div_ceil(size), size) }?)
    }

    /// As [`launch`](Self::launch), with the arguments in several lists.
    pub unsafe fn launch_joined(
        &mut self,
        kernel: &str,
        items: usize,
        arguments: &[&[Argument]],
    ) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.launch(kernel, items, arguments.concat()) }
    }

    /// As [`launch_joined`](Self::launch_joined), where some work-items take far longer than others.
    /// A group keeps its place on a GPU until its last one ends, so these groups are small.
    pub unsafe fn launch_uneven(
        &mut self,
        kernel: &str,
        items: usize,
        arguments: &[&[Argument]],
    ) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.launch_in_groups(kernel, items, UNEVEN_GROUP, arguments.concat()) }
    }

    /// A buffer of zeros. The program includes `steps.cl`.
    pub fn zeros(&mut self, len: usize) -> Result<Buffer<u32>> {
        let words = self.buffer(len)?;
        // SAFETY: the kernel is given the buffer's length.
        unsafe { self.launch("clear_words", len, arguments![len as u32, &words]) }?;
        Ok(words)
    }

    /// Turns `len` counts, and the word after them, into starts, and gives their total. A total too
    /// large for one buffer is an error that makes a job try again with fewer rows.
    pub fn scan(&mut self, counts: &Buffer<u32>, len: usize, what: &str) -> Result<usize> {
        let total = self.queue.scan(counts, 1, len)?[0] as usize;
        if total > flatcl::schema::MAX_ROWS {
            return Err(flatcl::Error::TooLarge { path: what.into() }.into());
        }
        Ok(total)
    }

    /// From how many shares, at least one, each of `rows` rows is split into.
    pub fn shares(&mut self, counts: &Buffer<u32>, rows: usize) -> Result<Shares> {
        let total = self.scan(counts, rows, "the work of one launch")?;
        Ok(Shares { arguments: arguments![counts, rows as u32], total })
    }

    /// As [`shares`](Self::shares) with no wait, where there are known to be `most` or fewer.
    pub fn at_most_shares(
        &mut self,
        counts: &Buffer<u32>,
        rows: usize,
        most: usize,
    ) -> Result<Shares> {
        self.queue.queue_scan(counts, 1, rows)?;
        Ok(Shares { arguments: arguments![counts, rows as u32], total: most })
    }

    /// Waits for the kernels, and gives the fault of the lowest row if there is one.
    pub fn finish(&mut self) -> Result<()> {
        Ok(self.queue.finish()?)
    }
}
