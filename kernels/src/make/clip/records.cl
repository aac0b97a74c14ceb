// What the kernels of a clip share. `clip.cl` describes them.

#include "flatcl/crew.cl"
#include "flatcl/make/clip/window.cl"
#include "flatcl/make/runs.cl"
#include "flatcl/walk.cl"

// What becomes of a part. One that is framed is cut, and has the window's sides for its shell.
#define FATE_OUTSIDE 0
#define FATE_INSIDE 1
#define FATE_CUT 2
#define FATE_FRAMED 3

#define NO_STEP UINT_MAX
// As in `mod.rs`. The room is for two lists, and two of `Hop`.
#define ROOM_WORDS 14u
#define RUNS_FOR_END 16u

// A piece is a stretch of a ring within the window. Piece n has ends 2n and 2n + 1, in the ring's
// order.
typedef struct {
    real2 at;
    // The vertex that its edge leads to, going into the piece.
    real2 toward;
    // The first and the end of the vertices between the two ends.
    uint vertex;
    uint side;
    // The end that a new ring goes on with, after this many corners: counter-clockwise, or if below
    // 0 clockwise.
    uint mate;
    int corners;
    // Where it stands when its part's ends are sorted.
    uint place;
    uint padding[3];
} End;

// A stretch of a new ring. Step 2n is piece n, and step 2n + 1 is the way along the window's sides
// to the next piece. It has its first vertex, and leaves its last to the next step.
typedef struct {
    // The end at which it starts.
    uint from;
    uint vertices;
    // The first step of its ring, and how many of that ring's vertices come before its own.
    uint ring;
    uint offset;
    uint part;
    // The first step round the edge of its area, and how many come between that and it.
    uint area;
    uint rank;
    // Whether it makes its ring a shell, and once rings are traced whether it is in one.
    uint is_in_shell;
    // In a ring's first step: how many vertices the ring has, or 0 if it is left out; the first
    // step of its shell, which may be itself; and where its vertices go.
    uint ring_vertices;
    uint shell;
    uint target;
} Step;

typedef struct {
    Arrays in;
    real4 window;
    __global uchar *fates;
    // For a scan: how many parts, rings and vertices each part becomes, in three runs.
    __global uint *counts;
    // Where each part's runs of vertices start, of which it has any only if it is cut.
    __global uint *run_starts;
    // Where each of those runs' ends start.
    __global uint *end_starts;
    __global End *ends;
    __global Step *steps;
    // `ROOM_WORDS` for each end, in which its part is worked on.
    __global uint *room;
} Clip;

#define CLIP_PARAMETERS                                                                            \
    ARRAYS_PARAMETERS(in), real4 window, __global uchar *restrict fates,                           \
        __global uint *restrict counts, __global uint *restrict run_starts,                        \
        __global uint *restrict end_starts, __global End *ends, __global Step *steps,              \
        __global uint *room
#define CLIP                                                                                       \
    { ARRAYS(in), window, fates, counts, run_starts, end_starts, ends, steps, room }

// Parts, rings and vertices. After the scan, those before the part.
FLATCL_INLINE uint3 counts_of(const Clip *clip, uint part) {
    uint run = clip->in.parts + 1;
    return (uint3)(clip->counts[part], clip->counts[run + part], clip->counts[2 * run + part]);
}

FLATCL_INLINE void set_counts(const Clip *clip, uint part, uint3 counts) {
    uint run = clip->in.parts + 1;
    clip->counts[part] = counts.x;
    clip->counts[run + part] = counts.y;
    clip->counts[2 * run + part] = counts.z;
}

// Finds this work-item's run of the vertices of a part that is cut, and that part, if it has one.
FLATCL_INLINE bool my_cut_run(const Clip *clip, uint2 *run, uint *part) {
    Arrays in = clip->in;
    uint item = get_global_id(0);
    if (item >= clip->run_starts[in.parts]) return false;
    *part = list_between(clip->run_starts, 0, in.parts, item);
    uint first = first_vertex_of_part(in, *part) + (item - clip->run_starts[*part]) * in.run;
    *run = (uint2)(first, min(first + in.run, first_vertex_of_part(in, *part + 1)));
    return true;
}

// A part that is cut.
typedef struct {
    uint part;
    // The first of its ends and steps, and how many it has of each.
    uint first;
    uint len;
    // Each has a word for each end.
    __global uint *list;
    __global uint *spare;
} Cut;

FLATCL_INLINE Cut cut_of(const Clip *clip, uint part) {
    uint first = clip->end_starts[clip->run_starts[part]];
    uint len = clip->end_starts[clip->run_starts[part + 1]] - first;
    __global uint *room = clip->room + (size_t)ROOM_WORDS * first;
    Cut cut = {part, first, len, room, room + len};
    return cut;
}

// What is to be done for it, counted in ends.
FLATCL_INLINE uint work_of(const Clip *clip, Cut cut) {
    return cut.len + (clip->run_starts[cut.part + 1] - clip->run_starts[cut.part]) / RUNS_FOR_END;
}

FLATCL_INLINE uint vertices_between_ends(const Clip *clip, uint piece_step) {
    return sub_sat(clip->ends[piece_step + 1].vertex, clip->ends[piece_step].vertex);
}

// The points from an end to its mate, with none repeated. Gives how many come before the last.
FLATCL_INLINE uint points_along_sides(const Clip *clip, uint from, real2 points[6]) {
    __global const End *end = clip->ends + from;
    uint len = 0, corners = abs(end->corners);
    points[0] = end->at;
    for (uint i = 0; i <= corners; i++) {
        uint side = end->corners > 0 ? end->side + 1 + i : end->side - i;
        real2 p = i < corners ? start_of_side(clip->window, side) : clip->ends[end->mate].at;
        if (!same_point(p, points[len])) points[++len] = p;
    }
    return len;
}

// Whether an edge crosses the ray that goes west from a point just past `p` toward `q`. An edge
// along that way does if it is not level, so the point is then just east of it, or just north.
FLATCL_INLINE bool passes_west(real2 a, real2 b, real2 p, real2 q) {
    bool a_above = a.y > p.y || (a.y == p.y && q.y < p.y);
    bool b_above = b.y > p.y || (b.y == p.y && q.y < p.y);
    if (a_above == b_above) return false;
    int side = 0;
    for (uint i = 0; i < 2 && !side; i++) side = orientation(a, b, i ? q : p);
    return b_above ? side <= 0 : side >= 0;
}

// Whether that holds for an odd number of the edges that start at the vertices from `first` to
// `end`.
FLATCL_INLINE bool odd_to_west(const Geometry *g, uint first, uint end, real2 p, real2 q) {
    bool is_odd = false;
    Walk walk = walk_range(g, first, end);
    while (walk_next(g, &walk, (real4)(-REAL_MAX, p.y, p)))
        is_odd ^= passes_west(walk.a, walk.b, p, q);
    return is_odd;
}

// Whether a ring's inside lies to the right of the way from `p` to `q`, along one of its edges.
FLATCL_INLINE bool encloses_right(const Geometry *g, Arrays in, uint ring, real2 p, real2 q) {
    bool looks_right = q.y > p.y || (q.y == p.y && q.x < p.x);
    return odd_to_west(g, in.vertex_starts[ring], in.vertex_starts[ring + 1], p, q) == looks_right;
}
