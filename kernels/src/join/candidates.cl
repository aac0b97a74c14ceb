// The pairs of a left layer and an indexed one whose boxes are near enough to match.

#include "flatcl/distance/metric.cl"
#include "flatcl/join/rows.cl"
#include "flatcl/join/sift.cl"
#include "flatcl/steps.cl"

// About how many candidates one work-item lists.
#define SHARE_CANDIDATES 256u

// A left row that covers much of the right layer is split by ranges of leaves.
__kernel void candidate_shares(uint len, __global const real4 *restrict bounds, real distance,
                               ROW_TREE_PARAMETERS, __global uint *restrict counts) {
    uint row = get_global_id(0);
    if (row >= len) return;
    Tree tree = ROW_TREE;
    real4 extent = tree_bounds(tree), met = box_overlap(reach_of(bounds[row], distance), extent);
    real2 covered = (met.zw - met.xy + REAL_MIN) / (extent.zw - extent.xy + REAL_MIN);
    real expected =
        covered.x > 0 && covered.y > 0 ? lesser(1, covered.x * covered.y) * tree.leaves : 0;
    counts[row] = 1 + (uint)(int)expected / SHARE_CANDIDATES;
}

// Counts each share's candidates, and notes the leaves of its first `room`. Once `starts` is the
// scan of the counts, it lists them, and searches again only for those past the notes.
__kernel void candidates(SHARES_PARAMETERS, __global const real4 *restrict bounds, real distance,
                         ROW_TREE_PARAMETERS, uint room, __global uint *restrict all_notes,
                         __global uint *restrict starts, uint is_counted,
                         __global uint2 *restrict pairs) {
    Share share;
    if (!MY_SHARE(&share)) return;
    uint item = get_global_id(0), count = 0;
    __global uint *notes = all_notes + (size_t)item * room;
    Tree tree = ROW_TREE;
    uint2 range = share_range(share, 0, tree.leaves);
    if (is_counted) {
        uint counted = starts[item + 1] - starts[item];
        for (; count < min(counted, room); count++) {
            pairs[starts[item] + count] = (uint2)(share.row, leaf_rows[notes[count]]);
            range.x = notes[count] + 1;
        }
        if (count == counted) return;
    }
    if (is_empty_box(bounds[share.row])) range.y = range.x;
    real4 box = reach_of(bounds[share.row], distance);
    Cursor cursor = cursor_over(range.x, range.y);
    for (uint leaf; (leaf = next_leaf(tree, &cursor, range.y, box)) < range.y; count++) {
        if (is_counted)
            pairs[starts[item] + count] = (uint2)(share.row, leaf_rows[leaf]);
        else if (count < room)
            notes[count] = leaf;
    }
    if (!is_counted) starts[item] = count;
}
