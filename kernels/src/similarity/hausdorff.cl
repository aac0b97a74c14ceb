// The discrete Hausdorff distance: the furthest that a vertex of either geometry is from the
// other's edges.

#include "flatcl/distance/between.cl"
#include "flatcl/pairing.cl"

// Distances are in the order of their bits, but atomics take only 32 of those. So shares pool the
// high words first, which is also a distance that their pair is known to reach.
FLATCL_INLINE __global uint *word_of(__global real *distance, bool is_high) {
#if GEO_DOUBLE && __ENDIAN_LITTLE__
    return (__global uint *)distance + is_high;
#else
    return (__global uint *)distance + !is_high;
#endif
}

// Makes `distance` known to the other shares, and gives the greater of it and what they know.
FLATCL_INLINE real pool_distance(__global real *pooled, real distance) {
    uint high = atomic_max(word_of(pooled, true), real_words(distance).x);
#if GEO_DOUBLE
    return greater(distance, as_double((ulong)high << 32));
#else
    return greater(distance, as_float(high));
#endif
}

__kernel void hausdorff_counts(PAIRING_PARAMETERS, uint share_vertices,
                               __global uint *restrict counts, __global real *restrict distances,
                               flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    if (state.row >= pair_count) return;
    Geometry a = LEFT_OF(&state, state.row), b = RIGHT_OF(&state, state.row);
    bool is_defined = vertex_count(&a) && vertex_count(&b);
    uint vertices = is_defined ? vertex_count(&a) + vertex_count(&b) : 0;
    counts[state.row] = max(vertices / share_vertices, 1u);
    distances[state.row] = is_defined ? 0 : REAL_NAN;
}

__kernel void hausdorff_shares(PAIRING_PARAMETERS, SHARES_PARAMETERS,
                               __global real *restrict of_shares, __global real *distances,
                               flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Share share;
    if (!MY_SHARE(&share)) return;
    Geometry from = LEFT_OF(&state, share.row), to = RIGHT_OF(&state, share.row);
    if (!vertex_count(&from) || !vertex_count(&to)) return;
    real furthest = share.count > 1 ? pool_distance(distances + share.row, 0) : 0;
    for (uint side = 0; side < 2; side++) {
        uint2 range = share_range(share, from.first, from.end);
        for (uint vertex = range.x; vertex < range.y; vertex++) {
            // Any edge that is no further than the furthest so far settles a vertex.
            real2 p = from.coords[vertex];
            real distance = distance_to_edges(&to, p, p, FAR, furthest);
            if (distance <= furthest) continue;
            furthest = distance == FAR ? INFINITY : distance;
            if (share.count > 1) furthest = pool_distance(distances + share.row, furthest);
        }
        Geometry other = from;
        from = to;
        to = other;
    }
    *(share.count > 1 ? of_shares + get_global_id(0) : distances + share.row) = furthest;
}

// For each share, with `f64` coordinates.
__kernel void hausdorff_low_words(SHARES_PARAMETERS, __global const real *restrict of_shares,
                                  __global real *distances) {
    Share share;
    if (!MY_SHARE(&share) || share.count == 1) return;
    uint2 words = real_words(of_shares[get_global_id(0)]);
    if (words.x == *word_of(distances + share.row, true))
        atomic_max(word_of(distances + share.row, false), words.y);
}
