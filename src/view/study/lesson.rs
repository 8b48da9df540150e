//! The step being read, beside the playground.

use maud::{Markup, html};

use crate::lesson::{COURSE, Source, Text, title_of};
use crate::playground::{Dialog, Player};
use crate::scenario::Panel;
use crate::view::Page;
use crate::view::widgets::icon_button;

impl Page<'_> {
    pub(in crate::view) fn lesson(&self, player: &Player) -> Markup {
        let (step, index, steps) = (player.step(), player.index, &player.lesson.steps);
        html! {
            section.lesson aria-labelledby="lesson-title" {
                .title {
                    h2 #lesson-title { (player.lesson.title) }
                    @if self.state.editor().is_none() {
                        (icon_button("Share, print or edit this lesson", "M3 8h.5M7.75 8h.5M12.5 8h.5", true, self.on(|state, _| state.open(Dialog::Lesson))))
                        (self.leave_button("Close the lesson"))
                    }
                }
                .pips role="group" aria-label="Steps" {
                    @for (other, step) in steps.iter().enumerate() {
                        @let name = format!("Step {}: {}", other + 1, step.title);
                        @let passed = !player.is_open(step) && (other < index || step.question.is_some());
                        button.passed[passed] type="button" aria-label=(name) title=(name) aria-current=[(other == index).then_some("step")]
                            data-click=(self.on(move |state, _| state.go_to_step(other))) {}
                    }
                }
                // A new element for each step, so that it starts scrolled to the top.
                .prose id={ "step-" (index + 1) } tabindex="0" role="group" aria-labelledby="step-title" {
                    h3 #step-title tabindex="-1" { (step.title) }
                    .opening { (self.prose(&step.opening.text, player)) }
                    @if let Some(question) = player.question() { (self.question(question, player)) }
                    @if let Some(after) = player.revealed() { .revealed { (self.prose(&after.text, player)) } }
                }
                (self.turns(player))
            }
        }
    }

    /// What shares the screen with the lesson, for the style sheet. Firefox does not keep `:has()` up to date here.
    pub(in crate::view) fn beside_lesson(&self) -> String {
        let (view, has_gate) = (self.state.view(), self.state.scenario().gate.is_some());
        let parts = [
            (view.shows(Panel::Plot) || view.shows(Panel::Bells) || view.shows(Panel::Controls), "picture"),
            (view.shows(Panel::Cards), "cards"),
            (view.shows(Panel::Cards) && has_gate, "gate"),
            (view.shows(Panel::Settings), "settings"),
            (view.shows(Panel::Details), "details"),
        ];
        parts.into_iter().filter_map(|(is_there, name)| is_there.then_some(name)).collect::<Vec<_>>().join(" ")
    }

    /// Live values follow the results on screen.
    pub(super) fn prose(&self, text: &Text, player: &Player) -> Markup {
        text.html(self.state.results.as_ref().unwrap_or(&player.part().stage.results), self.state.row())
    }

    fn turns(&self, player: &Player) -> Markup {
        let (index, count, is_open) = (player.index, player.lesson.steps.len(), player.is_open(player.step()));
        let following = match player.source {
            Source::Course(place) if !self.state.study.is_fixed => {
                COURSE.get(place + 1).map(|(_, text)| (place + 1, title_of(text)))
            }
            _ => None,
        };
        html! {
            .turns {
                @if index > 0 { (self.styled_button("quiet", "Back", move |state| state.go_to_step(index - 1))) }
                span.aside { "Step " (index + 1) " of " (count) }
                @if index + 1 < count {
                    (self.styled_button(if is_open { "" } else { "primary" }, if is_open { "Skip" } else { "Continue" }, move |state| state.go_to_step(index + 1)))
                } @else if let Some((place, title)) = following {
                    button.primary[!is_open] type="button" title=(title) data-click=(self.on(move |state, _| state.open_lesson(Source::Course(place)))) { "Next lesson" }
                } @else {
                    span.aside.end { "The end" }
                }
            }
        }
    }
}
