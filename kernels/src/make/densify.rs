use flatcl::{Argument, Faults};

use super::Draft;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Error, Layer, Real, Result, Scale};

impl<T: Real> Layer<T> {
    /// Cuts every edge into equal steps that are no longer than `longest`. The new vertices lie on the
    /// edge as it is in the coordinates, at any [`Scale`]. As in GEOS, repeated vertices go.
    ///
    /// ```
    /// # use flatcl_geo::{Metric, stream};
    /// use geo_types::wkt;
    ///
    /// let lines = [wkt!(LINESTRING(0. 0., 6. 0.))];
    /// let dense = stream(&flatcl::Device::best()?, &lines, |it| it.densify(2.5, Metric::Planar))?;
    /// assert_eq!(dense, [Some(wkt!(LINESTRING(0. 0., 2. 0., 4. 0., 6. 0.)).into())]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn densify(&self, longest: T, scale: impl Into<Scale>) -> Result<Self> {
        if longest.is_nan() || longest <= T::zero() {
            let message = format!("the length to densify to must be above zero, not {longest:?}");
            return Err(Error::Argument(message));
        }
        let scale = scale.into();
        if scale == Scale::Geodesic {
            self.check_lon_lat()?;
        }
        let mut steps = Steps::new::<T>(self.device(), Family::Densify)?;
        let (sizes, input) = (self.sizes(), self.arrays());
        let counts = steps.buffer(sizes.vertices + 1)?;
        let more = arguments![Argument::pod(&longest), scale as u32, &counts, Faults];
        // SAFETY: there is a count for each vertex, and the draft has what they add up to.
        unsafe {
            steps.launch_joined("count_steps", sizes.runs(self.device()), &[&input, &more])?;
            let draft = Draft::grown(&mut steps, sizes, &counts, "the result of `densify`")?;
            let lists = [&input[..], &arguments![&counts], &draft.arrays()];
            steps.launch_joined("write_steps", draft.sizes().most(self.device()), &lists)?;
            draft.finish(&mut steps)
        }
    }
}
