// Locates a point among a geometry's polygons, by the even-odd rule.

#include "flatcl/ray.cl"
#include "flatcl/walk.cl"

// Among the whole rings from vertex `first` to `end`. Points and lines are passed over, and each
// polygon of a collection counts on its own.
FLATCL_INLINE uint locate_in_rings(const Geometry *g, uint first, uint end, real2 p) {
    uint is_inside = 0, part = 0;
    for (Walk walk = walk_range(g, first, end); walk_ray(g, &walk, point_box(p));) {
        if (walk.ring.dimension != DIMENSION_AREA) continue;
        if (walk.ring.part != part && is_inside) break;
        part = walk.ring.part;
        uint met = ray_meets(walk.a, walk.b, p);
        if (met == BOUNDARY) return BOUNDARY;
        is_inside ^= met;
    }
    return is_inside ? INTERIOR : EXTERIOR;
}

FLATCL_INLINE bool may_have_area(const Geometry *g) {
    return g->is_collection || g->dimension == DIMENSION_AREA;
}

FLATCL_INLINE uint locate_in_area(const Geometry *g, real2 p) {
    if (!may_have_area(g) || !boxes_meet(g->bounds, point_box(p))) return EXTERIOR;
    return locate_in_rings(g, g->first, g->end, p);
}

// BOUNDARY if the box of any edge or point meets `box`, with the first such in `near`. Otherwise
// where all of it lies.
FLATCL_INLINE uint locate_box(const Geometry *g, real4 box, uint *near) {
    uint is_inside = 0, part = 0;
    real4 reach = may_have_area(g) ? ray_box(box) : box;
    for (Walk walk = walk_all(g); walk_on(g, &walk, reach, true, box.z);) {
        if (boxes_meet(edge_box(walk.a, walk.b), box)) {
            *near = walk.vertex;
            return BOUNDARY;
        }
        if (walk.ring.dimension != DIMENSION_AREA) continue;
        if (walk.ring.part != part && is_inside) break;
        part = walk.ring.part;
        is_inside ^= (walk.a.y > box.y) != (walk.b.y > box.y);
    }
    return is_inside ? INTERIOR : EXTERIOR;
}
