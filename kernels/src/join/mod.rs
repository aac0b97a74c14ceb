//! Joins of any column to an indexed layer.

mod candidates;
mod left;
mod matches;
mod nearest;
mod overlap;
mod points;
mod resident_points;
mod rows;
mod sift;

use std::sync::OnceLock;

use flatcl::{Buffer, Device, Resident};
use geo_types::Point;

pub use left::Left;
pub use matches::{Neighbour, Pair};
pub use nearest::{Exclude, Nearest};

use crate::error::{check_count, check_length};
use crate::layer::built_once;
use crate::{Download, Error, Layer, Metric, Pattern, Predicate, Real, Result};
use left::Piece;
use matches::{Found, Match, add_up, in_order, tally};
use overlap::beside;
use points::PointIndex;
use rows::{Right, RowTree};

/// An index of a layer that stays on the device, for join after join. Any thread may use it.
///
/// Points are joined to polygons through an adaptive grid, and all else through a tree of boxes. Each
/// is built by the first join that needs it, which is also when a bad row of the layer is reported,
/// as [`Error::Right`]. Results are sorted by left row and then by right, and are the same on every
/// run. Nulls and empty geometries match nothing.
#[derive(Debug)]
pub struct Index<T: Real = f64> {
    devices: Vec<Device>,
    copies: Vec<OnDevice<T>>,
}

#[derive(Debug)]
struct OnDevice<T: Real> {
    layer: Layer<T>,
    /// `None` unless every row is a polygon or a multipolygon.
    grid: OnceLock<Option<PointIndex<T>>>,
    tree: OnceLock<RowTree<T>>,
}

impl<T: Real> Layer<T> {
    /// An index of these rows, of any types.
    pub fn index(&self) -> Result<Index<T>> {
        check_count("the number of rows in an index", self.row_count(), rows::MAX_ROWS)?;
        let copy = OnDevice { layer: self.clone(), grid: OnceLock::new(), tree: OnceLock::new() };
        Ok(Index { devices: vec![self.device().clone()], copies: vec![copy] })
    }
}

impl<T: Real> Index<T> {
    /// Every pair for which "left `predicate` right" holds, exactly. Up to 2^32 left rows stream
    /// through the device. [`Predicate::Disjoint`] is an error: it is all pairs but those that intersect.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, Pair, Predicate};
    /// # use geo_types::{Line, Rect};
    /// let zones = [Rect::new((0., 0.), (2., 2.)), Rect::new((2., 0.), (5., 2.))];
    /// let index = Layer::upload(&flatcl::Device::best()?, &zones)?.index()?;
    /// let roads = [Line::new((3., 1.), (6., 1.))];
    /// assert_eq!(index.join(&roads, Predicate::Crosses)?, [Pair { left: 0, right: 1 }]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn join(&self, left: &(impl Left<T> + ?Sized), predicate: Predicate) -> Result<Vec<Pair>> {
        check_join(predicate)?;
        check_left_count(left)?;
        if let Some(points) = left.bare_points()
            && let Some(pairs) = self.join_points(&points, predicate)?
        {
            return Ok(pairs);
        }
        if let Some(pairs) = self.with_resident_points(left, predicate)? {
            return Ok(pairs);
        }
        self.listed(left, |right, piece| right.matches(piece, predicate))
    }

    /// Every pair whose matrix fits `pattern`, which must ask for them to intersect.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, Pair};
    /// # use geo_types::Rect;
    /// let plots = [Rect::new((0., 0.), (1., 1.)), Rect::new((1., 1.), (2., 2.))];
    /// let index = Layer::upload(&flatcl::Device::best()?, &plots)?.index()?;
    /// let clear_of_the_edge = index.join_pattern(&[Rect::new((0., 0.), (3., 3.))], "T**FF*FF*".parse()?)?;
    /// assert_eq!(clear_of_the_edge, [Pair { left: 0, right: 1 }]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn join_pattern(
        &self,
        left: &(impl Left<T> + ?Sized),
        pattern: Pattern,
    ) -> Result<Vec<Pair>> {
        if !pattern.needs_contact() {
            let message = "a join cannot use a pattern that disjoint geometries may fit";
            return Err(Error::Argument(message.into()));
        }
        self.listed(left, |right, piece| right.fits(piece, pattern))
    }

    /// For each row of the layer, how many left rows match it. Any number stream through the device.
    pub fn count(&self, left: &(impl Left<T> + ?Sized), predicate: Predicate) -> Result<Vec<u64>> {
        check_join(predicate)?;
        let rows = self.layer().row_count();
        if let Some(points) = left.bare_points()
            && let Some(tallies) = self.tally_points(&points, predicate)?
        {
            return Ok(add_up(&tallies, rows));
        }
        if let Some(pairs) = self.with_resident_points(left, predicate)? {
            return Ok(add_up(&tally(&pairs, rows), rows));
        }
        self.counted(left, |right, piece| right.matches(piece, predicate))
    }

    /// Every pair that is at most `distance` apart. With 0, those are the pairs that intersect.
    pub fn join_within(
        &self,
        left: &(impl Left<T> + ?Sized),
        distance: T,
        metric: Metric,
    ) -> Result<Vec<Neighbour<T>>> {
        check_length("a distance", distance.into())?;
        self.listed(left, |right, piece| right.within(piece, distance, metric))
    }

    /// For each row of the layer, how many left rows are at most `distance` from it.
    pub fn count_within(
        &self,
        left: &(impl Left<T> + ?Sized),
        distance: T,
        metric: Metric,
    ) -> Result<Vec<u64>> {
        check_length("a distance", distance.into())?;
        self.counted(left, |right, piece| right.within(piece, distance, metric))
    }

    /// For each left row, the rows of the layer that are nearest to it.
    ///
    /// ```
    /// # use flatcl_geo::{Layer, Nearest, Neighbour};
    /// # use geo_types::{Line, Point};
    /// let roads = [Line::new((0., 0.), (9., 0.)), Line::new((0., 5.), (9., 5.))];
    /// let index = Layer::upload(&flatcl::Device::best()?, &roads)?.index()?;
    /// let found = index.nearest(&[Point::new(4., 3.)], Nearest::default())?;
    /// assert_eq!(found, [Neighbour { left: 0, right: 1, distance: 2.0 }]);
    /// # Ok::<(), flatcl_geo::Error>(())
    /// ```
    pub fn nearest(
        &self,
        left: &(impl Left<T> + ?Sized),
        wanted: Nearest<T>,
    ) -> Result<Vec<Neighbour<T>>> {
        wanted.check()?;
        self.listed(left, |right, piece| right.nearest(piece, &wanted))
    }

    /// As [`join`](Self::join), for points on the device of an index of polygons, and with the pairs
    /// left there.
    pub fn join_on_device(
        &self,
        points: &Resident<Point<T>>,
        predicate: Predicate,
    ) -> Result<Buffer<Pair>> {
        check_join(predicate)?;
        let message = "`join_on_device` needs an index of polygons; `join` takes any";
        let grids = self.grids()?.ok_or_else(|| Error::Argument(message.into()))?;
        let device = self.devices.iter().position(|device| device == points.device()).unwrap_or(0);
        let mut queue = self.devices[device].queue()?;
        let pairs = grids[device].pairs(&mut queue, points, predicate, 0)?;
        Ok(queue.finish().map(|()| pairs)?)
    }

    /// Keeps a copy on `device` too. Joins then spread their left rows over all copies.
    pub fn also_on(mut self, device: &Device) -> Result<Self> {
        let copy = Layer::upload(device, &self.layer().to_geometries()?)?.index()?;
        self.devices.extend(copy.devices);
        self.copies.extend(copy.copies);
        Ok(self)
    }

    /// The layer that it is of.
    pub fn layer(&self) -> &Layer<T> {
        &self.copies[0].layer
    }

    /// The bytes that it takes on a device so far, besides the layer.
    pub fn bytes(&self) -> usize {
        let OnDevice { layer, grid, tree } = &self.copies[0];
        grid.get().and_then(Option::as_ref).map_or(0, PointIndex::bytes)
            + tree.get().map_or(0, RowTree::bytes)
            + layer.ordered_bytes()
    }

    fn grids(&self) -> Result<Option<Vec<&PointIndex<T>>>> {
        let each = self
            .copies
            .iter()
            .map(|copy| Ok(built_once(&copy.grid, || PointIndex::build(&copy.layer))?.as_ref()));
        each.collect::<Result<_>>().map_err(Error::in_right)
    }

    fn listed<M: Match>(
        &self,
        left: &(impl Left<T> + ?Sized),
        find: impl Fn(&Right<T>, &Piece<T>) -> Result<Found<M>> + Sync,
    ) -> Result<Vec<M>> {
        check_left_count(left)?;
        self.by_tree(left, find).map(in_order)
    }

    fn counted(
        &self,
        left: &(impl Left<T> + ?Sized),
        find: impl Fn(&Right<T>, &Piece<T>) -> Result<Found<Pair>> + Sync,
    ) -> Result<Vec<u64>> {
        let rows = self.layer().row_count();
        let tallied =
            |right: &Right<T>, piece: &Piece<T>| Ok(tally(&find(right, piece)?.download()?, rows));
        Ok(add_up(&self.by_tree(left, tallied)?, rows))
    }

    fn by_tree<D: Download>(
        &self,
        left: &(impl Left<T> + ?Sized),
        work: impl Fn(&Right<T>, &Piece<T>) -> Result<D> + Sync,
    ) -> Result<Vec<D::Item>> {
        let rows = left.rows();
        let sides = || {
            let each = self.copies.iter().map(|OnDevice { layer, tree, .. }| {
                built_once(tree, || RowTree::build(layer))?.over(layer, rows)
            });
            each.collect::<Result<Vec<_>>>().map_err(Error::in_right)
        };
        beside(self.copies[0].tree.get().is_none() && self.can_overlap(rows), sides, |sides| {
            left.in_pieces(&self.devices, |device, piece| work(&sides.get()?[device], piece))
        })
    }
}

fn check_join(predicate: Predicate) -> Result<()> {
    let message = "a join cannot use `disjoint`: it would be all pairs but those that intersect";
    if predicate == Predicate::Disjoint { Err(Error::Argument(message.into())) } else { Ok(()) }
}

/// A pair numbers its left row in one word.
fn check_left_count<T: Real>(left: &(impl Left<T> + ?Sized)) -> Result<()> {
    check_count("the number of left rows in one join", left.rows(), 1 << u32::BITS)
}
