//! Lessons and practice. Either may borrow the playground, and the visitor's own work waits until it is given back.

mod editor;
mod player;
mod practice;
mod quiz;

pub use editor::Editor;
pub use player::Player;
pub use practice::{Mode, Practice};
pub use quiz::{Hint, Quiz};

use std::mem::swap;

use super::{Dialog, Effect, Playground};
use crate::error::Result;
use crate::json::{self, Named};
use crate::lesson::{Address, Source};
use crate::practice::Exercise;
use crate::scenario::{Panel, View};

/// The element's attributes that open a lesson or practice.
const ATTRIBUTES: [&str; 3] = ["lesson", "exercise", "practice"];

#[derive(Default)]
pub struct Study {
    own_work: Option<Box<Playground>>,
    player: Option<Player>,
    editor: Option<Editor>,
    practice: Option<Practice>,
    /// What the browser keeps: progress, drafts and tables, as JSON by key.
    shelf: Named<String>,
    /// A course page opened this, so there is nothing behind it to go back to.
    pub is_fixed: bool,
    /// Whether the menus stay on show.
    has_header: bool,
    pub link: LessonLink,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LessonLink {
    #[default]
    Step,
    Start,
    Embed,
}

/// Whether text inside the element, or at its `src`, is Markdown rather than a scenario.
pub(super) fn is_lesson(inline: &str) -> bool {
    inline.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']).starts_with(['#', '-'])
}

pub(super) fn is_asked_for(attributes: &Named<String>, inline: Option<&str>) -> bool {
    inline.is_some_and(is_lesson) || attributes.names().any(|name| ATTRIBUTES.contains(&name))
}

/// Takes off the indentation that the HTML round a lesson gave it.
fn unindented(text: &str) -> String {
    let lines = || text.lines().skip_while(|line| line.trim().is_empty());
    let first = lines().next().unwrap_or_default();
    let indent = &first[..first.len() - first.trim_start().len()];
    lines().flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect()
}

impl Playground {
    /// None in the first module, which leaves all of this out.
    fn study(&self) -> Option<&Study> {
        (!cfg!(feature = "stepping-only")).then_some(&self.study)
    }

    pub fn player(&self) -> Option<&Player> {
        self.study()?.player.as_ref()
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.study()?.editor.as_ref()
    }

    pub fn practice(&self) -> Option<&Practice> {
        self.study()?.practice.as_ref()
    }

    /// Looks at the results and the step, once a run is done.
    pub(super) fn watch_study(&mut self) {
        if self.study().is_some() {
            self.watch_goal();
            self.watch_results();
        }
    }

    pub fn is_borrowed(&self) -> bool {
        self.study().is_some_and(|study| study.own_work.is_some())
    }

    /// The playground as the visitor left it, which is the one to store.
    pub fn own_work(&self) -> &Playground {
        self.study.own_work.as_deref().unwrap_or(self)
    }

    /// Opens whatever the element's attributes ask for, over the work that is already there.
    pub fn open_study(&mut self, attributes: &Named<String>, inline: Option<&str>) -> Result<()> {
        let is_site = attributes.get("site").is_some();
        self.study.is_fixed = !is_site && is_asked_for(attributes, inline);
        if let Some(text) = inline.filter(|text| is_lesson(text)) {
            self.try_lesson(Address { source: Source::Text(unindented(text)), step: String::new() })?;
        }
        for (name, value) in ATTRIBUTES.into_iter().filter_map(|name| Some((name, attributes.get(name)?))) {
            match self.set_study(name, Some(value)) {
                Err(error) if is_site => self.complain(error.message),
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// One of those attributes was set, or removed.
    pub fn set_study(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        let here = self.address();
        match (name, value) {
            (_, Some(value)) if here == format!("{name}={value}") => {}
            (_, None) if here.starts_with(name) => self.leave_study(),
            ("practice", None) if self.practice().is_some() && here.is_empty() => self.leave_study(),
            (_, None) => {}
            ("lesson", Some(value)) => {
                // The same address may come back from the browser with its letters escaped.
                let address = Address::read(value)?;
                if address.fragment() != here {
                    self.try_lesson(address)?;
                }
            }
            ("exercise", Some(value)) => self.open_exercise(Exercise::read(value)?),
            (_, Some(value)) => {
                let mode = if value == "check" { Mode::Check } else { Mode::Steps };
                if self.practice().is_none() {
                    self.open_practice(mode);
                }
                self.change_practice(&|practice| practice.mode = mode);
            }
        }
        Ok(())
    }

    /// What follows `#` in a link to this. Empty for the visitor's own work.
    fn address(&self) -> String {
        match (self.editor(), self.player()) {
            (Some(editor), _) => Address { source: Source::Draft(editor.id), step: String::new() }.fragment(),
            (_, Some(player)) => player.address().fragment(),
            _ => self.exercise_name().map(|name| format!("exercise={name}")).unwrap_or_default(),
        }
    }

    fn borrow_playground(&mut self) {
        (self.study.player, self.study.editor, self.study.practice) = (None, None, None);
        (self.screen.menu, self.screen.dialog, self.screen.notice) = (None, None, None);
        if self.study.own_work.is_none() {
            let view = self.view().clone();
            self.study.has_header = view.shows(Panel::Header) && !(self.study.is_fixed && view.panels.is_none());
            self.study.own_work = Some(Box::new(self.change_places(Playground::default())));
            self.document.scenario.view.keep_preferences(&view);
        }
    }

    pub fn leave_study(&mut self) {
        (self.study.player, self.study.editor, self.study.practice) = (None, None, None);
        if let Some(own) = self.study.own_work.take() {
            let View { theme, projector, .. } = *self.change_places(*own).view();
            // These were chosen for the room, not for the lesson.
            if (theme, projector) != (self.view().theme, self.view().projector) {
                self.change_view(&|view| (view.theme, view.projector) = (theme, projector));
            }
            self.diagnose_if_shown();
            self.emit(Effect::Announce("Back to your own work.".into()));
        }
        self.emit(Effect::Address(String::new()));
    }

    /// Becomes `other`, keeping what belongs to the page rather than to the work.
    fn change_places(&mut self, mut other: Playground) -> Playground {
        swap(&mut self.study, &mut other.study);
        swap(&mut self.screen.sizes, &mut other.screen.sizes);
        swap(&mut self.sharing, &mut other.sharing);
        swap(&mut self.effects, &mut other.effects);
        (other.next_job, self.playing) = (self.next_job, false);
        self.jobs.clear();
        std::mem::replace(self, other)
    }

    /// Share passes on whatever is on show: a lesson, an exercise, or else the scenario.
    pub fn share(&mut self) {
        match self.practice().and_then(|practice| practice.exercise) {
            Some(exercise) => {
                self.change_practice(&|practice| (practice.mode, practice.chosen) = (Mode::Exercises, exercise))
            }
            None => self.open(if self.lesson_text().is_empty() { Dialog::Share } else { Dialog::Lesson }),
        }
    }

    /// Hands over one thing that the browser kept.
    pub fn recall(&mut self, key: &str, text: Option<String>) {
        match text {
            Some(text) => self.study.shelf.set(key, text),
            None => self.study.shelf.remove(key),
        }
    }

    /// None also for something damaged, which must not keep a lesson from opening.
    fn kept<T: serde::de::DeserializeOwned>(&self, key: &str) -> Option<T> {
        json::from_text(self.study.shelf.get(key)?).ok()
    }

    fn keep(&mut self, key: String, text: Option<String>) {
        self.recall(&key, text.clone());
        self.emit(Effect::Keep { key, text });
    }

    /// Sends the host page the event `kalman-` and this name.
    fn report(&mut self, name: &'static str, detail: &impl serde::Serialize) {
        self.emit(Effect::Report { name, detail: json::to_text(detail) });
    }
}
