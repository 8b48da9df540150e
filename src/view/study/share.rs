//! Passing a lesson on: as a link, an embed, a file or a printout.

use maud::{Markup, html};

use crate::playground::{LessonLink, Playground};
use crate::view::Page;

const EMBED_HEIGHT: f64 = 720.0;

impl Page<'_> {
    pub(in crate::view) fn share_lesson(&self) -> Markup {
        let (state, editor) = (self.state, self.state.editor());
        let save = self.button("Save lesson file", Playground::save_lesson);
        if let Some(mistake) = editor.and_then(|editor| editor.mistake.as_ref()) {
            return html! { p.mistake { "Mend this first. " (mistake.message) } .actions { (save) } };
        }
        let kinds = [
            (LessonLink::Step, "Link to this step"),
            (LessonLink::Start, "Link to the lesson"),
            (LessonLink::Embed, "Embed for a course page"),
        ];
        let kind = state.study.link;
        let fragment = state.lesson_fragment(kind != LessonLink::Step);
        let text = match kind {
            LessonLink::Embed => state.iframe(&fragment, EMBED_HEIGHT),
            _ => format!("{}#{fragment}", state.sharing.page),
        };
        html! {
            (self.select("Share as", &kinds, &kind, |state, kind| state.study.link = kind))
            @if kind != LessonLink::Embed { (self.link_warnings(&text, save.clone(), "save the lesson file")) }
            (self.text_to_copy(kinds[kind as usize].1, &text, 4, html! {}))
            hr;
            .actions #lesson-actions {
                (self.button("Print", Playground::print_lesson))
                (save)
                @if editor.is_none() {
                    @if !state.study.is_fixed { (self.button("Edit a copy", |state| { let text = state.lesson_text().to_string(); state.write_lesson(&text) })) }
                    (self.button("Start again", Playground::restart_lesson))
                }
            }
        }
    }
}
