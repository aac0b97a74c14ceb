// Angles as directions: a cosine in x and a sine in y, which keeps their precision near both axes.

#include "flatcl/real.cl"

#define RADIANS_PER_DEGREE (M_PI / 180)

// For up to an eighth of a turn, in radians. Unlike a driver's, these are the same on every device.
FLATCL_INLINE double small_sin(double x) {
    double xx = x * x, sum = fma(xx, -1 / 1307674368000.0, 1 / 6227020800.0);
    sum = fma(xx, fma(xx, fma(xx, sum, -1 / 39916800.0), 1 / 362880.0), -1 / 5040.0);
    return fma(x * xx, fma(xx, fma(xx, sum, 1 / 120.0), -1 / 6.0), x);
}

FLATCL_INLINE double small_cos(double x) {
    double xx = x * x, sum = fma(xx, 1 / 20922789888000.0, -1 / 87178291200.0);
    sum = fma(xx, fma(xx, fma(xx, sum, 1 / 479001600.0), -1 / 3628800.0), 1 / 40320.0);
    return fma(xx, fma(xx, fma(xx, fma(xx, sum, -1 / 720.0), 1 / 24.0), -0.5), 1.0);
}

// For up to a few turns either way. It is exact at right angles.
FLATCL_INLINE double2 direction_of_degrees(double angle) {
    int quarters = (int)(angle * (1 / 90.0) + 16.5) - 16;
    double rest = (angle - 90.0 * quarters) * RADIANS_PER_DEGREE;
    double c = small_cos(rest), s = small_sin(rest);
    double x = quarters & 1 ? 0 - s : c, y = quarters & 1 ? c : s;
    return (double2)(quarters & 2 ? 0 - x : x, quarters & 2 ? 0 - y : y);
}

FLATCL_INLINE double2 unit_direction(double2 v) { return v * (1 / sqrt(v.x * v.x + v.y * v.y)); }

// The directions of the sum of two angles, and of `to` less `from`.
FLATCL_INLINE double2 turned_by(double2 v, double2 turn) {
    return (double2)(v.x * turn.x - v.y * turn.y, v.y * turn.x + v.x * turn.y);
}

FLATCL_INLINE double2 turn_between(double2 from, double2 to) {
    return turned_by(to, (double2)(from.x, -from.y));
}

// The arctangent, for up to a sixteenth of a turn: a Chebyshev fit, good to 6e-18 of its value.
FLATCL_INLINE double small_atan(double x) {
    double xx = x * x, sum = fma(xx, -0.019162068915902577, 0.03921955253255129);
    sum = fma(xx, fma(xx, sum, -0.05085030492810941), 0.058580687568615106);
    sum = fma(xx, fma(xx, sum, -0.06664502215671447), 0.07692182535116648);
    sum = fma(xx, fma(xx, sum, -0.09090904549884611), 0.11111111014561013);
    sum = fma(xx, fma(xx, sum, -0.14285714284657894), 0.1999999999999548);
    return fma(x * xx, fma(xx, sum, -1 / 3.0), x);
}

// As `atan2`, which on PoCL takes several times as long, for a finite direction of any length.
FLATCL_INLINE double radians_of(double2 v) {
    double x = fabs(v.x), y = fabs(v.y), low = y > x ? x : y, high = y > x ? y : x;
    bool is_diagonal = low > (M_SQRT2 - 1) * high;
    double rise = is_diagonal ? low - high : low, run = is_diagonal ? low + high : high;
    double angle = (is_diagonal ? M_PI_4 : 0) + small_atan(rise / (run == 0 ? 1 : run));
    angle = y > x ? M_PI_2 - angle : angle;
    angle = as_long(v.x) < 0 ? M_PI - angle : angle;
    return as_long(v.y) < 0 ? -angle : angle;
}

// The degrees east from one longitude to another, the short way round.
FLATCL_INLINE double degrees_east(double from, double to) {
    double east = to - from;
    if (fabs(east) <= 180) return east;
    // Moving each by half the turns loses nothing of a short step over the antimeridian.
    double shift = 180 * rint(east / 360);
    return clamp((to - shift) - (from + shift), -180.0, 180.0);
}
