//! CRSs, their parts, and the operations between them.

use std::ffi::{CStr, c_int};
use std::ptr::{null, null_mut};

use anyhow::Result;
use proj_sys::*;

use super::{Handle, complaint, context, text};

/// A CRS, a part of one, or a coordinate operation. PROJ checks which, and fails on the wrong kind.
pub struct Object(Handle);

/// Where an operation may be used, in degrees from Greenwich. It may cross the antimeridian.
pub struct Area {
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
    pub name: String,
}

/// Calls a function that takes the context and an object, and makes another.
macro_rules! made {
    ($function:ident($object:expr $(, $more:expr)*)) => {{
        let object: &Object = $object;
        // SAFETY: the objects are live, and the function gives a new one or null.
        unsafe { Handle::new($function(context(), object.0.get() $(, $more)*)) }.map(Object)
    }};
}

impl Object {
    /// An identifier, WKT, PROJJSON or a PROJ string.
    pub fn parse(text: &str) -> Result<Object> {
        Handle::parse(text).map(Object)
    }

    pub fn name(&self) -> String {
        // SAFETY: the object is live, and owns the string.
        unsafe { text(proj_get_name(self.0.get())) }.unwrap_or_default()
    }

    /// Such as `EPSG:2263`.
    pub fn identifier(&self) -> Option<String> {
        let own = self.0.get();
        // SAFETY: the object is live, and owns the strings.
        let parts =
            unsafe { [text(proj_get_id_auth_name(own, 0)), text(proj_get_id_code(own, 0))] };
        Some(parts.into_iter().collect::<Option<Vec<_>>>()?.join(":"))
    }

    fn is(&self, kind: PJ_TYPE) -> bool {
        // SAFETY: the object is live.
        unsafe { proj_get_type(self.0.get()) == kind }
    }

    pub fn is_compound(&self) -> bool {
        self.is(PJ_TYPE_PJ_TYPE_COMPOUND_CRS)
    }

    /// Whether it is a CRS that declares its own datum shift.
    pub fn is_bound(&self) -> bool {
        self.is(PJ_TYPE_PJ_TYPE_BOUND_CRS)
    }

    pub fn first_part(&self) -> Result<Object> {
        made!(proj_crs_get_sub_crs(self, 0))
    }

    /// A bound CRS without its shift.
    pub fn unbound(&self) -> Result<Object> {
        made!(proj_get_source_crs(self))
    }

    /// This CRS with the shift of a bound one.
    pub fn bound_as(&self, bound: &Object) -> Result<Object> {
        let hub = made!(proj_get_target_crs(bound))?;
        let shift = made!(proj_crs_get_coordoperation(bound))?;
        made!(proj_crs_create_bound_crs(self, hub.0.get(), shift.0.get()))
    }

    pub fn in_2d(&self) -> Result<Object> {
        // SAFETY: the object is live, a null name keeps its own, and the result is new or null.
        unsafe { Handle::new(proj_crs_demote_to_2D(context(), null(), self.0.get())) }.map(Object)
    }

    /// The longitude and latitude that a CRS is a projection of, or else is.
    pub fn base(&self) -> Result<Object> {
        made!(proj_crs_get_geodetic_crs(self))
    }

    pub fn datum(&self) -> Result<Object> {
        made!(proj_crs_get_datum_forced(self))
    }

    /// The same CRS or operation, with longitude or easting first.
    pub fn east_first(&self) -> Result<Object> {
        made!(proj_normalize_for_visualization(self))
    }

    /// The number of a CRS's axes, whether they are angles, and the radians or metres in their unit.
    pub fn axes(&self) -> Result<(usize, bool, f64)> {
        let system = made!(proj_crs_get_coordinate_system(self))?;
        let (context, system, none, mut unit) = (context(), system.0.get(), null_mut(), f64::NAN);
        let angular = [
            PJ_COORDINATE_SYSTEM_TYPE_PJ_CS_TYPE_ELLIPSOIDAL,
            PJ_COORDINATE_SYSTEM_TYPE_PJ_CS_TYPE_SPHERICAL,
        ];
        // SAFETY: the system is live until this function ends, and null outputs are passed over.
        unsafe {
            proj_cs_get_axis_info(
                context, system, 0, none, none, none, &mut unit, none, none, none,
            );
            let count = proj_cs_get_axis_count(context, system).try_into()?;
            Ok((count, angular.contains(&proj_cs_get_type(context, system)), unit))
        }
    }

    /// The semi-major axis of a CRS's ellipsoid, in metres.
    pub fn radius(&self) -> Result<f64> {
        let (ellipsoid, mut metres) = (made!(proj_get_ellipsoid(self))?, f64::NAN);
        let (own, none) = (ellipsoid.0.get(), null_mut());
        // SAFETY: the ellipsoid is live, and null outputs are passed over.
        unsafe {
            proj_ellipsoid_get_parameters(context(), own, &mut metres, none, null_mut(), none)
        };
        Ok(metres)
    }

    /// A CRS's prime meridian, in radians from Greenwich.
    pub fn meridian(&self) -> Result<f64> {
        let (meridian, mut longitude, mut unit) = (made!(proj_get_prime_meridian(self))?, 0.0, 0.0);
        let own = meridian.0.get();
        // SAFETY: the meridian is live, and a null output is passed over.
        unsafe {
            proj_prime_meridian_get_parameters(
                context(),
                own,
                &mut longitude,
                &mut unit,
                null_mut(),
            )
        };
        Ok(longitude * unit)
    }

    /// Whether they differ at most in names, and in the order of longitude and latitude.
    pub fn is_equivalent_to(&self, other: &Object) -> bool {
        let loosely = PJ_COMPARISON_CRITERION_PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS;
        // SAFETY: both objects are live.
        unsafe {
            proj_is_equivalent_to_with_ctx(context(), self.0.get(), other.0.get(), loosely) != 0
        }
    }

    /// The CRSs of an authority that are like this one or have its name, likeliest first.
    pub fn lookalikes(&self, authority: &CStr) -> Vec<Object> {
        let (own, authority) = (self.0.get(), authority.as_ptr());
        // SAFETY: the object is live, null options and outputs are allowed, and the list is new.
        unsafe { listed(proj_identify(context(), own, authority, null(), null_mut())) }
    }

    /// The ways from this CRS to another that need no grid file, and are not PROJ's guess that two
    /// datums are the same.
    pub fn operations_to(&self, other: &Object) -> Vec<Object> {
        let context = context();
        // SAFETY: the objects are live, a null authority is any, and the settings are checked and
        // freed once.
        unsafe {
            let settings = proj_create_operation_factory_context(context, null());
            if settings.is_null() {
                return Vec::new();
            }
            proj_operation_factory_context_set_allow_ballpark_transformations(context, settings, 0);
            proj_operation_factory_context_set_spatial_criterion(
                context,
                settings,
                PROJ_SPATIAL_CRITERION_PROJ_SPATIAL_CRITERION_PARTIAL_INTERSECTION,
            );
            proj_operation_factory_context_set_grid_availability_use(
                context,
                settings,
                PROJ_GRID_AVAILABILITY_USE_PROJ_GRID_AVAILABILITY_DISCARD_OPERATION_IF_MISSING_GRID,
            );
            let found = proj_create_operations(context, self.0.get(), other.0.get(), settings);
            proj_operation_factory_context_destroy(settings);
            listed(found)
        }
    }

    /// How many metres an operation may be off, if that is known.
    pub fn accuracy(&self) -> Option<f64> {
        // SAFETY: the object is live.
        let metres = unsafe { proj_coordoperation_get_accuracy(context(), self.0.get()) };
        (metres >= 0.0).then_some(metres)
    }

    pub fn area(&self) -> Option<Area> {
        let ([mut west, mut south, mut east, mut north], mut name) = ([f64::NAN; 4], null());
        let (context, own) = (context(), self.0.get());
        // SAFETY: the object is live, and owns the string.
        let name = unsafe {
            proj_get_area_of_use(
                context, own, &mut west, &mut south, &mut east, &mut north, &mut name,
            );
            text(name).unwrap_or_default()
        };
        // An area that has only a name has sides of -1000.
        (south >= -90.0).then_some(Area { west, south, east, north, name })
    }

    /// An operation as the text of a [`Pipeline`](super::Pipeline) whose coordinates are east first.
    pub fn steps(&self) -> Result<String> {
        let (own, version) = (self.east_first()?, PJ_PROJ_STRING_TYPE_PJ_PROJ_5);
        // SAFETY: the object is live, and owns the string.
        unsafe { text(proj_as_proj_string(context(), own.0.get(), version, null())) }
            .ok_or_else(complaint)
    }

    /// WKT 1, which every reader takes, or WKT 2 for a CRS that it cannot describe.
    pub fn wkt(&self) -> Result<String> {
        let options = [c"MULTILINE=NO".as_ptr(), null()];
        // SAFETY: the options end in null, and the object is live and owns the string.
        let spell = |version| unsafe {
            text(proj_as_wkt(context(), self.0.get(), version, options.as_ptr()))
        };
        let versions = [PJ_WKT_TYPE_PJ_WKT1_GDAL, PJ_WKT_TYPE_PJ_WKT2_2019];
        versions.into_iter().find_map(spell).ok_or_else(complaint)
    }

    pub fn json(&self) -> Result<String> {
        // SAFETY: the object is live, and owns the string.
        unsafe { text(proj_as_projjson(context(), self.0.get(), null())) }.ok_or_else(complaint)
    }
}

/// # Safety
///
/// `list` is null or new. It is freed.
unsafe fn listed(list: *mut PJ_OBJ_LIST) -> Vec<Object> {
    if list.is_null() {
        return Vec::new();
    }
    // SAFETY: the caller's promise. Each item is a new object, which outlives the list.
    unsafe {
        let item = |place: c_int| Handle::new(proj_list_get(context(), list, place)).ok();
        let items = (0..proj_list_get_count(list)).filter_map(item).map(Object).collect();
        proj_list_destroy(list);
        items
    }
}
