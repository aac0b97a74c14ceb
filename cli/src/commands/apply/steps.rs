//! Turns operations into steps, now that the CRS is known, and takes a chunk through them.

use anyhow::{Context, Result, bail};
use flatcl::Device;
use flatcl_geo::{Layer, Scale, arrow};

use super::operation::{Measured, Operation, Reshape};
use super::projecting::Projecting;
use crate::crs::{Crs, Ruler};
use crate::driver::{check, remade};
use crate::table::{Chunk, GeometryColumn};

pub struct Steps {
    steps: Vec<Step>,
    /// The CRS of the result.
    pub crs: Option<Crs>,
    /// The unit of the last operation that takes a length.
    unit: Option<&'static str>,
}

enum Step {
    /// Operations between which the geometry stays on the device. If they come first in their CRS,
    /// its edges are checked.
    Reshape(Ruler, Vec<Reshape>),
    /// The ruler is given if the edges have yet to be checked.
    Project(Option<Ruler>, Box<Projecting>),
}

impl Steps {
    pub fn new(operations: Vec<Operation>, crs: Option<Crs>, planar: bool) -> Result<Steps> {
        let mut plan = Steps { steps: Vec::new(), crs, unit: None };
        for operation in operations {
            let ruler = Ruler::new(plan.crs.as_ref(), planar);
            match operation {
                // What cannot be measured can still be projected.
                Operation::ToCrs(target) => plan.project(target, ruler.ok())?,
                Operation::Reshape(reshape) => {
                    let ruler = ruler?;
                    let reshape = plan.resolve(reshape, ruler)?;
                    match plan.steps.last_mut() {
                        Some(Step::Reshape(_, chain)) => chain.push(reshape),
                        _ => plan.steps.push(Step::Reshape(ruler, vec![reshape])),
                    }
                }
            }
        }
        Ok(plan)
    }

    fn project(&mut self, target: Crs, ruler: Option<Ruler>) -> Result<()> {
        let source = self.crs.replace(target.clone());
        let source = source.context("it has no CRS to project from: give one with --crs")?;
        if !source.same_as(&target) {
            let is_checked = matches!(self.steps.last(), Some(Step::Reshape(..)));
            let unchecked = ruler.filter(|ruler| ruler.scale == Scale::Geodesic && !is_checked);
            let projecting = Box::new(Projecting::new(&source, &target)?);
            self.steps.push(Step::Project(unchecked, projecting));
        }
        Ok(())
    }

    fn resolve(&mut self, reshape: Reshape<crate::crs::Length>, ruler: Ruler) -> Result<Reshape> {
        Ok(match reshape {
            Reshape::Measured(operation, length) => {
                self.unit = Some(ruler.unit);
                Reshape::Measured(operation, ruler.convert(length)?)
            }
            Reshape::SplitAntimeridian => match &self.crs {
                Some(crs) if !crs.is_geographic() => bail!(
                    "split_antimeridian needs longitude and latitude, not {crs}: put to_crs=EPSG:4326 before it"
                ),
                _ => Reshape::SplitAntimeridian,
            },
            Reshape::Centroid => Reshape::Centroid,
            Reshape::Envelope => Reshape::Envelope,
            Reshape::ConvexHull => Reshape::ConvexHull,
            Reshape::Clip(window) => Reshape::Clip(window),
            Reshape::Affine(matrix) => Reshape::Affine(matrix),
        })
    }

    pub fn need_device(&self) -> bool {
        self.steps.iter().any(|step| match step {
            Step::Project(None, projecting) => projecting.needs_device(),
            _ => true,
        })
    }

    /// `device` is given if they [need one](Steps::need_device).
    pub fn run(&self, device: Option<&Device>, mut chunk: Chunk) -> Result<Chunk> {
        for step in &self.steps {
            let blame = |error| chunk.origin.blame(error);
            chunk.geometry = match step {
                Step::Project(ruler, projecting) => {
                    // Points have no edges, and projecting checks their latitudes.
                    if let (Some(device), Some(ruler), GeometryColumn::Wkb(_)) =
                        (device, ruler, chunk.geometry.as_points_if_possible().map_err(blame)?)
                    {
                        check(device, &chunk.geometry, *ruler).map_err(blame)?;
                    }
                    projecting.run(device, &chunk)?
                }
                Step::Reshape(ruler, chain) => {
                    let result =
                        remade(device.context("there is no device")?, &chunk.geometry, |layer| {
                            if !matches!(chain[0], Reshape::SplitAntimeridian) {
                                ruler.check(layer)?;
                            }
                            chain.iter().try_fold(layer.clone(), |layer, next| {
                                reshaped(&layer, *next, *ruler)
                            })
                        });
                    GeometryColumn::Wkb(arrow::to_wkb(&result.map_err(blame)?)?)
                }
            };
        }
        Ok(chunk)
    }

    /// What the summary says of them, after the number of rows.
    pub fn remarks(&self) -> String {
        let mut remarks = self.crs.as_ref().map(|crs| format!(" in {crs}")).unwrap_or_default();
        remarks.extend(self.unit.map(|unit| format!("; lengths are in {unit}")));
        for step in &self.steps {
            if let Step::Project(_, projecting) = step {
                let shift = projecting.on_host.as_ref().and_then(|own| own.worst_shift());
                remarks.extend(shift.map(|shift| format!("; {shift}")));
            }
        }
        remarks
    }
}

fn reshaped(layer: &Layer, reshape: Reshape, ruler: Ruler) -> flatcl_geo::Result<Layer> {
    match reshape {
        Reshape::Centroid => layer.centroid(),
        Reshape::Envelope => layer.envelope(),
        Reshape::ConvexHull => layer.convex_hull(),
        Reshape::Clip(window) => layer.clip(window),
        Reshape::Affine(matrix) => layer.affine(matrix),
        Reshape::SplitAntimeridian => layer.split_antimeridian(),
        Reshape::Measured(Measured::Simplify, length) => layer.simplify(length, ruler.scale),
        Reshape::Measured(Measured::DouglasPeucker, length) => {
            layer.douglas_peucker(length, ruler.scale)
        }
        Reshape::Measured(Measured::Densify, length) => layer.densify(length, ruler.scale),
    }
}
