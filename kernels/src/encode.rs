//! Writes `geo-traits` values as the columns of [`Shape`], with no copy between.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice::IterMut;

use flatcl::{Encode, Part, Rows};
use geo_traits::GeometryTrait;

use crate::flatten::Sink;
use crate::shape::{Dimension, Kind};
use crate::{Real, Shape};

/// How many rows, parts, rings and vertices there are.
#[derive(Clone, Copy, Default, PartialEq)]
struct Tally<const TRUSTS_RINGS: bool = false>([usize; 4]);

impl<T: Real, const TRUSTS_RINGS: bool> Sink<T> for Tally<TRUSTS_RINGS> {
    const TRUSTS_RINGS: bool = TRUSTS_RINGS;

    #[inline(always)]
    fn ring(&mut self, len: usize, _: impl Fn(usize) -> [T; 2], closing: Option<[T; 2]>) {
        self.0[2] += 1;
        self.0[3] = self.0[3].saturating_add(len).saturating_add(usize::from(closing.is_some()));
    }

    #[inline(always)]
    fn part(&mut self, _: Dimension) {
        self.0[1] += 1;
    }

    #[inline(always)]
    fn row(&mut self, _: Kind) {
        self.0[0] += 1;
    }
}

/// Fills columns as far as they have room, and counts what it is given.
struct Writer<'a, T> {
    given: Tally,
    /// The parts, rings and vertices of earlier rows, at 1 to 3.
    first: &'a [usize],
    kinds: Room<'a, u8>,
    part_ends: Room<'a, u32>,
    dimensions: Room<'a, u8>,
    ring_ends: Room<'a, u32>,
    coord_ends: Room<'a, u32>,
    coords: &'a mut [MaybeUninit<[T; 2]>],
}

struct Room<'a, V>(IterMut<'a, MaybeUninit<V>>);

impl<V> Room<'_, V> {
    #[inline(always)]
    fn push(&mut self, item: V) {
        self.0.next().map(|place| place.write(item));
    }
}

impl<T> Writer<'_, T> {
    #[inline(always)]
    fn end(&self, domain: usize) -> u32 {
        self.first[domain].wrapping_add(self.given.0[domain]) as u32
    }
}

impl<T: Real> Sink<T> for Writer<'_, T> {
    #[inline(always)]
    fn ring(&mut self, len: usize, vertex: impl Fn(usize) -> [T; 2], closing: Option<[T; 2]>) {
        let start = self.given.0[3];
        self.given.ring(len, &vertex, closing);
        let Some(places) = self.coords.get_mut(start..self.given.0[3]) else { return };
        places[..len].iter_mut().enumerate().for_each(|(i, place)| _ = place.write(vertex(i)));
        closing.map(|closing| places[len].write(closing));
        self.coord_ends.push(self.end(3));
    }

    #[inline(always)]
    fn part(&mut self, dimension: Dimension) {
        Sink::<T>::part(&mut self.given, dimension);
        self.dimensions.push(dimension as u8);
        self.ring_ends.push(self.end(2));
    }

    #[inline(always)]
    fn row(&mut self, kind: Kind) {
        Sink::<T>::row(&mut self.given, kind);
        self.kinds.push(kind as u8);
        self.part_ends.push(self.end(1));
    }
}

/// Values that are counted, and then written straight to where they are wanted.
pub(crate) struct Flattened<'a, G>(pub &'a [G]);

struct Counted<'a, G>(&'a [G], Tally);

impl<G: GeometryTrait<T: Real> + Sync> Rows for Flattened<'_, G> {
    type Row = Shape<G::T>;

    fn row_count(&self) -> usize {
        self.0.len()
    }

    fn part(&self, rows: Range<usize>) -> flatcl::Result<Part<'_, Self::Row>> {
        Ok(Part::Encoded(count::<false, G>(&self.0[rows])))
    }

    /// `geo` closes its rings, as do most other sources.
    fn guess(&self, rows: Range<usize>) -> Option<Box<dyn Encode<Self::Row> + '_>> {
        Some(count::<true, G>(&self.0[rows]))
    }
}

fn count<const TRUSTS_RINGS: bool, G: GeometryTrait<T: Real>>(values: &[G]) -> Box<Counted<'_, G>> {
    let mut tally = Tally::<TRUSTS_RINGS>::default();
    values.iter().for_each(|geometry| tally.add(geometry));
    Box::new(Counted(values, Tally(tally.0)))
}

// SAFETY: a writer that is given as much as was counted has filled every column, with tags of the
// enums and with offsets that ascend to the totals.
unsafe impl<G: GeometryTrait<T: Real> + Sync> Encode<Shape<G::T>> for Counted<'_, G> {
    fn lens(&self) -> &[usize] {
        &self.1.0
    }

    fn write(&self, mut columns: flatcl::Unwritten<'_>, first: &[usize]) -> bool {
        let mut writer = Writer {
            given: Tally::default(),
            first,
            kinds: Room(columns.take().iter_mut()),
            part_ends: Room(columns.take().iter_mut()),
            dimensions: Room(columns.take().iter_mut()),
            ring_ends: Room(columns.take().iter_mut()),
            coord_ends: Room(columns.take().iter_mut()),
            coords: columns.take(),
        };
        self.0.iter().for_each(|geometry| writer.add(geometry));
        writer.given == self.1
    }
}
