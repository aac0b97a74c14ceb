//! Runs operations on rows that are on the host, a chunk at a time.

use std::sync::{Mutex, PoisonError};

use flatcl::{Chunk, Device, Job, Rows};
use geo_types::Geometry;

use crate::forecast::Forecast;
use crate::pairing::paired_rows;
use crate::unflatten::geometry_at;
use crate::{Error, Input, Layer, Real, Result, Shape, Value, Values};

/// The results of one chunk of a [`stream`].
pub trait Download: Sized {
    /// One result, on the host.
    type Item: Send;

    /// Whether there is one for each row of the chunk, so that its place is known beforehand.
    const ONE_PER_ROW: bool = false;

    /// Brings them to the host.
    fn download(self) -> Result<Vec<Self::Item>>;

    /// Gives them as the results of `chunk`, if possible with no copy between.
    fn emit(self, chunk: &mut Chunk<'_, Self::Item>) -> Result<()> {
        Ok(chunk.emit(self.download()?)?)
    }

    /// About how many bytes that takes, if it can be far more than the input has.
    fn host_bytes(&self) -> usize {
        0
    }
}

impl<V: Value> Download for Values<V> {
    type Item = V;

    const ONE_PER_ROW: bool = true;

    fn download(self) -> Result<Vec<V>> {
        self.to_vec()
    }

    fn emit(self, chunk: &mut Chunk<'_, V>) -> Result<()> {
        Ok(chunk.emit_buffer_with(self.buffer(), self.buffer().len(), V::from_stored)?)
    }
}

impl<T: Real> Download for Layer<T> {
    type Item = Option<Geometry<T>>;

    const ONE_PER_ROW: bool = true;

    fn download(self) -> Result<Vec<Self::Item>> {
        self.to_geo()
    }

    fn emit(self, chunk: &mut Chunk<'_, Self::Item>) -> Result<()> {
        Ok(chunk.emit_rows_with(self.shapes(), geometry_at)?)
    }

    fn host_bytes(&self) -> usize {
        self.sizes().vertices.saturating_mul(size_of::<[T; 2]>())
    }
}

impl<V: Send> Download for Vec<V> {
    type Item = V;

    fn download(self) -> Result<Vec<V>> {
        Ok(self)
    }
}

/// Applies an operation, or a chain of them, to any number of rows. Chunks that fit the device are
/// flattened, uploaded, worked on and downloaded side by side, and their results joined in order.
///
/// ```
/// # use flatcl_geo::{Layer, stream};
/// let squares = [geo_types::Rect::new((0., 0.), (2., 2.)); 3];
/// assert_eq!(stream(&flatcl::Device::best()?, &squares, Layer::area)?, [4.0; 3]);
/// # Ok::<(), flatcl_geo::Error>(())
/// ```
pub fn stream<I: Input + ?Sized, D: Download>(
    device: &Device,
    geometries: &I,
    operation: impl Fn(&Layer<I::Real>) -> Result<D> + Sync,
) -> Result<Vec<D::Item>> {
    let shapes = geometries.shapes();
    if shapes.row_count() == 0 {
        // Bad arguments are errors even so.
        return operation(&Layer::upload(device, geometries)?)?.download();
    }
    let job = Job::new(std::slice::from_ref(device), shapes.row_count()).reading(&shapes);
    gather(&job, shapes.row_count(), |chunk| operation(&upload(chunk, &shapes)?))
}

/// Downloads what `work` gives for each chunk, unless the host has no memory for it all.
fn gather<D: Download>(
    job: &Job<'_>,
    rows: usize,
    work: impl Fn(&mut Chunk<'_, D::Item>) -> Result<D> + Sync,
) -> Result<Vec<D::Item>> {
    let pass = |forecast: &Forecast, downloads: bool| {
        run_as(job, downloads && D::ONE_PER_ROW, |chunk| {
            let results = work(chunk)?;
            forecast.add(chunk.rows().len(), results.host_bytes())?;
            if downloads { results.emit(chunk) } else { Ok(()) }
        })
    };
    let hasty = Forecast::for_rows(rows);
    match pass(&hasty, true) {
        // The first rows may be the largest, so a pass that keeps nothing finds the true size.
        Err(_) if hasty.is_doubtful() => {
            pass(&Forecast::for_rows(0), false).and_then(|_| pass(&Forecast::for_rows(0), true))
        }
        results => results,
    }
}

/// As [`stream`], for two columns row by row, or for a column against a single row on either side.
pub fn stream_pairs<A: Input + ?Sized, B: Input<Real = A::Real> + ?Sized, D: Download>(
    device: &Device,
    left: &A,
    right: &B,
    operation: impl Fn(&Layer<A::Real>, &Layer<A::Real>) -> Result<D> + Sync,
) -> Result<Vec<D::Item>> {
    let (a, b) = (left.shapes(), right.shapes());
    let rows = paired_rows(a.row_count(), b.row_count())?;
    if b.row_count() == 1 || rows == 0 {
        let single = Layer::upload(device, right).and_then(checked).map_err(Error::in_right)?;
        return stream(device, left, |left| operation(left, &single)).map_err(
            |error| match error {
                Error::Right(error) => Error::Right(Box::new(error.at_first_row())),
                _ => error,
            },
        );
    }
    if a.row_count() == 1 {
        let single = Layer::upload(device, left).and_then(checked)?;
        return stream(device, right, |right| operation(&single, right)).map_err(|error| {
            if matches!(error, Error::Right(_)) { error } else { error.at_first_row() }
        });
    }
    let job = Job::new(std::slice::from_ref(device), rows).reading(&a).reading(&b);
    gather(&job, rows, |chunk| {
        // One wait serves both uploads.
        let left = chunk.upload(&a)?;
        let right = upload(chunk, &b).map_err(Error::in_right)?;
        operation(&Layer::new(left), &right)
    })
}

/// Builds a shared layer's tree before the chunks all ask for it.
fn checked<T: Real>(layer: Layer<T>) -> Result<Layer<T>> {
    layer.segments()?;
    Ok(layer)
}

pub(crate) fn upload<T: Real, Out>(
    chunk: &mut Chunk<'_, Out>,
    shapes: &impl Rows<Row = Shape<T>>,
) -> Result<Layer<T>> {
    let shapes = chunk.upload(shapes)?;
    chunk.queue.finish()?;
    Ok(Layer::new(shapes))
}

/// Runs a job whose work fails with this crate's errors, and gives that of the lowest rows.
pub(crate) fn run<Out: Send>(
    job: &Job<'_>,
    work: impl Fn(&mut Chunk<'_, Out>) -> Result<()> + Sync,
) -> Result<Vec<Out>> {
    run_as(job, false, work)
}

fn run_as<Out: Send>(
    job: &Job<'_>,
    one_per_row: bool,
    work: impl Fn(&mut Chunk<'_, Out>) -> Result<()> + Sync,
) -> Result<Vec<Out>> {
    let lowest = Mutex::new(None::<(usize, Error)>);
    let work = |chunk: &mut Chunk<'_, Out>| match work(chunk) {
        Ok(()) => Ok(()),
        // The job knows which of these call for smaller chunks.
        Err(Error::Device(error)) => Err(error),
        Err(error) => {
            let (first, mut lowest) =
                (chunk.rows().start, lowest.lock().unwrap_or_else(PoisonError::into_inner));
            if lowest.as_ref().is_none_or(|(other, _)| first < *other) {
                *lowest = Some((first, error.offset_rows(first as u64)));
            }
            Err(flatcl::Error::Cancelled)
        }
    };
    let results = if one_per_row { job.map(work) } else { job.flat_map(work) };
    match (results, lowest.into_inner().unwrap_or_else(PoisonError::into_inner)) {
        (Err(flatcl::Error::Cancelled), Some((_, error))) => Err(error),
        (results, _) => Ok(results?),
    }
}
