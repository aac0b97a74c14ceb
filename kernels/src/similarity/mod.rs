//! How far two geometries are from being the same: the Hausdorff and Fréchet distances.

use flatcl::Faults;

use crate::pairing::Pairing;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Metric, Real, Result, Values};

/// Enough work-items to fill any device. Pairs are split no further than makes this many.
const AMPLE_SHARES: usize = 1 << 22;
/// A large table has only a few thousand strips, which small groups spread over the whole device.
const STRIPS_IN_GROUP: usize = 32;
/// How many launches may wait in the queue.
const QUEUED_WAVES: u32 = 512;

impl<T: Real> Layer<T> {
    /// The discrete Hausdorff distance from each row to the same row of `other`, or to its only row: the
    /// furthest that a vertex of either is from the other's points, lines and rings. It is NaN if either
    /// is empty or null.
    ///
    /// ```
    /// # use flatcl_geo::{Metric, stream_pairs};
    /// # use geo_types::wkt;
    /// let (road, trace) = ([wkt!(LINESTRING(0. 0., 8. 0.))], [wkt!(LINESTRING(8. 1., 4. 2., 0. 1.))]);
    /// let device = flatcl::Device::best()?;
    /// assert_eq!(stream_pairs(&device, &road, &trace, |a, b| a.hausdorff(b, Metric::Planar))?, [2.]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn hausdorff(&self, other: &Self, metric: Metric) -> Result<Values<T>> {
        let families = [Family::Hausdorff, Family::GeodesicHausdorff];
        let (mut steps, Pairing { arguments: pairs, len, .. }) =
            self.paired(other, metric, families)?;
        let (counts, words) = (steps.buffer(len + 1)?, steps.buffer::<u32>(len)?);
        let most = (AMPLE_SHARES / len.max(1)).max(1) as u32;
        // SAFETY: each pair has a count, a word and a distance, and each share a distance.
        unsafe {
            let rest = arguments![most, &counts, &words, Faults];
            steps.launch_joined("hausdorff_counts", len, &[&pairs, &rest])?;
            let shares = steps.shares(&counts, len)?;
            let (of_shares, distances) = (steps.buffer::<T>(shares.total)?, steps.buffer(len)?);
            let all = [&pairs[..], &shares.arguments, &arguments![&words, &of_shares, Faults]];
            steps.launch_joined("hausdorff_shares", shares.total, &all)?;
            let rest = arguments![&of_shares, &distances];
            steps.launch_joined("hausdorff_pairs", len, &[&shares.arguments, &rest])?;
            steps.finish().map(|()| Values::new(distances))
        }
    }

    /// The discrete Fréchet distance from each row to the same row of `other`, or to its only row: the
    /// shortest leash with which two walkers can step through their vertices in order, one or both at a
    /// time. Rings and parts follow each other as stored. It is NaN if either is empty or null.
    ///
    /// Time grows with the product of the numbers of vertices, and memory with the smaller.
    ///
    /// ```
    /// # use flatcl_geo::{Metric, stream_pairs};
    /// # use geo_types::wkt;
    /// let (there, back) = ([wkt!(LINESTRING(0. 0., 4. 0.))], [wkt!(LINESTRING(4. 3., 0. 3.))]);
    /// let device = flatcl::Device::best()?;
    /// assert_eq!(stream_pairs(&device, &there, &back, |a, b| a.frechet(b, Metric::Planar))?, [5.]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn frechet(&self, other: &Self, metric: Metric) -> Result<Values<T>> {
        let families = [Family::Frechet, Family::GeodesicFrechet];
        let (mut steps, Pairing { arguments: pairs, len, .. }) =
            self.paired(other, metric, families)?;
        let (counts, ceilings) = (steps.buffer(2 * (len + 1))?, steps.buffer::<u32>(len)?);
        let (waves, distances) = (steps.zeros(1)?, steps.buffer(len)?);
        let rest = arguments![&counts, &ceilings, &waves, &distances, Faults];
        // SAFETY: each pair has two counts, a ceiling and a distance.
        unsafe { steps.launch_joined("frechet_small", len, &[&pairs, &rest]) }?;
        let waves = steps.queue.read(&waves, 0..1)?[0];
        if waves == 0 {
            return steps.finish().map(|()| Values::new(distances));
        }

        let totals = steps.queue.scan(&counts, 2, len)?;
        let (strips, kept) = (totals[0] as usize, totals[1] as usize);
        if kept > flatcl::schema::MAX_ROWS {
            return Err(
                flatcl::Error::TooLarge { path: "the fronts of Fréchet tables".into() }.into()
            );
        }
        let (kept, plan) = (steps.buffer::<T>(kept)?, arguments![&counts, &ceilings]);
        // SAFETY: the counts are scanned, and `kept` has their total.
        unsafe {
            steps.launch_joined(
                "frechet_ceilings",
                strips,
                &[&pairs, &plan, &arguments![Faults]],
            )?;
            for wave in 0..waves {
                let all = [&pairs[..], &plan, &arguments![&kept, wave, &distances, Faults]];
                steps.launch_in_groups("frechet_wave", strips, STRIPS_IN_GROUP, all.concat())?;
                if (wave + 1) % QUEUED_WAVES == 0 {
                    steps.finish()?;
                }
            }
        }
        steps.finish().map(|()| Values::new(distances))
    }

    fn paired(
        &self,
        other: &Self,
        metric: Metric,
        families: [Family; 2],
    ) -> Result<(Steps, Pairing)> {
        let pairing = Pairing::row_by_row(self, other)?;
        metric.check_pair(self, other)?;
        Ok((Steps::new::<T>(self.device(), metric.choose(families))?, pairing))
    }
}
