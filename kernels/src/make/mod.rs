//! Operations that make new geometry.
//!
//! Each counts what it will write, scans the counts, takes a [`Draft`] of that size, and fills it. No
//! work-item has to write a whole row, so a ring of any size is shared among many.

mod affine;
mod antimeridian;
mod clip;
mod densify;
mod draft;
mod envelope;
mod hull;
mod keep;
mod peucker;

pub(crate) use draft::{Draft, Sizes, sizes};
