//! A GeoPackage with one layer, named after the file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rusqlite::types::{ToSqlOutput, ValueRef};
use rusqlite::{Connection, params};

use super::values::{Class, Values};
use super::{Contents, Writer};
use crate::crs::Crs;
use crate::figure::{Dims, Figure, Kind};
use crate::table::{self, Cell, Census, Chunk};

/// The id of a CRS without an EPSG code, and the id under which GDAL sees no CRS at all.
const OWN_SRS: i32 = 100_000;
const NO_SRS: i32 = 99_999;

struct Package {
    database: Connection,
    layer: String,
    geometry_column: String,
    insert: String,
    srs: i32,
    census: Census,
}

/// A name as SQL must spell it.
pub fn quoted_identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub fn create(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    let layer = contents.layer_name();
    let older = crate::read::layers(&contents.destination).unwrap_or_default();
    ensure!(
        older.iter().all(|name| *name == layer),
        "it has layers that would be lost: {}",
        older.join(", ")
    );
    let database = Connection::open(path)?;
    database.execute_batch(include_str!("geopackage.sql"))?;
    register(&database, Some(&Crs::wgs84()))?;
    let srs = register(&database, contents.crs.as_ref())?;
    // SQLite ignores letter case in names, so a Shapefile's AREA clashes with a measured area.
    let mut taken: Vec<String> = Vec::new();
    let mut claim = |name: &str, suffix| {
        let name = table::free_name(name, suffix, |name| table::position(&taken, name).is_some());
        taken.push(name.clone());
        name
    };
    let mut names: Vec<_> = table::names(&contents.schema)
        .iter()
        .rev()
        .map(|name| quoted_identifier(&claim(name, "_input")))
        .collect();
    names.reverse();
    let (key, geometry_column) = (claim("fid", "_1"), claim("geom", "_1"));
    let declared = names
        .iter()
        .zip(contents.schema.fields())
        .map(|(name, field)| format!(", {name} {}", sql_type(Class::of(field))));
    let (table, declared): (_, String) = (quoted_identifier(&layer), declared.collect());
    let own = format!("{key} INTEGER PRIMARY KEY NOT NULL, {geometry_column} GEOMETRY");
    database.execute(&format!("CREATE TABLE {table} ({own}{declared})"), [])?;
    let insert = format!("INSERT INTO {table} VALUES (NULL, ?{})", ", ?".repeat(names.len()));
    Ok(Box::new(Package { database, layer, geometry_column, insert, srs, census: Census::new() }))
}

fn register(database: &Connection, crs: Option<&Crs>) -> Result<i32> {
    let (name, srs, authority, wkt) = match crs.map(|crs| (crs, crs.code())) {
        Some((crs, Some(code))) => {
            (crs.to_string(), code.try_into()?, "EPSG", crs.wkt().unwrap_or("undefined".into()))
        }
        Some((crs, None)) => (crs.to_string(), OWN_SRS, "NONE", crs.wkt()?),
        None => ("Undefined SRS".into(), NO_SRS, "GDAL", "LOCAL_CS[\"Undefined SRS\"]".into()),
    };
    database.execute(
        "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?1, ?2, ?3, ?2, ?4, NULL)",
        params![name, srs, authority, wkt],
    )?;
    Ok(srs)
}

fn sql_type(class: Class) -> &'static str {
    match class {
        Class::Bool => "BOOLEAN",
        Class::Int16 => "SMALLINT",
        Class::Int32 => "MEDIUMINT",
        Class::Int64 | Class::UInt64 => "INTEGER",
        Class::Float32 => "FLOAT",
        Class::Float64 | Class::Decimal => "REAL",
        Class::Date => "DATE",
        Class::Moment => "DATETIME",
        Class::Bytes => "BLOB",
        Class::Text | Class::Json => "TEXT",
    }
}

fn write_blob(figure: &Figure, srs: i32, out: &mut Vec<u8>) {
    let envelope = figure.extent().sides().filter(|_| figure.kind != Kind::Point);
    let flags = 1 | u8::from(envelope.is_some()) << 1 | u8::from(figure.is_empty()) << 4;
    out.extend([b'G', b'P', 0, flags]);
    out.extend(srs.to_le_bytes());
    if let Some([west, south, east, north]) = envelope {
        out.extend([west, east, south, north].map(f64::to_le_bytes).as_flattened());
    }
    figure.write_wkb(out);
}

impl Writer for Package {
    fn write(&mut self, chunk: &Chunk) -> Result<()> {
        let columns = Values::of_batch(&chunk.attributes)?;
        let (mut insert, mut blob) = (self.database.prepare(&self.insert)?, Vec::new());
        for row in 0..chunk.len() {
            blob.clear();
            let figure = chunk.geometry.figure(row).with_context(|| chunk.place(row))?;
            if let Some(figure) = &figure {
                self.census.add(figure);
                write_blob(figure, self.srs, &mut blob);
            }
            insert.raw_bind_parameter(1, figure.map(|_| &blob))?;
            for (place, column) in columns.iter().enumerate() {
                let cell = column.cell(row);
                let value = match &cell {
                    Cell::Null => ValueRef::Null,
                    Cell::Bool(truth) => ValueRef::Integer((*truth).into()),
                    Cell::Int(whole) => ValueRef::Integer(*whole),
                    Cell::Float(real) => ValueRef::Real(*real),
                    Cell::Text(digits) if column.class == Class::UInt64 => {
                        ValueRef::Integer(digits.parse().with_context(|| {
                            format!("{}: GeoPackage cannot hold {digits}", chunk.place(row))
                        })?)
                    }
                    Cell::Text(text) => ValueRef::Text(text.as_bytes()),
                    Cell::Bytes(bytes) => ValueRef::Blob(bytes),
                };
                insert.raw_bind_parameter(place + 2, ToSqlOutput::Borrowed(value))?;
            }
            insert.raw_execute()?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Option<String>> {
        let Package { database, layer, geometry_column, srs, census, .. } = *self;
        let [west, south, east, north] =
            census.extent.sides().map_or([None; 4], |sides| sides.map(Some));
        database.execute(
            "INSERT INTO gpkg_contents \
             (table_name, data_type, identifier, min_x, min_y, max_x, max_y, srs_id) \
             VALUES (?1, 'features', ?1, ?2, ?3, ?4, ?5, ?6)",
            params![layer, west, south, east, north, srs],
        )?;
        // 0 means that no geometry has the dimension, 1 that all must, and 2 that any may.
        let presence = |has: fn(&Dims) -> bool| match census
            .types
            .iter()
            .filter(|(_, dims)| has(dims))
            .count()
        {
            0 => 0,
            count => 1 + i32::from(count < census.types.len() || census.kind().is_none()),
        };
        let kind = census.kind().map_or("Geometry", Kind::name).to_uppercase();
        database.execute(
            "INSERT INTO gpkg_geometry_columns VALUES (?, ?, ?, ?, ?, ?)",
            params![
                layer,
                geometry_column,
                kind,
                srs,
                presence(|dims| dims.z),
                presence(|dims| dims.m)
            ],
        )?;
        // The column must be declared with that type too, which is known only now. The name has no
        // effect on how SQLite stores blobs.
        database.execute_batch("PRAGMA writable_schema = ON")?;
        let declaration = |kind: &str| format!("KEY NOT NULL, {geometry_column} {kind}");
        database.execute(
            "UPDATE sqlite_master SET sql = replace(sql, ?, ?) WHERE name = ?",
            params![declaration("GEOMETRY"), declaration(&kind), layer],
        )?;
        database.execute_batch("COMMIT")?;
        database.close().map_err(|(_, error)| error)?;
        Ok(None)
    }
}
