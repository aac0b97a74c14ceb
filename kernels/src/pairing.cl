// The device's side of `pairing.rs`. Kernels that use it also take `flatcl_faults faults`.

#include "flatcl/share.cl"

#define PAIRING_PARAMETERS                                                                         \
    LAYER_PARAMETERS(left), LAYER_PARAMETERS(right), __global const uint2 *restrict pairs,         \
        uint is_listed, uint pair_count

FLATCL_INLINE uint paired_row(Layer layer, uint is_listed, __global const uint *row, uint pair) {
    return is_listed ? *row : SHAPES(len)(layer.all.shapes) == 1 ? 0 : pair;
}

#define ROW_OF(layer, side, state, pair)                                                           \
    paired_row(LAYER(layer, state), is_listed, (__global const uint *)(pairs + pair) + side, pair)
#define PAIRED(layer, side, state, pair)                                                           \
    geometry_at(LAYER(layer, state), ROW_OF(layer, side, state, pair))

// The two geometries of a pair.
#define LEFT_OF(state, pair) PAIRED(left, 0, state, pair)
#define RIGHT_OF(state, pair) PAIRED(right, 1, state, pair)

// Finds them in the order of `put_smaller_first`, and says whether that is right before left.
#define SMALL_AND_LARGE(state, pair, small, large)                                                 \
    (*(small) = LEFT_OF(state, pair), *(large) = RIGHT_OF(state, pair),                            \
     put_smaller_first(small, large))

// The word that the shares of a pair pool their findings in has this bit if either side is null.
#define NULL_PAIR 0x80000000u

// As `Boxes` in `pairing.rs` numbers the ways.
FLATCL_INLINE bool boxes_lie(uint way, real4 left, real4 right) {
    return way == 1   ? boxes_meet(left, right)
           : way == 2 ? box_covers(left, right)
                      : way != 3 || box_covers(right, left);
}

// Counts the shares of each pair, and starts its word at `initial`. With `whole_collections`, all
// the edges of a collection are work, whatever the size of the other side.
__kernel void pair_shares(PAIRING_PARAMETERS, uint way, uint share_vertices, uint whole_collections,
                          uint initial, __global uint *restrict counts,
                          __global uint *restrict words, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    if (state.row >= pair_count) return;
    if (!boxes_lie(way, left_boxes[ROW_OF(left, 0, &state, state.row)],
                   right_boxes[ROW_OF(right, 1, &state, state.row)])) {
        counts[state.row] = 1;
        words[state.row] = NULL_PAIR;
        return;
    }
    Geometry a = LEFT_OF(&state, state.row), b = RIGHT_OF(&state, state.row);
    uint vertices = min(vertex_count(&a), vertex_count(&b));
    if (whole_collections)
        vertices = max(vertices,
                       max(a.is_collection * vertex_count(&a), b.is_collection * vertex_count(&b)));
    counts[state.row] = max((vertices + share_vertices - 1) / share_vertices, 1u);
    words[state.row] = a.is_null || b.is_null ? NULL_PAIR : initial;
}

// What the other shares of a pair have found so far.
FLATCL_INLINE uint pooled(__global uint *words, Share share) {
    return share.count == 1 ? words[share.row] : atomic_or(&words[share.row], 0u);
}
