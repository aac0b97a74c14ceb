//! Keeps a kernel's widest launch so far apart from its launches in other queues, on PoCL.
//!
//! PoCL loads a kernel again for each launch that is wider than all before it, and takes the end of
//! any launch for that of the newest load. If the two overlap, it aborts the process.

use super::driver::{RawEvent, RawQueue};

#[derive(Default)]
pub(super) struct Widening {
    /// The widest launch for each size of work-group.
    widest: Vec<(Vec<usize>, usize)>,
    /// The last launch in each queue that nobody has waited for here.
    launches: Vec<Last>,
}

struct Last {
    queue: usize,
    event: RawEvent,
    /// Whether it, or one before it in its queue, was the widest so far.
    widened: bool,
}

impl Widening {
    /// Waits for what a launch must not overlap, and says whether it is the widest so far.
    pub fn make_way(&mut self, queue: &RawQueue, global: &[usize], local: &[usize]) -> bool {
        let width = global.iter().copied().max().unwrap_or(0);
        let widens = match self.widest.iter_mut().find(|(own, _)| own == local) {
            Some((_, widest)) => std::mem::replace(widest, width.max(*widest)) < width,
            None => {
                self.widest.push((local.to_vec(), width));
                true
            }
        };
        let is_in_the_way =
            |last: &mut Last| last.queue != queue.0.addr() && (widens || last.widened);
        // A launch that failed has ended too, and its own queue reports that.
        self.launches.extract_if(.., is_in_the_way).for_each(|last| _ = last.event.wait());
        widens
    }

    pub fn note(&mut self, queue: &RawQueue, event: RawEvent, widens: bool) {
        let queue = queue.0.addr();
        let before = self.launches.extract_if(.., |last| last.queue == queue).next();
        let widened = widens || before.is_some_and(|last| last.widened);
        self.launches.push(Last { queue, event, widened });
    }
}
