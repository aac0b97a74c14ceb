//! Joins within a distance and to the nearest, on the plane and on the ellipsoid.

use flatcl_geo::{Index, Left, Metric, Nearest, Neighbour};
use geo::{Distance, Geodesic, LinesIter, MapCoords};
use geo_types::{Geometry, Line, Point};
use rayon::prelude::*;
use rstar::primitives::GeomWithData;
use rstar::{PointDistance, RTree};

use super::{JITTER, Join, STILL, against};
use crate::relations::inputs::{repeated, valid};
use crate::table::Table;
use crate::timing::patient;
use crate::{Bench, Result, is_wanted};

/// Points that a peer's thread takes at a time.
const RUN: usize = 4096;
/// The round-off of a geodesic, in metres.
const GEODESIC_ERROR: f64 = 1e-7;
/// How much further than the nearest place that of the shortest chord may be, in metres.
const CHORD_ERROR: f64 = 1.0;

#[derive(Clone, Copy)]
enum Search {
    Within(f64, Metric),
    Nearest(usize, Metric),
}

impl Join for Search {
    type Found = Vec<Neighbour>;
    type Shown = Matches;

    fn run(
        &self,
        index: &Index,
        left: &(impl Left<f64> + ?Sized),
    ) -> flatcl_geo::Result<Self::Found> {
        match *self {
            Self::Within(distance, metric) => index.join_within(left, distance, metric),
            Self::Nearest(k, metric) => {
                index.nearest(left, Nearest { k, metric, ..Nearest::default() })
            }
        }
    }

    fn shown(&self, mut found: Vec<Neighbour>) -> Matches {
        // The peer breaks ties as it likes, so only the distances of the nearest must agree.
        if let Self::Nearest(..) = self {
            found.par_iter_mut().for_each(|it| it.right = 0);
            let rows = found.par_chunk_by_mut(|a, b| a.left == b.left);
            rows.for_each(|row| row.sort_by(|a, b| a.distance.total_cmp(&b.distance)));
        }
        let slack = match self {
            Self::Within(_, Metric::Geodesic) => GEODESIC_ERROR,
            Self::Nearest(_, Metric::Geodesic) => CHORD_ERROR,
            _ => 1e-12,
        };
        Matches(found, slack)
    }
}

/// Neighbours, and how far their distances may be from a peer's beyond a part in 10^9.
#[derive(Clone)]
struct Matches(Vec<Neighbour>, f64);

impl PartialEq for Matches {
    fn eq(&self, other: &Self) -> bool {
        let agree = |(a, b): (&Neighbour, &Neighbour)| {
            (a.left, a.right) == (b.left, b.right)
                && (a.distance - b.distance).abs() <= 1e-9 * b.distance + self.1
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(agree)
    }
}

/// For each point, the rows that `find` gives, each with its least distance. They are left in runs,
/// which spares the peer a copy.
fn of_each(
    points: &[Geometry],
    find: impl Fn(Point, &mut dyn FnMut(u32, f64)) + Sync,
) -> Vec<Vec<Neighbour>> {
    let of_run = |(number, run): (usize, &[Geometry])| {
        let mut all = Vec::with_capacity(run.len());
        for (point, left) in run.iter().zip((number * RUN) as u32..) {
            let (&Geometry::Point(point), first) = (point, all.len()) else { continue };
            find(point, &mut |right, distance| all.push(Neighbour { left, right, distance }));
            all[first..].sort_unstable_by(|a, b| a.partial_cmp(b).expect("none is NaN"));
        }
        all.dedup_by_key(|it| (it.left, it.right));
        all
    };
    points.par_chunks(RUN).enumerate().map(of_run).collect()
}

/// A tree of single segments, which beats one of rows and a distance to each.
fn segments(lines: &[Geometry]) -> RTree<GeomWithData<Line, u32>> {
    let of_row = |(row, geometry): (usize, &Geometry)| {
        let lines: Vec<_> = match geometry {
            Geometry::LineString(line) => line.lines().collect(),
            Geometry::MultiLineString(lines) => lines.lines_iter().collect(),
            _ => Vec::new(),
        };
        lines.into_iter().map(move |line| GeomWithData::new(line, row as u32))
    };
    RTree::bulk_load(lines.par_iter().enumerate().flat_map_iter(of_row).collect())
}

/// A tree of where `locate` puts each point, with its row.
fn places<P: rstar::Point + Send>(
    points: &[Geometry],
    locate: impl Fn(Point) -> P + Sync,
) -> RTree<GeomWithData<P, (u32, Point)>> {
    let located = points.par_iter().enumerate().filter_map(|(row, place)| match *place {
        Geometry::Point(p) => Some(GeomWithData::new(locate(p), (row as u32, p))),
        _ => None,
    });
    RTree::bulk_load(located.collect())
}

/// Where a place is in space, in metres.
fn in_space(place: Point) -> [f64; 3] {
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_141_317;
    let ((east, front), (up, out)) =
        (place.x().to_radians().sin_cos(), place.y().to_radians().sin_cos());
    let radius = 6_378_137.0 / (1.0 - ECCENTRICITY_SQUARED * up * up).sqrt();
    [out * front, out * east, (1.0 - ECCENTRICITY_SQUARED) * up].map(|it| it * radius)
}

/// The peer's search of lines on the plane, for which `k` is 1.
fn among_lines(points: &[Geometry], search: Search, lines: &[Geometry]) -> Vec<Vec<Neighbour>> {
    let tree = segments(lines);
    of_each(points, |p, found| {
        let measure = |it: &GeomWithData<Line, u32>| found(it.data, it.distance_2(&p).sqrt());
        match search {
            Search::Within(reach, _) => {
                tree.locate_within_distance(p, reach * reach).for_each(measure)
            }
            // `nearest_neighbor` prunes by a rounded bound, and now and then misses the nearest.
            Search::Nearest(k, _) => tree.nearest_neighbor_iter(p).take(k).for_each(measure),
        }
    })
}

/// And of points. On the ellipsoid it searches by chords, and measures the geodesics over those.
fn among_points(points: &[Geometry], search: Search, towns: &[Geometry]) -> Vec<Vec<Neighbour>> {
    if let Search::Nearest(k, Metric::Planar) = search {
        let tree = places(towns, |p| p);
        return of_each(points, |p, found| {
            let nearest = tree.nearest_neighbor_iter_with_distance_2(p).take(k);
            nearest.for_each(|(it, squared)| found(it.data.0, squared.sqrt()));
        });
    }
    let tree = places(towns, in_space);
    of_each(points, |p, found| {
        let measure =
            |it: &GeomWithData<_, (u32, Point)>| (it.data.0, Geodesic.distance(p, it.data.1));
        let give = |(row, distance)| found(row, distance);
        match search {
            Search::Within(reach, _) => {
                let near = tree.locate_within_distance(in_space(p), reach * reach);
                near.map(measure).filter(|(_, distance)| *distance <= reach).for_each(give);
            }
            Search::Nearest(..) => {
                tree.nearest_neighbor(in_space(p)).map(measure).into_iter().for_each(give)
            }
        }
    })
}

type Peer = fn(&[Geometry], Search, &[Geometry]) -> Vec<Vec<Neighbour>>;

pub fn run(bench: &Bench) -> Result {
    let [Some(roads), Some(places)] = ["roads", "places"].map(valid) else { return Ok(()) };
    let mut table = Table::new("Joins by distance, host to host, index build included");
    let mut row =
        |work: String, peer: Peer, left: &[Geometry], search: Search, right: &[Geometry]| {
            if !is_wanted(&work) {
                return Ok(());
            }
            let (ms, theirs) = patient(|| peer(left, search, right));
            let peers = vec![("geo + rstar", (ms, search.shown(theirs.concat())))];
            against((bench, &mut table), &work, peers, (left, search, right))
        };
    for count in [1000, bench.size(5_000_000)] {
        let points = repeated(&places, count, JITTER, STILL);
        for (work, search) in [
            (format!("{count} places near roads"), Search::Within(0.05, Metric::Planar)),
            (format!("the nearest road to {count} places"), Search::Nearest(1, Metric::Planar)),
        ] {
            row(work, among_lines, &points, search, &roads)?;
        }
    }
    // The last places are in countries that have no towns here, and so are far from all.
    let towns = &places[..200_000];
    let astray = |(place, i): (&Geometry, u32)| {
        place.map_coords(|p| (p.x * 0.999, p.y + 0.1 * f64::from(i).sin()).into())
    };
    for count in [1000, bench.size(2_000_000)] {
        let fixes = Vec::from_iter(places.iter().cycle().take(count).zip(0..).map(astray));
        for (what, search) in [
            ("on the ellipsoid, the nearest", Search::Nearest(1, Metric::Geodesic)),
            ("on the ellipsoid, those within 10 km", Search::Within(1e4, Metric::Geodesic)),
            ("the 5 nearest", Search::Nearest(5, Metric::Planar)),
        ] {
            let work = format!("{count} fixes and {} places: {what}", towns.len());
            row(work, among_points, &fixes, search, towns)?;
        }
    }
    table.mean();
    Ok(())
}
