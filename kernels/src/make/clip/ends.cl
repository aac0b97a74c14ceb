// Cuts the rings of parts that cross the window's sides into pieces.

#include "flatcl/make/clip/records.cl"
#include "flatcl/topology/nearby.cl"

// Where ends are counted, and perhaps written.
typedef struct {
    real4 window;
    __global End *ends;
    uint len;
} Ends;

// Adds the end at which the edge from `a` to `b` first meets the window.
FLATCL_INLINE void add_end(Ends *found, real2 a, real2 b, uint vertex) {
    uint number = found->len++, side;
    if (!found->ends) return;
    __global End *end = found->ends + number;
    end->at = first_point_within(found->window, a, b, &side);
    end->toward = b;
    end->side = side;
    // A line that reaches the window at a vertex has that vertex only once.
    bool is_at_vertex = same_point(end->at, b) && !same_point(a, b);
    end->vertex = number % 2 ? vertex - is_at_vertex : vertex + is_at_vertex;
}

// A line keeps what runs along the window's sides.
FLATCL_INLINE void cut_line(Ends *found, Arrays in, RingAt ring, uint vertex) {
    real2 a = in.coords[vertex], b = in.coords[vertex + 1];
    if (edge_against(found->window, a, b) < 0) return;
    if (vertex == ring.first || !is_within(found->window, a)) add_end(found, a, b, vertex + 1);
    if (vertex + 2 == ring.end || !is_within(found->window, b)) add_end(found, b, a, vertex + 1);
}

// A polygon with holes, among the rings of its row.
typedef struct {
    Geometry g;
    RingIndex index;
    uint row;
    uint2 rings;
} Holed;

FLATCL_INLINE Nearby other_rings(const Holed *polygon, RingAt ring) {
    return nearby_edges(&polygon->g, polygon->index, polygon->row, polygon->rings,
                        (uint2)(ring.first, ring.end));
}

// Where other rings of the polygon touch an edge.
typedef struct {
    bool at_start;
    bool at_end;
    // The first of their vertices that lie between its ends and within the window, or else its end.
    real2 next;
} Touches;

FLATCL_INLINE bool lies_on_edge(real2 a, real2 b, real2 p) {
    return box_covers(edge_box(a, b), point_box(p)) && !orientation(a, b, p);
}

FLATCL_INLINE Touches find_touches(const Holed *polygon, real4 window, RingAt ring, real2 a,
                                   real2 b) {
    Touches touches = {false, false, b};
    Nearby near = other_rings(polygon, ring);
    while (next_nearby(&polygon->g, polygon->index, &near,
                       box_overlap(edge_box(a, touches.next), window))) {
        real2 c = near.walk.a, d = near.walk.b;
        touches.at_start |= lies_on_edge(c, d, a);
        touches.at_end |= lies_on_edge(c, d, b);
        if (is_strictly_within(window, c) && !same_point(c, a) && lies_on_edge(a, touches.next, c))
            touches.next = c;
    }
    return touches;
}

// A polygon's pieces run through the interior. They also end where rings touch, since a cut can
// leave that point as all that holds two areas together, and where their ring starts.
FLATCL_INLINE void cut_polygon(Ends *found, Arrays in, RingAt ring, uint vertex,
                               const Holed *holed) {
    real2 a = in.coords[vertex], b = in.coords[vertex + 1], start = in.coords[ring.first];
    if (same_point(a, b) || edge_against(found->window, a, b) < 1) return;
    bool starts = !is_strictly_within(found->window, a) || same_point(a, start);
    bool stops = !is_strictly_within(found->window, b) || same_point(b, start);
    for (real2 from = a; !same_point(from, b); starts = true) {
        Touches touches = {false, false, b};
        if (holed) touches = find_touches(holed, found->window, ring, from, b);
        bool is_end[2] = {starts || touches.at_start,
                          stops || touches.at_end || !same_point(touches.next, b)};
        for (uint i = 0; i < 2; i++)
            if (is_end[i]) add_end(found, i ? touches.next : from, i ? a : b, vertex + 1);
        from = touches.next;
    }
}

// Adds the ends on the edges that start at the vertices from `first` to `end`, all in one ring.
FLATCL_INLINE void cut_stretch(Ends *found, Arrays in, Layer layer, RingIndex index, RingAt ring,
                               uint first, uint end) {
    real4 box = EMPTY_BOX;
    for (uint vertex = first; vertex <= end; vertex++)
        box = box_union(box, point_box(in.coords[vertex]));
    if (!boxes_meet(found->window, box)) return;
    if (dimension_at(in, ring.part) == GeoDimension_tag_Line) {
        for (uint vertex = first; vertex < end; vertex++) cut_line(found, in, ring, vertex);
        return;
    }
    uint2 rings = (uint2)(in.ring_starts[ring.part], in.ring_starts[ring.part + 1]);
    bool may_touch = rings.y - rings.x > 1;
    Holed holed;
    if (may_touch) {
        holed.row = row_with_ring(in, ring.number);
        holed.g = geometry_at(layer, holed.row);
        holed.index = index;
        holed.rings = rings - first_ring_of_row(in, holed.row);
        Nearby near = other_rings(&holed, ring);
        may_touch = next_nearby(&holed.g, index, &near, box_overlap(box, found->window));
    }
    bool is_inner =
        is_strictly_within(found->window, box.xy) && is_strictly_within(found->window, box.zw);
    if (is_inner && !may_touch && !is_within(box, in.coords[ring.first])) return;
    for (uint vertex = first; vertex < end; vertex++)
        cut_polygon(found, in, ring, vertex, may_touch ? &holed : 0);
}

// For each run of a part that is cut. It counts into `end_starts`, or with their scan writes.
__kernel void find_ends(CLIP_PARAMETERS, SURVEY_PARAMETERS, uint is_writing) {
    Clip clip = CLIP;
    Arrays in = clip.in;
    uint item = get_global_id(0), part;
    uint2 run;
    if (!my_cut_run(&clip, &run, &part)) return;
    if (is_writing && end_starts[item] == end_starts[item + 1]) return;
    flatcl_state state = flatcl_begin(0);
    Ends found = {window, is_writing ? ends : 0, is_writing ? end_starts[item] : 0};
    uint number =
        list_between(in.vertex_starts, in.ring_starts[part], in.ring_starts[part + 1], run.x);
    for (uint vertex = run.x; vertex < run.y; vertex = in.vertex_starts[++number]) {
        RingAt ring = {number, in.vertex_starts[number], in.vertex_starts[number + 1], part};
        cut_stretch(&found, in, LAYER(layer, &state), RING_INDEX(), ring, vertex,
                    min(run.y, ring.end - 1));
    }
    if (!is_writing) end_starts[item] = found.len;
}
