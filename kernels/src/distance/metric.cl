// GEO_GEODESIC chooses how distances are measured.

#include "flatcl/box.cl"

FLATCL_INLINE real4 box_gaps(Boxes a, real4 b);
FLATCL_INLINE real box_gap(real4 a, real4 b) { return box_gaps(boxes_of(a, a, a, a), b).x; }

#if GEO_GEODESIC
#include "flatcl/distance/ellipsoid.cl"
#else
#include "flatcl/distance/plane.cl"
#endif

// Beyond any bound.
#define FAR REAL_MAX

// It is 0 only for the same point. Past `bound`, any value past it will do.
FLATCL_INLINE real point_distance(real2 a, real2 b, real bound) {
    return same_point(a, b) ? 0 : greater(edge_distance(a, a, b, b, bound), REAL_MIN);
}
