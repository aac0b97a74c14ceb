//! What a kernel needs in order to set a row's edges against one another. See `nearby.cl`.

use flatcl::{Argument, Faults};

use crate::program::Family;
use crate::steps::{Steps, arguments};
use crate::{Layer, Real, Result, tree};

pub(crate) struct Survey {
    /// `SURVEY_PARAMETERS`.
    pub arguments: Vec<Argument>,
    /// How many shares the rows are split into.
    pub shares: usize,
}

impl Survey {
    /// `SURVEY_PARAMETERS` with no shares and no tree, for kernels that search among few rings.
    pub fn of_few_rings<T: Real>(steps: &mut Steps, layer: &Layer<T>) -> Result<Vec<Argument>> {
        let (starts, unread) = (steps.zeros(2)?, steps.buffer::<u8>(0)?);
        Ok([&layer.arguments()?[..], &arguments![&starts, 0_u32, &unread, &unread]].concat())
    }

    /// Takes any coordinates. `steps` has the kernels of `family`, which includes `survey.cl`.
    pub fn new<T: Real>(steps: &mut Steps, family: Family, layer: &Layer<T>) -> Result<Self> {
        let (rows, shapes) = (layer.row_count(), layer.arguments_with_any_coordinates()?);
        let starts = steps.buffer::<u32>(2 * (rows + 1))?;
        // SAFETY: there are two counts for each row.
        unsafe {
            steps.launch_joined("survey_rows", rows, &[&shapes, &arguments![&starts, Faults]])
        }?;
        let totals = steps.queue.scan(&starts, 2, rows)?;
        let (shares, slots) = (totals[0] as usize, totals[1] as usize);
        let (mut order, boxes) =
            (steps.buffer::<[u32; 4]>(slots)?, steps.buffer::<[T; 4]>(tree::room_for(slots))?);
        let with = |order: Argument| {
            [&shapes[..], &arguments![&starts, rows as u32, order, &boxes]].concat()
        };
        if slots > 0 {
            let unread = steps.buffer::<[u32; 4]>(0)?;
            // SAFETY: there is a key and a leaf for each slot, and the first kernel reads neither.
            unsafe {
                let lists = [&with((&unread).into())[..], &arguments![&order, Faults]];
                steps.launch_joined("survey_keys", slots, &lists)?;
                order = tree::sort(steps.switch::<T>(Family::Tree)?, order)?;
                let lists = [&with((&order).into())[..], &arguments![&boxes, Faults]];
                steps.switch::<T>(family)?.launch_joined("survey_leaves", slots, &lists)?;
            }
            tree::build_levels(steps.switch::<T>(Family::Tree)?, &boxes, 0, slots)?;
            steps.switch::<T>(family)?;
        }
        Ok(Self { arguments: with((&order).into()), shares })
    }
}
