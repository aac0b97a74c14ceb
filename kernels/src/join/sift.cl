// Settles the candidates that boxes can, and keeps the matches.
//
// Most candidates of a large geometry are near none of its edges, and so lie wholly inside or
// outside it. One descent of its tree shows that. The exact tests are then left with work of one
// kind, which suits a GPU, whose neighbouring work-items wait for the slowest among them.

#include "flatcl/distance/metric.cl"
#include "flatcl/join/matches.cl"
#include "flatcl/locate.cl"

// Up to this many vertices, the exact test is about as quick.
#define UNSIFTED_VERTICES 24u

// What is known of a candidate. As in `sift.rs`.
enum { FAILS, PASSES, UNTESTED };

// `if_inside` says what follows where the left lies inside the right, and the right inside the
// left. It counts the candidates that are still to be tested.
__kernel void sift(LAYER_PARAMETERS(left), LAYER_PARAMETERS(right), uint len,
                   __global const uint2 *restrict pairs, real distance, uint2 if_inside,
                   __global uchar *restrict outcomes, __global uint *restrict untested,
                   flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    if (state.row >= len) return;
    uint2 pair = pairs[state.row];
    Geometry a = geometry_at(LAYER(left, &state), pair.x),
             b = geometry_at(LAYER(right, &state), pair.y);
    bool is_turned = vertex_count(&a) > vertex_count(&b);
    Geometry large = is_turned ? a : b;
    uint outcome = UNTESTED;
    // The search for a distance to lines or points is no more work than this.
    if (vertex_count(&large) > UNSIFTED_VERTICES && min(vertex_count(&a), vertex_count(&b)) &&
        (distance == 0 || may_have_area(&large))) {
        uint location = locate_box(&large, reach_of(is_turned ? b.bounds : a.bounds, distance));
        if (location == EXTERIOR) outcome = FAILS;
        if (location == INTERIOR) outcome = is_turned ? if_inside.y : if_inside.x;
    }
    outcomes[state.row] = outcome;
    untested[state.row] = outcome == UNTESTED;
}

__kernel void list_untested(uint len, __global const uint *restrict places,
                            __global const uint2 *restrict pairs,
                            __global uint2 *restrict untested) {
    uint item = get_global_id(0);
    if (item < len && places[item] < places[item + 1]) untested[places[item]] = pairs[item];
}

// There are verdicts for the candidates that were tested, each at its place among those.
__kernel void count_matches(uint len, __global const uchar *restrict outcomes,
                            __global const uint *restrict places,
                            __global const uchar *restrict verdicts,
                            __global uint *restrict counts) {
    uint item = get_global_id(0);
    if (item < len)
        counts[item] = outcomes[item] == UNTESTED ? verdicts[places[item]] : outcomes[item];
}

// Copies the candidates that were counted. With `distances`, of those that were tested, `kept` is
// of neighbours. One that passed with no test lies inside the other.
__kernel void keep_matches(uint len, __global const uchar *restrict outcomes,
                           __global const uint *restrict places,
                           __global const uint *restrict starts,
                           __global const uint2 *restrict pairs, uint first_left,
                           uint has_distances, __global const real *restrict distances,
                           __global void *restrict kept) {
    uint item = get_global_id(0);
    if (item >= len || starts[item] == starts[item + 1]) return;
    uint2 pair = pairs[item] + (uint2)(first_left, 0u);
    if (has_distances) {
        real distance = outcomes[item] == UNTESTED ? distances[places[item]] : 0;
        ((__global Neighbour *)kept)[starts[item]] = (Neighbour){pair.x, pair.y, distance};
    } else {
        ((__global uint2 *)kept)[starts[item]] = pair;
    }
}
