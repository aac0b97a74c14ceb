// A layer of one point for each row of another that is not empty.

#include "flatcl/make/arrays.cl"
#include "flatcl/steps.cl"

FLATCL_INLINE bool has_parts(Arrays in, uint row) {
    return in.part_starts[row + 1] > in.part_starts[row];
}

__kernel void count_points(ARRAYS_PARAMETERS(in), __global uint *restrict counts) {
    Arrays in = ARRAYS(in);
    if (get_global_id(0) < in.rows) counts[get_global_id(0)] = has_parts(in, get_global_id(0));
}

// `starts` is the scan of those counts. But if `out` has a point for every row, it is a word that
// is set if one of them is not finite.
__kernel void write_points(ARRAYS_PARAMETERS(in), ARRAYS_PARAMETERS(out),
                           __global uint *restrict starts, __global const real2 *restrict points) {
    Arrays in = ARRAYS(in), out = ARRAYS(out);
    uint row = get_global_id(0);
    if (row >= in.rows) return;
    uint point = out.parts == in.rows ? row : starts[row];
    out.kinds[row] = in.kinds[row] == GeoKind_tag_Null ? GeoKind_tag_Null : GeoKind_tag_Point;
    end_list(out.part_starts, row, point + has_parts(in, row));
    if (out.parts == in.rows && !coord_is_finite(points[row])) atomic_or(starts, 1);
    if (!has_parts(in, row)) return;
    out.dimensions[point] = GeoDimension_tag_Point;
    end_list(out.ring_starts, point, point + 1);
    end_list(out.vertex_starts, point, point + 1);
    out.coords[point] = points[row];
}
