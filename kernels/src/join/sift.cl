// Settles the candidates that boxes can, and keeps the matches.
//
// Most candidates of a large geometry are near none of its edges, and so lie wholly inside or
// outside it. One descent of its tree shows that. The rest are tested exactly. On a GPU that is in
// the order of the right layer's vertices that they are near, since its neighbouring work-items
// wait for the slowest among them, and these take much the same path.

#include "flatcl/distance/metric.cl"
#include "flatcl/join/matches.cl"
#include "flatcl/locate.cl"

// Up to this many vertices, the exact test is about as quick.
#define UNSIFTED_VERTICES 24u

// What is known of a candidate. As in `sift.rs`.
enum { FAILS, PASSES, UNTESTED };

// `if_inside` says what follows where the left lies inside the right, and the right inside the
// left. Each candidate that is still to be tested gets a run of 2^shift vertices, and a place among
// those that `counts` has for that run. The order within a run varies, and changes no result. With
// no shift, each is a run of its own.
__kernel void sift(LAYER_PARAMETERS(left), LAYER_PARAMETERS(right), uint len,
                   __global const uint2 *restrict pairs, real distance, uint2 if_inside,
                   __global uchar *restrict outcomes, __global uint2 *restrict places, uint shift,
                   __global uint *restrict counts, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    if (state.row >= len) return;
    uint2 pair = pairs[state.row];
    Geometry a = geometry_at(LAYER(left, &state), pair.x),
             b = geometry_at(LAYER(right, &state), pair.y);
    bool is_turned = vertex_count(&a) > vertex_count(&b);
    Geometry large = is_turned ? a : b;
    uint outcome = UNTESTED, near = b.first;
    // The search for a distance to lines or points is no more work than this.
    if (vertex_count(&large) > UNSIFTED_VERTICES && min(vertex_count(&a), vertex_count(&b)) &&
        (distance == 0 || may_have_area(&large))) {
        uint location =
            locate_box(&large, reach_of(is_turned ? b.bounds : a.bounds, distance), &near);
        if (location == EXTERIOR) outcome = FAILS;
        if (location == INTERIOR) outcome = is_turned ? if_inside.y : if_inside.x;
    }
    outcomes[state.row] = outcome;
    uint run = shift ? (is_turned ? b.first : near) >> shift : state.row;
    if (outcome == UNTESTED) places[state.row] = (uint2)(run, atomic_inc(&counts[run]));
}

// Leaves each one's place among all of them in y.
__kernel void list_untested(uint len, __global const uchar *restrict outcomes,
                            __global uint2 *restrict places, __global const uint *restrict starts,
                            __global const uint2 *restrict pairs,
                            __global uint2 *restrict untested) {
    uint item = get_global_id(0);
    if (item >= len || outcomes[item] != UNTESTED) return;
    uint place = places[item].y + starts[places[item].x];
    places[item].y = place;
    untested[place] = pairs[item];
}

// There are verdicts for the candidates that were tested, each at its place among those.
__kernel void count_matches(uint len, __global const uchar *restrict outcomes,
                            __global const uint2 *restrict places,
                            __global const uchar *restrict verdicts,
                            __global uint *restrict counts) {
    uint item = get_global_id(0);
    if (item < len)
        counts[item] = outcomes[item] == UNTESTED ? verdicts[places[item].y] : outcomes[item];
}

// Copies the candidates that were counted. With `distances`, of those that were tested, `kept` is
// of neighbours. One that passed with no test lies inside the other.
__kernel void keep_matches(uint len, __global const uchar *restrict outcomes,
                           __global const uint2 *restrict places,
                           __global const uint *restrict starts,
                           __global const uint2 *restrict pairs, uint first_left,
                           uint has_distances, __global const real *restrict distances,
                           __global void *restrict kept) {
    uint item = get_global_id(0);
    if (item >= len || starts[item] == starts[item + 1]) return;
    uint2 pair = pairs[item] + (uint2)(first_left, 0u);
    if (has_distances) {
        real distance = outcomes[item] == UNTESTED ? distances[places[item].y] : 0;
        ((__global Neighbour *)kept)[starts[item]] = (Neighbour){pair.x, pair.y, distance};
    } else {
        ((__global uint2 *)kept)[starts[item]] = pair;
    }
}
