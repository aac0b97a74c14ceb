//! How two geometries lie to one another. `nodes.cl` has the method.

mod matrix;
mod one_polygon;
mod predicate;

use flatcl::{Argument, Buffer, Faults};

pub use matrix::{Matrix, Pattern};
pub use predicate::Predicate;

use crate::pairing::{Boxes, Pairing};
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result, Value, Values};
use matrix::Test;

impl<T: Real> Layer<T> {
    /// Whether "row `predicate` other" holds, for the same row of `other` or for its only row. The
    /// answer is exact, and work stops as soon as it is known.
    ///
    /// ```
    /// # use flatcl_geo::{Predicate, stream_pairs};
    /// # use geo_types::Rect;
    /// let plots = [Rect::new((0., 0.), (1., 1.)), Rect::new((1., 1.), (3., 3.))];
    /// let (device, park) = (flatcl::Device::best()?, [Rect::new((0., 0.), (2., 2.))]);
    /// let inside = stream_pairs(&device, &plots, &park, |a, b| a.satisfies(Predicate::Within, b))?;
    /// assert_eq!(inside, [true, false]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn satisfies(&self, predicate: Predicate, other: &Self) -> Result<Values<bool>> {
        if let Some(verdicts) = one_polygon::verdicts(self, predicate, other)? {
            return Ok(verdicts);
        }
        self.related(other, |steps, pairing| verdicts::<T>(steps, pairing, predicate))
    }

    /// The DE-9IM matrix of each row and the same row of `other`, or its only row.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, stream_pairs};
    /// # use geo_types::Rect;
    /// let (a, b) = ([Rect::new((0., 0.), (1., 1.))], [Rect::new((1., 0.), (2., 1.))]);
    /// let matrix = stream_pairs(&flatcl::Device::best()?, &a, &b, Layer::relate)?[0];
    /// assert_eq!(matrix.map(|matrix| matrix.to_string()).as_deref(), Some("FF2F11212"));
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn relate(&self, other: &Self) -> Result<Values<Option<Matrix>>> {
        self.related(other, |steps, pairing| {
            cells::<T>(steps, pairing, [Test::EVERY_CELL; 4], Boxes::Any)
        })
    }

    /// Whether each [matrix](Self::relate) fits `pattern`.
    pub fn relate_pattern(&self, other: &Self, pattern: Pattern) -> Result<Values<bool>> {
        self.related(other, |steps, pairing| fits::<T>(steps, pairing, pattern))
    }

    fn related<V: Value>(
        &self,
        other: &Self,
        queue: impl FnOnce(&mut Steps, &Pairing) -> Result<Buffer<V::Stored>>,
    ) -> Result<Values<V>> {
        let pairing = Pairing::searchable(self, other)?;
        let mut steps = Steps::new::<T>(self.device(), Family::Tree)?;
        let results = queue(&mut steps, &pairing)?;
        steps.finish().map(|()| Values::new(results))
    }
}

/// Queues the test of each pair.
pub(crate) fn verdicts<T: Real>(
    steps: &mut Steps,
    pairing: &Pairing,
    predicate: Predicate,
) -> Result<Buffer<u8>> {
    if let Some(tests) = predicate.tests() {
        return tested::<T>(steps, pairing, tests, predicate.boxes());
    }
    steps.switch::<T>(Family::Intersects)?;
    let (shares, words) = pairing.shares_if(steps, predicate.boxes(), false, 0)?;
    let (verdicts, wanted) = (steps.buffer(pairing.len)?, predicate == Predicate::Intersects);
    // SAFETY: each pair has a word and a verdict.
    unsafe {
        let rest = arguments![&words, Faults];
        steps.launch_uneven(
            "intersects",
            shares.total,
            &[&pairing.arguments, &shares.arguments, &rest],
        )?;
        steps.launch(
            "words_equal",
            pairing.len,
            arguments![pairing.len as u32, &words, u32::from(wanted), &verdicts],
        )?;
    }
    Ok(verdicts)
}

/// As [`verdicts`], for a pattern.
pub(crate) fn fits<T: Real>(
    steps: &mut Steps,
    pairing: &Pairing,
    pattern: Pattern,
) -> Result<Buffer<u8>> {
    let boxes = if pattern.needs_contact() { Boxes::Meet } else { Boxes::Any };
    tested::<T>(steps, pairing, [pattern.test(); 4], boxes)
}

fn tested<T: Real>(
    steps: &mut Steps,
    pairing: &Pairing,
    tests: [Test; 4],
    boxes: Boxes,
) -> Result<Buffer<u8>> {
    let (words, verdicts) = (cells::<T>(steps, pairing, tests, boxes)?, steps.buffer(pairing.len)?);
    let arguments = arguments![pairing.len as u32, &words, Argument::pod(&tests), &verdicts];
    // SAFETY: each pair has a word and a verdict.
    unsafe { steps.launch("relate_verdicts", pairing.len, arguments) }?;
    Ok(verdicts)
}

/// As much of each pair's matrix as its test needs.
fn cells<T: Real>(
    steps: &mut Steps,
    pairing: &Pairing,
    tests: [Test; 4],
    boxes: Boxes,
) -> Result<Buffer<u32>> {
    let (shares, words) = pairing.shares_if(steps.switch::<T>(Family::Relate)?, boxes, true, 0)?;
    let rest = arguments![&words, Argument::pod(&tests), Faults];
    // SAFETY: each pair has a word.
    unsafe {
        steps.launch_uneven("relate", shares.total, &[&pairing.arguments, &shares.arguments, &rest])
    }?;
    Ok(words)
}
