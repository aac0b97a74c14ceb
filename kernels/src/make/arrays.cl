// A layer's columns as plain arrays, to read or, in a draft, to fill. See `draft.rs`.

#include "flatcl/box.cl"
#include "flatcl/lists.cl"
#include "flatcl/shape.cl"

typedef struct {
    uint rows, parts, rings, vertices;
    // Where each column starts, in units of 64 bytes.
    uint starts[6];
    uint run;
} ArrayTable;

typedef struct {
    uint rows, parts, rings, vertices;
    // For each row. An array of starts has one more item, which is the total.
    __global uchar *kinds;
    __global uint *part_starts;
    // For each part. Read its tag with `dimension_at`.
    __global uchar *dimensions;
    __global uint *ring_starts;
    // For each ring.
    __global uint *vertex_starts;
    __global real2 *coords;
    // The vertices in a run of `runs.cl`.
    uint run;
} Arrays;

#define ARRAYS_PARAMETERS(name) __global uchar *restrict name##_memory, ArrayTable name##_table
#define ARRAYS(name) arrays_of(name##_memory, name##_table)

FLATCL_INLINE Arrays arrays_of(__global uchar *memory, ArrayTable table) {
    Arrays all = {table.rows, table.parts, table.rings, table.vertices};
    all.kinds = memory + ((size_t)table.starts[0] << 6);
    all.part_starts = (__global uint *)(memory + ((size_t)table.starts[1] << 6));
    all.dimensions = memory + ((size_t)table.starts[2] << 6);
    all.ring_starts = (__global uint *)(memory + ((size_t)table.starts[3] << 6));
    all.vertex_starts = (__global uint *)(memory + ((size_t)table.starts[4] << 6));
    all.coords = (__global real2 *)(memory + ((size_t)table.starts[5] << 6));
    all.run = table.run;
    return all;
}

FLATCL_INLINE uint dimension_at(Arrays all, uint part) {
    return dimension_of_tag(all.dimensions[part]);
}

// Whether a part is in the same member of a collection as the one before.
FLATCL_INLINE bool is_further(Arrays all, uint part) {
    return all.dimensions[part] != dimension_at(all, part);
}

FLATCL_INLINE uint ring_with_vertex(Arrays all, uint vertex) {
    return list_holding(all.vertex_starts, all.rings, vertex);
}

FLATCL_INLINE uint part_with_ring(Arrays all, uint ring) {
    return list_holding(all.ring_starts, all.parts, ring);
}

FLATCL_INLINE uint row_with_ring(Arrays all, uint ring) {
    return list_between(all.part_starts, 0, all.rows, part_with_ring(all, ring));
}

// Fails the call with `code`, and names the row that has `vertex`.
FLATCL_INLINE void fail_at_vertex(flatcl_faults faults, uint code, Arrays all, uint vertex) {
    flatcl_state state = flatcl_begin(faults);
    flatcl_fail_at(&state, code, row_with_ring(all, ring_with_vertex(all, vertex)));
}

FLATCL_INLINE uint first_ring_of_row(Arrays all, uint row) {
    return all.ring_starts[all.part_starts[row]];
}

FLATCL_INLINE uint first_vertex_of_part(Arrays all, uint part) {
    return all.vertex_starts[all.ring_starts[part]];
}

FLATCL_INLINE uint first_vertex_of_row(Arrays all, uint row) {
    return all.vertex_starts[first_ring_of_row(all, row)];
}

// Writes where list `number` ends, and for the first list where it starts.
FLATCL_INLINE void end_list(__global uint *starts, uint number, uint end) {
    if (number == 0) starts[0] = 0;
    starts[number + 1] = end;
}

// As in GEOS, a row of one type is a multi-geometry just when it has several parts.
FLATCL_INLINE uint kind_with_parts(uint kind, uint parts) {
    if (!parts || kind == GeoKind_tag_Collection) return kind;
    uint dimension = (kind - GeoKind_tag_Point) % 3;
    return (parts == 1 ? GeoKind_tag_Point : GeoKind_tag_MultiPoint) + dimension;
}
