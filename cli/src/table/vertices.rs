//! Takes the x and y out of a column and puts others in their place. Z, M and nesting stay as they are.

use std::sync::Arc;

use anyhow::Result;
use arrow_array::{Array, BinaryArray, ListArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::Field;
use flatcl_geo::arrow::GeoArray;
use flatcl_geo::wkb::{Coords, Visitor, walk};

use super::geometry::point_array;
use super::{Chunk, GeometryColumn, xy};
use crate::crs::Reprojection;

/// Every vertex of a column. An empty point has none.
pub struct Vertices {
    pub xy: Vec<[f64; 2]>,
    /// For each vertex, its row in a column of points, or its first byte in one of WKB.
    places: Vec<u32>,
    column: GeometryColumn,
}

impl Visitor for Vertices {
    fn coords(&mut self, coords: Coords<'_>) {
        let GeometryColumn::Wkb(rows) = &self.column else { return };
        let start = coords.bytes.as_ptr().addr() - rows.values().as_ptr().addr();
        for (vertex, place) in coords.xy().zip((start..).step_by(coords.header.stride())) {
            if coords.header.code() != 1 || !is_empty(vertex) {
                self.xy.push(vertex);
                self.places.push(place as u32);
            }
        }
    }
}

fn is_empty(point: [f64; 2]) -> bool {
    point.iter().all(|number| number.is_nan())
}

impl Vertices {
    pub fn of(chunk: &Chunk) -> Result<Vertices> {
        if let GeometryColumn::Points(points) = &chunk.geometry {
            let present =
                |&(point, row): &(_, u32)| points.is_valid(row as usize) && !is_empty(point);
            let (xy, places) = xy(points).iter().copied().zip(0..).filter(present).unzip();
            return Ok(Vertices { xy, places, column: chunk.geometry.clone() });
        }
        let (rows, _) = chunk.geometry.standard_wkb(&chunk.origin)?;
        let column = GeometryColumn::Wkb(rows.clone());
        let most = (rows.offsets()[rows.len()] - rows.offsets()[0]) as usize / 16;
        let mut vertices =
            Vertices { xy: Vec::with_capacity(most), places: Vec::with_capacity(most), column };
        rows.iter().flatten().try_for_each(|bytes| walk(bytes, &mut vertices).map(drop))?;
        Ok(vertices)
    }

    /// The row that a vertex is in.
    pub fn row(&self, vertex: usize) -> usize {
        let place = self.places[vertex] as usize;
        let GeometryColumn::Wkb(rows) = &self.column else { return place };
        rows.offsets().partition_point(|&start| start as usize <= place) - 1
    }

    /// The vertices in order, `per_row` to a line.
    pub fn as_lines(&self, per_row: usize) -> flatcl_geo::Result<GeoArray> {
        let points = Arc::new(point_array(self.xy.clone(), None));
        let offsets = OffsetBuffer::from_lengths(self.xy.chunks(per_row).map(<[_]>::len));
        let field = Arc::new(Field::new("vertices", points.data_type().clone(), true));
        GeoArray::new("linestring", [Arc::new(ListArray::new(field, offsets, points, None)) as _])
    }

    /// Moves them on the host. They are those of `chunk`.
    pub fn reproject(&mut self, reprojection: &Reprojection, chunk: &Chunk) -> Result<()> {
        let moved = reprojection.apply(&mut self.xy);
        moved.map_err(|(vertex, cause)| cause.context(chunk.place(self.row(vertex))))
    }

    pub fn put_back(self) -> GeometryColumn {
        let (moved, nulls) = (self.xy.into_iter().zip(self.places), self.column.nulls().cloned());
        let GeometryColumn::Wkb(rows) = &self.column else {
            let mut points = vec![[f64::NAN; 2]; self.column.len()];
            moved.for_each(|(point, row)| points[row as usize] = point);
            return GeometryColumn::points(points, nulls);
        };
        // The column may be a slice of a far larger one.
        let (first, last) = (rows.offsets()[0] as usize, rows.offsets()[rows.len()] as usize);
        let mut bytes = rows.values()[first..last].to_vec();
        for (vertex, place) in moved {
            bytes[place as usize - first..][..16]
                .copy_from_slice(vertex.map(f64::to_le_bytes).as_flattened());
        }
        let offsets = OffsetBuffer::from_lengths(rows.offsets().lengths());
        GeometryColumn::Wkb(BinaryArray::new(offsets, bytes.into(), nulls))
    }
}
