//! Simplification that keeps each row's topology. `simplify.cl` describes the rounds.

use flatcl::Faults;

use super::survey::Survey;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result, Scale};

impl<T: Real> Layer<T> {
    /// Drops vertices that lie within `tolerance` of the edge that replaces them, as
    /// [`douglas_peucker`](Self::douglas_peucker) does, but keeps those that a row's topology needs. What
    /// was valid or simple stays so, nothing changes sides, and no ring or part is lost. Each row is
    /// simplified on its own, so two that share a border may come apart.
    ///
    /// ```
    /// # use flatcl_geo::{Metric, stream};
    /// use geo_types::wkt;
    ///
    /// // The first line keeps its peak, since the second would end up on its other side.
    /// let rows = [wkt!(MULTILINESTRING((0. 0., 5. 2., 10. 0.), (4. 1., 5. 1.1, 6. 1.)))];
    /// let device = flatcl::Device::best()?;
    /// let simpler = stream(&device, &rows, |layer| layer.simplify(3., Metric::Planar))?;
    /// assert_eq!(simpler, [Some(wkt!(MULTILINESTRING((0. 0., 5. 2., 10. 0.), (4. 1., 6. 1.))).into())]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn simplify(&self, tolerance: T, scale: impl Into<Scale>) -> Result<Self> {
        let mut steps = Steps::new::<T>(self.device(), Family::Simplify)?;
        let (sizes, simplified) = (self.sizes(), self.simplified(&mut steps, tolerance, scale)?);
        let survey = Survey::new(&mut steps, Family::Simplify, self)?;
        let both = [&survey.arguments[..], &simplified.arguments].concat();
        let (due, moves) = (steps.zeros(sizes.rows + 1)?, steps.buffer::<u8>(sizes.rings)?);
        let (conflicts, mut counted) = (steps.buffer::<u32>(sizes.vertices / 2)?, 0_u32);
        // SAFETY: a shortcut spans two edges or more, so `conflicts` has room for all. Each round keeps
        // more vertices, so the rounds end. Every ring keeps its last vertex.
        unsafe {
            for round in 0_u32.. {
                let more = arguments![round, &due, counted, &conflicts, Faults];
                steps.launch_joined("find_conflicts", survey.shares, &[&both, &more])?;
                let len = steps.queue.read(&due, sizes.rows..sizes.rows + 1)?[0] - counted;
                if len == 0 {
                    break;
                }
                let more = arguments![round, len, &conflicts];
                steps.launch_joined(
                    "split_conflicts",
                    len as usize,
                    &[&simplified.arguments, &more],
                )?;
                simplified.split_queued(&mut steps)?;
                counted += len;
            }
            steps.launch_joined(
                "choose_starts",
                sizes.rings,
                &[&both, &arguments![&moves, Faults]],
            )?;
            let lists = [&simplified.arguments[..], &arguments![&moves]];
            steps.launch_joined("move_starts", sizes.rings, &lists)?;
            self.kept_vertices(&mut steps, &simplified.keep)
        }
    }
}
