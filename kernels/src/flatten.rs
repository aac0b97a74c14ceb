//! Takes `geo-traits` values apart into rows, parts and rings.

use geo_traits::{CoordTrait, GeometryCollectionTrait, GeometryTrait, GeometryType};
use geo_traits::{LineStringTrait, LineTrait, MultiLineStringTrait, MultiPointTrait};
use geo_traits::{MultiPolygonTrait, PointTrait, PolygonTrait, RectTrait, TriangleTrait};

use crate::Real;
use crate::shape::{Dimension, Kind};

fn xy<C: CoordTrait>(coord: C) -> [C::T; 2] {
    [coord.x(), coord.y()]
}

/// A point whose coordinates are both NaN is empty.
pub(crate) fn unless_empty<T: Real>(point: Option<[T; 2]>) -> Option<[T; 2]> {
    point.filter(|[x, y]| !(x.is_nan() && y.is_nan()))
}

/// Is given geometries as [`Shape`](crate::Shape) has them, with nothing empty but rows.
pub(crate) trait Sink<T: Real>: Sized {
    /// Whether polygons' rings are taken to be closed, which saves reading their coordinates.
    const TRUSTS_RINGS: bool = false;

    /// A ring of `len` vertices.
    fn ring(&mut self, len: usize, vertex: impl Fn(usize) -> [T; 2], closing: Option<[T; 2]>);
    /// A part of the rings since the last.
    fn part(&mut self, dimension: Dimension);
    /// A row of the parts since the last.
    fn row(&mut self, kind: Kind);

    #[inline(always)]
    fn add(&mut self, geometry: &impl GeometryTrait<T = T>) {
        let kind = add_parts(self, geometry);
        self.row(kind);
    }
}

#[inline(always)]
fn add_parts<T: Real>(sink: &mut impl Sink<T>, geometry: &impl GeometryTrait<T = T>) -> Kind {
    match geometry.as_type() {
        GeometryType::Point(point) => {
            add_point(sink, point);
            Kind::Point
        }
        GeometryType::MultiPoint(points) => {
            points.points().for_each(|point| add_point(sink, &point));
            Kind::MultiPoint
        }
        GeometryType::Line(line) => {
            add_corners(sink, &line.coords().map(xy), Dimension::Line);
            Kind::LineString
        }
        GeometryType::LineString(line) => {
            add_line(sink, line);
            Kind::LineString
        }
        GeometryType::MultiLineString(lines) => {
            lines.line_strings().for_each(|line| add_line(sink, &line));
            Kind::MultiLineString
        }
        GeometryType::Rect(rect) => {
            let ([left, bottom], [right, top]) = (xy(rect.min()), xy(rect.max()));
            let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
            add_corners(sink, &corners, Dimension::Area);
            Kind::Polygon
        }
        GeometryType::Triangle(triangle) => {
            add_corners(sink, &triangle.coords().map(xy), Dimension::Area);
            Kind::Polygon
        }
        GeometryType::Polygon(polygon) => {
            add_polygon(sink, polygon);
            Kind::Polygon
        }
        GeometryType::MultiPolygon(polygons) => {
            polygons.polygons().for_each(|polygon| add_polygon(sink, &polygon));
            Kind::MultiPolygon
        }
        GeometryType::GeometryCollection(members) => {
            add_members(sink, members);
            Kind::Collection
        }
    }
}

#[inline(never)]
fn add_members<T: Real>(sink: &mut impl Sink<T>, members: &impl GeometryCollectionTrait<T = T>) {
    stacker::maybe_grow(64 << 10, 1 << 20, || {
        for member in members.geometries() {
            let many = &mut Member { sink, has_part: false };
            match member.as_type() {
                GeometryType::MultiPoint(it) => it.points().for_each(|it| add_point(many, &it)),
                GeometryType::MultiLineString(it) => {
                    it.line_strings().for_each(|it| add_line(many, &it))
                }
                GeometryType::MultiPolygon(it) => {
                    it.polygons().for_each(|it| add_polygon(many, &it))
                }
                _ => _ = add_parts(sink, &member),
            }
        }
    });
}

/// Marks the parts after the first of one member of a collection.
struct Member<'a, S> {
    sink: &'a mut S,
    has_part: bool,
}

impl<T: Real, S: Sink<T>> Sink<T> for Member<'_, S> {
    const TRUSTS_RINGS: bool = S::TRUSTS_RINGS;

    fn ring(&mut self, len: usize, vertex: impl Fn(usize) -> [T; 2], closing: Option<[T; 2]>) {
        self.sink.ring(len, vertex, closing);
    }

    fn part(&mut self, dimension: Dimension) {
        self.sink.part(if self.has_part { dimension.further() } else { dimension });
        self.has_part = true;
    }

    fn row(&mut self, kind: Kind) {
        self.sink.row(kind);
    }
}

#[inline(always)]
fn add_point<T: Real>(sink: &mut impl Sink<T>, point: &impl PointTrait<T = T>) {
    if let Some(point) = unless_empty(point.coord().map(xy)) {
        add_corners(sink, &[point], Dimension::Point);
    }
}

#[inline(always)]
fn add_corners<T: Real>(sink: &mut impl Sink<T>, corners: &[[T; 2]], dimension: Dimension) {
    add_ring(sink, corners.len(), |i| corners[i], dimension == Dimension::Area);
    sink.part(dimension);
}

#[inline(always)]
fn add_line<T: Real>(sink: &mut impl Sink<T>, line: &impl LineStringTrait<T = T>) {
    if add_string(sink, line, Dimension::Line) {
        sink.part(Dimension::Line);
    }
}

#[inline(always)]
fn add_polygon<T: Real>(sink: &mut impl Sink<T>, polygon: &impl PolygonTrait<T = T>) {
    if polygon.exterior().is_some_and(|shell| add_string(sink, &shell, Dimension::Area)) {
        polygon.interiors().for_each(|hole| _ = add_string(sink, &hole, Dimension::Area));
        sink.part(Dimension::Area);
    }
}

/// Adds a ring unless it is empty, and says whether it did.
#[inline(always)]
fn add_string<T: Real, S: Sink<T>>(
    sink: &mut S,
    line: &impl LineStringTrait<T = T>,
    dimension: Dimension,
) -> bool {
    let len = line.num_coords();
    if len > 0 {
        let may_need_closing = dimension == Dimension::Area && !S::TRUSTS_RINGS;
        add_ring(sink, len, |i| line.coord(i).map_or([T::nan(); 2], xy), may_need_closing);
    }
    len > 0
}

#[inline(always)]
fn add_ring<T: Real>(
    sink: &mut impl Sink<T>,
    len: usize,
    vertex: impl Fn(usize) -> [T; 2],
    may_need_closing: bool,
) {
    let is_open = may_need_closing && vertex(0) != vertex(len - 1);
    sink.ring(len, &vertex, is_open.then(|| vertex(0)));
}
