//! Predicates of many points and one polygon, which a grid over the polygon answers far sooner.

use flatcl::{Argument, Faults};

use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Error, Layer, Predicate, Real, Result, Values};

/// Fewer points than this, or than one for every few of the polygon's vertices, do not repay a grid.
const MANY_POINTS: usize = 10_000;
const VERTICES_FOR_A_POINT: usize = 8;

/// Whether "left `predicate` right" holds, or `None` unless that is what the sides are and no row is
/// at fault.
pub(super) fn verdicts<T: Real>(
    left: &Layer<T>,
    predicate: Predicate,
    right: &Layer<T>,
) -> Result<Option<Values<bool>>> {
    let (points, predicate, polygon) = match left.row_count() {
        1 => (right, predicate.converse(), left),
        _ => (left, predicate, right),
    };
    // The bits of `EXTERIOR`, `INTERIOR` and `BOUNDARY` in `ray.cl`.
    let holds: u32 = match predicate {
        Predicate::Disjoint => 0b001,
        Predicate::Within => 0b010,
        Predicate::Touches => 0b100,
        Predicate::Intersects | Predicate::CoveredBy => 0b110,
        _ => return Ok(None),
    };
    let (rows, vertices) = (points.row_count(), polygon.sizes().vertices);
    let is_worthwhile = rows >= MANY_POINTS.max(vertices / VERTICES_FOR_A_POINT);
    if !(polygon.row_count() == 1 && vertices > 0 && is_worthwhile && points.may_be_points()) {
        return Ok(None);
    }
    let locate = || -> Result<_> {
        let Some(grid) = polygon.grid()? else { return Ok(None) };
        let mut steps = Steps::new::<T>(points.device(), Family::OnePolygon)?;
        let (verdicts, frame) = (steps.buffer(rows)?, Argument::pod(&grid.frame));
        let (points, polygon) = (points.shapes(), polygon.shapes());
        let arguments = arguments![points, polygon, &grid.words, frame, holds, &verdicts, Faults];
        // SAFETY: each row has a verdict, and the grid is of this polygon.
        unsafe { steps.launch("locate_rows", rows, arguments) }?;
        steps.finish().map(|()| Some(Values::new(verdicts)))
    };
    match locate() {
        Err(Error::Device(error @ flatcl::Error::Driver { .. })) => Err(error.into()),
        // The general way takes any rows, needs less memory, and names a bad row's side.
        located => Ok(located.ok().flatten()),
    }
}
