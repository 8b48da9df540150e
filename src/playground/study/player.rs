//! Reading a lesson: moving between steps, answering, and keeping the reader's place.

use serde::Serialize;
use std::rc::Rc;

use crate::error::Result;
use crate::json;
use crate::lesson::{Address, COURSE, Feedback, Lesson, Part, Progress, Question, Source, Step};
use crate::playground::{Document, Effect, Playground};
use crate::scenario::Panel;
use crate::words::quoted;

pub struct Player {
    pub lesson: Rc<Lesson>,
    pub source: Source,
    pub index: usize,
    pub progress: Progress,
    /// The last answer given to this step's question: a choice's place, or the text of a number.
    pub chosen: Option<usize>,
    pub submitted: Option<String>,
    pub typed: String,
    pub shows_hint: bool,
}

/// The detail of the event `kalman-lesson`.
#[derive(Serialize)]
struct Report<'a> {
    lesson: &'a str,
    step: usize,
    steps: usize,
    name: &'a str,
    /// Only when an answer was just given.
    correct: Option<bool>,
    finished: bool,
}

impl Lesson {
    /// Its `playground` blocks mean what the element's attributes do.
    pub fn read(source: &str) -> Result<Lesson> {
        Lesson::read_with(source, |scenario, name, value| {
            let mut document = Document::new(scenario);
            document.apply_attribute(name, value).map(|()| document.scenario)
        })
    }
}

impl Player {
    pub(super) fn new(lesson: Lesson, source: Source, progress: Progress) -> Player {
        let (lesson, typed) = (Rc::new(lesson), String::new());
        Player { lesson, source, index: 0, progress, chosen: None, submitted: None, typed, shows_hint: false }
    }

    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.index]
    }

    pub fn is_open(&self, step: &Step) -> bool {
        step.question.is_some() && !self.progress.answered.contains(&step.slug)
    }

    /// What the question held back, once it is answered.
    pub fn revealed(&self) -> Option<&Part> {
        self.step().question.as_ref().filter(|_| !self.is_open(self.step())).map(|(_, after)| after)
    }

    pub fn part(&self) -> &Part {
        self.revealed().unwrap_or(&self.step().opening)
    }

    pub fn question(&self) -> Option<&Question> {
        self.step().question.as_ref().map(|(question, _)| question)
    }

    pub(super) fn address(&self) -> Address {
        Address { source: self.source.clone(), step: self.step().slug.clone() }
    }
}

impl Playground {
    pub fn progress_in(&self, source: &Source) -> Progress {
        self.kept(&source.key()).unwrap_or_default()
    }

    pub fn open_lesson(&mut self, source: Source) {
        match self.try_lesson(Address { source, step: String::new() }) {
            Ok(()) => self.emit(Effect::Focus("step-title")),
            Err(error) => self.complain(error.message),
        }
    }

    /// A file with a mistake opens in the editor, where it can be mended.
    pub fn open_lesson_file(&mut self, text: &str) {
        if self.try_lesson(Address { source: Source::Text(text.into()), step: String::new() }).is_err() {
            self.write_lesson(text);
        }
    }

    pub(super) fn try_lesson(&mut self, Address { source, step }: Address) -> Result<()> {
        let lesson = match &source {
            Source::Course(index) => Lesson::read(COURSE[*index].1)?,
            Source::Text(text) => Lesson::read(text)?,
            Source::Draft(id) => return self.try_draft(*id),
        };
        let progress = self.progress_in(&source);
        let index = lesson.find(if step.is_empty() && !progress.finished { &progress.step } else { &step });
        self.borrow_playground();
        self.study.player = Some(Player::new(lesson, source, progress));
        self.show_step(index.unwrap_or(0));
        if index.is_none() && !step.is_empty() {
            self.tell(format!("This lesson has no step {}, so it starts at the first.", quoted(&step)), &[]);
        }
        Ok(())
    }

    pub fn go_to_step(&mut self, index: usize) {
        self.show_step(index);
        self.emit(Effect::Focus("step-title"));
    }

    pub(super) fn show_step(&mut self, index: usize) {
        self.change_player(&|player| {
            player.index = index.min(player.lesson.steps.len() - 1);
            (player.chosen, player.submitted, player.typed, player.shows_hint) = Default::default();
        });
        self.set_stage();
        self.note_progress(None);
        self.emit(Effect::Address(self.address()));
    }

    pub fn change_player(&mut self, change: &dyn Fn(&mut Player)) {
        self.study.player.iter_mut().for_each(change);
    }

    /// Puts the playground as the step has it, whatever the reader has changed.
    fn set_stage(&mut self) {
        let Some(stage) = self.player().map(|player| player.part().stage.clone()) else { return };
        let (mut scenario, own) = (stage.scenario, self.view());
        let view = &mut scenario.view;
        (view.theme, view.projector) = (own.theme, own.projector);
        let has_settings = view.settings.as_ref().is_none_or(|names| !names.is_empty());
        let panels = view.panels.get_or_insert_default();
        panels.retain(|panel| ![Panel::Header, Panel::Settings].contains(panel));
        panels.extend(self.study.has_header.then_some(Panel::Header));
        panels.extend(has_settings.then_some(Panel::Settings));
        (self.history, self.screen.notice, self.screen.more, self.screen.other_form) = Default::default();
        (self.screen.tab, self.authored) = (stage.tab, true);
        self.show(Document::new(scenario));
    }

    pub fn choose_answer(&mut self, index: usize) {
        let Some(Question::Choice(choices)) = self.player().and_then(Player::question) else { return };
        let correct = choices.get(index).is_some_and(|choice| choice.right);
        self.change_player(&|player| player.chosen = Some(index));
        self.answered(correct);
    }

    pub fn submit_number(&mut self) {
        let Some((player, Question::Number(question))) = self.player().and_then(|p| Some((p, p.question()?))) else {
            return;
        };
        let correct = match question.judge(&player.typed) {
            Feedback::NotANumber => None,
            feedback => Some(matches!(feedback, Feedback::Right)),
        };
        self.change_player(&|player| player.submitted = Some(player.typed.clone()));
        correct.into_iter().for_each(|correct| self.answered(correct));
    }

    fn answered(&mut self, correct: bool) {
        if correct { self.reveal(Some(true)) } else { self.note_progress(Some(false)) }
    }

    pub fn give_up(&mut self) {
        self.change_player(&|player| player.submitted = None);
        self.reveal(None);
    }

    fn reveal(&mut self, correct: Option<bool>) {
        let Some(player) = self.study.player.as_mut().filter(|player| player.is_open(player.step())) else { return };
        let is_goal = matches!(player.question(), Some(Question::Goal(_)));
        player.progress.answered.push(player.step().slug.clone());
        // A goal is reached in the middle of typing or dragging, which must not be disturbed.
        if !is_goal {
            self.set_stage();
            self.emit(Effect::Focus("feedback"));
        }
        self.note_progress(correct);
    }

    pub fn goal_is_met(&self) -> bool {
        let Some(Question::Goal(goal)) = self.player().and_then(Player::question) else { return false };
        let is_current = self.pending.is_none() && self.mistakes().next().is_none();
        self.results.as_ref().is_some_and(|results| is_current && goal.is_met(results, self.row()))
    }

    pub(super) fn watch_goal(&mut self) {
        if self.player().is_some_and(|player| player.is_open(player.step())) && self.goal_is_met() {
            self.reveal(Some(true));
        }
    }

    pub fn restart_lesson(&mut self) {
        self.close_dialog();
        self.change_player(&|player| player.progress = Progress::default());
        self.go_to_step(0);
    }

    fn note_progress(&mut self, correct: Option<bool>) {
        let Some(player) = self.study.player.as_mut().filter(|_| self.study.editor.is_none()) else { return };
        let (lesson, index) = (player.lesson.clone(), player.index);
        player.progress.step = player.step().slug.clone();
        let at_end = index + 1 == lesson.steps.len() && !lesson.steps.iter().any(|step| player.is_open(step));
        player.progress.finished |= at_end;
        let (key, progress) = (player.source.key(), player.progress.clone());
        self.keep(key, Some(json::to_text(&progress)));
        let (step, steps, finished) = (index + 1, lesson.steps.len(), progress.finished);
        self.report("lesson", &Report { lesson: &lesson.title, step, steps, name: &progress.step, correct, finished });
    }

    /// The Markdown of the lesson on show, or being written.
    pub fn lesson_text(&self) -> &str {
        match (self.editor(), self.player().map(|player| &player.source)) {
            (Some(editor), _) => &editor.text,
            (_, Some(Source::Course(index))) => COURSE[*index].1,
            (_, Some(Source::Text(text))) => text,
            _ => "",
        }
    }

    /// A link that anyone can open. A draft's holds its text.
    pub fn lesson_fragment(&self, from_start: bool) -> String {
        let Some(mut address) = self.player().map(Player::address) else { return String::new() };
        if self.editor().is_some() {
            address.source = Source::Text(self.lesson_text().into());
        }
        if from_start {
            address.step.clear();
        }
        address.fragment()
    }

    pub fn save_lesson(&mut self) {
        let text = self.lesson_text().to_string();
        self.download("Lesson file", ".md", text);
    }

    pub fn print_lesson(&mut self) {
        let page = self.player().map(|player| player.lesson.printable());
        page.into_iter().for_each(|page| self.emit(Effect::Print(page)));
    }
}
