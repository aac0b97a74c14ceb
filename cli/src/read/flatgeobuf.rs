//! FlatGeobuf. Features are framed here, so that a length is believed only as far as the file goes.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arrow_schema::{DataType, Field};
use flatgeobuf::packed_r_tree::PackedRTree;
use flatgeobuf::{
    ColumnType, Feature, FgbReader, Geometry, GeometryType, Header, size_prefixed_root_as_feature,
};

use super::records::Records;
use super::{Plan, Request, Source};
use crate::crs::Crs;
use crate::figure::{Dims, Figure, Kind, Vertex};
use crate::pipeline::Emit;
use crate::table::{self, Cell};

/// How many features are searched for an example of each date column.
const SAMPLE_ROWS: usize = 1000;

struct Layout {
    kind: GeometryType,
    types: Vec<ColumnType>,
    first_feature: u64,
    /// Zero if the header does not say.
    features: u64,
}

pub fn open(path: &Path, request: &Request) -> Result<Source> {
    let mut file = File::open(path)?;
    let reader = FgbReader::open(&file).context("it is cut off, or is not FlatGeobuf")?;
    let header = reader.header();
    let columns: Vec<_> = header.columns().into_iter().flatten().collect();
    let available: Vec<_> = columns.iter().map(|column| column.name().to_owned()).collect();
    let crs = header.crs().and_then(|crs| {
        let epsg = crs.org().is_none_or(|authority| authority.eq_ignore_ascii_case("EPSG"));
        Crs::from_parts(epsg.then_some(crs.code().into()), crs.wkt())
    });
    let mut layout = Layout {
        kind: header.geometry_type(),
        types: columns.iter().map(|column| column.type_()).collect(),
        first_feature: index_size(&header, file.metadata()?.len())?,
        features: header.features_count(),
    };
    layout.first_feature += file.stream_position()?;
    let wanted = request.select(&available);
    let examples = if layout.types.contains(&ColumnType::DateTime) {
        layout.examples(path)?
    } else {
        Vec::new()
    };
    let field = |&column: &usize| {
        field(
            &available[column],
            layout.types[column],
            examples.get(column).and_then(Option::as_deref),
        )
    };
    let schema = table::schema(wanted.iter().map(field));
    let rows = Some(layout.features).filter(|&features| features > 0);
    let (path, own, layout) = (path.to_owned(), schema.clone(), Arc::new(layout));
    let plan: Plan = Box::new(move |start| {
        layout.split(&path, usize::MAX, &mut |records| {
            let (layout, wanted) = (layout.clone(), wanted.clone());
            start(records.job(&own, move |record, rows, geometry| {
                let feature =
                    size_prefixed_root_as_feature(record).context("the feature is corrupt")?;
                if !wanted.is_empty() {
                    let cells =
                        layout.cells(feature.properties().map_or(&[], |bytes| bytes.bytes()))?;
                    wanted
                        .iter()
                        .enumerate()
                        .try_for_each(|(place, &column)| rows.push(place, cells[column].clone()))?;
                }
                geometry.push(feature_figure(feature, layout.kind, record.len())?.as_ref())
            }))
        })
    });
    Ok(Source { schema, available, crs, rows, plan })
}

fn index_size(header: &Header, file_size: u64) -> Result<u64> {
    let features = header.features_count();
    ensure!(
        features <= file_size / 8,
        "the header counts {features} features, more than the file can hold"
    );
    Ok(match header.index_node_size() {
        1 => bail!("the header is corrupt"),
        node_size if node_size > 0 && features > 0 => {
            PackedRTree::index_size(features as usize, node_size) as u64
        }
        _ => 0,
    })
}

fn field(name: &str, kind: ColumnType, example: Option<&str>) -> Field {
    let data_type = match kind {
        ColumnType::Bool => DataType::Boolean,
        ColumnType::Byte => DataType::Int8,
        ColumnType::UByte => DataType::UInt8,
        ColumnType::Short => DataType::Int16,
        ColumnType::UShort => DataType::UInt16,
        ColumnType::Int => DataType::Int32,
        ColumnType::UInt => DataType::UInt32,
        ColumnType::Long => DataType::Int64,
        ColumnType::ULong => DataType::UInt64,
        ColumnType::Float => DataType::Float32,
        ColumnType::Double => DataType::Float64,
        ColumnType::Binary => DataType::Binary,
        ColumnType::DateTime
            if example
                .is_none_or(|text| arrow_cast::parse::string_to_timestamp_nanos(text).is_ok()) =>
        {
            table::moment_type(example)
        }
        ColumnType::Json => return table::json_field(name),
        _ => DataType::Utf8,
    };
    Field::new(name, data_type, true)
}

impl Layout {
    fn split(&self, path: &Path, most: usize, emit: Emit<Records>) -> Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        file.seek(SeekFrom::Start(self.first_feature))?;
        let mut records = Records::default();
        for _ in 0..most {
            let row = records.next_row();
            if file.fill_buf()?.is_empty() {
                ensure!(
                    row >= self.features,
                    "row {row}: the file is cut off; its header counts {} features",
                    self.features
                );
                break;
            }
            let mut size = [0; 4];
            file.read_exact(&mut size)
                .with_context(|| format!("row {row}: the file is cut off"))?;
            records.bytes.extend(size);
            records.read(&mut file, u32::from_le_bytes(size).into())?;
            records.end_record().map_or(Ok(()), &mut *emit)?;
        }
        emit(records)
    }

    /// The first text in each column.
    fn examples(&self, path: &Path) -> Result<Vec<Option<String>>> {
        let mut examples = vec![None; self.types.len()];
        self.split(path, SAMPLE_ROWS, &mut |records| {
            records.try_each(|record| {
                let properties = size_prefixed_root_as_feature(record)?.properties();
                for (example, cell) in examples
                    .iter_mut()
                    .zip(self.cells(properties.map_or(&[], |bytes| bytes.bytes()))?)
                {
                    if let (None, Cell::Text(text)) = (&example, cell) {
                        *example = Some(text.into_owned());
                    }
                }
                Ok(())
            })
        })?;
        Ok(examples)
    }

    fn cells<'a>(&self, mut bytes: &'a [u8]) -> Result<Vec<Cell<'a>>> {
        let mut cells = vec![Cell::Null; self.types.len()];
        let rest = &mut bytes;
        while rest.len() >= 2 {
            let column = usize::from(u16::from_le_bytes(take(rest)?));
            let kind = *self.types.get(column).context("a property belongs to no column")?;
            cells[column] = match kind {
                ColumnType::Bool => Cell::Bool(take(rest)? != [0]),
                ColumnType::Byte => Cell::Int(i8::from_le_bytes(take(rest)?).into()),
                ColumnType::UByte => Cell::Int(u8::from_le_bytes(take(rest)?).into()),
                ColumnType::Short => Cell::Int(i16::from_le_bytes(take(rest)?).into()),
                ColumnType::UShort => Cell::Int(u16::from_le_bytes(take(rest)?).into()),
                ColumnType::Int => Cell::Int(i32::from_le_bytes(take(rest)?).into()),
                ColumnType::UInt => Cell::Int(u32::from_le_bytes(take(rest)?).into()),
                ColumnType::Long => Cell::Int(i64::from_le_bytes(take(rest)?)),
                ColumnType::ULong => Cell::Text(u64::from_le_bytes(take(rest)?).to_string().into()),
                ColumnType::Float => Cell::Float(f32::from_le_bytes(take(rest)?).into()),
                ColumnType::Double => Cell::Float(f64::from_le_bytes(take(rest)?)),
                _ => {
                    let size = u32::from_le_bytes(take(rest)?) as usize;
                    match rest.split_off(..size).context(CUT_PROPERTY)? {
                        value if kind == ColumnType::Binary => Cell::Bytes(value),
                        value => Cell::Text(str::from_utf8(value)?.into()),
                    }
                }
            };
        }
        Ok(cells)
    }
}

const CUT_PROPERTY: &str = "a property is cut off";

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    Ok(bytes.split_off(..N).context(CUT_PROPERTY)?.try_into()?)
}

/// The geometry of a feature of `size` bytes, in a file whose header declares that type.
pub fn feature_figure(
    feature: Feature,
    declared: GeometryType,
    mut size: usize,
) -> Result<Option<Figure>> {
    feature.geometry().map(|shape| figure(shape, declared, &mut size)).transpose()
}

/// Parts may share storage, so `budget`, the feature's size in bytes, bounds what they unfold to.
fn figure(shape: Geometry, declared: GeometryType, budget: &mut usize) -> Result<Figure> {
    let code = if declared == GeometryType::Unknown { shape.type_() } else { declared };
    let kind = Kind::from_code(code.0.into())?;
    let count = shape.xy().map_or(0, |xy| xy.len() / 2);
    let ends = shape.ends().filter(|ends| !ends.is_empty());
    let size = 4 + 16 * count + 4 * ends.map_or(0, |ends| ends.len());
    *budget = budget.checked_sub(size).context("the geometry is larger than its feature")?;
    if let Kind::MultiPolygon | Kind::GeometryCollection = kind {
        let declared =
            if kind == Kind::MultiPolygon { GeometryType::Polygon } else { GeometryType::Unknown };
        let parts = shape.parts().into_iter().flatten().map(|part| figure(part, declared, budget));
        return Ok(Figure::of_parts(kind, Dims::default(), parts.collect::<Result<_>>()?));
    }
    let dims = Dims {
        z: shape.z().is_some_and(|z| !z.is_empty()),
        m: shape.m().is_some_and(|m| !m.is_empty()),
    };
    let mut vertices: Vec<Vertex> = vec![[0.0; 4]; count];
    for (axis, values) in [(0, shape.xy()), (1, shape.xy()), (2, shape.z()), (3, shape.m())] {
        let Some(values) = values.filter(|values| !values.is_empty()) else { continue };
        let (first, step) = if axis < 2 { (axis, 2) } else { (0, 1) };
        ensure!(values.len() == count * step, "the coordinates' arrays differ in length");
        vertices
            .iter_mut()
            .enumerate()
            .for_each(|(at, vertex)| vertex[axis] = values.get(first + at * step));
    }
    let parts = match (kind, ends) {
        (Kind::Point, _) => {
            return Ok(Figure::point(dims, vertices.first().copied().unwrap_or([f64::NAN; 4])));
        }
        (Kind::LineString, _) => return Ok(Figure::line(dims, vertices)),
        (Kind::MultiPoint, _) => {
            vertices.into_iter().map(|vertex| Figure::point(dims, vertex)).collect()
        }
        (_, None) if count == 0 => Vec::new(),
        (_, None) => vec![Figure::line(dims, vertices)],
        (_, Some(ends)) => {
            let mut start = 0;
            let run = |end: u32| {
                let run = vertices.get(std::mem::replace(&mut start, end as usize)..end as usize);
                Ok(Figure::line(dims, run.context("a ring ends outside the coordinates")?.to_vec()))
            };
            ends.iter().map(run).collect::<Result<_>>()?
        }
    };
    Ok(Figure::of_parts(kind, dims, parts))
}
