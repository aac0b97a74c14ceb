// The discrete Fréchet distance: the shortest leash with which two walkers can each step through
// their geometry's vertices in order, one or both at a time.
//
// The leash for each pair of vertices is a cell of a table, with a row for each vertex of the
// longer geometry. It follows from the cells above, to the left and between, so only a front is
// kept. A large table is cut into strips of `side` columns, a crew for each. Every launch takes
// each strip one tile further down, and each strip runs one tile behind that to its left. In the
// same way each lane of a crew has a few columns, and runs one row behind the lane to its left.

#include "flatcl/crew.cl"
#include "flatcl/distance/metric.cl"
#include "flatcl/make/arrays.cl"
#include "flatcl/pairing.cl"

// As in `mod.rs`. The most columns of one work-item.
#define LANE_COLUMNS 64u
// The most rows for each strip over which a first guess at the leash is worth a work-item's time.
#define GUESSED_ROWS 16384u

#if GEO_GEODESIC

// A cell, from the least of those before it. Past `ceiling`, any value past it will do.
FLATCL_INLINE real leash_at(real2 p, real2 q, real before, real ceiling) {
    if (before > ceiling) return FAR;
    real gap = box_gap(point_box(p), point_box(q));
    if (gap > gap_limit(ceiling)) return FAR;
    // The bound from below is within 1.2% of the distance, but for round-off at the antimeridian.
    if (gap * 1.03 < gap_limit(before) && before > 1e-3 && fabs(p.x - q.x) < 359) return before;
    return greater(before, geodesic_distance(place_at(p), place_at(q)));
}

FLATCL_INLINE real distance_of_leash(real leash) { return leash; }

#else

// Cells hold squares, which are in the same order.
FLATCL_INLINE real leash_at(real2 p, real2 q, real before, real ceiling) {
    return greater(before, squared(p - q));
}

FLATCL_INLINE real distance_of_leash(real leash) { return leash >= FAR ? INFINITY : sqrt(leash); }

#endif

typedef struct {
    __global const real2 *down;
    __global const real2 *across;
    uint rows;
    uint columns;
} Table;

FLATCL_INLINE Table table_of(Geometry small, Geometry large) {
    put_smaller_first(&small, &large);
    Table table = {large.coords + large.first, small.coords + small.first, vertex_count(&large),
                   vertex_count(&small)};
    return table;
}

#define TABLE_OF(state, pair) table_of(LEFT_OF(state, pair), RIGHT_OF(state, pair))

FLATCL_INLINE uint strips_of(Table table, uint side) { return (table.columns + side - 1) / side; }

// A strip with none beside it may have taller tiles.
FLATCL_INLINE uint tile_height(Table table, uint side) {
    return side * side / min(table.columns, side);
}

// Where part `number` of `count` nearly equal parts of `len` starts.
FLATCL_INLINE uint even_start(uint len, uint number, uint count) {
    return len / count * number + min(number, len % count);
}

// Part `number` of `count` of the table, along its diagonal.
FLATCL_INLINE Table diagonal_part(Table table, uint number, uint count) {
    uint top = even_start(table.rows, number, count),
         left = even_start(table.columns, number, count);
    Table part = {table.down + top, table.across + left,
                  even_start(table.rows, number + 1, count) - top,
                  even_start(table.columns, number + 1, count) - left};
    return part;
}

// Over a lane's rows, the leash of the walk down the diagonal, which is no shorter than the best.
FLATCL_INLINE real diagonal_leash(Crew crew, Table table) {
    real leash = 0;
    for (uint row = crew.lane; row < table.rows; row += crew.size)
        leash =
            leash_at(table.down[row], table.across[row * table.columns / table.rows], leash, FAR);
    return leash;
}

// Takes a front down to the row of `p`. `left` is the cell before that row's first, and `between`
// the one above that. Outside the `live` columns the front is past the ceiling, and matters to no
// cell.
FLATCL_INLINE uint2 sweep_row(real *front, __global const real2 *across, uint columns, uint2 live,
                              real2 p, real between, real left, real ceiling) {
    uint low = columns, high = 0;
    for (uint column = lesser(between, left) <= ceiling ? 0 : live.x; column < columns; column++) {
        real above = front[column];
        left = leash_at(p, across[column], lesser(lesser(above, between), left), ceiling);
        front[column] = left;
        between = above;
        if (left <= ceiling) {
            low = min(low, column);
            high = column + 1;
        } else if (column >= live.y) {
            break;
        }
    }
    return (uint2)(low, high);
}

// Measures the pairs of up to `most_alone` cells. For the others, `counts` gets two runs of
// `pair_count + 1`, of strips and of numbers to keep, and `waves` the launches that they take.
// Their `ceilings` are floats that no cell of the best walk is past.
__kernel void frechet_small(PAIRING_PARAMETERS, uint side, uint most_alone,
                            __global uint *restrict counts, __global uint *restrict ceilings,
                            __global uint *restrict waves, __global real *restrict distances,
                            flatcl_faults faults) {
    flatcl_state state = flatcl_begin(faults);
    uint pair = state.row, strips = 0, kept = 0;
    if (pair >= pair_count) return;
    Table table = TABLE_OF(&state, pair);
    if (!table.columns) {
        distances[pair] = REAL_NAN;
    } else if (table.rows <= most_alone / table.columns) {
        real front[LANE_COLUMNS], ceiling = diagonal_leash(ALONE, table);
        for (uint column = 0; column < table.columns; column++) front[column] = FAR;
        uint2 live = (uint2)(0, table.columns);
        for (uint row = 0; row < table.rows; row++)
            live = sweep_row(front, table.across, table.columns, live, table.down[row],
                             row ? FAR : 0, FAR, ceiling);
        distances[pair] = distance_of_leash(front[table.columns - 1]);
    } else {
        strips = strips_of(table, side);
        kept = table.columns + (strips - 1) * 2 * (side + 1);
        atomic_max(waves, (table.rows - 1) / tile_height(table, side) + strips);
        ceilings[pair] = table.rows / strips > GUESSED_ROWS ? as_uint(INFINITY) : 0;
    }
    counts[pair] = strips;
    counts[pair_count + 1 + pair] = kept;
}

// A crew for each strip. `starts` is the scan of those counts.
#define STRIP_PARAMETERS                                                                           \
    PAIRING_PARAMETERS, uint side, __global const uint *restrict starts,                           \
        __global uint *restrict ceilings, flatcl_faults faults

__kernel void frechet_ceilings(STRIP_PARAMETERS, CREW_PARAMETER) {
    flatcl_state state = flatcl_begin(faults);
    uint pair = list_between(starts, 0, pair_count, get_group_id(0));
    Table table = TABLE_OF(&state, pair);
    uint strips = strips_of(table, side);
    if (table.rows / strips > GUESSED_ROWS) return;
    Table part = diagonal_part(table, get_group_id(0) - starts[pair], strips);
    real leash = diagonal_leash(MY_CREW, part);
    // The next float up is no less, however the conversion rounds.
    atomic_max(&ceilings[pair], as_uint((float)lesser(greater(leash, FLT_MIN), FLT_MAX)) + 1);
}

// What one strip hands the next: a tile's last column, after the cell above it. Either may be null.
typedef struct {
    __global const real *in;
    __global real *out;
} Seams;

// Takes the `kept` front from the row above a tile to its last. `corner` is the cell above and to
// the left of the tile. A strip's first tile has nothing above it.
FLATCL_INLINE void sweep_tile(Crew crew, Table tile, __global real *kept, bool is_first,
                              real corner, real ceiling, Seams seams, __global real *distance) {
    uint each = items_in_lane(crew, tile.columns), lanes = (tile.columns + each - 1) / each;
    uint2 mine = lane_range(crew, each, tile.columns);
    uint columns = mine.y - mine.x;
    bool is_last = crew.lane + 1 == lanes;
    real front[LANE_COLUMNS], last = FAR, least = corner;
    for (uint column = 0; column < columns; column++)
        least = lesser(least, last = front[column] = is_first ? FAR : kept[mine.x + column]);
    for (uint row = crew.lane; seams.in && row < tile.rows; row += crew.size)
        least = lesser(least, seams.in[row + 1]);
    if (seams.out && is_last) seams.out[0] = last;

    // Where the geometries are alike, no walk that could be the best comes to most tiles.
    uint steps = crew_any(crew, least <= ceiling) ? tile.rows + lanes - 1 : 0;
    for (uint row = crew.lane; !steps && seams.out && row < tile.rows; row += crew.size)
        seams.out[row + 1] = FAR;
    uint2 live = (uint2)(0, columns);
    real2 p = tile.down[0];
    for (uint step = 0; step < steps; step++) {
        uint row = step - crew.lane;
        // It is asked for a step before it is needed.
        real2 next = tile.down[row + 1 < tile.rows ? row + 1 : 0];
        crew.slots[crew.lane].numbers[step % 2] = last;
        crew_sync(crew);
        real left = crew.lane                     ? crew.slots[crew.lane - 1].numbers[step % 2]
                    : seams.in && row < tile.rows ? seams.in[row + 1]
                                                  : FAR;
        if (row < tile.rows && columns) {
            live = sweep_row(front, tile.across + mine.x, columns, live, p, corner, left, ceiling);
            last = front[columns - 1];
            if (seams.out && is_last) seams.out[row + 1] = last;
        }
        corner = left;
        p = next;
    }
    for (uint column = 0; (steps || is_first) && column < columns; column++)
        kept[mine.x + column] = front[column];
    if (distance && is_last) *distance = distance_of_leash(last);
}

// A pair keeps its front, and then two seams between each two strips, so that one is written while
// the other is read.
__kernel void frechet_wave(STRIP_PARAMETERS, __global real *kept, uint wave,
                           __global real *restrict distances, CREW_PARAMETER) {
    flatcl_state state = flatcl_begin(faults);
    uint pair = list_between(starts, 0, pair_count, get_group_id(0));
    Table table = TABLE_OF(&state, pair);
    uint strip = get_group_id(0) - starts[pair], left = strip * side;
    uint height = tile_height(table, side), step = wave - strip, top = step * height;
    if (strip > wave || step > (table.rows - 1) / height) return;
    Table tile = {table.down + top, table.across + left, min(table.rows - top, height),
                  min(table.columns - left, side)};
    bool is_last = left + tile.columns == table.columns;
    kept += starts[pair_count + 1 + pair];
    __global real *seam = kept + table.columns + (2 * strip + step % 2) * (side + 1);
    Seams seams = {strip ? seam - 2 * (side + 1) : 0, is_last ? 0 : seam};
    real corner = strip ? seams.in[0] : wave ? FAR : 0;
    sweep_tile(MY_CREW, tile, kept + left, !step, corner, as_float(ceilings[pair]), seams,
               is_last && top + tile.rows == table.rows ? distances + pair : 0);
}
