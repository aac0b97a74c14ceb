//! How Rust values lie in columns. Nothing here knows of OpenCL.

#[cfg(feature = "arrow")]
mod arrow;
mod batch;
mod block;
mod column;
mod cursor;
mod encode;
mod fingerprint;
mod flat;
mod heap;
mod impls;
mod packing;
mod part;
mod plan;
mod rows;
mod schema;
mod shape;
mod short;
mod unflatten;

pub use batch::{Batch, flatten};
pub(crate) use batch::{check_for_host, is_checked_for_host};
pub(crate) use block::{Block, reserve_huge, try_reserve_huge};
pub use column::Column;
pub use cursor::{Reader, Tally, Writer};
pub use encode::{Encode, Unwritten};
pub use flat::{Flat, Number, Plain};
pub use impls::Via;
pub(crate) use packing::{COLUMN_ALIGN, Packing};
pub(crate) use part::{Measured, Parts, Targets, measure_all};
pub(crate) use plan::Entry;
pub use plan::{ColumnSpec, Domain, Role};
pub use rows::{Part, Rows};
pub use schema::Schema;
pub use shape::{Field, ListKind, PodField, Scalar, Shape, Type, TypeRef, Types, Variant};
pub use unflatten::ColumnPiece;
pub(crate) use unflatten::Sources;

/// The most items that one column of a batch holds, so that offsets are also Arrow's `i32`.
pub const MAX_ROWS: usize = i32::MAX as usize;

/// How many levels deep a value may contain its own type.
pub const MAX_DEPTH: usize = 4096;

/// The tag of an enum that lies in the slot of a `None`.
pub const BLANK_TAG: u8 = u8::MAX;

/// The row number of a recursive `Box` that lies in the slot of a `None`.
pub const BLANK_ROW: u32 = 1 << 31;
