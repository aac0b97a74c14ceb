// Pairs the ends of a polygon's pieces. Along the window's sides, and round a point where rings
// touch, inside and outside take turns, so each end's mate is one of its two neighbours in that
// order.

#include "flatcl/make/clip/order.cl"

// Of an even number of ends in a circle. `wraps` says that the inside lies between the last and
// first.
FLATCL_INLINE void pair_neighbours(Crew crew, __global End *ends, __global const uint *order,
                                   uint len, bool wraps) {
    for (uint i = wraps + 2 * crew.lane; i < len; i += 2 * crew.size) {
        uint one = order[i], next = order[(i + 1) % len];
        bool passes_origin = i + 1 == len && ends[one].side != SIDE_INNER;
        int corners = ends[next].side + 4 * passes_origin - ends[one].side;
        ends[one].mate = next;
        ends[one].corners = corners;
        ends[next].mate = one;
        ends[next].corners = -corners;
    }
}

// Whether two places in a part's sorted list are at one point. The second may be off the list.
FLATCL_INLINE bool share_point(const Clip *clip, Cut cut, uint place, uint other) {
    return other < cut.len &&
           same_point(clip->ends[cut.list[place]].at, clip->ends[cut.list[other]].at);
}

// Pairs the ends round an inner point, from the first of them.
FLATCL_INLINE void pair_round_point(const Clip *clip, const Geometry *g, Cut cut, uint place) {
    uint len = 1;
    while (share_point(clip, cut, place, place + len)) len++;
    bool wraps = false;
    if (len > 2) {
        __global const End *end = clip->ends + cut.list[place];
        uint ring = ring_with_vertex(clip->in, end->vertex - 1);
        bool is_hole = ring != clip->in.ring_starts[cut.part];
        wraps = encloses_right(g, clip->in, ring, end->at, end->toward) != is_hole;
    }
    pair_neighbours(ALONE, clip->ends, cut.list + place, len, wraps);
}

// Leaves the ends sorted in the part's list. Gives whether the polygon covers the window's sides,
// with no end on them.
FLATCL_INLINE bool find_mates(Crew crew, const Clip *clip, const Geometry *g, Cut *cut) {
    for (uint i = crew.lane; i < cut->len; i += crew.size) cut->list[i] = cut->first + i;
    crew_sync(crew);
    crew_sort(crew, (Keys){clip, false}, &cut->list, &cut->spare, cut->len);
    uint on_sides = cut->len;
    for (uint i = crew.lane; i < cut->len; i += crew.size) {
        __global End *end = clip->ends + cut->list[i];
        end->place = i;
        if (end->side != SIDE_INNER) continue;
        on_sides = min(on_sides, i);
        if (!share_point(clip, *cut, i, i - 1)) pair_round_point(clip, g, *cut, i);
    }
    on_sides = crew_least(crew, on_sides);
    uint first = first_vertex_of_part(clip->in, cut->part);
    uint vertices = first_vertex_of_part(clip->in, cut->part + 1) - first;
    uint2 mine = first + lane_range(crew, items_in_lane(crew, vertices), vertices);
    bool is_odd = dimension_at(clip->in, cut->part) == GeoDimension_tag_Area &&
                  odd_to_west(g, mine.x, mine.y, clip->window.xy, clip->window.xw);
    bool covers_origin = crew_sums(crew, is_odd).y % 2;
    pair_neighbours(crew, clip->ends, cut->list, on_sides, covers_origin);
    crew_sync(crew);
    return covers_origin && !on_sides;
}
