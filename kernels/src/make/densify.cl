// Cuts edges into equal steps. Work-items count by the vertices that there are, and write by those
// that there will be, since one edge may become millions.

#include "flatcl/make/ground.cl"
#include "flatcl/make/grow.cl"

// On the ellipsoid, what it would be if units were everywhere as long as they get on it. No step
// of it is then longer than its share.
FLATCL_INLINE real edge_length(real2 a, real2 b, uint scale) {
    real2 step = b - a;
    if (scale != SCALE_PLANAR) {
        real2 at_a = metres_per_unit(scale, a.y), at_b = metres_per_unit(scale, b.y);
        step *= max(max(at_a, at_b), (a.y < 0) == (b.y < 0) ? at_a : metres_per_unit(scale, 0));
    }
    return sqrt(step.x * step.x + step.y * step.y);
}

FLATCL_INLINE bool is_one_point(Arrays in, RingAt ring) {
    for (uint vertex = ring.first + 1; vertex < ring.end; vertex++)
        if (!same_point(in.coords[vertex], in.coords[ring.first])) return false;
    return true;
}

// For each vertex, the steps of its edge. A repeated vertex goes, unless its ring has no other.
__kernel void count_steps(ARRAYS_PARAMETERS(in), real longest, uint scale,
                          __global uint *restrict counts, flatcl_faults faults) {
    Arrays in = ARRAYS(in);
    uint2 run = my_run(in);
    if (run.x >= run.y) return;
    RingAt ring = ring_at(in, run.x);
    for (uint vertex = run.x; vertex < run.y; vertex++) {
        follow_rings(in, &ring, vertex);
        check_measurable(faults, in, vertex);
        uint steps = 1;
        if (vertex + 1 < ring.end) {
            real2 a = in.coords[vertex], b = in.coords[vertex + 1];
            real length = edge_length(a, b, scale);
            if (same_point(a, b))
                steps = vertex == ring.first && is_one_point(in, ring) ? ring.end - vertex - 1 : 0;
            else if (length > longest)
                steps = max(convert_uint_sat(ceil(length / longest)), 1u);
        }
        counts[vertex] = steps;
    }
}

__kernel void write_steps(ARRAYS_PARAMETERS(in), __global const uint *restrict starts,
                          ARRAYS_PARAMETERS(out)) {
    Arrays in = ARRAYS(in), out = ARRAYS(out);
    write_grown_rings(in, starts, out);
    uint row = get_global_id(0);
    if (row < in.rows)
        out.kinds[row] =
            kind_with_parts(in.kinds[row], in.part_starts[row + 1] - in.part_starts[row]);
    uint2 run = my_run(out);
    for (uint to = run.x, vertex = 0; to < run.y;) {
        bool is_near = to > run.x && starts[vertex + 1] > to;
        if (!is_near) vertex = list_between(starts, vertex, in.vertices, to);
        uint start = starts[vertex], steps = starts[vertex + 1] - start;
        real2 a = in.coords[vertex], b = in.coords[vertex + (steps > 1)];
        // Neighbours run along the edge that they share in opposite ways, and get the same
        // vertices.
        bool is_reversed = b.x < a.x || (b.x == a.x && b.y < a.y);
        real2 from = is_reversed ? b : a, span = is_reversed ? a - b : b - a;
        if (to == start) out.coords[to++] = a;
        for (; to < min(run.y, start + steps); to++) {
            uint step = is_reversed ? start + steps - to : to - start;
            out.coords[to] = from + span * (real)step / (real)steps;
        }
        vertex++;
    }
}
