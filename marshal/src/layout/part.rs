//! The two passes that turn rows into columns: count each part, then write it where the parts before
//! it end.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::block::{Stores, prefetch};
use super::cursor::Slots;
use super::{Column, Flat, Packing, Part, Rows, Schema, Unwritten, batch};
use crate::{Error, Result};

/// How many rows before its turn the lists and strings of a value start to load.
const AHEAD: usize = 24;

/// Where row 0 of each column is, or would be.
pub(crate) struct Targets(pub Vec<*mut u8>);

// SAFETY: they are only addresses; whoever writes through them promises disjoint rows.
unsafe impl Sync for Targets {}

/// A part, and the rows that it takes in each domain.
pub(crate) struct Measured<'a, T: Flat> {
    part: Part<'a, T>,
    pub lens: Vec<usize>,
    /// For columns, the rows of each domain to copy.
    ranges: Vec<Range<usize>>,
}

impl<'a, T: Flat> Measured<'a, T> {
    pub fn of<R: Rows<Row = T> + ?Sized>(input: &'a R, rows: Range<usize>) -> Result<Self> {
        let (wanted, part) = (rows.len(), input.part(rows)?);
        if part.len() != wanted {
            let given = part.len();
            return Err(Error::Usage(format!("`Rows::part` gave {given} rows for {wanted}")));
        }
        Self::new(part)
    }

    pub fn new(part: Part<'a, T>) -> Result<Self> {
        let schema = Schema::of::<T>();
        let (lens, ranges) = match &part {
            Part::Values(values) => (count(schema, values)?, Vec::new()),
            Part::Columns(batch, rows) => {
                let ranges = batch.reach(rows.clone())?;
                (ranges.iter().map(Range::len).collect(), ranges)
            }
            Part::Encoded(rows) => (rows.lens().to_vec(), Vec::new()),
        };
        schema.check_lens(&lens)?;
        Ok(Self { part, lens, ranges })
    }

    /// Whether ordered maps and sets in it are known to ascend.
    pub fn is_sorted(&self) -> bool {
        match &self.part {
            Part::Values(_) => true,
            Part::Columns(batch, _) => batch.sorted,
            Part::Encoded(_) => false,
        }
    }

    /// Writes the part from row `first[d]` of each domain `d`. On an error the rows hold no values.
    ///
    /// # Safety
    ///
    /// Those rows of `targets` are writable, and no other thread uses them.
    pub unsafe fn write(&self, targets: &Targets, first: &[usize]) -> Result<()> {
        match &self.part {
            Part::Values(values) => {
                let ends: Vec<_> = first.iter().zip(&self.lens).map(|(a, len)| a + len).collect();
                let schema = Schema::of::<T>();
                let cold = schema.bytes(&self.lens) > PARALLEL_BYTES;
                // SAFETY: the caller's promise is the same.
                if unsafe { write(schema, values, targets, first, &ends, cold) }? != ends {
                    return Err(Error::Inconsistent { name: schema.name().to_owned() });
                }
            }
            Part::Columns(from, _) => {
                let (schema, stores) = (from.schema(), Stores::Cached);
                let columns: Vec<_> = from.columns().iter().map(Column::bytes).collect();
                // SAFETY: as above; the ranges are this batch's own.
                unsafe { batch::copy(schema, &columns, &self.ranges, targets, first, stores) }
            }
            Part::Encoded(rows) => {
                let schema = Schema::of::<T>();
                // SAFETY: the caller's promise is the same.
                if !rows.write(unsafe { Unwritten::new(schema, targets, first, &self.lens) }, first)
                {
                    return Err(Error::Inconsistent { name: schema.name().to_owned() });
                }
            }
        }
        Ok(())
    }
}

pub(super) fn count<T: Flat>(schema: &'static Schema, values: &[T]) -> Result<Vec<usize>> {
    let slots = Slots::new(schema, &[], |_| 0..0);
    if T::COUNTED {
        let tally = slots.root();
        // SAFETY: the slots are those of `T`'s schema.
        values.iter().for_each(|value| unsafe { T::count(value, tally) });
    }
    slots.claimed(values.len())
}

/// Writes `values` within rows `first[d]..ends[d]` of each domain, and says where they ended.
/// `cold` says that they are probably not in the cache.
///
/// # Safety
///
/// Those rows of `targets` are writable, no other thread uses them, and the first domain's are enough.
unsafe fn write<T: Flat>(
    schema: &'static Schema,
    values: &[T],
    targets: &Targets,
    first: &[usize],
    ends: &[usize],
    cold: bool,
) -> Result<Vec<usize>> {
    let slots = Slots::new(schema, &targets.0, |domain| first[domain]..ends[domain]);
    let (out, row) = (slots.root(), first[0]);
    let later = if cold { values.get(AHEAD..).unwrap_or_default() } else { &[] };
    // SAFETY: the slots are those of `T`'s schema, and refuse claims past `ends`.
    unsafe {
        if T::COUNTED {
            for (i, value) in values.iter().enumerate() {
                if let Some(later) = later.get(i) {
                    prefetch(std::ptr::from_ref(later).wrapping_add(3 * AHEAD));
                    T::prefetch(later);
                }
                T::write(value, out, row + i);
            }
        } else {
            T::write_slice(values, out, row);
        }
    }
    slots.claimed(first[0] + values.len())
}

/// Writes `values` without counting them, and gives the rows in each domain if they fit.
///
/// # Safety
///
/// `memory` is the caller's own, and was prepared for `room`, a packing of `T`.
pub(super) unsafe fn write_within<T: Flat>(
    values: &[T],
    memory: *mut u8,
    room: &Packing,
    cold: bool,
) -> Option<Vec<usize>> {
    if values.len() > room.rows() {
        return None;
    }
    let first = vec![0; room.lens.len()];
    // SAFETY: the caller's promise, and the values fit the first domain.
    unsafe { write(room.schema, values, &room.columns_at(memory), &first, &room.lens, cold) }.ok()
}

/// Parts in order, with the row of each domain at which each starts, and the rows in all.
pub(crate) struct Parts<'a, T: Flat> {
    pub parts: Vec<(Measured<'a, T>, Vec<usize>)>,
    pub lens: Vec<usize>,
}

impl<'a, T: Flat> Parts<'a, T> {
    pub fn new(measured: Vec<Measured<'a, T>>) -> Self {
        let mut lens = vec![0_usize; Schema::of::<T>().domains().len()];
        let parts = measured.into_iter().map(|part| {
            let first = lens.clone();
            lens.iter_mut().zip(&part.lens).for_each(|(sum, len)| *sum = sum.saturating_add(*len));
            (part, first)
        });
        Self { parts: parts.collect(), lens }
    }

    pub fn is_sorted(&self) -> bool {
        self.parts.iter().all(|(part, _)| part.is_sorted())
    }

    /// # Safety
    ///
    /// `targets` have room for `lens` rows, and no other thread uses them.
    pub unsafe fn write(&self, targets: &Targets) -> Result<()> {
        // SAFETY: each part has rows of its own.
        let write = |(part, first): &(Measured<T>, Vec<_>)| unsafe { part.write(targets, first) };
        match &self.parts[..] {
            [only] => write(only),
            parts => parts.par_iter().with_max_len(1).try_for_each(write),
        }
    }
}

/// Below this many bytes, waking other threads costs more than it gains.
pub(super) const PARALLEL_BYTES: usize = 256 << 10;

/// Counts all of `input`, in parts of at most about `part_bytes`.
pub(crate) fn measure_all<R>(input: &R, part_bytes: usize) -> Result<Parts<'_, R::Row>>
where
    R: Rows + ?Sized,
{
    const FEW_ROWS: usize = 4096;
    let (schema, rows) = (Schema::of::<R::Row>(), input.row_count());
    let row_bytes = if rows > FEW_ROWS {
        Measured::row_bytes(input)
    } else {
        // Measuring a decoder's rows decodes them, so only a few tell whether threads are wanted.
        let few = rows / 32 + usize::from(rows > 1);
        match schema.bytes(&Measured::of(input, 0..few)?.lens) / few.max(1) {
            row_bytes if rows > 1 && row_bytes * rows > PARALLEL_BYTES => row_bytes,
            _ => {
                let whole = Measured::of(input, 0..rows)?;
                let (bytes, is_decoded) = (
                    schema.bytes(&whole.lens),
                    matches!(whole.part, Part::Columns(Cow::Owned(_), _)),
                );
                if rows < 2 || bytes <= PARALLEL_BYTES || is_decoded {
                    return Ok(Parts::new(vec![whole]));
                }
                bytes.div_ceil(rows)
            }
        }
    };
    // The parts of a large upload are each a command, which costs as much as copying a small one.
    let is_large = rows.saturating_mul(row_bytes) / 2 > part_bytes;
    let (each_thread, least) = if is_large { (2, part_bytes / 4) } else { (8, PARALLEL_BYTES / 4) };
    let even = rows.div_ceil(each_thread * rayon::current_num_threads());
    let step = even.min(part_bytes / row_bytes).max(least / row_bytes).max(1);
    let measured: Vec<_> = (0..rows.div_ceil(step))
        .into_par_iter()
        .map(|part| {
            let measured = Measured::of(input, part * step..rows.min((part + 1) * step));
            measured.map_err(|error| error.offset_rows((part * step) as u64))
        })
        .collect();
    Ok(Parts::new(measured.into_iter().collect::<Result<_>>()?))
}

impl<T: Flat> Measured<'_, T> {
    /// The mean flat size of a few rows from all over `input`; at least 1.
    pub fn row_bytes<R: Rows<Row = T> + ?Sized>(input: &R) -> usize {
        const SPOTS: usize = 8;
        let (schema, rows) = (Schema::of::<T>(), input.row_count());
        if schema.is_fixed_size() {
            return schema.bytes(&[1]).max(1);
        }
        let run = (rows / SPOTS).clamp(1, 16);
        let starts = (0..SPOTS.min(rows)).map(|spot| spot * (rows / SPOTS).max(1));
        // A row that cannot be measured is reported by the pass that needs it.
        let parts = starts.filter_map(|start| Measured::of(input, start..start + run).ok());
        let (bytes, sampled) = parts.fold((0_usize, 0), |(bytes, sampled), part| {
            (bytes.saturating_add(schema.bytes(&part.lens)), sampled + run)
        });
        bytes.div_ceil(sampled.max(1)).max(1)
    }
}
