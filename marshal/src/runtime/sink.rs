//! Gathers the results of a job's chunks in order, written once, where they stay.

use std::collections::BTreeMap;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::Range;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard, RwLock};

use crate::layout::try_reserve_huge;
use crate::{Error, Result};

/// How long a chunk waits to learn where its results go, before it sets them aside. The chunk before
/// it may be slow, or may need this very thread.
const PATIENCE: Duration = Duration::from_millis(20);

/// The most results for each row that room is made for before they have come.
const MOST_GUESSED: usize = 256;

pub(super) struct Sink<T> {
    rows: usize,
    one_per_row: bool,
    /// Read-locked by chunks that fill their own parts, and write-locked to grow.
    values: RwLock<Room<T>>,
    state: Mutex<State<T>>,
    changed: Condvar,
}

/// A vector whose length is its capacity, and the address that chunks write through.
struct Room<T>(Vec<MaybeUninit<T>>, *mut MaybeUninit<T>);

// SAFETY: threads move values into disjoint parts, and read none.
unsafe impl<T: Send> Sync for Room<T> {}
// SAFETY: it owns its values.
unsafe impl<T: Send> Send for Room<T> {}

struct State<T> {
    /// The first row whose results have no place yet, and where they will go.
    next_row: usize,
    len: usize,
    filled: Vec<Range<usize>>,
    /// Results that were set aside and the ends of their rows, by their first rows.
    early: BTreeMap<usize, (usize, Vec<T>)>,
    /// The failure of the lowest chunk so far, and its first row.
    failure: Option<(usize, Error)>,
}

impl<T> Sink<T> {
    pub fn new(rows: usize, one_per_row: bool) -> Result<Self> {
        let values = RwLock::new(Room(Vec::new(), std::ptr::dangling_mut()));
        let (filled, early) = Default::default();
        let state = Mutex::new(State { next_row: 0, len: 0, filled, early, failure: None });
        let sink = Self { rows, one_per_row, values, state, changed: Condvar::new() };
        if one_per_row {
            sink.grow(rows, rows)?;
        }
        Ok(sink)
    }

    /// Makes room for `wished` results, or failing that for the `needed`.
    fn grow(&self, needed: usize, wished: usize) -> Result<()> {
        let Room(values, address) = &mut *self.values.write();
        let len = values.len();
        if !try_reserve_huge(values, wished.max(needed) - len)
            && !try_reserve_huge(values, needed - len)
        {
            return Err(no_memory(needed));
        }
        // SAFETY: uninitialised items are valid, and the length is within the capacity.
        unsafe { values.set_len(if size_of::<T>() == 0 { needed } else { values.capacity() }) };
        *address = values.as_mut_ptr();
        Ok(())
    }

    /// Has `fill` write the `len` results of `rows`.
    ///
    /// # Safety
    ///
    /// `fill` initialises them all unless it fails, and no other call is given any of these rows.
    pub unsafe fn fill(
        &self,
        rows: &Range<usize>,
        len: usize,
        fill: impl FnOnce(&mut [MaybeUninit<T>]) -> Result<()>,
    ) -> Result<()> {
        if self.one_per_row {
            if len != rows.len() {
                let rows = rows.len();
                return Err(Error::Usage(format!("a chunk of {rows} rows emitted {len} results")));
            }
            // SAFETY: there is room for every row, and these rows are this call's alone.
            return unsafe { self.write(rows.clone(), fill) };
        }
        let mut state = self.state.lock();
        let is_early =
            |state: &mut State<T>| state.next_row != rows.start && state.failure.is_none();
        self.changed.wait_while_for(&mut state, is_early, PATIENCE);
        if state.next_row == rows.start {
            let place = self.place(state, rows.end, len)?;
            // SAFETY: the place is new.
            unsafe { self.write(place, fill) }?;
        } else {
            drop(state);
            let mut values = Vec::new();
            if !try_reserve_huge(&mut values, len) {
                return Err(no_memory(len));
            }
            fill(&mut values.spare_capacity_mut()[..len])?;
            // SAFETY: the caller's promise.
            unsafe { values.set_len(len) };
            self.state.lock().early.insert(rows.start, (rows.end, values));
        }
        self.catch_up()
    }

    /// Moves the results that were set aside, as far as their turn has come.
    fn catch_up(&self) -> Result<()> {
        loop {
            let mut state = self.state.lock();
            let next_row = state.next_row;
            let Some((end_row, values)) = state.early.remove(&next_row) else { return Ok(()) };
            let place = self.place(state, end_row, values.len())?;
            // SAFETY: the place is new, and there is a value for each part of it.
            unsafe { self.write(place, |to| move_into(values, to)) }?;
        }
    }

    /// Gives the next `len` places to the rows up to `end_row`, and the turn to the rows after.
    fn place(
        &self,
        mut state: MutexGuard<'_, State<T>>,
        end_row: usize,
        len: usize,
    ) -> Result<Range<usize>> {
        let (start, end) =
            (state.len, state.len.checked_add(len).ok_or_else(|| no_memory(usize::MAX))?);
        if end > self.values.read().0.len() {
            // Pages that are never touched cost nothing, and growing stops all lanes, so guess high.
            // Sorted rows may have few results at first.
            let at_this_rate = (end as f64 * 1.25 * self.rows as f64 / end_row as f64) as usize;
            let guess = at_this_rate.clamp(self.rows, self.rows.saturating_mul(MOST_GUESSED));
            let guess = guess.max(end.saturating_mul(2));
            self.grow(end, if end_row == self.rows { end } else { guess })?;
        }
        (state.next_row, state.len) = (end_row, end);
        self.changed.notify_all();
        Ok(start..end)
    }

    /// # Safety
    ///
    /// `place` is within the room and is given to no other call, and `fill` initialises it or fails.
    unsafe fn write(
        &self,
        place: Range<usize>,
        fill: impl FnOnce(&mut [MaybeUninit<T>]) -> Result<()>,
    ) -> Result<()> {
        let values = self.values.read();
        // SAFETY: the caller's promise; the lock keeps the room from moving.
        fill(unsafe { std::slice::from_raw_parts_mut(values.1.add(place.start), place.len()) })?;
        drop(values);
        self.state.lock().filled.push(place);
        Ok(())
    }

    /// Records that the chunk at `row` failed, and releases those that wait.
    pub fn fail(&self, row: usize, error: Error) {
        let mut state = self.state.lock();
        if state.failure.as_ref().is_none_or(|(first, _)| row < *first) {
            state.failure = Some((row, error));
        }
        self.changed.notify_all();
    }

    pub fn has_failed(&self) -> bool {
        self.state.lock().failure.is_some()
    }

    /// The results, once every chunk has either filled its part or failed.
    pub fn finish(mut self) -> Result<Vec<T>> {
        let state = self.state.get_mut();
        if let Some((_, error)) = state.failure.take() {
            return Err(error);
        }
        let len = if self.one_per_row { self.rows } else { state.len };
        let filled: usize = state.filled.iter().map(Range::len).sum();
        if filled != len || !self.one_per_row && state.next_row != self.rows {
            return Err(Error::Usage("a chunk went on after it failed to emit".into()));
        }
        state.filled.clear();
        let mut room = ManuallyDrop::new(std::mem::take(&mut self.values.get_mut().0));
        // SAFETY: the disjoint parts that were filled add up to the first `len` items.
        let mut values =
            unsafe { Vec::from_raw_parts(room.as_mut_ptr().cast::<T>(), len, room.capacity()) };
        values.shrink_to_fit();
        Ok(values)
    }
}

impl<T> Drop for Sink<T> {
    fn drop(&mut self) {
        let values = &mut self.values.get_mut().0;
        for part in self.state.get_mut().filled.drain(..) {
            // SAFETY: this part was filled, and has not been handed on.
            values[part].iter_mut().for_each(|value| unsafe { value.assume_init_drop() });
        }
    }
}

pub(super) fn move_into<T>(values: Vec<T>, to: &mut [MaybeUninit<T>]) -> Result<()> {
    to.iter_mut().zip(values).for_each(|(to, value)| _ = to.write(value));
    Ok(())
}

fn no_memory(results: usize) -> Error {
    Error::Usage(format!("the host has no memory for {results} results"))
}
