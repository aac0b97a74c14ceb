// The least distance between two geometries.
//
// Each function gives the distance if that is at most `bound`, and FAR otherwise. It may stop at
// the first that is at most `enough`.

#include "flatcl/distance/search.cl"
#include "flatcl/relate/meets.cl"

// Up to this many vertices, trying each edge is quicker than a search.
#define UNSEARCHED_VERTICES 24u

FLATCL_INLINE real gap_to_edge(const Geometry *g, uint vertex, real4 box) {
    return box_gap(edge_box(g->coords[vertex], g->coords[vertex + (vertex + 1 < g->end)]), box);
}

// From the edge or point between a and b to the edges of `g`, none of which it crosses.
FLATCL_INLINE real distance_to_edges(const Geometry *g, real2 a, real2 b, real bound, real enough) {
    real4 box = edge_box(a, b);
    real least = FAR, limit = gap_limit(bound);
    if (!vertex_count(g) || box_gap(box, g->bounds) > limit) return least;
    bool is_searched = g->tree.leaves && vertex_count(g) > UNSEARCHED_VERTICES;
    Branches branches;
    Search search = search_start(&branches, g->first / LEAF_VERTICES,
                                 is_searched ? (g->end - 1) / LEAF_VERTICES + 1 : 0, box);
    do {
        uint first = g->first, end = g->end, leaf;
        if (is_searched) {
            if (!search_next(&search, g->tree, bound, &leaf)) break;
            first = max(first, leaf * LEAF_VERTICES);
            end = min(end, (leaf + 1) * LEAF_VERTICES);
        }
        // The edge with the nearest box goes first, and leaves few others to measure.
        uint vertex = first;
        real nearest = gap_to_edge(g, first, box);
        for (uint other = first + 1; other < end; other++) {
            real gap = gap_to_edge(g, other, box);
            vertex = gap < nearest ? other : vertex;
            nearest = lesser(nearest, gap);
        }
        for (uint left = end - first; left && nearest <= limit; left--) {
            Walk t = walk_each(vertex, vertex + 1);
            bool is_near = gap_to_edge(g, vertex, box) <= limit && walk_next(g, &t, WHOLE_PLANE);
            vertex = vertex + 1 < end ? vertex + 1 : first;
            if (!is_near) continue;
            real distance = edge_distance(a, b, t.a, t.b, bound);
            if (!(distance <= bound)) continue;
            least = bound = distance;
            if (least <= enough) return least;
            limit = gap_limit(bound);
        }
    } while (is_searched);
    return least;
}

// The least of all shares' is that of the geometries. It is 0 exactly when they intersect.
FLATCL_INLINE real share_distance(const Geometry *small, const Geometry *large, Share share,
                                  real bound, real enough) {
    if (share_meets(small, large, share)) return 0;
    real least = FAR;
    for (Walk s = walk_share(small, share); bound > 0 && walk_next(small, &s, WHOLE_PLANE);) {
        real distance = distance_to_edges(large, s.a, s.b, bound, enough);
        if (distance == FAR) continue;
        least = bound = greater(distance, REAL_MIN);
        if (distance <= enough) break;
    }
    return least;
}
