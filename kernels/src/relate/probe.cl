// What a geometry looks like around one point, from a single ray.
//
// The edges that miss the point give the parity just above the ray. Each edge through the point is
// one or two spokes, and turning from the ray to a direction flips the parity at each spoke passed.

#include "flatcl/locate.cl"
#include "flatcl/relate/crossing.cl"

// A vertex, or the crossing of two edges, and the direction in which an edge leaves it.
typedef struct {
    // The two edges of a crossing. A vertex is ends[0].
    real2 ends[4];
    bool is_crossing;
    real4 box;
    // An edge through the site, or twice the same point for no direction.
    real2 from;
    real2 to;
} Site;

// The locations of a site, of the first stretch from it in its direction, and of that one's sides.
typedef struct {
    uint point;
    uint edge;
    uint left;
    uint right;
    // On the boundaries of several polygons of a collection, which together may surround it.
    bool is_junction;
} Surroundings;

// The signs of the site's coordinates less those of p.
FLATCL_INLINE int compare_x(const Site *site, real2 p) {
    if (p.x < site->box.x || p.x > site->box.z) return p.x < site->box.x ? 1 : -1;
    return site->is_crossing
               ? crossing_orientation((real2)(p.x, (real)1), (real2)(p.x, (real)0), site->ends)
               : 0;
}

FLATCL_INLINE int compare_y(const Site *site, real2 p) {
    if (p.y < site->box.y || p.y > site->box.w) return p.y < site->box.y ? 1 : -1;
    return site->is_crossing
               ? crossing_orientation((real2)((real)0, p.y), (real2)((real)1, p.y), site->ends)
               : 0;
}

// As `ray_meets`. For an edge through the site, `at_ends` gets a bit for each end that is there.
FLATCL_INLINE uint site_ray_meets(const Site *site, real2 a, real2 b, uint *at_ends) {
    int from_a = compare_y(site, a), from_b = compare_y(site, b), side = 0;
    if (from_a * from_b > 0) return 0;
    if (from_a | from_b) {
        side = site->is_crossing ? crossing_orientation(a, b, site->ends)
                                 : orientation(a, b, site->ends[0]);
        if (side) return (from_a < 0) != (from_b < 0) && (side > 0) == (from_b < 0);
    } else {
        from_a = compare_x(site, a);
        from_b = compare_x(site, b);
        if (from_a * from_b > 0) return 0;
    }
    *at_ends = !from_a | !from_b << 1;
    return BOUNDARY;
}

// The sign of a spoke's angle less that of the site's direction.
FLATCL_INLINE int compare_spoke(const Site *site, real2 from, real2 to) {
    int halves = (int)points_down(from, to) - (int)points_down(site->from, site->to);
    return halves ? halves : orientation(site->from, site->to, to);
}

// What the rings of one polygon, or of a whole multipolygon, have shown.
#define INSIDE_LEFT 1u
#define INSIDE_RIGHT 2u
#define TOUCHED 4u

__attribute__((noinline)) Surroundings look_around(const Geometry *g, const Site *site) {
    Surroundings found = {EXTERIOR, EXTERIOR, EXTERIOR, EXTERIOR, false};
    if (!boxes_meet(g->bounds, site->box)) return found;
    bool has_direction = !same_point(site->from, site->to), is_within = false;
    uint sides = 0, touched = 0, shown = 0, part = 0, line_ends = 0;
    // A bit for each dimension of which a ring passes through the site, or leaves it that way.
    uint on = 0, along = 0;
    Walk walk = walk_all(g);
    for (bool goes_on = true; goes_on;) {
        goes_on = may_have_area(g) ? walk_ray(g, &walk, site->box) : walk_next(g, &walk, site->box);
        if (!goes_on || walk.ring.part != part) {
            sides |= shown;
            touched += shown >= TOUCHED;
            is_within |= shown == (INSIDE_LEFT | INSIDE_RIGHT);
            shown = 0;
            part = walk.ring.part;
        }
        if (!goes_on) break;
        uint at_ends, met = site_ray_meets(site, walk.a, walk.b, &at_ends),
                      dimension = walk.ring.dimension;
        bool is_area = dimension == DIMENSION_AREA;
        if (met != BOUNDARY) {
            shown ^= met * is_area * (INSIDE_LEFT | INSIDE_RIGHT);
            continue;
        }
        on |= 1u << dimension;
        shown |= is_area * TOUCHED;
        if (dimension == DIMENSION_LINE)
            line_ends += (starts_ring(&walk) && at_ends & 1) + (ends_ring(&walk) && at_ends & 2);
        for (uint end = 0; end < 2 && has_direction; end++) {
            if (at_ends >> end & 1) continue;
            real2 from = end ? walk.a : walk.b, to = end ? walk.b : walk.a;
            int turn = compare_spoke(site, from, to);
            along |= (uint)!turn << dimension;
            // The parity is that just above the ray, so a spoke along the ray is already passed.
            bool is_passed = turn <= 0 && !(to.y == from.y && to.x > from.x);
            shown ^= is_area * (is_passed * (INSIDE_LEFT | INSIDE_RIGHT) ^ !turn * INSIDE_RIGHT);
        }
    }
    found.left = sides & INSIDE_LEFT ? INTERIOR : EXTERIOR;
    found.right = sides & INSIDE_RIGHT ? INTERIOR : EXTERIOR;
    // Polygons come before lines, and lines before points. An odd number of line ends is a
    // boundary.
    found.point = is_within                  ? INTERIOR
                  : touched || line_ends % 2 ? BOUNDARY
                  : on                       ? INTERIOR
                                             : EXTERIOR;
    found.is_junction = !is_within && touched > 1;
    bool is_covered = found.left == INTERIOR && found.right == INTERIOR;
    bool is_outline = along >> DIMENSION_AREA && !(is_covered && g->is_collection);
    found.edge = is_outline ? BOUNDARY : is_covered || along ? INTERIOR : EXTERIOR;
    return found;
}

// Whether both sides of every spoke are inside.
__attribute__((noinline)) bool is_surrounded(const Geometry *g, const Site *at) {
    Site site = *at;
    for (Walk walk = walk_all(g); walk_next(g, &walk, site.box);) {
        uint at_ends;
        if (walk.ring.dimension != DIMENSION_AREA ||
            site_ray_meets(&site, walk.a, walk.b, &at_ends) != BOUNDARY)
            continue;
        for (uint end = 0; end < 2; end++) {
            site.from = end ? walk.a : walk.b;
            site.to = end ? walk.b : walk.a;
            if (!(at_ends >> end & 1) && look_around(g, &site).edge != INTERIOR) return false;
        }
    }
    return true;
}

FLATCL_INLINE Surroundings probe(const Geometry *g, const Site *site) {
    Surroundings found = look_around(g, site);
    if (found.is_junction && is_surrounded(g, site)) found.point = INTERIOR;
    return found;
}
