//! Moves coordinates from one CRS to another, on the host.

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::datum_shift::{DatumShift, Pipelines};
use super::horizontal::Angles;
use super::proj::{Direction, Pipeline};
use super::{Crs, lonlat};

/// Enough vertices that making a thread's pipelines costs little beside running them.
const RUN: usize = 1 << 14;

pub struct Reprojection {
    /// The steps of the source's projection and of the target's, where they have one.
    projections: [Option<String>; 2],
    angles: Angles,
    shift: Option<DatumShift>,
    target: Crs,
}

impl Reprojection {
    pub fn new(source: &Crs, target: &Crs) -> Result<Reprojection> {
        let taken_apart = |crs: &Crs| {
            let own = crs.definition()?.horizontal()?;
            let parts = own.base().and_then(|_| Ok((own.projection()?, own.angles()?)));
            parts.with_context(|| format!("{crs} cannot be projected"))
        };
        let ((from, angles), (to, _)) = (taken_apart(source)?, taken_apart(target)?);
        let shift = DatumShift::new(source, target)?;
        Ok(Reprojection { projections: [from, to], angles, shift, target: target.clone() })
    }

    /// Moves every vertex, or gives the first that cannot be moved, and why.
    pub fn apply(&self, vertices: &mut [[f64; 2]]) -> Result<(), (usize, anyhow::Error)> {
        let failure = vertices.par_chunks_mut(RUN).enumerate().find_map_first(|(run, vertices)| {
            self.apply_to_run(vertices).err().map(|(vertex, cause)| (run * RUN + vertex, cause))
        });
        failure.map_or(Ok(()), Err)
    }

    fn apply_to_run(&self, vertices: &mut [[f64; 2]]) -> Result<(), (usize, anyhow::Error)> {
        let ready = |side: usize| {
            let pipeline = self.projections[side].as_deref().map(Pipeline::new).transpose();
            pipeline.map_err(|cause| (0, cause))
        };
        let (from, to, shifts) = (ready(0)?, ready(1)?, Pipelines::default());
        let (pole, antimeridian) = (self.angles.in_unit(90.0), self.angles.in_unit(180.0));
        let moved = |mut position: [f64; 2]| {
            if let Some(from) = &from {
                position = from.run(Direction::Inverse, position)?;
            }
            let [lon, lat] = self.angles.to_degrees(position);
            lonlat::check_latitude(lon, lat)?;
            position[1] = position[1].clamp(-pole, pole);
            if position[0].abs() < antimeridian + 1e-9 {
                position[0] = position[0].clamp(-antimeridian, antimeridian);
            }
            if let Some(shift) = &self.shift {
                position = shift.apply(position, &shifts)?;
            }
            to.as_ref().map_or(Ok(position), |to| to.run(Direction::Forward, position))
        };
        vertices.iter_mut().enumerate().try_for_each(|(place, vertex)| {
            let [x, y] = *vertex;
            let finite = (x.is_finite() && y.is_finite()).then_some([x, y]);
            let result = finite.context("a coordinate is NaN or infinite").and_then(moved);
            let failure = || format!("({x:?}, {y:?}) cannot be projected to {}", self.target);
            *vertex = result.with_context(failure).map_err(|cause| (place, cause))?;
            Ok(())
        })
    }

    /// The least accurate datum shift used so far, in words.
    pub fn worst_shift(&self) -> Option<String> {
        self.shift.as_ref()?.worst()
    }
}
