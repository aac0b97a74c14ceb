//! Runs the kernels of `level.cl`.

use flatcl::{Argument, Buffer, Faults};

use super::{Build, MAX_ITEMS};
use crate::error::check_count;
use crate::{Real, Result};

/// A cell of the root is divided if it has more edges than this. Deeper cells are allowed more, since
/// edges that meet at one vertex never part.
const MOST_EDGES: u32 = 8;
const MAX_DEEPER_BITS: u32 = 4;
const WORDS: &str = "the size of an index in words";

/// What a level is built from.
pub(super) struct Level {
    pub depth: u32,
    /// Bits of a grid coordinate that the levels above have not used.
    pub bits_left: u32,
    pub wished_bits: u32,
    pub nodes: Buffer<[u32; 2]>,
    pub entries: Buffer<[u32; 2]>,
    /// Each edge's first vertex, and its entry.
    pub edges: Buffer<[u32; 2]>,
}

pub(super) struct Built {
    pub bits: u32,
    /// The level's cells, then its leaves.
    pub words: Buffer<u32>,
    pub next: Option<Level>,
}

/// The size of a level's cells, and the slots that its entries then have.
struct Windows {
    bits: u32,
    /// `LEVEL_PARAMETERS`.
    level: [Argument; 5],
    /// Where each entry's slots start, and where its stretches do.
    starts: Buffer<u32>,
    slots: usize,
    stretches: usize,
}

fn number(count: usize) -> Argument {
    (count as u32).into()
}

impl Level {
    /// Builds the part of the index that starts at word `base`.
    pub fn build<T: Real>(
        self,
        build: &mut Build<'_, T>,
        base: usize,
        may_divide: bool,
    ) -> Result<Built> {
        let Windows { bits, level, starts, slots, stretches } = self.windows(build)?;
        let cells = self.nodes.len() << (2 * bits);
        let (slots, loads) = (build.steps.zeros(slots)?, build.steps.zeros(2 * cells)?);
        let tables: [Argument; 3] = [(&starts).into(), (&slots).into(), (&loads).into()];
        let edges = [
            build.shapes.into(),
            Argument::pod(&build.frame),
            number(self.edges.len()),
            (&self.edges).into(),
        ];
        let entries = [number(self.entries.len())];
        // SAFETY: there is a slot for each cell of each window, and two loads for each cell.
        unsafe {
            build.steps.launch_joined(
                "grid_mark",
                self.edges.len(),
                &[&level, &edges, &tables[..2], &[Faults.into()]],
            )?;
            build.steps.launch_joined("grid_sweep", stretches, &[&level, &entries, &tables])?;
        }

        let bits_left = self.bits_left - bits;
        let plan = build.steps.buffer::<u32>(4 * (cells + 1))?;
        let mut most_edges =
            if may_divide && bits_left > 0 { MOST_EDGES + 4 * self.depth } else { u32::MAX };
        let (decision, [leaf_words, nodes, next_entries, next_edges]) = loop {
            let decision = [number(cells), most_edges.into(), (&loads).into(), (&plan).into()];
            // SAFETY: the plan has four runs of a word for each cell.
            unsafe { build.steps.launch_joined("grid_plan", cells, &[&decision]) }?;
            let totals = build.steps.queue.scan(&plan, 4, cells)?;
            let totals = [0, 1, 2, 3].map(|run| totals[run] as usize);
            if totals[2].max(totals[3]) <= build.allowance {
                break (decision, totals);
            }
            most_edges = most_edges.saturating_mul(16);
        };
        check_count(WORDS, leaf_words.saturating_add(base + cells), MAX_ITEMS)?;

        let words = build.steps.buffer::<u32>(cells + leaf_words)?;
        let next = Self {
            depth: self.depth + 1,
            bits_left,
            // About a cell for each edge.
            wished_bits: ((next_edges / nodes.max(1)).max(1).ilog2() / 2 + 1)
                .min(MAX_DEEPER_BITS)
                .min(bits_left),
            nodes: build.steps.buffer(nodes)?,
            entries: build.steps.buffer(next_entries)?,
            edges: build.steps.buffer(next_edges)?,
        };
        let (planned, output) = ([number(cells), (&plan).into()], [number(base), (&words).into()]);
        // SAFETY: the words and the next level's lists have the sizes that the plan adds up to.
        unsafe {
            build.steps.launch_joined(
                "grid_link",
                cells,
                &[&level, &decision, &output, &[(&next.nodes).into()]],
            )?;
            build.steps.launch_joined(
                "grid_place_entries",
                stretches,
                &[&level, &entries, &tables, &planned, &output, &[(&next.entries).into()]],
            )?;
            let rest = [(&words).into(), (&next.edges).into(), Faults.into()];
            build.steps.launch_joined(
                "grid_place_edges",
                self.edges.len(),
                &[&level, &edges, &tables, &planned, &rest],
            )?;
            build.steps.launch_joined("grid_sort", cells, &[&[number(cells)], &output])?;
        }
        Ok(Built { bits, words, next: (nodes > 0).then_some(next) })
    }

    /// The smallest cells, down to the wished size, for which the slots are within the allowance.
    fn windows<T: Real>(&self, build: &mut Build<'_, T>) -> Result<Windows> {
        let entries = self.entries.len();
        let (starts, mut bits) = (build.steps.buffer(2 * (entries + 1))?, self.wished_bits);
        loop {
            let level = [
                (self.bits_left - bits).into(),
                bits.into(),
                (&self.nodes).into(),
                (&self.entries).into(),
                (&build.boxes).into(),
            ];
            // SAFETY: there are two runs of a word for each entry.
            unsafe {
                build.steps.launch_joined(
                    "grid_windows",
                    entries,
                    &[&level, &[number(entries), (&starts).into()]],
                )
            }?;
            let totals = build.steps.queue.scan(&starts, 2, entries)?;
            let (slots, stretches) = (totals[0] as usize, totals[1] as usize);
            if slots <= build.allowance || bits == 1 {
                check_count(WORDS, slots, MAX_ITEMS)?;
                return Ok(Windows { bits, level, starts, slots, stretches });
            }
            bits -= 1;
        }
    }
}
