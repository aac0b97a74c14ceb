// Distances on the plane. `ellipsoid.cl` has the same four functions.

#include "flatcl/box.cl"

// Numbers that grow with the distances from a box to four others, and are cheap to find.
FLATCL_INLINE real4 box_gaps(Boxes a, real4 b) {
    real4 x = greater4(greater4(a.left - b.z, b.x - a.right), (real4)0),
          y = greater4(greater4(a.bottom - b.w, b.y - a.top), (real4)0);
    return x * x + y * y;
}

// Boxes whose gap is greater than this hold no edges that `edge_distance` puts within `distance`.
FLATCL_INLINE real gap_limit(real distance) {
    return distance * distance * (real)1.001f + REAL_MIN;
}

// A box that holds all that is within `distance` of `box`.
FLATCL_INLINE real4 reach_of(real4 box, real distance) {
    real4 margin = distance > 0 ? distance * (real)1.001f + fabs(box) * REAL_EPSILON : (real4)0;
    return (real4)(box.xy - margin.xy, box.zw + margin.zw);
}

FLATCL_INLINE real squared(real2 step) { return step.x * step.x + step.y * step.y; }

// The lesser of `least` and the distance from p to the edge, whose length is not 0.
FLATCL_INLINE real distance_beside(real2 p, real2 a, real2 b, real least) {
    real2 along = b - a, to = p - a;
    real length = squared(along), ahead = to.x * along.x + to.y * along.y;
    if (!(ahead > 0 && ahead < length)) return least;
    real aside = fabs((to.x * along.y - to.y * along.x) / length);
    return lesser(least, aside * sqrt(length));
}

FLATCL_INLINE real distance_in_range(real2 a, real2 b, real2 c, real2 d) {
    real ends =
        lesser(lesser(squared(a - c), squared(a - d)), lesser(squared(b - c), squared(b - d)));
    real least = distance_beside(a, c, d, sqrt(ends));
    if (same_point(a, b)) return least;
    return distance_beside(b, c, d, distance_beside(d, a, b, distance_beside(c, a, b, least)));
}

// Where squares would overflow or vanish. Powers of two scale exactly.
__attribute__((noinline)) real distance_out_of_range(real2 a, real2 b, real2 c, real2 d,
                                                     bool is_large) {
    real scale = is_large ? 0x1p-20f / REAL_ROOT_MAX : 0x1p20f * REAL_ROOT_MAX;
    real2 origin = is_large ? (real2)0 : a;
    return distance_in_range((a - origin) * scale, (b - origin) * scale, (c - origin) * scale,
                             (d - origin) * scale) /
           scale;
}

// Between the edges from a to b and from c to d, which do not cross. Either may be a point. Past
// `bound`, any value past it will do.
FLATCL_INLINE real edge_distance(real2 a, real2 b, real2 c, real2 d, real bound) {
    real4 ab = edge_box(a, b), cd = edge_box(c, d), both = box_union(ab, cd);
    real size = greater(both.z - both.x, both.w - both.y);
    real least = size < REAL_ROOT_MAX && size > 0x1p20f / REAL_ROOT_MAX
                     ? distance_in_range(a, b, c, d)
                     : distance_out_of_range(a, b, c, d, size > 1);
    // Rounding must not bring edges nearer than their boxes, or the order of a search would matter.
    real gap = box_gap(ab, cd);
    return gap > gap_limit(least) ? sqrt(gap) : least;
}
