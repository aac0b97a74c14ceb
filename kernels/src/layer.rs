use std::sync::{Arc, OnceLock};

use flatcl::{Device, Resident};
use geo_types::{Geometry, Point};

use crate::grid::Grid;
use crate::tree::Segments;
use crate::unflatten::geometry_at;
use crate::{Geometries, Input, Real, Result, Shape};

/// A column of geometries that stays on a device. Clones share it.
///
/// Every operation is a method of it. A null row gives NaN, `false`, 0, `None` or a null geometry.
#[derive(Clone, Debug)]
pub struct Layer<T: Real = f64>(Arc<Shared<T>>);

#[derive(Debug)]
struct Shared<T: Real> {
    shapes: Resident<Shape<T>>,
    segments: OnceLock<Segments<T>>,
    lon_lat_checked: OnceLock<()>,
    grid: OnceLock<Option<Arc<Grid<T>>>>,
    bare_points: OnceLock<Option<Resident<Point<T>>>>,
}

impl<T: Real> Layer<T> {
    /// Flattens `geometries` into the device's memory.
    pub fn upload(device: &Device, geometries: &(impl Input<Real = T> + ?Sized)) -> Result<Self> {
        Ok(Self::new(device.upload(&geometries.shapes())?))
    }

    /// The commands that fill `shapes` have finished, and its rows are laid out as [`Shape`] says.
    pub(crate) fn new(shapes: Resident<Shape<T>>) -> Self {
        Self(Arc::new(Shared {
            shapes,
            segments: OnceLock::new(),
            lon_lat_checked: OnceLock::new(),
            grid: OnceLock::new(),
            bare_points: OnceLock::new(),
        }))
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.shapes().len()
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        self.shapes().device()
    }

    /// Its rows, for kernels of your own.
    pub fn shapes(&self) -> &Resident<Shape<T>> {
        &self.0.shapes
    }

    /// Downloads the rows as `geo` values, with `None` for a null. An empty point comes back as an
    /// empty multipoint, and a collection inside another as its members.
    pub fn to_geo(&self) -> Result<Vec<Option<Geometry<T>>>> {
        Ok(self.shapes().to_vec_with(geometry_at)?)
    }

    /// Downloads the rows as columns.
    pub fn to_geometries(&self) -> Result<Geometries<T>> {
        Ok(self.shapes().to_batch()?)
    }

    /// Whether its sizes are those of rows that each have one point or none.
    pub(crate) fn may_be_points(&self) -> bool {
        let sizes = self.sizes();
        sizes.vertices == sizes.parts && sizes.parts <= sizes.rows
    }

    /// The grid over its rows, which is built once, if they are polygons.
    pub(crate) fn grid(&self) -> Result<Option<&Arc<Grid<T>>>> {
        built_once(&self.0.grid, || Ok(Grid::build(self.shapes())?.map(Arc::new)))
            .map(Option::as_ref)
    }

    /// Set once it has passed [`check_lon_lat`](Self::check_lon_lat).
    pub(crate) fn lon_lat_checked(&self) -> &OnceLock<()> {
        &self.0.lon_lat_checked
    }

    /// Its rows in the form that a grid is searched with, if they are all points.
    pub(crate) fn as_points(&self) -> &OnceLock<Option<Resident<Point<T>>>> {
        &self.0.bare_points
    }

    /// The tree over its segments, if anything has needed it.
    pub(crate) fn built_segments(&self) -> Option<&Segments<T>> {
        self.0.segments.get()
    }

    /// The tree over its segments, which is built once.
    pub(crate) fn segments(&self) -> Result<&Segments<T>> {
        built_once(&self.0.segments, || Segments::build(self.shapes()))
    }
}

/// Threads that ask at once may each build it, but none waits for another, and an error is not kept.
pub(crate) fn built_once<V>(cell: &OnceLock<V>, build: impl FnOnce() -> Result<V>) -> Result<&V> {
    match cell.get() {
        Some(value) => Ok(value),
        None => build().map(|value| cell.get_or_init(|| value)),
    }
}
