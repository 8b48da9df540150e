//! The Kalman filter, written once for every number of states.
//!
//! Read it beside a textbook in this order: `estimate` (what is carried from row to row), `predict`, `update`,
//! then `sweep` (the loop). `factor` holds the arithmetic on P = U D Uᵀ that keeps variances accurate.

mod covariance;
mod estimate;
mod factor;
mod gate;
mod output;
mod predict;
mod record;
mod run;
mod settling;
mod size;
mod smooth;
mod sweep;
mod system;
mod update;

pub use covariance::{Flaw, check_covariance};
pub use gate::{chi_square_quantile, chi_square_tail};
pub use nalgebra::linalg::try_invert_to;
pub use nalgebra::{DMatrix, DVector};
pub use output::{Keep, Output, Probe, Target, Trace};
pub use record::{Correction, Gaussian, Record, Replay};
pub use run::Run;
pub use smooth::{BackwardStep, Smoother};
pub use system::{Cause, Changed, Fault, Matrices, Part, Start, System, Varying};
