//! Text to copy or save. It is always on show, since a sandbox may block both the clipboard and downloads.

use maud::{Markup, html};

use crate::jobs::Job;
use crate::playground::Effect;
use crate::view::Page;

impl Page<'_> {
    pub(in crate::view) fn text_to_copy(&self, label: &str, text: &str, rows: usize, other_actions: Markup) -> Markup {
        let copied = text.to_string();
        html! {
            .field #copy-field {
                label for="copy" { (label) }
                textarea.code #copy rows=(rows) readonly spellcheck="false" { "\n" (text) }
            }
            .actions #copy-actions {
                (self.styled_button("primary", "Copy", move |state| state.copy(copied.clone())))
                (other_actions)
                span.aside role="status" { (self.state.sharing.status) }
            }
        }
    }

    pub(super) fn takeaway(&self) -> Markup {
        let takeaway = &self.state.screen.takeaway;
        let save = self.button("Download", |state| {
            let takeaway = &state.screen.takeaway;
            state.emit(Effect::Download { name: takeaway.file_name.clone(), text: takeaway.text.clone() });
        });
        html! {
            @if let Some((job, first, last)) = takeaway.worked { (self.worked_choices(job, first, last)) }
            (self.text_to_copy(&takeaway.file_name, &takeaway.text, 16, save))
        }
    }

    fn worked_choices(&self, job: Job, first: usize, last: usize) -> Markup {
        let rows = self.state.results.as_ref().map_or(1, |results| results.rows());
        let formats = [(Job::Latex, "LaTeX"), (Job::Markdown, "Markdown"), (Job::Html, "HTML with MathML")];
        let row = |label: &str, row: usize, range: fn(usize, usize, usize) -> (usize, usize)| {
            let changed = self.on(move |state, event| {
                let (first, last) = range((event.number() as usize).clamp(1, rows.max(1)) - 1, first, last);
                state.export_worked(job, first, last);
            });
            html! { label.choice { span { (label) } input type="number" min="1" max=(rows) value=(row + 1) data-change=(changed); } }
        };
        html! {
            .options {
                (self.select("Format", &formats, &job, move |state, job| state.export_worked(job, first, last)))
                (row("From measurement", first, |row, _, last| (row, last.max(row))))
                (row("to", last, |row, first, _| (first.min(row), row)))
                (self.button("Print", move |state| state.export_worked(Job::Print, first, last)))
            }
        }
    }
}
