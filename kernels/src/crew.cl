// Work-items that do one job together, such as a large row. See `crew.rs`.
//
// A function that takes a `Crew` is written once for any number of them: a work-group for a large
// job, or one work-item alone for a small one. All lanes call it, and take the same way to each
// `crew_` function. Memory through which they pass anything must not be `restrict`.

#include "flatcl/real.cl"
#include "flatcl/steps.cl"

// Each lane's room in local memory. As in `crew.rs`, it takes at most 16 bytes.
typedef union {
    uint word;
    real numbers[2];
    struct {
        real number;
        uint word;
    } pair;
} Slot;

typedef struct {
    uint lane;
    uint size;
    // Known to the compiler, so that a kernel of lone work-items has no barrier.
    bool is_group;
    __local Slot *slots;
} Crew;

#define CREW_PARAMETER __local uint4 *crew_slots
#define MY_CREW ((Crew){get_local_id(0), get_local_size(0), true, (__local Slot *)crew_slots})
#define ALONE ((Crew){0, 1, false, 0})

// After this, each lane sees what the others wrote before it.
FLATCL_INLINE void crew_sync(Crew crew) {
    if (crew.is_group) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// The `word` that `lane` gives.
FLATCL_INLINE uint crew_ask(Crew crew, uint word, uint lane) {
    if (!crew.is_group) return word;
    crew.slots[crew.lane].word = word;
    crew_sync(crew);
    word = crew.slots[lane].word;
    crew_sync(crew);
    return word;
}

// The sum of the words that the lanes before this one give, and that of all.
FLATCL_INLINE uint2 crew_sums(Crew crew, uint word) {
    if (!crew.is_group) return (uint2)(0, word);
    crew.slots[crew.lane].word = word;
    crew_sync(crew);
    uint2 sums = 0;
    for (uint lane = 0; lane < crew.size; lane++)
        sums += (uint2)(lane < crew.lane, 1) * crew.slots[lane].word;
    crew_sync(crew);
    return sums;
}

FLATCL_INLINE uint crew_least(Crew crew, uint word) {
    if (!crew.is_group) return word;
    if (crew.lane == 0) crew.slots->word = word;
    crew_sync(crew);
    if (crew.lane) atomic_min(&crew.slots->word, word);
    crew_sync(crew);
    word = crew.slots->word;
    crew_sync(crew);
    return word;
}

FLATCL_INLINE bool crew_any(Crew crew, bool holds) { return !crew_least(crew, !holds); }

// Between `crew_start_count` and `crew_end_count`, lanes take numbers with `take_number`, and the
// slots serve nothing else. `count` is the work-item's own.
FLATCL_INLINE uint crew_start_count(Crew crew) {
    if (crew.is_group && crew.lane == 0) crew.slots->word = 0;
    crew_sync(crew);
    return 0;
}

FLATCL_INLINE uint take_number(Crew crew, uint *count) {
    return crew.size > 1 ? atomic_inc(&crew.slots->word) : (*count)++;
}

FLATCL_INLINE uint crew_end_count(Crew crew, uint count) {
    crew_sync(crew);
    if (crew.size > 1) count = crew.slots->word;
    crew_sync(crew);
    return count;
}

// The first and the end of this lane's items, if each takes `each` of `len`.
FLATCL_INLINE uint2 lane_range(Crew crew, uint each, uint len) {
    return min((uint2)(crew.lane, crew.lane + 1) * each, (uint2)len);
}

FLATCL_INLINE uint items_in_lane(Crew crew, uint len) { return (len + crew.size - 1) / crew.size; }

// As in `crew.rs`. A job of more items than this gets a larger crew.
#define HUGE_JOB 8192u

// `jobs` has in its even words how many are left to crews, which starts at zero, and then their
// numbers. Its odd words have the same for the huge ones.
FLATCL_INLINE void leave_to_crew(__global uint *jobs, uint job, uint items) {
    jobs += items > HUGE_JOB;
    jobs[2 + 2 * atomic_inc(jobs)] = job;
}

// The last parameters of a kernel that has `FOR_MY_JOBS`, in which `jobs[place]` is each job.
#define JOBS_PARAMETERS uint are_huge, CREW_PARAMETER
#define FOR_MY_JOBS(place, jobs)                                                                   \
    for (uint place = 2 + are_huge + 2 * get_group_id(0); place / 2 <= jobs[are_huge];             \
         place += 2 * get_num_groups(0))
