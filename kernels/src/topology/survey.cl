// Splits rows into shares of their vertices, and builds the tree over the rings of crowded rows.

#include "flatcl/make/arrays.cl"
#include "flatcl/topology/nearby.cl"
#include "flatcl/tree/curve.cl"

// Two runs for a scan: each row's shares, and its slots.
__kernel void survey_rows(LAYER_PARAMETERS(layer), __global uint *restrict counts,
                          flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Layer layer = LAYER(layer, &state);
    uint rows = SHAPES(len)(layer.all.shapes);
    if (state.row >= rows) return;
    Geometry g = geometry_at(layer, state.row);
    uint rings = RINGS(len)(g.rings);
    counts[state.row] = max((vertex_count(&g) + RUN_VERTICES - 1) / RUN_VERTICES, 1u);
    counts[rows + 1 + state.row] = rings > FEW_RINGS ? rings : 0;
}

FLATCL_INLINE uint row_of_slot(RingIndex index, uint rows, uint slot) {
    return list_between(index.starts, 0, rows, slot);
}

// Among its row's rings, each is placed by its first vertex.
__kernel void survey_keys(SURVEY_PARAMETERS, __global uint4 *restrict unsorted,
                          flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    RingIndex index = RING_INDEX();
    if (state.row >= index.tree.leaves) return;
    uint row = row_of_slot(index, share_rows, state.row), number = state.row - index.starts[row];
    Geometry g = geometry_at(LAYER(layer, &state), row);
    real2 p = g.coords[ring_vertices(&g, number).x];
    unsorted[state.row] = (uint4)(row, along_curve(g.bounds, p), number);
}

__kernel void survey_leaves(SURVEY_PARAMETERS, __global real4 *leaves, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    RingIndex index = RING_INDEX();
    if (state.row >= index.tree.leaves) return;
    Geometry g = geometry_at(LAYER(layer, &state), row_of_slot(index, share_rows, state.row));
    uint2 ring = ring_vertices(&g, index.slots[state.row].w);
    leaves[state.row] = range_bounds(&g, ring.x, ring.y);
}
