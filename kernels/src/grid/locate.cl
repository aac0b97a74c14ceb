// Locates a point in the polygons of a grid, by the even-odd rule.

#include "flatcl/grid/cell.cl"
#include "flatcl/ray.cl"
#include "flatcl/shape.cl"

// The undivided cell that holds a finite point.
FLATCL_INLINE uint cell_of(__global const uint *index, real4 frame, real2 p) {
    real2 position = grid_position(frame, p);
    if (position.x < -GRID_MARGIN || position.x > GRID_MAX + GRID_MARGIN ||
        position.y < -GRID_MARGIN || position.y > GRID_MAX + GRID_MARGIN)
        return CELL_OUTSIDE;
    uint2 rest = grid_point(frame, p) << (32 - GRID_BITS);
    uint cell = CELL_DIVIDED;
    for (__global const uint *level = index; cell >= CELL_DIVIDED; level += 2) {
        uint bits = level[1], line = ((cell & ~CELL_KIND) << bits) + (rest.y >> (32 - bits));
        cell = index[level[0] + (line << bits) + (rest.x >> (32 - bits))];
        rest <<= bits;
    }
    return cell;
}

// Where a point of a leaf's cell lies in the polygon of one of the leaf's entries.
FLATCL_INLINE uint locate_in_entry(__global const uint *leaf, uint3 entry, Coords coords, real2 p) {
    rank y = rank_of(p.y);
    uint is_inside = entry.x >= PARITY;
    for (uint i = entry.y; i < entry.y + entry.z; i++) {
        uint edge = leaf[i];
        real2 a = COORDS(at)(coords, edge & EDGE_VERTEX);
        real2 b = COORDS(at)(coords, (edge & EDGE_VERTEX) + 1);
        uint met = ray_meets(a, b, p);
        if (met == BOUNDARY) return BOUNDARY;
        is_inside ^= met ^ ((rank_of(a.y) > y) & edge >> 30) ^ ((rank_of(b.y) > y) & edge >> 31);
    }
    return is_inside ? INTERIOR : EXTERIOR;
}

// Where a finite point lies in the polygon of a grid that has only one.
FLATCL_INLINE uint locate_in_only_row(__global const uint *index, real4 frame, Coords coords,
                                      real2 p) {
    uint cell = cell_of(index, frame, p);
    if (cell < CELL_LEAF) return cell >> 30;
    __global const uint *leaf = index + (cell & ~CELL_KIND);
    return leaf[0] ? locate_in_entry(leaf, vload3(0, leaf + 1), coords, p) : EXTERIOR;
}
