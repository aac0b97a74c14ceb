// Goes round cycles from all their items at once. In each round an item takes in what the one that
// it links to knows, and links twice as far back, so a cycle of n items takes log n rounds.

#include "flatcl/crew.cl"

typedef struct {
    // The item before this one, and how far back that is.
    uint link;
    uint span;
    // These start as the item's own. They become its cycle's least key, the item that has it, how
    // far back that is, and the union of the marks.
    uint key;
    uint leader;
    uint distance;
    uint marks;
} Hop;

// `hops` is followed by room for as many more. Gives where they end up.
FLATCL_INLINE __global const Hop *crew_go_round(Crew crew, __global Hop *hops, uint len) {
    __global Hop *spare = hops + len;
    crew_sync(crew);
    for (bool has_news = true; has_news;) {
        has_news = false;
        for (uint i = crew.lane; i < len; i += crew.size) {
            Hop own = hops[i], far = hops[own.link];
            has_news |= far.key < own.key || far.marks & ~own.marks;
            if (far.key < own.key) {
                own.key = far.key;
                own.leader = far.leader;
                own.distance = own.span + far.distance;
            }
            own.link = far.link;
            own.span += far.span;
            own.marks |= far.marks;
            spare[i] = own;
        }
        __global Hop *known = spare;
        spare = hops;
        hops = known;
        has_news = crew_any(crew, has_news);
    }
    return hops;
}
