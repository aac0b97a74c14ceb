//! The columns on the host that operations take.

use std::marker::PhantomData;
use std::ops::Range;

use flatcl::{Part, Rows};
use geo_traits::GeometryTrait;
use geo_types::Point;

use crate::bare_points::{OfColumns, OfValues};
use crate::encode::Flattened;
use crate::well_formed::WellFormed;
use crate::{Geometries, GeometryBuilder, Real, Shape};

/// Geometries on the host: a slice, array or vector of any `geo` or `geo-traits` type,
/// [`Geometries`], [`Xy`](crate::Xy), or with the `arrow` feature a `GeoArray`.
pub trait Input: Sync {
    /// The type of their coordinates.
    type Real: Real;

    /// The same rows, in the layout that kernels read.
    fn shapes(&self) -> impl Rows<Row = Shape<Self::Real>>;

    /// The same rows as bare points, if that is all they are, for the quickest kind of join. A null
    /// or an empty point is NaN, NaN.
    fn points(&self) -> Option<impl Rows<Row = Point<Self::Real>>> {
        None::<&[Point<Self::Real>]>
    }
}

impl<T: Real> Input for Geometries<T> {
    type Real = T;

    fn shapes(&self) -> impl Rows<Row = Shape<T>> {
        WellFormed(self)
    }

    fn points(&self) -> Option<impl Rows<Row = Point<T>>> {
        OfColumns::new(self)
    }
}

macro_rules! values {
    ($([$($generics:tt)*] $container:ty),*) => {$(
        impl<G: GeometryTrait<T: Real> + Sync, $($generics)*> Input for $container {
            type Real = G::T;

            fn shapes(&self) -> impl Rows<Row = Shape<G::T>> {
                Flattened(&self[..])
            }

            fn points(&self) -> Option<impl Rows<Row = Point<G::T>>> {
                OfValues::new(&self[..])
            }
        }
    )*};
}

values!([] [G], [] Vec<G>, [const N: usize] [G; N]);

/// Makes shapes a range of rows at a time, on whichever thread needs them.
pub(crate) struct Decoded<T, F> {
    rows: usize,
    add: F,
    real: PhantomData<T>,
}

impl<T, F: Fn(Range<usize>, &mut GeometryBuilder<T>) -> flatcl::Result<()>> Decoded<T, F> {
    pub fn new(rows: usize, add: F) -> Self {
        Self { rows, add, real: PhantomData }
    }
}

impl<T: Real, F> Rows for Decoded<T, F>
where
    F: Fn(Range<usize>, &mut GeometryBuilder<T>) -> flatcl::Result<()> + Sync,
{
    type Row = Shape<T>;

    fn row_count(&self) -> usize {
        self.rows
    }

    fn part(&self, rows: Range<usize>) -> flatcl::Result<Part<'_, Self::Row>> {
        let mut builder = GeometryBuilder::new();
        builder.reserve_rows(rows.len());
        (self.add)(rows, &mut builder)?;
        builder.into_batch().map(Part::from)
    }
}
