//! Measures that are sums over edges: area, length and the centroid.

mod centres;
mod counts;

use bytemuck::Pod;
use flatcl::{Buffer, Faults};

use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result, Values};

/// As in `sum.cl`.
const PLANAR_BLOCK_VERTICES: usize = 64;
const GEODESIC_BLOCK_VERTICES: usize = 16;
/// How many of a row's blocks are merged after each launch.
const MERGED_BLOCKS: [u32; 4] = [1, 32, 1024, 1 << 31];

impl<T: Real> Layer<T> {
    /// The area of each row, in the square of the coordinates' unit: each shell's less its holes'.
    /// Points and lines have 0, and a null has NaN.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, stream};
    /// let triangle = geo_types::Triangle::from([(0., 0.), (4., 0.), (0., 3.)]);
    /// assert_eq!(stream(&flatcl::Device::best()?, &[triangle], Layer::area)?, [6.0]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn area(&self) -> Result<Values<T>> {
        self.measure(Family::Area, 1)
    }

    /// The length of each row, which for a polygon is that of all its rings. Points have 0, and a null
    /// has NaN.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, stream};
    /// let triangle = geo_types::Triangle::from([(0., 0.), (4., 0.), (0., 3.)]);
    /// assert_eq!(stream(&flatcl::Device::best()?, &[triangle], Layer::length)?, [12.0]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn length(&self) -> Result<Values<T>> {
        self.measure(Family::Length, 1)
    }

    /// Takes a measure whose result is a number, and whose sums are `width` numbers.
    pub(crate) fn measure(&self, family: Family, width: usize) -> Result<Values<T>> {
        let (mut steps, results) = self.sum(family, width)?;
        steps.finish().map(|()| Values::new(results))
    }

    /// Queues the kernels of `sum.cl`, for a measure whose result is an `R`.
    fn sum<R: Pod>(&self, family: Family, width: usize) -> Result<(Steps, Buffer<R>)> {
        let mut steps = Steps::new::<T>(self.device(), family)?;
        let (sizes, input) = (self.sizes(), self.arrays());
        let block =
            if family.needs_f64() { GEODESIC_BLOCK_VERTICES } else { PLANAR_BLOCK_VERTICES };
        let slots = sizes.vertices.div_ceil(block / 2);
        let (slot_rows, ended) = (steps.buffer::<u32>(slots)?, steps.buffer::<[u32; 2]>(slots)?);
        let (sums, results) = (steps.buffer::<T>(3 * width * slots)?, steps.buffer(sizes.rows)?);
        let more = arguments![&slot_rows, &ended, &sums, &results, Faults];
        // Every other part has a vertex, so no row has more blocks than this.
        let blocks = (sizes.vertices - sizes.parts + 1).div_ceil(block);
        // SAFETY: the buffers have the items that `sum.cl` lists for each slot and row.
        unsafe {
            steps.launch_joined("measure_small_rows", sizes.rows, &[&input, &more])?;
            if blocks > 1 {
                steps.launch_joined("measure_blocks", slots, &[&input, &more])?;
            }
            for step in MERGED_BLOCKS.windows(2).filter(|step| blocks > step[0] as usize) {
                let all = [&input[..], &more, &arguments![step[0], step[1]]];
                steps.launch_joined("merge_blocks", slots, &all)?;
            }
        }
        Ok((steps, results))
    }
}
