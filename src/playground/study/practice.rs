//! Practice on the scenario that is open, or on an exercise.

use serde::{Deserialize, Serialize};
use std::rc::Rc;

use super::{Hint, Quiz};
use crate::error::Result;
use crate::json;
use crate::lesson::Draft;
use crate::playground::{Document, Effect, Playground, Results};
use crate::practice::{Exercise, MOST_STATES, Mark, Row, Slip, Verdict, mark, read_table, worksheets};
use crate::scenario::{Panel, Scenario};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Steps,
    Check,
    Exercises,
}

#[derive(Default)]
pub struct Practice {
    pub mode: Mode,
    pub exercise: Option<Exercise>,
    /// The row to start from.
    pub first: usize,
    /// None without results, or for a model too large to work by hand.
    pub quiz: Option<Quiz>,
    /// The run that the quiz is on.
    results: Option<Rc<Results>>,
    /// The learner's own table, and its marks once checked.
    pub table: String,
    pub checked: Option<Result<Vec<Mark>>>,
    /// What is chosen under Exercises.
    pub chosen: Exercise,
    pub variants: usize,
}

/// A quiz as the browser keeps it. This is a stored format: what version 1 wrote must always open.
#[derive(Default, Serialize, Deserialize)]
struct KeptAnswers {
    version: u32,
    /// Tells whether the scenario is still the one that was answered.
    fingerprint: u32,
    first: usize,
    history: Vec<Vec<String>>,
    #[serde(default)]
    wrong_tries: usize,
}

fn fingerprint(results: &Results) -> u32 {
    let scenario = Scenario { view: Default::default(), ..results.scenario.clone() };
    miniz_oxide::mz_adler32_oxide(1, &scenario.pack())
}

/// One entry, in the events `kalman-answer` and `kalman-check`.
#[derive(Serialize)]
struct Entry<'a> {
    measurement: usize,
    quantity: &'static str,
    verdict: &'static str,
    causes: &'a [Slip],
}

#[derive(Serialize)]
struct Answered<'a> {
    exercise: Option<String>,
    entry: Entry<'a>,
    correct: bool,
    hints: usize,
    finished: bool,
}

#[derive(Serialize)]
struct Checked<'a> {
    exercise: Option<String>,
    entries: Vec<Entry<'a>>,
    mistakes: usize,
}

impl Entry<'_> {
    fn of(mark: &Mark) -> Entry<'_> {
        let verdict = match mark.verdict {
            Verdict::Exact => "exact",
            Verdict::Rounded => "rounded",
            Verdict::Carried => "carried",
            Verdict::FollowsOn => "follows-on",
            Verdict::Wrong { repeats: false, .. } => "wrong",
            Verdict::Wrong { repeats: true, .. } => "same-slip",
        };
        Entry { measurement: mark.row + 1, quantity: mark.exact.quantity.name(), verdict, causes: mark.causes() }
    }
}

impl Practice {
    /// Where the browser keeps its table or its answers.
    fn key(&self, kind: &str) -> String {
        format!("{kind}:{}", self.exercise.map(Exercise::address).unwrap_or_default())
    }
}

impl Playground {
    /// On the visitor's own work, from its first row.
    pub fn open_practice(&mut self, mode: Mode) {
        if self.is_borrowed() {
            self.leave_study();
        }
        self.begin_practice(Practice { mode, ..Practice::default() });
    }

    pub fn open_exercise(&mut self, exercise: Exercise) {
        self.borrow_playground();
        let mut scenario = exercise.scenario();
        scenario.view.keep_preferences(self.view());
        if !self.study.has_header {
            scenario.view.panels = Some(vec![Panel::Cards]);
        }
        scenario.view.locked = vec!["model".into(), "z".into()];
        self.show(Document::new(scenario));
        self.begin_practice(Practice { exercise: Some(exercise), chosen: exercise, ..Practice::default() });
        self.emit(Effect::Address(self.address()));
    }

    fn begin_practice(&mut self, mut practice: Practice) {
        practice.table = self.kept::<Draft>(&practice.key("table")).map(|kept| kept.text).unwrap_or_default();
        practice.variants = 10;
        (self.study.practice, self.playing, self.screen.notice) = (Some(practice), false, None);
        self.emit(Effect::Focus("cell"));
    }

    /// Starts again whenever there is a new run, with any answers kept for that same scenario.
    pub(super) fn watch_results(&mut self) {
        let (Some(practice), Some(results)) = (&self.study.practice, self.results.clone()) else { return };
        if practice.results.as_ref().is_some_and(|known| Rc::ptr_eq(known, &results)) {
            return;
        }
        let kept =
            self.kept::<KeptAnswers>(&practice.key("answers")).filter(|kept| kept.fingerprint == fingerprint(&results));
        let kept = kept.unwrap_or(KeptAnswers { first: practice.first, ..KeptAnswers::default() });
        let Some(practice) = &mut self.study.practice else { return };
        let is_small = results.context.states.len().max(results.context.sensors.len()) <= MOST_STATES;
        practice.first = kept.first.min(results.rows().saturating_sub(1));
        practice.quiz = is_small.then(|| Quiz::new(Row::all(&results, practice.first)));
        if let Some(quiz) = &mut practice.quiz {
            quiz.resume(kept.history);
            quiz.wrong_tries = kept.wrong_tries;
        }
        (practice.results, practice.checked) = (Some(results), None);
    }

    /// With no quiz under way, forgets them.
    fn keep_answers(&mut self) {
        let Some(practice) = self.practice() else { return };
        let kept = practice.quiz.as_ref().zip(practice.results.as_ref()).map(|(quiz, results)| KeptAnswers {
            version: 1,
            fingerprint: fingerprint(results),
            first: practice.first,
            history: quiz.history.clone(),
            wrong_tries: quiz.wrong_tries,
        });
        self.keep(practice.key("answers"), kept.as_ref().map(json::to_text));
    }

    pub fn change_practice(&mut self, change: &dyn Fn(&mut Practice)) {
        self.study.practice.iter_mut().for_each(change);
    }

    pub fn practise_from(&mut self, row: usize) {
        self.change_practice(&|practice| (practice.first, practice.results) = (row, None));
        self.keep_answers();
    }

    fn quiz(&mut self) -> Option<&mut Quiz> {
        self.study.practice.as_mut()?.quiz.as_mut()
    }

    pub fn type_result(&mut self, cell: usize, text: &str) {
        self.quiz().and_then(|quiz| quiz.typed.get_mut(cell)).into_iter().for_each(|typed| *typed = text.into());
    }

    pub fn submit_result(&mut self) {
        let Some((hints, Some(mark))) = self.quiz().map(|quiz| (quiz.hint as usize, quiz.submit())) else { return };
        self.report_answer(Entry::of(&mark), mark.is_right(), hints);
        if mark.is_right() {
            self.emit(Effect::Announce(format!("The {} is right.", mark.exact.quantity.name())));
            self.emit(Effect::Focus("cell"));
        }
    }

    /// The formula, then its numbers, then the result.
    pub fn next_hint(&mut self) {
        let Some(quiz) = self.quiz() else { return };
        if quiz.hint < Hint::Numbers {
            quiz.hint = if quiz.hint == Hint::None { Hint::Formula } else { Hint::Numbers };
        } else if let Some(mark) = quiz.give_up() {
            self.report_answer(Entry { verdict: "shown", causes: &[], ..Entry::of(&mark) }, false, 3);
            self.emit(Effect::Announce(format!("The {} is filled in.", mark.exact.quantity.name())));
            self.emit(Effect::Focus("cell"));
        }
    }

    pub fn practise_next_row(&mut self) {
        self.quiz().into_iter().for_each(Quiz::next_row);
        self.emit(Effect::Focus("cell"));
    }

    pub(super) fn exercise_name(&self) -> Option<String> {
        self.practice()?.exercise.map(Exercise::address)
    }

    fn report_answer(&mut self, entry: Entry, correct: bool, hints: usize) {
        self.keep_answers();
        let finished = self.quiz().is_some_and(|quiz| quiz.is_finished());
        self.report("answer", &Answered { exercise: self.exercise_name(), entry, correct, hints, finished });
    }

    pub fn type_table(&mut self, text: &str) {
        let Some(practice) = &mut self.study.practice else { return };
        (practice.table, practice.checked) = (text.into(), None);
        let key = practice.key("table");
        self.keep(key, (!text.is_empty()).then(|| json::to_text(&Draft::new(text))));
    }

    pub fn check_table(&mut self) {
        let Some((table, quiz)) = self.practice().and_then(|practice| Some((&practice.table, practice.quiz.as_ref()?)))
        else {
            return;
        };
        let checked = read_table(table, &quiz.rows).map(|answers| mark(&quiz.rows, &answers));
        if let Ok(marks) = &checked {
            let mistakes = marks.iter().filter(|mark| mark.is_new_mistake()).count();
            self.report(
                "check",
                &Checked { exercise: self.exercise_name(), entries: marks.iter().map(Entry::of).collect(), mistakes },
            );
        }
        self.change_practice(&|practice| practice.checked = Some(checked.clone()));
    }

    pub fn make_worksheets(&mut self, to_print: bool) {
        let Some(practice) = self.practice() else { return };
        match worksheets(practice.chosen, practice.variants, self.view()) {
            Ok(page) if to_print => self.emit(Effect::Print(page)),
            Ok(page) => self.download("Worksheets", "-worksheets.html", page),
            Err(error) => self.complain(error.message),
        }
    }
}
