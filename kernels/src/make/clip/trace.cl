// Follows pieces and their mates round the edge of each area, and parts that into new rings.

#include "flatcl/make/clip/cycles.cl"
#include "flatcl/make/clip/mates.cl"

// The marks of an area.
#define MEETS_SIDES 1u
#define FOLLOWS_SIDES 2u

FLATCL_INLINE __global Hop *hops_of(const Clip *clip, Cut cut) {
    return (__global Hop *)(cut_of(clip, cut.part).spare + cut.len);
}

FLATCL_INLINE uint piece_vertices(const Clip *clip, uint step) {
    uint between = vertices_between_ends(clip, step);
    return between + (between || !same_point(clip->ends[step].at, clip->ends[step + 1].at));
}

FLATCL_INLINE uint vertices_to_mate(const Clip *clip, uint end) {
    real2 points[6];
    return points_along_sides(clip, end, points);
}

FLATCL_INLINE Step step_from(Cut cut, uint step, uint from, uint vertices) {
    Step fresh = {from, vertices, step, 0, cut.part, 0, 0, false, 0, step, 0};
    return fresh;
}

// Makes the steps. Each end stands for its piece as entered there, so an area's edge is two cycles,
// one each way round. The one that counts has the lowest piece in its own direction.
FLATCL_INLINE void trace_areas(Crew crew, const Clip *clip, Cut cut) {
    __global const End *ends = clip->ends;
    __global Hop *hops = hops_of(clip, cut);
    for (uint i = crew.lane; i < cut.len; i += crew.size) {
        uint end = cut.first + i;
        uint marks = (ends[end].side != SIDE_INNER ? MEETS_SIDES : 0) |
                     (vertices_to_mate(clip, end) ? FOLLOWS_SIDES : 0);
        Hop hop = {(ends[end].mate ^ 1) - cut.first, 1, i, i, 0, marks};
        hops[i] = hop;
    }
    __global const Hop *found = crew_go_round(crew, hops, cut.len);
    for (uint i = crew.lane; i < cut.len; i += crew.size) {
        uint step = cut.first + i, entry = (i & ~1u) + found[i & ~1u].leader % 2;
        uint from = (cut.first + entry) ^ i % 2;
        Hop hop = found[entry];
        Step own = step_from(cut, step, from,
                             i % 2 ? vertices_to_mate(clip, from) : piece_vertices(clip, step));
        own.area = cut.first + hop.leader;
        own.rank = 2 * hop.distance + i % 2;
        // Every shell has a stretch along the window's sides, and no hole has. But rounding can
        // close that stretch to a point.
        own.is_in_shell =
            i % 2 && (own.vertices || (hop.marks == MEETS_SIDES && ends[from].mate == own.area));
        clip->steps[step] = own;
    }
    crew_sync(crew);
}

// The step before one in its ring. Where an area's edge comes to a point for the second time, what
// lies between is a ring of its own.
FLATCL_INLINE uint step_before(const Clip *clip, Cut cut, uint step) {
    __global const Step *steps = clip->steps, *own = steps + step;
    uint place = clip->ends[own->from].place, soonest = UINT_MAX;
    for (int way = -1; way <= 1 && own->vertices; way += 2)
        for (uint other = place + way; share_point(clip, cut, place, other); other += way) {
            uint end = cut.list[other], leaving = steps[end].from == end ? end : end ^ 1;
            uint later = steps[leaving].rank - own->rank;
            if (!steps[leaving].vertices || steps[leaving].area != own->area || later > soonest)
                continue;
            soonest = later;
            step = leaving;
        }
    return step % 2 ? step - 1 : clip->ends[steps[step].from].mate | 1;
}

// Gives each step its ring and its offset.
FLATCL_INLINE void trace_rings(Crew crew, const Clip *clip, Cut cut) {
    __global Step *steps = clip->steps + cut.first;
    __global Hop *hops = hops_of(clip, cut);
    for (uint i = crew.lane; i < cut.len; i += crew.size) {
        uint before = step_before(clip, cut, cut.first + i) - cut.first;
        uint key = steps[i].vertices ? steps[i].rank : UINT_MAX;
        Hop hop = {before, steps[before].vertices, key, i, 0, steps[i].is_in_shell};
        hops[i] = hop;
        cut.spare[i] = before;
    }
    __global const Hop *found = crew_go_round(crew, hops, cut.len);
    for (uint i = crew.lane; i < cut.len; i += crew.size) {
        uint last = cut.spare[i], vertices = found[last].distance + steps[last].vertices;
        steps[i].ring = cut.first + found[i].leader;
        steps[i].offset = found[i].distance;
        steps[i].is_in_shell = found[i].marks;
        if (found[i].leader == i && vertices >= 3) steps[i].ring_vertices = vertices + 1;
    }
    crew_sync(crew);
}

// Gives each hole the first shell for now, and lists the steps of shells, up to a `NO_STEP`.
FLATCL_INLINE void sort_out_shells(Crew crew, const Clip *clip, Cut cut, bool is_framed) {
    __global Step *steps = clip->steps;
    __global uint *list = cut_of(clip, cut.part).list;
    uint listed = crew_start_count(crew), first = NO_STEP, end = cut.first + cut.len;
    for (uint step = cut.first + crew.lane; step < end; step += crew.size) {
        // Only an invalid polygon has rings and no shell, and then its first ring becomes one.
        if (steps[step].ring_vertices)
            first = min(first, step | (uint)!steps[step].is_in_shell << 31);
        if (steps[step].is_in_shell && steps[step].vertices &&
            steps[steps[step].ring].ring_vertices)
            list[take_number(crew, &listed)] = step;
    }
    listed = crew_end_count(crew, listed);
    if (crew.lane == 0 && listed < cut.len) list[listed] = NO_STEP;
    first = crew_least(crew, first) & INT_MAX;
    for (uint step = cut.first + crew.lane; step < end; step += crew.size)
        if (!steps[step].is_in_shell) steps[step].shell = is_framed ? NO_STEP : first;
}

// Whether a piece goes anywhere, which one of a repeated vertex does not.
FLATCL_INLINE bool has_length(const Clip *clip, uint step) {
    __global const End *ends = clip->ends + step;
    for (uint vertex = ends[0].vertex; vertex < ends[1].vertex; vertex++)
        if (!same_point(clip->in.coords[vertex], ends[0].at)) return true;
    return !same_point(ends[0].at, ends[1].at);
}

// Each piece of a line is a part, unless it is only a point.
FLATCL_INLINE void trace_line(Crew crew, const Clip *clip, Cut cut) {
    for (uint step = cut.first + crew.lane; step < cut.first + cut.len; step += crew.size) {
        bool is_part = step % 2 == 0 && has_length(clip, step);
        Step own = step_from(cut, step, step, is_part ? piece_vertices(clip, step) : 0);
        own.ring_vertices = own.vertices + is_part;
        clip->steps[step] = own;
    }
}

FLATCL_INLINE void trace_part(Crew crew, const Clip *clip, const Geometry *g, Cut cut) {
    // A line goes through a polygon's steps with no ends, since PoCL miscompiles a branch round
    // them.
    bool is_line = dimension_at(clip->in, cut.part) == GeoDimension_tag_Line;
    Cut polygon = cut;
    polygon.len = is_line ? 0 : cut.len;
    bool is_framed = find_mates(crew, clip, g, &polygon);
    trace_areas(crew, clip, polygon);
    trace_rings(crew, clip, polygon);
    sort_out_shells(crew, clip, polygon, is_framed);
    if (is_line) trace_line(crew, clip, cut);
    uint3 counts = 0;
    for (uint step = cut.first + crew.lane; step < cut.first + cut.len; step += crew.size) {
        uint vertices = clip->steps[step].ring_vertices;
        if (vertices) counts += (uint3)(clip->steps[step].shell == step, 1, vertices);
    }
    counts.x = crew_sums(crew, counts.x).y;
    counts.y = crew_sums(crew, counts.y).y;
    counts.z = crew_sums(crew, counts.z).y;
    if (crew.lane) return;
    set_counts(clip, cut.part, is_framed ? counts + (uint3)(1, 1, 5) : counts);
    if (is_framed) clip->fates[cut.part] = FATE_FRAMED;
}

#define PARTS_PARAMETERS                                                                           \
    CLIP_PARAMETERS, LAYER_PARAMETERS(layer), __global uint *restrict jobs, uint most_alone

__kernel void trace_small_parts(PARTS_PARAMETERS) {
    Clip clip = CLIP;
    uint part = get_global_id(0);
    if (part >= clip.in.parts || fates[part] != FATE_CUT) return;
    flatcl_state state = flatcl_begin(0);
    Geometry g = geometry_of_layer(LAYER(layer, &state));
    uint work = work_of(&clip, cut_of(&clip, part));
    if (work > most_alone)
        leave_to_crew(jobs, part, work);
    else
        trace_part(ALONE, &clip, &g, cut_of(&clip, part));
}

__kernel void trace_large_parts(PARTS_PARAMETERS, JOBS_PARAMETERS) {
    Clip clip = CLIP;
    flatcl_state state = flatcl_begin(0);
    Geometry g = geometry_of_layer(LAYER(layer, &state));
    FOR_MY_JOBS (place, jobs) trace_part(MY_CREW, &clip, &g, cut_of(&clip, jobs[place]));
}
