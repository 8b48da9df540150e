//! Checking a learner's own working, and exercises to practise on.

mod written;

pub use written::{Fit, Written};
