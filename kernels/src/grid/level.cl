// Builds one level of the grid, and lists what the next level must divide.
//
// A point is inside a polygon if a ray to the right crosses an odd number of its edges. Of the
// edges that miss the point's cell, those to the right cross the ray if exactly one end is above
// it. Along a chain of them these cancel, which leaves two things: the chains that pass the top of
// the cell's line, a constant that is stored as the entry's PARITY; and the vertices where a chain
// meets one of the cell's own edges, which that edge flags as beyond the cell. So a cell needs only
// its own edges, and building it compares only integers.

#include "flatcl/grid/cover.cl"
#include "flatcl/grid/extent.cl"
#include "flatcl/lists.cl"
#include "flatcl/steps.cl"

// Each of several runs of counts is followed by a word for its total, as the scan wants.
#define RUN(counts, n, len) ((counts) + (size_t)(n) * ((len) + 1))

// A work-item takes up to this many slots of one line.
#define STRETCH_SLOTS 32u

FLATCL_INLINE uint stretches_in(uint slots) { return (slots + STRETCH_SLOTS - 1) / STRETCH_SLOTS; }

// Counts each entry's slots, and its stretches of them.
__kernel void grid_windows(LEVEL_PARAMETERS, uint entry_count, __global uint *restrict windows) {
    uint entry = get_global_id(0);
    if (entry >= entry_count) return;
    Level level = LEVEL;
    uint2 size = window_size(window_of(level, entry));
    RUN(windows, 0, entry_count)[entry] = size.x * size.y;
    RUN(windows, 1, entry_count)[entry] = stretches_in(size.x) * size.y;
}

// Flips the parity of a slot and all to its left. A PARITY bit does that within its own stretch.
FLATCL_INLINE void flip_up_to(__global uint *slots, Window window, uint x, uint y) {
    atomic_xor(&slots[slot_at(window, x, y)], PARITY);
    for (uint last = window.first.x + STRETCH_SLOTS - 1; last < x; last += STRETCH_SLOTS)
        atomic_xor(&slots[slot_at(window, last, y)], PARITY);
}

// Counts the edges of each slot, and marks where its parity changes.
__kernel void grid_mark(LEVEL_PARAMETERS, ShapeBatch restrict batch, real4 frame, uint edge_count,
                        __global const uint2 *restrict edges, __global const uint *restrict windows,
                        __global uint *restrict all_slots, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    if (state.row >= edge_count || edges[state.row].y == NO_ENTRY) return;
    Level level = LEVEL;
    Window window = window_of(level, edges[state.row].y);
    Edge edge = edge_at(level, window, column_of(batch, &state).coords, frame, edges[state.row].x);
    __global uint *slots = all_slots + windows[edges[state.row].y];
    for (uint y = edge.first_line; y <= edge.last_line; y++) {
        uint2 columns = columns_of(level, edge, y);
        for (uint x = max(columns.x, window.first.x); x <= min(columns.y, window.last.x); x++)
            atomic_inc(&slots[slot_at(window, x, y)]);
        if (max(edge.a.y, edge.b.y) >> shift > y && columns.x > window.first.x)
            flip_up_to(slots, window, min(columns.x - 1, window.last.x), y);
    }
    // An end beyond the node is above every point of the lines below its own.
    for (uint end = 0; end < 2; end++) {
        uint2 vertex = end ? edge.b : edge.a;
        if (!is_beyond(level, vertex, window.node_last)) continue;
        for (uint y = window.first.y; y < vertex.y >> shift; y++)
            flip_up_to(slots, window, window.last.x, y);
    }
}

// Some of one line of one entry's slots.
typedef struct {
    Window window;
    uint y;
    uint first;
    uint last;
    __global uint *slots;
} Stretch;

FLATCL_INLINE Stretch stretch_at(Level level, uint entry_count, __global const uint *windows,
                                 __global uint *slots, uint number) {
    __global const uint *starts = RUN(windows, 1, entry_count);
    uint entry = list_between(starts, 0, entry_count, number), own = number - starts[entry];
    Stretch stretch;
    stretch.window = window_of(level, entry);
    uint in_line = stretches_in(window_size(stretch.window).x);
    stretch.y = stretch.window.first.y + own / in_line;
    stretch.first = stretch.window.first.x + own % in_line * STRETCH_SLOTS;
    stretch.last = min(stretch.first + STRETCH_SLOTS - 1, stretch.window.last.x);
    stretch.slots = slots + windows[entry];
    return stretch;
}

// Gives each slot its own parity, and adds up the entries and the edges of each cell.
__kernel void grid_sweep(LEVEL_PARAMETERS, uint entry_count, __global const uint *restrict windows,
                         __global uint *restrict slots, __global uint *restrict loads) {
    if (get_global_id(0) >= RUN(windows, 1, entry_count)[entry_count]) return;
    Level level = LEVEL;
    Stretch stretch = stretch_at(level, entry_count, windows, slots, get_global_id(0));
    uint parity = stretch.window.parity;
    for (uint x = stretch.last + 1; x-- > stretch.first;) {
        __global uint *slot = &stretch.slots[slot_at(stretch.window, x, stretch.y)];
        uint edges = *slot & ~PARITY;
        parity ^= *slot & PARITY;
        *slot = parity | edges;
        __global uint *load = loads + 2 * (size_t)cell_at(level, stretch.window, x, stretch.y);
        if (parity | edges) atomic_inc(&load[0]);
        if (edges) atomic_add(&load[1], edges);
    }
}

// The runs of a plan: what each cell adds to this level's words, and to the next level.
enum { PLAN_WORDS, PLAN_NODES, PLAN_ENTRIES, PLAN_EDGES };

FLATCL_INLINE uint kind_of_load(uint2 load, uint most_edges) {
    if (load.y > most_edges) return CELL_DIVIDED;
    return load.y || load.x > 1 ? CELL_LEAF : load.x ? CELL_INSIDE : CELL_OUTSIDE;
}

__kernel void grid_plan(uint cell_count, uint most_edges, __global const uint2 *restrict loads,
                        __global uint *restrict plan) {
    uint cell = get_global_id(0);
    if (cell >= cell_count) return;
    uint2 load = loads[cell];
    uint kind = kind_of_load(load, most_edges), is_divided = kind == CELL_DIVIDED;
    RUN(plan, PLAN_WORDS, cell_count)
    [cell] = kind == CELL_LEAF ? 1 + ENTRY_WORDS * load.x + load.y : 0;
    RUN(plan, PLAN_NODES, cell_count)[cell] = is_divided;
    RUN(plan, PLAN_ENTRIES, cell_count)[cell] = is_divided * load.x;
    RUN(plan, PLAN_EDGES, cell_count)[cell] = is_divided * load.y;
}

// Writes the cells. `words` is this level's part of the index, which starts at `base` in the whole.
__kernel void grid_link(LEVEL_PARAMETERS, uint cell_count, uint most_edges,
                        __global const uint2 *restrict loads, __global const uint *restrict plan,
                        uint base, __global uint *restrict words,
                        __global uint2 *restrict next_nodes) {
    uint cell = get_global_id(0);
    if (cell >= cell_count) return;
    uint kind = kind_of_load(loads[cell], most_edges), payload = 0;
    if (kind == CELL_LEAF) {
        uint leaf = cell_count + RUN(plan, PLAN_WORDS, cell_count)[cell];
        words[leaf] = loads[cell].x;
        payload = base + leaf;
    } else if (kind == CELL_DIVIDED) {
        payload = RUN(plan, PLAN_NODES, cell_count)[cell];
        uint2 within = (uint2)(cell, cell >> bits) & ((1u << bits) - 1);
        next_nodes[payload] = (nodes[cell >> 2 * bits] << bits) + within;
    }
    words[cell] = kind | payload;
}

// Makes each slot that is in use an entry of its leaf or of the next level. The slot is left
// holding where its edges go, or the number of its new entry. The loads count down as places are
// taken.
__kernel void grid_place_entries(LEVEL_PARAMETERS, uint entry_count,
                                 __global const uint *restrict windows,
                                 __global uint *restrict slots, __global uint *restrict loads,
                                 uint cell_count, __global const uint *restrict plan, uint base,
                                 __global uint *restrict words,
                                 __global uint2 *restrict next_entries) {
    if (get_global_id(0) >= RUN(windows, 1, entry_count)[entry_count]) return;
    Level level = LEVEL;
    Stretch stretch = stretch_at(level, entry_count, windows, slots, get_global_id(0));
    for (uint x = stretch.first; x <= stretch.last; x++) {
        __global uint *slot = &stretch.slots[slot_at(stretch.window, x, stretch.y)];
        if (!*slot) continue;
        uint cell = cell_at(level, stretch.window, x, stretch.y), edges = *slot & ~PARITY;
        uint kind = words[cell] & CELL_KIND, payload = words[cell] & ~CELL_KIND;
        uint polygon = stretch.window.row | (*slot & PARITY);
        __global uint *load = loads + 2 * (size_t)cell;
        if (kind == CELL_INSIDE) {
            words[cell] = CELL_INSIDE | stretch.window.row;
        } else if (kind == CELL_DIVIDED) {
            *slot = RUN(plan, PLAN_ENTRIES, cell_count)[cell] + atomic_dec(&load[0]) - 1;
            next_entries[*slot] = (uint2)(polygon, payload);
        } else {
            __global uint *leaf = words + (payload - base);
            uint start = 1 + ENTRY_WORDS * leaf[0] + atomic_sub(&load[1], edges) - edges;
            vstore3((uint3)(polygon, start, edges), atomic_dec(&load[0]) - 1, leaf + 1);
            *slot = payload - base + start;
        }
    }
}

__kernel void grid_place_edges(LEVEL_PARAMETERS, ShapeBatch restrict batch, real4 frame,
                               uint edge_count, __global const uint2 *restrict edges,
                               __global const uint *restrict windows,
                               __global uint *restrict all_slots, __global uint *restrict loads,
                               uint cell_count, __global const uint *restrict plan,
                               __global uint *restrict words, __global uint2 *restrict next_edges,
                               flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    if (state.row >= edge_count || edges[state.row].y == NO_ENTRY) return;
    Level level = LEVEL;
    uint vertex = edges[state.row].x;
    Window window = window_of(level, edges[state.row].y);
    Edge edge = edge_at(level, window, column_of(batch, &state).coords, frame, vertex);
    __global uint *slots = all_slots + windows[edges[state.row].y];
    for (uint y = edge.first_line; y <= edge.last_line; y++) {
        uint2 columns = columns_of(level, edge, y);
        for (uint x = max(columns.x, window.first.x); x <= min(columns.y, window.last.x); x++) {
            uint cell = cell_at(level, window, x, y);
            __global uint *slot = &slots[slot_at(window, x, y)];
            if ((words[cell] & CELL_KIND) == CELL_DIVIDED) {
                uint place = atomic_dec(&loads[2 * (size_t)cell + 1]) - 1;
                next_edges[RUN(plan, PLAN_EDGES, cell_count)[cell] + place] =
                    (uint2)(vertex, *slot);
            } else {
                uint flags = is_beyond(level, edge.a, (uint2)(x, y)) * EDGE_START_BEYOND |
                             is_beyond(level, edge.b, (uint2)(x, y)) * EDGE_END_BEYOND;
                words[atomic_inc(slot)] = vertex | flags;
            }
        }
    }
}

// Sorts each leaf's entries by row, by Shell's method. The order of an entry's edges does not
// matter.
__kernel void grid_sort(uint cell_count, uint base, __global uint *words) {
    uint cell = get_global_id(0);
    if (cell >= cell_count || (words[cell] & CELL_KIND) != CELL_LEAF) return;
    __global uint *leaf = words + ((words[cell] & ~CELL_KIND) - base), *entries = leaf + 1;
    for (uint gap = leaf[0]; gap > 1;) {
        gap = gap / 3 + 1;
        for (uint i = gap; i < leaf[0]; i++) {
            uint3 entry = vload3(i, entries);
            uint j = i;
            for (; j >= gap && (entries[ENTRY_WORDS * (j - gap)] & ~PARITY) > (entry.x & ~PARITY);
                 j -= gap)
                vstore3(vload3(j - gap, entries), j, entries);
            vstore3(entry, j, entries);
        }
    }
}
