// Visits, in their order, those edges of a geometry whose boxes meet a given box.

#include "flatcl/geometry.cl"

// Up to this many vertices, testing each edge is quicker than asking the tree.
#define FEW_VERTICES 12u

typedef struct {
    // The current edge, from coordinate `vertex` to the next. A ring of one vertex, such as a
    // point, has one edge with both ends there.
    real2 a;
    real2 b;
    uint vertex;
    Ring ring;

    uint next;
    uint end;
    // The vertex at which the tree is asked again.
    uint ask_at;
    Cursor cursor;
    // Whether the vertices up to `ask_at` are crossed in strides. See `walk_ray`.
    bool strides;
} Walk;

// Over the edges that start at the vertices from `first` to `end`, with no help from a tree.
FLATCL_INLINE Walk walk_each(uint first, uint end) {
    Walk walk = {(real2)0};
    walk.next = first;
    walk.ask_at = walk.end = end;
    return walk;
}

FLATCL_INLINE Walk walk_range(const Geometry *g, uint first, uint end) {
    Walk walk = walk_each(first, end);
    if (g->tree.leaves && end - first > FEW_VERTICES) walk.ask_at = first;
    walk.cursor = cursor_over(first / LEAF_VERTICES, (end + LEAF_VERTICES - 1) / LEAF_VERTICES);
    return walk;
}

FLATCL_INLINE Walk walk_all(const Geometry *g) { return walk_range(g, g->first, g->end); }

// Takes the ring's edges up to `ask_at` as one, and leaves out the whole rings after it.
FLATCL_INLINE void walk_stride(const Geometry *g, Walk *walk) {
    uint vertex = walk->vertex = walk->next;
    if (vertex >= walk->ring.end) walk->ring = ring_holding(g, vertex);
    walk->a = g->coords[vertex];
    walk->b = g->coords[min(walk->ask_at, walk->ring.end - 1)];
    bool ends_in_later_ring = walk->ring.end < walk->ask_at && walk->ask_at < walk->end;
    walk->next = ends_in_later_ring ? ring_holding(g, walk->ask_at).start : walk->ask_at;
}

// `walk_next`, or if `is_ray` `walk_ray` from no further right than `x`.
FLATCL_INLINE bool walk_on(const Geometry *g, Walk *walk, real4 box, bool is_ray, real x) {
    while (walk->next < walk->end) {
        if (walk->next >= walk->ask_at) {
            uint end = (walk->end + LEAF_VERTICES - 1) / LEAF_VERTICES;
            walk->cursor.wanted = walk->next / LEAF_VERTICES;
            uint2 found = next_node(g->tree, &walk->cursor, end, box, is_ray, x);
            if (found.x >= end) break;
            uint level = is_ray ? found.y : 0, node = found.x >> 2 * level;
            walk->next = max(walk->next, found.x * LEAF_VERTICES);
            walk->ask_at = min((node + 1) << 2 * level, end) * LEAF_VERTICES;
            walk->strides = is_ray && node_box(g->tree, level, node).x > x;
        }
        if (is_ray && walk->strides) {
            walk_stride(g, walk);
            return true;
        }
        uint vertex = walk->next++;
        real2 a = g->coords[vertex], b = g->coords[vertex + (vertex + 1 < g->end)];
        if (!boxes_meet(edge_box(a, b), box)) continue;
        // Finding the ring is a search, so it waits for a vertex that may be wanted.
        if (vertex >= walk->ring.end) walk->ring = ring_holding(g, vertex);
        if (vertex + 1 == walk->ring.end) {
            if (vertex != walk->ring.start || !boxes_meet(point_box(a), box)) continue;
            b = a;
        }
        walk->a = a;
        walk->b = b;
        walk->vertex = vertex;
        return true;
    }
    walk->next = walk->end;
    return false;
}

// Moves to the next edge whose box meets `box`, or returns false. The box may shrink between calls.
FLATCL_INLINE bool walk_next(const Geometry *g, Walk *walk, real4 box) {
    return walk_on(g, walk, box, false, 0);
}

// The box of a ray from anywhere in `box` to the right.
FLATCL_INLINE real4 ray_box(real4 box) { return (real4)(box.x, box.y, REAL_MAX, box.w); }

// As `walk_next` over whole rings, for the parity of a ray to the right from somewhere in `from`.
// Edges that lie wholly to its right cross the ray an odd number of times just if one edge between
// their two ends would, and a closed ring never does. So a node of them is taken in a stride or
// two, and the work does not grow with the number of crossings.
FLATCL_INLINE bool walk_ray(const Geometry *g, Walk *walk, real4 from) {
    return walk_on(g, walk, ray_box(from), true, from.z);
}

// Leaves out the rest of the current ring.
FLATCL_INLINE void walk_skip_ring(Walk *walk) { walk->next = walk->ring.end; }

FLATCL_INLINE bool starts_ring(const Walk *walk) { return walk->vertex == walk->ring.start; }
FLATCL_INLINE bool ends_ring(const Walk *walk) { return walk->vertex + 2 >= walk->ring.end; }
