// A merge sort of numbers, by a crew. Whoever includes it has defined a type `Keys`, and
// `precedes(keys, a, b)`, which holds for exactly one order of any two different numbers.

#include "flatcl/crew.cl"

// In a run of this many, each number finds its place by counting, which takes no branches.
#define COUNTED_RUN 8u

// Writes the places from `at` to `stop` of the merge of the two runs of `width` that start at
// `first`, and end by `end`.
FLATCL_INLINE void merge_stretch(Keys keys, __global const uint *from, __global uint *to,
                                 uint first, uint width, uint end, uint at, uint stop) {
    uint middle = min(first + width, end), one = max(first, sub_sat(at, end - middle));
    for (uint high = min(at, middle); one < high;) {
        uint tried = (one + high) / 2;
        if (precedes(keys, from[tried], from[middle + (at - tried) - 1]))
            one = tried + 1;
        else
            high = tried;
    }
    for (uint other = middle + (at - one); at < stop; at++) {
        if (other == end || (one < middle && precedes(keys, from[one], from[other])))
            to[at] = from[one++];
        else
            to[at] = from[other++];
    }
}

// Sorts the `len` numbers in `*numbers`. It and `*spare`, which is as long, may change places.
FLATCL_INLINE void crew_sort(Crew crew, Keys keys, __global uint **numbers, __global uint **spare,
                             uint len) {
    uint2 mine = lane_range(crew, items_in_lane(crew, len), len);
    __global uint *from = *numbers, *to = *spare;
    uint width = len > 2 * COUNTED_RUN ? COUNTED_RUN : 2 * COUNTED_RUN;
    for (uint i = mine.x; i < mine.y; i++) {
        uint first = i & ~(width - 1), place = first, own = from[i];
        for (uint other = first; other < min(first + width, len); other++)
            place += precedes(keys, from[other], own);
        to[place] = own;
    }
    crew_sync(crew);
    for (; width < len; width *= 2) {
        __global uint *merged = to;
        to = from;
        from = merged;
        for (uint at = mine.x, end; at < mine.y; at = end) {
            uint first = at & ~(2 * width - 1);
            end = min(first + 2 * width, len);
            merge_stretch(keys, from, to, first, width, end, at, min(end, mine.y));
        }
        crew_sync(crew);
    }
    *numbers = to;
    *spare = from;
}
