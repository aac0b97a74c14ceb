//! How far two geometries are from being the same: the Hausdorff and Fréchet distances.

use flatcl::Faults;

use crate::crew::is_cpu;
use crate::pairing::Pairing;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Metric, Real, Result, Values};

/// Enough work-items to keep a GPU busy, and to fill any device.
const SOME_SHARES: usize = 1 << 16;
const AMPLE_SHARES: usize = 1 << 22;
/// Each vertex of a share is a search of its own, so shares are small.
const SHARE_VERTICES: usize = 24;
/// As in `frechet.cl`.
const LANE_COLUMNS: usize = 64;
/// The crew of a strip, and its columns if the device has groups that large.
const STRIP_LANES: usize = 128;
const STRIP_COLUMNS: usize = 256;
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
            self.paired(other, metric, families, Pairing::searchable)?;
        let (counts, distances) = (steps.buffer(len + 1)?, steps.buffer(len)?);
        let vertices = self.paired_vertices(len).saturating_add(other.paired_vertices(len));
        let each = if is_cpu(self.device()) { SHARE_VERTICES } else { vertices / SOME_SHARES };
        let each = each.clamp(2, SHARE_VERTICES).max(vertices / AMPLE_SHARES);
        let rest = arguments![u32::try_from(each).unwrap_or(u32::MAX), &counts, &distances, Faults];
        // SAFETY: each pair has a count and a distance, and each share a distance.
        unsafe {
            steps.launch_joined("hausdorff_counts", len, &[&pairs, &rest])?;
            let shares = steps.at_most_shares(&counts, len, len + vertices / each)?;
            let found = arguments![&steps.buffer::<T>(shares.total)?, &distances];
            let all = [&pairs[..], &shares.arguments, &found, &arguments![Faults]];
            steps.launch_uneven("hausdorff_shares", shares.total, &all)?;
            if T::IS_DOUBLE {
                let all = [&shares.arguments[..], &found];
                steps.launch_joined("hausdorff_low_words", shares.total, &all)?;
            }
        }
        steps.finish().map(|()| Values::new(distances))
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
            self.paired(other, metric, families, Pairing::row_by_row)?;
        let (counts, ceilings) = (steps.buffer(2 * (len + 1))?, steps.buffer::<u32>(len)?);
        let (waves, distances) = (steps.zeros(1)?, steps.buffer(len)?);
        let lanes = steps.crew_size("frechet_wave", STRIP_LANES)?;
        let side = (lanes * LANE_COLUMNS).min(STRIP_COLUMNS) as u32;
        let cells = steps.most_alone(len).min(LANE_COLUMNS).pow(2) as u32;
        let rest = arguments![side, cells, &counts, &ceilings, &waves, &distances, Faults];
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
        let (kept, plan) = (steps.buffer::<T>(kept)?, arguments![side, &counts, &ceilings, Faults]);
        // SAFETY: the counts are scanned, `kept` has their total, and no lane has too many columns.
        unsafe {
            steps.launch_crews("frechet_ceilings", strips, lanes, &[&pairs, &plan])?;
            for wave in 0..waves {
                let all = [&pairs[..], &plan, &arguments![&kept, wave, &distances]];
                steps.launch_crews("frechet_wave", strips, lanes, &all)?;
                if (wave + 1) % QUEUED_WAVES == 0 {
                    steps.finish()?;
                }
            }
        }
        steps.finish().map(|()| Values::new(distances))
    }

    /// How many vertices its side of `pairs` pairs has.
    fn paired_vertices(&self, pairs: usize) -> usize {
        self.sizes().vertices.saturating_mul(if self.row_count() == 1 { pairs } else { 1 })
    }

    fn paired(
        &self,
        other: &Self,
        metric: Metric,
        families: [Family; 2],
        pair: fn(&Self, &Self) -> Result<Pairing>,
    ) -> Result<(Steps, Pairing)> {
        let pairing = pair(self, other)?;
        metric.check_pair(self, other)?;
        Ok((Steps::new::<T>(self.device(), metric.choose(families))?, pairing))
    }
}
