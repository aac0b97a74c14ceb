//! `to_crs`: Web Mercator and UTM on the device, and any other step on the host.

use anyhow::{Context, Result};
use flatcl::Device;
use flatcl_geo::{Error, Layer, Projection, stream};

use crate::crs::{Crs, Reprojection};
use crate::table::{Chunk, GeometryColumn, Vertices};

const ROW_VERTICES: usize = 256;

pub struct Projecting {
    unproject: Option<Projection>,
    pub on_host: Option<Reprojection>,
    project: Option<Projection>,
    target: Crs,
}

impl Projecting {
    pub fn new(source: &Crs, target: &Crs) -> Result<Projecting> {
        let (unproject, project, wgs84) = (source.on_device(), target.on_device(), Crs::wgs84());
        let (from, to) = (unproject.map_or(source, |_| &wgs84), project.map_or(target, |_| &wgs84));
        let on_host = (!from.same_as(to)).then(|| Reprojection::new(from, to)).transpose()?;
        Ok(Projecting { unproject, on_host, project, target: target.clone() })
    }

    pub fn needs_device(&self) -> bool {
        self.unproject.is_some() || self.project.is_some()
    }

    /// Only the vertices travel, so Z, M and the nesting of collections stay as they are.
    pub fn run(&self, device: Option<&Device>, chunk: &Chunk) -> Result<GeometryColumn> {
        let mut vertices = Vertices::of(chunk).context(chunk.origin.file.clone())?;
        if let Some((device, projection)) = device.zip(self.unproject) {
            vertices.xy =
                self.on_device(device, chunk, &vertices, |layer| layer.unproject(projection))?;
        }
        if let Some(reprojection) = &self.on_host {
            vertices.reproject(reprojection, chunk)?;
        }
        if let Some((device, projection)) = device.zip(self.project) {
            vertices.xy =
                self.on_device(device, chunk, &vertices, |layer| layer.project(projection))?;
        }
        Ok(vertices.put_back())
    }

    fn on_device(
        &self,
        device: &Device,
        chunk: &Chunk,
        vertices: &Vertices,
        map: impl Fn(&Layer) -> flatcl_geo::Result<Layer> + Sync,
    ) -> Result<Vec<[f64; 2]>> {
        let moved = |per_row: usize| {
            stream(device, &vertices.as_lines(per_row)?, |layer| {
                let geometries = map(layer)?.to_geometries()?;
                let coords = geometries.column("parts[].rings[][]").and_then(|own| own.items());
                Ok(coords.unwrap_or_default().to_vec())
            })
        };
        let refusal = |vertex: usize, cause: &str| {
            let ([x, y], place) = (vertices.xy[vertex], chunk.place(vertices.row(vertex)));
            anyhow::anyhow!(
                "{place}: ({x:?}, {y:?}) cannot be projected to {}: {cause}",
                self.target
            )
        };
        const NOT_FINITE: &str = "a coordinate is NaN or infinite";
        if let Some(vertex) =
            vertices.xy.iter().position(|xy| !xy.iter().all(|own| own.is_finite()))
        {
            return Err(refusal(vertex, NOT_FINITE));
        }
        // Long rows cost the least, but only rows of one vertex say which is at fault.
        moved(ROW_VERTICES).or_else(|_| moved(1)).map_err(|error| match error {
            Error::Row { row, cause } => refusal(row as usize, cause),
            _ => error.into(),
        })
    }
}
