// A merge sort in which each work-item finds its own part of the result, so that it needs no
// work-groups, and takes the same time on any keys.

// By x, then y, z and w.
FLATCL_INLINE bool comes_before(uint4 a, uint4 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z != b.z ? a.z < b.z : a.w < b.w;
}

// Merges each two sorted runs of `width` entries. A work-item writes `each` entries, which divides
// twice the width.
__kernel void merge_runs(uint len, uint width, uint each, __global const uint4 *restrict from,
                         __global uint4 *restrict to) {
    if (get_global_id(0) >= (len + each - 1) / each) return;
    uint place = get_global_id(0) * each, first = place & ~(2 * width - 1);
    uint middle = min(first + width, len), end = min(middle + width, len);
    // The entries that go before `place` end at `a` in the first run, and at `b` in the second.
    uint a = max(first, sub_sat(place + middle, end));
    for (uint high = min(place, middle); a < high;) {
        uint tried = a + (high - a) / 2;
        if (comes_before(from[place + middle - tried - 1], from[tried]))
            high = tried;
        else
            a = tried + 1;
    }
    uint b = place + middle - a;
    for (uint stop = min(place + each, end); place < stop; place++) {
        bool takes_b = (a == middle) |
                       ((b < end) & comes_before(from[min(b, end - 1)], from[min(a, end - 1)]));
        to[place] = from[takes_b ? b : a];
        a += !takes_b;
        b += takes_b;
    }
}
