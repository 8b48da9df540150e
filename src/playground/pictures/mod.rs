//! Which marks each picture has, given the results and where the reader is.

mod checks;
mod crossing;
mod moment;
mod scenery;
mod series;
mod through;
mod track;

pub use crossing::Crossing;
pub use through::Aside;
pub use track::track_rows;

use super::{Playground, Results, Subject};
use crate::plot::Plot;
use crate::scenario::Field;

// Each picture's id, which is also its element's.
pub const SERIES: &str = "series";
pub const BELLS: &str = "bells";
pub const GAIN: &str = "gain";
pub const ERROR: &str = "error";
pub const INNOVATIONS: &str = "innovations";
pub const CORRELATION: &str = "correlation";
pub const HISTOGRAM: &str = "histogram";
pub const LIKELIHOOD: &str = "likelihood";
pub const TRIALS: &str = "trials";
/// Of f, and of h.
pub const CURVES: [&str; 2] = ["f-curve", "h-curve"];
pub const PLANES: [&str; 2] = ["f-plane", "h-plane"];

impl Playground {
    /// The pinned run, if it plots the same thing as `results`.
    pub fn pinned_beside(&self, results: &Results) -> Option<&Results> {
        self.tuning
            .pinned
            .as_deref()
            .filter(|pinned| !cfg!(feature = "stepping-only") && pinned.subject == results.subject)
    }

    /// None when there is nothing to draw.
    pub fn picture(&self, id: &str) -> Option<Plot> {
        let results = self.results.as_deref()?;
        let size = self.screen.size(id, if id == SERIES { [760.0, 250.0] } else { [280.0, 250.0] });
        match id {
            SERIES if results.subject == Subject::Track => Some(track::track(self, results, &self.working()?, size)),
            SERIES => Some(series::series(self, results, &self.working()?, size)),
            BELLS => Some(moment::picture(results, &self.working()?, size)),
            _ if cfg!(feature = "stepping-only") => None,
            _ if CURVES.contains(&id) || PLANES.contains(&id) => {
                let field = if id.starts_with('f') { Field::A } else { Field::H };
                let aside = if CURVES.contains(&id) { Aside::Curve(field) } else { Aside::Plane(field) };
                aside.picture(results, &self.working()?.record, size, true)
            }
            GAIN | ERROR | INNOVATIONS => Some(series::over_time(self, results, id, size)),
            CORRELATION => self.tuning.diagnosis.as_ref().map(|diagnosis| checks::correlation(diagnosis, size)),
            HISTOGRAM => self.tuning.diagnosis.as_ref().map(|diagnosis| checks::histogram(diagnosis, size)),
            LIKELIHOOD => checks::likelihood(self.fitted()?, &self.scenario().model, size),
            _ => self.tuning.trials.as_ref().map(|spreads| checks::trials(spreads, results, size)),
        }
    }
}
