//! The rows that flow from readers through commands to writers.

mod cells;
mod census;
mod geometry;
mod vertices;

pub use cells::{Cell, RowsBuilder, json_field, moment_type};
pub use census::Census;
pub use geometry::{GeometryColumn, WkbBuilder, as_wkb, shapes, xy};
pub use vertices::Vertices;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions, UInt32Array};
use arrow_schema::{Field, FieldRef, Schema, SchemaRef};

/// Some consecutive rows of an input or of a result.
#[derive(Clone)]
pub struct Chunk {
    pub attributes: RecordBatch,
    pub geometry: GeometryColumn,
    pub origin: Origin,
}

impl Chunk {
    /// A chunk at `first_row` of its file. The file's name is filled in by whoever opened it.
    pub fn new(attributes: RecordBatch, geometry: GeometryColumn, first_row: u64) -> Chunk {
        Chunk {
            attributes,
            geometry,
            origin: Origin { file: Arc::from(""), first_row, picked: None },
        }
    }

    pub fn len(&self) -> usize {
        self.attributes.num_rows()
    }

    /// The memory that it holds on to.
    pub fn bytes(&self) -> usize {
        self.attributes.get_array_memory_size() + self.geometry.bytes()
    }

    /// Removes its first `rows` rows, which are consecutive in their file, and gives them.
    pub fn split_off_first(&mut self, rows: usize) -> Result<Chunk> {
        let slice = |first: usize, rows: usize| -> Result<Chunk> {
            Ok(Chunk {
                attributes: self.attributes.slice(first, rows),
                geometry: self.geometry.slice(first, rows)?,
                origin: Origin {
                    first_row: self.origin.first_row + first as u64,
                    ..self.origin.clone()
                },
            })
        };
        let (first, rest) = (slice(0, rows)?, slice(rows, self.len() - rows)?);
        *self = rest;
        Ok(first)
    }

    /// The same rows, with more columns after their own.
    pub fn with_columns(self, schema: &SchemaRef, added: Vec<ArrayRef>) -> Result<Chunk> {
        let columns = [self.attributes.columns(), &added].concat();
        Ok(Chunk { attributes: batch(schema, columns, self.len())?, ..self })
    }

    /// Names a row with its file.
    pub fn place(&self, row: usize) -> String {
        format!("{}: {}", self.origin.file, self.origin.row(row))
    }
}

/// Where a chunk comes from, for error messages.
#[derive(Clone)]
pub struct Origin {
    pub file: Arc<str>,
    first_row: u64,
    /// The rows, counted from `first_row`, where they are not consecutive.
    picked: Option<UInt32Array>,
}

impl Origin {
    /// Names a row of the chunk, without its file.
    pub fn row(&self, row: usize) -> String {
        let row = self.picked.as_ref().map_or(row as u64, |picked| picked.value(row).into());
        format!("row {}", self.first_row + row)
    }

    /// The origin of some of a chunk's rows.
    pub fn picking(&self, rows: &UInt32Array) -> Origin {
        Origin { picked: Some(rows.clone()), ..self.clone() }
    }

    /// Makes the row in a library error count from the start of the file.
    pub fn count_rows(&self, error: flatcl_geo::Error) -> anyhow::Error {
        let error = error.offset_rows(self.first_row);
        match error.planar_remedy() {
            Some(remedy) => anyhow!("{error}; `--planar` {remedy}"),
            None => error.into(),
        }
    }

    /// Gives a library error about a row of this chunk its file, and its row there.
    pub fn blame(&self, error: flatcl_geo::Error) -> anyhow::Error {
        match error.row() {
            Some(_) => self.count_rows(error).context(self.file.clone()),
            None => error.into(),
        }
    }
}

/// A record batch that has `rows` rows even if it has no columns.
pub fn batch(schema: &SchemaRef, columns: Vec<ArrayRef>, rows: usize) -> Result<RecordBatch> {
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    Ok(RecordBatch::try_new_with_options(schema.clone(), columns, &options)?)
}

pub fn schema(fields: impl IntoIterator<Item = Field>) -> SchemaRef {
    Arc::new(Schema::new(
        fields.into_iter().map(|field| field.with_nullable(true)).collect::<Vec<_>>(),
    ))
}

/// `name`, with `suffix` added until it is not `taken`.
pub fn free_name(name: &str, suffix: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while taken(&name) {
        name.push_str(suffix);
    }
    name
}

/// `fields`, with `suffix` added to each name that one of `others` has.
pub fn renamed(fields: &[FieldRef], others: &[Field], suffix: &str) -> Vec<Field> {
    let in_others = |name: &str| others.iter().any(|other| other.name() == name);
    let rename = |field: &FieldRef| {
        let taken = |name: &str| {
            in_others(name) || (name != field.name() && fields.iter().any(|own| own.name() == name))
        };
        Field::clone(field).with_name(free_name(field.name(), suffix, taken))
    };
    fields.iter().map(rename).collect()
}

/// An input's columns followed by results. Results keep their names.
pub fn with_results(attributes: &Schema, results: Vec<Field>) -> SchemaRef {
    schema(renamed(attributes.fields(), &results, "_input").into_iter().chain(results))
}

/// The column called `name`, in that letter case if there is one.
pub fn position(names: &[impl AsRef<str>], name: &str) -> Option<usize> {
    let exact = names.iter().position(|known| known.as_ref() == name);
    exact.or_else(|| names.iter().position(|known| known.as_ref().eq_ignore_ascii_case(name)))
}

pub fn names(schema: &Schema) -> Vec<String> {
    schema.fields().iter().map(|field| field.name().clone()).collect()
}
