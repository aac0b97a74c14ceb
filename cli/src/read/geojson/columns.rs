//! The columns that features' properties make, and their types.

use anyhow::{Result, bail};
use arrow_schema::{DataType, Field};
use indexmap::IndexMap;
use serde_json::Value;

use crate::figure::geojson::Name;
use crate::table::{self, Cell};

/// More distinct property names than this mean that the names are data.
const MAX_COLUMNS: usize = 10_000;

pub type Columns = IndexMap<String, Holds>;

/// Adds a column, or widens it, and gives its place. Features mostly have their properties in one
/// order, so `likely` saves hashing the name.
pub fn note(columns: &mut Columns, name: &str, holds: Holds, likely: usize) -> Result<usize> {
    let is_there = columns.get_index(likely).is_some_and(|(known, _)| known == name);
    match (is_there.then_some(likely).or_else(|| columns.get_index_of(name)), columns.len()) {
        (Some(place), _) => {
            columns[place] = columns[place].and(holds);
            Ok(place)
        }
        (None, MAX_COLUMNS..) => {
            bail!("the features have more than {MAX_COLUMNS} different properties")
        }
        (None, _) => Ok(columns.insert_full(name.to_owned(), holds).0),
    }
}

/// The narrowest type that holds every value of a property.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Nothing,
    Bool,
    Int,
    /// Whole numbers that a float would round.
    LongInt,
    Float,
    Text,
    Json,
}

impl Holds {
    pub fn of(json: &str) -> Holds {
        match json.as_bytes()[0] {
            b'n' => Holds::Nothing,
            b't' | b'f' => Holds::Bool,
            b'"' => Holds::Text,
            b'{' | b'[' => Holds::Json,
            _ if json.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => Holds::Float,
            _ => match json.parse::<i64>() {
                Ok(whole) if whole.unsigned_abs() <= 1 << 53 => Holds::Int,
                Ok(_) => Holds::LongInt,
                Err(_) => Holds::Text,
            },
        }
    }

    fn and(self, other: Holds) -> Holds {
        match (self, other) {
            _ if self == other => self,
            (Holds::Nothing, only) | (only, Holds::Nothing) => only,
            (Holds::Int, wider @ (Holds::Float | Holds::LongInt))
            | (wider @ (Holds::Float | Holds::LongInt), Holds::Int) => wider,
            (Holds::Json, _) | (_, Holds::Json) => Holds::Json,
            _ => Holds::Text,
        }
    }

    pub fn field(self, name: &str) -> Field {
        let data_type = match self {
            Holds::Bool => DataType::Boolean,
            Holds::Int | Holds::LongInt => DataType::Int64,
            Holds::Float => DataType::Float64,
            Holds::Nothing => DataType::Null,
            Holds::Text => DataType::Utf8,
            Holds::Json => return table::json_field(name),
        };
        Field::new(name, data_type, true)
    }

    pub fn cell(self, json: &str) -> Result<Cell<'_>> {
        Ok(match self {
            _ if json == "null" => Cell::Null,
            Holds::Bool => Cell::Bool(json == "true"),
            Holds::Int | Holds::LongInt => Cell::Int(json.parse()?),
            Holds::Float => Cell::Float(json.parse()?),
            Holds::Text if json.starts_with('"') => {
                Cell::Text(serde_json::from_str::<Name>(json)?.0)
            }
            Holds::Json => Cell::Text(serde_json::from_str::<Value>(json)?.to_string().into()),
            _ => Cell::Text(json.into()),
        })
    }
}
