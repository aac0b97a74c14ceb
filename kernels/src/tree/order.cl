// Copies a layer with each row's parts, and each polygon's holes, in their order along a curve.

#include "flatcl/make/runs.cl"
#include "flatcl/tree/curve.cl"
#include "flatcl/tree/sort.cl"

__kernel void part_keys(ARRAYS_PARAMETERS(in), __global const real4 *restrict bounds,
                        __global uint4 *restrict parts) {
    Arrays in = ARRAYS(in);
    uint part = get_global_id(0);
    if (part >= in.parts) return;
    uint row = list_between(in.part_starts, 0, in.rows, part);
    parts[part] =
        (uint4)(row, along_curve(bounds[row], in.coords[first_vertex_of_part(in, part)]), part);
}

// The length of each part that `entries` name, or of each ring.
__kernel void sorted_lengths(ARRAYS_PARAMETERS(in), uint of_rings,
                             __global const uint4 *restrict entries,
                             __global uint *restrict lengths) {
    Arrays in = ARRAYS(in);
    uint place = get_global_id(0);
    if (place >= (of_rings ? in.rings : in.parts)) return;
    __global const uint *starts = (of_rings ? in.vertex_starts : in.ring_starts) + entries[place].w;
    lengths[place] = starts[1] - starts[0];
}

// A shell has the least key, and so stays first.
__kernel void ring_keys(ARRAYS_PARAMETERS(in), __global const real4 *restrict bounds,
                        __global const uint4 *restrict parts,
                        __global const uint *restrict ring_starts, __global uint4 *restrict rings) {
    Arrays in = ARRAYS(in);
    uint place = get_global_id(0);
    if (place >= in.rings) return;
    uint part = list_holding(ring_starts, in.parts, place), number = place - ring_starts[part];
    uint ring = in.ring_starts[parts[part].w] + number;
    uint2 key = (uint2)0u;
    if (number) key = along_curve(bounds[parts[part].x], in.coords[in.vertex_starts[ring]]);
    rings[place] = (uint4)(part, key, ring);
}

// Each work-item copies a row, a part, a ring and a run of vertices. Each part of a collection
// becomes a member of its own.
__kernel void copy_in_order(ARRAYS_PARAMETERS(in), __global const uint4 *restrict parts,
                            __global const uint *restrict ring_starts,
                            __global const uint4 *restrict rings,
                            __global const uint *restrict vertex_starts, ARRAYS_PARAMETERS(out)) {
    Arrays in = ARRAYS(in), out = ARRAYS(out);
    uint item = get_global_id(0);
    if (item < in.rows) {
        out.kinds[item] = in.kinds[item];
        end_list(out.part_starts, item, in.part_starts[item + 1]);
    }
    if (item < in.parts) {
        out.dimensions[item] = dimension_at(in, parts[item].w);
        end_list(out.ring_starts, item, ring_starts[item + 1]);
    }
    if (item < in.rings) end_list(out.vertex_starts, item, vertex_starts[item + 1]);
    uint2 run = my_run(in);
    if (run.x >= run.y) return;
    for (uint vertex = run.x, ring = list_holding(vertex_starts, in.rings, run.x); vertex < run.y;
         vertex++) {
        ring += vertex == vertex_starts[ring + 1];
        out.coords[vertex] =
            in.coords[in.vertex_starts[rings[ring].w] + vertex - vertex_starts[ring]];
    }
}
