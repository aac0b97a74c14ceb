//! Runs programs on a device. Only `driver` calls OpenCL.

mod adopt;
mod argument;
mod buffer;
mod bundle;
mod cache;
mod capabilities;
mod chunk;
mod columns;
mod compile;
mod device;
mod discovery;
mod download;
mod driver;
mod helpers;
mod job;
mod kernel;
mod lane;
mod launch;
mod monitor;
mod named;
mod pool;
mod profile;
mod program;
mod queue;
mod registry;
mod resident;
mod scan;
mod signature;
mod sink;
mod staging;
mod structs;
mod task;
mod transfer;
mod upload;
mod widening;

pub use argument::{Argument, ArgumentType, Faults, Local};
pub use buffer::Buffer;
pub use bundle::{BuildScript, Bundle, Bundled, Target};
pub use cache::Cache;
pub use capabilities::{Capabilities, DeviceKind};
pub use chunk::Chunk;
pub use device::{Device, Stats};
pub use discovery::DeviceInfo;
pub use job::Job;
pub use kernel::Kernel;
pub use launch::{Event, Launch, Times};
pub use monitor::Monitor;
pub use profile::Profile;
pub use program::Program;
pub use queue::Queue;
pub use registry::{
    Code, Declared, Definition, Direction, Key, Outputs, Registered, Registry, Sizes,
};
pub use resident::Resident;
pub use task::{Filter, FlatMap, Map, Reduce, Task, Update, Zip};
