//! The C functions that are called, found in the libraries that Shapely has already loaded.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::mem::ManuallyDrop;

use dlopen2::raw::Library;
use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// A GEOS context, geometry, coordinate sequence or reader.
pub type Raw = *mut c_void;

/// The start of Shapely's table of functions, as its `c_api.h` orders it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Shapely {
    /// Takes over a geometry, given with a context. It needs the GIL.
    pub wrap: unsafe extern "C" fn(Raw, Raw) -> *mut PyObject,
    /// Gives 0 for what is not a geometry, and a null geometry for `None`. It needs no GIL.
    pub unwrap: unsafe extern "C" fn(*mut PyObject, *mut Raw) -> c_char,
}

macro_rules! functions {
    ($($field:ident = $symbol:literal ($($argument:ty),*) $(-> $result:ty)?;)*) => {
        /// Each of GEOS's functions takes a context first.
        #[derive(Clone, Copy)]
        pub struct Api {
            pub shapely: Shapely,
            $(pub $field: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Api {
            pub fn load(py: Python<'_>, path: &str) -> Option<Self> {
                // A module is never unloaded, so its functions outlive any handle.
                let library = ManuallyDrop::new(Library::open(path).ok()?);
                let table = PyCapsule::import_pointer(py, c"shapely.lib._C_API").ok()?;
                // SAFETY: the signatures are those of `geos_c.h`, which never change, and of the
                // versions of Shapely that the package lets through.
                unsafe {
                    Some(Self {
                        shapely: table.cast().read(),
                        $($field: library.symbol($symbol).ok()?,)*
                    })
                }
            }
        }
    };
}

functions! {
    init = "GEOS_init_r" () -> Raw;
    finish = "GEOS_finish_r" (Raw);
    type_id = "GEOSGeomTypeId_r" (Raw, Raw) -> c_int;
    dimensions = "GEOSGeom_getCoordinateDimension_r" (Raw, Raw) -> c_int;
    extent = "GEOSGeom_getExtent_r" (Raw, Raw, *mut f64, *mut f64, *mut f64, *mut f64) -> c_int;
    vertex_count = "GEOSGetNumCoordinates_r" (Raw, Raw) -> c_int;
    member_count = "GEOSGetNumGeometries_r" (Raw, Raw) -> c_int;
    member = "GEOSGetGeometryN_r" (Raw, Raw, c_int) -> Raw;
    shell = "GEOSGetExteriorRing_r" (Raw, Raw) -> Raw;
    hole_count = "GEOSGetNumInteriorRings_r" (Raw, Raw) -> c_int;
    hole = "GEOSGetInteriorRingN_r" (Raw, Raw, c_int) -> Raw;
    sequence = "GEOSGeom_getCoordSeq_r" (Raw, Raw) -> Raw;
    size = "GEOSCoordSeq_getSize_r" (Raw, Raw, *mut c_uint) -> c_int;
    copy = "GEOSCoordSeq_copyToBuffer_r" (Raw, Raw, *mut f64, c_int, c_int) -> c_int;
    new_reader = "GEOSWKBReader_create_r" (Raw) -> Raw;
    parse = "GEOSWKBReader_read_r" (Raw, Raw, *const u8, usize) -> Raw;
    destroy_reader = "GEOSWKBReader_destroy_r" (Raw, Raw);
    destroy = "GEOSGeom_destroy_r" (Raw, Raw);
}

/// One thread's handle on GEOS.
pub struct Context<'a> {
    pub api: &'a Api,
    pub raw: Raw,
}

impl Api {
    pub fn context(&self) -> Context<'_> {
        // SAFETY: it has no preconditions.
        Context { api: self, raw: unsafe { (self.init)() } }
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle is this value's own.
        unsafe { (self.api.finish)(self.raw) }
    }
}
