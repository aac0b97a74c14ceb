//! Prints results as Markdown tables.

use std::sync::{Mutex, PoisonError};

use flatcl_geo::Layer;

use crate::race::Times;
use crate::{Result, limits};

/// The ratio and the work of each row so far on which the peer takes a millisecond or more.
static RATIOS: Mutex<Vec<(f64, String)>> = Mutex::new(Vec::new());

/// Prints where to tune next.
pub fn print_worst() {
    let mut rows = RATIOS.lock().unwrap_or_else(PoisonError::into_inner);
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("\n### The worst ratios\n\n| Ratio | Work |\n| --: | --- |");
    rows.iter().take(20).for_each(|(ratio, work)| println!("| {}x | {work} |", figure(*ratio)));
}

/// A table of flatcl against peers, printed a row at a time.
pub struct Table {
    ratios: Vec<f64>,
    /// The flat size of the input of the rows to come.
    pub input_bytes: Option<usize>,
}

impl Table {
    pub fn new(title: &str) -> Self {
        println!(
            "\n### {title}\n\n| Work | Peer | Peer, ms | flatcl, ms | Ratio | Of the limit | Note |"
        );
        println!("| --- | --- | --: | --: | --: | --: | --- |");
        Self { ratios: Vec::new(), input_bytes: None }
    }

    /// Sets the input of the rows to come.
    pub fn reading(&mut self, layers: &[&Layer]) {
        self.input_bytes = Some(layers.iter().map(|layer| layer.shapes().flat_bytes()).sum());
    }

    /// Adds a row from the time and the result of each side. Results that differ are an error.
    pub fn row<A: PartialEq<B>, B>(
        &mut self,
        work: &str,
        peer: &str,
        theirs: (f64, B),
        ours: (f64, A),
        note: &str,
    ) -> Result {
        if ours.1 != theirs.1 {
            return Err(format!("{work}: flatcl and {peer} give different results").into());
        }
        let ratio = theirs.0 / ours.0;
        let share = |bytes| limits::share(bytes, work.ends_with("resident"), ours.0);
        let share = self.input_bytes.map_or_else(String::new, share);
        println!(
            "| {work} | {peer} | {} | {} | {}x | {share} | {note} |",
            figure(theirs.0),
            figure(ours.0),
            figure(ratio)
        );
        self.ratios.push(ratio);
        if theirs.0 >= 1.0 {
            RATIOS.lock().unwrap_or_else(PoisonError::into_inner).push((ratio, work.to_owned()));
        }
        Ok(())
    }

    /// Adds a row host to host and a row resident. `shown` gives our results a form like the peer's.
    pub fn both_ways<V, A: PartialEq<B>, B: Clone>(
        &mut self,
        work: &str,
        (peer, theirs): (&str, (f64, B)),
        ours: Times<V>,
        shown: impl Fn(Vec<V>) -> Result<A>,
    ) -> Result {
        self.input_bytes = Some(ours.input_bytes);
        let note = format!("{}x the marshalling", figure(ours.streamed.0 / ours.marshalling_ms));
        let rows = [("host to host", ours.streamed, &note[..]), ("resident", ours.resident, "")];
        rows.into_iter().try_for_each(|(place, (ms, results), note)| {
            self.row(&format!("{work}, {place}"), peer, theirs.clone(), (ms, shown(results)?), note)
        })
    }

    /// Ends the table with the geometric mean of its ratios.
    pub fn mean(self) {
        if self.ratios.is_empty() {
            return;
        }
        let mean =
            self.ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / self.ratios.len() as f64;
        println!("| Geometric mean | | | | {}x | | |", figure(mean.exp()));
    }
}

/// A positive number, to three significant digits or to the unit.
pub fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}
