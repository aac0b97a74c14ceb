use flatcl::Buffer;

use super::Draft;
use super::draft::Sizes;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result};

impl<T: Real> Layer<T> {
    /// A layer of `points`, one for each row, which kernels queued on `steps` fill. A null row stays
    /// null, and an empty one becomes an empty point.
    pub(crate) fn point_for_each_row(
        &self,
        steps: &mut Steps,
        points: &Buffer<[T; 2]>,
    ) -> Result<Self> {
        let (rows, input) = (self.row_count(), self.arrays());
        assert_eq!(points.len(), rows);
        steps.switch::<T>(Family::Points)?;
        let write = |steps: &mut Steps, len: usize, starts: &Buffer<u32>| -> Result<Draft<T>> {
            let draft = Draft::new(steps, Sizes { rows, parts: len, rings: len, vertices: len })?;
            let lists = [&input[..], &draft.arrays(), &arguments![starts, points]];
            // SAFETY: `starts` is as the kernel says, and there is a point for each row.
            unsafe { steps.launch_joined("write_points", rows, &lists) }.map(|()| draft)
        };
        // Few layers have an empty row, so it is quicker to try without counting.
        let has_empty_row = steps.zeros(1)?;
        let mut draft = write(steps, rows, &has_empty_row)?;
        // SAFETY: there is a count for each row, and the last draft has what they add up to.
        unsafe {
            if steps.queue.read(&has_empty_row, 0..1)? != [0] {
                drop(draft);
                let counts = steps.buffer(rows + 1)?;
                steps.launch_joined("count_points", rows, &[&input, &arguments![&counts]])?;
                let len = steps.scan(&counts, rows, "the points of a layer")?;
                draft = write(steps, len, &counts)?;
            }
            draft.finish(steps)
        }
    }
}
