//! The least distance between geometries.

mod points;

use flatcl::{Argument, Buffer, Faults};

use crate::error::check_length;
use crate::pairing::Pairing;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Metric, Real, Result, Values};

/// As in `distance.cl`.
const UNBOUNDED: u32 = f32::MAX.to_bits();

/// Whether the least distance is wanted, or only whether it is within the bound.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Distance,
    Verdict,
}

pub(crate) struct Measured<T> {
    /// Infinite past the bound.
    pub distances: Buffer<T>,
    /// Whether each is within the bound.
    pub verdicts: Buffer<u8>,
}

impl<T: Real> Layer<T> {
    /// The least distance from each row to the same row of `other`, or to its only row. It is 0 exactly
    /// when they intersect, and NaN if either is empty or null.
    ///
    /// ```
    /// # use flatcl_geo::{Metric, stream_pairs};
    /// # use geo_types::{Point, Rect};
    /// let (points, square) = ([Point::new(5., 6.), Point::new(1., 1.)], [Rect::new((0., 0.), (2., 2.))]);
    /// let device = flatcl::Device::best()?;
    /// assert_eq!(stream_pairs(&device, &points, &square, |a, b| a.distance(b, Metric::Planar))?, [5., 0.]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn distance(&self, other: &Self, metric: Metric) -> Result<Values<T>> {
        Ok(Values::new(self.measured(other, metric, T::max_value(), Need::Distance)?.distances))
    }

    /// Whether each [`distance`](Self::distance) is at most `distance`, which is quicker to find.
    pub fn is_within_distance(
        &self,
        other: &Self,
        distance: T,
        metric: Metric,
    ) -> Result<Values<bool>> {
        check_length("a distance", distance.into())?;
        Ok(Values::new(self.measured(other, metric, distance, Need::Verdict)?.verdicts))
    }

    fn measured(&self, other: &Self, metric: Metric, bound: T, need: Need) -> Result<Measured<T>> {
        if let Some(measured) = points::measure(self, other, metric, bound)? {
            return Ok(measured);
        }
        let pairing = Pairing::searchable(self, other)?;
        metric.check_pair(self, other)?;
        let mut steps = Steps::new::<T>(self.device(), Family::Tree)?;
        let measured = measure(&mut steps, &pairing, metric, bound, need)?;
        steps.finish().map(|()| measured)
    }
}

/// Queues the distance of each pair.
pub(crate) fn measure<T: Real>(
    steps: &mut Steps,
    pairing: &Pairing,
    metric: Metric,
    bound: T,
    need: Need,
) -> Result<Measured<T>> {
    steps.switch::<T>(metric.choose([Family::Distance, Family::GeodesicDistance]))?;
    let (shares, words) = pairing.shares(steps, false, UNBOUNDED)?;
    let (of_shares, len) = (steps.buffer::<T>(shares.total)?, pairing.len);
    let (distances, verdicts) = (steps.buffer(len)?, steps.buffer(len)?);
    let bound = bound.min(T::max_value());
    let [bound, enough] =
        [bound, if need == Need::Verdict { bound } else { T::zero() }].map(|it| Argument::pod(&it));
    // SAFETY: each pair has a word, a distance and a verdict, and each share a distance.
    unsafe {
        if shares.total > len && need == Need::Distance {
            let rest = arguments![&words, bound.clone(), Faults];
            steps.launch_joined(
                "distance_samples",
                shares.total,
                &[&pairing.arguments, &shares.arguments, &rest],
            )?;
        }
        let rest = arguments![&words, bound.clone(), enough, &of_shares, Faults];
        steps.launch_uneven(
            "distance_shares",
            shares.total,
            &[&pairing.arguments, &shares.arguments, &rest],
        )?;
        let rest = arguments![&of_shares, bound, &distances, &verdicts];
        steps.launch_joined("distance_pairs", len, &[&shares.arguments, &rest])?;
    }
    Ok(Measured { distances, verdicts })
}
