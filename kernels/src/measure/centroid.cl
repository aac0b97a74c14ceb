// The centroid: `real2 centroid_of(const Geometry *)`. For several geometries as one, add up their
// `centroid_sum_of`, and give that to `centroid_from`.

#include "flatcl/measure/length.cl"

// `area_centroid` is the measure for polygons alone, which takes a GPU half as long. It leaves any
// other row, and any fault, as a result that is not finite. Its sum is the moments in x and y, and
// the weight.
typedef real4 area_centroid_sum;
typedef real2 area_centroid_result;

// Six times the moments about the ring's first vertex.
FLATCL_INLINE real4 area_centroid_of_edges(MeasuredRing ring, uint first, uint last) {
    if (ring.dimension != DIMENSION_AREA) return REAL_NAN;
    real2 origin = ring.coords[ring.start], a = ring.coords[first] - origin, moment = 0;
    real area = 0;
    for (uint i = first; i < last; i++) {
        real2 b = ring.coords[i + 1] - origin;
        real fan = a.x * b.y - a.y * b.x;
        area += fan;
        moment += fan * (a + b);
        a = b;
    }
    return (real4)(moment, area, 0);
}

FLATCL_INLINE real4 area_centroid_of_ring(MeasuredRing ring, real4 sum) {
    real4 area = (real4)(sum.xy + 3 * sum.z * ring.coords[ring.start], 3 * sum.z, 0);
    return (sum.z < 0) != ring.is_hole ? -area : area;
}

FLATCL_INLINE bool area_centroid_is_finite(real4 sum) { return true; }

FLATCL_INLINE real2 area_centroid_from(real4 sum) {
    return real_is_finite(sum.z) && sum.z != 0 ? sum.xy / sum.z : (real2)REAL_NAN;
}

// Such a sum for the area in s012, for the lines in s456, and for the points in s89a. As in GEOS,
// the highest dimension that has any weight decides.
#if GEO_DOUBLE
typedef double16 centroid_sum;
#else
typedef float16 centroid_sum;
#endif
typedef real2 centroid_result;

// The lines have twice their moments about the ring's first vertex.
FLATCL_INLINE centroid_sum centroid_of_edges(MeasuredRing ring, uint first, uint last) {
    real2 origin = ring.coords[ring.start], a = ring.coords[first] - origin, moment = 0;
    real line = a.x * 0 + a.y * 0;
    for (uint i = first; i < last; i++) {
        real2 b = ring.coords[i + 1] - origin;
        real step = length_of_step(b - a);
        line += step;
        moment += step * (a + b);
        a = b;
    }
    real4 area = ring.dimension == DIMENSION_AREA ? area_centroid_of_edges(ring, first, last) : 0;
    return (centroid_sum)(area, (real4)(moment, line, 0), (real4)0, (real4)0);
}

FLATCL_INLINE centroid_sum centroid_of_ring(MeasuredRing ring, centroid_sum sum) {
    real2 origin = ring.coords[ring.start];
    real4 line = (real4)(sum.s45 + 2 * sum.s6 * origin, 2 * sum.s6, 0);
    return (centroid_sum)(area_centroid_of_ring(ring, sum.s0123), line, (real4)(origin, 1, 0),
                          (real4)0);
}

// It is NaN for a geometry with no vertices.
FLATCL_INLINE real2 centroid_from(centroid_sum sum) {
    real4 highest = sum.s2 != 0 ? sum.s0123 : sum.s6 != 0 ? sum.s4567 : sum.s89ab;
    return highest.xy / highest.z;
}

FLATCL_INLINE bool centroid_is_finite(centroid_sum sum) {
    return real_is_finite(sum.s6) && (sum.sa == 0 || coord_is_finite(centroid_from(sum)));
}

GEO_DEFINE_SUM(centroid_sum_of, centroid)

FLATCL_INLINE real2 centroid_of(const Geometry *g) { return centroid_from(centroid_sum_of(g)); }
