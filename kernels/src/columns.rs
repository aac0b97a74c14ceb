//! The columns of [`Shape`](crate::Shape) as the host reads them.

use std::ops::Range;

use bytemuck::cast_slice;
use flatcl::ColumnPiece;

use crate::shape::{Dimension, Kind};
use crate::{Geometries, Real};

pub(crate) struct Columns<'a, T> {
    kinds: &'a [u8],
    part_starts: &'a [u32],
    dimensions: &'a [u8],
    ring_starts: &'a [u32],
    vertex_starts: &'a [u32],
    /// Those from `first_vertex` on.
    coords: &'a [[T; 2]],
    first_vertex: usize,
}

#[inline]
fn list(starts: &[u32], number: usize) -> Range<usize> {
    starts[number] as usize..starts[number + 1] as usize
}

impl<'a, T: Real> Columns<'a, T> {
    pub fn of(geometries: &'a Geometries<T>) -> Self {
        const SUITED: &str = "a batch has the columns of its schema";
        let columns = geometries.columns();
        Self {
            kinds: columns[0].bytes(),
            part_starts: columns[1].items().expect(SUITED),
            dimensions: columns[2].bytes(),
            ring_starts: columns[3].items().expect(SUITED),
            vertex_starts: columns[4].items().expect(SUITED),
            coords: columns[5].items().expect(SUITED),
            first_vertex: 0,
        }
    }

    #[inline]
    pub fn of_pieces(columns: &[ColumnPiece<'a>]) -> Self {
        Self {
            kinds: columns[0].bytes,
            part_starts: cast_slice(columns[1].bytes),
            dimensions: columns[2].bytes,
            ring_starts: cast_slice(columns[3].bytes),
            vertex_starts: cast_slice(columns[4].bytes),
            coords: cast_slice(columns[5].bytes),
            first_vertex: columns[5].start / size_of::<[T; 2]>(),
        }
    }

    /// `None` for a null.
    #[inline]
    pub fn kind(&self, row: usize) -> Option<Kind> {
        Kind::ALL.get(usize::from(self.kinds[row]).wrapping_sub(Kind::Point as usize)).copied()
    }

    #[inline]
    pub fn parts(&self, row: usize) -> Range<usize> {
        list(self.part_starts, row)
    }

    /// `Point`, `Line` or `Area`.
    #[inline]
    pub fn dimension(&self, part: usize) -> Dimension {
        Dimension::of_tag(self.dimensions[part])
    }

    /// Whether a part is in the same member of a collection as the one before.
    #[inline]
    pub fn is_further(&self, part: usize) -> bool {
        self.dimensions[part] > Dimension::Area as u8
    }

    /// The kind and the parts of each member of the collection that has `parts`.
    pub fn members(&self, mut parts: Range<usize>) -> impl Iterator<Item = (Kind, Range<usize>)> {
        std::iter::from_fn(move || {
            let first = parts.next()?;
            parts.start += parts.clone().take_while(|&part| self.is_further(part)).count();
            let [single, multi] = self.dimension(first).kinds();
            Some((if parts.start - first == 1 { single } else { multi }, first..parts.start))
        })
    }

    #[inline]
    pub fn rings(&self, part: usize) -> Range<usize> {
        list(self.ring_starts, part)
    }

    #[inline]
    pub fn vertices(&self, ring: usize) -> &'a [[T; 2]] {
        let Range { start, end } = list(self.vertex_starts, ring);
        &self.coords[start - self.first_vertex..end - self.first_vertex]
    }
}
