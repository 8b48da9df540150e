//! A step's question, and what is said to each answer.

use maud::{Markup, html};

use super::feedback;
use crate::explain::Format;
use crate::lesson::{Choice, Feedback, Goal, NumberQuestion, Question};
use crate::playground::{Player, Playground};
use crate::view::Page;
use crate::view::widgets::{TextBox, flag};

impl Page<'_> {
    pub(super) fn question(&self, question: &Question, player: &Player) -> Markup {
        let (controls, said) = match question {
            Question::Choice(choices) => self.choices(choices, player),
            Question::Number(number) => self.number_question(number, player),
            Question::Goal(goal) => self.goal(goal, player),
        };
        html! { .question { (controls) #feedback role="status" tabindex="-1" { (said) } } }
    }

    fn choices(&self, choices: &[Choice], player: &Player) -> (Markup, Markup) {
        let chosen =
            player.chosen.or_else(|| choices.iter().position(|choice| choice.right && player.revealed().is_some()));
        let controls = html! {
            .choices role="group" aria-label="Answers" {
                @for (index, choice) in choices.iter().enumerate() {
                    button.right[chosen == Some(index) && choice.right] type="button" aria-pressed=(flag(chosen == Some(index)))
                        data-click=(self.on(move |state, _| state.choose_answer(index))) { span { (self.prose(&choice.text, player)) } }
                }
            }
        };
        let said = chosen.and_then(|index| choices.get(index)).map(|choice| {
            let lead = if choice.right { "Right. " } else { "Not quite. " };
            feedback(choice.right, html! { strong { (lead) } (self.prose(&choice.reason, player)) })
        });
        (controls, said.unwrap_or_default())
    }

    fn number_question(&self, question: &NumberQuestion, player: &Player) -> (Markup, Markup) {
        let judged = player.submitted.as_ref().map(|typed| question.judge(typed));
        let typed = self.on(|state, event| state.change_player(&|player| player.typed = event.value.clone()));
        let controls = html! {
            .answer data-keydown=(self.on_enter(Playground::submit_number)) {
                label {
                    span { (question.label) }
                    (self.text_box(TextBox { id: "answer", name: &question.label, text: &player.typed, wrong: None, locked: false }, typed, None))
                }
                (self.button("Check", Playground::submit_number))
            }
        };
        let answer = html! { (question.label) " " (Format::BRIEF.related(question.answer)) "." };
        let wrong = |reason: Markup| {
            let way_out = html! { @if player.revealed().is_none() { " " (self.styled_button("link", "Show the answer", Playground::give_up)) } };
            feedback(false, html! { strong { "Not quite. " } (reason) (way_out) })
        };
        let said = match judged {
            Some(Feedback::Right) => feedback(true, html! { strong { "Right. " } (answer) }),
            Some(Feedback::Wrong(reason)) => wrong(self.prose(reason, player)),
            Some(Feedback::TooFewDigits) => wrong(html! { "Keep at least two decimals." }),
            Some(Feedback::NotANumber) => {
                feedback(false, html! { "Type a decimal such as 0.25, or a fraction such as 1/4." })
            }
            None => html! { @if player.revealed().is_some() { p { (answer) } } },
        };
        (controls, said)
    }

    fn goal(&self, goal: &Goal, player: &Player) -> (Markup, Markup) {
        let said = html! {
            @if self.state.goal_is_met() {
                (feedback(true, html! { strong { "Goal reached." } }))
            } @else if player.revealed().is_some() {
                p.aside { "The goal is not met now. What follows takes it as met." }
            } @else if player.shows_hint {
                p.hint { (self.prose(&goal.hint, player)) " " (self.styled_button("link", "Read on anyway", Playground::give_up)) }
            } @else {
                p.hint { "Not there yet. " (self.styled_button("link", "Hint", |state| state.change_player(&|player| player.shows_hint = true))) }
            }
        };
        (html! {}, said)
    }
}
