//! Separates the geometry from the attributes in record batches, whichever way it is encoded.

use anyhow::{Context, Result};
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, ArrayRef, BinaryViewArray, Float64Array, RecordBatch};
use arrow_buffer::NullBuffer;
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use flatcl_geo::arrow::GeoArray;
use flatcl_geo::wkb;
use serde_json::Value;

use super::locate::{self, Location};
use super::{Plan, Request, Source};
use crate::crs::{Crs, lonlat};
use crate::figure::Figure;
use crate::table::{self, Chunk, GeometryColumn, WkbBuilder};

/// A column that the file's metadata declares to be geometry.
#[derive(Clone)]
pub struct Declared {
    pub name: String,
    /// Such as `WKB` or `multipolygon`.
    pub encoding: String,
    pub crs: Option<Crs>,
}

/// Where the geometry and the wanted attributes are in a file's batches.
#[derive(Clone)]
pub struct Layout {
    location: Location,
    encoding: String,
    check_degrees: bool,
    attributes: Vec<usize>,
    schema: SchemaRef,
    available: Vec<String>,
    crs: Option<Crs>,
}

impl Layout {
    /// `geo` is the file's GeoParquet metadata, and `typed` its columns of Parquet's geometry type.
    pub fn new(
        schema: &Schema,
        geo: Option<&str>,
        typed: Vec<Declared>,
        request: &Request,
    ) -> Result<Layout> {
        let geo: Value =
            serde_json::from_str(geo.unwrap_or("{}")).context("the `geo` metadata is not JSON")?;
        let names = table::names(schema);
        let mut declared = in_geoparquet(&geo);
        declared.extend(typed);
        declared.extend(schema.fields().iter().filter_map(|field| in_extension(field)));
        declared.retain(|column| names.contains(&column.name));
        let options = &request.options;
        let location =
            match declared.first().and_then(|column| table::position(&names, &column.name)) {
                Some(place) if options.geometry.is_none() && options.xy.is_none() => {
                    Location::Column(place)
                }
                _ => locate::geometry(&names, &[], options)?
                    .ok_or_else(|| locate::not_found(&names, options))?,
            };
        let (mut encoding, mut crs, mut hidden) = (String::new(), location.crs(), Vec::new());
        if let Location::Column(place) = location {
            if let Some(column) = declared.iter().find(|column| column.name == names[place]) {
                (encoding, crs) = (column.encoding.clone(), column.crs.clone());
            }
            // A covering column is an index of the geometry, and goes stale when that changes.
            let covering = geo["columns"][&names[place]]["covering"]["bbox"]["xmin"][0].as_str();
            hidden = [Some(names[place].as_str()), covering].into_iter().flatten().collect();
        }
        let shown = |place: &usize| !hidden.contains(&names[*place].as_str());
        let attributes: Vec<_> = request.select(&names).into_iter().filter(shown).collect();
        // Other geometry columns pass through as attributes, each with its own CRS.
        let attribute = |&place: &usize| {
            let field = schema.field(place).clone();
            match declared.iter().find(|column| column.name == names[place]) {
                Some(Declared { encoding, crs, .. }) if encoding.eq_ignore_ascii_case("wkb") => {
                    table::as_wkb(field, &crs.as_ref().map_or(Value::Null, Crs::json))
                }
                _ => field,
            }
        };
        Ok(Layout {
            location,
            encoding,
            check_degrees: location.is_geographic(options),
            schema: table::schema(attributes.iter().map(attribute)),
            attributes,
            available: (0..names.len()).filter(shown).map(|place| names[place].clone()).collect(),
            crs,
        })
    }

    /// The place of the geometry, unless that is two columns of coordinates.
    pub fn geometry_column(&self) -> Option<usize> {
        if let Location::Column(place) = self.location { Some(place) } else { None }
    }

    /// The file's columns that must be read, in order.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = self.attributes.clone();
        match self.location {
            Location::Column(place) => columns.push(place),
            Location::Xy { x, y, .. } => columns.extend([x, y]),
        }
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    pub fn source(&self, rows: Option<u64>, plan: Plan) -> Source {
        Source {
            schema: self.schema.clone(),
            available: self.available.clone(),
            crs: self.crs.clone(),
            rows,
            plan,
        }
    }

    /// `batch` has the [`Layout::columns`] only.
    pub fn chunk(&self, batch: &RecordBatch, first_row: u64) -> Result<Chunk> {
        let read = self.columns();
        let column = |place: usize| batch.column(read.partition_point(|&other| other < place));
        let attributes = self.attributes.iter().map(|&place| column(place).clone()).collect();
        let at = |row: usize| format!("row {}", first_row + row as u64);
        let geometry = match self.location {
            Location::Column(place) => geometry(column(place), &self.encoding, &at)?,
            Location::Xy { x, y, .. } => {
                let (x, y) = (numbers(column(x))?, numbers(column(y))?);
                let nulls = NullBuffer::union(x.nulls(), y.nulls());
                let points: Vec<_> =
                    x.values().iter().zip(y.values()).map(|(&x, &y)| [x, y]).collect();
                for (row, &[lon, lat]) in points.iter().enumerate() {
                    if self.check_degrees && nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row))
                    {
                        lonlat::check_latitude(lon, lat).with_context(|| at(row))?;
                    }
                }
                GeometryColumn::points(points, nulls)
            }
        };
        Ok(Chunk::new(
            table::batch(&self.schema, attributes, batch.num_rows())?,
            geometry,
            first_row,
        ))
    }
}

/// The primary column comes first. A missing `crs` means WGS 84; a null one means unknown.
fn in_geoparquet(geo: &Value) -> Vec<Declared> {
    let columns = geo["columns"].as_object().into_iter().flatten();
    let mut declared: Vec<_> = columns
        .map(|(name, column)| Declared {
            name: name.clone(),
            encoding: column["encoding"].as_str().unwrap_or_default().to_owned(),
            crs: column.get("crs").map_or_else(|| Some(Crs::wgs84()), Crs::from_json),
        })
        .collect();
    declared.sort_by_key(|column| geo["primary_column"] != column.name);
    declared
}

fn in_extension(field: &Field) -> Option<Declared> {
    let extension = field.extension_type_name()?;
    let encoding = extension.strip_prefix("geoarrow.").or(extension.strip_prefix("ogc."))?;
    let metadata: Value =
        serde_json::from_str(field.extension_type_metadata().unwrap_or("")).unwrap_or_default();
    (encoding != "box").then(|| Declared {
        name: field.name().clone(),
        encoding: encoding.to_owned(),
        crs: Crs::from_json(&metadata["crs"]),
    })
}

fn numbers(column: &dyn Array) -> Result<Float64Array> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    Ok(cast_with_options(column, &DataType::Float64, &strict)?
        .as_primitive::<Float64Type>()
        .clone())
}

fn geometry(
    column: &ArrayRef,
    encoding: &str,
    at: &dyn Fn(usize) -> String,
) -> Result<GeometryColumn> {
    let native =
        || GeoArray::new(encoding, [column.clone()]).context("its geometry cannot be read");
    Ok(GeometryColumn::Wkb(match column.data_type() {
        DataType::Dictionary(_, values) => return geometry(&cast(column, values)?, encoding, at),
        DataType::BinaryView => match plain_points(column.as_binary_view()) {
            Some(points) => return Ok(GeometryColumn::points(points, None)),
            None => cast(column, &DataType::Binary)?.as_binary().clone(),
        },
        text if text.is_string() => {
            let mut rows = WkbBuilder::default();
            for (row, text) in cast(column, &DataType::Utf8)?.as_string::<i32>().iter().enumerate()
            {
                let figure =
                    text.filter(|text| !text.is_empty()).map(Figure::from_text).transpose();
                rows.push(figure.with_context(|| at(row))?.as_ref())?;
            }
            rows.finish()
        }
        plain if !plain.is_nested() && !plain.is_numeric() => {
            cast(column, &DataType::Binary)?.as_binary().clone()
        }
        other => {
            let (native, is_flat) = (native()?, has_two_axes(other));
            match if is_flat { native.to_points()? } else { None } {
                Some(points) => return Ok(GeometryColumn::points(points, column.nulls().cloned())),
                None => native.to_wkb()?,
            }
        }
    }))
}

/// The rows' coordinates, if each row is a point that can be written again from those alone.
fn plain_points(rows: &BinaryViewArray) -> Option<Vec<[f64; 2]>> {
    let mut points = Vec::with_capacity(rows.len());
    for row in rows {
        points.push(wkb::plain_point(row?)?);
    }
    Some(points)
}

fn has_two_axes(points: &DataType) -> bool {
    match points {
        DataType::Struct(axes) => axes.len() == 2,
        other => matches!(other, DataType::FixedSizeList(_, 2)),
    }
}
