//! Why a computation gave no result.

/// Why a computation gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// The shape is empty, past a stated limit, or does not match its arrays.
    #[error("{0}")]
    Shape(String),
    /// An output differs from the reference, or is not finite.
    #[error("output {index} is {got}, and should be {expected}")]
    Wrong {
        /// Position in the row-major output.
        index: usize,
        /// What the device wrote.
        got: f32,
        /// What the f64 reference gives, rounded to f32.
        expected: f32,
    },
    /// The GPU went away.
    #[error("the GPU device was lost: {message}")]
    Lost {
        /// Somebody destroyed the device on purpose, so the work was not to blame.
        destroyed: bool,
        /// The driver's explanation.
        message: String,
    },
    /// The device refused the work, for example for lack of memory.
    #[error("{0}")]
    Device(String),
    /// A shader did not compile.
    #[error("the shader did not compile: {}", .0.first().map_or("", |first| &first.message))]
    Compile(Vec<Diagnostic>),
    /// A shader enables f16, and the device has none.
    #[error("this GPU does not offer f16")]
    NoHalf,
    /// A shader's loop, which starts at this line, seems never to end.
    #[error("the loop at line {0} does not end")]
    Endless(usize),
    /// A kernel ran for this many seconds, and was given up on.
    #[error("it had not ended after {0} s")]
    Hung(f64),
    /// The clock gave no usable sample.
    #[error("the clock gave no usable time")]
    Clock,
    /// The host asked for the work to end.
    #[error("stopped")]
    Stopped,
}

/// What a compiler found wrong with a shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The line, from 1, if the fault is on one.
    pub line: Option<usize>,
    /// The compiler's words.
    pub message: String,
}
