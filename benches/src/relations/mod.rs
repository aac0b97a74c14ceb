//! Predicates, matrices, distances and general joins, against GEOS, `geo` and `tg` under rayon.

mod inputs;
pub mod joins;
pub mod rows;

use crate::Result;
use crate::table::figure;

/// A peer's name, and its time and result.
type Timed<R> = (&'static str, (f64, R));

/// The fastest of the `peers` that agree with the first, and a note that names any other, which has
/// rounded.
fn fastest<R: PartialEq>(peers: &[Timed<R>]) -> Result<(&Timed<R>, String)> {
    let (right, wrong): (Vec<_>, Vec<_>) =
        peers.iter().partition(|(_, (_, it))| *it == peers[0].1.1);
    let differs =
        wrong.iter().map(|(name, (ms, _))| format!("; {name} differs, in {} ms", figure(*ms)));
    let fastest = right.into_iter().min_by(|a, b| a.1.0.total_cmp(&b.1.0)).ok_or("no peer")?;
    Ok((fastest, differs.collect()))
}

/// A distance that equals those that differ from it only by rounding.
#[derive(Clone)]
struct Close(f64);

impl PartialEq for Close {
    fn eq(&self, other: &Self) -> bool {
        (self.0 - other.0).abs() <= 1e-9 * other.0.abs() + 1e-12
    }
}
