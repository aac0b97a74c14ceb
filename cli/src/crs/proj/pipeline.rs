//! Moves coordinates.

use anyhow::{Result, anyhow};
use proj_sys::*;

use super::{Handle, context, text};

#[derive(Clone, Copy)]
pub enum Direction {
    Forward,
    Inverse,
}

/// A coordinate operation that is ready to run.
pub struct Pipeline(Handle);

impl Pipeline {
    /// `steps` come from [`Object::steps`](super::Object::steps), on any thread.
    pub fn new(steps: &str) -> Result<Pipeline> {
        Handle::parse(steps).map(Pipeline)
    }

    pub fn run(&self, direction: Direction, [x, y]: [f64; 2]) -> Result<[f64; 2]> {
        let direction = match direction {
            Direction::Forward => PJ_DIRECTION_PJ_FWD,
            Direction::Inverse => PJ_DIRECTION_PJ_INV,
        };
        // An infinite time is PROJ's word for none.
        let position = PJ_COORD { v: [x, y, 0.0, f64::INFINITY] };
        // SAFETY: the handle is live, and every member of the union is four numbers or fewer.
        let [x, y, ..] = unsafe { proj_trans(self.0.get(), direction, position).v };
        if x.is_finite() && y.is_finite() {
            return Ok([x, y]);
        }
        // SAFETY: the handle is live, and PROJ gives a string or null.
        let cause =
            unsafe { text(proj_context_errno_string(context(), proj_errno_reset(self.0.get()))) };
        Err(anyhow!(cause.map_or("the result is not finite".into(), |own| own.to_lowercase())))
    }
}
