//! Inputs that can be taken a range of rows at a time.

use std::borrow::Cow;
use std::ops::Range;

use super::{Batch, Encode, Flat};
use crate::Result;

/// Rows on the host: values in a slice, columns in a [`Batch`], or anything of your own that can make
/// either for a range of rows, such as a decoder.
pub trait Rows: Sync {
    /// The type of a row.
    type Row: Flat;

    /// How many there are.
    fn row_count(&self) -> usize;

    /// The given rows. Several threads call this at once.
    fn part(&self, rows: Range<usize>) -> Result<Part<'_, Self::Row>>;

    /// The given rows, counted by a guess that is quicker than [`part`](Self::part) and seldom wrong.
    /// An upload tries this first, and starts again with `part` if any of them fails to write.
    fn guess(&self, _rows: Range<usize>) -> Option<Box<dyn Encode<Self::Row> + '_>> {
        None
    }

    /// All rows, if they already lie in memory as values.
    fn as_values(&self) -> Option<&[Self::Row]> {
        None
    }
}

/// Some consecutive rows.
#[derive(Debug)]
pub enum Part<'a, T: Flat> {
    /// Values that are yet to be flattened.
    Values(&'a [T]),
    /// A range of a batch's rows.
    Columns(Cow<'a, Batch<T>>, Range<usize>),
    /// Rows that are yet to write their columns.
    Encoded(Box<dyn Encode<T> + 'a>),
}

impl<T: Flat> Part<'_, T> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Columns(_, rows) => rows.len(),
            Self::Encoded(rows) => rows.lens().first().copied().unwrap_or(0),
        }
    }
}

impl<T: Flat> From<Batch<T>> for Part<'_, T> {
    fn from(batch: Batch<T>) -> Self {
        let rows = 0..batch.len();
        Self::Columns(Cow::Owned(batch), rows)
    }
}

macro_rules! values {
    ($([$($generics:tt)*] $container:ty),*) => {$(
        impl<$($generics)*> Rows for $container {
            type Row = T;

            fn row_count(&self) -> usize {
                self.len()
            }

            fn part(&self, rows: Range<usize>) -> Result<Part<'_, T>> {
                Ok(Part::Values(&self[rows]))
            }

            fn as_values(&self) -> Option<&[T]> {
                Some(&self[..])
            }
        }
    )*};
}

values!([T: Flat] [T], [T: Flat] Vec<T>, [T: Flat] Box<[T]>, [T: Flat, const N: usize] [T; N]);

impl<T: Flat> Rows for Batch<T> {
    type Row = T;

    fn row_count(&self) -> usize {
        self.len()
    }

    fn part(&self, rows: Range<usize>) -> Result<Part<'_, T>> {
        Ok(Part::Columns(Cow::Borrowed(self), rows))
    }
}

impl<R: Rows + ?Sized> Rows for &R {
    type Row = R::Row;

    fn row_count(&self) -> usize {
        R::row_count(self)
    }

    fn part(&self, rows: Range<usize>) -> Result<Part<'_, R::Row>> {
        R::part(self, rows)
    }

    fn guess(&self, rows: Range<usize>) -> Option<Box<dyn Encode<R::Row> + '_>> {
        R::guess(self, rows)
    }

    fn as_values(&self) -> Option<&[R::Row]> {
        R::as_values(self)
    }
}
