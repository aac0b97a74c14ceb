//! Centroids, as a layer of points.

use flatcl::Buffer;

use crate::make::{Draft, Sizes};
use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result};

impl<T: Real> Layer<T> {
    /// The centre of mass of each row's polygons; if they have no area, of its lines and rings; and if
    /// those have no length, of its points. An empty row gives an empty point.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, stream};
    /// let triangle = geo_types::Triangle::from([(0., 0.), (6., 0.), (0., 3.)]);
    /// let centres = stream(&flatcl::Device::best()?, &[triangle], Layer::centroid)?;
    /// assert_eq!(centres, [Some(geo_types::Point::new(2., 1.).into())]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn centroid(&self) -> Result<Self> {
        if let Some(centres) = self.centroids_of_polygons()? {
            return Ok(centres);
        }
        let (mut steps, centres): (_, Buffer<[T; 2]>) = self.sum(Family::Centroid, 16)?;
        let (rows, input) = (self.row_count(), self.arrays());
        let counts = steps.switch::<T>(Family::Centres)?.buffer(rows + 1)?;
        // SAFETY: there is a centre and a count for each row, and the draft has what those add up to.
        unsafe {
            steps.launch_joined("count_centres", rows, &[&input, &arguments![&counts]])?;
            let points = steps.scan(&counts, rows, "the points of a layer")?;
            let (draft, more) =
                (self.of_points(&mut steps, points)?, arguments![&centres, &counts]);
            steps.launch_joined("write_centres", rows, &[&input, &draft.arrays(), &more])?;
            draft.finish(&mut steps)
        }
    }

    /// A quicker way, with smaller sums and nothing to count, that serves most layers of polygons.
    fn centroids_of_polygons(&self) -> Result<Option<Self>> {
        let rows = self.row_count();
        if self.sizes().vertices / 4 < rows {
            return Ok(None);
        }
        let (mut steps, centres): (_, Buffer<[T; 2]>) = self.sum(Family::AreaCentroid, 4)?;
        let fails = steps.switch::<T>(Family::Centres)?.zeros(1)?;
        let draft = self.of_points(&mut steps, rows)?;
        let all =
            [&self.arrays()[..], &draft.arrays(), &arguments![&centres, self.shapes(), &fails]];
        // SAFETY: there is a centre for each row, and unless one fails each has a point.
        unsafe {
            steps.launch_joined("write_area_centres", rows, &all)?;
            let is_whole = steps.queue.read(&fails, 0..1)? == [0];
            is_whole.then(|| draft.finish(&mut steps)).transpose()
        }
    }

    fn of_points(&self, steps: &mut Steps, points: usize) -> Result<Draft<T>> {
        let rows = self.row_count();
        Draft::new(steps, Sizes { rows, parts: points, rings: points, vertices: points })
    }
}
