//! Starts the OpenCL driver while files are read, and then runs their chunks through the device.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use flatcl::{Device, DeviceKind};
use flatcl_geo::{Geometries, Layer, Scale, stream};

use crate::crs::Ruler;
use crate::pipeline;
use crate::report::Report;
use crate::table::GeometryColumn;

/// What may be read while the driver starts and builds, which takes a GPU half a second.
const BYTES_AHEAD: usize = 512 << 20;

/// Chunks on the device at once. The library splits each among several queues itself.
const MAX_WIDTH: usize = 4;

/// A device, and what a command keeps on it, on their way.
pub struct Starting<S = ()> {
    thread: JoinHandle<Result<(Device, S)>>,
    /// Set once the device turns out to be the host's own cores. Reading ahead of those gains
    /// nothing, and costs fresh pages.
    is_host: Arc<AtomicBool>,
}

impl Starting {
    /// Takes the best device with `fp64` among those that `wish` names.
    pub fn new(wish: Option<String>) -> Starting {
        let is_host = Arc::new(AtomicBool::new(false));
        let own = is_host.clone();
        let thread = thread::spawn(move || {
            let device = Device::choose(wish.as_deref(), true)?;
            own.store(device.info().kind == DeviceKind::Cpu, Relaxed);
            Ok((device, ()))
        });
        Starting { thread, is_host }
    }

    /// Goes on to make something on the device.
    pub fn then<S: Send + 'static>(
        self,
        make: impl FnOnce(&Device) -> Result<S> + Send + 'static,
    ) -> Starting<S> {
        self.and_then(|device, ()| make(device))
    }
}

impl<S: Send + Sync + 'static> Starting<S> {
    /// Gives the results of `work` on each of `chunks`, in order, and says which device it is.
    pub fn run<T: Send + 'static, U: Send + 'static>(
        self,
        report: &Report,
        mut chunks: impl Iterator<Item = Result<T>> + Send + 'static,
        bytes: fn(&T) -> usize,
        work: impl Fn(&Device, &S, T) -> Result<U> + Send + Sync + 'static,
    ) -> Result<impl Iterator<Item = Result<U>>> {
        // The first chunk builds the programs and the index that all need, so it goes alone.
        let first = chunks.next().transpose()?;
        let starting = self.and_then(move |device, made| {
            let own = device.clone();
            let work = Arc::new(move |chunk| work(&own, &made, chunk));
            Ok((first.map(&*work), work))
        });
        let cores = rayon::current_num_threads();
        let (mut early, mut room) = (Vec::new(), BYTES_AHEAD);
        while room > 0 && !starting.thread.is_finished() && !starting.is_host.load(Relaxed) {
            let Some(chunk) = chunks.next() else { break };
            room = chunk.as_ref().map_or(0, |chunk| room.saturating_sub(bytes(chunk)));
            early.push(chunk);
        }
        let (device, (first, work)) = starting.wait()?;
        report.note(&format!("device: {}", device.name()));
        let first = first.transpose()?;
        let rest = pipeline::ordered_within((cores / 2).clamp(1, MAX_WIDTH), move |start| {
            early.into_iter().chain(chunks).try_for_each(|chunk| {
                let (chunk, work) = (chunk?, work.clone());
                start(Box::new(move |emit| emit(work(chunk)?)))
            })
        });
        Ok(first.map(Ok).into_iter().chain(rest))
    }
}

impl<S: Send + 'static> Starting<S> {
    fn and_then<T: Send + 'static>(
        self,
        make: impl FnOnce(&Device, S) -> Result<T> + Send + 'static,
    ) -> Starting<T> {
        let is_host = self.is_host.clone();
        let thread = thread::spawn(move || {
            let (device, before) = self.wait()?;
            make(&device, before).map(|made| (device, made))
        });
        Starting { thread, is_host }
    }

    fn wait(self) -> Result<(Device, S)> {
        self.thread.join().map_err(|_| anyhow!("the OpenCL driver failed to start"))?
    }
}

/// What `operation` makes of a column, back on the host.
pub fn remade(
    device: &Device,
    geometry: &GeometryColumn,
    operation: impl Fn(&Layer) -> flatcl_geo::Result<Layer> + Sync,
) -> flatcl_geo::Result<Geometries> {
    let pieces =
        stream(device, &geometry.shapes()?, |layer| Ok(vec![operation(layer)?.to_geometries()?]))?;
    Ok(Geometries::concat(&pieces)?)
}

/// [`Ruler::check`], for a column on the host.
pub fn check(device: &Device, geometry: &GeometryColumn, ruler: Ruler) -> flatcl_geo::Result<()> {
    if ruler.scale == Scale::Geodesic {
        stream(device, &geometry.shapes()?, |layer| ruler.check(layer).map(|()| vec![()]))?;
    }
    Ok(())
}
