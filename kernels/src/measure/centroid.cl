// The centroid: `real2 centroid_of(const Geometry *)`. For several geometries as one, add up their
// `centroid_sum_of`, and give that to `centroid_from`.

#include "flatcl/measure/length.cl"

// The moments in x and y, and the weight: of the area in s012, of the lines in s456, and of the
// points in s89a. As in GEOS, the highest dimension that has any weight decides.
#if GEO_DOUBLE
typedef double16 centroid_sum;
#else
typedef float16 centroid_sum;
#endif
typedef real2 centroid_result;

// Moments about the ring's first vertex: six times the area's, and twice the lines'.
FLATCL_INLINE centroid_sum centroid_of_edges(MeasuredRing ring, uint first, uint last) {
    real2 origin = ring.coords[ring.start], a = ring.coords[first] - origin;
    real2 area_moment = 0, line_moment = 0;
    real area = 0, line = a.x * 0 + a.y * 0;
    for (uint i = first; i < last; i++) {
        real2 b = ring.coords[i + 1] - origin;
        real fan = a.x * b.y - a.y * b.x;
        area += fan;
        area_moment += fan * (a + b);
        if (ring.skips_lines) {
            line += fan * 0;
        } else {
            real step = length_of_step(b - a);
            line += step;
            line_moment += step * (a + b);
        }
        a = b;
    }
    return (centroid_sum)((real4)(area_moment, area, 0), (real4)(line_moment, line, 0), (real4)0,
                          (real4)0);
}

FLATCL_INLINE centroid_sum centroid_of_ring(MeasuredRing ring, centroid_sum sum) {
    real2 origin = ring.coords[ring.start];
    real4 area = (real4)(sum.s01 + 3 * sum.s2 * origin, 3 * sum.s2, 0);
    real4 line = (real4)(sum.s45 + 2 * sum.s6 * origin, 2 * sum.s6, 0);
    if ((sum.s2 < 0) != ring.is_hole) area = -area;
    if (ring.dimension != DIMENSION_AREA) area = 0;
    return (centroid_sum)(area, line, (real4)(origin, 1, 0), (real4)0);
}

// It is NaN for a geometry with no vertices.
FLATCL_INLINE real2 centroid_from(centroid_sum sum) {
    real4 highest = sum.s2 != 0 ? sum.s0123 : sum.s6 != 0 ? sum.s4567 : sum.s89ab;
    return highest.xy / highest.z;
}

FLATCL_INLINE bool centroid_is_finite(centroid_sum sum) {
    return real_is_finite(sum.s6) && (sum.sa == 0 || coord_is_finite(centroid_from(sum)));
}

FLATCL_INLINE bool centroid_needs_lines(centroid_sum sum) { return sum.s2 == 0; }

GEO_DEFINE_SUM(centroid_sum_of, centroid)

FLATCL_INLINE real2 centroid_of(const Geometry *g) { return centroid_from(centroid_sum_of(g)); }
