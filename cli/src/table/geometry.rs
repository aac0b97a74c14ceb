//! A chunk's geometry, kept as the file had it until a command or a writer needs it.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, BinaryArray, FixedSizeListArray, Float64Array, UInt32Array};
use arrow_buffer::{NullBuffer, NullBufferBuilder, OffsetBuffer};
use arrow_schema::{DataType, Field};
use flatcl_geo::arrow::GeoArray;
use serde_json::{Value, json};

use super::Origin;
use crate::figure::{Dims, Figure};

#[derive(Clone)]
pub enum GeometryColumn {
    Wkb(BinaryArray),
    /// 2-D points, interleaved as a device reads them. An empty one is NaN, NaN.
    Points(FixedSizeListArray),
    /// The rows have no geometry.
    Absent,
}

/// The coordinates of [`GeometryColumn::Points`]. Those of a null may be anything.
pub fn xy(points: &FixedSizeListArray) -> &[[f64; 2]] {
    points.values().as_primitive::<Float64Type>().values().as_chunks().0
}

pub fn point_array(xy: Vec<[f64; 2]>, nulls: Option<NullBuffer>) -> FixedSizeListArray {
    let field = Arc::new(Field::new("xy", DataType::Float64, true));
    FixedSizeListArray::new(field, 2, Arc::new(Float64Array::from(xy.into_flattened())), nulls)
}

/// Columns, one after another, as the geometry library takes them.
pub fn shapes<'a>(
    columns: impl IntoIterator<Item = &'a GeometryColumn>,
) -> flatcl_geo::Result<GeoArray> {
    GeoArray::new("point", columns.into_iter().filter_map(GeometryColumn::array))
}

impl GeometryColumn {
    pub fn points(xy: Vec<[f64; 2]>, nulls: Option<NullBuffer>) -> GeometryColumn {
        Self::Points(point_array(xy, nulls))
    }

    fn array(&self) -> Option<ArrayRef> {
        match self {
            Self::Wkb(rows) => Some(Arc::new(rows.clone())),
            Self::Points(points) => Some(Arc::new(points.clone())),
            Self::Absent => None,
        }
    }

    /// A column of the same encoding, from what `change` makes of this one's array.
    fn with_array(&self, change: impl FnOnce(ArrayRef) -> Result<ArrayRef>) -> Result<Self> {
        Ok(match (self, self.array().map(change).transpose()?) {
            (_, None) => Self::Absent,
            (Self::Wkb(_), Some(array)) => Self::Wkb(array.as_binary().clone()),
            (_, Some(array)) => Self::Points(array.as_fixed_size_list().clone()),
        })
    }

    pub fn shapes(&self) -> flatcl_geo::Result<GeoArray> {
        shapes([self])
    }

    /// The same rows as bare points, which is quicker to join, or as they are if one is not a point.
    pub fn as_points_if_possible(&self) -> flatcl_geo::Result<GeometryColumn> {
        let points = if let Self::Wkb(_) = self { self.shapes()?.to_points()? } else { None };
        Ok(points.map_or_else(|| self.clone(), |xy| Self::points(xy, self.nulls().cloned())))
    }

    pub fn nulls(&self) -> Option<&NullBuffer> {
        match self {
            Self::Wkb(rows) => rows.nulls(),
            Self::Points(points) => points.nulls(),
            Self::Absent => None,
        }
    }

    pub fn is_null(&self, row: usize) -> bool {
        self.nulls().is_some_and(|nulls| nulls.is_null(row))
    }

    /// One row, or `None` for a null.
    pub fn figure(&self, row: usize) -> Result<Option<Figure>> {
        Ok(match self {
            Self::Wkb(rows) if rows.is_valid(row) => Some(Figure::from_wkb(rows.value(row))?),
            Self::Points(points) if points.is_valid(row) => {
                let [x, y] = xy(points)[row];
                Some(Figure::point(Dims::default(), [x, y, 0.0, 0.0]))
            }
            _ => None,
        })
    }

    pub fn len(&self) -> usize {
        self.array().map_or(0, |array| array.len())
    }

    /// The memory that it holds on to.
    pub fn bytes(&self) -> usize {
        self.array().map_or(0, |array| array.get_buffer_memory_size())
    }

    /// Visits every row that is not null.
    pub fn try_each(
        &self,
        origin: &Origin,
        mut visit: impl FnMut(usize, Figure) -> Result<()>,
    ) -> Result<()> {
        (0..self.len()).try_for_each(|row| {
            let visited = self
                .figure(row)
                .and_then(|found| found.map_or(Ok(()), |figure| visit(row, figure)));
            visited.with_context(|| origin.row(row))
        })
    }

    pub fn take(&self, rows: &UInt32Array) -> Result<GeometryColumn> {
        self.with_array(|all| Ok(arrow_select::take::take(&all, rows, None)?))
    }

    pub fn slice(&self, first: usize, rows: usize) -> Result<GeometryColumn> {
        self.with_array(|all| Ok(all.slice(first, rows)))
    }
}

pub struct WkbBuilder {
    bytes: Vec<u8>,
    offsets: Vec<i32>,
    nulls: NullBufferBuilder,
}

impl Default for WkbBuilder {
    fn default() -> Self {
        WkbBuilder { bytes: Vec::new(), offsets: vec![0], nulls: NullBufferBuilder::new(0) }
    }
}

impl WkbBuilder {
    pub fn with_capacity(bytes: usize) -> Self {
        WkbBuilder { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    pub fn push(&mut self, figure: Option<&Figure>) -> Result<()> {
        if let Some(figure) = figure {
            figure.write_wkb(&mut self.bytes);
        }
        self.end_row(figure.is_some())
    }

    pub fn push_wkb(&mut self, wkb: Option<&[u8]>) -> Result<()> {
        self.bytes.extend_from_slice(wkb.unwrap_or_default());
        self.end_row(wkb.is_some())
    }

    fn end_row(&mut self, present: bool) -> Result<()> {
        ensure!(self.bytes.len() <= i32::MAX as usize, "the geometry is larger than 2 GiB");
        self.offsets.push(self.bytes.len() as i32);
        self.nulls.append(present);
        Ok(())
    }

    pub fn finish(mut self) -> BinaryArray {
        BinaryArray::new(
            OffsetBuffer::new(self.offsets.into()),
            self.bytes.into(),
            self.nulls.finish(),
        )
    }
}

/// Marks a column as GeoArrow WKB. `crs` is null if there is none.
pub fn as_wkb(field: Field, crs: &Value) -> Field {
    let about = if crs.is_null() { json!({}) } else { json!({ "crs": crs }) };
    field.with_metadata(HashMap::from([
        ("ARROW:extension:name".into(), "geoarrow.wkb".into()),
        ("ARROW:extension:metadata".into(), about.to_string()),
    ]))
}
