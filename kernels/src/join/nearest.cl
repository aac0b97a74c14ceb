// The k rows of an indexed layer that are nearest to each left row.

#include "flatcl/distance/between.cl"
#include "flatcl/join/matches.cl"
#include "flatcl/join/nearby.cl"
#include "flatcl/join/rows.cl"

// A row's neighbours so far, as a heap with the farthest first. Of equals, the higher row is
// farther.
typedef struct {
    __global uint *rows;
    __global real *distances;
    uint len;
} Heap;

FLATCL_INLINE bool is_farther(Heap heap, uint place, real distance, uint row) {
    return heap.distances[place] > distance ||
           (heap.distances[place] == distance && heap.rows[place] > row);
}

FLATCL_INLINE void heap_put(Heap heap, uint place, real distance, uint row) {
    heap.distances[place] = distance;
    heap.rows[place] = row;
}

FLATCL_INLINE void heap_push(Heap *heap, real distance, uint row) {
    uint place = heap->len++;
    for (; place && !is_farther(*heap, (place - 1) / 2, distance, row); place = (place - 1) / 2)
        heap_put(*heap, place, heap->distances[(place - 1) / 2], heap->rows[(place - 1) / 2]);
    heap_put(*heap, place, distance, row);
}

FLATCL_INLINE void heap_replace_farthest(Heap heap, real distance, uint row) {
    uint place = 0;
    for (uint child; (child = 2 * place + 1) < heap.len; place = child) {
        child += child + 1 < heap.len &&
                 is_farther(heap, child + 1, heap.distances[child], heap.rows[child]);
        if (!is_farther(heap, child, distance, row)) break;
        heap_put(heap, place, heap.distances[child], heap.rows[child]);
    }
    heap_put(heap, place, distance, row);
}

// Whether a sorted list has a pair.
FLATCL_INLINE bool is_listed(__global const uint2 *pairs, uint len, uint2 pair) {
    for (uint low = 0; low < len;) {
        uint middle = low + (len - low) / 2;
        uint2 there = pairs[middle];
        if (there.x == pair.x && there.y == pair.y) return true;
        if (there.x < pair.x || (there.x == pair.x && there.y < pair.y))
            low = middle + 1;
        else
            len = middle;
    }
    return false;
}

// At first, fills each row's `k` places in `best_rows` and `best`, and counts its neighbours in
// `starts`. Once that is scanned, lists them, searching again only if ties did not fit.
__kernel void nearest(LAYER_PARAMETERS(left), LAYER_PARAMETERS(right), ROW_TREE_PARAMETERS,
                      __global const uint2 *restrict seeds, __global const uint *restrict order,
                      uint k, uint all_ties, real bound, __global const uint2 *restrict excluded,
                      uint excluded_count, __global uint *restrict best_rows,
                      __global real *restrict best, __global uint *restrict starts, uint is_counted,
                      uint first_left, __global Neighbour *restrict found, flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    Layer left = LAYER(left, &state), right = LAYER(right, &state);
    if (state.row >= SHAPES(len)(left.all.shapes)) return;
    uint row = is_counted ? state.row : order[state.row], ties = 0, place = 0;
    Heap heap = {best_rows + (size_t)row * k, best + (size_t)row * k, 0};
    if (is_counted) {
        place = starts[row];
        uint count = starts[row + 1] - place;
        for (uint i = 0; i < count && count <= k; i++)
            found[place + i] = (Neighbour){first_left + row, heap.rows[i], heap.distances[i]};
        if (count <= k) return;
        bound = heap.distances[0];
    }
    real4 box = left.bounds[row];
    Tree tree = ROW_TREE;
    Branches branches;
    Search search = search_around(&branches, tree, seeds[row].x, box);
    for (uint leaf; search_next(&search, tree, bound, &leaf);) {
        uint other = leaf_rows[leaf];
        if (is_listed(excluded, excluded_count, (uint2)(first_left + row, other))) continue;
        real4 there = node_box(tree, 0, leaf);
        bool is_point = same_point(there.xy, there.zw);
        bool loses_ties = !all_ties && heap.len == k && other > heap.rows[0];
        real distance;
        if (loses_ties && bound == 0) {
            distance = FAR;
        } else if (is_point && same_point(box.xy, box.zw)) {
            distance = point_distance(box.xy, there.xy, bound);
        } else {
            Geometry small = geometry_at(left, row), large = geometry_at(right, other);
            put_smaller_first(&small, &large);
            distance = share_distance(&small, &large, whole_share(), bound, 0);
        }
        if (distance == FAR || distance > bound || (loses_ties && distance == bound)) {
            // Thousands of addresses may share one point. Their later leaves are higher rows.
            if (is_point) {
                search.beaten = there.xy;
                search.beaten_leaf = leaf;
            }
            continue;
        }
        if (is_counted) {
            if (place < starts[row + 1])
                found[place++] = (Neighbour){first_left + row, other, distance};
        } else if (heap.len < k) {
            heap_push(&heap, distance, other);
            if (heap.len == k) bound = heap.distances[0];
        } else {
            if (is_farther(heap, 0, distance, other)) heap_replace_farthest(heap, distance, other);
            // One row at the old bound is left out, and is a tie for as long as that bound holds.
            ties = heap.distances[0] == bound ? ties + 1 : 0;
            bound = heap.distances[0];
        }
    }
    if (!is_counted) starts[row] = heap.len + all_ties * ties;
}
