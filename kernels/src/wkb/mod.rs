//! Decodes well-known binary straight into columns, with no geometry values on the way.
//!
//! Both byte orders are read, and both ISO and PostGIS spellings of Z and M, which are left out.

mod walk;

pub use self::walk::{Coords, Header, MAX_NESTING, Malformed, Visitor, walk};
use crate::shape::{Dimension, Kind};
use crate::{Geometries, GeometryBuilder, Result};

/// Decodes rows of any kind. `None` is a null.
///
/// ```
/// let point = [&[1, 1, 0, 0, 0][..], &1.5_f64.to_le_bytes(), &2_f64.to_le_bytes()].concat();
/// assert_eq!(flatcl_geo::wkb::geometries([Some(&point[..]), None].into_iter())?.len(), 2);
/// # Ok::<(), flatcl_geo::Error>(())
/// ```
pub fn geometries<'a>(rows: impl Iterator<Item = Option<&'a [u8]>>) -> Result<Geometries> {
    let mut builder = GeometryBuilder::new();
    add_rows(rows, &mut builder)?;
    builder.finish()
}

pub(crate) fn add_rows<'a>(
    rows: impl Iterator<Item = Option<&'a [u8]>>,
    builder: &mut GeometryBuilder,
) -> flatcl::Result<()> {
    for bytes in rows {
        let mut row =
            Row { builder, whole: Kind::Null, part: Kind::Null, has_shell: None, member: None };
        let walked = bytes.map_or(Ok(0), |bytes| walk(bytes, &mut row));
        let kind = row.whole;
        walked.map_err(|cause| cause.in_row(builder.row_count()))?;
        builder.end_row(kind);
    }
    Ok(())
}

/// Adds the parts of one row.
struct Row<'a> {
    builder: &'a mut GeometryBuilder,
    whole: Kind,
    part: Kind,
    /// Once a polygon's first ring has come, whether it has coordinates.
    has_shell: Option<bool>,
    /// The first part of the multipart member of a collection that has begun.
    member: Option<usize>,
}

impl Visitor for Row<'_> {
    fn begin(&mut self, header: Header) {
        (self.part, self.has_shell) = (header.kind, None);
        if self.whole == Kind::Null {
            self.whole = header.kind;
        } else if header.kind.member().is_some() {
            self.member = Some(self.builder.part_count());
        }
    }

    fn coords(&mut self, coords: Coords<'_>) {
        match (self.part, self.has_shell) {
            (Kind::Point, _) => self.builder.add_point(coords.xy().next()),
            (Kind::LineString, _) => self.builder.add_line(coords.xy()),
            (_, None) => self.has_shell = Some(self.builder.add_ring(coords.xy(), true)),
            (_, Some(true)) => _ = self.builder.add_ring(coords.xy(), true),
            (_, Some(false)) => {}
        }
    }

    fn end(&mut self) {
        self.builder.end_part(Dimension::Area);
        let ended = std::mem::replace(&mut self.part, Kind::Null);
        let is_part = matches!(ended, Kind::Point | Kind::LineString | Kind::Polygon);
        if let Some(first) = self.member.take_if(|_| !is_part) {
            self.builder.end_member(first);
        }
    }
}

/// The x and y of a point that is little-endian, has no Z, M or SRID, and has nothing after it.
#[inline]
pub fn plain_point(bytes: &[u8]) -> Option<[f64; 2]> {
    let xy: &[u8; 16] = bytes.strip_prefix(&[1, 1, 0, 0, 0])?.try_into().ok()?;
    Some([0, 1].map(|axis| f64::from_le_bytes(xy.as_chunks().0[axis])))
}

/// Whether a row begins as a point or as an empty geometry.
#[cfg(feature = "arrow")]
#[inline]
pub(crate) fn is_point(bytes: &[u8]) -> bool {
    bytes.starts_with(&[1, 1, 0, 0, 0]) || matches!(walk::point(bytes), Ok(Some(_)))
}

/// Whether a row's header says that it has Z or M.
#[cfg(feature = "arrow")]
pub(crate) fn has_z_or_m(bytes: &[u8]) -> bool {
    walk::Reader(bytes).header().is_ok_and(|header| header.z || header.m)
}

/// Adds rows that [`is_point`] accepts. Nulls and empty geometries become NaN, NaN.
#[cfg(feature = "arrow")]
pub(crate) fn add_points<'a>(
    rows: impl Iterator<Item = Option<&'a [u8]>>,
    points: &mut Vec<[f64; 2]>,
) -> flatcl::Result<()> {
    for bytes in rows {
        let point = match bytes {
            Some(bytes) if let Some(point) = plain_point(bytes) => Some(point),
            Some(bytes) => walk::point(bytes).map_err(|cause| cause.in_row(points.len()))?,
            None => None,
        };
        points.push(point.unwrap_or([f64::NAN; 2]));
    }
    Ok(())
}
