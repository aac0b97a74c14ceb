//! Shapely's geometries as rows that any thread can read, with no GIL.

use std::ops::Range;
use std::ptr;

use flatcl::{Batch, Part, Rows};
use flatcl_geo::wkb::MAX_NESTING;
use flatcl_geo::{Error, GeometryBuilder, Shape};
use geo_types::{Coord, Geometry, GeometryCollection, LineString, Point, Polygon};
use pyo3::exceptions::PyTypeError;
use pyo3::ffi::{Py_TYPE, PyObject};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::api::{Api, Context, Raw};

// GEOS's type ids.
const POINT: i32 = 0;
const LINE_STRING: i32 = 1;
const LINEAR_RING: i32 = 2;
const POLYGON: i32 = 3;
const MULTI_POINT: i32 = 4;
const MULTI_LINE_STRING: i32 = 5;
const MULTI_POLYGON: i32 = 6;
const COLLECTION: i32 = 7;

/// Geometries and `None`. They are immutable, and these references keep them alive whatever another
/// thread does to the array that they came from.
pub struct Objects {
    api: Api,
    objects: Vec<Py<PyAny>>,
    are_points: bool,
}

impl Objects {
    /// # Safety
    ///
    /// Each of `slots` is a live object, or null, which NumPy takes for `None`.
    pub(super) unsafe fn new(py: Python<'_>, api: Api, slots: &[*mut PyObject]) -> PyResult<Self> {
        let (context, mut known_type) = (api.context(), ptr::null_mut());
        let (mut objects, mut are_points) = (Vec::with_capacity(slots.len()), true);
        for (row, &slot) in slots.iter().enumerate() {
            // SAFETY: the caller's promise, and GEOS gets only a geometry that Shapely gave.
            unsafe {
                let Some(object) = Bound::from_borrowed_ptr_or_opt(py, slot) else {
                    objects.push(py.None());
                    continue;
                };
                // Each kind of geometry has a class of its own.
                if Py_TYPE(slot) != known_type {
                    let mut raw = ptr::null_mut();
                    if (api.shapely.unwrap)(slot, &mut raw) == 0 {
                        let found = object.get_type().name()?;
                        let message = format!("row {row} is a {found}, not a geometry or None");
                        return Err(PyTypeError::new_err(message));
                    }
                    are_points =
                        are_points && (raw.is_null() || (api.type_id)(context.raw, raw) == POINT);
                    known_type = Py_TYPE(slot);
                }
                objects.push(object.unbind());
            }
        }
        drop(context);
        Ok(Self { api, objects, are_points })
    }

    pub fn has_z_or_m(&self) -> bool {
        self.objects.par_chunks(1 << 14).any(|objects| {
            let context = self.api.context();
            // SAFETY: the geometries are live.
            let dimensions = |raw| unsafe { (self.api.dimensions)(context.raw, raw) };
            let has_points = |raw| context.first_corner(raw).is_some();
            self.geometries(objects).flatten().any(|raw| dimensions(raw) > 2 && has_points(raw))
        })
    }

    /// The rows as bare points, if each is a point or `None`.
    pub fn as_points(&self) -> Option<impl Rows<Row = Point>> {
        self.are_points.then_some(Points(self))
    }

    fn geometries(&self, objects: &[Py<PyAny>]) -> impl Iterator<Item = Option<Raw>> {
        objects.iter().map(|object| {
            let mut raw = ptr::null_mut();
            // SAFETY: the object is live, and only its type and one immutable field are read.
            unsafe { (self.api.shapely.unwrap)(object.as_ptr(), &mut raw) };
            (!raw.is_null()).then_some(raw)
        })
    }
}

impl Rows for Objects {
    type Row = Shape;

    fn row_count(&self) -> usize {
        self.objects.len()
    }

    fn part(&self, rows: Range<usize>) -> flatcl::Result<Part<'_, Shape>> {
        let mut reader =
            Reader { context: self.api.context(), coords: Vec::new(), spare: Vec::new() };
        let mut builder = GeometryBuilder::new();
        let too_large = |_: Error| flatcl::Error::TooLarge { path: "coordinates".into() };
        for (raw, row) in self.geometries(&self.objects[rows]).zip(0..) {
            let Some(raw) = raw else {
                builder.push_null();
                continue;
            };
            let unreadable = |cause| flatcl::Error::Unreadable { row, cause };
            let geometry = reader.geometry(raw, 0).map_err(unreadable)?;
            builder.push(&geometry).map_err(too_large)?;
            reader.recycle(geometry);
        }
        builder.finish().map(Part::from).map_err(too_large)
    }
}

struct Points<'a>(&'a Objects);

impl Rows for Points<'_> {
    type Row = Point;

    fn row_count(&self) -> usize {
        self.0.row_count()
    }

    fn part(&self, rows: Range<usize>) -> flatcl::Result<Part<'_, Point>> {
        let context = self.0.api.context();
        let xy = |raw: Option<Raw>| raw.and_then(|raw| context.first_corner(raw));
        let points = self.0.geometries(&self.0.objects[rows]);
        let points: Vec<_> = points.map(|raw| xy(raw).unwrap_or([f64::NAN; 2])).collect();
        Batch::from_columns(points.len(), vec![points.into()]).map(Part::from)
    }
}

// Below, each `Raw` is a live geometry from `Objects::geometries`, or a part of one.

impl Context<'_> {
    /// The low corner of a geometry's box, unless it is empty. For a point that is the point, and
    /// GEOS gives it far sooner than a coordinate sequence.
    fn first_corner(&self, raw: Raw) -> Option<[f64; 2]> {
        let [mut x, mut y, mut right, mut top] = [0.0; 4];
        // SAFETY: the geometry is live.
        let found =
            unsafe { (self.api.extent)(self.raw, raw, &mut x, &mut y, &mut right, &mut top) };
        (found != 0).then_some([x, y])
    }
}

struct Reader<'a> {
    context: Context<'a>,
    /// `Coord` has no C layout, so GEOS writes here first.
    coords: Vec<[f64; 2]>,
    /// The storage of the last row's line or shell, for the next.
    spare: Vec<Coord>,
}

impl Reader<'_> {
    fn recycle(&mut self, geometry: Geometry) {
        match geometry {
            Geometry::LineString(line) => self.spare = line.0,
            Geometry::Polygon(polygon) => self.spare = polygon.into_inner().0.0,
            _ => {}
        }
    }

    fn geometry(&mut self, raw: Raw, depth: usize) -> Result<Geometry, String> {
        // SAFETY: the geometry is live.
        Ok(match unsafe { (self.context.api.type_id)(self.context.raw, raw) } {
            POINT => self.point(raw).into(),
            LINE_STRING | LINEAR_RING => self.line(raw).into(),
            POLYGON => self.polygon(raw).into(),
            MULTI_POINT => Geometry::MultiPoint(self.members(raw, Self::point).collect()),
            MULTI_LINE_STRING => Geometry::MultiLineString(self.members(raw, Self::line).collect()),
            MULTI_POLYGON => Geometry::MultiPolygon(self.members(raw, Self::polygon).collect()),
            COLLECTION if depth < MAX_NESTING => {
                let members = self.members(raw, |this, member| this.geometry(member, depth + 1));
                Geometry::GeometryCollection(GeometryCollection(members.collect::<Result<_, _>>()?))
            }
            COLLECTION => {
                return Err(format!("collections are nested more than {MAX_NESTING} deep"));
            }
            _ => return Err("the geometry has curved edges".into()),
        })
    }

    fn members<M>(
        &mut self,
        raw: Raw,
        read: impl Fn(&mut Self, Raw) -> M,
    ) -> impl Iterator<Item = M> {
        let Context { api, raw: context } = self.context;
        // SAFETY: the geometry is a live collection, with that many members.
        unsafe {
            (0..(api.member_count)(context, raw))
                .map(move |n| read(self, (api.member)(context, raw, n)))
        }
    }

    fn point(&mut self, raw: Raw) -> Point {
        self.context.first_corner(raw).unwrap_or([f64::NAN; 2]).into()
    }

    fn line(&mut self, raw: Raw) -> LineString {
        let (Context { api, raw: context }, mut size) = (&self.context, 0);
        // SAFETY: the geometry is a live line or ring, and `coords` has room for its x and y.
        unsafe {
            let sequence = (api.sequence)(*context, raw);
            (api.size)(*context, sequence, &mut size);
            self.coords.resize(size as usize, [0.0; 2]);
            (api.copy)(*context, sequence, self.coords.as_mut_ptr().cast(), 0, 0);
        }
        let mut line = std::mem::take(&mut self.spare);
        line.clear();
        line.extend(self.coords.iter().map(|&xy| Coord::from(xy)));
        LineString(line)
    }

    fn polygon(&mut self, raw: Raw) -> Polygon {
        let Context { api, raw: context } = self.context;
        // SAFETY: the geometry is a live polygon, with that many holes.
        unsafe {
            let shell = self.line((api.shell)(context, raw));
            // Asking for the holes costs a `dynamic_cast`, and counting vertices does not.
            if usize::try_from((api.vertex_count)(context, raw)) == Ok(shell.0.len()) {
                return Polygon::new(shell, Vec::new());
            }
            let holes = 0..(api.hole_count)(context, raw);
            Polygon::new(shell, holes.map(|n| self.line((api.hole)(context, raw, n))).collect())
        }
    }
}
