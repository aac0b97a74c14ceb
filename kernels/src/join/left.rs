//! The side of a join that is not indexed.

use flatcl::{Device, Job, Rows};
use geo_types::Point;

use crate::{Download, Input, Layer, Real, Result, stream};

/// What can be joined to an [`Index`](crate::Index): any [`Input`], which streams through the device
/// in chunks, or a [`Layer`] that is there already.
pub trait Left<T: Real> {
    #[doc(hidden)]
    fn rows(&self) -> usize;

    #[doc(hidden)]
    fn bare_points(&self) -> Option<impl Rows<Row = Point<T>>>;

    #[doc(hidden)]
    fn as_layer(&self) -> Option<&Layer<T>> {
        None
    }

    #[doc(hidden)]
    fn whole(&self, device: &Device) -> Result<Layer<T>>;

    /// Joins what `work` gives for each piece, and the number of the device that it is on.
    #[doc(hidden)]
    fn in_pieces<D: Download>(
        &self,
        devices: &[Device],
        work: impl Fn(usize, &Piece<T>) -> Result<D> + Sync,
    ) -> Result<Vec<D::Item>>;
}

/// Consecutive left rows on a device.
pub struct Piece<T: Real> {
    pub(super) layer: Layer<T>,
    /// The first one's row in the whole input.
    pub(super) first: usize,
    can_be_halved: bool,
}

impl<T: Real> Piece<T> {
    /// Has the job try again with fewer rows if these would need room for so many pairs at once.
    pub(super) fn check_pairs(&self, pairs: usize) -> Result<()> {
        if self.can_be_halved && pairs > 1 << 23 {
            return Err(flatcl::Error::TooLarge { path: "the pairs of a join".into() }.into());
        }
        Ok(())
    }
}

impl<I: Input + ?Sized> Left<I::Real> for I {
    fn rows(&self) -> usize {
        self.shapes().row_count()
    }

    fn bare_points(&self) -> Option<impl Rows<Row = Point<I::Real>>> {
        self.points()
    }

    fn whole(&self, device: &Device) -> Result<Layer<I::Real>> {
        Layer::upload(device, self)
    }

    fn in_pieces<D: Download>(
        &self,
        devices: &[Device],
        work: impl Fn(usize, &Piece<I::Real>) -> Result<D> + Sync,
    ) -> Result<Vec<D::Item>> {
        let shapes = self.shapes();
        stream::run(&Job::new(devices, shapes.row_count()).reading(&shapes), |chunk| {
            let (layer, rows) = (stream::upload(chunk, &shapes)?, chunk.rows());
            let piece = Piece { layer, first: rows.start, can_be_halved: rows.len() > 1 };
            work(chunk.device, &piece)?.emit(chunk)
        })
    }
}

impl<T: Real> Left<T> for Layer<T> {
    fn rows(&self) -> usize {
        self.row_count()
    }

    fn bare_points(&self) -> Option<impl Rows<Row = Point<T>>> {
        None::<&[Point<T>]>
    }

    fn as_layer(&self) -> Option<&Layer<T>> {
        Some(self)
    }

    fn whole(&self, _: &Device) -> Result<Self> {
        Ok(self.clone())
    }

    fn in_pieces<D: Download>(
        &self,
        devices: &[Device],
        work: impl Fn(usize, &Piece<T>) -> Result<D> + Sync,
    ) -> Result<Vec<D::Item>> {
        let device = devices.iter().position(|device| device == self.device()).unwrap_or(0);
        work(device, &Piece { layer: self.clone(), first: 0, can_be_halved: false })?.download()
    }
}
