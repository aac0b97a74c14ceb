//! `flatcl compare`: both inputs flow, side by side.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use arrow_array::ArrayRef;
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field};
use clap::Args;
use clap::builder::PossibleValuesParser;
use flatcl::Device;
use flatcl_geo::{Error, Layer, Predicate, stream_pairs};

use super::results::{self, texts, truths};
use super::two_inputs::{Opened, TwoInputs};
use crate::crs::Ruler;
use crate::driver::Starting;
use crate::options::WriteOptions;
use crate::read::{self, Input};
use crate::report::{Report, counted};
use crate::table::Chunk;

const DISTANCES: [&str; 3] = ["distance", "hausdorff", "frechet"];

const EXAMPLES: &str = "Examples:
  flatcl compare before.gpkg after.gpkg --ops equals,hausdorff
  flatcl compare schools.csv river.geojson --ops distance -o schools.png
  flatcl compare trips.csv trips.csv --xy lon1,lat1 --right-xy lon2,lat2 --ops distance";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file, a folder, or - for standard input
    a: PathBuf,
    /// As many rows as A has, or one row that all of A is set against
    b: PathBuf,
    /// Predicates, read as "A P B", the DE-9IM string, or distances
    #[arg(long, required = true, value_delimiter = ',', value_name = "OP,…")]
    #[arg(value_parser = PossibleValuesParser::new([&Predicate::ALL.map(Predicate::name)[..], &["relate"], &DISTANCES].concat()))]
    ops: Vec<String>,
    /// Take longitude and latitude, or Web Mercator, as plain x and y
    #[arg(long)]
    planar: bool,
    #[command(flatten)]
    inputs: TwoInputs,
    #[command(flatten)]
    pub write: WriteOptions,
}

fn field(name: &str) -> Field {
    let data_type = match name {
        "relate" => DataType::Utf8,
        _ if DISTANCES.contains(&name) => DataType::Float64,
        _ => DataType::Boolean,
    };
    Field::new(name, data_type, true)
}

fn column(name: &str, a: &Layer, b: &Layer, ruler: Ruler) -> flatcl_geo::Result<ArrayRef> {
    let metric = ruler.metric();
    let distances = match name {
        "distance" => {
            ruler.outlines(a)?.distance(&ruler.outlines(b).map_err(Error::in_right)?, metric)?
        }
        "hausdorff" => {
            ruler.vertices(a)?.hausdorff(&ruler.vertices(b).map_err(Error::in_right)?, metric)?
        }
        "frechet" => {
            ruler.vertices(a)?.frechet(&ruler.vertices(b).map_err(Error::in_right)?, metric)?
        }
        "relate" => {
            let matrices = a.relate(b)?.to_vec()?.into_iter();
            return Ok(texts(matrices.map(|matrix| matrix.map(|own| own.to_string()))));
        }
        predicate => return truths(&a.satisfies(predicate.parse()?, b)?),
    };
    // An empty geometry is at no distance from anything.
    let known = distances.to_vec()?.into_iter().map(|own| (!own.is_nan()).then_some(own));
    Ok(Arc::new(arrow_array::Float64Array::from_iter(known)))
}

fn columns(
    device: &Device,
    [a, b]: &[Chunk; 2],
    names: &[String],
    ruler: Ruler,
) -> Result<Vec<ArrayRef>> {
    let pieces = stream_pairs(device, &a.geometry.shapes()?, &b.geometry.shapes()?, |a, b| {
        ruler.check(a)?;
        ruler.check(b).map_err(Error::in_right)?;
        let columns = names.iter().map(|name| column(name, a, b, ruler));
        Ok(vec![columns.collect::<flatcl_geo::Result<Vec<_>>>()?])
    });
    let pieces = pieces.map_err(|error| match error {
        Error::Right(error) => b.origin.blame(*error),
        _ => a.origin.blame(error),
    })?;
    let nulls = match b.len() {
        1 => b.geometry.is_null(0).then(|| NullBuffer::new_null(a.len())),
        _ => b.geometry.nulls().cloned(),
    };
    results::joined(&pieces, NullBuffer::union(a.geometry.nulls(), nulls.as_ref()).as_ref())
}

/// Chunks of A, each with as many rows of B or with B's only row.
fn side_by_side(a: Input, b: Input) -> Result<impl Iterator<Item = Result<[Chunk; 2]>> + Send> {
    let help = "B must have as many rows as A, or just one; `flatcl join` matches rows by place";
    if let (Some(own), Some(other)) = (a.rows, b.rows) {
        let (own_rows, other_rows) = (counted(own, "row", "rows"), counted(other, "row", "rows"));
        ensure!(
            own == other || other == 1,
            "{} has {own_rows} but {} has {other_rows}: {help}",
            a.name,
            b.name
        );
    }
    let names = [a.name.clone(), b.name.clone()];
    let (mut a, mut b) = (a.stream(Ok).fuse(), b.stream(Ok).peekable());
    let first = b.next().transpose()?;
    let only = first.clone().filter(|first| first.len() == 1 && b.peek().is_none());
    let (mut rest, mut rows) = ([None, first], 0);
    let mut next = move || {
        if let Some(only) = &only {
            return Ok(a.next().transpose()?.map(|chunk| [chunk, only.clone()]));
        }
        let [own, other] =
            std::mem::take(&mut rest).map(|rest| rest.filter(|rest: &Chunk| rest.len() > 0));
        match (
            own.map(Ok).or_else(|| a.next()).transpose()?,
            other.map(Ok).or_else(|| b.next()).transpose()?,
        ) {
            (None, None) => Ok(None),
            (Some(mut own), Some(mut other)) => {
                let both = own.len().min(other.len());
                let pair = [own.split_off_first(both)?, other.split_off_first(both)?];
                (rest, rows) = ([Some(own), Some(other)], rows + both as u64);
                Ok(Some(pair))
            }
            (own, _) => {
                let (short, long) =
                    (&names[usize::from(own.is_some())], &names[usize::from(own.is_none())]);
                Err(anyhow!(
                    "{short} has {} but {long} has more: {help}",
                    counted(rows, "row", "rows")
                ))
            }
        }
    };
    Ok(std::iter::from_fn(move || next().transpose()))
}

pub fn run(arguments: Arguments, device: Option<String>, report: &Report) -> Result<()> {
    let starting = Starting::new(device);
    let paths = (std::slice::from_ref(&arguments.a), arguments.b.as_path());
    let Opened { left: a, right: b, crs, .. } =
        arguments.inputs.open(paths, report, |_, b| b.columns = Some(Vec::new()))?;
    read::check_columns(
        arguments.inputs.read.columns.as_deref().unwrap_or_default(),
        &a.available,
        &a.name,
    )?;
    let ruler = Ruler::new(crs.as_ref(), arguments.planar)?;
    let names = results::distinct(arguments.ops);
    let unit = ruler.phrase(names.iter().any(|name| DISTANCES.contains(&name.as_str())));
    let fields = names.iter().map(|name| field(name)).collect();
    let caption = format!("{} against {}{unit}", a.short_name(), b.short_name());
    let (schema, output) = results::output(&arguments.write, &a, crs, fields, caption)?;
    report.expect_rows(a.rows);
    let bytes = |pair: &[Chunk; 2]| pair.iter().map(Chunk::bytes).sum();
    let chunks = starting.run(report, side_by_side(a, b)?, bytes, move |device, (), pair| {
        let columns = columns(device, &pair, &names, ruler)?;
        let [a, _] = pair;
        a.with_columns(&schema, columns)
    })?;
    output.write_all(chunks, report)?;
    report.summary(&format!("compared {}{unit}", counted(report.rows_done(), "row", "rows")));
    Ok(())
}
