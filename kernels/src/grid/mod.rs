//! An adaptive grid over polygons, built on the device. Its cells are outside, inside, hold a few
//! edges, or are divided again. `cell.cl` has the stored form, and `level.cl` the reasoning.

mod extent;
mod level;

use flatcl::{Buffer, Resident};

use crate::error::check_count;
use crate::make::sizes;
use crate::program::Family;
use crate::steps::Steps;
use crate::{Real, Result, Shape};
use level::Level;

/// Rows, vertices and words are numbered in 30 bits.
const MAX_ITEMS: u64 = (1 << 30) - 1;
const MAX_LEVELS: usize = 8;

#[derive(Debug)]
pub(crate) struct Grid<T> {
    /// Half of the extent's lower corner, and the scale of each axis.
    pub frame: [T; 4],
    pub words: Buffer<u32>,
}

/// What all steps of a build share.
struct Build<'a, T: Real> {
    steps: Steps,
    shapes: &'a Resident<Shape<T>>,
    vertices: usize,
    frame: [T; 4],
    /// Each row's bounds in grid coordinates.
    boxes: Buffer<[u32; 4]>,
    /// How many slots or edges a level may have. Long edges and overlapping polygons would multiply
    /// them without end, so past this they get larger cells instead.
    allowance: usize,
}

impl<T: Real> Grid<T> {
    /// `None` unless every row is a polygon, a multipolygon, empty or null.
    pub fn build(shapes: &Resident<Shape<T>>) -> Result<Option<Self>> {
        let (device, vertices) = (shapes.device(), sizes(shapes).vertices);
        check_count("the number of vertices in an index", vertices, MAX_ITEMS)?;
        // Small layers get some millions for free, if the device has the memory.
        let free = (device.memory_budget() / 256).min(4 << 20) as usize;
        let allowance =
            vertices.saturating_mul(4).saturating_add(free).min(MAX_ITEMS as usize / 16);
        let (steps, boxes) = (Steps::new::<T>(device, Family::Grid)?, device.buffer(shapes.len())?);
        let mut build = Build { steps, shapes, vertices, frame: [T::zero(); 4], boxes, allowance };

        let Some(root) = build.root()? else { return Ok(None) };
        let (mut table, mut parts) = (Vec::new(), Vec::new());
        let (mut next, mut base) = (Some(root), 2 * MAX_LEVELS);
        while let Some(level) = next {
            let may_divide = parts.len() + 1 < MAX_LEVELS && base < 4 * allowance;
            let built = level.build(&mut build, base, may_divide)?;
            table.extend([base as u32, built.bits]);
            base += built.words.len();
            parts.push(built.words);
            next = built.next;
        }

        let words = device.buffer(base)?;
        build.steps.queue.write(&words, 0, &table)?;
        for (part, level) in parts.iter().zip(table.chunks(2)) {
            build.steps.queue.copy(part, 0..part.len(), &words, level[0] as usize)?;
        }
        build.steps.queue.finish()?;
        Ok(Some(Self { frame: build.frame, words }))
    }
}
