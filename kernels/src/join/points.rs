//! Points in polygons.

use std::sync::Arc;

use flatcl::{Argument, Buffer, Chunk, Faults, Job, Kernel, Queue, Resident, Rows};
use geo_types::Point;

use super::Index;
use super::matches::{Pair, Tally, tally};
use super::overlap::beside;
use crate::grid::Grid;
use crate::program::Family;
use crate::{Layer, Predicate, Real, Result};

#[derive(Debug)]
pub(super) struct PointIndex<T: Real> {
    polygons: Layer<T>,
    grid: Arc<Grid<T>>,
    count: Kernel,
    write: Kernel,
}

/// Each method gives `None` unless this is an index of polygons.
impl<T: Real> Index<T> {
    pub(super) fn join_points(
        &self,
        points: &impl Rows<Row = Point<T>>,
        predicate: Predicate,
    ) -> Result<Option<Vec<Pair>>> {
        self.by_grid(points, predicate, |chunk, pairs| chunk.emit_buffer(pairs, pairs.len()))
    }

    pub(super) fn tally_points(
        &self,
        points: &impl Rows<Row = Point<T>>,
        predicate: Predicate,
    ) -> Result<Option<Vec<Tally>>> {
        self.by_grid(points, predicate, |chunk, pairs| {
            let pairs = chunk.queue.read(pairs, 0..pairs.len())?;
            chunk.emit(tally(&pairs, self.layer().row_count()))
        })
    }

    fn by_grid<Out: Send>(
        &self,
        points: &impl Rows<Row = Point<T>>,
        predicate: Predicate,
        emit: impl Fn(&mut Chunk<'_, Out>, &Buffer<Pair>) -> flatcl::Result<()> + Sync,
    ) -> Result<Option<Vec<Out>>> {
        let (rows, built) = (points.row_count(), &self.copies[0].grid);
        let overlaps = built.get().is_none() && self.can_overlap(rows);
        if !overlaps && self.grids()?.is_none() {
            return Ok(None);
        }
        let found = beside(
            overlaps,
            || self.grids(),
            |grids| {
                Ok(Job::new(&self.devices, rows).reading(points).flat_map(|chunk| {
                    let (points, first_row) = (chunk.upload(points)?, chunk.rows().start as u32);
                    let grid = grids.get()?.as_ref().ok_or(flatcl::Error::Cancelled)?[chunk.device];
                    let pairs = grid.pairs(chunk.queue, &points, predicate, first_row)?;
                    emit(chunk, &pairs)
                })?)
            },
        );
        if matches!(built.get(), Some(None)) { Ok(None) } else { found.map(Some) }
    }
}

impl<T: Real> PointIndex<T> {
    /// `None` unless every row is a polygon, a multipolygon, empty or null.
    pub fn build(polygons: &Layer<T>) -> Result<Option<Self>> {
        let Some(grid) = polygons.grid()?.cloned() else { return Ok(None) };
        let program = Family::Grid.program::<T>(polygons.device())?;
        let (count, write) = (program.kernel("join_count")?, program.kernel("join_write")?);
        Ok(Some(Self { polygons: polygons.clone(), grid, count, write }))
    }

    pub fn bytes(&self) -> usize {
        4 * self.grid.words.len()
    }

    pub fn pairs(
        &self,
        queue: &mut Queue,
        points: &Resident<Point<T>>,
        predicate: Predicate,
        first_row: u32,
    ) -> flatcl::Result<Buffer<Pair>> {
        let (device, rows) = (self.polygons.device(), points.len());
        let (counts, lasts) = (device.buffer::<u32>(rows + 1)?, device.buffer::<u32>(rows)?);
        let arguments = [
            points.into(),
            self.polygons.shapes().into(),
            (&self.grid.words).into(),
            Argument::pod(&self.grid.frame),
            locations(predicate).into(),
            (&counts).into(),
            (&lasts).into(),
            Faults.into(),
        ];
        // SAFETY: there is a count and a last match for each point, and the grid is of these polygons.
        unsafe { queue.launch(&self.count).args(arguments.clone()).over(rows) }?;
        let total = queue.scan(&counts, 1, rows)?[0];
        if total == u32::MAX {
            return Err(flatcl::Error::TooLarge { path: "the pairs of a join".into() });
        }
        let pairs = device.buffer(total as usize)?;
        // SAFETY: as above, and each point writes the pairs that it counted.
        unsafe { queue.launch(&self.write).args(arguments).arg(first_row).arg(&pairs).over(rows) }?;
        Ok(pairs)
    }
}

/// Where a point may lie in a polygon for `predicate` to hold, as the bits of `ray.cl`.
fn locations(predicate: Predicate) -> u32 {
    const INTERIOR: u32 = 1;
    const BOUNDARY: u32 = 2;
    match predicate {
        Predicate::Intersects | Predicate::CoveredBy => INTERIOR | BOUNDARY,
        Predicate::Within => INTERIOR,
        Predicate::Touches => BOUNDARY,
        _ => 0,
    }
}
