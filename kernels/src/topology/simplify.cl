// Mends what Douglas-Peucker does to each row's topology, by splitting shortcuts in rounds. A round
// finds all that must be split before it splits any, so their order makes no difference.

#include "flatcl/topology/shortcut.cl"
#include "flatcl/topology/survey.cl"

// A split at the farthest vertex may take off only one edge, so from this round it is in the
// middle.
#define HALVING_ROUND 24u
// A vertex that one split keeps may call for the next, across any number of parallel lines. From
// this round dropped vertices are in the way too, so no split leads to another's.
#define STRICT_ROUND 48u

// `due` has for each row the last round in which to look at it, and then a count of conflicts,
// which stood at `counted` before this round. Each goes in `conflicts` as its shortcut's first
// vertex.
__kernel void find_conflicts(SURVEY_PARAMETERS, SIMPLIFIER_PARAMETERS, uint round,
                             volatile __global uint *due, uint counted, __global uint *conflicts,
                             flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Share share;
    if (!MY_SHARE(&share)) return;
    if ((share.count == 1 ? due[share.row] : atomic_or(&due[share.row], 0u)) < round) return;
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    Geometry g = geometry_at(LAYER(layer, &state), share.row);
    uint2 mine = share_range(share, g.first, g.end);
    for (uint first = mine.x; first < min(mine.y, g.end - 1); first++) {
        if (!keep[first] || keep[first + 1]) continue;
        if (!must_split(&g, RING_INDEX(), share.row, s, first, s.next[first],
                        round >= STRICT_ROUND))
            continue;
        atomic_max(&due[share.row], round + 1);
        conflicts[atomic_inc(&due[share_rows]) - counted] = first;
    }
}

// Each half may stray past the tolerance, and so is simplified anew: here, or by a crew.
__kernel void split_conflicts(SIMPLIFIER_PARAMETERS, uint round, uint len,
                              __global const uint *restrict conflicts) {
    if (get_global_id(0) >= len) return;
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    uint first = conflicts[get_global_id(0)], last = s.next[first];
    if (round < HALVING_ROUND && last - first > most_alone) {
        add_section(s, list_for(last - first), first | MUST_SPLIT);
        return;
    }
    Farthest far = round < HALVING_ROUND ? crew_farthest(ALONE, s.all, first, last) : NONE_FARTHEST;
    uint middle = forced_split(far, first, last);
    split_at(s, first, middle, last);
    for (uint side = 0; side < 2; side++)
        start_section(s, side ? middle : first, side ? last : middle, most_alone);
}

// Marks the polygons' rings that are better off starting at their second vertex.
__kernel void choose_starts(SURVEY_PARAMETERS, SIMPLIFIER_PARAMETERS,
                            __global uchar *restrict moves, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    if (state.row >= in.rings) return;
    uint first = in.vertex_starts[state.row], last = in.vertex_starts[state.row + 1] - 1;
    bool can_move = dimension_at(in, part_with_ring(in, state.row)) == GeoDimension_tag_Area &&
                    !collapses(s, in, state.row) && can_drop_start(s, first, last);
    if (can_move) {
        uint row = row_with_ring(in, state.row);
        Geometry g = geometry_at(LAYER(layer, &state), row);
        can_move = can_skip_start(&g, RING_INDEX(), row, s, first, last);
    }
    moves[state.row] = can_move;
}

__kernel void move_starts(SIMPLIFIER_PARAMETERS, __global const uchar *restrict moves) {
    Arrays in = ARRAYS(in);
    uint ring = get_global_id(0);
    if (ring >= in.rings || !moves[ring]) return;
    keep[in.vertex_starts[ring]] = DROPPED;
    keep[in.vertex_starts[ring + 1] - 1] = KEPT_AS_FIRST;
}
