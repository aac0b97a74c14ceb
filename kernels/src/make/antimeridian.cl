// Readies a layer to be split by a clip to the map.
//
// An edge that crosses the antimeridian is replaced by a detour: it leaves the map on one side,
// passes beyond a pole, and comes back on the other. On the map nothing else changes, so the clip
// does the rest. A ring that goes round a pole has an odd number of detours, and so takes that pole
// in.

#include "flatcl/geodesic/degrees.cl"
#include "flatcl/geometry.cl"
#include "flatcl/make/grow.cl"
#include "flatcl/steps.cl"

#define DETOUR_VERTICES 4
#define OFF_MAP 1000

// What a ring has.
#define HAS_CROSSING 1u

// Where a ring is cut, less counts as round-off, since what stays past 180 degrees is lost.
#define CUT_SLACK (GEO_DOUBLE ? 1e-6f : DEGREES_SLACK)

FLATCL_INLINE real2 on_map(real2 p, real slack) {
    if (fabs(p.x) - 180 > slack)
        p.x = fabs(p.x) < 540 ? p.x - copysign((real)360, p.x) : remainder(p.x, (real)360);
    return p;
}

// Whether an edge spans over half the map, only because one of its ends is moved onto it.
FLATCL_INLINE bool is_torn(real2 a, real2 b, real slack) {
    return fabs(b.x - a.x) <= 180 && fabs(on_map(b, slack).x - on_map(a, slack).x) > 180;
}

// `flags` are zeros: a word for each ring, and then one that says whether anything is to be done.
__kernel void find_crossings(ARRAYS_PARAMETERS(in), __global uint *restrict flags,
                             flatcl_faults faults) {
    Arrays in = ARRAYS(in);
    uint2 run = my_run(in);
    for (uint vertex = run.x; vertex < run.y; vertex++) {
        real2 p = in.coords[vertex];
        if (!is_on_globe(p)) fail_at_vertex(faults, off_globe_fault(p), in, vertex);
        if (!is_longitude(p.x)) atomic_or(&flags[in.rings], 1);
        real2 before = in.coords[sub_sat(vertex, 1u)];
        if (!is_ambiguous(on_map(before, DEGREES_SLACK), on_map(p, DEGREES_SLACK)) &&
            (!is_torn(before, p, DEGREES_SLACK) || is_along_pole(before, p)))
            continue;
        uint ring = ring_with_vertex(in, vertex);
        if (in.vertex_starts[ring] == vertex) continue;
        atomic_or(&flags[ring], HAS_CROSSING);
        atomic_or(&flags[in.rings], 1);
    }
}

FLATCL_INLINE real slack_of(Arrays in, __global const uint *flags, RingAt ring) {
    return flags[ring.number] | flags[in.ring_starts[ring.part]] ? CUT_SLACK : DEGREES_SLACK;
}

// An edge from -180 to 180 spans the map, unless its ring crosses elsewhere too.
FLATCL_INLINE bool crosses(real2 a, real2 b, uint flags, real slack) {
    if (is_along_pole(a, b)) return false;
    return flags & HAS_CROSSING ? fabs(on_map(b, slack).x - on_map(a, slack).x) > 180
                                : is_torn(a, b, slack);
}

__kernel void count_detours(ARRAYS_PARAMETERS(in), __global const uint *restrict flags,
                            __global uint *restrict counts) {
    Arrays in = ARRAYS(in);
    uint2 run = my_run(in);
    if (run.x >= run.y) return;
    RingAt ring = ring_at(in, run.x);
    for (uint vertex = run.x; vertex < run.y; vertex++) {
        follow_rings(in, &ring, vertex);
        real2 a = in.coords[vertex], b = in.coords[min(vertex + 1, ring.end - 1)];
        bool has_detour = crosses(a, b, flags[ring.number], slack_of(in, flags, ring));
        counts[vertex] = 1 + DETOUR_VERTICES * has_detour;
    }
}

// A part's rings all pass the pole that is nearer to it, so that a band around a pole stays a band.
FLATCL_INLINE real detour_latitude(Arrays in, Layer layer, uint part) {
    Geometry g = geometry_of_layer(layer);
    real4 box =
        range_bounds(&g, first_vertex_of_part(in, part), first_vertex_of_part(in, part + 1));
    return box.y + box.w < 0 ? -OFF_MAP : OFF_MAP;
}

__kernel void write_detours(ARRAYS_PARAMETERS(in), LAYER_PARAMETERS(layer),
                            __global const uint *restrict flags,
                            __global const uint *restrict starts, ARRAYS_PARAMETERS(out)) {
    Arrays in = ARRAYS(in), out = ARRAYS(out);
    flatcl_state state = flatcl_begin(0);
    write_grown_rings(in, starts, out);
    uint2 run = my_run(in);
    if (run.x >= run.y) return;
    RingAt ring = ring_at(in, run.x);
    for (uint vertex = run.x; vertex < run.y; vertex++) {
        follow_rings(in, &ring, vertex);
        __global real2 *to = out.coords + starts[vertex];
        real slack = slack_of(in, flags, ring);
        real2 a = to[0] = on_map(in.coords[vertex], slack);
        if (starts[vertex + 1] - starts[vertex] == 1) continue;
        real2 b = on_map(in.coords[vertex + 1], slack);
        real way = b.x < a.x ? 1 : -1, y = detour_latitude(in, LAYER(layer, &state), ring.part);
        to[1] = (real2)(b.x + 360 * way, b.y);
        to[2] = (real2)(OFF_MAP * way, y);
        to[3] = (real2)(-OFF_MAP * way, y);
        to[4] = (real2)(a.x - 360 * way, a.y);
    }
}
