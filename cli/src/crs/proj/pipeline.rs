//! Moves coordinates.

use anyhow::{Result, anyhow};
use proj_sys::*;

use super::{Handle, context, text};

/// The steps of an operation that moves nothing.
pub const NO_STEPS: &str = "+proj=noop";

#[derive(Clone, Copy)]
pub enum Direction {
    Forward,
    Inverse,
}

/// A coordinate operation that is ready to run.
pub struct Pipeline(Option<Handle>);

impl Pipeline {
    /// `steps` come from [`Object::steps`](super::Object::steps), on any thread.
    pub fn new(steps: &str) -> Result<Pipeline> {
        (steps != NO_STEPS).then(|| Handle::parse(steps)).transpose().map(Pipeline)
    }

    #[inline]
    pub fn run(&self, direction: Direction, [x, y]: [f64; 2]) -> Result<[f64; 2]> {
        let Some(handle) = &self.0 else { return Ok([x, y]) };
        let direction = match direction {
            Direction::Forward => PJ_DIRECTION_PJ_FWD,
            Direction::Inverse => PJ_DIRECTION_PJ_INV,
        };
        // An infinite time is PROJ's word for none.
        let position = PJ_COORD { v: [x, y, 0.0, f64::INFINITY] };
        // SAFETY: the handle is live, and every member of the union is four numbers or fewer.
        let [x, y, ..] = unsafe { proj_trans(handle.get(), direction, position).v };
        if x.is_finite() && y.is_finite() {
            return Ok([x, y]);
        }
        // SAFETY: the handle is live, and PROJ gives a string or null.
        let cause =
            unsafe { text(proj_context_errno_string(context(), proj_errno_reset(handle.get()))) };
        Err(anyhow!(cause.map_or("the result is not finite".into(), |own| own.to_lowercase())))
    }
}
