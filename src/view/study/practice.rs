//! Practice, in place of everything that would show a result.

use maud::{Markup, html};

use crate::playground::{Mode, Playground, Practice};
use crate::practice::{Exercise, Kind, MOST_STATES, MOST_VARIANTS};
use crate::view::Page;
use crate::view::widgets::flag;

const MODES: [(Mode, &str); 3] =
    [(Mode::Steps, "Step by step"), (Mode::Check, "Check my working"), (Mode::Exercises, "Exercises and worksheets")];

impl Page<'_> {
    pub(in crate::view) fn practice(&self, practice: &Practice) -> Markup {
        let state = self.state;
        // A course page has set the problem, and worksheets would print its answers.
        let modes = &MODES[..if state.study.is_fixed { 2 } else { 3 }];
        let context = state.results.as_ref().map(|results| state.context(results));
        let quiz = practice.quiz.as_ref().filter(|quiz| quiz.row().is_some()).zip(context.as_ref());
        html! {
            section.practice aria-label="Practice" {
                .title {
                    .modes {
                        @for &(mode, name) in modes {
                            button type="button" aria-pressed=(flag(mode == practice.mode))
                                data-click=(self.on(move |state, _| state.change_practice(&|practice| practice.mode = mode))) { (name) }
                        }
                    }
                    (self.leave_button("Close practice"))
                }
                @if practice.exercise.is_some() && practice.mode != Mode::Exercises {
                    p.about { strong { (state.scenario().title) } " " (state.scenario().about) }
                }
                @match (practice.mode, quiz) {
                    (Mode::Exercises, _) => (self.exercises(practice)),
                    (Mode::Steps, Some((quiz, context))) => (self.quiz(practice, quiz, context)),
                    (Mode::Check, Some((quiz, context))) => (self.check_working(practice, quiz, context)),
                    _ => p { "There is nothing to work out. Practice needs some measurements, and at most " (MOST_STATES) " states and sensors." },
                }
            }
        }
    }

    /// A box for a whole number from 1 to `most`.
    fn whole_number(&self, label: &str, value: usize, most: usize, set: fn(&mut Playground, usize)) -> Markup {
        let changed = self.on(move |state, event| set(state, (event.number() as usize).clamp(1, most.max(1))));
        html! { label.choice { span { (label) } input type="number" min="1" max=(most) value=(value) data-input=(changed); } }
    }

    pub(super) fn starting_row(&self, practice: &Practice) -> Markup {
        let rows = self.state.results.as_ref().map_or(0, |results| results.rows());
        html! {
            @if practice.exercise.is_none() && rows > 1 {
                (self.whole_number("Start at measurement", practice.first + 1, rows, |state, number| state.practise_from(number - 1)))
            }
        }
    }

    fn exercises(&self, practice: &Practice) -> Markup {
        let chosen = practice.chosen;
        let link = format!("{}#exercise={}", self.state.sharing.page, chosen.address());
        html! {
            .exercises {
                h2 { "An exercise" }
                p { "Each has small, friendly numbers and can be done on paper. The same kind and number always give the same problem. Your own work is kept." }
                .options {
                    (self.select("Kind", &Kind::ALL.map(|kind| (kind, kind.title())), &chosen.kind, |state, kind| state.change_practice(&|practice| practice.chosen.kind = kind)))
                    (self.whole_number("Number", chosen.number as usize, 999_999_999, |state, number| {
                        state.change_practice(&|practice| practice.chosen = Exercise { number: number as u32, ..practice.chosen })
                    }))
                    (self.styled_button("primary", "Start the exercise", move |state| state.open_exercise(chosen)))
                }
                p.aside { "Its link: " span.address { (link) } }
                h2 { "Worksheets" }
                p { "One page for each variant, numbered on from that exercise, in the notation chosen under View. The answer key comes last." }
                .options {
                    (self.whole_number("Variants", practice.variants, MOST_VARIANTS, |state, variants| state.change_practice(&|practice| practice.variants = variants)))
                    (self.button("Print worksheets", |state| state.make_worksheets(true)))
                    (self.button("Save as a web page", |state| state.make_worksheets(false)))
                }
                p.aside { "A static page cannot keep answers secret: anyone with an exercise’s number can have them shown. Use these for practice, not for exams." }
            }
        }
    }
}
