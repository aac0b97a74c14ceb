// Convex hulls, as a lower and an upper chain of vertices that both run from left to right.
//
// A row's vertices are sorted, and then chained. A large row starts with a sample of them, and goes
// on to ever denser ones, of which the hull so far rules out most before they are sorted.

#include "flatcl/make/hull/chain.cl"
#include "flatcl/make/single.cl"

typedef __global const real2 *Keys;

FLATCL_INLINE bool precedes(Keys coords, uint a, uint b) {
    real2 p = coords[a], q = coords[b];
    rank px = rank_of(p.x), py = rank_of(p.y), qx = rank_of(q.x), qy = rank_of(q.y);
    return px != qx ? px < qx : py != qy ? py < qy : a < b;
}

#include "flatcl/make/sort.cl"

// How many times denser each sample is than the one before, which is prime so as to see all of a
// pattern that repeats, and the most in a lone work-item's first.
#define DENSER 17u
#define FIRST_SAMPLE 64u
// How many neighbours one box may rule out.
#define BOXED_VERTICES 16u

// `room` has four words for each vertex, where a row has its two chains and two lists to sort in.
// `lens` has the lengths of each row's chains.
#define HULL_PARAMETERS                                                                            \
    ARRAYS_PARAMETERS(in), __global uint *room, __global uint2 *restrict lens,                     \
        __global uint *restrict counts, __global uint *restrict jobs, uint most_alone

typedef struct {
    Chain lower;
    Chain upper;
    // Of its row.
    uint vertices;
} Hull;

FLATCL_INLINE Hull hull_of_row(Arrays in, __global uint *room, uint row, uint2 lens) {
    uint first = first_vertex_of_row(in, row), len = first_vertex_of_row(in, row + 1) - first;
    room += (size_t)4 * first;
    Hull hull = {{in.coords + first, room, lens.x, LOWER},
                 {in.coords + first, room + len, lens.y, UPPER},
                 len};
    return hull;
}

// Lists those of every `stride`th vertex before `end` that may be corners, and gives how many.
FLATCL_INLINE uint crew_list_outside(Crew crew, Hull hull, uint end, uint stride,
                                     __global uint *list, bool *is_finite) {
    __global const real2 *coords = hull.lower.coords;
    uint len = crew_start_count(crew), samples = (end + stride - 1) / stride;
    bool has_area = hull.lower.len + hull.upper.len > 4;
    uint each = min(items_in_lane(crew, samples), BOXED_VERTICES);
    for (uint first = crew.lane * each; first < samples; first += crew.size * each) {
        uint stop = min(first + each, samples);
        real4 box = EMPTY_BOX;
        for (uint i = first; i < stop; i++) {
            box = box_union(box, point_box(coords[i * stride]));
            *is_finite &= coord_is_finite(coords[i * stride]);
        }
        uint2 below = 0, above = 0;
        if (has_area) {
            below = edges_in_reach(hull.lower, box);
            above = edges_in_reach(hull.upper, box);
        }
        if (!*is_finite || (has_area && !below.y && !above.y)) continue;
        for (uint vertex = first * stride; vertex < stop * stride; vertex += stride)
            if (!has_area || is_exposed(hull.lower, below, coords[vertex]) ||
                is_exposed(hull.upper, above, coords[vertex]))
                list[take_number(crew, &len)] = vertex;
    }
    return crew_end_count(crew, len);
}

// A polygon has the vertices of both chains, which share their ends, and its first again.
FLATCL_INLINE uint hull_vertices(uint2 lens) {
    return lens.x + lens.y <= 4 ? lens.x : lens.x + lens.y - 1;
}

FLATCL_INLINE void find_hull(Crew crew, Arrays in, uint row, Hull hull, __global uint2 *lens,
                             __global uint *counts, flatcl_faults faults) {
    __global const real2 *coords = hull.lower.coords;
    __global uint *list = hull.upper.vertices + hull.vertices, *spare = list + hull.vertices;
    uint end = hull.vertices, stride = 1;
    // A ring's last vertex repeats its first.
    if (end > 1 && is_equal(coords[0].x, coords[end - 1].x))
        end -= is_equal(coords[0].y, coords[end - 1].y);
    while (end > stride * max(FIRST_SAMPLE, 4 * crew.size) && stride < 1u << 20) stride *= DENSER;
    bool is_finite = true;
    for (; stride; stride /= DENSER) {
        uint len = crew_list_outside(crew, hull, end, stride, list, &is_finite);
        crew_sort(crew, coords, &list, &spare, len);
        hull.lower.len = crew_chain(crew, hull.lower, list, len, spare);
        hull.upper.len = crew_chain(crew, hull.upper, list, len, spare);
    }
    flatcl_state state = flatcl_begin(faults);
    if (!is_finite) flatcl_fail_at(&state, GEO_NOT_FINITE, row);
    if (crew.lane) return;
    lens[row] = (uint2)(hull.lower.len, hull.upper.len);
    count_single(counts, in.rows, row, hull_vertices(lens[row]));
}

__kernel void find_small_hulls(HULL_PARAMETERS, flatcl_faults faults) {
    Arrays in = ARRAYS(in);
    uint row = get_global_id(0);
    if (row >= in.rows) return;
    Hull hull = hull_of_row(in, room, row, 0);
    if (hull.vertices > most_alone)
        leave_to_crew(jobs, row, hull.vertices);
    else
        find_hull(ALONE, in, row, hull, lens, counts, faults);
}

__kernel void find_large_hulls(HULL_PARAMETERS, flatcl_faults faults, JOBS_PARAMETERS) {
    Arrays in = ARRAYS(in);
    FOR_MY_JOBS (place, jobs) {
        uint row = jobs[place];
        find_hull(MY_CREW, in, row, hull_of_row(in, room, row, 0), lens, counts, faults);
    }
}

// As in GEOS, a hull runs clockwise from its lowest vertex.
FLATCL_INLINE void write_corners(Crew crew, Hull hull, __global real2 *to) {
    uint len = hull_vertices((uint2)(hull.lower.len, hull.upper.len)), lowest = 0;
    for (uint high = sub_sat(hull.lower.len, 1u); lowest < high;) {
        uint middle = (lowest + high) / 2;
        if (corner_of(hull.lower, middle + 1).y < corner_of(hull.lower, middle).y)
            lowest = middle + 1;
        else
            high = middle;
    }
    uint corners = len > 2 ? len - 1 : len;
    for (uint i = crew.lane; i < len; i += crew.size) {
        uint corner = i < lowest ? i + corners - lowest : i - lowest;
        to[i] = corner < hull.upper.len ? corner_of(hull.upper, corner)
                                        : corner_of(hull.lower, corners - corner);
    }
}

// Writes all of a large row but its coordinates. The counts have been scanned.
__kernel void write_small_hulls(HULL_PARAMETERS, ARRAYS_PARAMETERS(out)) {
    Arrays in = ARRAYS(in), out = ARRAYS(out);
    uint row = get_global_id(0);
    if (row >= in.rows) return;
    uint len = hull_vertices(lens[row]);
    uint kind = len ? GeoKind_tag_Point + min(len - 1, 2u) : GeoKind_tag_Collection;
    write_single(out, counts, row, in.kinds[row] == GeoKind_tag_Null ? GeoKind_tag_Null : kind);
    Hull hull = hull_of_row(in, room, row, lens[row]);
    if (hull.vertices <= most_alone)
        write_corners(ALONE, hull, out.coords + single_range(counts, in.rows, row).x);
}

__kernel void write_large_hulls(HULL_PARAMETERS, ARRAYS_PARAMETERS(out), JOBS_PARAMETERS) {
    Arrays in = ARRAYS(in), out = ARRAYS(out);
    FOR_MY_JOBS (place, jobs) {
        uint row = jobs[place];
        write_corners(MY_CREW, hull_of_row(in, room, row, lens[row]),
                      out.coords + single_range(counts, in.rows, row).x);
    }
}
