// Distances in metres on the ellipsoid, between edges that are straight in longitude and latitude.
// `plane.cl` has the same four functions, and says what each must do.
//
// Bounds come from a sphere with the same longitudes and latitudes, and the ellipsoid's least
// radius of curvature: no path is shorter on the ellipsoid than on that.

#include "flatcl/box.cl"
#include "flatcl/geodesic/degrees.cl"
#include "flatcl/geodesic/geodesic.cl"

// A millionth less, which is far more than any round-off.
#define LEAST_RADIUS (EQUATORIAL_RADIUS * (1 - ECCENTRICITY_SQUARED) * (1 - 1e-6))
// Edges are cut into pieces of no more degrees than this, each of which is nearly straight.
#define PIECE_DEGREES 2.0

// A little less than the sines of up to a quarter turn.
FLATCL_INLINE double4 sines_from_below(double4 radians) {
    double4 xx = radians * radians;
    return radians * ((1 - xx * (1 / 6.0)) + xx * xx * (1 / 120.0 - xx * (1 / 5040.0)));
}

// No more than the cosine of any latitude from each `bottom` to its `top`.
FLATCL_INLINE double4 least_cosines(double4 bottom, double4 top) {
    return sines_from_below(greater4(90 - greater4(-bottom, top), (real4)0) * RADIANS_PER_DEGREE);
}

// No more than the haversine of the angle between any two of their points.
FLATCL_INLINE real4 box_gaps(Boxes a, real4 b) {
    double4 east = lesser4(greater4(a.left - b.z, b.x - a.right),
                           lesser4((a.left + 180) + (180 - b.z), (b.x + 180) + (180 - a.right)));
    double4 north = greater4(lesser4(a.bottom, (real4)90) - greater(b.w, -90),
                             lesser(b.y, 90) - greater4(a.top, (real4)-90));
    double4 x = sines_from_below(greater4(east, (real4)0) * (RADIANS_PER_DEGREE / 2));
    double4 y = sines_from_below(greater4(north, (real4)0) * (RADIANS_PER_DEGREE / 2));
    double4 gaps = y * y + least_cosines(a.bottom, a.top) * least_cosines(b.yyyy, b.wwww) * (x * x);
    return ((a.left > a.right) | (b.xxxx > b.zzzz)) ? (real4)REAL_MAX : gaps;
}

// A little more than the square of the sine of half the angle that `distance` makes on a circle. A
// tenth of a micrometre covers the round-off of a geodesic.
FLATCL_INLINE double haversine_from_above(double distance, double radius) {
    double half_angle = lesser((distance + 1e-7) * (0.5 / radius), M_PI / 2);
    double cube = half_angle * half_angle * half_angle;
    // The next term of the series takes it from below to above.
    double sine = sines_from_below((double4)half_angle).x + cube * cube * cube * (1 / 362880.0);
    return sine * sine;
}

FLATCL_INLINE real gap_limit(real distance) { return haversine_from_above(distance, LEAST_RADIUS); }

// Whether two places are certainly further apart than `distance`. The surface bends at least as
// much as it does at the poles, so a geodesic's chord is no longer than that of as long an arc
// there. Up to 2,000 km that is within a part in 10,000, which spares most solutions of the
// geodesic that a gap would let through.
FLATCL_INLINE bool is_further_than(Place a, Place b, double distance) {
    double2 round = b.reduced.x * direction_of_degrees(b.lon - a.lon);
    double out = round.x - a.reduced.x, up = AXIS_RATIO * (b.reduced.y - a.reduced.y);
    double longest = haversine_from_above(distance, EQUATORIAL_RADIUS / AXIS_RATIO);
    return out * out + round.y * round.y + up * up >
           longest * (4 / (AXIS_RATIO * AXIS_RATIO) * (1 + 1e-8));
}

// What reaches over a pole or the antimeridian takes in every longitude.
FLATCL_INLINE real4 reach_of(real4 box, real distance) {
    if (box.x > box.z) return box;
    double angle = lesser((distance + 1e-7) / LEAST_RADIUS, 4),
           cosine = least_cosines(box.yyyy, box.wwww).x;
    double north = angle / RADIANS_PER_DEGREE + DEGREES_SLACK * (angle >= cosine);
    double east = angle < cosine ? north / sqrt((cosine - angle) * (cosine + angle)) : 360;
    real4 reach = box + (real4)(-east, -north, east, north);
    if (greater(-reach.x, reach.z) >= 180 - DEGREES_SLACK) reach.xz = (real2)(-181, 181);
    return reach;
}

FLATCL_INLINE uint pieces_of(real2 a, real2 b) {
    double degrees = greater(fabs(b.x - a.x), fabs(b.y - a.y));
    return degrees > 0 ? (uint)(int)(lesser(degrees, 361) * (1 / PIECE_DEGREES)) + 1 : 0;
}

FLATCL_INLINE real2 along_edge(real2 a, real2 b, double fraction) {
    return fraction < 1 ? a + fraction * (b - a) : b;
}

// A place on an edge, as another place sees it.
typedef struct {
    double fraction;
    Place place;
    // It has the sign of the change in their distance along the edge.
    double receding;
    // Whether the edge runs so nearly across the line of sight that no place near is nearer.
    bool is_abeam;
} Sighting;

FLATCL_INLINE Sighting sight(Place from, real2 a, real2 b, double fraction) {
    Sighting seen = {fraction, place_at(along_edge(a, b, fraction))};
    double2 east = direction_of_degrees(seen.place.lon - from.lon), up = seen.place.reduced;
    double round = (b.x - a.x) * up.x;
    double climb = (b.y - a.y) * AXIS_RATIO * seen.place.stretch * seen.place.stretch;
    // The chord, in the frame of the place on the edge: outward from the axis, east, and north.
    double outward = up.x - from.reduced.x * east.x, aside = from.reduced.x * east.y;
    double north = up.y - from.reduced.y, level = outward * outward + aside * aside;
    // Near by, the ellipsoid's chord leaves as the geodesic does. Far off, the sphere's does
    // better.
    double squash = level + north * north < 2 ? AXIS_RATIO * AXIS_RATIO : 1;
    seen.receding = aside * round + climb * (squash * north * up.x - outward * up.y);
    double sine = aside * aside + (north * up.x - outward * up.y) * (north * up.x - outward * up.y);
    seen.is_abeam = seen.receding * seen.receding <= 1e-10 * sine * (round * round + climb * climb);
    return seen;
}

// The nearest place between one where the edge comes nearer and one where it recedes. The rate is
// close to linear on a piece, so the secant method needs few steps.
FLATCL_INLINE Place nearest_between(Place from, real2 a, real2 b, Sighting low, Sighting high) {
    double2 last = (double2)(low.fraction, low.receding);
    Sighting seen = high;
    for (int step = 0; step < 8 && !seen.is_abeam && seen.receding != last.y; step++) {
        double back = seen.receding * (seen.fraction - last.x) / (seen.receding - last.y);
        last = (double2)(seen.fraction, seen.receding);
        seen = sight(from, a, b, greater(low.fraction, lesser(high.fraction, last.x - back)));
    }
    return seen.place;
}

// The lesser of `least` and the distance from p to the edge. Each place at which the edge stops
// coming nearer is measured, unless it is past `bound`.
FLATCL_INLINE double distance_to_edge(real2 p, real2 a, real2 b, double least, double bound) {
    Place from = place_at(p);
    uint pieces = pieces_of(a, b);
    Sighting last = {0}, seen = {0};
    seen.receding = -1;
    // A last, imagined step recedes, so that the edge's end is measured if it is still coming
    // nearer.
    for (uint cut = 0; cut <= pieces + 1; cut++) {
        last = seen;
        if (!pieces)
            seen.place = place_at(a);
        else if (cut <= pieces)
            seen = sight(from, a, b, (double)cut / pieces);
        if (!pieces || cut > pieces) seen.receding = 1;
        if (last.receding >= 0 || seen.receding < 0) continue;
        Place to = cut == 0 || cut > pieces ? seen.place : nearest_between(from, a, b, last, seen);
        if (lesser(least, bound) >= REAL_MAX || !is_further_than(from, to, lesser(least, bound)))
            least = lesser(least, geodesic_distance(from, to));
        if (!pieces) break;
    }
    return least;
}

// Two pieces that do not cross are nearest at an end of one, to within a few parts in 10,000.
FLATCL_INLINE real edge_distance(real2 a, real2 b, real2 c, real2 d, real bound) {
    double least = REAL_MAX;
    uint first = !same_point(a, b) && same_point(c, d), last = !same_point(a, b);
    for (uint side = first; side <= last; side++) {
        real4 from = side ? (real4)(c, d) : (real4)(a, b),
              to = side ? (real4)(a, b) : (real4)(c, d);
        uint pieces = pieces_of(from.xy, from.zw);
        for (uint cut = 0; cut <= pieces; cut++) {
            real2 p = along_edge(from.xy, from.zw, pieces ? (double)cut / pieces : 0);
            if (pieces &&
                box_gap(point_box(p), edge_box(to.xy, to.zw)) > gap_limit(lesser(least, bound)))
                continue;
            least = distance_to_edge(p, to.xy, to.zw, least, bound);
        }
    }
    return least;
}
