//! Reduces Arrow's many types to the few that other formats have.

use std::io::Write;

use anyhow::{Context, Result};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, RecordBatch, StringArray};
use arrow_cast::cast;
use arrow_schema::{DataType, Field};

use crate::table::Cell;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Bool,
    Int16,
    Int32,
    Int64,
    /// Held as digits, since it may not fit an `i64`.
    UInt64,
    Float32,
    Float64,
    /// Held as digits.
    Decimal,
    Text,
    Date,
    Moment,
    Json,
    Bytes,
}

impl Class {
    pub fn of(field: &Field) -> Class {
        match field.extension_type_name() {
            Some("arrow.json") => Class::Json,
            _ => Class::of_type(field.data_type()),
        }
    }

    fn of_type(data_type: &DataType) -> Class {
        use DataType::*;
        match data_type {
            Boolean => Class::Bool,
            Int8 | UInt8 | Int16 => Class::Int16,
            UInt16 | Int32 => Class::Int32,
            UInt32 | Int64 => Class::Int64,
            UInt64 => Class::UInt64,
            Float16 | Float32 => Class::Float32,
            Float64 => Class::Float64,
            Date32 => Class::Date,
            Date64 | Timestamp(..) => Class::Moment,
            Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => Class::Bytes,
            Dictionary(_, values) => Class::of_type(values),
            decimal if decimal.is_numeric() => Class::Decimal,
            nested if nested.is_nested() => Class::Json,
            _ => Class::Text,
        }
    }
}

/// A column whose cells can be taken one at a time.
pub struct Values {
    pub class: Class,
    array: ArrayRef,
}

impl Values {
    pub fn of_batch(batch: &RecordBatch) -> Result<Vec<Values>> {
        let columns = batch.schema_ref().fields().iter().zip(batch.columns());
        columns
            .map(|(field, array)| {
                Values::new(field, array).with_context(|| format!("column `{}`", field.name()))
            })
            .collect()
    }

    pub fn new(field: &Field, array: &ArrayRef) -> Result<Values> {
        let class = Class::of(field);
        let array = match (class, array.data_type()) {
            (_, DataType::Dictionary(_, values)) => {
                return Values::new(
                    &field.clone().with_data_type(*values.clone()),
                    &cast(array, values)?,
                );
            }
            (Class::Bool, _) => array.clone(),
            (Class::Int16 | Class::Int32 | Class::Int64, _) => cast(array, &DataType::Int64)?,
            (Class::Float32, _) => cast(array, &DataType::Float32)?,
            (Class::Float64, _) => array.clone(),
            (Class::Bytes, _) => cast(array, &DataType::Binary)?,
            (Class::Json, nested) if nested.is_nested() => {
                std::sync::Arc::new(nested_as_json(array)?)
            }
            // A named zone would need the time zone database; the instant is the same in UTC.
            (_, DataType::Timestamp(unit, Some(zone))) if !zone.starts_with(['+', '-']) => cast(
                &cast(array, &DataType::Timestamp(*unit, Some("+00:00".into())))?,
                &DataType::Utf8,
            )?,
            _ => cast(array, &DataType::Utf8)?,
        };
        Ok(Values { class, array })
    }

    pub fn cell(&self, row: usize) -> Cell<'_> {
        match self.class {
            _ if self.array.is_null(row) => Cell::Null,
            Class::Bool => Cell::Bool(self.array.as_boolean().value(row)),
            Class::Int16 | Class::Int32 | Class::Int64 => {
                Cell::Int(self.array.as_primitive::<Int64Type>().value(row))
            }
            Class::Float32 => {
                Cell::Float(self.array.as_primitive::<Float32Type>().value(row).into())
            }
            Class::Float64 => Cell::Float(self.array.as_primitive::<Float64Type>().value(row)),
            Class::Bytes => Cell::Bytes(self.array.as_binary::<i32>().value(row)),
            _ => Cell::Text(self.array.as_string::<i32>().value(row).into()),
        }
    }

    /// A cell as a float, if the column holds numbers.
    pub fn number(&self, row: usize) -> Option<f64> {
        match (self.cell(row), self.class) {
            (Cell::Int(whole), _) => Some(whole as f64),
            (Cell::Float(real), _) => Some(real),
            (Cell::Text(digits), Class::UInt64 | Class::Decimal) => digits.parse().ok(),
            _ => None,
        }
    }

    /// Appends a cell without quotes: numbers so that they read back exactly, bytes in hexadecimal.
    pub fn write_plain(&self, row: usize, out: &mut Vec<u8>) -> Result<()> {
        match self.cell(row) {
            Cell::Null => {}
            Cell::Bool(truth) => write!(out, "{truth}")?,
            Cell::Int(whole) => out.extend(itoa::Buffer::new().format(whole).as_bytes()),
            Cell::Float(real) if self.class == Class::Float32 => {
                out.extend(zmij::Buffer::new().format(real as f32).as_bytes())
            }
            Cell::Float(real) => out.extend(zmij::Buffer::new().format(real).as_bytes()),
            Cell::Text(text) => out.extend(text.as_bytes()),
            Cell::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(out, "{byte:02X}"))?,
        }
        Ok(())
    }

    pub fn write_json(&self, row: usize, out: &mut Vec<u8>) -> Result<()> {
        match (self.cell(row), self.class) {
            (Cell::Float(real), _) if !real.is_finite() => out.extend(b"null"),
            (Cell::Null, _) => out.extend(b"null"),
            (Cell::Text(text), Class::Json) => {
                match serde_json::from_str::<serde::de::IgnoredAny>(&text) {
                    Ok(_) => out.extend(text.bytes().filter(|byte| !b"\r\n".contains(byte))),
                    Err(_) => serde_json::to_writer(out, &text)?,
                }
            }
            (Cell::Text(text), Class::Text | Class::Date | Class::Moment) => {
                serde_json::to_writer(out, &text)?
            }
            (Cell::Bytes(_), _) => {
                out.push(b'"');
                self.write_plain(row, out)?;
                out.push(b'"');
            }
            _ => self.write_plain(row, out)?,
        }
        Ok(())
    }
}

/// Lists as JSON arrays and structs as objects. A map is a list of its entries.
fn nested_as_json(array: &ArrayRef) -> Result<StringArray> {
    let (fields, children, offsets): (Vec<_>, _, _) = match array.data_type() {
        DataType::Struct(fields) => (fields.to_vec(), array.as_struct().columns().to_vec(), None),
        DataType::Map(entry, _) => {
            let map = array.as_map();
            (
                vec![entry.clone()],
                vec![std::sync::Arc::new(map.entries().clone()) as ArrayRef],
                Some(map.offsets().clone()),
            )
        }
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            let list = cast(array, &DataType::List(item.clone()))?;
            (
                vec![item.clone()],
                vec![list.as_list::<i32>().values().clone()],
                Some(list.as_list::<i32>().offsets().clone()),
            )
        }
        other => anyhow::bail!(
            "{other} can be written only to Parquet and Arrow; --columns can leave it out"
        ),
    };
    let children: Vec<_> = fields
        .iter()
        .zip(&children)
        .map(|(field, child)| Values::new(field, child))
        .collect::<Result<_>>()?;
    let text = |row: usize| {
        let mut json = Vec::new();
        match &offsets {
            Some(offsets) => {
                for item in offsets[row]..offsets[row + 1] {
                    children[0].write_json(item as usize, &mut json)?;
                    json.push(b',');
                }
            }
            None => {
                for (field, child) in fields.iter().zip(&children) {
                    serde_json::to_writer(&mut json, field.name())?;
                    json.push(b':');
                    child.write_json(row, &mut json)?;
                    json.push(b',');
                }
            }
        }
        json.pop();
        let inner = String::from_utf8(json)?;
        Ok(if offsets.is_some() { format!("[{inner}]") } else { format!("{{{inner}}}") })
    };
    (0..array.len()).map(|row| array.is_valid(row).then(|| text(row)).transpose()).collect()
}
