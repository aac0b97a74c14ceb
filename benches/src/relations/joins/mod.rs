//! Joins of any geometries: host to host, with the build of each side's index included.

pub mod neighbours;
pub mod predicates;

use flatcl_geo::{Index, Input, Layer, Left};

use super::{Timed, fastest};
use crate::table::{Table, figure};
use crate::timing::median;
use crate::{Bench, Result};

/// A step by which each round of a repeated column is moved, in degrees.
const JITTER: (f64, f64) = (0.013, 0.007);
const STILL: (f64, f64) = (0.0, 0.0);

/// One of flatcl's joins, for either kind of left input.
trait Join {
    type Found;
    type Shown: PartialEq + Clone;

    fn run(
        &self,
        index: &Index,
        left: &(impl Left<f64> + ?Sized),
    ) -> flatcl_geo::Result<Self::Found>;

    /// What it found, in the peers' form. This is not timed.
    fn shown(&self, found: Self::Found) -> Self::Shown;
}

/// How many left rows each of `rows` right rows has, from the right row of each match.
pub fn counts(rights: impl IntoIterator<Item = u32>, rows: usize) -> Vec<u64> {
    let mut counts = vec![0; rows];
    rights.into_iter().for_each(|right| counts[right as usize] += 1);
    counts
}

fn against<J: Join, I: Input<Real = f64> + ?Sized>(
    (bench, table): (&Bench, &mut Table),
    work: &str,
    peers: Vec<Timed<J::Shown>>,
    (left, join, right): (&I, J, &I),
) -> Result {
    let index = || Layer::upload(&bench.device, right)?.index();
    let (built, uploaded) = (index()?, Layer::upload(&bench.device, left)?);
    table.reading(&[built.layer(), &uploaded]);
    let (ms, resident) = median(|| join.run(&built, &uploaded));
    let (note, resident) =
        (format!("resident, with the index built: {} ms", figure(ms)), join.shown(resident?));
    let (ms, streamed) = median(|| join.run(&index()?, left));
    let streamed = join.shown(streamed?);
    if streamed != resident {
        return Err(format!("{work}: the resident join gives other pairs").into());
    }
    let ((peer, theirs), others) = fastest(&peers)?;
    table.row(work, peer, theirs.clone(), (ms, streamed), &(note + &others))
}
