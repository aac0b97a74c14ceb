//! Gets nested Rust data onto any OpenCL device and back.
//!
//! [`#[derive(Flat)]`](macro@Flat) stores a type as columns of plain numbers with offset tables. Your
//! OpenCL C reads and writes those through generated accessors, and results come back as Rust values.
//!
//! ```
//! use flatcl::{Device, Flat};
//!
//! #[derive(Flat)]
//! struct Order {
//!     customer: String,
//!     prices: Vec<f32>,
//! }
//!
//! let source = "
//!     void dear(Order order, Vec_f32_out out) {
//!         Vec_f32 prices = Order_prices(order);
//!         for (uint i = 0; i < Vec_f32_len(prices); i++)
//!             if (Vec_f32_at(prices, i) > 10) Vec_f32_push(out, Vec_f32_at(prices, i));
//!     }";
//! // SAFETY: `dear` reads and writes through the generated accessors only.
//! let dear = unsafe { Device::best()?.map::<Order, Vec<f32>>(source, "dear")? };
//!
//! let orders = [Order { customer: "Ada".into(), prices: vec![4.0, 25.0, 12.5] }];
//! assert_eq!(dear.run(&orders)?, [[25.0, 12.5]]);
//! # Ok::<(), flatcl::Error>(())
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | make columns on the host | [`flatten`], [`Batch`], [`Schema`] |
//! | run a function on each row | [`Device::map`], [`Function`], [`Task`] |
//! | keep rows on the device | [`Device::upload`], [`Resident`] |
//! | launch kernels of your own | [`Source`], [`Program`], [`Queue`], [`Job`] |
//! | call kernels by name or id, checked | [`Registry`] |
//! | start without building | [`Bundle`], [`include_bundle!`], [`BuildScript`], [`Cache`] |
//!
//! The features `geo`, `glam` and `half` make those crates' types `Flat`, and `arrow` converts batches
//! to and from Arrow arrays.

mod codegen;
#[doc(hidden)]
pub mod derive;
mod error;
mod layout;
mod runtime;

pub use bytemuck;
pub use codegen::{Feature, Function, Need, Recipe, Source, Unit, kind};
pub use error::{Error, Result};
pub use flatcl_derive::Flat;
pub use layout::{Batch, Column, Flat, Number, Part, Plain, Rows, Schema, Via, flatten};
pub use layout::{ColumnPiece, Encode, Unwritten};
pub use opencl3;
pub use runtime::*;

/// The parts of a [`Schema`], and its limits.
pub mod schema {
    pub use crate::layout::{BLANK_ROW, BLANK_TAG, MAX_DEPTH, MAX_ROWS};
    pub use crate::layout::{ColumnSpec, Domain, Role};
    pub use crate::layout::{Field, ListKind, PodField, Scalar, Shape, Type, TypeRef, Variant};
}
