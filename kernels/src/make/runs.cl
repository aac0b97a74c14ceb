// For work-items that each take a run of vertices, whichever rings those are in.

#include "flatcl/make/arrays.cl"

// The first and the end of this work-item's run.
FLATCL_INLINE uint2 my_run(Arrays all) {
    uint item = min((uint)get_global_id(0), all.vertices / all.run + 1);
    return min((uint2)(item, item + 1) * all.run, (uint2)all.vertices);
}

typedef struct {
    uint number;
    // Of its vertices.
    uint first;
    uint end;
    uint part;
} RingAt;

FLATCL_INLINE RingAt ring_at(Arrays all, uint vertex) {
    uint number = ring_with_vertex(all, vertex);
    RingAt ring = {number, all.vertex_starts[number], all.vertex_starts[number + 1],
                   part_with_ring(all, number)};
    return ring;
}

// Moves on to the next ring, if `vertex` is its first.
FLATCL_INLINE void follow_rings(Arrays all, RingAt *ring, uint vertex) {
    if (vertex < ring->end) return;
    ring->number++;
    ring->first = vertex;
    ring->end = all.vertex_starts[ring->number + 1];
    ring->part += ring->number == all.ring_starts[ring->part + 1];
}

// Fails the call unless distances from `vertex` can be squared.
FLATCL_INLINE void check_measurable(flatcl_faults faults, Arrays all, uint vertex) {
    real2 p = all.coords[vertex];
    if (coord_is_finite(p) && fabs(p.x) + fabs(p.y) < REAL_ROOT_MAX) return;
    fail_at_vertex(faults, coord_is_finite(p) ? GEO_TOO_FAR : GEO_NOT_FINITE, all, vertex);
}
