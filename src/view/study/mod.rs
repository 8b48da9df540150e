//! Lessons and practice: their menu, their panels and their dialogs.

mod check;
mod editor;
mod lesson;
mod practice;
mod question;
mod quiz;
mod share;
mod verdict;

use maud::{Markup, html};

use super::Page;
use super::widgets::{CROSS, icon, icon_button};
use crate::lesson::{COURSE, STARTER, Source, title_of};
use crate::playground::Playground;

const TICK: &str = "m3 8.5 3.5 3.5L13 4.5";

/// How an answer went, in a sign and a colour. The words inside say it too.
fn feedback(right: bool, words: Markup) -> Markup {
    html! { .outcome.right[right] { (icon(if right { TICK } else { CROSS })) div { (words) } } }
}

impl Page<'_> {
    pub(super) fn lessons_menu(&self) -> Markup {
        let state = self.state;
        html! {
            @for (index, (_, text)) in COURSE.iter().enumerate() {
                @let progress = state.progress_in(&Source::Course(index));
                button type="button" data-click=(self.on(move |state, _| state.open_lesson(Source::Course(index)))) {
                    (title_of(text))
                    @if progress.finished { span.standing.gain { (icon(TICK)) " done" } } @else if !progress.step.is_empty() { span.standing { " begun" } }
                }
            }
            hr;
            @for (id, title) in state.drafts() { (self.button(&format!("Draft: {title}"), move |state| state.open_lesson(Source::Draft(id)))) }
            (self.button("Write a lesson", |state| state.write_lesson(STARTER)))
            label.picker.item { "Open a lesson file…" input type="file" accept=".md,text/markdown"; }
        }
    }

    /// A course page that opened this has nothing behind it to go back to.
    fn leave_button(&self, name: &str) -> Markup {
        html! { @if !self.state.study.is_fixed { (icon_button(name, CROSS, true, self.on(|state, _| state.leave_study()))) } }
    }

    /// Runs `action` when Enter is pressed in a box inside.
    fn on_enter(&self, action: fn(&mut Playground)) -> usize {
        self.on(move |state, event| {
            if event.key == "Enter" && event.in_field {
                action(state);
                event.used.set(true);
            }
        })
    }
}
