// What measures have in common. Each is a sum over edges, which is settled for each ring, and then
// summed over rings. A measure `m` defines:
//
//   m_sum                           a number or a vector, which adds up with +
//   m_of_edges(ring, first, last)   the sum from vertex `first` to `last`, which is not finite if
//                                   one of them is not
//   m_of_ring(ring, sum)            what a ring with that sum adds to its geometry
//   m_is_finite(sum)
//   m_result, m_from(sum)           what a geometry with that sum measures

#include "flatcl/geometry.cl"

// As in `mod.rs`. The most of a row that one work-item sums. An edge on the ellipsoid takes far
// longer.
#if GEO_GEODESIC
#define BLOCK_VERTICES 16u
#else
#define BLOCK_VERTICES 64u
#endif

// A point, a line, or a ring of a polygon. It has at least one vertex.
typedef struct {
    __global const real2 *coords;
    uint start;
    uint end;
    uint dimension;
    bool is_hole;
} MeasuredRing;

// Zero if the vertices are finite, and otherwise NaN.
FLATCL_INLINE real nothing_of_edges(MeasuredRing ring, uint first, uint last) {
    real2 zeros = 0;
    for (uint i = first; i <= last; i++) zeros += ring.coords[i] * 0;
    return zeros.x + zeros.y;
}

FLATCL_INLINE uint measured_ring_count(const Geometry *g) {
    if (RINGS(len)(g->rings)) return RINGS(len)(g->rings);
    return g->dimension == DIMENSION_POINT ? vertex_count(g) : 1;
}

// In a user's geometry it may be empty.
FLATCL_INLINE MeasuredRing measured_ring(const Geometry *g, uint number) {
    MeasuredRing ring = {g->coords, g->first, g->end, g->dimension, number > 0};
    if (RINGS(len)(g->rings)) {
        ring.start = COORDS(start)(RINGS(at)(g->rings, number));
        ring.end = end_of_ring(RINGS(at)(g->rings, number));
    } else if (g->dimension == DIMENSION_POINT) {
        ring.start += number;
        ring.end = ring.start + 1;
    }
    if (PARTS(len)(g->parts)) {
        Part part = PARTS(at)(g->parts, part_holding(g, number));
        ring.dimension = part_dimension(part);
        ring.is_hole = RINGS(start)(g->rings) + number > RINGS(start)(PART(rings)(part));
    }
    return ring;
}

// Defines `name`, with which one work-item finds a measure's sum over a whole geometry.
#define GEO_DEFINE_SUM(name, m)                                                                    \
    FLATCL_INLINE m##_sum name(const Geometry *g) {                                                \
        m##_sum total = 0;                                                                         \
        for (uint number = 0; number < measured_ring_count(g); number++) {                         \
            MeasuredRing ring = measured_ring(g, number);                                          \
            if (ring.start < ring.end)                                                             \
                total += m##_of_ring(ring, m##_of_edges(ring, ring.start, ring.end - 1));          \
        }                                                                                          \
        return total;                                                                              \
    }

// Defines the rest of a measure whose sum is its result.
#define GEO_DEFINE_PLAIN_RESULT(m)                                                                 \
    typedef real m##_result;                                                                       \
    FLATCL_INLINE bool m##_is_finite(real sum) { return real_is_finite(sum); }                     \
    FLATCL_INLINE real m##_from(real sum) { return sum; }
