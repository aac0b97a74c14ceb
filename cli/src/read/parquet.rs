//! Parquet: each row group, or slice of a large one, is a job, and only the wanted columns are decompressed.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arrow_schema::{DataType, Schema};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::LogicalType;
use parquet::column::page::PageReader;
use parquet::file::metadata::{ColumnChunkMetaData, FileMetaData, RowGroupMetaData};
use parquet::file::serialized_reader::SerializedPageReader;

use super::geoarrow::{Declared, Layout};
use super::{CHUNK_BYTES, CHUNK_ROWS, Plan, Request, Source};
use crate::crs::Crs;
use crate::pipeline::ITEMS_AHEAD;

/// Each slice decodes a column's dictionary and one of its pages again, which are about 1 MiB each.
const SLICE_COLUMN_BYTES: usize = 6 << 20;

pub fn open(path: &Path, request: &Request) -> Result<Source> {
    let footer = ArrowReaderMetadata::load(&File::open(path)?, Default::default())
        .context("it is cut off, or is not Parquet")?;
    let about = footer.metadata().file_metadata();
    let layout = Layout::new(footer.schema(), value(about, "geo"), typed_columns(about), request)?;
    let columns = ProjectionMask::roots(about.schema_descr(), layout.columns());
    let rows = u64::try_from(about.num_rows()).ok();
    let footer = with_views(footer, &layout)?;
    let (path, own) = (path.to_owned(), layout.clone());
    let plan: Plan = Box::new(move |start| {
        let mut first_row = 0;
        for (index, group) in footer.metadata().row_groups().iter().enumerate() {
            let (rows, batch) = (usize::try_from(group.num_rows())?, batch_size(group, &columns));
            let step = slice_size(&path, group, &columns, batch)?;
            for offset in (0..rows).step_by(step) {
                let (layout, limit) = (own.clone(), step.min(rows - offset));
                let (mut row, end) = (first_row, first_row + limit as u64);
                first_row = end;
                let mut reader = ParquetRecordBatchReaderBuilder::new_with_metadata(
                    File::open(&path)?,
                    footer.clone(),
                )
                .with_row_groups(vec![index])
                .with_batch_size(batch)
                .with_projection(columns.clone());
                if limit < rows {
                    reader = reader.with_offset(offset).with_limit(limit);
                }
                start(Box::new(move |emit| {
                    for batch in reader.build()? {
                        let batch = batch.with_context(|| format!("after row {row}"))?;
                        emit(layout.chunk(&batch, row)?)?;
                        row += batch.num_rows() as u64;
                    }
                    ensure!(
                        row == end,
                        "row group {index} ends at row {row}, but the footer says otherwise"
                    );
                    Ok(())
                }))?;
            }
        }
        Ok(())
    });
    Ok(layout.source(rows, plan))
}

/// Has WKB decoded as views of its pages. Plain binary is copied again each time that it grows.
fn with_views(footer: ArrowReaderMetadata, layout: &Layout) -> Result<ArrowReaderMetadata> {
    let mut fields = footer.schema().fields().to_vec();
    let Some(field) = layout.geometry_column().map(|place| &mut fields[place]) else {
        return Ok(footer);
    };
    if !matches!(field.data_type(), DataType::Binary | DataType::LargeBinary) {
        return Ok(footer);
    }
    Arc::make_mut(field).set_data_type(DataType::BinaryView);
    let schema = Schema::new_with_metadata(fields, footer.schema().metadata().clone());
    let options = ArrowReaderOptions::new().with_schema(Arc::new(schema));
    Ok(ArrowReaderMetadata::try_new(footer.metadata().clone(), options)?)
}

fn read<'a>(
    group: &'a RowGroupMetaData,
    columns: &ProjectionMask,
) -> impl Iterator<Item = &'a ColumnChunkMetaData> {
    let leaves = group.columns().iter().enumerate();
    leaves.filter_map(|(leaf, column)| columns.leaf_included(leaf).then_some(column))
}

fn rows_in(bytes: usize, group: &RowGroupMetaData, columns: &ProjectionMask) -> usize {
    let sizes = read(group, columns).map(|column| {
        column.unencoded_byte_array_data_bytes().unwrap_or(column.uncompressed_size())
    });
    (bytes as f64 * group.num_rows() as f64 / sizes.map(|size| size as f64).sum::<f64>()) as usize
}

fn batch_size(group: &RowGroupMetaData, columns: &ProjectionMask) -> usize {
    rows_in(CHUNK_BYTES, group, columns).clamp(1, CHUNK_ROWS)
}

/// How many of a group's rows make a job. A job passes over the pages before its own unread, which it
/// can do only if they are small and not of lists.
fn slice_size(
    path: &Path,
    group: &RowGroupMetaData,
    columns: &ProjectionMask,
    batch: usize,
) -> Result<usize> {
    let rows = usize::try_from(group.num_rows())?.max(1);
    let least = rows_in(SLICE_COLUMN_BYTES * read(group, columns).count(), group, columns);
    let step = least.div_ceil(batch).max(ITEMS_AHEAD).saturating_mul(batch);
    if step >= rows {
        return Ok(rows);
    }
    let file = Arc::new(File::open(path)?);
    for column in read(group, columns) {
        let mut pages = SerializedPageReader::new(file.clone(), column, rows, None)?;
        if pages.peek_next_page()?.is_some_and(|page| page.is_dict) {
            pages.skip_next_page()?;
        }
        let page_rows = pages.peek_next_page()?.and_then(|page| page.num_rows.or(page.num_levels));
        let page_bytes =
            column.uncompressed_size() as f64 * page_rows.unwrap_or(rows) as f64 / rows as f64;
        if column.column_descr().max_rep_level() > 0 || page_bytes > SLICE_COLUMN_BYTES as f64 / 2.0
        {
            return Ok(rows);
        }
    }
    Ok(step)
}

fn value<'a>(about: &'a FileMetaData, key: &str) -> Option<&'a str> {
    about.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref()
}

/// The columns of Parquet's own geometry and geography types.
fn typed_columns(about: &FileMetaData) -> Vec<Declared> {
    let columns =
        about.schema_descr().columns().iter().filter(|column| column.path().parts().len() == 1);
    let declare = |name: &str, crs: &Option<String>| {
        let stated = crs.as_deref().filter(|text| !text.is_empty()).unwrap_or("OGC:CRS84");
        let crs = match stated.split_once(':') {
            Some(("srid", "0")) => None,
            Some(("srid", code)) => Some(Crs::stated(&format!("EPSG:{code}"))),
            Some(("projjson", key)) => Some(Crs::stated(value(about, key).unwrap_or(stated))),
            _ => Some(Crs::stated(stated)),
        };
        Declared { name: name.to_owned(), encoding: String::new(), crs }
    };
    columns
        .filter_map(|column| match column.logical_type_ref()? {
            LogicalType::Geometry(geometry) => Some(declare(column.name(), &geometry.crs)),
            LogicalType::Geography(geography) => Some(declare(column.name(), &geography.crs)),
            _ => None,
        })
        .collect()
}
