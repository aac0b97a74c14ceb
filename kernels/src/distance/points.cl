// Distances between two columns of points, which need no trees, shares or separate checks.

#include "flatcl/distance/metric.cl"
#include "flatcl/make/arrays.cl"

// Reads the point that a layer has for a pair, and says whether it has one. Any other geometry, or
// a point that is at fault, is left to the general kernels.
FLATCL_INLINE bool point_of_pair(Arrays side, uint pair, real2 *p, flatcl_state *state) {
    uint row = side.rows == 1 ? 0 : pair, part = side.part_starts[row];
    uint parts = side.part_starts[row + 1] - part;
    if (!parts) return false;
    // The host has seen that each part is one vertex.
    *p = side.coords[part];
    bool is_sound = parts == 1 && coord_is_finite(*p);
#if GEO_GEODESIC
    is_sound = is_sound && is_longitude(p->x) && is_latitude(p->y);
#endif
    return flatcl_require(state, is_sound, GEO_NOT_SINGLE_POINTS);
}

// The results are those of `distance_pairs`.
__kernel void point_distances(ARRAYS_PARAMETERS(left), ARRAYS_PARAMETERS(right), uint pairs,
                              real bound, __global real *restrict distances,
                              __global uchar *restrict verdicts, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    if (state.row >= pairs) return;
    real2 a = 0, b = 0;
    bool has_left = point_of_pair(ARRAYS(left), state.row, &a, &state);
    bool has_both = point_of_pair(ARRAYS(right), state.row, &b, &state) && has_left;
    real distance = has_both ? point_distance(a, b, bound) : REAL_NAN;
    distances[state.row] = distance >= FAR ? INFINITY : distance;
    verdicts[state.row] = has_both && distance <= bound && distance < FAR;
}
