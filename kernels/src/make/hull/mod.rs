//! Convex hulls. `hull.cl` describes the steps.

use flatcl::Faults;

use super::Draft;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result};

impl<T: Real> Layer<T> {
    /// The smallest convex polygon around each row, exactly, with no vertex where it runs straight. A
    /// row that lies along a line gives that line, one at a point that point, and an empty row an
    /// empty collection.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, stream};
    /// use geo_types::wkt;
    ///
    /// let points = wkt!(MULTIPOINT(0. 0., 4. 0., 1. 1., 0. 4.));
    /// let hulls = stream(&flatcl::Device::best()?, &[points], Layer::convex_hull)?;
    /// assert_eq!(hulls, [Some(wkt!(POLYGON((0. 0., 0. 4., 4. 0., 0. 0.))).into())]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn convex_hull(&self) -> Result<Self> {
        let mut steps = Steps::new::<T>(self.device(), Family::Hull)?;
        let (rows, vertices) = (self.row_count(), self.sizes().vertices);
        let (room, lens) = (steps.buffer::<u32>(4 * vertices)?, steps.buffer::<[u32; 2]>(rows)?);
        let (counts, jobs) = (steps.buffer(2 * (rows + 1))?, steps.jobs(rows, vertices)?);
        let more = arguments![&room, &lens, &counts, &jobs.list, jobs.most_alone];
        let hulls = [&self.arrays()[..], &more].concat();
        // SAFETY: the buffers are as `HULL_PARAMETERS` says, and the counts are those of `single.cl`.
        unsafe {
            steps.launch_joined("find_small_hulls", rows, &[&hulls, &arguments![Faults]])?;
            steps.launch_on_jobs("find_large_hulls", &jobs, &[&hulls, &arguments![Faults]])?;
            let draft = Draft::of_single_rings(&mut steps, &counts, rows)?;
            steps.launch_joined("write_small_hulls", rows, &[&hulls, &draft.arrays()])?;
            steps.launch_on_jobs("write_large_hulls", &jobs, &[&hulls, &draft.arrays()])?;
            draft.finish(&mut steps)
        }
    }
}
