//! GeoJSON. A first pass settles the columns and their types. What it parses is kept if the file is
//! small, and otherwise a second pass streams the file.

mod columns;
mod features;
mod split;

use std::io::BufReader;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use anyhow::{Result, bail};
use serde_json::Value;

use self::columns::{Columns, note};
use self::features::{Parsed, survey};
use super::records::Records;
use super::{Plan, Request, Source, delimited};
use crate::crs::Crs;
use crate::pipeline::{self, Emit};
use crate::table;

/// How many more bytes of files may be kept. Parsed, they take about half as many.
static ROOM: AtomicU64 = AtomicU64::new(256 << 20);

pub fn open(path: &Path, request: &Request) -> Result<Source> {
    let size = path.metadata()?.len();
    let is_kept = ROOM.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(size)).is_ok();
    let (path, encoding) = (path.to_owned(), request.options.encoding);
    let split = move |emit: Emit<Records>| {
        split::split(BufReader::with_capacity(1 << 16, delimited::text(&path, encoding)?), emit)
    };
    let (first_pass, with_attributes) = (split.clone(), request.wants_attributes());
    let first_look = move |records: &Records| {
        Ok(match (is_kept, with_attributes) {
            (true, _) => {
                Parsed::new(records, with_attributes).map(|own| (own.columns.clone(), Some(own)))?
            }
            (false, true) => (survey(records)?, None),
            (false, false) => (Columns::new(), None),
        })
    };
    let (sender, outcome) = mpsc::channel();
    let blocks = pipeline::ordered(move |start| {
        let found = first_pass(&mut |records| {
            start(Box::new(move |emit| first_look(&records).and_then(emit)))
        })?;
        Ok(sender.send(found)?)
    });
    let (mut columns, mut kept) = (Columns::new(), Vec::new());
    for block in blocks {
        let (own, parsed) = block?;
        own.iter().try_for_each(|(name, holds)| note(&mut columns, name, *holds, 0).map(drop))?;
        kept.extend(parsed);
    }
    let (rows, crs) = outcome.recv()?;
    let available = columns.keys().cloned().collect();
    columns.retain(|name, _| request.wants(name));
    let schema = table::schema(columns.iter().map(|(name, holds)| holds.field(name)));
    let wanted = Arc::new((columns, schema.clone()));
    let plan: Plan = Box::new(move |start| {
        let mut finish = |parse: Box<dyn FnOnce() -> Result<Parsed> + Send>| {
            let wanted = wanted.clone();
            start(Box::new(move |emit| emit(parse()?.chunk(&wanted.0, &wanted.1)?)))
        };
        if is_kept {
            return kept.into_iter().try_for_each(|parsed| finish(Box::new(|| Ok(parsed))));
        }
        split(&mut |records| finish(Box::new(move || Parsed::new(&records, with_attributes))))
            .map(drop)
    });
    let crs = Some(stated_crs(&crs.unwrap_or_default())?);
    Ok(Source { schema, available, crs, rows: Some(rows), plan })
}

fn stated_crs(member: &Value) -> Result<Crs> {
    let properties = &member["properties"];
    Ok(match (member, &properties["name"], &properties["code"]) {
        (Value::Null, ..) => Crs::wgs84(),
        (Value::String(name), ..) | (_, Value::String(name), _) => Crs::stated(name),
        (.., Value::Number(code)) => Crs::stated(&format!("EPSG:{code}")),
        _ => bail!("the `crs` member {member} names no CRS"),
    })
}
