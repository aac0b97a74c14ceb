//! Makes `geo` values straight from a layer's columns.

use std::ops::Range;

use flatcl::ColumnPiece;
use geo_types::{Coord, Geometry, GeometryCollection, LineString, Point, Polygon};

use crate::Real;
use crate::columns::Columns;
use crate::shape::Kind;

/// `None` for a null. `geo` has no empty point, so that is an empty multipoint.
#[inline]
pub(crate) fn geometry_at<T: Real>(columns: &[ColumnPiece<'_>], row: usize) -> Option<Geometry<T>> {
    let all = Columns::of_pieces(columns);
    Some(all.geometry(all.kind(row)?, all.parts(row)))
}

impl<T: Real> Columns<'_, T> {
    #[inline(always)]
    fn geometry(&self, kind: Kind, mut parts: Range<usize>) -> Geometry<T> {
        let (point, line, polygon) =
            (|part| self.point(part), |part| self.line(part), |part| self.polygon(part));
        match kind {
            Kind::Point if parts.len() == 1 => point(parts.start).into(),
            Kind::LineString => parts.next().map_or_else(LineString::empty, line).into(),
            Kind::Polygon => parts.next().map_or_else(Polygon::empty, polygon).into(),
            Kind::Point | Kind::MultiPoint => Geometry::MultiPoint(parts.map(point).collect()),
            Kind::MultiLineString => Geometry::MultiLineString(parts.map(line).collect()),
            Kind::MultiPolygon => Geometry::MultiPolygon(parts.map(polygon).collect()),
            Kind::Null | Kind::Collection => Geometry::GeometryCollection(self.collection(parts)),
        }
    }

    #[inline(never)]
    fn collection(&self, parts: Range<usize>) -> GeometryCollection<T> {
        let members = self.members(parts).map(|(kind, parts)| self.geometry(kind, parts));
        GeometryCollection(members.collect())
    }

    #[inline]
    fn ring(&self, ring: Option<usize>) -> LineString<T> {
        let vertices = ring.map_or(&[][..], |ring| self.vertices(ring));
        LineString(vertices.iter().map(|&[x, y]| Coord { x, y }).collect())
    }

    #[inline]
    fn point(&self, part: usize) -> Point<T> {
        let first = self.rings(part).next().and_then(|ring| self.vertices(ring).first());
        Point::from(first.copied().unwrap_or([T::nan(); 2]))
    }

    #[inline]
    fn line(&self, part: usize) -> LineString<T> {
        self.ring(self.rings(part).next())
    }

    #[inline]
    fn polygon(&self, part: usize) -> Polygon<T> {
        let mut rings = self.rings(part);
        Polygon::new(self.ring(rings.next()), rings.map(|hole| self.ring(Some(hole))).collect())
    }
}
