//! Writes Parquet with each row group encoded on a thread of its own.

use std::collections::VecDeque;
use std::fs::File;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use arrow_array::{Array, RecordBatch};
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, ArrowWriterOptions,
    compute_leaves,
};
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

/// Small enough that readers can share a file between cores, and that writing needs little memory.
const GROUP_ROWS: usize = 1 << 18;
const GROUP_BYTES: usize = 16 << 20;

/// More groups at once than this wait for the disk.
const MAX_WIDTH: usize = 8;

/// Numbers with more distinct values than fit in this are seldom repeated, and are written plain.
const NUMBERS_DICTIONARY_BYTES: usize = 128 << 10;

pub struct RowGroups {
    file: SerializedFileWriter<File>,
    columns: ArrowRowGroupWriterFactory,
    /// The last of `encoding`, unless that is full.
    open: Option<Open>,
    encoding: VecDeque<JoinHandle<Result<Vec<ArrowColumnChunk>>>>,
}

struct Open {
    batches: Sender<RecordBatch>,
    rows: usize,
    bytes: usize,
}

impl RowGroups {
    pub fn new(file: File, schema: &SchemaRef) -> Result<RowGroups> {
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_column_dictionary_enabled("geometry".into(), false)
            .set_column_statistics_enabled("geometry".into(), EnabledStatistics::None);
        for field in schema.fields().iter().filter(|field| field.data_type().is_primitive()) {
            let column = field.name().as_str().into();
            properties =
                properties.set_column_dictionary_page_size_limit(column, NUMBERS_DICTIONARY_BYTES);
        }
        // The Arrow schema is embedded at the end, once its metadata is complete.
        let options = ArrowWriterOptions::new().with_skip_arrow_metadata(true);
        let options = options.with_properties(properties.build());
        let writer = ArrowWriter::try_new_with_options(file, Arc::clone(schema), options)?;
        let (file, columns) = writer.into_serialized_writer()?;
        Ok(RowGroups { file, columns, open: None, encoding: VecDeque::new() })
    }

    pub fn write(&mut self, batch: RecordBatch) -> Result<()> {
        if batch.num_rows() == 0 {
            return Ok(());
        }
        let mut open = self.open.take().map_or_else(|| self.start_group(), Ok)?;
        open.rows += batch.num_rows();
        for column in batch.columns() {
            open.bytes += column.to_data().get_slice_memory_size()?;
        }
        // An encoder that has failed says why when it is joined.
        _ = open.batches.send(batch);
        self.append_until(usize::MAX)?;
        self.open = (open.rows < GROUP_ROWS && open.bytes < GROUP_BYTES).then_some(open);
        Ok(())
    }

    pub fn finish(mut self, metadata: Vec<KeyValue>) -> Result<()> {
        self.open = None;
        self.append_until(0)?;
        metadata.into_iter().for_each(|entry| self.file.append_key_value_metadata(entry));
        self.file.close()?;
        Ok(())
    }

    fn start_group(&mut self) -> Result<Open> {
        // Encoding is at most about half of a job.
        self.append_until((rayon::current_num_threads() / 2).clamp(1, MAX_WIDTH) - 1)?;
        let index = self.file.flushed_row_groups().len() + self.encoding.len();
        let (writers, (batches, received)) =
            (self.columns.create_column_writers(index)?, channel());
        self.encoding.push_back(thread::spawn(move || encode(writers, received)));
        Ok(Open { batches, rows: 0, bytes: 0 })
    }

    /// Appends the groups that are ready, and waits for more until at most `most` are left.
    fn append_until(&mut self, most: usize) -> Result<()> {
        loop {
            let must_wait = self.encoding.len() > most;
            let Some(next) = self.encoding.pop_front_if(|next| must_wait || next.is_finished())
            else {
                return Ok(());
            };
            let columns = next.join().map_err(|_| anyhow!("the Parquet encoder stopped"))??;
            let mut group = self.file.next_row_group()?;
            columns.into_iter().try_for_each(|column| column.append_to_row_group(&mut group))?;
            group.close()?;
        }
    }
}

fn encode(
    mut writers: Vec<ArrowColumnWriter>,
    batches: Receiver<RecordBatch>,
) -> Result<Vec<ArrowColumnChunk>> {
    for batch in batches {
        let mut writers = writers.iter_mut();
        for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
            for (leaf, writer) in compute_leaves(field, column)?.iter().zip(&mut writers) {
                writer.write(leaf)?;
            }
        }
    }
    Ok(writers.into_iter().map(ArrowColumnWriter::close).collect::<Result<_, _>>()?)
}
