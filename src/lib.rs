//! A Kalman filter that shows its working.
//!
//! ```
//! use kalman_playground::Scenario;
//!
//! let scenario = Scenario::from_json(
//!     r#"{
//!         "version": 1,
//!         "model": { "A": 1, "H": 1, "Q": 0, "R": 4, "x0": 68, "P0": 2 },
//!         "data": { "z": [75, 71, 70, 74, 73, 73.5, 72] }
//!     }"#,
//! )?;
//! let run = scenario.run()?;
//! assert!((run.output.estimates[6] - 1289.0 / 18.0).abs() < 1e-12);
//!
//! let gain = run.record(0).and_then(|row| row.correction?.gain).expect("the first row has a reading");
//! assert!((gain[0] - 1.0 / 3.0).abs() < 1e-15);
//! # Ok::<(), kalman_playground::Error>(())
//! ```

pub mod analysis;
pub mod error;
pub mod explain;
pub mod export;
pub mod formula;
pub mod import;
pub mod jobs;
pub mod json;
pub mod lesson;
pub mod link;
pub mod playground;
pub mod plot;
pub mod practice;
pub mod results;
pub mod scenario;
pub mod task;
pub mod view;
pub mod words;

pub use error::Error;
pub use kalman_filter as filter;
pub use kalman_table as table;
pub use scenario::Scenario;

/// Runs the guide's Rust snippets.
#[cfg(doctest)]
#[doc = include_str!("../docs/api.md")]
struct ApiGuide;
