// Clips to a rectangle, the window.
//
// Bounds tell the parts that are dropped or copied whole. The rings of the rest are cut into pieces
// (`ends.cl`), whose ends are paired (`mates.cl`), which leads round the new rings (`trace.cl`).
// Those are put in order (`place.cl`), and then any work-item can copy any vertex.

#include "flatcl/make/clip/ends.cl"
#include "flatcl/make/clip/place.cl"
#include "flatcl/topology/survey.cl"

// A part that lies within `whole` is copied. `run_starts` gets two runs of counts for a scan: of
// runs, and of parts that are cut and have many rings.
__kernel void sort_parts(CLIP_PARAMETERS, LAYER_PARAMETERS(layer), real4 whole) {
    Clip clip = CLIP;
    Arrays in = clip.in;
    uint part = get_global_id(0);
    if (part >= in.parts) return;
    flatcl_state state = flatcl_begin(0);
    Geometry g = geometry_of_layer(LAYER(layer, &state));
    uint first = first_vertex_of_part(in, part), end = first_vertex_of_part(in, part + 1);
    uint rings = in.ring_starts[part + 1] - in.ring_starts[part];
    real4 box = range_bounds(&g, first, end);
    bool is_inside = box_covers(whole, box), is_cut = !is_inside && boxes_meet(window, box);
    fates[part] = is_inside ? FATE_INSIDE : is_cut ? FATE_CUT : FATE_OUTSIDE;
    set_counts(&clip, part, is_inside ? (uint3)(1u, rings, end - first) : (uint3)0);
    run_starts[part] = is_cut ? (end - first - 1) / in.run + 1 : 0;
    run_starts[in.parts + 1 + part] = is_cut && rings > FEW_RINGS;
}

// Where a step's first vertex goes, or null if it is left out.
FLATCL_INLINE __global real2 *step_target(const Clip *clip, Arrays out, uint step) {
    __global const Step *own = clip->steps + step, *ring = clip->steps + own->ring;
    return own->vertices && ring->ring_vertices ? out.coords + ring->target + own->offset : 0;
}

// Copies what this work-item's run has of the parts that are copied whole.
FLATCL_INLINE void copy_wholes(const Clip *clip, Arrays out) {
    Arrays in = clip->in;
    uint2 run = my_run(in);
    if (run.x >= run.y) return;
    RingAt ring = ring_at(in, run.x);
    for (uint vertex = run.x, stop; vertex < run.y; vertex = stop) {
        follow_rings(in, &ring, vertex);
        stop = min(ring.end, run.y);
        if (clip->fates[ring.part] != FATE_INSIDE) continue;
        uint shift = counts_of(clip, ring.part).z - first_vertex_of_part(in, ring.part);
        for (uint i = vertex; i < stop; i++) out.coords[i + shift] = in.coords[i];
    }
}

// Copies what this work-item's run of a part that is cut has of its pieces. There are `len` ends.
FLATCL_INLINE void copy_pieces(const Clip *clip, Arrays out, uint len) {
    Arrays in = clip->in;
    uint2 run;
    uint part;
    if (!my_cut_run(clip, &run, &part)) return;
    uint step = clip->end_starts[get_global_id(0)] & ~1u;
    for (; step < len && clip->ends[step].vertex < run.y; step += 2) {
        __global real2 *to = step_target(clip, out, step);
        uint first = clip->ends[step].vertex, end = clip->ends[step + 1].vertex;
        bool is_forward = clip->steps[step].from == step;
        for (uint i = max(first, run.x); to && i < min(end, run.y); i++)
            to[is_forward ? i + 1 - first : end - i] = in.coords[i];
    }
}

// Each work-item takes a run of each kind, one of the `len` steps, a ring, a part and a row.
__kernel void write_clipped(CLIP_PARAMETERS, uint len, uint keeps_multi, ARRAYS_PARAMETERS(out)) {
    Clip clip = CLIP;
    Arrays in = clip.in, out = ARRAYS(out);
    uint item = get_global_id(0);
    copy_wholes(&clip, out);
    copy_pieces(&clip, out, len);
    __global real2 *to = item < len ? step_target(&clip, out, item) : 0;
    if (to) {
        real2 points[6] = {ends[steps[item].from].at};
        uint vertices = item % 2 ? points_along_sides(&clip, steps[item].from, points) : 1;
        for (uint i = 0; i < vertices; i++) to[i] = points[i];
    }
    uint part = item < in.rings ? part_with_ring(in, item) : 0;
    if (item < in.rings && fates[part] == FATE_INSIDE) {
        uint3 before = counts_of(&clip, part);
        end_list(out.vertex_starts, before.y + item - in.ring_starts[part],
                 before.z + in.vertex_starts[item + 1] - first_vertex_of_part(in, part));
    }
    if (item < in.parts && fates[item] == FATE_INSIDE) {
        out.dimensions[counts[item]] = new_tag(&clip, item, counts[item]);
        end_list(out.ring_starts, counts[item], counts_of(&clip, item + 1).y);
    }
    if (item < in.rows) {
        uint end = counts[in.part_starts[item + 1]];
        uint kind = in.kinds[item], parts = end - counts[in.part_starts[item]];
        out.kinds[item] =
            keeps_multi && kind >= GeoKind_tag_MultiPoint ? kind : kind_with_parts(kind, parts);
        end_list(out.part_starts, item, end);
    }
}
