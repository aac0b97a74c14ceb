// Joins points to the polygons of a grid: count each point's matches, scan, and write the pairs.
// Most points have at most one match, which the count keeps, so they are located only once.

#include "flatcl/grid/level.cl"
#include "flatcl/grid/locate.cl"

typedef GEO_TYPED(Point, _batch) PointBatch;
typedef GEO_TYPED(Vec_Point, ) Points;
#define POINTS(accessor) GEO_TYPED(Vec_Point, _##accessor)

// Counts the polygons in which p lies at one of `locations`, and gives the last. With `pairs`, also
// writes each as the right of a pair, in ascending order.
FLATCL_INLINE uint match(__global const uint *index, real4 frame, Coords coords, uint locations,
                         real2 p, uint *last, __global uint2 *pairs, uint left) {
    uint cell = cell_of(index, frame, p), count = 0;
    *last = cell & ~CELL_KIND;
    if (cell < CELL_LEAF) return cell >> 30 & locations;
    __global const uint *leaf = index + (cell & ~CELL_KIND);
    for (uint i = 0; i < leaf[0]; i++) {
        uint3 entry = vload3(i, leaf + 1);
        if (!(locate_in_entry(leaf, entry, coords, p) & locations)) continue;
        *last = entry.x & ~PARITY;
        if (pairs) pairs[count] = (uint2)(left, *last);
        count++;
    }
    return count;
}

__kernel void join_count(PointBatch restrict batch, ShapeBatch restrict polygons,
                         __global const uint *restrict index, real4 frame, uint locations,
                         __global uint *restrict counts, __global uint *restrict lasts,
                         flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Points points = GEO_TYPED(Point, _rows)(batch, &state);
    if (state.row >= POINTS(len)(points)) return;
    real2 p = POINTS(at)(points, state.row);
    uint count = 0, last = 0;
    if (coord_is_finite(p))
        count = match(index, frame, column_of(polygons, &state).coords, locations, p, &last, 0, 0);
    else if (!real_is_nan(p.x) || !real_is_nan(p.y))
        flatcl_fail_at(&state, GEO_NOT_FINITE, state.row);
    counts[state.row] = count;
    lasts[state.row] = last;
}

// The batch's first point is row `first_row` of the whole input.
__kernel void join_write(PointBatch restrict batch, ShapeBatch restrict polygons,
                         __global const uint *restrict index, real4 frame, uint locations,
                         __global const uint *restrict starts, __global const uint *restrict lasts,
                         flatcl_faults faults, uint first_row, __global uint2 *restrict pairs) {
    flatcl_state state = flatcl_begin(faults);
    Points points = GEO_TYPED(Point, _rows)(batch, &state);
    if (state.row >= POINTS(len)(points)) return;
    uint start = starts[state.row], count = starts[state.row + 1] - start;
    uint left = first_row + state.row, last;
    if (count == 1)
        pairs[start] = (uint2)(left, lasts[state.row]);
    else if (count > 1)
        match(index, frame, column_of(polygons, &state).coords, locations,
              POINTS(at)(points, state.row), &last, pairs + start, left);
}

// Writes each row as a bare point, from byte `start` of `memory`, or fails if it is something more.
__kernel void bare_points(ShapeBatch restrict batch, __global uchar *restrict memory, uint start,
                          flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Column all = column_of(batch, &state);
    if (state.row >= SHAPES(len)(all.shapes)) return;
    Shape shape = SHAPES(at)(all.shapes, state.row);
    Parts parts = SHAPE(parts)(shape);
    real2 p = (real2)(REAL_NAN, REAL_NAN);
    if (GeoKind_is_Point(SHAPE(kind)(shape)) && PARTS(len)(parts) == 1)
        p = COORDS(at)(all.coords, PARTS(start)(parts));
    else if (PARTS(len)(parts) > 0)
        flatcl_fail_at(&state, GEO_NOT_SINGLE_POINTS, state.row);
    ((__global real2 *)(memory + start))[state.row] = p;
}
