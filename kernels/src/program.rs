//! The OpenCL programs, one for each family of operations and each type of coordinate.

use flatcl::{Device, Program, Source};
use geo_types::Point;

use crate::{Real, Result, Shape};

/// Each file can be included as `flatcl/` and its path.
macro_rules! files {
    ($($path:literal)*) => { &[$((concat!("flatcl/", $path), include_str!($path))),*] };
}

pub(crate) const FILES: &[(&str, &str)] = files! {
    "box.cl"
    "geodesic/angle.cl"
    "geodesic/check.cl"
    "geodesic/degrees.cl"
    "geodesic/geodesic.cl"
    "geodesic/inverse.cl"
    "geodesic/measures.cl"
    "geodesic/project.cl"
    "geodesic/wgs84.cl"
    "contact.cl"
    "crew.cl"
    "distance/between.cl"
    "distance/distance.cl"
    "distance/ellipsoid.cl"
    "distance/metric.cl"
    "distance/plane.cl"
    "distance/points.cl"
    "distance/search.cl"
    "geometry.cl"
    "grid/cell.cl"
    "grid/cover.cl"
    "grid/extent.cl"
    "grid/level.cl"
    "grid/locate.cl"
    "join/candidates.cl"
    "join/matches.cl"
    "join/nearby.cl"
    "join/nearest.cl"
    "join/points.cl"
    "join/rows.cl"
    "join/sift.cl"
    "library.cl"
    "lists.cl"
    "locate.cl"
    "make/affine.cl"
    "make/antimeridian.cl"
    "make/arrays.cl"
    "make/clip/clip.cl"
    "make/clip/cycles.cl"
    "make/clip/ends.cl"
    "make/clip/mates.cl"
    "make/clip/order.cl"
    "make/clip/place.cl"
    "make/clip/records.cl"
    "make/clip/trace.cl"
    "make/clip/window.cl"
    "make/densify.cl"
    "make/envelope.cl"
    "make/gather.cl"
    "make/ground.cl"
    "make/grow.cl"
    "make/hull/chain.cl"
    "make/hull/hull.cl"
    "make/keep.cl"
    "make/peucker/chord.cl"
    "make/peucker/peucker.cl"
    "make/peucker/sections.cl"
    "make/peucker/strip.cl"
    "make/peucker/stubborn.cl"
    "make/runs.cl"
    "make/single.cl"
    "make/sort.cl"
    "measure/area.cl"
    "measure/centres.cl"
    "measure/centroid.cl"
    "measure/counts.cl"
    "measure/length.cl"
    "measure/rings.cl"
    "measure/sum.cl"
    "orient.cl"
    "pairing.cl"
    "ray.cl"
    "real.cl"
    "relate/crossing.cl"
    "relate/intersects.cl"
    "relate/matrix.cl"
    "relate/meets.cl"
    "relate/nodes.cl"
    "relate/one_polygon.cl"
    "relate/probe.cl"
    "relate/relate.cl"
    "shape.cl"
    "share.cl"
    "similarity/frechet.cl"
    "similarity/hausdorff.cl"
    "steps.cl"
    "topology/check.cl"
    "topology/edges.cl"
    "topology/nearby.cl"
    "topology/nesting.cl"
    "topology/report.cl"
    "topology/shortcut.cl"
    "topology/simplify.cl"
    "topology/survey.cl"
    "topology/touches.cl"
    "topology/verdict.cl"
    "tree/build.cl"
    "tree/curve.cl"
    "tree/order.cl"
    "tree/sort.cl"
    "tree/tree.cl"
    "walk.cl"
};

/// A family's program is its file, after any definitions. Each is built when it is first used.
macro_rules! families {
    ($($family:ident: $path:literal $(, $definitions:literal)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Family {
            $($family),*
        }

        impl Family {
            const ALL: &[Self] = &[$(Self::$family),*];

            /// Its name for `f32` and for `f64`, and its text.
            fn text(self) -> ([&'static str; 2], &'static str) {
                match self {
                    $(Self::$family => (
                        [
                            concat!("flatcl-geo ", stringify!($family), " f32"),
                            concat!("flatcl-geo ", stringify!($family), " f64"),
                        ],
                        concat!($($definitions, "\n",)? "#include \"flatcl/", $path, "\"\n"),
                    )),*
                }
            }
        }
    };
}

families! {
    Area: "measure/sum.cl", "#define MEASURE(name) area_##name";
    Length: "measure/sum.cl", "#define MEASURE(name) length_##name";
    Centroid: "measure/sum.cl", "#define MEASURE(name) centroid_##name";
    AreaCentroid: "measure/sum.cl", "#define MEASURE(name) area_centroid_##name";
    Centres: "measure/centres.cl";
    Counts: "measure/counts.cl";
    GeodesicArea: "measure/sum.cl", "#define GEO_GEODESIC 1\n#define MEASURE(name) geodesic_area_##name";
    GeodesicLength: "measure/sum.cl", "#define GEO_GEODESIC 1\n#define MEASURE(name) geodesic_length_##name";
    GeodesicMaps: "geodesic/project.cl";
    Frechet: "similarity/frechet.cl";
    GeodesicFrechet: "similarity/frechet.cl", "#define GEO_GEODESIC 1";
    Hausdorff: "similarity/hausdorff.cl";
    GeodesicHausdorff: "similarity/hausdorff.cl", "#define GEO_GEODESIC 1";
    PointDistance: "distance/points.cl";
    GeodesicPointDistance: "distance/points.cl", "#define GEO_GEODESIC 1";
    LonLat: "geodesic/check.cl";
    Candidates: "join/candidates.cl";
    Distance: "distance/distance.cl";
    GeodesicCandidates: "join/candidates.cl", "#define GEO_GEODESIC 1";
    GeodesicDistance: "distance/distance.cl", "#define GEO_GEODESIC 1";
    GeodesicNearest: "join/nearest.cl", "#define GEO_GEODESIC 1";
    Grid: "join/points.cl";
    Intersects: "relate/intersects.cl";
    Nearest: "join/nearest.cl";
    OnePolygon: "relate/one_polygon.cl";
    Relate: "relate/relate.cl";
    Affine: "make/affine.cl";
    Antimeridian: "make/antimeridian.cl";
    Clip: "make/clip/clip.cl";
    Densify: "make/densify.cl";
    Hull: "make/hull/hull.cl";
    Envelope: "make/envelope.cl";
    Gather: "make/gather.cl";
    Peucker: "make/peucker/peucker.cl";
    Order: "tree/order.cl";
    Tree: "tree/build.cl";
    Check: "topology/check.cl";
    Simplify: "topology/simplify.cl";
}

/// `source`, able to include any of the files, and to read shapes and points.
pub(crate) fn with_files<T: Real>(source: Source) -> Source {
    let files = FILES.iter().map(|(name, text)| Source::new(*name, *text));
    let source = files.fold(source, Source::with).reads::<Shape<T>>().reads::<Point<T>>();
    source.option(format!("-DGEO_DOUBLE={} -DGRID_BITS={}", u8::from(T::IS_DOUBLE), T::GRID_BITS))
}

impl Family {
    fn source<T: Real>(self) -> Source {
        let (names, text) = self.text();
        with_files::<T>(Source::new(names[usize::from(T::IS_DOUBLE)], text)).unchecked()
    }

    /// The ellipsoid's families, which are named for it, have no program for `f32`.
    pub fn needs_f64(self) -> bool {
        self.text().0[0].contains("Geodesic")
    }

    pub fn program<T: Real>(self, device: &Device) -> flatcl::Result<Program> {
        device.keyed_program(self.text().0[usize::from(T::IS_DOUBLE)], || self.source::<T>())
    }
}

/// The sources of every program that operations on `T` coordinates use, for a bundle.
pub fn programs<T: Real>() -> Vec<Source> {
    let families = Family::ALL.iter().filter(|family| T::IS_DOUBLE || !family.needs_f64());
    families.map(|family| family.source::<T>()).chain([Source::scan()]).collect()
}

/// Builds the programs of a point join now, such as on a thread while files are read. Otherwise each
/// program is built when it is first needed.
pub fn prepare<T: Real>(device: &Device) -> Result<()> {
    Family::Grid.program::<T>(device)?;
    Ok(device.program(&Source::scan()).map(drop)?)
}
