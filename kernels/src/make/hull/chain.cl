// The lower or the upper side of a convex hull, from points that are sorted from left to right.

#include "flatcl/box.cl"
#include "flatcl/crew.cl"
#include "flatcl/orient.cl"

#define LOWER 1
#define UPPER -1

// A lane chains at least this many points before it joins up with others.
#define LEAST_IN_LANE 4u

typedef struct {
    __global const real2 *coords;
    __global uint *vertices;
    uint len;
    // `LOWER` or `UPPER`, which is the `orientation` of each corner.
    int turn;
} Chain;

FLATCL_INLINE real2 corner_of(Chain chain, uint number) {
    return chain.coords[chain.vertices[number]];
}

// The last of the `len` edges from `first` on that starts at or before `x`, or else the first.
FLATCL_INLINE uint edge_at(Chain chain, uint first, uint len, real x) {
    for (; len > 1; len -= len / 2)
        first += rank_of(corner_of(chain, first + len / 2).x) <= rank_of(x) ? len / 2 : 0;
    return first;
}

// Whether a point lies on the inner side of the edge at its x, or between that edge's ends. One
// that does so for both chains of a hull is no corner of it.
FLATCL_INLINE bool is_behind(Chain chain, uint edge, real2 p) {
    real2 a = corner_of(chain, edge), b = corner_of(chain, edge + 1);
    int side = orientation(a, b, p);
    if (side) return side == chain.turn;
    return box_covers(edge_box(a, b), point_box(p)) && !same_point(p, a) && !same_point(p, b);
}

// The first and the number of the edges that a box lies along, or none if it is behind them all.
FLATCL_INLINE uint2 edges_in_reach(Chain chain, real4 box) {
    real y = chain.turn == LOWER ? box.y : box.w;
    uint first = edge_at(chain, 0, chain.len - 1, box.x);
    uint last = edge_at(chain, 0, chain.len - 1, box.z);
    bool is_clear =
        is_behind(chain, first, (real2)(box.x, y)) && is_behind(chain, last, (real2)(box.z, y));
    return (uint2)(first, is_clear ? 0 : last + 1 - first);
}

// For a point in a box that has these `edges` in reach.
FLATCL_INLINE bool is_exposed(Chain chain, uint2 edges, real2 p) {
    return edges.y && !is_behind(chain, edge_at(chain, edges.x, edges.y, p.x), p);
}

// Chains the points that `sorted` has in a `range`, without any that repeats the one before.
FLATCL_INLINE uint chain_range(Chain chain, __global const uint *sorted, uint2 range) {
    uint len = 0;
    real2 before = 0, last = range.x < range.y && range.x ? chain.coords[sorted[range.x - 1]] : 0;
    for (uint i = range.x; i < range.y; i++) {
        real2 p = chain.coords[sorted[i]];
        if (i && is_equal(p.x, last.x) && is_equal(p.y, last.y)) continue;
        while (len > 1 && orientation(before, last, p) != chain.turn) {
            last = before;
            if (--len > 1) before = corner_of(chain, len - 2);
        }
        chain.vertices[len++] = sorted[i];
        before = last;
        last = p;
    }
    return len;
}

// The corner from `low` to `high` at which a line from `p` touches the chain. With a `way` of 1,
// `p` lies to the chain's right, and with -1 to its left.
FLATCL_INLINE uint tangent_corner(Chain chain, uint low, uint high, real2 p, int way) {
    while (low < high) {
        uint middle = (low + high) / 2;
        real2 a = corner_of(chain, middle), b = corner_of(chain, middle + 1);
        if ((orientation(a, b, p) == chain.turn) == (way > 0))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// How many corners a chain keeps, and how many the chain to its right loses, when they are joined.
FLATCL_INLINE uint2 bridge_between(Chain left, Chain right) {
    if (!left.len || !right.len) return (uint2)(left.len, 0);
    for (uint from = left.len - 1, to = 0;;) {
        from = tangent_corner(left, 0, from, corner_of(right, to), 1);
        uint next = tangent_corner(right, to, right.len - 1, corner_of(left, from), -1);
        if (next == to) return (uint2)(from + 1, to);
        to = next;
    }
}

// Makes `chain` from the `len` points in `sorted`, and gives its length. Each lane chains a range,
// and teams of 2, 4, 8 and more lanes join theirs, from one array into another.
FLATCL_INLINE uint crew_chain(Crew crew, Chain chain, __global const uint *sorted, uint len,
                              __global uint *spare) {
    uint each = max(items_in_lane(crew, len), LEAST_IN_LANE);
    uint rounds = crew.size > 1 && len > each ? 32 - clz((len - 1) / each) : 0;
    __global uint *from = rounds % 2 ? spare : chain.vertices;
    __global uint *to = rounds % 2 ? chain.vertices : spare;
    Chain left = chain, right = chain;
    uint2 mine = lane_range(crew, each, len);
    left.vertices = from + mine.x;
    uint own = chain_range(left, sorted, mine);
    for (uint team = 1; team < 1u << rounds; team *= 2) {
        uint leader = crew.lane & ~(2 * team - 1), start = min(leader * each, len);
        left.len = crew_ask(crew, own, leader);
        right.len = crew_ask(crew, own, leader + team);
        left.vertices = from + start;
        right.vertices = from + min((leader + team) * each, len);
        uint2 bridge = bridge_between(left, right);
        own = bridge.x + right.len - bridge.y;
        for (uint i = crew.lane - leader; i < own; i += 2 * team)
            to[start + i] =
                i < bridge.x ? left.vertices[i] : right.vertices[i - bridge.x + bridge.y];
        __global uint *joined = to;
        to = from;
        from = joined;
    }
    return crew_ask(crew, own, 0);
}
