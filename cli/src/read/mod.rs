//! Opens files, folders and standard input as one stream of rows.

mod arrow;
mod arrow_sizes;
mod dbf;
mod delimited;
mod files;
mod flatgeobuf;
mod geoarrow;
mod geojson;
mod geopackage;
mod locate;
mod parquet;
mod records;
mod shapefile;

pub use self::flatgeobuf::feature_figure as flatgeobuf_figure;
pub use files::extension;
pub use geopackage::layers;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arrow_array::{RecordBatch, new_null_array};
use arrow_schema::{DataType, Field, SchemaRef};

use crate::crs::Crs;
use crate::options::ReadOptions;
use crate::pipeline::{self, Job, Start};
use crate::table::{self, Chunk};

/// A chunk ends at whichever of these it reaches first.
const CHUNK_ROWS: usize = 1 << 18;
const CHUNK_BYTES: usize = 4 << 20;

/// What a command wants from an input.
#[derive(Clone)]
pub struct Request {
    pub options: ReadOptions,
    /// The attributes to read, or `None` for all.
    pub columns: Option<Vec<String>>,
    /// Attributes that must be numbers.
    pub numbers: Vec<String>,
}

impl Request {
    fn wants(&self, name: &str) -> bool {
        self.columns.as_ref().is_none_or(|columns| table::position(columns, name).is_some())
    }

    fn wants_attributes(&self) -> bool {
        self.columns.as_ref().is_none_or(|columns| !columns.is_empty())
    }

    /// The places of the wanted ones among `names`.
    fn select(&self, names: &[String]) -> Vec<usize> {
        (0..names.len()).filter(|&place| self.wants(&names[place])).collect()
    }
}

type Plan = Box<dyn FnOnce(Start<Chunk>) -> Result<()> + Send>;

/// One file whose header has been read. It holds no handle, so a folder may have thousands.
struct Source {
    /// The wanted attributes.
    schema: SchemaRef,
    /// Every attribute, wanted or not.
    available: Vec<String>,
    crs: Option<Crs>,
    rows: Option<u64>,
    plan: Plan,
}

/// One or more files, read as one table.
pub struct Input {
    pub name: String,
    pub schema: SchemaRef,
    pub available: Vec<String>,
    pub crs: Option<Crs>,
    pub rows: Option<u64>,
    plans: Vec<(Arc<str>, Plan)>,
}

impl Input {
    pub fn open(paths: &[PathBuf], request: &Request) -> Result<Input> {
        let files = files::find(paths, request.options.layer.as_deref())?;
        let name = match paths {
            [only] => files::label(only),
            _ => format!("{} files", files.len()),
        };
        let (mut fields, mut available) = (Vec::new(), Vec::new());
        let (mut crs, mut rows, mut plans) = (None, Some(0u64), Vec::new());
        for file in &files {
            let source =
                pipeline::guarded(|| file.open(request)).with_context(|| file.label.clone())?;
            let own = request.options.crs.clone().or(source.crs);
            check_same_crs(
                (&files[0].label, crs.get_or_insert_with(|| own.clone())),
                (&file.label, &own),
            )?;
            let schema = distinct_names(&source.schema);
            schema
                .fields()
                .iter()
                .try_for_each(|field| merge(&mut fields, field))
                .with_context(|| file.label.clone())?;
            let new: Vec<_> =
                source.available.into_iter().filter(|name| !available.contains(name)).collect();
            available.extend(new);
            rows = rows.zip(source.rows).and_then(|(before, more)| before.checked_add(more));
            plans.push((Arc::from(file.label.as_str()), source.plan));
        }
        for field in fields.iter_mut().filter(|field| field.data_type().is_null()) {
            let as_number = table::position(&request.numbers, field.name()).is_some();
            field.set_data_type(if as_number { DataType::Float64 } else { DataType::Utf8 });
        }
        Ok(Input {
            name,
            schema: table::schema(fields),
            available,
            crs: crs.flatten(),
            rows,
            plans,
        })
    }

    /// The name without its folders, for a map that others will see.
    pub fn short_name(&self) -> String {
        let path = std::path::Path::new(&self.name);
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    /// Starts reading. `decode` runs on the reading threads; its results come in row order. No chunk
    /// is empty.
    pub fn stream<T, F>(self, decode: F) -> impl Iterator<Item = Result<T>>
    where
        T: Send + 'static,
        F: Fn(Chunk) -> Result<T> + Send + Sync + 'static,
    {
        let (schema, plans, decode) = (self.schema, self.plans, Arc::new(decode));
        pipeline::ordered(move |start| {
            plans.into_iter().try_for_each(|(file, plan)| {
                let mut start_decoding = |job: Job<Chunk>| {
                    let (file, schema, decode) = (file.clone(), schema.clone(), decode.clone());
                    start(Box::new(move |emit| {
                        let mut finish = |mut chunk: Chunk| {
                            if chunk.len() == 0 {
                                return Ok(());
                            }
                            chunk.origin.file = file.clone();
                            chunk.attributes = conform(&chunk.attributes, &schema)?;
                            emit(decode(chunk)?)
                        };
                        pipeline::guarded(|| job(&mut finish)).with_context(|| file.to_string())
                    }))
                };
                pipeline::guarded(|| plan(&mut start_decoding)).with_context(|| file.to_string())
            })
        })
    }
}

/// Fails if one of `wanted` is not among the `available` attributes of `owner`.
pub fn check_columns(wanted: &[String], available: &[String], owner: &str) -> Result<()> {
    match wanted.iter().find(|name| table::position(available, name).is_none()) {
        Some(name) => bail!(
            "there is no column `{name}` in {owner}; the columns are: {}",
            available.join(", ")
        ),
        None => Ok(()),
    }
}

fn check_same_crs(first: (&str, &Option<Crs>), next: (&str, &Option<Crs>)) -> Result<()> {
    let same = match (first.1, next.1) {
        (Some(a), Some(b)) => a.same_as(b),
        (a, b) => a.is_none() && b.is_none(),
    };
    let name = |crs: &Option<Crs>| crs.as_ref().map_or("no CRS".to_owned(), Crs::to_string);
    ensure!(
        same,
        "{} has {} but {} has {}; files that are read as one input must share a CRS",
        first.0,
        name(first.1),
        next.0,
        name(next.1)
    );
    Ok(())
}

/// Numbers the later columns of a file that repeats a name.
fn distinct_names(schema: &SchemaRef) -> SchemaRef {
    let mut seen = std::collections::HashSet::new();
    table::schema(schema.fields().iter().map(|field| {
        let name = table::free_name(field.name(), "_2", |name| seen.contains(name));
        seen.insert(name.clone());
        Field::clone(field).with_name(name)
    }))
}

/// Adds a column, or widens the one with its name until it holds both types.
fn merge(fields: &mut Vec<Field>, field: &Field) -> Result<()> {
    let Some(known) = fields.iter_mut().find(|known| known.name() == field.name()) else {
        fields.push(field.clone());
        return Ok(());
    };
    let wider = match (known.data_type(), field.data_type()) {
        (a, b) if a == b || b.is_null() => return Ok(()),
        (DataType::Null, b) => b.clone(),
        (a, b) if a.is_integer() && b.is_integer() => DataType::Int64,
        (a, b) if a.is_numeric() && b.is_numeric() => DataType::Float64,
        (a, b) if !a.is_nested() && !b.is_nested() => DataType::Utf8,
        (a, b) => bail!("column `{}` is {b} here but {a} in an earlier file", field.name()),
    };
    *known = Field::new(field.name(), wider, true);
    Ok(())
}

/// One file's rows with the columns of the whole input.
fn conform(rows: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch> {
    if rows.schema_ref() == schema {
        return Ok(rows.clone());
    }
    let own = distinct_names(rows.schema_ref());
    let strict = arrow_cast::CastOptions { safe: false, ..Default::default() };
    let columns = schema.fields().iter().map(|field| match own.column_with_name(field.name()) {
        Some((place, _)) => {
            arrow_cast::cast_with_options(rows.column(place), field.data_type(), &strict)
        }
        None => Ok(new_null_array(field.data_type(), rows.num_rows())),
    });
    table::batch(schema, columns.collect::<Result<_, _>>()?, rows.num_rows())
}
