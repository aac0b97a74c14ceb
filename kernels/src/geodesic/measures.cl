// Length and area on the ellipsoid, as measures of `measure/rings.cl`. A vertex that is not on the
// globe makes a sum NaN.

#include "flatcl/geodesic/degrees.cl"
#include "flatcl/geodesic/geodesic.cl"
#include "flatcl/measure/rings.cl"

typedef double geodesic_length_sum;

FLATCL_INLINE double geodesic_length_of_edges(MeasuredRing ring, uint first, uint last) {
    double sum = 0;
    Place a = {0};
    for (uint i = first; i <= last; i++) {
        if (!is_on_globe(ring.coords[i])) return NAN;
        Place b = place_at(ring.coords[i]);
        if (i > first) sum += geodesic_distance(a, b);
        a = b;
    }
    return sum;
}

FLATCL_INLINE double geodesic_length_of_ring(MeasuredRing ring, double sum) { return sum; }

GEO_DEFINE_PLAIN_RESULT(geodesic_length)

// The area between the edges and the equator, and the degrees that they go east.
typedef double2 geodesic_area_sum;
typedef double geodesic_area_result;

FLATCL_INLINE double2 geodesic_area_of_edges(MeasuredRing ring, uint first, uint last) {
    double2 sum = 0;
    Place a = {0};
    for (uint i = first; i <= last; i++) {
        if (!is_on_globe(ring.coords[i])) return NAN;
        if (ring.dimension != DIMENSION_AREA) continue;
        Place b = place_at(ring.coords[i]);
        if (i > first) {
            double east = degrees_east(a.lon, b.lon);
            sum += (double2)(area_under_geodesic(a, b, east), east);
        }
        a = b;
    }
    return sum;
}

// A ring parts the globe in two, and stands for the smaller piece, whichever way it runs.
FLATCL_INLINE double2 geodesic_area_of_ring(MeasuredRing ring, double2 sum) {
    double globe = 4 * M_PI * AUTHALIC_RADIUS_SQUARED, area = sum.x;
    // One that goes round a pole has summed what lies between it and the equator.
    if (fabs(sum.y) > 180) area -= globe / 2 * rint(sum.y / 360);
    if (fabs(area) > globe / 2) area -= globe * rint(area / globe);
    return (double2)(ring.is_hole ? -fabs(area) : fabs(area), 0);
}

FLATCL_INLINE bool geodesic_area_is_finite(double2 sum) { return real_is_finite(sum.x); }
FLATCL_INLINE double geodesic_area_from(double2 sum) { return sum.x; }
