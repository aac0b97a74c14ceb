//! The options that commands share.

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use encoding_rs::Encoding;

use crate::crs::Crs;
use crate::read::Request;
use crate::write::Target;

/// A mistake in the command line that the parser cannot see. It ends with status 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Input")]
pub struct ReadOptions {
    /// Keep only these attributes
    #[arg(long, value_delimiter = ',', value_name = "NAME,…")]
    pub columns: Option<Vec<String>>,
    /// The layer to read from a GeoPackage or a zip archive
    #[arg(long, value_name = "NAME")]
    pub layer: Option<String>,
    /// The CRS that the coordinates are in: EPSG:N, WKT, a PROJ string or a .prj file
    #[arg(long, value_parser = parse_crs)]
    pub crs: Option<Crs>,
    /// The column of a table that holds WKT or WKB
    #[arg(long, value_name = "NAME", conflicts_with = "xy")]
    pub geometry: Option<String>,
    /// The columns of a table that hold coordinates, longitude or easting first
    #[arg(long, value_name = "X,Y", value_parser = parse_pair)]
    pub xy: Option<(String, String)>,
    /// The separator of a text table, such as ';' or 'tab'
    #[arg(long, value_name = "CHARACTER", value_parser = parse_delimiter)]
    pub delimiter: Option<u8>,
    /// The decimal mark of a text table; the other one then separates thousands
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<Mark>,
    /// The encoding of a text file or a .dbf, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

impl ReadOptions {
    /// Asks for the attributes that the user keeps.
    pub fn request(&self) -> Request {
        Request { options: self.clone(), columns: self.columns.clone(), numbers: Vec::new() }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Output")]
pub struct WriteOptions {
    /// Write .parquet, .arrow, .geojson, .gpkg, .fgb or .csv, or draw .png or .svg
    /// [default: CSV on standard output]
    #[arg(short, long, value_name = "OUT", value_parser = Target::new)]
    pub output: Option<Target>,
    /// The column that colours a map
    #[arg(long, value_name = "COLUMN", alias = "colour", requires = "output")]
    pub color: Option<String>,
    /// The title of a map
    #[arg(long, value_name = "TEXT", requires = "output")]
    pub title: Option<String>,
}

/// A decimal mark.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mark {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

impl Mark {
    pub fn decimal(self) -> char {
        ['.', ','][self as usize]
    }

    /// Whether `letter` may separate thousands in numbers that have this decimal mark.
    pub fn is_grouping(self, letter: char) -> bool {
        letter == [',', '.'][self as usize]
            || [' ', '\u{a0}', '\u{202f}', '\'', '’'].contains(&letter)
    }
}

pub fn parse_crs(text: &str) -> Result<Crs, String> {
    Crs::from_argument(text).map_err(|error| format!("{error:#}"))
}

pub fn parse_pair(text: &str) -> Result<(String, String)> {
    let (x, y) = text.split_once(',').context("give two column names, such as lon,lat")?;
    Ok((x.trim().to_owned(), y.trim().to_owned()))
}

fn parse_delimiter(text: &str) -> Result<u8> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] => Ok(byte),
        _ => bail!("give one character, or `tab`"),
    }
}

fn parse_encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label(name.as_bytes())
        .context("give a name such as utf-8, utf-16, windows-1252 or shift_jis")
}
