//! One geometry on the host, with its Z and M: the form in which formats are converted.
//!
//! Nothing is computed on a [`Figure`]; the device works on flat columns.

pub mod geojson;
mod wkb;
mod wkt;

pub use wkb::type_of;
pub use wkt::looks_like_geometry;

use anyhow::{Result, ensure};
use flatcl_geo::wkb::MAX_NESTING;

/// X, Y, Z and M. A dimension that the figure lacks is zero.
pub type Vertex = [f64; 4];

/// The seven simple-feature types, numbered as in WKB and FlatGeobuf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Point = 1,
    LineString,
    Polygon,
    MultiPoint,
    MultiLineString,
    MultiPolygon,
    GeometryCollection,
}

impl Kind {
    const NAMED: [(Kind, &'static str); 7] = [
        (Kind::Point, "Point"),
        (Kind::LineString, "LineString"),
        (Kind::Polygon, "Polygon"),
        (Kind::MultiPoint, "MultiPoint"),
        (Kind::MultiLineString, "MultiLineString"),
        (Kind::MultiPolygon, "MultiPolygon"),
        (Kind::GeometryCollection, "GeometryCollection"),
    ];

    pub fn from_code(code: u32) -> Result<Kind> {
        ensure!(
            (1..=7).contains(&code),
            "geometry type {code} is not a point, line, polygon or collection of them \
             (curves and surfaces are not supported)"
        );
        Ok(Self::NAMED[code as usize - 1].0)
    }

    /// The kind with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Kind> {
        Self::NAMED
            .iter()
            .find(|(_, known)| known.eq_ignore_ascii_case(name))
            .map(|(kind, _)| *kind)
    }

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize - 1].1
    }

    /// The kind of every part, where that is fixed. A polygon's parts are its rings.
    pub fn part(self) -> Option<Kind> {
        match self {
            Kind::MultiPoint => Some(Kind::Point),
            Kind::Polygon | Kind::MultiLineString => Some(Kind::LineString),
            Kind::MultiPolygon => Some(Kind::Polygon),
            Kind::Point | Kind::LineString | Kind::GeometryCollection => None,
        }
    }
}

/// The dimensions that vertices have besides X and Y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dims {
    pub z: bool,
    pub m: bool,
}

impl Dims {
    /// The places in a [`Vertex`] that are in use.
    pub fn axes(self) -> &'static [usize] {
        match (self.z, self.m) {
            (false, false) => &[0, 1],
            (true, false) => &[0, 1, 2],
            (false, true) => &[0, 1, 3],
            (true, true) => &[0, 1, 2, 3],
        }
    }

    /// What follows a type's name in WKT and GeoParquet.
    pub fn suffix(self) -> &'static str {
        ["", " Z", " M", " ZM"][usize::from(self.z) + 2 * usize::from(self.m)]
    }

    pub fn union(self, other: Dims) -> Dims {
        Dims { z: self.z || other.z, m: self.m || other.m }
    }
}

/// A point or line, which has vertices, or anything else, which has parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub kind: Kind,
    pub dims: Dims,
    pub vertices: Vec<Vertex>,
    pub parts: Vec<Figure>,
}

impl Figure {
    /// A point. NaN in both X and Y is the usual spelling of an empty one.
    pub fn point(dims: Dims, vertex: Vertex) -> Figure {
        let vertices =
            if vertex[0].is_nan() && vertex[1].is_nan() { Vec::new() } else { vec![vertex] };
        Figure { kind: Kind::Point, dims, vertices, parts: Vec::new() }
    }

    pub fn line(dims: Dims, vertices: Vec<Vertex>) -> Figure {
        Figure { kind: Kind::LineString, dims, vertices, parts: Vec::new() }
    }

    /// A figure of `parts`, with every dimension that one of them has.
    pub fn of_parts(kind: Kind, dims: Dims, parts: Vec<Figure>) -> Figure {
        let dims = parts.iter().fold(dims, |dims, part| dims.union(part.dims));
        Figure { kind, dims, vertices: Vec::new(), parts }
    }

    pub fn is_empty(&self) -> bool {
        self.vertices.is_empty() && self.parts.iter().all(Figure::is_empty)
    }

    /// Visits every point, line and polygon, however deep.
    pub fn each_simple(&self, visit: &mut impl FnMut(&Figure)) {
        match self.kind {
            Kind::Point | Kind::LineString | Kind::Polygon => visit(self),
            _ => self.parts.iter().for_each(|part| part.each_simple(visit)),
        }
    }

    /// Visits the vertices of every point, line and ring.
    pub fn try_each_run(
        &mut self,
        visit: &mut impl FnMut(&mut [Vertex]) -> Result<()>,
    ) -> Result<()> {
        visit(&mut self.vertices)?;
        self.parts.iter_mut().try_for_each(|part| part.try_each_run(visit))
    }

    /// Twice the area inside a ring: positive if it runs anticlockwise.
    pub fn winding(&self) -> f64 {
        let Some(&[x, y, ..]) = self.vertices.first() else { return 0.0 };
        let cross = |edge: &[Vertex]| {
            (edge[0][0] - x) * (edge[1][1] - y) - (edge[1][0] - x) * (edge[0][1] - y)
        };
        self.vertices.windows(2).map(cross).sum()
    }

    pub fn extent(&self) -> Extent {
        let mut extent = self.parts.iter().map(Figure::extent).fold(Extent::EMPTY, Extent::union);
        self.vertices.iter().for_each(|vertex| extent.add(vertex[0], vertex[1]));
        extent
    }
}

fn check_nesting(depth: usize) -> Result<()> {
    ensure!(depth <= MAX_NESTING, "collections are nested more than {MAX_NESTING} deep");
    Ok(())
}

/// A bounding box. NaN never widens it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: [f64; 2],
    pub max: [f64; 2],
}

impl Extent {
    pub const EMPTY: Extent = Extent { min: [f64::INFINITY; 2], max: [f64::NEG_INFINITY; 2] };

    pub fn add(&mut self, x: f64, y: f64) {
        *self = self.union(Extent { min: [x, y], max: [x, y] });
    }

    pub fn union(mut self, other: Extent) -> Extent {
        for axis in 0..2 {
            if other.min[axis] < self.min[axis] {
                self.min[axis] = other.min[axis];
            }
            if other.max[axis] > self.max[axis] {
                self.max[axis] = other.max[axis];
            }
        }
        self
    }

    /// West, south, east and north, unless the box is empty or endless.
    pub fn sides(self) -> Option<[f64; 4]> {
        let sides = [self.min[0], self.min[1], self.max[0], self.max[1]];
        sides.iter().all(|side| side.is_finite()).then_some(sides)
    }
}

impl std::fmt::Display for Extent {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.sides() {
            Some([west, south, east, north]) => {
                write!(f, "x {west} to {east}, y {south} to {north}")
            }
            None => f.write_str("no coordinates"),
        }
    }
}

/// Appends the shortest decimal that reads back as `number`.
fn push_number(out: &mut Vec<u8>, number: f64) {
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format(number);
    out.extend_from_slice(text.strip_suffix(".0").unwrap_or(text).as_bytes());
}
