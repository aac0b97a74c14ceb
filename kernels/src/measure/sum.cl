// Takes the measure of `rings.cl` that MEASURE names, for each row of a layer.
//
// One row may have 5 vertices and the next 190,000. A small row is one work-item's, and a large one
// is cut into blocks, whose sums are then merged. The cuts depend on the row alone, so its result
// does not change with the rows around it.

#include "flatcl/make/arrays.cl"
#include "flatcl/measure/area.cl"
#include "flatcl/measure/centroid.cl"
#if GEO_GEODESIC
#include "flatcl/geodesic/measures.cl"
#endif

// There is a slot at every so many of the layer's vertices, so a large row has one for each block.
#define SLOT_VERTICES (BLOCK_VERTICES / 2)
#define NONE 0xffffffffu

typedef MEASURE(sum) Sum;

// A run of a large row's vertices.
typedef struct {
    // The sum of what it has of its first ring, and that ring's part and number if it ends here.
    Sum head;
    uint2 ended;
    // What the later rings that end here add to the row, and the sum of one that goes on.
    Sum wholes;
    Sum tail;
} Span;

// Each slot has its row if that is large, and the three sums and the `ended` of a span.
#define SUM_PARAMETERS                                                                             \
    ARRAYS_PARAMETERS(in), __global uint *restrict slot_rows, __global uint2 *restrict ended,      \
        __global Sum *restrict block_sums, __global MEASURE(result) *restrict results,             \
        flatcl_faults faults

FLATCL_INLINE uint slots_before(uint vertex) {
    return (vertex + SLOT_VERTICES - 1) / SLOT_VERTICES;
}

FLATCL_INLINE MeasuredRing ring_in_part(Arrays in, uint part, uint ring) {
    MeasuredRing measured = {in.coords, in.vertex_starts[ring], in.vertex_starts[ring + 1],
                             dimension_at(in, part), ring > in.ring_starts[part]};
    return measured;
}

// Why a row's sum is not finite, or NONE if that is no fault.
FLATCL_INLINE uint fault_of_row(Arrays in, uint row) {
    for (uint i = first_vertex_of_row(in, row); i < first_vertex_of_row(in, row + 1); i++) {
#if GEO_GEODESIC
        if (!is_on_globe(in.coords[i])) return off_globe_fault(in.coords[i]);
#endif
        if (!coord_is_finite(in.coords[i])) return GEO_NOT_FINITE;
    }
    // An area may be infinite, but a point may not.
    return vec_step(MEASURE(result)) > 1 ? GEO_OVERFLOW : NONE;
}

FLATCL_INLINE MEASURE(result) result_of_row(Arrays in, uint row, Sum total, flatcl_faults faults) {
    uint fault = MEASURE(is_finite)(total) ? NONE : fault_of_row(in, row);
    flatcl_state state = flatcl_begin(faults);
    if (fault != NONE) flatcl_fail_at(&state, fault, row);
    return in.kinds[row] == GeoKind_tag_Null ? (MEASURE(result))REAL_NAN : MEASURE(from)(total);
}

__kernel void measure_small_rows(SUM_PARAMETERS) {
    Arrays in = ARRAYS(in);
    uint row = get_global_id(0);
    if (row >= in.rows) return;
    uint part = in.part_starts[row], ring = in.ring_starts[part];
    uint ring_end = first_ring_of_row(in, row + 1);
    uint first = in.vertex_starts[ring], end = in.vertex_starts[ring_end];
    bool is_large = end - first > BLOCK_VERTICES;
    for (uint slot = slots_before(first); slot < slots_before(end); slot++)
        slot_rows[slot] = is_large ? row : NONE;
    if (is_large) return;
    Sum total = 0;
    for (; ring < ring_end; ring++) {
        part += ring == in.ring_starts[part + 1];
        MeasuredRing whole = ring_in_part(in, part, ring);
        total += MEASURE(of_ring)(whole, MEASURE(of_edges)(whole, whole.start, whole.end - 1));
    }
    results[row] = result_of_row(in, row, total, faults);
}

// While a span is being summed, the ring that is still open is its tail, even if it is the first.
FLATCL_INLINE void end_ring(Span *span, Arrays in, uint2 ring) {
    if (span->ended.x == NONE) {
        span->head = span->tail;
        span->ended = ring;
    } else {
        span->wholes += MEASURE(of_ring)(ring_in_part(in, ring.x, ring.y), span->tail);
    }
    span->tail = 0;
}

FLATCL_INLINE void store_span(Span span, uint slot, __global uint2 *ended, __global Sum *sums) {
    ended[slot] = span.ended;
    sums[3 * slot] = span.ended.x == NONE ? span.tail : span.head;
    sums[3 * slot + 1] = span.wholes;
    sums[3 * slot + 2] = span.tail;
}

__kernel void measure_blocks(SUM_PARAMETERS) {
    Arrays in = ARRAYS(in);
    uint slot = get_global_id(0);
    if (slot >= slots_before(in.vertices) || slot_rows[slot] == NONE) return;
    uint row = slot_rows[slot], first = first_vertex_of_row(in, row);
    first += (slot - slots_before(first)) * BLOCK_VERTICES;
    uint end = min(first + BLOCK_VERTICES, first_vertex_of_row(in, row + 1));
    if (first >= end) return;
    uint ring = list_between(in.vertex_starts, first_ring_of_row(in, row),
                             first_ring_of_row(in, row + 1), first);
    uint part = list_between(in.ring_starts, in.part_starts[row], in.part_starts[row + 1], ring);
    Span span = {(Sum)0, (uint2)NONE, (Sum)0, (Sum)0};
    for (uint vertex = first; vertex < end; ring++) {
        part += ring == in.ring_starts[part + 1];
        MeasuredRing met = ring_in_part(in, part, ring);
        span.tail = MEASURE(of_edges)(met, vertex, min(end, met.end - 1));
        if (met.end <= end) end_ring(&span, in, (uint2)(part, ring));
        vertex = met.end;
    }
    store_span(span, slot, ended, block_sums);
}

// The first slot of each `run` of blocks merges it, from the spans of every `stride` blocks. Both
// are powers of two.
__kernel void merge_blocks(SUM_PARAMETERS, uint stride, uint run) {
    Arrays in = ARRAYS(in);
    uint slot = get_global_id(0);
    if (slot >= slots_before(in.vertices) || slot_rows[slot] == NONE) return;
    uint row = slot_rows[slot], first = first_vertex_of_row(in, row);
    uint block = slot - slots_before(first);
    uint blocks = (first_vertex_of_row(in, row + 1) - first - 1) / BLOCK_VERTICES + 1;
    if (block >= blocks || block & (run - 1) || blocks <= stride) return;
    uint count = min(blocks - block, run);
    Span span = {(Sum)0, (uint2)NONE, (Sum)0, (Sum)0};
    for (uint next = slot; next < slot + count; next += stride) {
        uint2 ring = ended[next];
        Sum wholes = block_sums[3 * next + 1], tail = block_sums[3 * next + 2];
        span.tail += block_sums[3 * next];
        if (ring.x == NONE) continue;
        end_ring(&span, in, ring);
        span.wholes += wholes;
        span.tail = tail;
    }
    if (count < blocks) {
        store_span(span, slot, ended, block_sums);
        return;
    }
    Sum total = MEASURE(of_ring)(ring_in_part(in, span.ended.x, span.ended.y), span.head);
    results[row] = result_of_row(in, row, total + span.wholes, faults);
}
