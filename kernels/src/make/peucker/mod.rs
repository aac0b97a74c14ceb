//! The Douglas-Peucker algorithm. `peucker.cl` describes the steps.

use std::sync::OnceLock;

use flatcl::{Argument, Buffer, Faults};

use crate::crew::is_cpu;
use crate::error::check_length;
use crate::layer::built_once;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result, Scale};

/// As in `strip.cl`.
const STRIP_VERTICES: usize = 16;
/// As in `sections.cl`.
const LONG_EDGES: usize = 512;
const MIDDLING_LIST: usize = 0;
const STUBBORN_LIST: usize = 1;
const LONG_LIST: usize = 3;
const LISTS: usize = 7;
/// How many work-items keep one of a GPU's compute units busy.
const ITEMS_IN_UNIT: usize = 512;
/// Guesses that reach less far than this cost more than they save.
const LEAST_REACH: usize = 32;

/// Which vertices are kept, once every section is within the tolerance. Every ring still has its ends.
pub(crate) struct Simplified<T> {
    /// `SIMPLIFIER_PARAMETERS`.
    pub arguments: Vec<Argument>,
    pub keep: Buffer<u8>,
    lists: Buffer<u32>,
    /// Built for the first stubborn section.
    strips: OnceLock<Buffer<[[T; 4]; 3]>>,
}

impl<T: Real> Simplified<T> {
    /// Simplifies the sections that kernels have listed, and leaves the lists empty.
    pub fn split_queued(&self, steps: &mut Steps) -> Result<()> {
        loop {
            let lens = steps.queue.read(&self.lists, 0..LISTS)?;
            let Some(list) = lens.iter().rposition(|len| *len > 0) else { return Ok(()) };
            let (len, which) = (lens[list] as usize, arguments![list as u32]);
            let size = match list {
                MIDDLING_LIST => 32,
                LONG_LIST => 128,
                STUBBORN_LIST..LONG_LIST => {
                    self.split_stubborn(steps, len, &which)?;
                    continue;
                }
                _ => 256,
            };
            // SAFETY: the list has that many sections.
            unsafe { steps.launch_crews("split_sections", len, size, &[&self.arguments, &which]) }?;
            if list == MIDDLING_LIST {
                return Ok(());
            }
        }
    }

    /// Takes the `len` sections of a list some splits further. See `stubborn.cl`.
    fn split_stubborn(&self, steps: &mut Steps, len: usize, which: &[Argument]) -> Result<()> {
        let strips = arguments![built_once(&self.strips, || self.build_strips(steps))?];
        let reach =
            (steps.queue.device().capabilities().compute_units * ITEMS_IN_UNIT / len).isqrt();
        let reach = if is_cpu(steps.queue.device()) || reach < LEAST_REACH {
            0
        } else {
            reach.min(LONG_EDGES)
        };
        let guesses = steps.buffer::<u32>(len * reach * reach)?;
        let more = arguments![len as u32, reach as u32, &guesses];
        let all = [&self.arguments[..], &strips, which, &more];
        // SAFETY: the strips cover every long ring, and the guesses are as `guess_splits` says.
        unsafe {
            steps.launch_joined("guess_splits", guesses.len(), &all)?;
            steps.launch_joined("follow_splits", len, &all)
        }
    }

    fn build_strips(&self, steps: &mut Steps) -> Result<Buffer<[[T; 4]; 3]>> {
        let leaves = self.keep.len() / STRIP_VERTICES;
        let strips = steps.buffer(2 * leaves)?;
        for base in (0..=leaves.ilog2()).step_by(3) {
            let lists = [&self.arguments[..], &arguments![&strips, base]];
            // SAFETY: a tree has fewer nodes than twice its leaves.
            unsafe { steps.launch_joined("build_strips", (leaves >> base).div_ceil(4), &lists) }?;
        }
        Ok(strips)
    }
}

impl<T: Real> Layer<T> {
    /// Drops the vertices that the Douglas-Peucker algorithm finds within `tolerance` of what is left.
    /// Rings that collapse go, and a polygon goes with its shell. Edges may come to cross.
    ///
    /// ```
    /// # use flatcl_geo::{Metric, stream};
    /// use geo_types::wkt;
    ///
    /// let lines = [wkt!(LINESTRING(0. 0., 5. 0.5, 10. 0., 10. 9.))];
    /// let device = flatcl::Device::best()?;
    /// let simpler = stream(&device, &lines, |layer| layer.douglas_peucker(1., Metric::Planar))?;
    /// assert_eq!(simpler, [Some(wkt!(LINESTRING(0. 0., 10. 0., 10. 9.)).into())]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn douglas_peucker(&self, tolerance: T, scale: impl Into<Scale>) -> Result<Self> {
        let mut steps = Steps::new::<T>(self.device(), Family::Peucker)?;
        let Simplified { arguments, keep, .. } = self.simplified(&mut steps, tolerance, scale)?;
        // SAFETY: the links lead through every ring, and the kernel drops whole rings and parts.
        unsafe {
            steps.launch("finish_rings", self.sizes().rings, arguments)?;
            self.kept_vertices(&mut steps, &keep)
        }
    }

    /// Splits every ring into sections, with the kernels of `Family::Peucker`.
    pub(crate) fn simplified(
        &self,
        steps: &mut Steps,
        tolerance: T,
        scale: impl Into<Scale>,
    ) -> Result<Simplified<T>> {
        check_length("a tolerance", tolerance.into())?;
        let (sizes, scale) = (self.sizes(), scale.into());
        if scale == Scale::Geodesic {
            self.check_lon_lat()?;
        }
        let scales =
            steps.buffer::<[T; 2]>(if scale == Scale::Planar { 0 } else { sizes.vertices })?;
        let (keep, links) =
            (steps.buffer(sizes.vertices)?, steps.buffer::<u32>(2 * sizes.vertices)?);
        // A section in a list has at least two edges, and in any but the first it is long.
        let room = (LISTS - 1) * (sizes.vertices / LONG_EDGES) + sizes.vertices / 2;
        let lists = steps.buffer::<u32>(LISTS + room)?;
        let most_alone = steps.most_alone(sizes.rings).min(LONG_EDGES) as u32;
        let tolerance = Argument::pod(&tolerance);
        let more = arguments![tolerance, scale as u32, most_alone, &scales, &keep, &links, &lists];
        let shared = [&self.arrays()[..], &more].concat();
        // SAFETY: the buffers are as `SIMPLIFIER_PARAMETERS` says.
        unsafe {
            let runs = sizes.runs(self.device()).max(1);
            steps.launch_joined("prepare_vertices", runs, &[&shared, &arguments![Faults]])?;
            steps.launch_joined("start_rings", sizes.rings, &[&shared])?;
        }
        let simplified = Simplified { arguments: shared, keep, lists, strips: OnceLock::new() };
        simplified.split_queued(steps).map(|()| simplified)
    }
}
