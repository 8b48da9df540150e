//! One measurement's calculations, with boxes in place of their results.

use maud::{Markup, html};

use super::feedback;
use super::verdict::{AS_WRITTEN, diagnosis};
use crate::explain::{Context, Format, Term};
use crate::playground::{Hint, Playground, Practice, Quiz};
use crate::practice::{Item, Mark, Verdict};
use crate::view::Page;
use crate::view::widgets::TextBox;
use crate::words::{capitalised, count, grouped};

impl Page<'_> {
    pub(super) fn quiz(&self, practice: &Practice, quiz: &Quiz, context: &Context) -> Markup {
        let Some(row) = quiz.row() else { return html! {} };
        let open = quiz.question().map(Item::quantity);
        let rows = self.state.results.as_ref().map_or(0, |results| results.rows());
        html! {
            .heading { h2 { "Measurement " (grouped(row.index + 1)) " of " (grouped(rows)) } (self.starting_row(practice)) }
            (self.givens(&quiz.givens, context))
            @if self.state.results.as_ref().is_some_and(|results| results.run.system.nonlinear().is_some()) {
                p.aside { "Take integrals, and sums over many points, from the second hint. A list of members shows only the first few." }
            }
            ol.tasks {
                @for (index, item) in row.questions().enumerate() {
                    @let (is_open, mark) = (open == Some(item.quantity()), quiz.mark_of(item));
                    li.card.open.current[is_open].done[mark.is_some() && !is_open] {
                        p.step { span.count { (index + 1) } " " (capitalised(item.quantity().name())) }
                        @match mark {
                            Some(mark) if is_open => (self.open_question(quiz, mark, context)),
                            Some(mark) => (self.closed_question(quiz, mark, context)),
                            None => .terms { (self.name_of(&item.equation.result, context)) },
                        }
                    }
                }
            }
            @if open.is_none() { (self.after_row(practice, quiz)) }
        }
    }

    fn open_question(&self, quiz: &Quiz, mark: &Mark, context: &Context) -> Markup {
        let next_hint = ["Hint: the formula", "Hint: the numbers", "Show the result"][quiz.hint as usize];
        html! {
            .answer data-keydown=(self.on_enter(Playground::submit_result)) {
                .terms { (self.name_of(&mark.exact, context)) span.sign { "=" } }
                (self.boxes(quiz, &mark.exact))
                (self.styled_button("primary", "Check", Playground::submit_result))
                (self.styled_button("link", next_hint, Playground::next_hint))
            }
            #feedback role="status" {
                @match &quiz.refused {
                    Some(Ok(wrong)) => (feedback(false, html! { strong { "Not quite. " } (diagnosis(wrong)) })),
                    Some(Err(reason)) => (feedback(false, html! { (reason) })),
                    None => {}
                }
                @if quiz.hint > Hint::None { (self.worked(&mark.own, quiz.hint as usize, context)) }
            }
        }
    }

    fn boxes(&self, quiz: &Quiz, result: &Term) -> Markup {
        let (name, columns) = (capitalised(result.quantity.name()), result.value.ncols());
        html! {
            .boxes.bracketed[quiz.typed.len() > 1] style={ "--columns:" (columns) } {
                @for (cell, text) in quiz.typed.iter().enumerate() {
                    @let place = format!("{name}, row {}, column {}", cell / columns + 1, cell % columns + 1);
                    @let id = if cell == 0 { "cell".into() } else { format!("cell-{cell}") };
                    @let text_box = TextBox { id: &id, name: if quiz.typed.len() > 1 { &place } else { &name }, text, wrong: None, locked: false };
                    (self.text_box(text_box, self.on(move |state, event| state.type_result(cell, &event.value)), None))
                }
            }
        }
    }

    fn closed_question(&self, quiz: &Quiz, mark: &Mark, context: &Context) -> Markup {
        if quiz.was_shown(mark) {
            return html! { (self.worked(&mark.own, 3, context)) };
        }
        let exact = html! { span.terms { (self.name_of(&mark.exact, context)) (self.value_of(&mark.exact, context, Format { digits: 4, ..context.format })) } };
        html! {
            .terms { (self.name_of(&mark.written, context)) (self.value_of(&mark.written, context, AS_WRITTEN)) }
            (feedback(true, html! {
                @match mark.verdict {
                    Verdict::Exact => strong { "Exactly right." },
                    Verdict::Rounded => { strong { "Right, " } "to the digits you gave." }
                    _ => { strong { "Right " } "for your rounding. Without it: " (exact) }
                }
            }))
        }
    }

    fn after_row(&self, practice: &Practice, quiz: &Quiz) -> Markup {
        let (found, asked) = quiz.score();
        let first = practice.first;
        // The main button takes the focus that the last box had.
        let main =
            |label: &str, handler: usize| html! { button.primary #cell type="button" data-click=(handler) { (label) } };
        html! {
            .actions {
                @if quiz.is_finished() {
                    @match practice.exercise.filter(|_| !self.state.study.is_fixed) {
                        Some(exercise) => (main("Another exercise", self.on(move |state, _| state.open_exercise(exercise.next())))),
                        None => (main("Start again", self.on(move |state, _| state.practise_from(first)))),
                    }
                    p.score { strong { "Finished. " } "You found " (found) " of " (count(asked, "result")) ", with " (count(quiz.wrong_tries, "wrong answer")) " on the way." }
                } @else {
                    (main("Next measurement", self.on(|state, _| state.practise_next_row())))
                }
            }
        }
    }
}
