// Places along a Hilbert curve, as keys for `sort.cl`.

#include "flatcl/box.cl"

// Each of a key's two words has this many bits of each coordinate. Both together still tell apart
// the houses of a town, on a curve that covers the globe.
#define CURVE_BITS 12

// How far along a curve over the square around `extent` a point is, the high word first.
FLATCL_INLINE uint2 along_curve(real4 extent, real2 p) {
    // Halves cannot overflow.
    real2 size = extent.zw / 2 - extent.xy / 2;
    real2 at = (p / 2 - extent.xy / 2) / greater(greater(size.x, size.y), REAL_MIN);
    real last = (1 << 2 * CURVE_BITS) - 1;
    uint x = (uint)(int)(lesser(1, greater(0, at.x)) * last),
         y = (uint)(int)(lesser(1, greater(0, at.y)) * last);
    uint2 key = (uint2)0u;
    // How the curve is mirrored in the current quarter: in its diagonal, and through its centre.
    uint is_swapped = 0, is_flipped = 0;
#pragma unroll
    for (int bit = 2 * CURVE_BITS - 1; bit >= 0; bit--) {
        uint differ = (x ^ y) >> bit & 1;
        uint east = (x >> bit & 1) ^ is_flipped ^ (is_swapped & differ), is_low = 1 ^ east ^ differ;
        if (bit >= CURVE_BITS)
            key.x = key.x << 2 | east << 1 | differ;
        else
            key.y = key.y << 2 | east << 1 | differ;
        is_swapped ^= is_low;
        is_flipped ^= is_low & east;
    }
    return key;
}

// That of its centre. Empty boxes come last.
FLATCL_INLINE uint2 box_along_curve(real4 extent, real4 box) {
    return is_empty_box(box) ? (uint2)UINT_MAX : along_curve(extent, box.xy / 2 + box.zw / 2);
}
