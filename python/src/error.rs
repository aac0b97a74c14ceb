//! The library's errors as Python's exceptions.

use flatcl_geo::Error;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(
    flatcl,
    DeviceError,
    PyRuntimeError,
    "There is no OpenCL device to use, or it has failed."
);
create_exception!(
    flatcl,
    GeometryError,
    PyValueError,
    "A row cannot be worked on. The message gives its position, counted from 0."
);

pub fn exception(error: Error) -> PyErr {
    // The library's advice on devices is spelled for the command.
    let mut message = error.to_string().replace("`flatcl devices`", "`flatcl.devices()`");
    message.extend(error.planar_remedy().map(|remedy| format!("; `planar=True` {remedy}")));
    match error {
        _ if error.row().is_some() => GeometryError::new_err(message),
        Error::Device(flatcl::Error::OutOfMemory { .. }) => PyMemoryError::new_err(message),
        Error::Device(flatcl::Error::TooLarge { .. }) => PyValueError::new_err(message),
        Error::Device(_) => DeviceError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
