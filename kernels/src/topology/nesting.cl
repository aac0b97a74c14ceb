// Which rings a ring lies inside. This counts only if no rings cross, as that flaw comes first.

#include "flatcl/locate.cl"
#include "flatcl/topology/edges.cl"

// Whether the way from p to q starts inside the ring with these `vertices`. The edges that miss p
// give the parity just above its ray, and turning from there to q flips it at each one passed.
FLATCL_INLINE bool leads_inside(const Geometry *g, uint2 vertices, real2 p, real2 q) {
    uint is_inside = 0;
    Walk walk = walk_range(g, vertices.x, vertices.y);
    while (walk_ray(g, &walk, point_box(p))) {
        uint met = ray_meets(walk.a, walk.b, p);
        is_inside ^= met == 1;
        for (uint end = 0; met == BOUNDARY && end < 2; end++) {
            real2 to = end ? walk.b : walk.a;
            is_inside ^= !(to.y == p.y && to.x >= p.x) && has_lesser_angle(p, to, q);
        }
    }
    return is_inside;
}

// A hole is inside its shell and no other hole of its polygon. A shell is inside an even number of
// other polygons' rings: a hole for each shell.
FLATCL_INLINE void check_nesting(Findings findings, const Geometry *g,
                                 const Neighbourhood *around) {
    Ring ring = around->ring;
    bool is_hole = ring.number != around->polygon.x, is_in_shell = false;
    uint flaw = is_hole ? FLAW_HOLE_OUTSIDE : FLAW_NESTED_SHELLS, second = ring.start, depth = 0;
    if (!is_worth_seeking(findings, g, flaw, ring.start)) return;
    real2 p = g->coords[ring.start];
    while (second + 1 < ring.end && same_point(g->coords[second], p)) second++;

    RingSearch search =
        search_rings(around->index, around->row, is_hole ? around->polygon : around->member);
    while (next_ring(around->index, &search, point_box(p))) {
        bool is_other =
            is_hole ? search.number != ring.number : !is_among(search.number, around->polygon);
        if (!is_other || !leads_inside(g, ring_vertices(g, search.number), p, g->coords[second]))
            continue;
        is_in_shell |= search.number == around->polygon.x;
        depth++;
    }
    if (is_hole ? !is_in_shell : depth % 2)
        note_flaw(findings, g, flaw, ring.start);
    else if (is_hole && depth > 1)
        note_flaw(findings, g, FLAW_NESTED_HOLES, ring.start);
}
