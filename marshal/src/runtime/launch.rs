//! Launches of one kernel, and their events.

use std::ptr::null;
use std::time::Duration;

use super::argument::Kind;
use super::driver::{Raw, RawEvent};
use super::{Argument, ArgumentType, Kernel, Queue};
use crate::{Error, Result, Schema};

/// A kernel's arguments, gathered for a launch by [`Queue::launch`].
#[derive(Debug)]
#[must_use = "nothing is launched until `over` or `run` is called"]
pub struct Launch<'a> {
    queue: &'a mut Queue,
    kernel: &'a Kernel,
    arguments: Vec<Option<Argument>>,
    after: Vec<&'a Event>,
}

/// The end of a launch, which may be yet to come.
#[derive(Debug)]
pub struct Event(Option<RawEvent>);

/// When a launch reached each state, on the device's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Times {
    pub queued: Duration,
    pub submitted: Duration,
    pub started: Duration,
    pub ended: Duration,
}

impl Queue {
    /// Begins a launch of `kernel`.
    pub fn launch<'a>(&'a mut self, kernel: &'a Kernel) -> Launch<'a> {
        Launch { queue: self, kernel, arguments: Vec::new(), after: Vec::new() }
    }
}

impl<'a> Launch<'a> {
    /// Gives the next argument.
    pub fn arg(mut self, argument: impl Into<Argument>) -> Self {
        self.arguments.push(Some(argument.into()));
        self
    }

    /// Gives the next arguments.
    pub fn args(mut self, arguments: impl IntoIterator<Item = Argument>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Some));
        self
    }

    /// Gives the argument at `index`, counted from 0.
    pub fn set(mut self, index: u8, argument: impl Into<Argument>) -> Self {
        let index = usize::from(index);
        self.arguments.resize(self.arguments.len().max(index + 1), None);
        self.arguments[index] = Some(argument.into());
        self
    }

    /// Makes the launch wait for `event`, which may be from another queue of the same device.
    pub fn after(mut self, event: &'a Event) -> Self {
        self.after.push(event);
        self
    }

    /// Queues `items` work-items, rounded up to whole groups of [`Kernel::group_size`]. The kernel
    /// must let those past `items` return.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run).
    pub unsafe fn over(self, items: usize) -> Result<()> {
        let group = self.kernel.group_size();
        // SAFETY: the caller's promise is the same.
        unsafe { self.in_groups(items.div_ceil(group), group) }
    }

    /// Queues `groups` work-groups of `size` work-items.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run).
    pub unsafe fn in_groups(self, groups: usize, size: usize) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.enqueue(&[groups.saturating_mul(size)], &[size], false) }.map(drop)
    }

    /// Queues a range of one to three dimensions. With `local` empty, the driver chooses the groups.
    /// An empty range launches nothing.
    ///
    /// # Safety
    ///
    /// The kernel keeps within its arguments' memory, and changes a batch only through accessors.
    pub unsafe fn run(self, global: &[usize], local: &[usize]) -> Result<Event> {
        // SAFETY: the caller's promise is the same.
        let (queue, event) = unsafe { self.enqueue(global, local, true) }?;
        if event.is_none() {
            // An event also stands for all that was queued before it.
            queue.wait()?;
        }
        // Another queue can wait for an event only once its own has been flushed.
        queue.raw().flush().map(|()| Event(event))
    }

    fn check(&self, global: &[usize], local: &[usize]) -> Result<()> {
        let (name, object) = (self.kernel.name(), &self.kernel.object);
        if self.kernel.program.device != *self.queue.device() {
            return Err(Error::Usage(format!("kernel `{name}` was built for another `Device`")));
        }
        let divides = global.iter().zip(local).all(|(all, group)| *group > 0 && all % group == 0);
        let fits = local
            .iter()
            .try_fold(1_usize, |size, side| size.checked_mul(*side))
            .is_some_and(|size| size <= object.max_group_size);
        if !(1..=3).contains(&global.len())
            || !(local.is_empty() || local.len() == global.len() && divides && fits)
        {
            return Err(Error::Usage(format!(
                "kernel `{name}` cannot run over {global:?} in groups of {local:?}: it takes one to three \
                 dimensions, each a multiple of the group's, in groups of at most {} work-items",
                object.max_group_size
            )));
        }
        let (count, mut local_left) =
            (object.parameters.len(), self.queue.device().capabilities().local_memory);
        (0..count.max(self.arguments.len())).try_for_each(|index| {
            let given = self.arguments.get(index).and_then(Option::as_ref);
            let cause = match (given, object.parameters.get(index)) {
                (_, None) => format!("the kernel takes only {count}"),
                (None, _) => "it was not given".into(),
                (Some(Argument { ty, len, .. }), _) => {
                    self.kernel.check_type(index, *ty)?;
                    if ty.0 != Kind::Local {
                        return Ok(());
                    }
                    if (1..=local_left).contains(len) {
                        local_left -= len;
                        return Ok(());
                    }
                    format!("it may have 1 to {local_left} bytes of local memory, not {len}")
                }
            };
            Err(self.kernel.refuse(index, cause))
        })
    }

    unsafe fn enqueue(
        self,
        global: &[usize],
        local: &[usize],
        wants_event: bool,
    ) -> Result<(&'a mut Queue, Option<RawEvent>)> {
        self.check(global, local)?;
        let Self { queue, kernel, arguments, after } = self;
        if global.contains(&0) {
            // With no command to do the waiting, what is queued next could overtake these.
            return after.iter().try_for_each(|event| event.wait()).map(|()| (queue, None));
        }
        let after: Vec<Raw> = after.iter().filter_map(|event| Some(event.0.as_ref()?.0)).collect();
        let mut arguments: Vec<_> = arguments.into_iter().flatten().collect();
        // Watching may wait, which lets go of all that is held, so it comes first.
        for faults in arguments.iter_mut().filter(|argument| matches!(argument.ty.0, Kind::Faults))
        {
            faults.memory = Some(queue.watch(&kernel.program)?);
        }
        let raw = kernel.object.raw.lock();
        for (index, argument) in arguments.iter().enumerate() {
            let (size, value) = match (&argument.memory, argument.ty.0) {
                (Some(memory), _) => {
                    queue.hold(memory)?;
                    (size_of::<Raw>(), (&raw const memory.memory.0).cast())
                }
                (None, Kind::Local) => (argument.len, null()),
                (None, _) => (argument.bytes.len(), argument.bytes.as_ptr().cast()),
            };
            // SAFETY: the lock is held, and `value` has `size` bytes.
            unsafe { raw.set(index, size, value) }.map_err(|error| match error {
                Error::Driver { name, .. } if name.starts_with("CL_INVALID") => {
                    kernel.refuse(index, format!("the driver refused {} with {name}", argument.ty))
                }
                _ => error,
            })?;
        }
        let mut event = None;
        // SAFETY: every argument is set and held; the caller vouches for the kernel.
        queue.submit(format_args!("kernel {}", kernel.label()), |queue, timed| unsafe {
            let mut widening = kernel.object.widening.as_ref().map(|own| own.lock());
            let widens = widening.as_mut().is_some_and(|own| own.make_way(queue, global, local));
            let wants_event = wants_event || timed || widening.is_some();
            event = queue.launch(&raw, global, local, &after, wants_event)?;
            if let Some((widening, event)) = widening.as_mut().zip(event.as_ref()) {
                widening.note(queue, RawEvent::shared(event.0)?, widens);
            }
            event.as_ref().filter(|_| timed).map(|event| RawEvent::shared(event.0)).transpose()
        })?;
        Ok((queue, event))
    }
}

impl Kernel {
    /// Refuses an argument that cannot be what the parameter at `index` wants.
    pub(super) fn check_type(&self, index: usize, given: ArgumentType) -> Result<()> {
        let cause = match (&self.object.parameters[index], given.0, self.program.schemas()) {
            (Some(wanted), ..) if !given.suits(wanted) => {
                format!("it is a `{}`, not {given}", wanted.c_type)
            }
            (Some(wanted), Kind::Value(_, bytes), _)
                if let Some(size) = self.program.built.struct_sizes.get(&wanted.c_type)
                    && *size != bytes =>
            {
                format!("it is a `{}` of {size} bytes, not {given}", wanted.c_type)
            }
            (_, Kind::Faults, None) => "only a program built from a `Source` reports faults".into(),
            (_, Kind::Batch(rows), Some(known)) if is_namesake(rows, known) => {
                format!("it reads another type called `{}`, with another layout", rows.name())
            }
            _ => return Ok(()),
        };
        Err(self.refuse(index, cause))
    }

    pub(super) fn refuse(&self, index: usize, cause: String) -> Error {
        let name =
            self.object.parameters.get(index).and_then(Option::as_ref).map(|known| &known.name);
        let argument = name.map_or_else(|| index.to_string(), |name| format!("{index} (`{name}`)"));
        Error::Argument { kernel: self.name().to_owned(), argument, cause }
    }
}

fn is_namesake(rows: &Schema, known: &[&Schema]) -> bool {
    let differs = |it: &Schema| !std::ptr::eq(it, rows) && it.fingerprint() != rows.fingerprint();
    known.iter().find(|it| it.name() == rows.name()).is_some_and(|it| differs(it))
}

impl Event {
    /// Waits for the launch to end. Its faults are reported by [`Queue::finish`].
    pub fn wait(&self) -> Result<()> {
        self.0.as_ref().map_or(Ok(()), RawEvent::wait)
    }

    /// Waits, and gives the times of a launch on a [timed queue](crate::Device::timed_queue).
    pub fn times(&self) -> Result<Times> {
        let Some(event) = &self.0 else { return Ok(Times::default()) };
        let times = event.wait().and_then(|()| event.times()).map_err(|error| match error {
            Error::Driver { code: cl3::error_codes::CL_PROFILING_INFO_NOT_AVAILABLE, .. } => {
                Error::Usage("only launches on a `Device::timed_queue` have times".into())
            }
            _ => error,
        })?;
        let [queued, submitted, started, ended] = times.map(Duration::from_nanos);
        Ok(Times { queued, submitted, started, ended })
    }
}
