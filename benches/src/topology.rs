//! Validity, simplicity and topology-preserving simplification, against GEOS under rayon. `geo`'s
//! validation and its Visvalingam simplifier are slower, and the first is quadratic.

use flatcl_geo::{Layer, Metric};
use flatcl_tests::{crowds, data};
use geo::CoordsIter;
use geo_types::Geometry;
use geos::Geom;
use rayon::prelude::*;

use crate::table::Table;
use crate::timing::patient;
use crate::{Bench, Result, is_wanted, race};

/// The same rows in the form that each side takes.
struct Rows {
    name: String,
    ours: Vec<Geometry>,
    theirs: Vec<geos::Geometry>,
}

impl Rows {
    fn new(name: &str, ours: Vec<Geometry>) -> Result<Self> {
        let theirs = ours.iter().map(TryInto::try_into).collect::<geos::GResult<_>>()?;
        Ok(Self { name: name.to_owned(), ours, theirs })
    }

    fn real(name: &str, count: usize) -> Result<Option<Self>> {
        let repeated = |rows: Vec<_>| rows.iter().cycle().take(count).cloned().collect();
        data::real(name)
            .map(|rows| Self::new(&format!("{count} {name}"), repeated(rows)))
            .transpose()
    }

    fn by_geos<R: Send>(&self, operation: impl Fn(&geos::Geometry) -> R + Sync) -> (f64, Vec<R>) {
        patient(|| self.theirs.par_iter().map(&operation).collect())
    }
}

fn giants(bench: &Bench) -> Result<Vec<Rows>> {
    let mut giants = Vec::new();
    for size in [19_000, 190_000].map(|size| bench.size(size)) {
        let rings = size / 13;
        for (name, row) in [
            (format!("a ring of {size} vertices"), crowds::coast(size).into()),
            (format!("{rings} holes"), crowds::sieve(rings).into()),
            (format!("{rings} parts"), crowds::archipelago(rings).into()),
        ] {
            giants.push(Rows::new(&name, vec![row])?);
        }
    }
    Ok(giants)
}

pub fn run_checks(bench: &Bench) -> Result {
    let mut table = Table::new("Validity and simplicity");
    let mut compare = |rows: &Rows, name: &str| -> Result {
        let (work, is_valid) = (format!("{name} of {}", rows.name), name == "is_valid");
        if !is_wanted(&work) {
            return Ok(());
        }
        let ours = if is_valid { Layer::is_valid } else { Layer::is_simple };
        // Asking for the reason costs the same, and does not print a notice for each invalid row.
        let theirs = rows.by_geos(|row| match is_valid {
            true => row.is_valid_reason().is_ok_and(|reason| reason == "Valid Geometry"),
            false => row.is_simple().is_ok_and(|is_simple| is_simple),
        });
        table.both_ways(&work, ("GEOS", theirs), race::single(&bench.device, &rows.ours, ours)?, Ok)
    };
    for (name, count, check) in [
        ("buildings", 1000, "is_valid"),
        ("buildings", bench.size(1_000_000), "is_valid"),
        ("countries", bench.size(258), "is_valid"),
        ("time_zones", bench.size(5), "is_valid"),
        ("roads", 1000, "is_simple"),
        ("roads", bench.size(500_000), "is_simple"),
    ] {
        Rows::real(name, count)?.map_or(Ok(()), |rows| compare(&rows, check))?;
    }
    giants(bench)?.iter().try_for_each(|rows| compare(rows, "is_valid"))
}

/// How many vertices a simplifier leaves. Two that keep topology choose differently, so ours counts as
/// equal if it leaves at most a twentieth more.
#[derive(Clone, Copy)]
struct Left(usize);

impl PartialEq for Left {
    fn eq(&self, theirs: &Self) -> bool {
        self.0 * 20 <= theirs.0 * 21
    }
}

pub fn run_simplify(bench: &Bench) -> Result {
    let mut table = Table::new("Simplifying that keeps topology");
    let mut compare = |rows: &Rows, tolerance: f64| -> Result {
        let work = format!("simplify {}", rows.name);
        if !is_wanted(&work) {
            return Ok(());
        }
        let (peer_ms, theirs) = rows.by_geos(|row| row.topology_preserve_simplify(tolerance));
        let counts = theirs.into_iter().map(|row| row?.get_num_coordinates());
        let theirs = Left(counts.sum::<geos::GResult<_>>()?);
        let simplify = |layer: &Layer| layer.simplify(tolerance, Metric::Planar);
        let layer = Layer::upload(&bench.device, &rows.ours)?;
        let [before, after] = [&layer, &simplify(&layer)?].map(|it| it.is_valid()?.to_vec());
        if before?.iter().zip(after?).any(|(before, after)| *before && !after) {
            return Err(format!("{}: a valid row is no longer so", rows.name).into());
        }
        let ours = race::single(&bench.device, &rows.ours, simplify)?;
        table.both_ways(&work, ("GEOS", (peer_ms, theirs)), ours, |ours| {
            Ok(Left(ours.iter().flatten().map(CoordsIter::coords_count).sum()))
        })
    };
    for (name, count, tolerance) in [
        ("buildings", 1000, 2e-5),
        ("buildings", bench.size(500_000), 2e-5),
        ("roads", bench.size(200_000), 0.02),
        ("countries", bench.size(258), 0.1),
    ] {
        Rows::real(name, count)?.map_or(Ok(()), |rows| compare(&rows, tolerance))?;
    }
    giants(bench)?.iter().try_for_each(|rows| compare(rows, 2.0))
}
