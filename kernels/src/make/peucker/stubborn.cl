// Sections off which each split takes only a little, as on a zigzag or a spiral.
//
// Their splits come one after another, but each leads to a section whose ends have moved in only a
// little. So where a device has work-items to spare, they first split every section whose ends have
// moved in by less than `reach`, and the one that follows the splits only looks them up.

#include "flatcl/make/peucker/sections.cl"
#include "flatcl/make/peucker/strip.cl"

// Bounds the time of a launch.
#define MOST_SEARCHES 512u
// No section is split at the first of all vertices.
#define NO_SPLIT 0u

// Makes a node of level `base + 2` and the two levels below it. Only nodes that lie within a long
// ring are ever searched, so the rest are left alone.
__kernel void build_strips(SIMPLIFIER_PARAMETERS, __global Strip *strips, uint base) {
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    uint item = get_global_id(0), leaves = in.vertices / STRIP_VERTICES;
    for (uint level = base; level < base + 3; level++) {
        uint nodes = 4 >> (level - base), span = STRIP_VERTICES << level;
        for (uint node = item * nodes; node < min((item + 1) * nodes, leaves >> level); node++) {
            uint ring = ring_with_vertex(in, node * span), end = in.vertex_starts[ring + 1];
            if (end - in.vertex_starts[ring] <= LONG_EDGES || end < (node + 1) * span) continue;
            __global Strip *strip = strips + strip_index(in.vertices, level, node);
            if (level == 0) {
                *strip = leaf_strip(s.all, node * span);
            } else {
                uint below = strip_index(in.vertices, level - 1, 2 * node);
                real2 apart = in.coords[node * span + span / 2] - in.coords[node * span];
                *strip = joined_strips(strips[below], strips[below + 1], apart);
            }
        }
    }
}

#define STUBBORN_PARAMETERS                                                                        \
    SIMPLIFIER_PARAMETERS, __global const Strip *restrict strips, uint list, uint len, uint reach, \
        __global uint *restrict guesses

FLATCL_INLINE uint split_by_strips(Simplifier s, __global const Strip *strips, uint vertices,
                                   uint first, uint last) {
    Farthest far = farthest_by_strips(s.all, strips, vertices, first, last, s.tolerance);
    return far.distance > s.tolerance ? far.vertex : NO_SPLIT;
}

// Each of the `len` sections in `list` has `reach` times `reach` guesses, a work-item for each.
__kernel void guess_splits(STUBBORN_PARAMETERS) {
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    uint item = get_global_id(0), section = item / reach / reach;
    if (section >= len) return;
    uint first = sections_in(s, list)[section], last = s.next[first] - item % reach;
    first += item / reach % reach;
    if (last > first + LONG_EDGES)
        guesses[item] = split_by_strips(s, strips, in.vertices, first, last);
}

// What is still long goes in the other list of stubborn sections.
FLATCL_INLINE void pass_on(Simplifier s, uint list, uint first, uint last) {
    if (last - first > LONG_EDGES)
        add_section(s, 2 * STUBBORN_LIST + 1 - list, first);
    else
        queue_section(s, first, last);
}

// Empties `list`. A work-item stays with the longer side of each split.
__kernel void follow_splits(STUBBORN_PARAMETERS) {
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    uint section = get_global_id(0);
    if (section >= len) return;
    if (section == 0) lists[list] = 0;
    uint start = sections_in(s, list)[section], end = s.next[start], first = start, last = end;
    for (uint splits = 0; last - first > LONG_EDGES; splits++) {
        if (reach ? max(first - start, end - last) >= reach : splits == MOST_SEARCHES) break;
        uint vertex = reach ? guesses[(section * reach + first - start) * reach + end - last]
                            : split_by_strips(s, strips, in.vertices, first, last);
        if (vertex == NO_SPLIT) return;
        split_at(s, first, vertex, last);
        if (vertex - first < last - vertex) {
            pass_on(s, list, first, vertex);
            first = vertex;
        } else {
            pass_on(s, list, vertex, last);
            last = vertex;
        }
    }
    pass_on(s, list, first, last);
}
