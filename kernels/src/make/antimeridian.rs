//! Splitting at the antimeridian. `antimeridian.cl` says how a clip does it.

use flatcl::Faults;

use super::Draft;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result};

/// As in `degrees.cl`.
const DEGREES_SLACK: f64 = 1e-4;

impl<T: Real> Layer<T> {
    /// Takes every edge the short way round the globe, and splits what then crosses 180° of longitude.
    /// Longitudes outside -180° to 180° are brought within. A ring that goes round a pole is closed
    /// along the nearer one.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, stream};
    /// use geo_types::wkt;
    ///
    /// let flight = wkt!(LINESTRING(170. 0., -170. 10.));
    /// let split = stream(&flatcl::Device::best()?, &[flight], Layer::split_antimeridian)?;
    /// let expected = wkt!(MULTILINESTRING((170. 0., 180. 5.), (-180. 5., -170. 10.)));
    /// assert_eq!(split, [Some(expected.into())]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn split_antimeridian(&self) -> Result<Self> {
        let mut steps = Steps::new::<T>(self.device(), Family::Antimeridian)?;
        let (sizes, input) = (self.sizes(), self.arrays());
        let flags = steps.zeros(sizes.rings + 1)?;
        // SAFETY: there is a flag for each ring and a count for each vertex, and the draft has what
        // those add up to.
        let detoured = unsafe {
            steps.launch_joined(
                "find_crossings",
                sizes.runs(self.device()),
                &[&input, &arguments![&flags, Faults]],
            )?;
            if steps.queue.read(&flags, sizes.rings..sizes.rings + 1)? == [0] {
                return Ok(self.clone());
            }
            let counts = steps.buffer(sizes.vertices + 1)?;
            steps.launch_joined(
                "count_detours",
                sizes.runs(self.device()),
                &[&input, &arguments![&flags, &counts]],
            )?;
            let draft = Draft::grown(&mut steps, sizes, &counts, "the result of a split")?;
            let more = arguments![&flags, &counts];
            let lists = [&input[..], &self.arguments()?, &more, &draft.arrays()];
            steps.launch_joined("write_detours", sizes.most(self.device()), &lists)?;
            draft.finish(&mut steps)?
        };
        let map =
            |slack: f64| [-180. - slack, -90. - slack, 180. + slack, 90. + slack].map(T::rounded);
        detoured.clip_unless_within(map(0.0), map(2.0 * DEGREES_SLACK), true)
    }
}
