//! FlatGeobuf, without an index, since that would reorder the rows.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flatbuffers::{FlatBufferBuilder, WIPOffset};
use flatgeobuf::{
    Column, ColumnArgs, ColumnType, Crs, CrsArgs, Feature, FeatureArgs, Geometry, GeometryArgs,
    GeometryType, Header, HeaderArgs, size_prefixed_root_as_feature,
};

use super::values::{Class, Values};
use super::{Contents, Writer, write_rows};
use crate::figure::{Dims, Figure, Kind};
use crate::read::flatgeobuf_figure;
use crate::table::{Cell, Census, Chunk};

const MAGIC: &[u8] = b"fgb\x03fgb\0";

/// Room for what a header gains from the rows: their number, extent, type and dimensions.
const HEADER_GROWTH: usize = 128;

struct Features {
    path: PathBuf,
    file: File,
    /// The header is written last, in this many bytes after the magic ones.
    header_size: usize,
    count: u64,
    census: Census,
    contents: Contents,
}

pub fn create(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    let (file, census) = (File::create(path)?, Census::new());
    let mut own = Features { path: path.into(), file, header_size: 0, count: 0, census, contents };
    own.header_size = own.header()?.len() + HEADER_GROWTH;
    own.file.seek(own.first_feature())?;
    Ok(Box::new(own))
}

fn column_type(class: Class) -> ColumnType {
    match class {
        Class::Bool => ColumnType::Bool,
        Class::Int16 => ColumnType::Short,
        Class::Int32 => ColumnType::Int,
        Class::Int64 => ColumnType::Long,
        Class::UInt64 => ColumnType::ULong,
        Class::Float32 => ColumnType::Float,
        Class::Float64 | Class::Decimal => ColumnType::Double,
        Class::Text => ColumnType::String,
        Class::Date | Class::Moment => ColumnType::DateTime,
        Class::Json => ColumnType::Json,
        Class::Bytes => ColumnType::Binary,
    }
}

fn write_properties(columns: &[Values], row: usize, out: &mut Vec<u8>) -> Result<()> {
    for (place, column) in columns.iter().enumerate() {
        let cell = column.cell(row);
        if !matches!(cell, Cell::Null) {
            out.extend(u16::try_from(place)?.to_le_bytes());
        }
        match (cell, column.class) {
            (Cell::Null, _) => {}
            (Cell::Bool(truth), _) => out.push(truth.into()),
            (Cell::Int(whole), Class::Int16) => out.extend((whole as i16).to_le_bytes()),
            (Cell::Int(whole), Class::Int32) => out.extend((whole as i32).to_le_bytes()),
            (Cell::Int(whole), _) => out.extend(whole.to_le_bytes()),
            (Cell::Float(real), Class::Float32) => out.extend((real as f32).to_le_bytes()),
            (Cell::Float(real), _) => out.extend(real.to_le_bytes()),
            (Cell::Text(digits), Class::UInt64) => out.extend(digits.parse::<u64>()?.to_le_bytes()),
            (Cell::Text(digits), Class::Decimal) => {
                out.extend(digits.parse::<f64>()?.to_le_bytes())
            }
            (Cell::Text(text), _) => write_sized(text.as_bytes(), out)?,
            (Cell::Bytes(bytes), _) => write_sized(bytes, out)?,
        }
    }
    Ok(())
}

fn write_sized(bytes: &[u8], out: &mut impl Write) -> Result<()> {
    out.write_all(&u32::try_from(bytes.len())?.to_le_bytes())?;
    Ok(out.write_all(bytes)?)
}

impl Writer for Features {
    fn write(&mut self, chunk: &Chunk) -> Result<()> {
        let before = self.census.dims();
        self.census.merge(chunk.geometry.census(&chunk.origin).context(chunk.origin.file.clone())?);
        let dims = self.census.dims();
        if dims != before && self.count > 0 {
            self.rewrite(dims)?;
        }
        self.count += chunk.len() as u64;
        let columns = Values::of_batch(&chunk.attributes)?;
        write_rows(
            chunk,
            true,
            &mut self.file,
            |(builder, properties): &mut (_, Vec<u8>), row, figure, out| {
                properties.clear();
                write_properties(&columns, row, properties)?;
                out.extend_from_slice(feature(builder, properties, figure, dims));
                Ok(())
            },
        )
    }

    fn finish(mut self: Box<Self>) -> Result<Option<String>> {
        let mut header = self.header()?;
        header.resize(self.header_size, 0);
        header[..4].copy_from_slice(&u32::try_from(self.header_size - 4)?.to_le_bytes());
        self.file.rewind()?;
        self.file.write_all(&[MAGIC, &header].concat())?;
        Ok(None)
    }
}

impl Features {
    fn first_feature(&self) -> SeekFrom {
        SeekFrom::Start((MAGIC.len() + self.header_size) as u64)
    }

    /// Gives the features so far a Z or M that later ones have, since all must have the same.
    fn rewrite(&mut self, dims: Dims) -> Result<()> {
        let older = self.path.with_extension("older");
        fs::rename(&self.path, &older)?;
        self.file = File::create(&self.path)?;
        let (mut from, mut to) = (BufReader::new(File::open(&older)?), BufWriter::new(&self.file));
        from.seek(self.first_feature())?;
        to.seek(self.first_feature())?;
        let (mut builder, mut record) = (FlatBufferBuilder::new(), vec![0; 4]);
        while !from.fill_buf()?.is_empty() {
            from.read_exact(&mut record[..4])?;
            record.resize(4 + u32::from_le_bytes(record[..4].try_into()?) as usize, 0);
            from.read_exact(&mut record[4..])?;
            let own = size_prefixed_root_as_feature(&record)?;
            let figure = flatgeobuf_figure(own, GeometryType::Unknown, record.len())?;
            let properties = own.properties().map_or(&[][..], |bytes| bytes.bytes());
            to.write_all(feature(&mut builder, properties, figure, dims))?;
        }
        to.flush()?;
        drop(from);
        Ok(fs::remove_file(older)?)
    }

    fn header(&self) -> Result<Vec<u8>> {
        let builder = &mut FlatBufferBuilder::new();
        let column = |field: &arrow_schema::FieldRef| {
            let name = Some(builder.create_string(field.name()));
            Column::create(
                builder,
                &ColumnArgs { name, type_: column_type(Class::of(field)), ..Default::default() },
            )
        };
        let columns: Vec<_> = self.contents.schema.fields().iter().map(column).collect();
        let mut crs = None;
        if let Some(own) = &self.contents.crs {
            let arguments = match own.code() {
                Some(code) => CrsArgs {
                    org: Some(builder.create_string("EPSG")),
                    code: code.try_into()?,
                    ..Default::default()
                },
                None => {
                    CrsArgs { wkt: Some(builder.create_string(&own.wkt()?)), ..Default::default() }
                }
            };
            crs = Some(Crs::create(builder, &arguments));
        }
        let arguments = HeaderArgs {
            name: Some(builder.create_string(&self.contents.layer_name())),
            envelope: self.census.extent.sides().map(|sides| builder.create_vector(&sides)),
            geometry_type: GeometryType(self.census.kind().map_or(0, |kind| kind as u8)),
            has_z: self.census.dims().z,
            has_m: self.census.dims().m,
            columns: Some(builder.create_vector(&columns)),
            features_count: self.count,
            index_node_size: 0,
            crs,
            ..Default::default()
        };
        let header = Header::create(builder, &arguments);
        builder.finish_size_prefixed(header, None);
        Ok(builder.finished_data().to_vec())
    }
}

fn feature<'a>(
    builder: &'a mut FlatBufferBuilder<'static>,
    properties: &[u8],
    figure: Option<Figure>,
    dims: Dims,
) -> &'a [u8] {
    builder.reset();
    let arguments = FeatureArgs {
        geometry: figure.map(|figure| geometry(builder, &figure, dims)),
        properties: Some(builder.create_vector(properties)),
        columns: None,
    };
    let feature = Feature::create(builder, &arguments);
    builder.finish_size_prefixed(feature, None);
    builder.finished_data()
}

fn geometry<'a>(
    builder: &mut FlatBufferBuilder<'a>,
    figure: &Figure,
    dims: Dims,
) -> WIPOffset<Geometry<'a>> {
    let mut arguments =
        GeometryArgs { type_: GeometryType(figure.kind as u8), ..Default::default() };
    if let Kind::MultiPolygon | Kind::GeometryCollection = figure.kind {
        let parts: Vec<_> = figure.parts.iter().map(|part| geometry(builder, part, dims)).collect();
        arguments.parts = Some(builder.create_vector(&parts));
        return Geometry::create(builder, &arguments);
    }
    let (mut vertices, mut ends) = (std::borrow::Cow::Borrowed(&figure.vertices), Vec::new());
    if figure.kind == Kind::Point && figure.is_empty() {
        // GDAL takes a point without coordinates for a corrupt one.
        vertices.to_mut().push([f64::NAN; 4]);
    }
    for part in figure.parts.iter().filter(|part| !part.is_empty()) {
        vertices.to_mut().extend(&part.vertices);
        ends.push(vertices.len() as u32);
    }
    arguments.xy = Some(
        builder.create_vector_from_iter((0..2 * vertices.len()).map(|at| vertices[at / 2][at % 2])),
    );
    arguments.z =
        dims.z.then(|| builder.create_vector_from_iter(vertices.iter().map(|vertex| vertex[2])));
    arguments.m =
        dims.m.then(|| builder.create_vector_from_iter(vertices.iter().map(|vertex| vertex[3])));
    arguments.ends =
        (ends.len() > 1 && figure.kind != Kind::MultiPoint).then(|| builder.create_vector(&ends));
    Geometry::create(builder, &arguments)
}
