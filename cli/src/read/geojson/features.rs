//! Parses features before the types of their properties are known.

use anyhow::{Context, Result, bail};
use arrow_array::BinaryArray;
use arrow_schema::SchemaRef;
use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::columns::{Columns, Holds, note};
use crate::figure::geojson::{self, Name};
use crate::read::delimited::NOT_UTF8;
use crate::read::records::Records;
use crate::table::{Cell, Chunk, GeometryColumn, RowsBuilder, WkbBuilder};

/// The columns that a block of features has.
pub fn survey(records: &Records) -> Result<Columns> {
    let mut columns = Columns::new();
    records.try_each(|record| {
        let feature = Feature::<IgnoredAny>::parse(str::from_utf8(record).context(NOT_UTF8)?)?;
        feature.attributes().zip(0..).try_for_each(|((name, value), at)| {
            note(&mut columns, &name.0, Holds::of(value.get()), at).map(drop)
        })
    })?;
    Ok(columns)
}

/// A block of features, whose properties are still JSON.
pub struct Parsed {
    pub columns: Columns,
    geometry: BinaryArray,
    /// The values of all rows, one after another.
    json: String,
    /// For each value, its column and its length. [`END_OF_ROW`] follows those of each row.
    values: Vec<(u32, u32)>,
    first_row: u64,
}

const END_OF_ROW: (u32, u32) = (u32::MAX, 0);

impl Parsed {
    pub fn new(records: &Records, with_attributes: bool) -> Result<Parsed> {
        let (mut columns, mut geometry) = (Columns::new(), WkbBuilder::default());
        let (mut json, mut values) = (String::new(), Vec::new());
        records.try_each(|record| {
            let text = str::from_utf8(record).context(NOT_UTF8)?;
            let mut feature = Feature::parse(text)?;
            let shape = match (feature.kind.as_ref().map(|kind| &*kind.0), feature.geometry.take())
            {
                (_, Some(shape)) => Some(shape),
                (Some(kind), None) if kind.eq_ignore_ascii_case("Feature") => None,
                (Some(_), None) => Some(geojson::parse(text)?),
                (None, None) => bail!("this is not GeoJSON: the object has no `type`"),
            };
            geometry.push(shape.map(geojson::read).transpose()?.as_ref())?;
            for ((name, value), at) in feature.attributes().zip(0..).filter(|_| with_attributes) {
                let column = note(&mut columns, &name.0, Holds::of(value.get()), at)?;
                json.push_str(value.get());
                values.push((column as u32, value.get().len().try_into()?));
            }
            values.push(END_OF_ROW);
            Ok(())
        })?;
        let first_row = records.first_row();
        Ok(Parsed { columns, geometry: geometry.finish(), json, values, first_row })
    }

    /// `wanted` are the columns of `schema`, with the types that they have in the whole file.
    pub fn chunk(self, wanted: &Columns, schema: &SchemaRef) -> Result<Chunk> {
        let places: Vec<_> = self.columns.keys().map(|name| wanted.get_index_of(name)).collect();
        let (mut rows, mut cells) = (RowsBuilder::new(schema), vec![Cell::Null; wanted.len()]);
        let mut rest = self.json.as_str();
        for (values, row) in
            self.values.split_inclusive(|own| *own == END_OF_ROW).zip(self.first_row..)
        {
            let at = || format!("row {row}");
            for &(column, length) in &values[..values.len() - 1] {
                let json;
                (json, rest) = rest.split_at(length as usize);
                if let Some(place) = places[column as usize] {
                    cells[place] = wanted[place].cell(json).with_context(at)?;
                }
            }
            for (place, cell) in cells.iter_mut().enumerate() {
                rows.push(place, std::mem::replace(cell, Cell::Null)).with_context(at)?;
            }
        }
        let geometry = GeometryColumn::Wkb(self.geometry);
        Ok(Chunk::new(rows.finish(geometry.len())?, geometry, self.first_row))
    }
}

/// `G` is the geometry, or what passes over it.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON feature")]
struct Feature<'a, G> {
    #[serde(borrow, rename = "type")]
    kind: Option<Name<'a>>,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    geometry: Option<G>,
    #[serde(borrow)]
    properties: Option<Properties<'a>>,
}

#[derive(Default)]
struct Properties<'a>(Vec<(Name<'a>, &'a RawValue)>);

impl<'de: 'a, 'a> Deserialize<'de> for Properties<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Properties::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Properties<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object of properties")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(member) = members.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }

    /// PHP and others write an empty object as `[]`.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        match items.next_element::<IgnoredAny>()? {
            Some(_) => Err(serde::de::Error::custom("`properties` is an array")),
            None => Ok(self),
        }
    }
}

impl<'a, G: Deserialize<'a>> Feature<'a, G> {
    fn parse(json: &'a str) -> Result<Self> {
        serde_json::from_str(json).map_err(geojson::without_position)
    }

    /// The properties, after the feature's `id` unless one of them has that name.
    fn attributes(self) -> impl Iterator<Item = (Name<'a>, &'a RawValue)> {
        let properties = self.properties.unwrap_or_default().0;
        let id = self.id.filter(|_| properties.iter().all(|(name, _)| name.0 != "id"));
        id.map(|id| (Name("id".into()), id)).into_iter().chain(properties)
    }
}
