//! Values to columns, to the device, and back.

mod by_hand;
mod peers;
mod rows;

use flatcl::{Batch, Column, Resident};
use geo_types::Polygon;
use rayon::prelude::*;

use self::by_hand::{ByHand, Columns};
use self::peers::{Archive, GeoArrow, Interleaved, Peer, Records, Rings, Separate};
use self::rows::{Expr, Record, Row};
use crate::table::{Table, figure};
use crate::timing::{median, patient};
use crate::{Bench, Result, is_wanted};

const SMALL: usize = 1000;

pub fn run(bench: &Bench) -> Result {
    sizes::<Polygon>(
        bench,
        &[new::<_, Rings<Separate>>, new::<_, Rings<Interleaved>>, new::<_, GeoArrow>],
    )?;
    sizes::<Record>(bench, &[new::<_, Records>])?;
    sizes::<Expr>(bench, &[new::<_, Archive>])
}

type NewPeer<T> = fn() -> Box<dyn Peer<T>>;

fn new<T: Row, P: Peer<T> + Default + 'static>() -> Box<dyn Peer<T>> {
    Box::<P>::default()
}

fn sizes<T: Row + ByHand>(bench: &Bench, peers: &[NewPeer<T>]) -> Result {
    for count in [SMALL, bench.size(T::LARGE)] {
        let [flattens, uploads] = ["marshalling", "upload"]
            .map(|work| is_wanted(&format!("{work} of {count} {}", T::NAME)));
        let rows = Made(T::rows(if flattens || uploads { count } else { 0 }));
        flattens.then(|| compare(&rows.0, peers)).transpose()?;
        uploads.then(|| upload(bench, &rows.0)).transpose()?;
    }
    Ok(())
}

/// Values that all threads drop: one would take longer than everything that is timed.
struct Made<T: Send>(Vec<T>);

impl<T: Send> Drop for Made<T> {
    fn drop(&mut self) {
        if self.0.len() > SMALL {
            std::mem::take(&mut self.0).into_par_iter().for_each(drop);
        }
    }
}

/// Keeps the time of a result that is the input again.
fn checked<T: Row>(who: &str, input: &[T], (time, made): &(f64, Made<T>)) -> Result<(f64, ())> {
    let same = made.0.len() == input.len() && made.0.par_iter().zip(input).all(|(a, b)| a == b);
    if same { Ok((*time, ())) } else { Err(format!("{who} changes the {}", T::NAME).into()) }
}

fn bytes<T: Row>(batch: &Batch<T>) -> Vec<&[u8]> {
    batch.columns().iter().map(Column::bytes).collect()
}

fn speed(megabytes: f64, ms: f64) -> String {
    format!("{} GB/s", figure(megabytes / ms))
}

fn compare<T: Row + ByHand>(rows: &[T], peers: &[NewPeer<T>]) -> Result {
    let (count, mut batch) = (rows.len(), flatcl::flatten(rows)?);
    let megabytes = batch.flat_bytes() as f64 / 1e6;
    let speed = |time| speed(megabytes, time);
    let mut table =
        Table::new(&format!("Marshalling {count} {}, {} MB", T::NAME, figure(megabytes)));

    let (fresh, flat) = median(|| flatcl::flatten(rows));
    drop(flat?);
    let (refill, refilled) = median(|| batch.refill(rows));
    refilled?;
    if count > SMALL {
        let mut by_hand = Columns::default();
        by_hand.refill(rows);
        let theirs = (median(|| by_hand.refill(rows)).0, by_hand.bytes());
        let ours = (refill, bytes(&batch));
        table.row(
            "Flatten, reusing storage",
            "parallel loop by hand",
            theirs,
            ours,
            &speed(refill),
        )?;
    }
    let mut made = median(|| Made(batch.to_vec()));
    let (unflatten, ()) = checked("flatcl", rows, &made)?;
    made.0 = median(|| batch.unflatten_into(&mut made.1.0)).0;
    // Rows get the allocations of others, so that what is checked was written in place.
    made.1.0[..SMALL.min(count)].reverse();
    batch.unflatten_into(&mut made.1.0);
    let reused = checked("flatcl", rows, &made)?;
    drop(made);

    for mut peer in peers.iter().map(|new| new()) {
        let name = peer.name();
        peer.refill(rows);
        let flatten = (median(|| peer.refill(rows)).0, ());
        let theirs = checked(name, rows, &patient(|| Made(peer.to_vec(count))))?;
        if peer.reuses_storage() {
            table.row("Flatten, reusing storage", name, flatten, (refill, ()), &speed(refill))?;
        } else {
            table.row("Flatten into new storage", name, flatten, (fresh, ()), &speed(fresh))?;
        }
        table.row("Unflatten into new values", name, theirs, (unflatten, ()), &speed(unflatten))?;
        if count > SMALL {
            let theirs = checked(name, rows, &median(|| Made(peer.to_vec_under_rayon(count))))?;
            let (name, note) = (format!("{name} under rayon"), "the peer makes new values");
            table.row("Unflatten into new values", &name, theirs, (unflatten, ()), "")?;
            table.row("Unflatten into reused values", &name, theirs, reused, note)?;
        }
    }
    Ok(())
}

fn upload<T: Row>(bench: &Bench, rows: &[T]) -> Result {
    let batch = &flatcl::flatten(rows)?;
    let speed = |time| speed(batch.flat_bytes() as f64 / 1e6, time);
    bench.device.upload(rows)?;
    let timed = |(time, resident): (f64, flatcl::Result<Resident<T>>)| -> Result<f64> {
        let back = resident?.to_batch()?;
        if bytes(&back) == bytes(batch) { Ok(time) } else { Err("the device changes rows".into()) }
    };
    let values = timed(median(|| bench.device.upload(rows)))?;
    let columns = timed(median(|| bench.device.upload(batch)))?;
    println!(
        "\n{} {} to resident: {} ms, {} of flat bytes. From a batch: {} ms, {}.",
        rows.len(),
        T::NAME,
        figure(values),
        speed(values),
        figure(columns),
        speed(columns)
    );
    Ok(())
}
