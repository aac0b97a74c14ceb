//! Checks columns from outside, so that a batch is always safe to read on the host and on a device.

use std::marker::PhantomData;
use std::ops::Range;

use super::{Batch, check_for_host};
use crate::layout::{BLANK_ROW, BLANK_TAG, MAX_DEPTH, MAX_ROWS};
use crate::layout::{Column, ColumnSpec, Flat, Role, Scalar, Schema, Shape};
use crate::{Error, Result};

impl<T: Flat> Batch<T> {
    /// A batch of `rows` rows over existing columns, in the schema's order, with no copy.
    ///
    /// Sizes, offsets, tags, `bool`s, `char`s and UTF-8 are checked, and that every nested value
    /// belongs to exactly one row, which rules out cycles.
    ///
    /// ```
    /// use flatcl::Batch;
    ///
    /// let words = Batch::<String>::from_columns(2, vec![vec![0_u32, 2, 5].into(), b"onoff".to_vec().into()])?;
    /// assert_eq!(words.to_vec(), ["on", "off"]);
    /// # Ok::<(), flatcl::Error>(())
    /// ```
    pub fn from_columns(rows: usize, columns: Vec<Column>) -> Result<Self> {
        let schema = Schema::of::<T>();
        let specs = schema.columns();
        if columns.len() != specs.len() {
            let (name, wanted, given) = (schema.name(), specs.len(), columns.len());
            return Err(Error::Usage(format!("`{name}` has {wanted} columns, not {given}")));
        }
        let mut lens = vec![0; schema.domains().len()];
        let batch =
            Self { lens: Vec::new(), columns, storage: None, sorted: false, row: PhantomData };
        let each = |check: &mut dyn FnMut(usize, &ColumnSpec) -> Result<(), String>| {
            specs.iter().enumerate().try_for_each(|(index, spec)| {
                check(index, spec).map_err(|cause| invalid(schema, &spec.path, cause))
            })
        };
        each(&mut |index, spec| batch.check_numbers(index, spec))?;
        lens[0] = rows;
        each(&mut |index, spec| {
            batch.follow_column(index, spec, 0..batch.item_count(index), &mut |to, rows| {
                lens[to] = lens[to].max(rows.end);
            });
            Ok(())
        })?;
        schema.check_lens(&lens)?;
        each(&mut |index, spec| {
            let (wanted, given) =
                (spec.bytes(lens[spec.domain]), batch.columns[index].bytes().len());
            ensure(wanted == given, || format!("it has {given} bytes where {wanted} are needed"))
        })?;
        each(&mut |index, spec| batch.check_values(index, spec))?;
        check_for_host(schema, &batch.columns.iter().map(Column::bytes).collect::<Vec<_>>())?;
        let batch = Self { lens, ..batch };
        batch.check_ownership()?;
        Ok(batch)
    }

    fn item_count(&self, index: usize) -> usize {
        let spec = &self.schema().columns()[index];
        (self.columns[index].bytes().len() - spec.lead()).checked_div(spec.item_size).unwrap_or(0)
    }

    /// What must hold before a column's row numbers can be followed.
    fn check_numbers(&self, index: usize, spec: &ColumnSpec) -> Result<(), String> {
        let column = &self.columns[index];
        let bytes = column.bytes();
        let aligned = bytes.is_empty() || bytes.as_ptr().addr().is_multiple_of(spec.align);
        ensure(aligned, || format!("it is not aligned to {} bytes", spec.align))?;
        ensure(bytes.len().is_multiple_of(spec.item_size), || "it ends within an item".into())?;
        let in_range = |row: &u32| *row as usize <= MAX_ROWS;
        let words = column.words();
        match spec.role {
            Role::Offsets(_) => {
                ensure(words.first() == Some(&0), || "offsets must start at 0".into())?;
                let ascend = words.is_sorted() && words.last().is_some_and(in_range);
                ensure(ascend, || "offsets must ascend and stay below 2^31".into())
            }
            Role::Spans(_) => all(words.as_chunks().0, "is not a range", |_, [start, end]| {
                start <= end && in_range(end)
            }),
            Role::VariantRows => {
                let tags = self.columns[index - 1].bytes().len();
                ensure(words.len() == tags, || format!("there are {tags} tags for its rows"))?;
                all(words, "is past 2^31", |_, row| in_range(row))
            }
            Role::PoolRows(_) => all(words, "is past 2^31", |_, row| *row <= BLANK_ROW),
            _ => Ok(()),
        }
    }

    fn check_values(&self, index: usize, spec: &ColumnSpec) -> Result<(), String> {
        let (schema, column) = (self.schema(), &self.columns[index]);
        let is_absent = |item: usize| {
            spec.guard.is_some_and(|guard| {
                let per_option = spec.repeat / schema.columns()[guard].repeat;
                self.columns[guard].bytes()[item / per_option] == 0
            })
        };
        let scalar = match spec.role {
            Role::Values(ty) => match schema[ty].shape {
                Shape::Value { scalar, .. } => Some(scalar),
                _ => None,
            },
            Role::Presence => Some(Scalar::Bool),
            _ => None,
        };
        match (&spec.role, scalar) {
            (_, Some(Scalar::Bool)) => {
                all(column.bytes(), "is neither 0 nor 1", |_, bit| *bit <= 1)
            }
            (_, Some(Scalar::Char)) => {
                all(column.words(), "is no character", |_, code| char::from_u32(*code).is_some())
            }
            (Role::Tags(variants), _) => all(column.bytes(), "is no variant's tag", |item, tag| {
                usize::from(*tag) < variants.len() || (*tag == BLANK_TAG && is_absent(item))
            }),
            (Role::PoolRows(_), _) => all(column.words(), "leads to no value", |item, row| {
                *row != BLANK_ROW || is_absent(item)
            }),
            _ => Ok(()),
        }
    }

    /// Walks down from the rows, and must come to every nested row exactly once.
    fn check_ownership(&self) -> Result<()> {
        let schema = self.schema();
        let domains = schema.domains();
        let fail =
            |domain: usize, cause: &str| invalid(schema, &domains[domain].path, cause.into());
        // Ascending offsets cannot share a row, and rows with no columns have nothing to share.
        let can_be_shared = |domain| {
            !schema.columns().iter().any(|spec| spec.role == Role::Offsets(domain))
                && schema.columns().iter().any(|spec| spec.domain == domain && spec.bytes(1) > 0)
        };
        let mut seen: Vec<_> = (0..domains.len())
            .map(|domain| {
                (domain > 0 && can_be_shared(domain)).then(|| vec![false; self.lens[domain]])
            })
            .collect();
        let mut pending = vec![(0, 0..self.len(), 0)];
        while let Some((domain, rows, depth)) = pending.pop() {
            if depth > MAX_DEPTH {
                return Err(Error::TooDeep { name: schema.name().to_owned() });
            }
            if let Some(seen) = &mut seen[domain] {
                if seen[rows.clone()].contains(&true) {
                    return Err(fail(domain, "a value is shared, or contains itself"));
                }
                seen[rows.clone()].fill(true);
            }
            // Neighbouring rows mostly lead to neighbouring rows, which then stay one range.
            let mut runs: Vec<Range<usize>> = vec![0..0; domains.len()];
            let mut flush = |to: usize, run: Range<usize>| {
                if !run.is_empty() {
                    pending.push((to, run, depth + usize::from(domains[to].is_pool)));
                }
            };
            self.follow(domain, rows, |to, rows| match &mut runs[to] {
                run if run.end == rows.start => run.end = rows.end,
                run => flush(to, std::mem::replace(run, rows)),
            });
            runs.into_iter().enumerate().for_each(|(to, run)| flush(to, run));
        }
        match seen.iter().position(|seen| seen.as_ref().is_some_and(|seen| seen.contains(&false))) {
            Some(domain) => Err(fail(domain, "a value belongs to no row")),
            None => Ok(()),
        }
    }
}

pub(super) fn invalid(schema: &Schema, path: &str, cause: String) -> Error {
    Error::InvalidColumn { path: schema.full_path(path), cause }
}

fn ensure(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}

fn all<V>(items: &[V], problem: &str, is_valid: impl Fn(usize, &V) -> bool) -> Result<(), String> {
    let bad = items.iter().enumerate().position(|(item, value)| !is_valid(item, value));
    bad.map_or(Ok(()), |item| Err(format!("item {item} {problem}")))
}
