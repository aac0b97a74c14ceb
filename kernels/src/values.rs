use std::fmt;

use bytemuck::Pod;
use flatcl::Buffer;
use rayon::prelude::*;

use crate::{Real, Result};

/// What an operation gives for one row, unless that is a geometry.
pub trait Value: Send + Sized {
    /// Its form on the device.
    type Stored: Pod + Send;

    /// The value that a kernel stored.
    fn from_stored(stored: Self::Stored) -> Self;
}

impl<T: Real> Value for T {
    type Stored = T;

    fn from_stored(stored: T) -> T {
        stored
    }
}

impl Value for u32 {
    type Stored = u32;

    fn from_stored(stored: u32) -> u32 {
        stored
    }
}

impl Value for bool {
    type Stored = u8;

    fn from_stored(stored: u8) -> bool {
        stored != 0
    }
}

/// A result for each row, still on the device.
pub struct Values<V: Value>(Buffer<V::Stored>);

impl<V: Value> Values<V> {
    /// The kernels that fill `buffer` have finished.
    pub(crate) fn new(buffer: Buffer<V::Stored>) -> Self {
        Self(buffer)
    }

    /// Downloads them.
    pub fn to_vec(&self) -> Result<Vec<V>> {
        let stored = self.0.device().queue()?.read(&self.0, 0..self.0.len())?;
        if size_of::<V>() == size_of::<V::Stored>() {
            // This converts in place.
            return Ok(stored.into_iter().map(V::from_stored).collect());
        }
        Ok(stored.into_par_iter().with_min_len(1 << 14).map(V::from_stored).collect())
    }

    /// Their memory, for kernels of your own.
    pub fn buffer(&self) -> &Buffer<V::Stored> {
        &self.0
    }
}

impl<V: Value> fmt::Debug for Values<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Values({} on {:?})", self.0.len(), self.0.device().name())
    }
}
