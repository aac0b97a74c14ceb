//! Kernels, and what is known of their parameters.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use super::bundle::Parameter;
use super::driver::RawKernel;
use super::widening::Widening;
use super::{Device, Program};
use crate::Result;

/// A `__kernel` of a built program. Any number of threads may launch it at once.
#[derive(Clone)]
pub struct Kernel {
    pub(super) object: Arc<KernelObject>,
    pub(super) program: Program,
}

pub(super) struct KernelObject {
    pub name: String,
    /// Locked from the setting of its arguments until it is queued, which captures them.
    pub raw: Mutex<RawKernel>,
    /// `None` for each that neither the driver nor the source makes plain.
    pub parameters: Vec<Option<Parameter>>,
    pub max_group_size: usize,
    /// Only on PoCL.
    pub widening: Option<Mutex<Widening>>,
}

impl KernelObject {
    pub fn new(
        device: &Device,
        name: &str,
        raw: RawKernel,
        signature: Option<&Vec<Option<Parameter>>>,
    ) -> Result<Self> {
        let (count, max_group_size) =
            (raw.argument_count()?, raw.max_group_size(device.0.info.id)?);
        let signature = signature.filter(|parameters| parameters.len() == count);
        let parameters = signature.cloned().unwrap_or_else(|| vec![None; count]);
        let widening = device.is_pocl().then(Mutex::default);
        Ok(Self {
            name: name.to_owned(),
            raw: Mutex::new(raw),
            parameters,
            max_group_size,
            widening,
        })
    }
}

impl Kernel {
    /// Its name in the source.
    pub fn name(&self) -> &str {
        &self.object.name
    }

    /// What a profile calls it. Generated kernels all have the same few names.
    pub(super) fn label(&self) -> &str {
        if self.name().starts_with("flatcl_") { self.program.name() } else { self.name() }
    }

    /// The work-group size that [`Launch::over`](crate::Launch::over) uses: a power of two up to 256.
    pub fn group_size(&self) -> usize {
        1 << self.object.max_group_size.clamp(1, 256).ilog2()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({:?} in {:?})", self.name(), self.program)
    }
}
