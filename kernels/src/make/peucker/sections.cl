// Sections of rings, from one vertex that is kept to the next, and the lists in which they wait.

#include "flatcl/make/arrays.cl"
#include "flatcl/make/ground.cl"
#include "flatcl/make/keep.cl"
#include "flatcl/make/peucker/chord.cl"

// As in `mod.rs`. A section of more edges than this is long.
#define LONG_EDGES 512u
// The lists: of sections that are not long, two of stubborn ones, and four of long ones. Each of
// those takes sections eight times as long as the one before, and the last takes all the rest.
#define MIDDLING_LIST 0u
#define STUBBORN_LIST 1u
#define LONG_LIST 3u
#define LISTS 7u

// In a list, a section is its first vertex. With this bit it is split even if within the tolerance.
#define MUST_SPLIT 0x80000000u

typedef struct {
    Vertices all;
    real tolerance;
    __global uchar *keep;
    // For each vertex that is kept, its neighbours among those of its ring.
    __global uint *next;
    __global uint *previous;
    // The length of each list, and then the lists from the last to the first.
    __global uint *lists;
    uint room_in_list;
} Simplifier;

// `links` has two words for each vertex. `most_alone` is the most edges that need no crew.
#define SIMPLIFIER_PARAMETERS                                                                      \
    ARRAYS_PARAMETERS(in), real tolerance, uint scale, uint most_alone,                            \
        __global real2 *restrict scales, __global uchar *restrict keep, __global uint *links,      \
        __global uint *restrict lists
#define SIMPLIFIER(in)                                                                             \
    {                                                                                              \
        {in.coords, scale != SCALE_PLANAR ? scales : 0}, tolerance, keep, links,                   \
            links + in.vertices, lists, in.vertices / LONG_EDGES                                   \
    }

FLATCL_INLINE void link_kept(Simplifier s, uint first, uint last) {
    s.next[first] = last;
    s.previous[last] = first;
}

FLATCL_INLINE void split_at(Simplifier s, uint first, uint vertex, uint last) {
    s.keep[vertex] = KEPT;
    link_kept(s, first, vertex);
    link_kept(s, vertex, last);
}

FLATCL_INLINE __global uint *sections_in(Simplifier s, uint list) {
    return s.lists + LISTS + (LISTS - 1 - list) * s.room_in_list;
}

FLATCL_INLINE void add_section(Simplifier s, uint list, uint section) {
    sections_in(s, list)[atomic_inc(&s.lists[list])] = section;
}

FLATCL_INLINE uint list_for(uint edges) {
    if (edges <= LONG_EDGES) return MIDDLING_LIST;
    return min(LONG_LIST + (31 - clz((edges - 1) / LONG_EDGES)) / 3, LISTS - 1);
}

// Leaves a section to a crew.
FLATCL_INLINE void queue_section(Simplifier s, uint first, uint last) {
    if (last - first > 1) add_section(s, list_for(last - first), first);
}

// The links are its stack.
FLATCL_INLINE void simplify_alone(Simplifier s, uint first, uint end) {
    for (uint last = end; first < end;) {
        Farthest far = last - first > 1 ? crew_farthest(ALONE, s.all, first, last) : NONE_FARTHEST;
        if (far.distance > s.tolerance) {
            split_at(s, first, far.vertex, last);
            last = far.vertex;
        } else if ((first = last) < end) {
            last = s.next[first];
        }
    }
}

// Simplifies a section, or leaves it to a crew.
FLATCL_INLINE void start_section(Simplifier s, uint first, uint last, uint most_alone) {
    if (last - first > most_alone)
        queue_section(s, first, last);
    else
        simplify_alone(s, first, last);
}

// Where to split a section that must be.
FLATCL_INLINE uint forced_split(Farthest far, uint first, uint last) {
    return far.distance > 0 ? far.vertex : first + (last - first) / 2;
}
