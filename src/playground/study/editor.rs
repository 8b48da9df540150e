//! Writing a lesson. Every key press is stored, and the preview follows the step being edited.

use super::Player;
use crate::error::{Error, Result};
use crate::json;
use crate::lesson::{Draft, Lesson, Progress, Source, title_of};
use crate::playground::{Document, Effect, Playground};
use crate::scenario::{Panel, example};

pub struct Editor {
    pub(super) id: u32,
    pub text: String,
    /// While there is one, the preview is of the last text that had none.
    pub mistake: Option<Error>,
    /// Discarding cannot be undone, so it takes two presses.
    pub asks_to_discard: bool,
}

impl Playground {
    /// Each draft's number and title.
    pub fn drafts(&self) -> Vec<(u32, String)> {
        let draft = |key: &str| {
            Some((key.strip_prefix(Draft::KEY)?.parse().ok()?, title_of(&self.kept::<Draft>(key)?.text).to_string()))
        };
        let mut drafts: Vec<_> = self.study.shelf.names().filter_map(draft).collect();
        drafts.sort();
        drafts
    }

    /// Starts a new draft from this text, unless one already holds just that.
    pub fn write_lesson(&mut self, text: &str) {
        let key = |id| Source::Draft(id).key();
        let holds_other =
            |id| self.study.shelf.get(&key(id)).is_some() && self.kept(&key(id)) != Some(Draft::new(text));
        let id = (1..).find(|&id| !holds_other(id)).unwrap_or_default();
        self.keep(key(id), Some(json::to_text(&Draft::new(text))));
        self.open_lesson(Source::Draft(id));
    }

    pub(super) fn try_draft(&mut self, id: u32) -> Result<()> {
        let missing = || Error::new("lesson", "That draft is not in this browser. Ask its author to use Share.");
        let Draft { text, .. } = self.kept(&Source::Draft(id).key()).ok_or_else(missing)?;
        self.borrow_playground();
        self.study.editor = Some(Editor { id, text, mistake: None, asks_to_discard: false });
        // Until there is something to preview, the playground shows no panel but the menus.
        let mut blank = Document::new(example("temperature")?);
        blank.scenario.view.keep_preferences(self.view());
        blank.scenario.view.panels = Some(self.study.has_header.then_some(Panel::Header).into_iter().collect());
        self.show(blank);
        self.preview(0);
        self.emit(Effect::Address(self.address()));
        Ok(())
    }

    pub fn type_lesson(&mut self, text: &str) {
        let Some(editor) = &mut self.study.editor else { return };
        let changed_at = editor.text.bytes().zip(text.bytes()).take_while(|(before, now)| before == now).count();
        (editor.text, editor.asks_to_discard) = (text.into(), false);
        let key = Source::Draft(editor.id).key();
        self.keep(key, Some(json::to_text(&Draft::new(text))));
        self.preview(changed_at);
    }

    /// Shows the part of the lesson that has this byte of its text.
    fn preview(&mut self, at: usize) {
        let Some(editor) = &mut self.study.editor else { return };
        let read = Lesson::read(&editor.text);
        editor.mistake = read.as_ref().err().cloned();
        let Ok(lesson) = read else { return };
        let index = lesson.steps.iter().rposition(|step| step.opening.start <= at).unwrap_or(0);
        let (step, mut progress) = (&lesson.steps[index], Progress::default());
        if step.question.as_ref().is_some_and(|(_, after)| after.start <= at) {
            progress.answered.push(step.slug.clone());
        }
        self.study.player = Some(Player::new(lesson, Source::Draft(editor.id), progress));
        self.show_step(index);
    }

    pub fn discard_draft(&mut self) {
        let Some(editor) = &mut self.study.editor else { return };
        if std::mem::replace(&mut editor.asks_to_discard, true) {
            let key = Source::Draft(editor.id).key();
            self.keep(key, None);
            self.leave_study();
        }
    }
}
