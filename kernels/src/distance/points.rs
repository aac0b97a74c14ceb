//! Distances between two columns of points, in one launch.

use flatcl::{Argument, Faults};

use super::Measured;
use crate::pairing::paired_rows;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Error, Layer, Metric, Real, Result};

/// As in `shape.cl`.
const NOT_SINGLE_POINTS: u32 = 7;

/// The distances, or `None` unless each row is at most one point and nothing is at fault.
pub(super) fn measure<T: Real>(
    left: &Layer<T>,
    right: &Layer<T>,
    metric: Metric,
    bound: T,
) -> Result<Option<Measured<T>>> {
    let (device, pairs) = (left.device(), paired_rows(left.row_count(), right.row_count())?);
    let is_exact = T::IS_DOUBLE || (metric == Metric::Planar && device.capabilities().denormals);
    if !(pairs > 0 && is_exact && left.may_be_points() && right.may_be_points()) {
        return Ok(None);
    }
    let family = metric.choose([Family::PointDistance, Family::GeodesicPointDistance]);
    let mut steps = Steps::new::<T>(device, family)?;
    let (distances, verdicts) = (steps.buffer(pairs)?, steps.buffer(pairs)?);
    let rest = arguments![pairs as u32, Argument::pod(&bound), &distances, &verdicts, Faults];
    // SAFETY: each pair has a distance and a verdict, and each part of either layer one vertex.
    unsafe {
        steps.launch_joined("point_distances", pairs, &[&left.arrays(), &right.arrays(), &rest])
    }?;
    match steps.finish() {
        Err(Error::Device(flatcl::Error::Failed { code: NOT_SINGLE_POINTS, .. })) => Ok(None),
        finished => finished.map(|()| Some(Measured { distances, verdicts })),
    }
}
