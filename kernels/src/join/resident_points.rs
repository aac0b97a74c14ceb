//! Joins through a grid, where one side is a layer of points and the other is polygons.

use flatcl::{Faults, Resident};
use geo_types::Point;

use super::{Index, Left, Pair};
use crate::layer::built_once;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Error, Layer, Predicate, Real, Result};

/// Fewer indexed points than this do not repay a grid over the left polygons.
const MANY_POINTS: usize = 10_000;

impl<T: Real> Index<T> {
    /// `None` unless that is what the sides are.
    pub(super) fn with_resident_points(
        &self,
        left: &(impl Left<T> + ?Sized),
        predicate: Predicate,
    ) -> Result<Option<Vec<Pair>>> {
        if let Some(points) = left.as_layer().map(of_layer).transpose()?.flatten() {
            return self.of_polygons(points, predicate);
        }
        if self.layer().row_count() < left.rows().max(MANY_POINTS) || left.bare_points().is_some() {
            return Ok(None);
        }
        let Some(points) = of_layer(self.layer())? else { return Ok(None) };
        let turned = left.whole(points.device()).and_then(|polygons| {
            polygons.index()?.of_polygons(points, predicate.converse()).map_err(|error| match error
            {
                Error::Right(error) => *error,
                _ => error.in_right(),
            })
        });
        match turned {
            // The tree takes the left rows in chunks.
            Err(Error::Device(error)) if error.is_about_size() => Ok(None),
            Err(Error::TooLarge { .. }) => Ok(None),
            turned => Ok(turned?.map(|pairs| transposed(&pairs, left.rows()))),
        }
    }

    /// `None` unless this is an index of polygons.
    fn of_polygons(
        &self,
        points: &Resident<Point<T>>,
        predicate: Predicate,
    ) -> Result<Option<Vec<Pair>>> {
        if self.grids()?.is_none() {
            return Ok(None);
        }
        let pairs = self.join_on_device(points, predicate)?;
        Ok(Some(pairs.device().queue()?.read(&pairs, 0..pairs.len())?))
    }
}

/// Sorted pairs with their sides changed, sorted again by counting. There are `rights` right rows.
fn transposed(pairs: &[Pair], rights: usize) -> Vec<Pair> {
    let (mut places, mut turned) =
        (vec![0; rights + 1], vec![Pair { left: 0, right: 0 }; pairs.len()]);
    pairs.iter().for_each(|pair| places[pair.right as usize + 1] += 1);
    (0..rights).for_each(|right| places[right + 1] += places[right]);
    for &Pair { left, right } in pairs {
        turned[places[right as usize]] = Pair { left: right, right: left };
        places[right as usize] += 1;
    }
    turned
}

/// A layer's rows as bare points, if each is a point, null or empty. They are made once.
fn of_layer<T: Real>(layer: &Layer<T>) -> Result<Option<&Resident<Point<T>>>> {
    let rows = layer.row_count();
    if rows == 0 || !layer.may_be_points() {
        return Ok(None);
    }
    let points = built_once(layer.as_points(), || {
        let mut steps = Steps::new::<T>(layer.device(), Family::Grid)?;
        // SAFETY: the kernel fills the one column, and there is a coordinate for each part.
        let points = unsafe {
            let points: Resident<Point<T>> = steps.queue.unfilled(&[rows])?;
            let start = points.column_starts()[0] as u32;
            let arguments = arguments![layer.shapes(), &points.memory(), start, Faults];
            steps.launch("bare_points", rows, arguments)?;
            points
        };
        match steps.finish() {
            Err(error) if error.row().is_some() => Ok(None),
            finished => finished.map(|()| Some(points)),
        }
    });
    points.map(Option::as_ref)
}
