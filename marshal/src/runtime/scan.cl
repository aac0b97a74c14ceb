// Exclusive prefix sums of several runs of `len` words, each followed by a word for its total.
// A work-group takes one tile of one run, and each of its items `per_item` words. Sums saturate,
// so an overflow shows in the total.

typedef struct {
    uint run;
    uint tile;
    __global uint *words;
    uint start;
    uint end;
} share;

FLATCL_INLINE share my_share(__global uint *words, uint len, uint per_item, uint tiles) {
    share mine;
    mine.run = get_group_id(0) / tiles;
    mine.tile = get_group_id(0) % tiles;
    mine.words = words + (size_t)mine.run * (len + 1);
    uint item = mine.tile * get_local_size(0) + get_local_id(0);
    mine.start = min(item * per_item, len);
    mine.end = min(mine.start + per_item, len);
    return mine;
}

// Leaves in `sums[i]` the sum of the shares of work-items 0 to i.
FLATCL_INLINE void sum_shares(share mine, __local uint *sums) {
    uint item = get_local_id(0), sum = 0;
    for (uint i = mine.start; i < mine.end; i++) sum = add_sat(sum, mine.words[i]);
    sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < get_local_size(0); step *= 2) {
        uint before = item >= step ? sums[item - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = add_sat(sums[item], before);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void scan_sum_tiles(__global uint *words, uint len, uint per_item, uint tiles,
                             __global uint *tile_sums) {
    __local uint sums[256];
    share mine = my_share(words, len, per_item, tiles);
    sum_shares(mine, sums);
    if (get_local_id(0) == 0)
        tile_sums[mine.run * (tiles + 1) + mine.tile] = sums[get_local_size(0) - 1];
}

// `tile_starts` is the scan of `tile_sums`, and is not read if there is only one tile.
__kernel void scan_tiles(__global uint *words, uint len, uint per_item, uint tiles,
                         __global uint *tile_starts, __global uint *totals) {
    __local uint sums[256];
    share mine = my_share(words, len, per_item, tiles);
    uint item = get_local_id(0);
    // No item starts from the last one's sum, and on a CPU the last is the only one.
    share summed = mine;
    if (item == get_local_size(0) - 1) summed.end = summed.start;
    sum_shares(summed, sums);
    uint sum = tiles > 1 ? tile_starts[mine.run * (tiles + 1) + mine.tile] : 0;
    if (item > 0) sum = add_sat(sum, sums[item - 1]);
    uint i = mine.start;
    // Neighbouring work-items are far apart here, so a GPU pays for each access, whatever its
    // width.
    for (bool is_aligned = (mine.words + i - words) % 4 == 0; is_aligned && i + 4 <= mine.end;
         i += 4) {
        __global uint4 *four = (__global uint4 *)(mine.words + i);
        uint4 counts = *four, starts = (uint4)(sum, add_sat(sum, counts.x), 0u, 0u);
        starts.z = add_sat(starts.y, counts.y);
        starts.w = add_sat(starts.z, counts.z);
        sum = add_sat(starts.w, counts.w);
        *four = starts;
    }
    for (; i < mine.end; i++) {
        uint word = mine.words[i];
        mine.words[i] = sum;
        sum = add_sat(sum, word);
    }
    if (mine.tile == tiles - 1 && item == get_local_size(0) - 1)
        mine.words[len] = totals[mine.run] = sum;
}
