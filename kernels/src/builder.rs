//! Fills a column of geometries.

use flatcl::Batch;
use geo_traits::GeometryTrait;

use crate::error::check_count;
use crate::flatten::{Sink, unless_empty};
use crate::shape::{Dimension, Kind};
use crate::{Geometries, Real, Result};

/// Collects geometries of any kind, and nulls, into [`Geometries`]. Z and M are left out.
///
/// ```
/// let mut builder = flatcl_geo::GeometryBuilder::new();
/// builder.push(&geo_types::Point::new(1.0, 2.0))?;
/// builder.push_null();
/// assert_eq!(builder.finish()?.len(), 2);
/// # Ok::<(), flatcl_geo::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GeometryBuilder<T = f64> {
    kinds: Vec<u8>,
    /// Where each row's parts, each part's rings and each ring's coordinates end, after a zero.
    part_ends: Vec<u32>,
    dimensions: Vec<u8>,
    ring_ends: Vec<u32>,
    coord_ends: Vec<u32>,
    coords: Vec<[T; 2]>,
}

impl<T: Real> GeometryBuilder<T> {
    /// A builder with no rows.
    pub fn new() -> Self {
        let (kinds, dimensions, coords) = Default::default();
        Self {
            kinds,
            part_ends: vec![0],
            dimensions,
            ring_ends: vec![0],
            coord_ends: vec![0],
            coords,
        }
    }

    /// The rows so far.
    pub(crate) fn row_count(&self) -> usize {
        self.kinds.len()
    }

    /// Makes room for rows of one ring each.
    pub(crate) fn reserve_rows(&mut self, rows: usize) {
        _ = [&mut self.kinds, &mut self.dimensions].map(|column| column.reserve(rows));
        _ = [&mut self.part_ends, &mut self.ring_ends, &mut self.coord_ends]
            .map(|ends| ends.reserve(rows));
    }

    #[cfg(feature = "arrow")]
    pub(crate) fn reserve_coords(&mut self, coords: usize) {
        self.coords.reserve(coords);
    }

    /// Adds a row. A point whose coordinates are both NaN is empty.
    pub fn push(&mut self, geometry: &impl GeometryTrait<T = T>) -> Result<()> {
        self.add(geometry);
        self.check_size()
    }

    /// Adds a row that has no geometry.
    pub fn push_null(&mut self) {
        self.end_row(Kind::Null);
    }

    /// The rows that were added.
    pub fn finish(self) -> Result<Geometries<T>> {
        self.check_size()?;
        Ok(self.into_batch()?)
    }

    fn check_size(&self) -> Result<()> {
        let limit = flatcl::schema::MAX_ROWS as u64;
        check_count("the number of coordinates in one column", self.coords.len(), limit)
    }

    pub(crate) fn into_batch(self) -> flatcl::Result<Geometries<T>> {
        let rows = self.kinds.len();
        let columns = vec![
            self.kinds.into(),
            self.part_ends.into(),
            self.dimensions.into(),
            self.ring_ends.into(),
            self.coord_ends.into(),
            self.coords.into(),
        ];
        Batch::from_columns(rows, columns)
    }

    pub(crate) fn add_point(&mut self, point: Option<[T; 2]>) {
        self.add_ring(unless_empty(point), false);
        self.end_part(Dimension::Point);
    }

    pub(crate) fn add_line(&mut self, coords: impl IntoIterator<Item = [T; 2]>) {
        self.add_ring(coords, false);
        self.end_part(Dimension::Line);
    }

    /// Adds a ring unless it is empty, and says whether it did.
    pub(crate) fn add_ring(
        &mut self,
        coords: impl IntoIterator<Item = [T; 2]>,
        close: bool,
    ) -> bool {
        self.add_ring_with(|all| all.extend(coords), close)
    }

    /// As `add_ring`, for the coordinates that `append` adds.
    pub(crate) fn add_ring_with(
        &mut self,
        append: impl FnOnce(&mut Vec<[T; 2]>),
        close: bool,
    ) -> bool {
        let start = self.coords.len();
        append(&mut self.coords);
        let Some(first) = self.coords.get(start).copied() else { return false };
        if close && self.coords.last() != Some(&first) {
            self.coords.push(first);
        }
        self.coord_ends.push(end(self.coords.len()));
        true
    }

    /// Makes a part of the rings since the last one, if there are any.
    pub(crate) fn end_part(&mut self, dimension: Dimension) {
        let rings = end(self.coord_ends.len() - 1);
        if self.ring_ends.last() != Some(&rings) {
            self.ring_ends.push(rings);
            self.dimensions.push(dimension as u8);
        }
    }

    pub(crate) fn part_count(&self) -> usize {
        self.dimensions.len()
    }

    /// Makes the parts from `first` on one member of a collection.
    pub(crate) fn end_member(&mut self, first: usize) {
        for tag in self.dimensions[first..].iter_mut().skip(1) {
            *tag = Dimension::of_tag(*tag).further() as u8;
        }
    }

    pub(crate) fn end_row(&mut self, kind: Kind) {
        self.kinds.push(kind as u8);
        self.part_ends.push(end(self.dimensions.len()));
    }
}

impl<T: Real> Sink<T> for GeometryBuilder<T> {
    fn ring(&mut self, len: usize, vertex: impl Fn(usize) -> [T; 2], closing: Option<[T; 2]>) {
        self.add_ring((0..len).map(vertex).chain(closing), false);
    }

    fn part(&mut self, dimension: Dimension) {
        self.end_part(dimension);
    }

    fn row(&mut self, kind: Kind) {
        self.end_row(kind);
    }
}

/// An offset that is too large stays too large, so that the batch refuses it.
fn end(len: usize) -> u32 {
    len.try_into().unwrap_or(u32::MAX)
}

impl<T: Real> Default for GeometryBuilder<T> {
    fn default() -> Self {
        Self::new()
    }
}
