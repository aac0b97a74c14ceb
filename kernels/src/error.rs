use thiserror::Error;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

const LONGITUDE: &str = "a longitude is outside -180° to 180°";
const LONG_EDGE: &str = "an edge spans more than 180° of longitude, so it could go either way round: \
    `split_antimeridian` takes the short way";

/// What went wrong, and in which row, counted from 0.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    #[error("row {row}: a coordinate is NaN or infinite")]
    NotFinite { row: u64 },

    /// The row is well formed, but the operation cannot be carried out on it.
    #[error("row {row}: {cause}")]
    Row { row: u64, cause: &'static str },

    /// The row's bytes are not a geometry.
    #[error("row {row}: {cause}")]
    Unreadable { row: u64, cause: String },

    /// Of two inputs, the second is at fault.
    #[error("in the right input, {0}")]
    Right(Box<Error>),

    /// An argument that makes no sense, such as a negative tolerance.
    #[error("{0}")]
    Argument(String),

    #[error("{what} is past the limit of {limit}")]
    TooLarge { what: &'static str, limit: u64 },

    #[error(transparent)]
    Device(flatcl::Error),
}

impl Error {
    /// The input row at fault, if there is one.
    pub fn row(&self) -> Option<u64> {
        match self {
            Self::NotFinite { row } | Self::Row { row, .. } | Self::Unreadable { row, .. } => {
                Some(*row)
            }
            Self::Right(error) => error.row(),
            Self::Device(error) => error.row(),
            Self::Argument(_) | Self::TooLarge { .. } => None,
        }
    }

    /// What taking longitude and latitude as plain x and y does with the row, if that is a way round
    /// this error. It reads on from the name that a program has for that choice.
    pub fn planar_remedy(&self) -> Option<&'static str> {
        match self {
            Self::Row { cause: LONGITUDE, .. } => Some("takes it as it is"),
            Self::Row { cause: LONG_EDGE, .. } => Some("takes the long way"),
            Self::Right(error) => error.planar_remedy(),
            _ => None,
        }
    }

    /// The same error, for rows that begin at row `first` of a larger input.
    #[must_use]
    pub fn offset_rows(self, first: u64) -> Self {
        match self {
            Self::Device(error) => Self::Device(error.offset_rows(first)),
            _ => self.with_row(|row| row + first),
        }
    }

    /// The same error, for an input of one row that every chunk of another was set against.
    pub(crate) fn at_first_row(self) -> Self {
        self.with_row(|_| 0)
    }

    /// The same error, about the row that `change` makes of its own.
    #[must_use]
    pub fn with_row(mut self, change: impl FnOnce(u64) -> u64) -> Self {
        match &mut self {
            Self::NotFinite { row } | Self::Row { row, .. } | Self::Unreadable { row, .. } => {
                *row = change(*row)
            }
            Self::Right(error) => **error = error.clone().with_row(change),
            Self::Argument(_) | Self::TooLarge { .. } | Self::Device(_) => {}
        }
        self
    }

    /// Blames the right input, if a row is at fault.
    #[must_use]
    pub fn in_right(self) -> Self {
        if self.row().is_some() { Self::Right(Box::new(self)) } else { self }
    }
}

/// The codes are those of `shape.cl`.
impl From<flatcl::Error> for Error {
    fn from(error: flatcl::Error) -> Self {
        let (row, code) = match error {
            flatcl::Error::Failed { row, code } => (row, code),
            flatcl::Error::Unreadable { row, cause } => return Self::Unreadable { row, cause },
            _ => return Self::Device(error),
        };
        let cause = match code {
            0 => return Self::NotFinite { row },
            2 => {
                "a coordinate is denormal, and this device takes those for zero, so only point \
                 joins and measures are exact on it"
            }
            3 => {
                "a latitude is past 90°, so longitude and latitude are probably swapped, or the \
                 coordinates are projected"
            }
            4 => LONGITUDE,
            5 => LONG_EDGE,
            6 => "a vertex lies outside what the projection maps",
            8 => "a coordinate of the result is too large for its type",
            9 => "a coordinate is so large that the square of a distance would overflow",
            12 => "a geometry of 2^29 vertices or more is too large to check",
            _ => return Self::Device(error),
        };
        Self::Row { row, cause }
    }
}

/// Refuses a length that is negative or NaN.
pub(crate) fn check_length(what: &str, length: f64) -> Result<()> {
    if length >= 0.0 {
        return Ok(());
    }
    Err(Error::Argument(format!("{what} must be zero or more, not {length}")))
}

/// Refuses more than `limit` of something.
pub(crate) fn check_count(what: &'static str, count: usize, limit: u64) -> Result<()> {
    if count as u64 > limit { Err(Error::TooLarge { what, limit }) } else { Ok(()) }
}
