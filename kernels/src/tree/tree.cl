// A packed tree of boxes. Level 0 is the leaves, and node n of a level covers nodes 4n to 4n + 3 of
// the level below, so it needs no pointers, and a word is all the stack that a walk in the leaves'
// order needs.

#include "flatcl/box.cl"

typedef struct {
    __global const real4 *boxes;
    uint leaves;
} Tree;

// Each level has more room than it needs, so that finding it takes no table.
FLATCL_INLINE uint level_start(uint leaves, uint level) {
    return 2 * leaves - (2 * leaves >> level) + 2 * level;
}

FLATCL_INLINE uint level_len(uint leaves, uint level) { return ((leaves - 1) >> 2 * level) + 1; }

FLATCL_INLINE real4 node_box(Tree tree, uint level, uint node) {
    return tree.boxes[level_start(tree.leaves, level) + node];
}

// The highest level whose nodes cover no more than `leaves` leaves, of which there is at least one.
FLATCL_INLINE uint top_level(uint leaves) { return (31 - clz(leaves)) / 2; }

// The highest level with a node that starts at `leaf`, which is not 0.
FLATCL_INLINE uint level_starting_at(uint leaf) { return top_level(leaf & (0u - leaf)); }

FLATCL_INLINE real4 tree_bounds(Tree tree) {
    real4 box = EMPTY_BOX;
    uint top = top_level(tree.leaves | 1);
    for (uint node = 0; tree.leaves && node < level_len(tree.leaves, top); node++)
        box = box_union(box, node_box(tree, top, node));
    return box;
}

// The four nodes from `first`, a multiple of four. Those past the end of the level hold anything.
FLATCL_INLINE __global const real4 *siblings_at(Tree tree, uint level, uint first) {
    return tree.boxes + level_start(tree.leaves, level) + first;
}

// A bit for each of `four` that meets `box`, with the first one's the highest.
FLATCL_INLINE uint which_meet(__global const real4 *four, real4 box) {
    return boxes_meet(four[0], box) << 3 | boxes_meet(four[1], box) << 2 |
           boxes_meet(four[2], box) << 1 | boxes_meet(four[3], box);
}

// How far a visit of a range of leaves, in their order, has come.
typedef struct {
    // It goes on with the node of `level` that holds leaf `at`, and that one's later siblings.
    uint at;
    uint level;
    // A bit for each level above at which a later sibling is yet to be visited.
    uint pending;
} Cursor;

FLATCL_INLINE Cursor cursor_over(uint first, uint end) {
    Cursor cursor = {first, top_level((first ^ (end - 1)) | 1), 0};
    return cursor;
}

// As `next_leaf`, and leaves out those before `wanted`. If `stops_beyond`, it also stops at any
// node that lies wholly to the right of `x`. It gives the first leaf and the level of what it
// finds.
FLATCL_INLINE uint2 next_node(Tree tree, Cursor *cursor, uint wanted, uint end, real4 box,
                              bool stops_beyond, real x) {
    while (cursor->at < end) {
        uint level = cursor->level, first = cursor->at >> 2 * level & ~3u;
        uint passed = min((max(cursor->at, wanted) >> 2 * level) - first, 4u);
        uint met = which_meet(siblings_at(tree, level, first), box) & 15u >> passed;
        if (met) {
            uint node = first + clz(met) - 28;
            cursor->at = max(cursor->at, node << 2 * level);
            cursor->pending |= (uint)((met & (met - 1)) != 0) << level;
            if (level && !(stops_beyond && node_box(tree, level, node).x > x)) {
                cursor->level--;
                continue;
            }
        }
        uint found = cursor->at, lowest = cursor->pending & (0u - cursor->pending);
        cursor->level = 31 - clz(lowest | 1);
        cursor->at = lowest ? ((found >> 2 * cursor->level) + 1) << 2 * cursor->level : end;
        cursor->pending ^= lowest;
        if (met) return (uint2)(found, level);
    }
    return (uint2)(end, 0u);
}

// The next leaf whose box meets `box`, or one at or past `end`. The box may shrink between calls.
FLATCL_INLINE uint next_leaf(Tree tree, Cursor *cursor, uint end, real4 box) {
    return next_node(tree, cursor, 0, end, box, false, 0).x;
}
