// Makes a layer of the centroids of another's rows.

#include "flatcl/make/arrays.cl"
#include "flatcl/measure/centroid.cl"
#include "flatcl/steps.cl"

FLATCL_INLINE bool has_parts(Arrays in, uint row) {
    return in.part_starts[row + 1] > in.part_starts[row];
}

// Writes a row that has `point` as its place among those that are not empty.
FLATCL_INLINE void write_centre(Arrays in, Arrays out, uint row, uint point, real2 centre) {
    out.kinds[row] = in.kinds[row] == GeoKind_tag_Null ? GeoKind_tag_Null : GeoKind_tag_Point;
    end_list(out.part_starts, row, point + has_parts(in, row));
    if (!has_parts(in, row)) return;
    out.dimensions[point] = GeoDimension_tag_Point;
    end_list(out.ring_starts, point, point + 1);
    end_list(out.vertex_starts, point, point + 1);
    out.coords[point] = centre;
}

__kernel void count_centres(ARRAYS_PARAMETERS(in), __global uint *restrict counts) {
    Arrays in = ARRAYS(in);
    if (get_global_id(0) < in.rows) counts[get_global_id(0)] = has_parts(in, get_global_id(0));
}

// `starts` is the scan of those counts.
__kernel void write_centres(ARRAYS_PARAMETERS(in), ARRAYS_PARAMETERS(out),
                            __global const real2 *restrict centres,
                            __global const uint *restrict starts) {
    Arrays in = ARRAYS(in);
    uint row = get_global_id(0);
    if (row < in.rows) write_centre(in, ARRAYS(out), row, starts[row], centres[row]);
}

// From the results of `area_centroid`, with a point for every row. Real layers have a few small
// polygons with no area, which are measured here. Any other row that has no result sets `fails`.
__kernel void write_area_centres(ARRAYS_PARAMETERS(in), ARRAYS_PARAMETERS(out),
                                 __global const real2 *restrict centres, ShapeBatch restrict batch,
                                 __global uint *restrict fails) {
    Arrays in = ARRAYS(in);
    uint row = get_global_id(0);
    if (row >= in.rows) return;
    real2 centre = centres[row];
    if (!coord_is_finite(centre)) {
        flatcl_state state = flatcl_begin(0);
        Geometry g = geometry_of_shape(SHAPES(at)(SHAPE(rows)(batch, &state), row));
        bool is_measured = is_only(&g, DIMENSION_AREA) && vertex_count(&g) <= BLOCK_VERTICES;
        centroid_sum sum = is_measured ? centroid_sum_of(&g) : 0;
        if (!is_measured || !centroid_is_finite(sum)) atomic_or(fails, 1);
        centre = centroid_from(sum);
    }
    write_centre(in, ARRAYS(out), row, row, centre);
}
