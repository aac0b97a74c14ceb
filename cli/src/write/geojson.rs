//! GeoJSON, always in WGS 84 as RFC 7946 asks.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Contents, Values, Writer, write_rows};
use crate::crs::{Crs, Reprojection, lonlat};
use crate::figure::geojson;
use crate::table::{self, Chunk, Vertices};

struct Features {
    file: File,
    /// Whether the features are wrapped in a collection.
    collected: bool,
    any_written: bool,
    /// Each attribute's name, quoted and with its colon.
    keys: Vec<String>,
    reprojection: Option<Reprojection>,
    remark: Option<String>,
}

pub fn collection(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    create(path, &contents, true)
}

pub fn lines(path: &Path, contents: Contents) -> Result<Box<dyn Writer>> {
    create(path, &contents, false)
}

fn create(path: &Path, contents: &Contents, collected: bool) -> Result<Box<dyn Writer>> {
    let wgs84 = Crs::wgs84();
    let other = contents.crs.as_ref().filter(|crs| !crs.same_as(&wgs84));
    let reprojection = other
        .map(|crs| Reprojection::new(crs, &wgs84))
        .transpose()
        .context("GeoJSON must be in WGS 84")?;
    let remark = match (&contents.crs, other) {
        (None, _) => Some(
            "the input has no CRS, so GeoJSON readers will take it as WGS 84; --crs gives it one"
                .into(),
        ),
        (_, other) => other.map(|crs| {
            format!("GeoJSON is always in WGS 84, so the geometry was projected from {crs}")
        }),
    };
    let mut file = File::create(path)?;
    if collected {
        file.write_all(b"{\"type\":\"FeatureCollection\",\"features\":[")?;
    }
    let keys = table::names(&contents.schema)
        .into_iter()
        .map(|name| format!("{}:", serde_json::Value::String(name)))
        .collect();
    Ok(Box::new(Features { file, collected, any_written: false, keys, reprojection, remark }))
}

impl Writer for Features {
    fn write(&mut self, chunk: &Chunk) -> Result<()> {
        let columns = Values::of_batch(&chunk.attributes)?;
        let mut chunk = chunk.clone();
        if let Some(reprojection) = &self.reprojection {
            let mut vertices = Vertices::of(&chunk).context(chunk.origin.file.clone())?;
            vertices.reproject(reprojection, &chunk)?;
            chunk.geometry = vertices.put_back();
        }
        write_rows(&chunk, true, &mut self.file, |(): &mut (), row, figure, out| {
            if self.collected {
                out.extend(if row > 0 || self.any_written { &b",\n"[..] } else { b"\n" });
            }
            out.extend(b"{\"type\":\"Feature\",\"properties\":{");
            for (place, (key, column)) in self.keys.iter().zip(&columns).enumerate() {
                out.extend((place > 0).then_some(b','));
                out.extend(key.as_bytes());
                column.write_json(row, out)?;
            }
            out.extend(b"},\"geometry\":");
            match figure {
                Some(mut figure) => {
                    figure.try_each_run(&mut |run| {
                        run.iter().try_for_each(|&[lon, lat, ..]| lonlat::check_latitude(lon, lat))
                    })?;
                    geojson::write(&figure, out)?;
                }
                None => out.extend(b"null"),
            }
            out.extend(if self.collected { &b"}"[..] } else { b"}\n" });
            Ok(())
        })?;
        self.any_written |= chunk.len() > 0;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Option<String>> {
        if self.collected {
            self.file.write_all(b"\n]}\n")?;
        }
        Ok(self.remark)
    }
}
