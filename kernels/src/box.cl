// Boxes with sides along the axes: the lower corner in xy, and the upper in zw.

#include "flatcl/real.cl"

// It meets no box of finite coordinates' making, and adds nothing to a union.
#define EMPTY_BOX ((real4)(REAL_MAX, REAL_MAX, -REAL_MAX, -REAL_MAX))
#define WHOLE_PLANE ((real4)(-REAL_MAX, -REAL_MAX, REAL_MAX, REAL_MAX))

FLATCL_INLINE bool same_point(real2 a, real2 b) { return (a.x == b.x) & (a.y == b.y); }

FLATCL_INLINE real lesser(real a, real b) { return b < a ? b : a; }
FLATCL_INLINE real greater(real a, real b) { return b > a ? b : a; }

FLATCL_INLINE bool is_empty_box(real4 box) { return box.x > box.z; }

FLATCL_INLINE real4 point_box(real2 p) { return (real4)(p, p); }

// A NaN in `b` adds nothing.
FLATCL_INLINE real4 box_union(real4 a, real4 b) {
    return (real4)(lesser(a.x, b.x), lesser(a.y, b.y), greater(a.z, b.z), greater(a.w, b.w));
}

FLATCL_INLINE real4 box_overlap(real4 a, real4 b) {
    return (real4)(greater(a.x, b.x), greater(a.y, b.y), lesser(a.z, b.z), lesser(a.w, b.w));
}

FLATCL_INLINE real4 edge_box(real2 a, real2 b) { return box_union(point_box(a), point_box(b)); }

FLATCL_INLINE bool boxes_meet(real4 a, real4 b) {
    return (a.x <= b.z) & (b.x <= a.z) & (a.y <= b.w) & (b.y <= a.w);
}

FLATCL_INLINE bool box_covers(real4 outer, real4 inner) {
    return (outer.x <= inner.x) & (outer.y <= inner.y) & (inner.z <= outer.z) &
           (inner.w <= outer.w);
}

// Four boxes side by side, to be tested with no branch between them.
typedef struct {
    real4 left;
    real4 bottom;
    real4 right;
    real4 top;
} Boxes;

FLATCL_INLINE Boxes boxes_of(real4 a, real4 b, real4 c, real4 d) {
    Boxes four = {(real4)(a.x, b.x, c.x, d.x), (real4)(a.y, b.y, c.y, d.y),
                  (real4)(a.z, b.z, c.z, d.z), (real4)(a.w, b.w, c.w, d.w)};
    return four;
}

FLATCL_INLINE real4 lesser4(real4 a, real4 b) { return b < a ? b : a; }
FLATCL_INLINE real4 greater4(real4 a, real4 b) { return b > a ? b : a; }
