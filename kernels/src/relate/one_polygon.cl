// Sets each of many points against one polygon, through its grid.

#include "flatcl/grid/locate.cl"

// `holds` has a bit for each location at which a point passes. An empty point is outside. Each
// part has one vertex.
__kernel void locate_rows(ShapeBatch restrict points, ShapeBatch restrict polygon,
                          __global const uint *restrict index, real4 frame, uint holds,
                          __global uchar *restrict verdicts, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Column all = column_of(points, &state);
    if (state.row >= SHAPES(len)(all.shapes)) return;
    Shape shape = SHAPES(at)(all.shapes, state.row);
    Parts parts = SHAPE(parts)(shape);
    uint location = EXTERIOR;
    if (PARTS(len)(parts)) {
        real2 p = COORDS(at)(all.coords, PARTS(start)(parts));
        if (GeoKind_is_Point(SHAPE(kind)(shape)) && coord_is_finite(p))
            location = locate_in_only_row(index, frame, column_of(polygon, &state).coords, p);
        else
            flatcl_fail_at(&state, GEO_NOT_SINGLE_POINTS, state.row);
    }
    verdicts[state.row] = !GeoKind_is_Null(SHAPE(kind)(shape)) && holds >> location & 1;
}
