//! Exact batch geometry on any OpenCL device.
//!
//! ```
//! use flatcl::Device;
//! use flatcl_geo::{Layer, Pair, Predicate};
//! use geo_types::{Point, Rect};
//!
//! let device = Device::best()?;
//! let zones = Layer::upload(&device, &[Rect::new((0., 0.), (2., 2.)), Rect::new((2., 0.), (5., 2.))])?;
//! assert_eq!(zones.area()?.to_vec()?, [4.0, 6.0]);
//!
//! // The second point lies on the edge that the zones share, so it is within neither.
//! let points = [Point::new(3., 1.), Point::new(2., 1.)];
//! assert_eq!(zones.index()?.join(&points, Predicate::Within)?, [Pair { left: 0, right: 1 }]);
//! # Ok::<(), flatcl_geo::Error>(())
//! ```
//!
//! Planar operations take `f32` or `f64`. Those on the ellipsoid, and projections, need `f64`.

#[cfg(feature = "arrow")]
pub mod arrow;
mod bare_points;
mod builder;
mod columns;
mod crew;
mod distance;
mod encode;
mod error;
mod flatten;
mod forecast;
mod geodesic;
mod grid;
mod input;
mod join;
mod layer;
mod library;
mod make;
mod measure;
mod metric;
mod pairing;
mod program;
mod real;
mod relate;
mod shape;
mod similarity;
mod steps;
mod stream;
mod topology;
mod tree;
mod unflatten;
mod values;
mod well_formed;
pub mod wkb;
mod xy;

pub use builder::GeometryBuilder;
pub use error::{Error, Result};
pub use geodesic::Projection;
pub use input::Input;
pub use join::{Exclude, Index, Left, Nearest, Neighbour, Pair};
pub use layer::Layer;
pub use library::library;
pub use metric::{Metric, Scale};
pub use program::{prepare, programs};
pub use real::Real;
pub use relate::{Matrix, Pattern, Predicate};
pub use shape::{Geometries, Shape};
pub use stream::{Download, stream, stream_pairs};
pub use topology::{Invalidity, Reason};
pub use values::{Value, Values};
pub use xy::Xy;
