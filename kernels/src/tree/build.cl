// Builds trees: the leaves of a layer's segments, the levels above any leaves, and rows' bounds.

#include "flatcl/crew.cl"
#include "flatcl/geometry.cl"
#include "flatcl/tree/curve.cl"
#include "flatcl/tree/sort.cl"

FLATCL_INLINE bool is_denormal(real x) {
    uint2 words = real_words(x);
    return (words.x & 0x7fffffffu) <= REAL_FRACTION_MASK && ((words.x & 0x7fffffffu) | words.y);
}

// A leaf also covers the vertex after its own, where its last edge ends. `most_rings` is cleared
// for `row_bounds`.
__kernel void segment_leaves(LAYER_PARAMETERS(layer), __global real4 *boxes,
                             __global uint *most_rings, uint flushes_denormals,
                             flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Layer layer = LAYER(layer, &state);
    if (state.row >= layer.tree.leaves) return;
    if (state.row == 0) *most_rings = 0;
    uint first = state.row * LEAF_VERTICES;
    uint end = min(first + LEAF_VERTICES + 1, COORDS(len)(layer.all.coords));
    real4 box = EMPTY_BOX;
    for (uint vertex = first; vertex < end; vertex++) {
        real2 p = COORDS(at)(layer.all.coords, vertex);
        box = box_union(box, point_box(p));
        bool is_lost = !GEO_DOUBLE && flushes_denormals && (is_denormal(p.x) || is_denormal(p.y));
        if (coord_is_finite(p) && !is_lost) continue;
        flatcl_fail_at(&state, is_lost ? GEO_DENORMAL : GEO_NOT_FINITE,
                       row_of_vertex(layer.all, vertex));
    }
    boxes[SHAPES(len)(layer.all.shapes) + state.row] = box;
}

// Makes `count` levels above `base`, in the tree that starts at box `start`. Each crew makes one
// node of the highest, and all below it.
__kernel void tree_levels(__global real4 *boxes, uint start, uint leaves, uint base, uint count,
                          CREW_PARAMETER) {
    Crew crew = MY_CREW;
    for (uint level = base + 1; level <= base + count; level++) {
        uint nodes = 1 << 2 * (base + count - level), first = get_group_id(0) * nodes;
        uint end = min(first + nodes, level_len(leaves, level));
        uint children = level_len(leaves, level - 1);
        __global real4 *below = boxes + start + level_start(leaves, level - 1);
        for (uint node = first + crew.lane; node < end; node += crew.size) {
            real4 box = EMPTY_BOX;
            for (uint child = 4 * node; child < min(4 * node + 4, children); child++)
                box = box_union(box, below[child]);
            boxes[start + level_start(leaves, level) + node] = box;
        }
        crew_sync(crew);
    }
}

__kernel void row_bounds(LAYER_PARAMETERS(layer), __global real4 *bounds, __global uint *most_rings,
                         uint few_rings, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Layer layer = LAYER(layer, &state);
    if (state.row >= SHAPES(len)(layer.all.shapes)) return;
    Geometry g = geometry_at(layer, state.row);
    bounds[state.row] = range_bounds(&g, g.first, g.end);
    if (RINGS(len)(g.rings) > few_rings) atomic_max(most_rings, RINGS(len)(g.rings));
}

__kernel void row_keys(LAYER_PARAMETERS(layer), __global uint4 *restrict entries,
                       flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Layer layer = LAYER(layer, &state);
    if (state.row >= SHAPES(len)(layer.all.shapes)) return;
    uint2 key = box_along_curve(tree_bounds(layer.tree), layer.bounds[state.row]);
    entries[state.row] = (uint4)(key, 0u, state.row);
}

// The leaves of a tree over rows.
__kernel void gather_leaves(uint len, __global const real4 *restrict bounds,
                            __global const uint4 *restrict entries, __global uint *restrict rows,
                            __global uint2 *restrict keys, __global real4 *restrict leaves) {
    uint leaf = get_global_id(0);
    if (leaf >= len) return;
    keys[leaf] = entries[leaf].xy;
    rows[leaf] = entries[leaf].w;
    leaves[leaf] = bounds[entries[leaf].w];
}
