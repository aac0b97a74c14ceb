// Finds each left row's seed, which is the leaf at its own place along the tree's curve, and orders
// the rows by that, so that neighbouring work-items search the same branches. It is a counting sort
// by runs of 2^shift leaves. The order within a run varies, and changes no result.

#include "flatcl/join/rows.cl"
#include "flatcl/tree/curve.cl"

// Each row gets its seed, and its place in that run.
__kernel void nearby_count(ROW_TREE_PARAMETERS, __global const uint2 *restrict keys, uint len,
                           __global const real4 *restrict bounds, uint shift,
                           __global uint *restrict counts, __global uint2 *restrict places) {
    uint row = get_global_id(0), seed = 0;
    if (row >= len) return;
    Tree tree = ROW_TREE;
    uint2 key = box_along_curve(tree_bounds(tree), bounds[row]);
    for (uint span = tree.leaves; span > 1; span -= span / 2) {
        uint2 there = keys[seed + span / 2];
        seed += (there.x < key.x) | ((there.x == key.x) & (there.y < key.y)) ? span / 2 : 0;
    }
    places[row] = (uint2)(seed, atomic_inc(&counts[seed >> shift]));
}

__kernel void nearby_place(uint len, uint shift, __global const uint *restrict starts,
                           __global const uint2 *restrict places, __global uint *restrict order) {
    uint row = get_global_id(0);
    if (row < len) order[starts[places[row].x >> shift] + places[row].y] = row;
}
