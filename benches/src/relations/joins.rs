//! Joins of lines and polygons, within a distance, and to the nearest: host to host, with the build of
//! each side's index included.

use flatcl_geo::{Index, Layer, Left, Metric, Nearest, Neighbour, Pair, Predicate};
use flatcl_tests::points;
use geo::LinesIter;
use geo_types::{Geometry, Line, LineString, Point};
use geos::Geom;
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{PointDistance, RTree};

use super::inputs::{Column, repeated, valid};
use super::{Close, Timed, fastest};
use crate::table::{Table, figure};
use crate::timing::{median, patient};
use crate::{Bench, Result, is_wanted};

/// One of flatcl's joins, for either kind of left input.
trait Join {
    type Result: PartialEq + Clone;

    fn run(&self, index: &Index, left: &impl Left<f64>) -> flatcl_geo::Result<Self::Result>;
}

impl Join for Predicate {
    type Result = Vec<Pair>;

    fn run(&self, index: &Index, left: &impl Left<f64>) -> flatcl_geo::Result<Vec<Pair>> {
        index.join(left, *self)
    }
}

impl Join for f64 {
    type Result = Matches;

    fn run(&self, index: &Index, left: &impl Left<f64>) -> flatcl_geo::Result<Matches> {
        index.join_within(left, *self, Metric::Planar).map(Matches::All)
    }
}

impl Join for Nearest {
    type Result = Matches;

    fn run(&self, index: &Index, left: &impl Left<f64>) -> flatcl_geo::Result<Matches> {
        index.nearest(left, *self).map(Matches::Nearest)
    }
}

#[derive(Clone)]
enum Matches {
    All(Vec<Neighbour>),
    /// The peer breaks ties as it likes, so only the distances must agree.
    Nearest(Vec<Neighbour>),
}

impl PartialEq for Matches {
    fn eq(&self, other: &Self) -> bool {
        let ((Self::All(a), Self::All(b)) | (Self::Nearest(a), Self::Nearest(b))) = (self, other)
        else {
            return false;
        };
        let rows = |it: &Neighbour| (it.left, matches!(self, Self::All(_)).then_some(it.right));
        let compared = |it: &Neighbour| (rows(it), Close(it.distance));
        a.iter().map(compared).eq(b.iter().map(compared))
    }
}

fn against<J: Join>(
    (bench, table): (&Bench, &mut Table),
    work: &str,
    peers: Vec<Timed<J::Result>>,
    (left, join, right): (&Vec<Geometry>, J, &[Geometry]),
) -> Result {
    let index = || Layer::upload(&bench.device, right)?.index();
    let (built, uploaded) = (index()?, Layer::upload(&bench.device, left)?);
    table.reading(&[built.layer(), &uploaded]);
    let (ms, resident) = median(|| join.run(&built, &uploaded));
    let (note, resident) =
        (format!("resident, with the index built: {} ms", figure(ms)), resident?);
    let (ms, streamed) = median(|| join.run(&index()?, left));
    let streamed = streamed?;
    if streamed != resident {
        return Err(format!("{work}: the resident join gives other pairs").into());
    }
    let ((peer, theirs), others) = fastest(&peers)?;
    table.row(work, peer, theirs.clone(), (ms, streamed), &(note + &others))
}

/// The pairs whose boxes meet and that `test` passes.
fn by_boxes(left: &Column, right: &Column, test: impl Fn(Pair) -> bool + Sync) -> Vec<Pair> {
    let boxed = |row| GeomWithData::new(Rectangle::from_aabb(right.bounds(row)), row as u32);
    let tree = RTree::bulk_load((0..right.len()).into_par_iter().map(boxed).collect());
    let of_row = |row: usize| {
        let near = tree.locate_in_envelope_intersecting(left.bounds(row));
        let pairs = near.map(|it| Pair { left: row as u32, right: it.data });
        let mut pairs: Vec<_> = pairs.filter(|pair| test(*pair)).collect();
        pairs.sort_unstable();
        pairs
    };
    (0..left.len()).into_par_iter().flat_map_iter(of_row).collect()
}

/// Each thread prepares a right row once for a run of its candidates.
fn by_geos(left: &Column, predicate: Predicate, right: &Column) -> Vec<Pair> {
    let mut near = by_boxes(left, right, |_| true);
    near.par_sort_unstable_by_key(|pair| pair.right);
    let runs = near.par_chunks(near.len().div_ceil(8 * rayon::current_num_threads()).max(1));
    let passed =
        runs.flat_map_iter(|run| run.chunk_by(|a, b| a.right == b.right)).flat_map_iter(|run| {
            let prepared =
                right.geos[run[0].right as usize].to_prepared_geom().expect("it is valid");
            run.iter().copied().filter(move |pair| {
                let row = &left.geos[pair.left as usize];
                let holds = match predicate {
                    Predicate::Within => prepared.contains(row),
                    Predicate::Touches => prepared.touches(row),
                    _ => prepared.intersects(row),
                };
                holds.expect("both are valid")
            })
        });
    let mut pairs: Vec<_> = passed.collect();
    pairs.par_sort_unstable();
    pairs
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

/// For each point, the rows of the segments that `find` gives, each with its least distance.
fn by_segments(
    points: &[Geometry],
    lines: &[Geometry],
    find: impl for<'a> Fn(
        &'a RTree<GeomWithData<Line, u32>>,
        Point,
        &mut dyn FnMut(&'a GeomWithData<Line, u32>),
    ) + Sync,
) -> Vec<Neighbour> {
    let tree = segments(lines);
    let of_run = |(number, run): (usize, &[Geometry])| {
        let mut all = Vec::with_capacity(run.len());
        for (point, left) in run.iter().zip(number as u32 * 4096..) {
            let (&Geometry::Point(point), first) = (point, all.len()) else { continue };
            find(&tree, point, &mut |it| {
                all.push(Neighbour {
                    left,
                    right: it.data,
                    distance: it.distance_2(&point).sqrt(),
                });
            });
            all[first..].sort_unstable_by(|a, b| a.partial_cmp(b).expect("none is NaN"));
        }
        all.dedup_by_key(|it| (it.left, it.right));
        all
    };
    points.par_chunks(4096).enumerate().flat_map_iter(of_run).collect()
}

/// Steps of a few hundred feet, packed along the borders of `polygons`.
fn short_lines(polygons: &[Geometry], count: usize) -> Vec<Geometry> {
    let step = |(n, start): (usize, Point)| {
        let end = start + Point::from((n as f64).sin_cos()) * 300.0;
        LineString::from(vec![start, end]).into()
    };
    points::near_borders(&points::edges(polygons), count, 1e-3)
        .into_iter()
        .enumerate()
        .map(step)
        .collect()
}

pub fn run(bench: &Bench) -> Result {
    let names =
        ["roads", "countries", "nyc_census_tracts", "nyc_taxi_zones", "buildings", "places"];
    let [Some(roads), Some(countries), Some(tracts), Some(zones), Some(buildings), Some(places)] =
        names.map(valid)
    else {
        return Ok(());
    };
    let mut table = Table::new("Joins of any geometries, host to host, index build included");
    let (jitter, still) = ((0.013, 0.007), (0.0, 0.0));
    let [many, some] = [1_000_000, 100_000].map(|count| bench.size(count));
    let moved = |rows: &[Geometry], count, step| repeated(rows, count, step, still);
    let apart = |offset| repeated(&buildings, many, (0.0, 1.0), offset);
    let cases: [(&str, Predicate, &str, &dyn Fn() -> _); 7] = [
        ("roads", Predicate::Intersects, "countries", &|| {
            (moved(&roads, 1000, still), countries.clone())
        }),
        ("roads", Predicate::Intersects, "countries", &|| {
            (moved(&roads, many, jitter), countries.clone())
        }),
        ("buildings", Predicate::Within, "countries", &|| {
            (moved(&buildings, many, jitter), countries.clone())
        }),
        ("buildings", Predicate::Intersects, "buildings", &|| {
            (apart(still), apart((1.2e-4, 0.7e-4)))
        }),
        ("tracts", Predicate::Intersects, "taxi zones", &|| {
            (moved(&tracts, some, (13.0, 7.0)), zones.clone())
        }),
        ("short lines", Predicate::Intersects, "tracts", &|| {
            (short_lines(&tracts, many), tracts.clone())
        }),
        ("tracts", Predicate::Touches, "tracts", &|| {
            [(); 2].map(|()| moved(&tracts, some / 4, (2e5, 0.0))).into()
        }),
    ];
    for (left_name, predicate, right_name, make) in cases {
        let (left, right) = make();
        let work = format!("{} {left_name} {predicate} {} {right_name}", left.len(), right.len());
        if !is_wanted(&work) {
            continue;
        }
        let (left, right) = (Column::new(left)?, Column::new(right)?);
        let in_tg =
            |it: Pair| left.tg[it.left as usize].satisfies(predicate, &right.tg[it.right as usize]);
        let peers = vec![
            ("GEOS + rstar", patient(|| by_geos(&left, predicate, &right))),
            ("tg + rstar", patient(|| by_boxes(&left, &right, in_tg))),
        ];
        against((bench, &mut table), &work, peers, (&left.geo, predicate, &right.geo))?;
    }
    for count in [1000, bench.size(5_000_000)] {
        if !is_wanted(&format!("{count} places near roads, or the nearest road")) {
            continue;
        }
        let (points, reach) = (moved(&places, count, jitter), 0.05);
        let near = || {
            by_segments(&points, &roads, |tree, p, found| {
                tree.locate_within_distance(p, reach * reach).for_each(found)
            })
        };
        let peers = vec![("geo + rstar", patient(|| Matches::All(near())))];
        against(
            (bench, &mut table),
            &format!("{count} places near roads"),
            peers,
            (&points, reach, &roads),
        )?;
        // `nearest_neighbor` prunes by a rounded bound, and now and then misses the nearest.
        let nearest = || {
            by_segments(&points, &roads, |tree, p, found| {
                tree.nearest_neighbor_iter(p).take(1).for_each(found)
            })
        };
        let peers = vec![("geo + rstar", patient(|| Matches::Nearest(nearest())))];
        let work = format!("the nearest road to {count} places");
        against((bench, &mut table), &work, peers, (&points, Nearest::default(), &roads))?;
    }
    table.mean();
    Ok(())
}
