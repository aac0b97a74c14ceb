// Finds the shell of each new hole, and gives each new ring its place in the result. The counts
// have been scanned.

#include "flatcl/make/clip/trace.cl"

// Whether an odd number of a step's edges pass west of a point, as `passes_west` takes it.
FLATCL_INLINE bool step_passes_west(const Clip *clip, const Geometry *g, uint step, real2 p,
                                    real2 q) {
    real2 points[6];
    uint edges = 1, skipped = UINT_MAX;
    bool is_odd = false;
    if (step % 2) {
        edges = points_along_sides(clip, clip->steps[step].from, points);
    } else {
        uint first = clip->ends[step].vertex, between = vertices_between_ends(clip, step);
        points[0] = clip->ends[step].at;
        if (between) {
            points[1] = g->coords[first];
            points[2] = g->coords[first + between - 1];
            edges = 3;
            skipped = 1;
            is_odd = odd_to_west(g, first, first + between - 1, p, q);
        }
        points[edges] = clip->ends[step + 1].at;
    }
    for (uint i = 0; i < edges; i++)
        is_odd ^= i != skipped && passes_west(points[i], points[i + 1], p, q);
    return is_odd;
}

// For each of `len` steps. Only a hole's own shell passes west of it an odd number of times, so
// that is what an exclusive or of their numbers leaves.
__kernel void find_shells(CLIP_PARAMETERS, LAYER_PARAMETERS(layer), uint len) {
    Clip clip = CLIP;
    uint hole = get_global_id(0), found = 0;
    if (hole >= len || !steps[hole].ring_vertices || steps[hole].shell == hole) return;
    Cut cut = cut_of(&clip, steps[hole].part);
    if (counts[cut.part + 1] - counts[cut.part] < 2) return;
    flatcl_state state = flatcl_begin(0);
    Geometry g = geometry_of_layer(LAYER(layer, &state));
    __global const End *start = ends + steps[hole].from;
    for (uint i = 0; i < cut.len && cut.list[i] != NO_STEP; i++)
        if (step_passes_west(&clip, &g, cut.list[i], start->at, start->toward))
            found ^= steps[cut.list[i]].ring + 1;
    // In an invalid polygon that can be any number.
    if (found > cut.first && found <= cut.first + cut.len && steps[found - 1].ring_vertices &&
        steps[found - 1].is_in_shell)
        steps[hole].shell = found - 1;
}

// The window's sides, the same way round as the part's shell.
FLATCL_INLINE void write_frame(const Clip *clip, const Geometry *g, uint part, __global real2 *to) {
    uint ring = clip->in.ring_starts[part], vertex = clip->in.vertex_starts[ring];
    real2 p = g->coords[vertex], q = p;
    while (same_point(p, q) && ++vertex < clip->in.vertex_starts[ring + 1]) q = g->coords[vertex];
    bool is_clockwise = encloses_right(g, clip->in, ring, p, q);
    for (uint i = 0; i < 5; i++) to[i] = start_of_side(clip->window, is_clockwise ? 4 - i : i);
}

// The tag of a `new_part` that comes of `part`. What is left of a collection's member is one
// member.
FLATCL_INLINE uint new_tag(const Clip *clip, uint part, uint new_part) {
    Arrays in = clip->in;
    uint dimension = dimension_at(in, part);
    if (new_part > clip->counts[part]) {
        uint row = row_with_ring(in, in.ring_starts[part]);
        return tag_of(dimension, in.kinds[row] == GeoKind_tag_Collection);
    }
    while (is_further(in, part) && clip->counts[part - 1] == new_part) part--;
    return tag_of(dimension, is_further(in, part));
}

// Writes a part's new parts and rings, each shell before its holes, and each ring's last vertex.
FLATCL_INLINE void place_rings(Crew crew, const Clip *clip, const Geometry *g, Cut cut,
                               Arrays out) {
    __global Step *steps = clip->steps;
    uint len = crew_start_count(crew), shells = 0, vertices = 0;
    for (uint step = cut.first + crew.lane; step < cut.first + cut.len; step += crew.size)
        if (steps[step].ring_vertices) cut.list[take_number(crew, &len)] = step;
    len = crew_end_count(crew, len);
    crew_sort(crew, (Keys){clip, true}, &cut.list, &cut.spare, len);
    uint2 mine = lane_range(crew, items_in_lane(crew, len), len);
    for (uint i = mine.x; i < mine.y; i++) {
        shells += steps[cut.list[i]].shell == cut.list[i];
        vertices += steps[cut.list[i]].ring_vertices;
    }
    // The parts, rings and vertices before the next ring.
    uint3 before = counts_of(clip, cut.part);
    before.x += crew_sums(crew, shells).x;
    before.y += mine.x;
    before.z += crew_sums(crew, vertices).x;
    if (clip->fates[cut.part] == FATE_FRAMED) {
        if (crew.lane == 0) {
            write_frame(clip, g, cut.part, out.coords + before.z);
            end_list(out.vertex_starts, before.y, before.z + 5);
            out.dimensions[before.x] = new_tag(clip, cut.part, before.x);
            if (!len) end_list(out.ring_starts, before.x, before.y + 1);
        }
        before += (uint3)(1, 1, 5);
    }
    bool is_line = dimension_at(clip->in, cut.part) == GeoDimension_tag_Line;
    for (uint i = mine.x; i < mine.y; i++) {
        __global Step *ring = steps + cut.list[i];
        bool is_shell = ring->shell == cut.list[i];
        if (is_shell) out.dimensions[before.x] = new_tag(clip, cut.part, before.x);
        ring->target = before.z;
        before += (uint3)(is_shell, 1, ring->ring_vertices);
        end_list(out.vertex_starts, before.y - 1, before.z);
        out.coords[before.z - 1] = clip->ends[ring->from + is_line].at;
        if (i + 1 == len || steps[cut.list[i + 1]].shell != ring->shell)
            end_list(out.ring_starts, before.x - 1, before.y);
    }
}

__kernel void place_small_parts(PARTS_PARAMETERS, ARRAYS_PARAMETERS(out)) {
    Clip clip = CLIP;
    uint part = get_global_id(0);
    if (part >= clip.in.parts || fates[part] < FATE_CUT) return;
    flatcl_state state = flatcl_begin(0);
    Geometry g = geometry_of_layer(LAYER(layer, &state));
    if (work_of(&clip, cut_of(&clip, part)) <= most_alone)
        place_rings(ALONE, &clip, &g, cut_of(&clip, part), ARRAYS(out));
}

__kernel void place_large_parts(PARTS_PARAMETERS, ARRAYS_PARAMETERS(out), JOBS_PARAMETERS) {
    Clip clip = CLIP;
    flatcl_state state = flatcl_begin(0);
    Geometry g = geometry_of_layer(LAYER(layer, &state));
    FOR_MY_JOBS (place, jobs)
        place_rings(MY_CREW, &clip, &g, cut_of(&clip, jobs[place]), ARRAYS(out));
}
