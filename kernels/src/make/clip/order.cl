// The two orders that a clip sorts by.

#include "flatcl/make/clip/records.cl"

FLATCL_INLINE bool points_up(real2 at, real2 toward) {
    return toward.y > at.y || (toward.y == at.y && toward.x > at.x);
}

// Along the sides counter-clockwise. After those, inner ends by place, and round each from the
// east.
FLATCL_INLINE bool end_precedes(__global const End *a, __global const End *b) {
    if (a->side != b->side) return a->side < b->side;
    if (!same_point(a->at, b->at)) {
        bool is_less = a->at.x != b->at.x ? a->at.x < b->at.x : a->at.y < b->at.y;
        return is_less != (a->side == SIDE_TOP || a->side == SIDE_LEFT);
    }
    bool is_inner = a->side == SIDE_INNER, is_up = points_up(a->at, a->toward);
    if (is_inner && is_up != points_up(b->at, b->toward)) return is_up;
    int turn = orientation(a->at, a->toward, b->toward);
    return turn ? turn == (is_inner ? 1 : -1) : a < b;
}

// Of rings' first steps: each shell, and then its holes.
FLATCL_INLINE bool ring_precedes(__global const Step *steps, uint a, uint b) {
    uint shell = steps[a].shell;
    return shell != steps[b].shell ? shell < steps[b].shell : b != shell && (a == shell || a < b);
}

typedef struct {
    const Clip *clip;
    bool are_rings;
} Keys;

FLATCL_INLINE bool precedes(Keys keys, uint a, uint b) {
    return keys.are_rings ? ring_precedes(keys.clip->steps, a, b)
                          : a != b && end_precedes(keys.clip->ends + a, keys.clip->ends + b);
}

#include "flatcl/make/sort.cl"
