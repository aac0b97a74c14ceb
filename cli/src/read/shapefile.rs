//! Shapefiles, with the `.shx`, `.dbf`, `.prj` and `.cpg` that lie beside them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use shapefile::{NO_DATA, Point, PointM, PointZ, PolygonRing, ReadableShape, Shape};

use super::dbf::{self, Table};
use super::records::Records;
use super::{Plan, Request, Source};
use crate::crs::Crs;
use crate::figure::{Dims, Extent, Figure, Kind, Vertex};
use crate::table;

const HEADER: usize = 100;

/// With more rings than this, a hole that only one shell could hold is not tested against it:
/// that would cost the number of holes times the shell's vertices.
const MANY_RINGS: usize = 256;

pub fn open(path: &Path, request: &Request) -> Result<Source> {
    let beside = |extension: &str| {
        [extension.to_owned(), extension.to_uppercase()]
            .into_iter()
            .map(|own| path.with_extension(own))
            .find(|own| own.is_file())
    };
    let text = |extension| {
        let bytes = beside(extension).map(fs::read).transpose();
        bytes.map(|bytes| {
            bytes
                .map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
                .filter(|text| !text.trim().is_empty())
        })
    };
    let encoding = match request.options.encoding {
        None => text("cpg")?.as_deref().map(dbf::named_encoding).transpose()?,
        stated => stated,
    };
    let mut attributes = None;
    if let Some(dbf) = beside("dbf") {
        let table = Table::read_header(&mut File::open(&dbf)?, encoding).context("its .dbf")?;
        attributes = Some((dbf, Arc::new(table)));
    }
    let fields: Vec<_> = attributes
        .iter()
        .flat_map(|(_, table)| &table.columns)
        .map(|column| &column.field)
        .collect();
    let available: Vec<_> = fields.iter().map(|field| field.name().clone()).collect();
    let wanted = request.select(&available);
    let schema = table::schema(wanted.iter().map(|&place| fields[place].clone()));
    let rows = attributes.as_ref().map(|(_, table)| table.rows.into());
    let (parts, own) =
        (Parts { shp: path.to_owned(), shx: beside("shx"), attributes }, schema.clone());
    let plan: Plan = Box::new(move |start| {
        parts.split(&mut |records| {
            let (table, wanted) =
                (parts.attributes.as_ref().map(|(_, table)| table.clone()), wanted.clone());
            start(records.job(&own, move |record, rows, geometry| {
                let (cells, shape) =
                    record.split_at(table.as_ref().map_or(0, |table| table.record_size));
                if let Some(table) = &table {
                    for (place, &column) in wanted.iter().enumerate() {
                        rows.push(place, table.cell(cells, &table.columns[column])?)?;
                    }
                }
                geometry.push(figure(shape)?.as_ref())
            }))
        })
    });
    Ok(Source { schema, available, crs: text("prj")?.as_deref().map(Crs::stated), rows, plan })
}

struct Parts {
    shp: PathBuf,
    shx: Option<PathBuf>,
    attributes: Option<(PathBuf, Arc<Table>)>,
}

impl Parts {
    /// Emits records that each hold a row of the table and then its shape.
    fn split(&self, emit: crate::pipeline::Emit<Records>) -> Result<()> {
        let (mut shp, length) = after_header(&self.shp)?;
        // Edits leave dead shapes in the .shp; only the index says which are live.
        let mut shx = self
            .shx
            .as_deref()
            .map(after_header)
            .transpose()
            .context("its .shx")?
            .map(|(shx, _)| shx);
        let mut dbf = None;
        if let Some((path, table)) = &self.attributes {
            let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
            file.seek_relative(table.header_size as i64)?;
            dbf = Some((file, table));
        }
        let (mut records, mut position, mut shapes) = (Records::default(), HEADER as i64, 0u64);
        loop {
            let offset = match &mut shx {
                Some(shx) => match shx.fill_buf()? {
                    [] => break,
                    _ => two_sizes(shx).context("its .shx is cut off")?[0],
                },
                None if position >= length => break,
                None => position,
            };
            let start = records.bytes.len();
            if let Some((file, table)) = &mut dbf {
                ensure!(
                    shapes < table.rows.into(),
                    "there are more shapes than the {} rows of its .dbf",
                    table.rows
                );
                records.read(file, table.record_size as u64).context("its .dbf")?;
            }
            shp.seek_relative(offset - position)?;
            let [_, size] = two_sizes(&mut shp)
                .with_context(|| format!("row {}: the file is cut off", records.next_row()))?;
            records.read(&mut shp, size as u64)?;
            (position, shapes) = (offset + 8 + size, shapes + 1);
            if dbf.is_some() && records.bytes[start] == b'*' {
                records.bytes.truncate(start);
            } else {
                records.end_record().map_or(Ok(()), &mut *emit)?;
            }
        }
        let rows = dbf.map_or(shapes, |(_, table)| table.rows.into());
        ensure!(rows == shapes, "there are {shapes} shapes for the {rows} rows of its .dbf");
        emit(records)
    }
}

/// A `.shp` or `.shx` past its header, and the length that the header states.
fn after_header(path: &Path) -> Result<(BufReader<File>, i64)> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut header = [0; HEADER];
    file.read_exact(&mut header).context("the header is cut off")?;
    ensure!(header.starts_with(&[0, 0, 0x27, 0x0a]), "this is not a Shapefile");
    Ok((file, two_sizes(&mut &header[24..])?[0]))
}

/// Two big-endian counts of 16-bit words, in bytes.
fn two_sizes(file: &mut impl Read) -> Result<[i64; 2]> {
    let mut words = [[0; 4]; 2];
    file.read_exact(words.as_flattened_mut())?;
    Ok(words.map(|word| 2 * i64::from(u32::from_be_bytes(word))))
}

trait Corner {
    const HAS_Z: bool = false;
    fn vertex(&self) -> Vertex;
}

impl Corner for Point {
    fn vertex(&self) -> Vertex {
        [self.x, self.y, 0.0, NO_DATA]
    }
}

impl Corner for PointM {
    fn vertex(&self) -> Vertex {
        [self.x, self.y, 0.0, self.m]
    }
}

impl Corner for PointZ {
    const HAS_Z: bool = true;
    fn vertex(&self) -> Vertex {
        [self.x, self.y, self.z, self.m]
    }
}

fn figure(record: &[u8]) -> Result<Option<Figure>> {
    Ok(Some(match Shape::read_from(&mut Cursor::new(record), i32::try_from(record.len())?)? {
        Shape::NullShape => return Ok(None),
        Shape::Point(shape) => point(&shape),
        Shape::PointM(shape) => point(&shape),
        Shape::PointZ(shape) => point(&shape),
        Shape::Multipoint(shape) => points(shape.points()),
        Shape::MultipointM(shape) => points(shape.points()),
        Shape::MultipointZ(shape) => points(shape.points()),
        Shape::Polyline(shape) => lines(shape.parts()),
        Shape::PolylineM(shape) => lines(shape.parts()),
        Shape::PolylineZ(shape) => lines(shape.parts()),
        Shape::Polygon(shape) => polygons(shape.rings()),
        Shape::PolygonM(shape) => polygons(shape.rings()),
        Shape::PolygonZ(shape) => polygons(shape.rings()),
        Shape::Multipatch(_) => bail!("multipatches are not supported"),
    }))
}

fn line<P: Corner>(corners: &[P]) -> Figure {
    let mut vertices: Vec<_> = corners.iter().map(P::vertex).collect();
    // The format takes any measure below -1e38 as missing.
    let missing = |vertex: &Vertex| vertex[3] < -1e38;
    let dims = Dims { z: P::HAS_Z, m: !vertices.iter().all(missing) };
    vertices.iter_mut().filter(|vertex| missing(vertex)).for_each(|vertex| vertex[3] = f64::NAN);
    Figure::line(dims, vertices)
}

fn point<P: Corner>(corner: &P) -> Figure {
    let line = line(std::slice::from_ref(corner));
    Figure::point(line.dims, line.vertices[0])
}

fn points<P: Corner>(corners: &[P]) -> Figure {
    Figure::of_parts(Kind::MultiPoint, Dims::default(), corners.iter().map(point).collect())
}

fn lines<P: Corner>(parts: &[Vec<P>]) -> Figure {
    one_or_many(Kind::MultiLineString, parts.iter().map(|part| line(part)).collect())
}

fn one_or_many(many: Kind, mut parts: Vec<Figure>) -> Figure {
    if parts.len() == 1 { parts.remove(0) } else { Figure::of_parts(many, Dims::default(), parts) }
}

/// Clockwise rings are shells. Any other is a hole of the smallest shell around it, in whatever
/// order they come, or a shell wound the wrong way if none is around it.
fn polygons<P: Corner>(rings: &[PolygonRing<P>]) -> Figure {
    let mut rings: Vec<_> = rings.iter().map(|ring| line(ring.points())).collect();
    let windings: Vec<_> = rings.iter().map(Figure::winding).collect();
    let mut owners = vec![None; rings.len()];
    let mut shells: Vec<(usize, Extent)> = Vec::new();
    if windings.iter().any(|&winding| winding > 0.0) && rings.len() > 1 {
        let mut by_size: Vec<_> = (0..rings.len()).collect();
        by_size.sort_by(|&a, &b| windings[b].abs().total_cmp(&windings[a].abs()));
        // The largest ring is a shell whichever way it runs, and shows how this file winds them.
        let reversed = windings[by_size[0]] > 0.0;
        for ring in by_size {
            let extent = rings[ring].extent();
            if (windings[ring] > 0.0) != reversed {
                let around = shells.iter().rev().filter(|(_, outer)| outer.union(extent) == *outer);
                let mut around = around.map(|(shell, _)| *shell).peekable();
                while let Some(shell) = around.next() {
                    let trusted = around.peek().is_none() && rings.len() > MANY_RINGS;
                    if trusted || encloses(&rings[shell], &rings[ring]) {
                        owners[ring] = Some(shell);
                        break;
                    }
                }
            }
            if owners[ring].is_none() {
                shells.push((ring, extent));
            }
        }
    }
    let mut groups = vec![Vec::new(); rings.len()];
    for (index, ring) in rings.drain(..).enumerate() {
        match owners[index] {
            Some(shell) => groups[shell].push(ring),
            None => groups[index].insert(0, ring),
        }
    }
    let polygons = groups.into_iter().filter(|rings| !rings.is_empty());
    one_or_many(
        Kind::MultiPolygon,
        polygons.map(|rings| Figure::of_parts(Kind::Polygon, Dims::default(), rings)).collect(),
    )
}

/// A hole may touch its shell, so the middles of up to three of its edges vote.
fn encloses(shell: &Figure, hole: &Figure) -> bool {
    let inside = |edge: &[Vertex]| {
        let (x, y) = (edge[0][0].midpoint(edge[1][0]), edge[0][1].midpoint(edge[1][1]));
        let crosses = |side: &&[Vertex]| {
            let ([x0, y0, ..], [x1, y1, ..]) = (side[0], side[1]);
            (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
        };
        shell.vertices.windows(2).filter(crosses).count() % 2 == 1
    };
    let voters = hole.vertices.windows(2).step_by((hole.vertices.len() / 3).max(1)).take(3);
    voters.filter(|edge| inside(edge)).take(2).count() == 2
}
