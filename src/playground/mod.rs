//! The state of one playground, and what each action does to it. No browser code: the page drives this, and so do tests.

mod attributes;
mod cursor;
mod dial;
mod document;
mod edit;
mod effect;
mod formulas;
mod gesture;
mod load;
pub mod pictures;
mod readings;
mod saved;
mod screen;
mod share;
mod slider;
mod study;
mod tune;

pub use crate::results::{Results, Subject};
pub use crate::scenario::Tab;
pub use cursor::{Cursor, Move, Working};
pub use dial::Dial;
pub use document::{Document, LoadedFile};
pub use effect::{Attachment, Effect, Running};
pub use gesture::Phase;
pub use readings::Box as SeriesBox;
pub use screen::{Dialog, Menu, Notice, Offer, Screen, Takeaway};
pub use share::{Embed, Sharing};
pub use slider::Slider;
pub use study::{Editor, Hint, LessonLink, Mode, Player, Practice, Quiz, Study};
pub use tune::Tuning;

use std::rc::Rc;

use crate::error::Error;
use crate::explain::Context;
use crate::scenario::{Scenario, View};
use document::History;

#[derive(Default)]
pub struct Playground {
    pub document: Document,
    history: History,
    /// The last run that worked. It stays on screen while the document has a mistake.
    pub results: Option<Rc<Results>>,
    /// The run under way.
    pending: Option<Results>,
    /// Why the document's scenario does not run.
    pub problem: Option<Error>,
    cursor: Cursor,
    pub playing: bool,
    pub screen: Screen,
    pub tuning: Tuning,
    pub sharing: Sharing,
    pub study: Study,
    /// An author set the model, so loading a file must not replace it.
    pub authored: bool,
    pub jobs: Vec<Running>,
    next_job: u32,
    /// The series as they were last stored.
    stored: Vec<crate::scenario::Series>,
    effects: Vec<Effect>,
}

impl Playground {
    pub fn new(scenario: Scenario) -> Playground {
        let mut playground = Playground::default();
        playground.show(Document::new(scenario));
        playground
    }

    pub fn scenario(&self) -> &Scenario {
        &self.document.scenario
    }

    pub fn view(&self) -> &View {
        &self.scenario().view
    }

    /// Shows another document, at the step that it names.
    pub fn show(&mut self, document: Document) {
        self.cursor = Cursor::named_by(&document.scenario.view);
        self.document = document;
        (self.playing, self.tuning) = (false, Tuning::default());
        self.screen.forget_data();
        self.refresh();
    }

    /// Starts the run again after a change, dropping any under way.
    fn refresh(&mut self) {
        (self.pending, self.problem) = match Results::start(self.scenario()) {
            Ok(results) => (Some(results), None),
            Err(error) => (None, Some(error)),
        };
        self.drop_stale_jobs();
        self.emit(Effect::Changed);
    }

    /// Does one slice of the run. Returns whether more is left.
    pub fn work(&mut self) -> bool {
        let Some(pending) = &mut self.pending else {
            self.watch_study();
            return false;
        };
        match pending.advance() {
            Ok(false) => return true,
            Ok(true) => {
                self.results = self.pending.take().map(Rc::new);
                self.resolve_cursor();
                self.diagnose_if_shown();
                self.watch_study();
            }
            Err(error) => (self.pending, self.problem) = (None, Some(error)),
        }
        false
    }

    pub fn finish_work(&mut self) {
        while self.work() {}
    }

    /// How much of the run under way is done.
    pub fn progress(&self) -> Option<f64> {
        self.pending.as_ref().map(Results::progress)
    }

    /// Everything that keeps the results from being up to date.
    pub fn mistakes(&self) -> impl Iterator<Item = &Error> {
        self.document.mistakes.iter().chain(&self.problem)
    }

    /// The results' model, in the notation and digits chosen now.
    pub fn context(&self, results: &Results) -> Context {
        results.context.in_view(self.view())
    }

    /// Changes how things are shown, which needs no new run.
    pub fn change_view(&mut self, change: &dyn Fn(&mut View)) {
        change(&mut self.document.scenario.view);
        self.emit(Effect::Changed);
        if self.screen.dialog == Some(Dialog::Embed) {
            self.change_embed(&|_| {});
        }
    }

    pub fn rename_symbol(&mut self, key: &str, letter: &str) {
        self.change_view(&|view| {
            if letter.is_empty() { view.symbols.remove(key) } else { view.symbols.set(key, letter.into()) }
        });
    }

    /// Changes what is plotted, which a run must keep as it goes.
    pub fn change_plot(&mut self, change: &dyn Fn(&mut View)) {
        change(&mut self.document.scenario.view);
        self.refresh();
    }
}
