// Visits a tree's leaves near a box, those of the nearer branches first.

#include "flatcl/distance/metric.cl"
#include "flatcl/tree/tree.cl"

// Two roots, three waiting siblings on each of 15 levels, and room for a push.
#define SEARCH_DEPTH 52

// The branches that wait. They are apart from the search, so that the rest of it stays in
// registers.
typedef struct {
    // Each node's number above four bits of its level.
    uint nodes[SEARCH_DEPTH];
    real gaps[SEARCH_DEPTH];
} Branches;

typedef struct {
    real4 box;
    uint first;
    uint last;
    uint waiting;
    Branches *branches;
    // Once nothing waits, it goes on with the siblings of this leaf's ancestor at `next_level`.
    uint seed;
    uint next_level;
    // Leaves after `beaten_leaf` that are this very point are left out.
    real2 beaten;
    uint beaten_leaf;
} Search;

#define NO_NODE UINT_MAX

// Puts those of four siblings that hold wanted leaves on the stack, the nearest on top. Which they
// are cannot be foreseen, so it sorts them with no branch.
FLATCL_INLINE void search_push(Search *search, Tree tree, uint level, uint first, uint skipped,
                               real limit) {
    __global const real4 *boxes = siblings_at(tree, level, first);
    Boxes four = boxes_of(boxes[0], boxes[1], boxes[2], boxes[3]);
    real4 gaps = box_gaps(four, search->box);
    uint4 nodes = first + (uint4)(0, 1, 2, 3);
    int4 is_wanted = convert_int4((gaps <= limit) & (four.left <= four.right)) &
                     (nodes >= search->first >> 2 * level) & (nodes <= search->last >> 2 * level) &
                     (nodes != skipped);
    is_wanted &= (nodes <= search->beaten_leaf >> 2 * level) |
                 convert_int4((four.left != search->beaten.x) | (four.right != search->beaten.x) |
                              (four.bottom != search->beaten.y) | (four.top != search->beaten.y));
    // Whether each is nearer than the next, and than the one after that. Of equals, the first is.
    int4 than_next =
        convert_int4(gaps < gaps.yzwx) | (convert_int4(gaps == gaps.yzwx) & (int4)(-1, -1, -1, 0));
    int2 than_third = convert_int2(gaps.xy <= gaps.zw);
    // True is -1. The others all go to a place that no wanted node can have.
    int4 below = -((is_wanted.yzwx & than_next) + (is_wanted.wxyz & ~than_next.wxyz) +
                   (is_wanted.zwxy & (int4)(than_third, ~than_third)));
    uint4 places = search->waiting + as_uint4(is_wanted ? below : (int4)3),
          entries = nodes << 4 | level;
    search->waiting -= is_wanted.x + is_wanted.y + is_wanted.z + is_wanted.w;
    Branches *to = search->branches;
    to->gaps[places.x] = gaps.x, to->nodes[places.x] = entries.x;
    to->gaps[places.y] = gaps.y, to->nodes[places.y] = entries.y;
    to->gaps[places.z] = gaps.z, to->nodes[places.z] = entries.z;
    to->gaps[places.w] = gaps.w, to->nodes[places.w] = entries.w;
}

// Over the leaves from `first` to `end`, of which there may be none.
FLATCL_INLINE Search search_start(Branches *branches, uint first, uint end, real4 box) {
    Search search = {box, first, end - 1, 0, branches, 0, UINT_MAX, (real2)0, UINT_MAX};
    if (first >= end) return search;
    // The parents of the highest nodes that are asked. They need not be in the tree.
    uint level = top_level(end - first) + 1;
    for (uint node = first >> 2 * level; node <= search.last >> 2 * level; node++) {
        branches->gaps[search.waiting] = 0;
        branches->nodes[search.waiting++] = node << 4 | level;
    }
    return search;
}

// Over all leaves, outward from one that is likely to be near. Where the tree's boxes overlap, a
// search from the top may take a far branch first, and go through much of it for want of a bound.
FLATCL_INLINE Search search_around(Branches *branches, Tree tree, uint seed, real4 box) {
    Search search = search_start(branches, 0, 0, box);
    search.last = tree.leaves - 1;
    search.seed = seed;
    if (tree.leaves && !is_empty_box(box)) search.next_level = 0;
    return search;
}

// Finds the next leaf that may be within `bound`, which may shrink between calls.
FLATCL_INLINE bool search_next(Search *search, Tree tree, real bound, uint *leaf) {
    for (real limit = gap_limit(bound);;) {
        uint level, first, skipped = NO_NODE;
        if (search->waiting) {
            uint top = --search->waiting, entry = search->branches->nodes[top];
            if (search->branches->gaps[top] > limit) continue;
            *leaf = entry >> 4;
            if (!(entry & 15)) return true;
            level = (entry & 15) - 1;
            first = 4 * *leaf;
        } else if (search->next_level <= top_level(tree.leaves | 1)) {
            level = search->next_level++;
            first = search->seed >> 2 * level & ~3u;
            if (level) skipped = search->seed >> 2 * level;
        } else {
            return false;
        }
        search_push(search, tree, level, first, skipped, limit);
    }
}
