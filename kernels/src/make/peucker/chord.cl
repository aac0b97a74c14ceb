// Distances from vertices to the chord that would replace them.

#include "flatcl/box.cl"
#include "flatcl/crew.cl"

// The vertices of a layer, and how distances from them are measured.
typedef struct {
    __global const real2 *coords;
    // For each vertex, the metres in a unit of x and of y there. Null on the plane.
    __global const real2 *scales;
} Vertices;

typedef struct {
    real2 a;
    real2 b;
    real2 scale;
    real2 step;
    real squared_length;
    real length;
} Chord;

// Unlike `dot`, it rounds alike on every device.
FLATCL_INLINE real inner(real2 u, real2 v) { return u.x * v.x + u.y * v.y; }

FLATCL_INLINE Chord chord_between(real2 a, real2 b, real2 scale) {
    real2 step = (b - a) * scale;
    Chord chord = {a, b, scale, step, inner(step, step), sqrt(inner(step, step))};
    return chord;
}

// It rounds as GEOS does, so that the same vertex wins where two are equally far.
FLATCL_INLINE real distance_to_chord(Chord chord, real2 p) {
    real2 u = (p - chord.a) * chord.scale;
    real along = inner(u, chord.step);
    if (along > 0 && along < chord.squared_length)
        return fabs((u.x * chord.step.y - u.y * chord.step.x) / chord.squared_length) *
               chord.length;
    if (along > 0) u = (p - chord.b) * chord.scale;
    return sqrt(inner(u, u));
}

// The first of the vertices that are farthest from a chord.
typedef struct {
    real distance;
    uint vertex;
} Farthest;

#define NONE_FARTHEST ((Farthest){-1, 0})

FLATCL_INLINE Farthest farther_of(Farthest a, Farthest b) {
    return a.distance > b.distance || (a.distance == b.distance && a.vertex < b.vertex) ? a : b;
}

// Among every `stride`th vertex from `first` to `end`. `chord` has a scale of 1.
FLATCL_INLINE Farthest farthest_of_some(Vertices all, Chord chord, uint first, uint end,
                                        uint stride) {
    Farthest own = NONE_FARTHEST;
    for (uint vertex = first; vertex < end; vertex += stride) {
        if (all.scales) chord = chord_between(chord.a, chord.b, all.scales[vertex]);
        real distance = distance_to_chord(chord, all.coords[vertex]);
        own.vertex = distance > own.distance ? vertex : own.vertex;
        own.distance = greater(own.distance, distance);
    }
    return own;
}

// Takes in the vertices from `first` to `end`.
FLATCL_INLINE Farthest farthest_among(Vertices all, Chord chord, uint first, uint end,
                                      Farthest best) {
    return farther_of(farthest_of_some(all, chord, first, end, 1), best);
}

// Among the vertices between `first` and `last`, from their chord.
FLATCL_INLINE Farthest crew_farthest(Crew crew, Vertices all, uint first, uint last) {
    Chord chord = chord_between(all.coords[first], all.coords[last], (real2)1);
    Farthest far = farthest_of_some(all, chord, first + 1 + crew.lane, last, crew.size);
    // Each lane takes in what three others have, until all have everything.
    for (uint apart = 1; apart < crew.size; apart *= 4) {
        crew.slots[crew.lane].pair.number = far.distance;
        crew.slots[crew.lane].pair.word = far.vertex;
        crew_sync(crew);
        for (uint i = 1; i < 4; i++) {
            __local Slot *slot = crew.slots + ((crew.lane + i * apart) & (crew.size - 1));
            far = farther_of((Farthest){slot->pair.number, slot->pair.word}, far);
        }
        crew_sync(crew);
    }
    return far;
}
