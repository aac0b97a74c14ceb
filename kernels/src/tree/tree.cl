// A packed tree of boxes. Level 0 is the leaves, and node n of a level covers nodes 4n to 4n + 3 of
// the level below, so it needs no pointers, and two words are all the stack that a walk in the
// leaves' order needs.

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

// A bit for each of `four` that meets `box`.
FLATCL_INLINE uint which_meet(__global const real4 *four, real4 box) {
    return boxes_meet(four[0], box) | boxes_meet(four[1], box) << 1 |
           boxes_meet(four[2], box) << 2 | boxes_meet(four[3], box) << 3;
}

// How far a visit of a range of leaves, in their order, has come.
typedef struct {
    // The first leaf of the latest node, and its level if its children are yet to be tested.
    uint at;
    uint level;
    // Four bits for each level, from the lowest: the siblings there that are yet to be visited.
    uint2 pending;
    // Leaves before this one are left out. It may be moved on between calls.
    uint wanted;
} Cursor;

FLATCL_INLINE Cursor cursor_over(uint first, uint end) {
    // The lowest node that holds them all. It need not be in the tree.
    uint level = first < end ? top_level((first ^ (end - 1)) | 1) + 1 : 0;
    Cursor cursor = {first >> 2 * level << 2 * level, level, (uint2)0u, first};
    return cursor;
}

// As `next_leaf`, but if `stops_beyond` it also stops at any node that lies wholly to the right of
// `x`. It gives the first leaf and the level of what it finds.
FLATCL_INLINE uint2 next_node(Tree tree, Cursor *cursor, uint end, real4 box, bool stops_beyond,
                              real x) {
    for (uint level = cursor->level, at = cursor->at;;) {
        uint met = 0, node = 0;
        if (level--) {
            node = at >> 2 * level;
            uint passed = min(sub_sat(cursor->wanted >> 2 * level, node), 4u);
            met = which_meet(siblings_at(tree, level, node), box) & 15u << passed;
        }
        if (met) {
            node += 31 - clz(met & (0u - met));
            uint later = (met & (met - 1)) << 4 * (level & 7);
            cursor->pending |= level < 8 ? (uint2)(later, 0u) : (uint2)(0u, later);
        } else {
            bool is_low = cursor->pending.x;
            uint word = is_low ? cursor->pending.x : cursor->pending.y, lowest = word & (0u - word);
            if (!word) break;
            cursor->pending ^= is_low ? (uint2)(lowest, 0u) : (uint2)(0u, lowest);
            uint bit = (is_low ? 31 : 63) - clz(lowest);
            level = bit / 4;
            node = (at >> 2 * level & ~3u) | bit % 4;
        }
        at = node << 2 * level;
        if (at >= end) break;
        if (node < cursor->wanted >> 2 * level) {
            level = 0;
        } else if (!level || (stops_beyond && node_box(tree, level, node).x > x)) {
            cursor->at = at;
            cursor->level = 0;
            return (uint2)(at, level);
        }
    }
    *cursor = cursor_over(end, end);
    return (uint2)(end, 0u);
}

// The next leaf whose box meets `box`, or `end`. If the box shrinks between calls, the leaf may
// only meet an earlier one.
FLATCL_INLINE uint next_leaf(Tree tree, Cursor *cursor, uint end, real4 box) {
    return next_node(tree, cursor, end, box, false, 0).x;
}
