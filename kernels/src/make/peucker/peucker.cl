// The Douglas-Peucker algorithm: keep the vertex farthest from a section's chord, unless it is
// within the tolerance, and go on with the two sections that this makes.
//
// A work-item takes a short ring to its end. Other sections wait in lists by their length, and the
// longest go first: a crew splits each until the pieces belong in a lower list.

#include "flatcl/make/peucker/stubborn.cl"
#include "flatcl/make/runs.cl"

// A crew hands pieces of up to this many edges to its lanes.
#define EDGES_IN_LANE 12u
// A long section is stubborn once its crew has looked at each vertex this many times.
#define MOST_LOOKS 24u

// For each run of vertices, and for at least one.
__kernel void prepare_vertices(SIMPLIFIER_PARAMETERS, flatcl_faults faults) {
    Arrays in = ARRAYS(in);
    uint2 run = my_run(in);
    for (uint list = 0; list < LISTS && get_global_id(0) == 0; list++) lists[list] = 0;
    for (uint vertex = run.x; vertex < run.y; vertex++) {
        check_measurable(faults, in, vertex);
        keep[vertex] = DROPPED;
        if (scale != SCALE_PLANAR) scales[vertex] = metres_per_unit(scale, in.coords[vertex].y);
    }
}

__kernel void start_rings(SIMPLIFIER_PARAMETERS) {
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    uint ring = get_global_id(0);
    if (ring >= in.rings) return;
    uint first = in.vertex_starts[ring], last = in.vertex_starts[ring + 1] - 1;
    keep[first] = keep[last] = KEPT;
    link_kept(s, first, last);
    start_section(s, first, last, most_alone);
}

// Empties `list`, with a crew for each of its sections.
__kernel void split_sections(SIMPLIFIER_PARAMETERS, uint list, CREW_PARAMETER) {
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    Crew crew = MY_CREW;
    if (get_global_id(0) == 0) lists[list] = 0;
    uint section = sections_in(s, list)[get_group_id(0)];
    uint first = section & ~MUST_SPLIT, end = s.next[first], last = end;
    uint looks = (end - first) / 32 * MOST_LOOKS, handed = 0;
    bool must_split = section & MUST_SPLIT;
    uint2 own = 0;
    while (first < end) {
        uint edges = last - first;
        bool is_long = list != MIDDLING_LIST, is_stubborn = is_long && edges / 32 > looks;
        bool is_for_crew = must_split || (is_long ? list_for(edges) == list && !is_stubborn
                                                  : edges > EDGES_IN_LANE);
        uint vertex = NO_SPLIT;
        if (is_for_crew) {
            Farthest far = crew_farthest(crew, s.all, first, last);
            if (must_split || far.distance > tolerance) vertex = forced_split(far, first, last);
            if (vertex != NO_SPLIT && crew.lane == 0) split_at(s, first, vertex, last);
            looks -= edges / 32;
            must_split = false;
        } else if (!is_long) {
            if (edges > 1 && handed++ == crew.lane) own = (uint2)(first, last);
        } else if (crew.lane == 0 && edges > 1) {
            add_section(s, list_for(edges) == list ? STUBBORN_LIST : list_for(edges), first);
        }
        if (vertex == NO_SPLIT) first = last;
        crew_sync(crew);
        last = vertex != NO_SPLIT ? vertex : first < end ? s.next[first] : end;
        if (handed == crew.size || first == end) {
            simplify_alone(s, own.x, own.y);
            own = handed = 0;
        }
    }
}

// Whether the vertex at which a polygon's ring starts is within the tolerance of its neighbours'
// chord.
FLATCL_INLINE bool can_drop_start(Simplifier s, uint first, uint last) {
    real2 a = s.all.coords[s.previous[last]], b = s.all.coords[s.next[first]];
    Chord chord = chord_between(a, b, (real2)1);
    return farthest_among(s.all, chord, first, first + 1, NONE_FARTHEST).distance <= s.tolerance;
}

// Whether fewer than three corners are left of a polygon's ring.
FLATCL_INLINE bool collapses(Simplifier s, Arrays in, uint ring) {
    uint first = in.vertex_starts[ring], last = in.vertex_starts[ring + 1] - 1, edges = 0;
    for (uint vertex = first; vertex < last && edges < 4; vertex = s.next[vertex]) edges++;
    return edges < 3 || (edges == 3 && can_drop_start(s, first, last));
}

__kernel void finish_rings(SIMPLIFIER_PARAMETERS) {
    Arrays in = ARRAYS(in);
    Simplifier s = SIMPLIFIER(in);
    uint ring = get_global_id(0);
    if (ring >= in.rings) return;
    uint part = part_with_ring(in, ring), shell = in.ring_starts[part];
    if (dimension_at(in, part) != GeoDimension_tag_Area) return;
    uint first = in.vertex_starts[ring], last = in.vertex_starts[ring + 1] - 1;
    if (collapses(s, in, ring) || (ring != shell && collapses(s, in, shell))) {
        for (uint vertex = first; vertex < last; vertex = s.next[vertex]) keep[vertex] = DROPPED;
        keep[last] = DROPPED;
    } else if (can_drop_start(s, first, last)) {
        keep[first] = DROPPED;
        keep[last] = KEPT_AS_FIRST;
    }
}
