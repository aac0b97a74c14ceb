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
        let rows = self.row_count();
        let counts = steps.switch::<T>(Family::Points)?.buffer(rows + 1)?;
        // SAFETY: there is a count for each row, and they are scanned.
        unsafe {
            steps.launch_joined("count_points", rows, &[&self.arrays(), &arguments![&counts]])?;
            let len = steps.scan(&counts, rows, "the points of a layer")?;
            self.draft_of_points(steps, points, &counts, len)?.finish(steps)
        }
    }

    /// The same with no counting, if every point is finite. That of an empty row is not.
    pub(crate) fn finite_points(
        &self,
        steps: &mut Steps,
        points: &Buffer<[T; 2]>,
    ) -> Result<Option<Self>> {
        let some_fail = steps.switch::<T>(Family::Points)?.zeros(1)?;
        // SAFETY: unless the word is set, every row has a point.
        unsafe {
            let draft = self.draft_of_points(steps, points, &some_fail, self.row_count())?;
            let is_whole = steps.queue.read(&some_fail, 0..1)? == [0];
            is_whole.then(|| draft.finish(steps)).transpose()
        }
    }

    /// # Safety
    ///
    /// `starts` is as `write_points` says, for `len` points.
    unsafe fn draft_of_points(
        &self,
        steps: &mut Steps,
        points: &Buffer<[T; 2]>,
        starts: &Buffer<u32>,
        len: usize,
    ) -> Result<Draft<T>> {
        let rows = self.row_count();
        assert_eq!(points.len(), rows);
        let draft = Draft::new(steps, Sizes { rows, parts: len, rings: len, vertices: len })?;
        let lists = [&self.arrays()[..], &draft.arrays(), &arguments![starts, points]];
        // SAFETY: the caller's promise, and there is a point for each row.
        unsafe { steps.launch_joined("write_points", rows, &lists) }.map(|()| draft)
    }
}
