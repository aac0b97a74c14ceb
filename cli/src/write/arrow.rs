//! GeoParquet 1.1 and Arrow IPC, both with the geometry as WKB.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use arrow_array::ArrayRef;
use arrow_ipc::writer::{FileWriter, StreamWriter};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema};
use parquet::file::metadata::KeyValue;
use serde_json::{Value, json};

use super::row_groups::RowGroups;
use super::{Contents, GeometryRole, Writer};
use crate::table::{self, Census, Chunk};

enum Encoder {
    Parquet(RowGroups),
    File(FileWriter<BufWriter<File>>),
    Stream(StreamWriter<BufWriter<File>>),
}

struct Batches {
    encoder: Encoder,
    schema: SchemaRef,
    crs: Value,
    /// `None` if there is no geometry.
    census: Option<Census>,
}

pub fn parquet(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    create(contents, |schema| Ok(Encoder::Parquet(RowGroups::new(File::create(path)?, schema)?)))
}

pub fn file(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    create(contents, |schema| {
        Ok(Encoder::File(FileWriter::try_new_buffered(File::create(path)?, schema)?))
    })
}

pub fn stream(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    create(contents, |schema| {
        Ok(Encoder::Stream(StreamWriter::try_new_buffered(File::create(path)?, schema)?))
    })
}

fn create(
    contents: Contents,
    start: impl FnOnce(&SchemaRef) -> Result<Encoder>,
) -> Result<Box<dyn Writer>> {
    let crs = contents.crs.as_ref().map_or(Value::Null, |crs| crs.json());
    // Each chunk has its own dictionaries, which an IPC file cannot hold.
    let plain = |(field, name): (&Arc<Field>, String)| match field.data_type() {
        DataType::Dictionary(_, values) => Field::new(name, *values.clone(), true),
        _ => Field::clone(field).with_name(name),
    };
    let mut fields: Vec<_> =
        contents.schema.fields().iter().zip(contents.names()).map(plain).collect();
    let census = (contents.geometry != GeometryRole::Absent).then(Census::new);
    let mut metadata = HashMap::new();
    if let Some(census) = &census {
        fields.push(table::as_wkb(Field::new("geometry", DataType::Binary, true), &crs));
        metadata.insert("geo".to_owned(), geo_metadata(&fields, &crs, census));
    }
    let schema = Arc::new(Schema::new_with_metadata(fields, metadata));
    Ok(Box::new(Batches { encoder: start(&schema)?, schema, crs, census }))
}

fn geo_metadata(fields: &[impl Borrow<Field>], crs: &Value, census: &Census) -> String {
    // An empty list means "unknown", which is all that GeoParquet 1.1 can say of M.
    let types = census.types.iter().filter(|_| !census.dims().m);
    let types: Vec<_> =
        types.map(|(kind, dims)| format!("{}{}", kind.name(), dims.suffix())).collect();
    let mut column = json!({ "encoding": "WKB", "geometry_types": types, "crs": crs });
    if let Some(sides) = census.extent.sides() {
        column["bbox"] = json!(sides);
    }
    let mut columns = json!({});
    for field in fields.iter().map(Borrow::<Field>::borrow) {
        if field.extension_type_name() == Some("geoarrow.wkb") {
            let about: Value = serde_json::from_str(field.extension_type_metadata().unwrap_or(""))
                .unwrap_or_default();
            columns[field.name()] =
                json!({ "encoding": "WKB", "geometry_types": [], "crs": about["crs"] });
        }
    }
    columns["geometry"] = column;
    json!({ "version": "1.1.0", "primary_column": "geometry", "columns": columns }).to_string()
}

impl Writer for Batches {
    fn write(&mut self, chunk: &Chunk) -> Result<()> {
        let attributes = chunk.attributes.columns().iter().zip(self.schema.fields());
        let mut columns: Vec<ArrayRef> = attributes
            .map(|(column, field)| arrow_cast::cast(column, field.data_type()))
            .collect::<Result<_, _>>()?;
        if let Some(census) = &mut self.census {
            let (wkb, own) =
                chunk.geometry.standard_wkb(&chunk.origin).context(chunk.origin.file.clone())?;
            census.merge(own);
            columns.push(Arc::new(wkb));
        }
        let batch = table::batch(&self.schema, columns, chunk.len())?;
        match &mut self.encoder {
            Encoder::Parquet(encoder) => encoder.write(batch)?,
            Encoder::File(encoder) => encoder.write(&batch)?,
            Encoder::Stream(encoder) => encoder.write(&batch)?,
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Option<String>> {
        match self.encoder {
            Encoder::Parquet(encoder) => {
                let (mut schema, mut metadata) = (Schema::clone(&self.schema), Vec::new());
                if let Some(census) = &self.census {
                    let geo = geo_metadata(self.schema.fields(), &self.crs, census);
                    schema.metadata.insert("geo".into(), geo.clone());
                    metadata.push(KeyValue::new("geo".into(), geo));
                }
                let embedded = encode_arrow_schema(&schema);
                metadata.push(KeyValue::new(ARROW_SCHEMA_META_KEY.into(), embedded));
                encoder.finish(metadata)?;
            }
            Encoder::File(mut encoder) => encoder.finish()?,
            Encoder::Stream(mut encoder) => encoder.finish()?,
        }
        Ok(None)
    }
}
