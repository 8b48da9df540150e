//! What should the noise levels be, and is the filter working?

mod pace;

pub(crate) use pace::Pace;
pub use pace::Sliced;
