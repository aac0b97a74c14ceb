// Finds the rings and the edges near a box within one row. A layer's tree serves for the edges of
// one ring, but holes and parts come in any order, so a row that is crowded with them also has a
// tree over its rings, sorted by place.

#include "flatcl/steps.cl"
#include "flatcl/walk.cl"

#define FEW_RINGS 8u
// The most in one share.
#define RUN_VERTICES 16u

typedef struct {
    // Where each row's slots start. A crowded row has one for each ring, and the others have none.
    __global const uint *starts;
    // In w, the number among its row's rings of each slot's ring.
    __global const uint4 *slots;
    // A leaf for each slot.
    Tree tree;
} RingIndex;

#define SURVEY_PARAMETERS                                                                          \
    LAYER_PARAMETERS(layer), SHARES_PARAMETERS, __global const uint4 *restrict ring_slots,         \
        __global const real4 *ring_boxes
#define RING_INDEX() ring_index_of(share_starts, share_rows, ring_slots, ring_boxes)

FLATCL_INLINE RingIndex ring_index_of(__global const uint *share_starts, uint rows,
                                      __global const uint4 *slots, __global const real4 *boxes) {
    RingIndex index = {share_starts + rows + 1, slots, {boxes, share_starts[2 * rows + 1]}};
    return index;
}

FLATCL_INLINE bool is_among(uint number, uint2 range) {
    return range.x <= number && number < range.y;
}

// The first and the end of the vertices of a geometry's ring `number`.
FLATCL_INLINE uint2 ring_vertices(const Geometry *g, uint number) {
    Coords ring = RINGS(at)(g->rings, number);
    return (uint2)(COORDS(start)(ring), end_of_ring(ring));
}

// Visits those of some of a row's rings that may meet a box, in no set order.
typedef struct {
    uint number;

    // The first and the end of the rings' numbers.
    uint2 among;
    bool uses_tree;
    // Over slots, or without the tree ring numbers.
    Cursor cursor;
    uint end;
} RingSearch;

FLATCL_INLINE RingSearch search_rings(RingIndex index, uint row, uint2 among) {
    RingSearch search = {0, among, among.y - among.x > FEW_RINGS, {among.x}, among.y};
    if (search.uses_tree) {
        search.end = index.starts[row + 1];
        search.cursor = cursor_over(index.starts[row], search.end);
    }
    return search;
}

FLATCL_INLINE bool next_ring(RingIndex index, RingSearch *search, real4 box) {
    if (!search->uses_tree) {
        search->number = search->cursor.at++;
        return search->number < search->end;
    }
    do {
        uint slot = next_leaf(index.tree, &search->cursor, search->end, box);
        if (slot >= search->end) return false;
        search->number = index.slots[slot].w;
    } while (!is_among(search->number, search->among));
    return true;
}

// Visits the edges that meet a box, of some of a row's rings, in no set order.
typedef struct {
    // At the current edge.
    Walk walk;

    RingSearch rings;
    // The vertices to walk before another ring is sought.
    uint2 pending;
    uint2 skipped;
} Nearby;

// Leaves out the edges that start at the `skipped` vertices, which lie in one ring.
FLATCL_INLINE Nearby nearby_edges(const Geometry *g, RingIndex index, uint row, uint2 rings,
                                  uint2 skipped) {
    Nearby near = {walk_range(g, 0, 0), search_rings(index, row, rings), (uint2)0, skipped};
    if (!near.rings.uses_tree) {
        near.pending = (uint2)(ring_vertices(g, rings.x).x, ring_vertices(g, rings.y - 1).y);
        near.rings.cursor.at = near.rings.end;
    }
    return near;
}

FLATCL_INLINE bool next_nearby(const Geometry *g, RingIndex index, Nearby *near, real4 box) {
    while (!walk_next(g, &near->walk, box)) {
        if (near->pending.x >= near->pending.y) {
            if (!next_ring(index, &near->rings, box)) return false;
            near->pending = ring_vertices(g, near->rings.number);
        }
        bool is_cut = near->pending.x <= near->skipped.x && near->skipped.y <= near->pending.y;
        near->walk = walk_range(g, near->pending.x, is_cut ? near->skipped.x : near->pending.y);
        near->pending.x = is_cut ? near->skipped.y : near->pending.y;
    }
    return true;
}
