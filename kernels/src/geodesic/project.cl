// Web Mercator and UTM, both ways. UTM is Krüger's series to the sixth order, as C. F. F. Karney
// gives it in "Transverse Mercator with an accuracy of a few nanometers" (2011).

#include "flatcl/geodesic/degrees.cl"
#include "flatcl/geodesic/wgs84.cl"
#include "flatcl/make/arrays.cl"

// What a map has no place for.
#define OFF_MAP ((double2)NAN)

FLATCL_INLINE double2 web_mercator_of(double2 p, double meridian, double equator) {
    if (fabs(p.y) >= 90) return OFF_MAP;
    double2 up = direction_of_degrees(p.y);
    double lon = is_longitude(p.x) ? p.x : degrees_east(meridian, p.x);
    return EQUATORIAL_RADIUS * (double2)(lon * RADIANS_PER_DEGREE, asinh(up.y / up.x));
}

FLATCL_INLINE double2 web_mercator_place(double2 p, double meridian, double equator) {
    p /= EQUATORIAL_RADIUS;
    double lon = p.x / RADIANS_PER_DEGREE, lat = atan(sinh(p.y)) / RADIANS_PER_DEGREE;
    return (double2)(is_longitude(lon) ? lon : degrees_east(meridian, lon), lat);
}

// A polynomial with no constant term in the third flattening.
#define THIRD (FLATTENING / (2 - FLATTENING))
#define IN_THIRD(a, b, c, d, e, f)                                                                 \
    (THIRD * (a + THIRD * (b + THIRD * (c + THIRD * (d + THIRD * (e + THIRD * (f)))))))

#define FALSE_EASTING 500000.0
// Metres on the map for each radian along the zone's meridian.
#define UTM_RADIUS                                                                                 \
    (0.9996 * EQUATORIAL_RADIUS / (1 + THIRD) *                                                    \
     (1 + IN_THIRD(0, 1 / 4.0, 0, 1 / 64.0, 0, 1 / 256.0)))
// How far from that meridian, in those radians, the series are good to a millimetre.
#define UTM_REACH 1.5

// From the conformal sphere's transverse Mercator to the ellipsoid's, and back.
__constant double TO_ELLIPSOID[6] = {
    IN_THIRD(1 / 2.0, -2 / 3.0, 5 / 16.0, 41 / 180.0, -127 / 288.0, 7891 / 37800.0),
    IN_THIRD(0, 13 / 48.0, -3 / 5.0, 557 / 1440.0, 281 / 630.0, -1983433 / 1935360.0),
    IN_THIRD(0, 0, 61 / 240.0, -103 / 140.0, 15061 / 26880.0, 167603 / 181440.0),
    IN_THIRD(0, 0, 0, 49561 / 161280.0, -179 / 168.0, 6601661 / 7257600.0),
    IN_THIRD(0, 0, 0, 0, 34729 / 80640.0, -3418889 / 1995840.0),
    IN_THIRD(0, 0, 0, 0, 0, 212378941 / 319334400.0),
};
__constant double TO_SPHERE[6] = {
    -IN_THIRD(1 / 2.0, -2 / 3.0, 37 / 96.0, -1 / 360.0, -81 / 512.0, 96199 / 604800.0),
    -IN_THIRD(0, 1 / 48.0, 1 / 15.0, -437 / 1440.0, 46 / 105.0, -1118711 / 3870720.0),
    -IN_THIRD(0, 0, 17 / 480.0, -37 / 840.0, -209 / 4480.0, 5569 / 90720.0),
    -IN_THIRD(0, 0, 0, 4397 / 161280.0, -11 / 504.0, -830251 / 7257600.0),
    -IN_THIRD(0, 0, 0, 0, 4583 / 161280.0, -108847 / 3991680.0),
    -IN_THIRD(0, 0, 0, 0, 0, 20648693 / 638668800.0),
};
// From conformal latitude to latitude.
__constant double TO_LATITUDE[6] = {
    IN_THIRD(2, -2 / 3.0, -2, 116 / 45.0, 26 / 45.0, -2854 / 675.0),
    IN_THIRD(0, 7 / 3.0, -8 / 5.0, -227 / 45.0, 2704 / 315.0, 2323 / 945.0),
    IN_THIRD(0, 0, 56 / 15.0, -136 / 35.0, -1262 / 105.0, 73814 / 2835.0),
    IN_THIRD(0, 0, 0, 4279 / 630.0, -332 / 35.0, -399572 / 14175.0),
    IN_THIRD(0, 0, 0, 0, 4174 / 315.0, -144838 / 6237.0),
    IN_THIRD(0, 0, 0, 0, 0, 601676 / 22275.0),
};

// The sum of `terms[n - 1] sin(2 n z)`, by Clenshaw's recurrence. `circular` is the direction of
// the real part of z, and `hyperbolic` the cosh and sinh of its imaginary part. Turning is the
// complex product.
FLATCL_INLINE double2 sine_series(__constant double *terms, double2 circular, double2 hyperbolic) {
    double2 twice = turned_by(circular, circular), sum = 0, before = 0;
    double wide = 1 + 2 * hyperbolic.y * hyperbolic.y, lean = 2 * hyperbolic.x * hyperbolic.y;
#pragma unroll
    for (int n = 5; n >= 0; n--) {
        double2 next = turned_by(sum, 2 * (double2)(twice.x * wide, -twice.y * lean)) - before;
        before = sum;
        sum = (double2)(next.x + terms[n], next.y);
    }
    return turned_by(sum, (double2)(twice.y * wide, twice.x * lean));
}

FLATCL_INLINE double2 utm_of(double2 p, double meridian, double equator) {
    double2 up = direction_of_degrees(clamp(p.y, -90.0, 90.0));
    double2 east = direction_of_degrees(degrees_east(meridian, p.x));
    // The sinh of e atanh(e sin latitude), which takes the latitude to the conformal one.
    double t = ECCENTRICITY_SQUARED * up.y * up.y, shift = fma(t, 1 / 13.0, 1 / 11.0);
    shift = fma(t, fma(t, fma(t, fma(t, fma(t, shift, 1 / 9.0), 1 / 7.0), 0.2), 1 / 3.0), 1.0);
    shift *= ECCENTRICITY_SQUARED * up.y;
    shift *= 1 + shift * shift * (1 / 6.0 + shift * shift * (1 / 120.0));
    double2 along = (double2)(up.x * east.x, up.y * sqrt(1 + shift * shift) - shift);
    double scale = 1 / sqrt(along.x * along.x + along.y * along.y), aside = up.x * east.y * scale;
    double2 z = (double2)(radians_of(along), asinh(aside));
    // Much further out, the series diverges, and could come back in reach.
    if (!(fabs(z.y) <= UTM_REACH + 0.5)) return OFF_MAP;
    z += sine_series(TO_ELLIPSOID, along * scale, (double2)(sqrt(1 + aside * aside), aside));
    if (fabs(z.y) > UTM_REACH) return OFF_MAP;
    return UTM_RADIUS * z.yx + (double2)(FALSE_EASTING, equator);
}

// The cosh and sinh of what is within `UTM_REACH`, or a little past it.
FLATCL_INLINE double2 hyperbolic_of(double x) {
    double sum = 1;
#pragma unroll
    for (int n = 22; n > 0; n -= 2) sum = fma(x * x * (1.0 / (n * (n + 1))), sum, 1.0);
    double lean = x * sum;
    return (double2)(sqrt(1 + lean * lean), lean);
}

FLATCL_INLINE double2 utm_place(double2 p, double meridian, double equator) {
    double2 z = (p - (double2)(FALSE_EASTING, equator)).yx / UTM_RADIUS;
    if (fabs(z.x) > M_PI + 1e-9 || fabs(z.y) > UTM_REACH + 1e-9) return OFF_MAP;
    z += sine_series(TO_SPHERE, direction_of_degrees(z.x / RADIANS_PER_DEGREE), hyperbolic_of(z.y));
    double2 along = direction_of_degrees(z.x / RADIANS_PER_DEGREE), aside = hyperbolic_of(z.y);
    double2 up = (double2)(sqrt(along.x * along.x + aside.y * aside.y), along.y) / aside.x;
    double lat = radians_of(up) + sine_series(TO_LATITUDE, up, (double2)(1, 0)).x;
    double lon = meridian + radians_of((double2)(along.x, aside.y)) / RADIANS_PER_DEGREE;
    return (double2)(degrees_east(0, lon), lat / RADIANS_PER_DEGREE);
}

// Defines a kernel that takes each vertex which `accepts` to where `map` says.
#define DEFINE_MAP(kernel_name, accepts, map)                                                      \
    __kernel void kernel_name(ARRAYS_PARAMETERS(in), ARRAYS_PARAMETERS(out), double meridian,      \
                              double equator, flatcl_faults faults) {                              \
        Arrays in = ARRAYS(in), out = ARRAYS(out);                                                 \
        uint vertex = get_global_id(0);                                                            \
        if (vertex >= in.vertices) return;                                                         \
        double2 p = in.coords[vertex], mapped = accepts(p) ? map(p, meridian, equator) : OFF_MAP;  \
        out.coords[vertex] = mapped;                                                               \
        if (!coord_is_finite(mapped))                                                              \
            fail_at_vertex(faults, accepts(p) ? GEO_OFF_MAP : off_globe_fault(p), in, vertex);     \
    }

DEFINE_MAP(to_web_mercator, is_on_globe, web_mercator_of)
DEFINE_MAP(from_web_mercator, coord_is_finite, web_mercator_place)
DEFINE_MAP(to_utm, is_on_globe, utm_of)
DEFINE_MAP(from_utm, coord_is_finite, utm_place)
