//! Clipping to a rectangle. `clip.cl` describes the steps.

use flatcl::{Argument, Buffer};
use geo_types::Rect;

use super::Draft;
use super::draft::Sizes;
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::topology::Survey;
use crate::{Error, Layer, Real, Result};

/// The sizes of an `End` with `f64` coordinates, and of a `Step`.
type End = [[u32; 4]; 4];
type Step = [u32; 11];
/// As in `records.cl`.
const ROOM_WORDS: usize = 14;
const RUNS_FOR_END: usize = 16;

impl<T: Real> Layer<T> {
    /// What lies of each row in a rectangle, its sides included. A valid polygon gives valid polygons,
    /// several if it falls apart. A part that only touches the rectangle is left out, so polygons give
    /// no lines, and lines no points. Bounds may be infinite.
    ///
    /// ```
    /// # use flatcl_geo::stream;
    /// use geo_types::{Rect, wkt};
    ///
    /// let lines = [wkt!(LINESTRING(0. 1., 9. 1., 9. 2., 0. 2.))];
    /// let window = Rect::new((0., 0.), (4., 4.));
    /// let clipped = stream(&flatcl::Device::best()?, &lines, |layer| layer.clip(window))?;
    /// assert_eq!(clipped, [Some(wkt!(MULTILINESTRING((0. 1., 4. 1.), (4. 2., 0. 2.))).into())]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn clip(&self, rectangle: Rect<T>) -> Result<Self> {
        let (low, high) = (rectangle.min(), rectangle.max());
        let window = [low.x, low.y, high.x, high.y];
        if !(low.x < high.x && low.y < high.y) {
            let message =
                format!("a clip needs a rectangle with a width and a height, not {window:?}");
            return Err(Error::Argument(message));
        }
        let window = window.map(|bound| bound.max(T::min_value()).min(T::max_value()));
        self.clip_unless_within(window, window, false)
    }

    /// Clips to `window` the parts that do not lie within `whole`, which covers it. With
    /// `keeps_multi`, a multi-geometry of one part does not become a single one.
    pub(super) fn clip_unless_within(
        &self,
        window: [T; 4],
        whole: [T; 4],
        keeps_multi: bool,
    ) -> Result<Self> {
        let (sizes, layer) = (self.sizes(), self.arguments()?);
        let mut steps = Steps::new::<T>(self.device(), Family::Clip)?;
        let (fates, counts) =
            (steps.buffer::<u8>(sizes.parts)?, steps.buffer(3 * (sizes.parts + 1))?);
        let run_starts = steps.buffer(2 * (sizes.parts + 1))?;
        let with_room = |steps: &Steps, end_starts: &Buffer<u32>, ends: usize| -> Result<Vec<_>> {
            let room = steps.buffer::<u32>(ends.saturating_mul(ROOM_WORDS))?;
            let (ends, steps) = (steps.buffer::<End>(ends)?, steps.buffer::<Step>(ends)?);
            let of_parts = arguments![Argument::pod(&window), &fates, &counts, &run_starts];
            let of_ends = arguments![end_starts, &ends, &steps, &room];
            Ok([&self.arrays()[..], &of_parts, &of_ends].concat())
        };
        let (mut clip, mut ends) = (with_room(&steps, &steps.buffer(0)?, 0)?, 0);
        // SAFETY: the buffers are as `Clip` says, no kernel touches one before there is room in it, and
        // the draft has what the counts add up to.
        unsafe {
            let whole = [Argument::pod(&whole)];
            steps.launch_joined("sort_parts", sizes.parts, &[&clip, &layer, &whole])?;
            let totals = steps.queue.scan(&run_starts, 2, sizes.parts)?;
            let (runs, crowded_parts) = (totals[0] as usize, totals[1]);
            let cut_parts = if runs == 0 { 0 } else { sizes.parts };
            if runs > 0 {
                let survey = match crowded_parts {
                    0 => Survey::of_few_rings(&mut steps, self)?,
                    _ => Survey::new(&mut steps, Family::Clip, self)?.arguments,
                };
                let end_starts = steps.buffer(runs + 1)?;
                let counting = with_room(&steps, &end_starts, 0)?;
                steps.launch_uneven("find_ends", runs, &[&counting, &survey, &[0_u32.into()]])?;
                ends = steps.scan(&end_starts, runs, "the pieces of a clip")?;
                clip = with_room(&steps, &end_starts, ends)?;
                steps.launch_uneven("find_ends", runs, &[&clip, &survey, &[1_u32.into()]])?;
            }
            let jobs = steps.jobs(cut_parts, ends + runs / RUNS_FOR_END)?;
            let cut = [&clip[..], &layer, &arguments![&jobs.list, jobs.most_alone]].concat();
            steps.launch_joined("trace_small_parts", cut_parts, &[&cut])?;
            steps.launch_on_jobs("trace_large_parts", &jobs, &[&cut])?;
            let totals = steps.queue.scan(&counts, 3, sizes.parts)?;
            let [parts, rings, vertices] = [0, 1, 2].map(|run| totals[run] as usize);
            let draft = Draft::new(&mut steps, Sizes { rows: sizes.rows, parts, rings, vertices })?;
            let (len, out) = (arguments![ends as u32], draft.arrays());
            steps.launch_joined("find_shells", ends, &[&clip, &layer, &len])?;
            steps.launch_joined("place_small_parts", cut_parts, &[&cut, &out])?;
            steps.launch_on_jobs("place_large_parts", &jobs, &[&cut, &out])?;
            let lists = [&clip[..], &arguments![ends as u32, u32::from(keeps_multi)], &out];
            steps.launch_joined(
                "write_clipped",
                sizes.most(self.device()).max(runs).max(ends),
                &lists,
            )?;
            draft.finish(&mut steps)
        }
    }
}
