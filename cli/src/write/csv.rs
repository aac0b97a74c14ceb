//! CSV and TSV, with geometry as WKT.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::values::{Class, Values};
use super::{Contents, GeometryRole, Writer, write_rows};
use crate::table::Chunk;

struct Table {
    out: Box<dyn Write + Send>,
    /// Kept back until there is a result, so that a failure prints nothing.
    header: Vec<u8>,
    style: Style,
    remark: Option<String>,
}

#[derive(Clone, Copy)]
struct Style {
    delimiter: u8,
    with_geometry: bool,
    /// Files get opened in spreadsheets; a pipe's reader wants the text as it is.
    disarm_formulas: bool,
}

pub fn standard_output(mut contents: Contents) -> Result<Box<dyn Writer>> {
    if contents.geometry == GeometryRole::Carried {
        contents.geometry = GeometryRole::Absent;
    }
    Ok(Box::new(Table::new(Box::new(io::stdout()), &contents, b',', false)))
}

pub fn commas(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    let mut table = Table::new(Box::new(File::create(path)?), &contents, b',', true);
    if table.style.with_geometry {
        table.remark = write_sidecars(path, &contents)?;
    }
    Ok(Box::new(table))
}

pub fn tabs(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    Ok(Box::new(Table::new(Box::new(File::create(path)?), &contents, b'\t', true)))
}

/// The `.csvt` and `.prj` files from which GDAL and QGIS take the types and the CRS.
fn write_sidecars(path: &Path, contents: &Contents) -> Result<Option<String>> {
    let types = contents.schema.fields().iter().map(|field| match Class::of(field) {
        Class::Bool => "Integer(Boolean)",
        Class::Int16 => "Integer(Int16)",
        Class::Int32 => "Integer",
        Class::Int64 => "Integer64",
        Class::Float32 => "Real(Float32)",
        Class::Float64 | Class::Decimal => "Real",
        Class::Date => "Date",
        Class::Moment => "DateTime",
        Class::UInt64 | Class::Text | Class::Json | Class::Bytes => "String",
    });
    fs::write(
        path.with_extension("csvt"),
        types.chain(["WKT"]).collect::<Vec<_>>().join(",") + "\n",
    )?;
    let beside = |extension| contents.destination.with_extension(extension).exists();
    let wkt = contents.crs.as_ref().and_then(|crs| crs.wkt().ok());
    // A .prj without a .csvt belongs to something else, most often a Shapefile of the same name.
    let foreign = beside("shp") || (beside("prj") && !beside("csvt"));
    match wkt {
        Some(wkt) if !foreign => fs::write(path.with_extension("prj"), wkt)?,
        None if contents.crs.is_none() && !beside("prj") => {}
        _ => {
            return Ok(Some(
                "no .prj was written; one that lies beside the CSV does not describe it".into(),
            ));
        }
    }
    Ok(None)
}

impl Table {
    fn new(
        out: Box<dyn Write + Send>,
        contents: &Contents,
        delimiter: u8,
        disarm_formulas: bool,
    ) -> Table {
        let style = Style {
            delimiter,
            with_geometry: contents.geometry != GeometryRole::Absent,
            disarm_formulas,
        };
        let mut header = Vec::new();
        for name in contents
            .names()
            .iter()
            .map(String::as_str)
            .chain(style.with_geometry.then_some("geometry"))
        {
            let start = header.len();
            header.extend(name.as_bytes());
            style.end_cell(&mut header, start, true);
        }
        end_row(&mut header, 0);
        Table { out, header, style, remark: None }
    }
}

impl Style {
    /// Quotes the cell that begins at `start` if it needs that, and adds the delimiter.
    fn end_cell(self, out: &mut Vec<u8>, start: usize, is_text: bool) {
        if is_text && self.disarm_formulas && is_formula(&out[start..]) {
            out.insert(start, b'\'');
        }
        // Spreadsheets in many countries split at semicolons, which could start a formula mid-cell.
        let special = |byte: &u8| {
            *byte == self.delimiter
                || b"\"\r\n".contains(byte)
                || (self.disarm_formulas && *byte == b';')
        };
        if out[start..].iter().any(special) {
            let cell = out.split_off(start);
            out.push(b'"');
            for piece in cell.split(|&byte| byte == b'"') {
                out.extend(piece);
                out.extend(b"\"\"");
            }
            out.pop();
        }
        out.push(self.delimiter);
    }
}

/// A row of one empty cell is quoted, since readers skip blank lines.
fn end_row(out: &mut Vec<u8>, start: usize) {
    out.truncate(start.max(out.len().saturating_sub(1)));
    out.extend(if out.len() == start { &b"\"\"\n"[..] } else { b"\n" });
}

/// A lone sign or a signed number, such as `-99` or `+1.5`, runs nothing.
fn is_formula(cell: &[u8]) -> bool {
    match cell.trim_ascii_start() {
        [b'+' | b'-', rest @ ..] => {
            !rest.iter().all(|byte| byte.is_ascii_digit() || b".,".contains(byte))
        }
        [b'=' | b'@', ..] => true,
        _ => false,
    }
}

impl Writer for Table {
    fn write(&mut self, chunk: &Chunk) -> Result<()> {
        let (columns, style) = (Values::of_batch(&chunk.attributes)?, self.style);
        self.out.write_all(&std::mem::take(&mut self.header))?;
        write_rows(chunk, style.with_geometry, &mut self.out, |(): &mut (), row, figure, out| {
            let row_start = out.len();
            for column in &columns {
                let start = out.len();
                column.write_plain(row, out)?;
                style.end_cell(out, start, matches!(column.class, Class::Text | Class::Json));
            }
            if style.with_geometry {
                let start = out.len();
                figure.inspect(|figure| figure.write_wkt(out));
                style.end_cell(out, start, false);
            }
            end_row(out, row_start);
            Ok(())
        })
    }

    fn finish(mut self: Box<Self>) -> Result<Option<String>> {
        self.out.write_all(&self.header)?;
        self.out.flush()?;
        Ok(self.remark)
    }
}
