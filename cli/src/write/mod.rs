//! Writes a result on a thread of its own, to standard output or to a file that appears whole.

mod arrow;
mod csv;
mod flatgeobuf;
mod geojson;
mod geopackage;
mod row_groups;
mod values;

pub use geopackage::quoted_identifier;
pub use values::Values;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, bail, ensure};
use arrow_schema::SchemaRef;
use rayon::prelude::*;

use crate::crs::Crs;
use crate::figure::Figure;
use crate::options::{Usage, WriteOptions};
use crate::report::Report;
use crate::table::{self, Chunk};
use crate::{map, scratch};

/// Starts a file at a path.
type Create = fn(&Path, Contents) -> Result<Box<dyn Writer>>;

/// Extensions, their writer, and whether the format can hold a table without geometry.
const FORMATS: [(&[&str], Create, bool); 11] = [
    (&["parquet", "geoparquet"], arrow::parquet, true),
    (&["arrow", "feather"], arrow::file, true),
    (&["arrows"], arrow::stream, true),
    (&["geojson", "json"], geojson::collection, false),
    (&["geojsonl", "ndjson", "jsonl"], geojson::lines, false),
    (&["gpkg"], geopackage::create, false),
    (&["fgb"], flatgeobuf::create, false),
    (&["csv"], csv::commas, true),
    (&["tsv"], csv::tabs, true),
    (&["png"], map::png, false),
    (&["svg"], map::svg, false),
];

/// A path whose extension names a format.
#[derive(Clone)]
pub struct Target {
    path: PathBuf,
    create: Create,
    takes_plain_table: bool,
}

impl Target {
    pub fn new(path: &str) -> Result<Target> {
        let path = PathBuf::from(path);
        let extension = crate::read::extension(&path);
        let format =
            FORMATS.iter().find(|(extensions, ..)| extensions.contains(&extension.as_str()));
        let known = || FORMATS.map(|(extensions, ..)| extensions[0]).join(", .");
        let &(_, create, takes_plain_table) =
            format.with_context(|| format!("the name must end in one of .{}", known()))?;
        Ok(Target { path, create, takes_plain_table })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum GeometryRole {
    /// The rows have no geometry.
    Absent,
    /// Files keep it; standard output leaves it out.
    Carried,
    /// It is the result, and is always written.
    Result,
}

/// What a writer knows before the first row.
pub struct Contents {
    pub schema: SchemaRef,
    pub crs: Option<Crs>,
    pub geometry: GeometryRole,
    /// The column that colours a map.
    pub colored_by: Option<usize>,
    pub title: Option<String>,
    /// The line under a map's title.
    pub caption: String,
    /// What a map draws in grey under the result.
    pub backdrop: Vec<Chunk>,
    /// Where the file will end up.
    pub destination: PathBuf,
}

impl Contents {
    pub fn new(schema: SchemaRef, crs: Option<Crs>, geometry: GeometryRole) -> Contents {
        let (caption, backdrop, destination) = Default::default();
        Contents {
            schema,
            crs,
            geometry,
            colored_by: None,
            title: None,
            caption,
            backdrop,
            destination,
        }
    }

    /// The attributes' names, with none called `geometry` if the geometry needs that name.
    fn names(&self) -> Vec<String> {
        let geometry = (self.geometry != GeometryRole::Absent)
            .then(|| arrow_schema::Field::new("geometry", arrow_schema::DataType::Null, true));
        table::names(&table::with_results(&self.schema, Vec::from_iter(geometry)))
            [..self.schema.fields().len()]
            .to_vec()
    }

    pub fn layer_name(&self) -> String {
        self.destination.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

pub trait Writer: Send {
    fn write(&mut self, chunk: &Chunk) -> Result<()>;

    /// Completes the file. It may have something to tell the user.
    fn finish(self: Box<Self>) -> Result<Option<String>>;
}

pub struct Output {
    /// `None` asks the thread to complete the file. A channel that just closes abandons it.
    chunks: SyncSender<Option<Chunk>>,
    thread: Option<JoinHandle<Result<Option<String>>>>,
    /// The folder being written to, and the file that it is for.
    staging: Option<(PathBuf, PathBuf)>,
}

impl Output {
    pub fn start(options: &WriteOptions, mut contents: Contents) -> Result<Output> {
        contents.title = options.title.clone();
        if let Some(name) = &options.color {
            let names = table::names(&contents.schema);
            crate::read::check_columns(std::slice::from_ref(name), &names, "the result")?;
            contents.colored_by = table::position(&names, name);
        }
        let name = options
            .output
            .as_ref()
            .map_or("standard output".into(), |target| target.path.display().to_string());
        let (mut writer, staging) = match &options.output {
            Some(target) => {
                stage(target, contents).with_context(|| format!("cannot write {name}"))?
            }
            None => (csv::standard_output(contents)?, None),
        };
        let (chunks, receiver) = sync_channel::<Option<Chunk>>(2);
        let thread = thread::spawn(move || {
            let write_all = move || {
                while let Some(chunk) = receiver.recv()? {
                    writer.write(&chunk)?;
                }
                writer.finish()
            };
            write_all().with_context(|| format!("cannot write {name}"))
        });
        Ok(Output { chunks, thread: Some(thread), staging })
    }

    pub fn write(&mut self, chunk: Chunk) -> Result<()> {
        match self.chunks.send(Some(chunk)) {
            Ok(()) => Ok(()),
            Err(_) => self.outcome().map(drop),
        }
    }

    /// Writes a result that has a row for each row of the input, and finishes.
    pub fn write_all(
        mut self,
        chunks: impl Iterator<Item = Result<Chunk>>,
        report: &Report,
    ) -> Result<()> {
        for chunk in chunks {
            let chunk = chunk?;
            report.advance(chunk.len());
            self.write(chunk)?;
        }
        self.finish(report)
    }

    pub fn finish(mut self, report: &Report) -> Result<()> {
        self.chunks.send(None).ok();
        if let Some(remark) = self.outcome()? {
            report.note(&format!("note: {remark}"));
        }
        match &self.staging {
            Some((folder, path)) => {
                publish(folder, path).with_context(|| format!("cannot write {}", path.display()))
            }
            None => Ok(()),
        }
    }

    fn outcome(&mut self) -> Result<Option<String>> {
        self.thread
            .take()
            .and_then(|thread| thread.join().ok())
            .ok_or(anyhow!("the writer stopped"))?
    }
}

type Staged = (Box<dyn Writer>, Option<(PathBuf, PathBuf)>);

fn stage(target: &Target, mut contents: Contents) -> Result<Staged> {
    if contents.geometry == GeometryRole::Absent && !target.takes_plain_table {
        bail!(Usage("this result has no geometry: write it as .csv, .parquet or .arrow".into()));
    }
    // A link stays a link: the file behind it is the one to replace.
    let path = fs::canonicalize(&target.path).or_else(|_| std::path::absolute(&target.path))?;
    ensure!(path.is_file() || !path.exists(), "it exists and is not a regular file");
    let (parent, file) = path.parent().zip(path.file_name()).context("it is not a file name")?;
    ensure!(parent.is_dir(), "the folder {} does not exist", parent.display());
    let folder = scratch::folder_in(parent)?;
    contents.destination = path.clone();
    Ok(((target.create)(&folder.join(file), contents)?, Some((folder, path))))
}

/// Moves the file, and any that go with it, from `folder` to their place.
fn publish(folder: &Path, path: &Path) -> Result<()> {
    let written: Vec<_> = fs::read_dir(folder)?.collect::<Result<_, _>>()?;
    for file in &written {
        // A full disk may show itself only when the data is flushed.
        fs::OpenOptions::new().write(true).open(file.path())?.sync_data()?;
    }
    for file in written {
        let place = path.with_file_name(file.file_name());
        if let Ok(older) = fs::metadata(&place) {
            fs::set_permissions(file.path(), older.permissions())?;
        }
        fs::rename(file.path(), place)?;
    }
    Ok(())
}

/// Encodes a chunk's rows in parallel, and writes them in order. `S` is what a thread keeps from row
/// to row.
fn write_rows<S: Default>(
    chunk: &Chunk,
    with_geometry: bool,
    out: &mut impl Write,
    encode: impl Fn(&mut S, usize, Option<Figure>, &mut Vec<u8>) -> Result<()> + Sync,
) -> Result<()> {
    let step = chunk.len().div_ceil(4 * rayon::current_num_threads()).max(1);
    let encode_from = |first: usize| {
        let (mut kept, mut bytes) = (S::default(), Vec::new());
        for row in first..chunk.len().min(first + step) {
            let figure = if with_geometry { chunk.geometry.figure(row) } else { Ok(None) };
            figure
                .and_then(|figure| encode(&mut kept, row, figure, &mut bytes))
                .with_context(|| chunk.place(row))?;
        }
        Ok(bytes)
    };
    let pieces: Vec<Result<Vec<u8>>> =
        (0..chunk.len()).into_par_iter().step_by(step).map(encode_from).collect();
    pieces.into_iter().try_for_each(|piece| Ok(out.write_all(&piece?)?))
}
