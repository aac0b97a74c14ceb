//! Times one of flatcl's operations on rows in each way that the tables show.

use flatcl::Device;
use flatcl_geo::{Download, Input, Layer, stream, stream_pairs};

use crate::Result;
use crate::timing::{median, median_after};

/// Milliseconds, and the results as the host gets them.
pub struct Times<V> {
    pub streamed: (f64, Vec<V>),
    pub resident: (f64, Vec<V>),
    /// Only to flatten and upload the input, and to download and unflatten the results.
    pub marshalling_ms: f64,
    pub input_bytes: usize,
}

pub fn single<I: Input<Real = f64> + ?Sized, D: Download>(
    device: &Device,
    rows: &I,
    operation: impl Fn(&Layer) -> flatcl_geo::Result<D> + Sync,
) -> Result<Times<D::Item>> {
    let layer = Layer::upload(device, rows)?;
    let upload = || stream(device, rows, |_| Ok(Vec::new()));
    time(&[&layer], upload, || stream(device, rows, &operation), || operation(&layer))
}

pub fn pairs<I: Input<Real = f64> + ?Sized, D: Download>(
    device: &Device,
    [left, right]: [&I; 2],
    operation: impl Fn(&Layer, &Layer) -> flatcl_geo::Result<D> + Sync,
) -> Result<Times<D::Item>> {
    let (a, b) = (Layer::upload(device, left)?, Layer::upload(device, right)?);
    let upload = || stream_pairs(device, left, right, |_, _| Ok(Vec::new()));
    time(&[&a, &b], upload, || stream_pairs(device, left, right, &operation), || operation(&a, &b))
}

fn time<D: Download>(
    layers: &[&Layer],
    upload: impl Fn() -> flatcl_geo::Result<Vec<()>>,
    streamed: impl Fn() -> flatcl_geo::Result<Vec<D::Item>>,
    resident: impl Fn() -> flatcl_geo::Result<D>,
) -> Result<Times<D::Item>> {
    let (streamed_ms, streamed) = median(streamed);
    let (resident_ms, _) = median(&resident);
    let (upload_ms, uploaded) = median_after(|| (), |()| upload());
    let (download_ms, downloaded) = median_after(&resident, |it| it?.download());
    uploaded?;
    Ok(Times {
        streamed: (streamed_ms, streamed?),
        resident: (resident_ms, downloaded?),
        marshalling_ms: upload_ms + download_ms,
        input_bytes: layers.iter().map(|layer| layer.shapes().flat_bytes()).sum(),
    })
}
