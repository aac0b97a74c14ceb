//! A layer that kernels are filling. `arrays.cl` is the device's side.

use flatcl::{Argument, Buffer, Device, Resident};

use crate::crew::is_cpu;
use crate::steps::Steps;
use crate::{Layer, Real, Result, Shape};

/// The unit in which columns' starts are given.
const COLUMN_ALIGN: usize = 64;

/// Each run starts with a search for its ring, but a GPU does best where neighbouring work-items read
/// neighbouring vertices.
fn vertices_in_run(device: &Device) -> usize {
    if is_cpu(device) { 64 } else { 4 }
}

/// How many of each a layer has in all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub rows: usize,
    pub parts: usize,
    pub rings: usize,
    pub vertices: usize,
}

impl Sizes {
    /// The work-items of a kernel in which each takes a run of vertices.
    pub fn runs(self, device: &Device) -> usize {
        self.vertices.div_ceil(vertices_in_run(device))
    }

    /// The work-items of a kernel in which each takes a run of vertices, a ring, a part and a row.
    pub fn most(self, device: &Device) -> usize {
        self.runs(device).max(self.rings).max(self.rows)
    }
}

/// Room for a layer. Kernels take it as `ARRAYS_PARAMETERS`.
pub(crate) struct Draft<T: Real>(Resident<Shape<T>>);

fn memory<T: Real>(shapes: &Resident<Shape<T>>) -> Buffer<u8> {
    // SAFETY: only kernels write to it, and whoever launches one vouches for it.
    unsafe { shapes.memory() }
}

pub(crate) fn sizes<T: Real>(shapes: &Resident<Shape<T>>) -> Sizes {
    let lens = shapes.domain_lens();
    Sizes { rows: lens[0], parts: lens[1], rings: lens[2], vertices: lens[3] }
}

fn arrays<T: Real>(shapes: &Resident<Shape<T>>) -> [Argument; 2] {
    let starts = shapes.column_starts().iter().map(|start| start / COLUMN_ALIGN);
    let run = vertices_in_run(shapes.device());
    let mut words = shapes.domain_lens().iter().copied().chain(starts).chain([run]);
    let table: [u32; 11] = std::array::from_fn(|_| words.next().map_or(0, |word| word as u32));
    [(&memory(shapes)).into(), Argument::pod(&table)]
}

impl<T: Real> Layer<T> {
    /// `ARRAYS_PARAMETERS`, for reading. Coordinates are not checked.
    pub(crate) fn arrays(&self) -> [Argument; 2] {
        arrays(self.shapes())
    }

    pub(crate) fn sizes(&self) -> Sizes {
        sizes(self.shapes())
    }
}

impl<T: Real> Draft<T> {
    /// One whose every array is yet to be filled.
    pub fn new(steps: &mut Steps, sizes: Sizes) -> Result<Self> {
        let Sizes { rows, parts, rings, vertices } = sizes;
        // SAFETY: only `finish` lets the rows be read.
        Ok(Self(unsafe { steps.queue.unfilled(&[rows, parts, rings, vertices]) }?))
    }

    /// One with the rows, parts and rings of `layer`, whose coordinates are yet to be filled.
    pub fn like(steps: &mut Steps, layer: &Layer<T>) -> Result<Self> {
        let (draft, starts) = (Self::new(steps, layer.sizes())?, layer.shapes().column_starts());
        let from = memory(layer.shapes());
        let end = if layer.sizes().vertices == 0 { from.len() } else { starts[5] };
        steps.queue.copy(&from, 0..end, &memory(&draft.0), 0)?;
        Ok(draft)
    }

    /// One whose rows each have at most one part, of one ring. `single.cl` says what `counts` holds.
    pub fn of_single_rings(steps: &mut Steps, counts: &Buffer<u32>, rows: usize) -> Result<Self> {
        let totals = steps.queue.scan(counts, 2, rows)?;
        let (parts, vertices) = (totals[0] as usize, totals[1] as usize);
        Self::new(steps, Sizes { rows, parts, rings: parts, vertices })
    }

    /// One with the same rings, from what each vertex becomes. See `grow.cl`. Errors call it `what`.
    pub fn grown(steps: &mut Steps, from: Sizes, counts: &Buffer<u32>, what: &str) -> Result<Self> {
        let vertices = steps.scan(counts, from.vertices, what)?;
        Self::new(steps, Sizes { vertices, ..from })
    }

    pub fn sizes(&self) -> Sizes {
        sizes(&self.0)
    }

    /// `ARRAYS_PARAMETERS`.
    pub fn arrays(&self) -> [Argument; 2] {
        arrays(&self.0)
    }

    /// Waits for the kernels.
    ///
    /// # Safety
    ///
    /// Unless one of them reports a fault, they fill every array as [`Shape`] says.
    pub unsafe fn finish(self, steps: &mut Steps) -> Result<Layer<T>> {
        steps.finish().map(|()| Layer::new(self.0))
    }
}
