//! The calculation: each formula, the formula with this row's numbers, the result, and what it means.

use maud::{Markup, html};

use super::Page;
use super::formula::{Style, math};
use super::widgets::flag;
use crate::explain::{Calculation, Card, Context, Equation, Math, Quantity};
use crate::playground::{Move, Playground, Working};
use crate::scenario::{Cell, Panel};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Done,
    Current,
    Ahead,
    Skipped,
}

impl Stage {
    fn of(card: &Card, working: &Working) -> Stage {
        match Some(card.calculation).cmp(&working.done) {
            _ if card.skipped => Stage::Skipped,
            std::cmp::Ordering::Less => Stage::Done,
            std::cmp::Ordering::Equal => Stage::Current,
            std::cmp::Ordering::Greater => Stage::Ahead,
        }
    }

    fn class(self) -> &'static str {
        ["done", "current", "ahead", "skipped"][self as usize]
    }

    pub fn is_reached(self) -> bool {
        matches!(self, Stage::Done | Stage::Current)
    }
}

impl Page<'_> {
    pub(super) fn cards(&self) -> Markup {
        let Some(working) = &self.working else {
            return html! { .working.empty { p { "Type or load some measurements to see the calculation." } } };
        };
        let (context, cards) = (&working.context, &working.cards);
        // Before the first step, the first card stands in for the current one.
        let focus = working.current().or(cards.iter().find(|card| !card.skipped));
        let (early, late) = cards.split_at(if context.scalar { cards.len() - 3 } else { 0 });
        let row = |class: &str, cards: &[Card], first: usize| {
            html! {
                .cards.(class) {
                    @for (index, card) in cards.iter().enumerate() { (self.card(first + index, card, working, Some(card) == focus)) }
                }
            }
        };
        html! {
            .working role="group" aria-label="The calculation" {
                @if !early.is_empty() { (row("early", early, 1)) }
                (row(if context.scalar { "late" } else { "strip" }, late, early.len() + 1))
                @if let Some(card) = focus.filter(|_| !context.scalar) { (self.board(card, Stage::of(card, working), context)) }
                .footnote {
                    ul.glossary aria-label="Symbols" {
                        // A symbol that is its own name needs no entry.
                        @for one in focus.iter().flat_map(|card| card.symbols(&context.letters)).filter(|one| one.letter != one.quantity.name()) {
                            @let quantity = one.quantity;
                            li data-is=(quantity.key()) { math { (Math::Symbol(one).mathml(false)) } " " (quantity.name()) (self.origin(quantity, working)) }
                        }
                    }
                    @if self.can_append(working) { (self.entry_form("append", "Next reading", "Add", Playground::append)) }
                }
            }
        }
    }

    /// For a number that comes from a formula: that formula, and the dt that went into it.
    fn origin(&self, quantity: Quantity, working: &Working) -> Markup {
        let (Quantity::Model(field), Some(results)) = (quantity, &self.state.results) else { return html! {} };
        let model = &results.scenario.model;
        html! {
            @if let (Some(Cell::Formula(text)), (1, 1)) = (model.grid(field).get(0, 0), model.grid(field).shape()) { ", " code { (text) } }
            @if model.fields_using("dt").contains(&field) { " with dt " (working.context.format.related(results.step_into(working.record.row))) }
        }
    }

    fn can_append(&self, working: &Working) -> bool {
        let view = self.state.view();
        let at_end = !self.state.can_move(working, Move::Last) && !working.backward;
        // It stays while it is being used, so that the focus does not vanish.
        let last_row = working.record.row + 1 == working.context.measured_rows;
        (at_end || last_row) && !view.locks("z") && view.shows(Panel::Settings) && view.shows_setting("z")
    }

    fn card(&self, number: usize, card: &Card, working: &Working, has_focus: bool) -> Markup {
        let (stage, context, calculation) = (Stage::of(card, working), &working.context, card.calculation);
        let other = card.alternative.as_ref().filter(|_| self.state.screen.other_form);
        let equations = other.map_or(card.equations.as_slice(), std::slice::from_ref);
        html! {
            .card.(stage.class()).open[has_focus] data-is=[equations.last().map(|equation| equation.result.quantity.key())] {
                .title {
                    button.step type="button" disabled[card.skipped] aria-current=[(stage == Stage::Current).then_some("step")]
                        data-click=(self.on_step(move |state, _| state.go_to_calculation(calculation))) {
                        span.count { (number) } " " (calculation.title())
                    }
                    @if card.alternative.is_some() {
                        button.link type="button" aria-pressed=(flag(other.is_some())) title="The same error, without the subtraction"
                            data-click=(self.on(|state, _| state.screen.other_form ^= true)) { "Other form" }
                    }
                }
                @if context.scalar {
                    @for equation in equations { (self.equation(0, equation, self.steps(equation, stage, context), stage, context)) }
                    p.meaning { @if stage != Stage::Ahead { (card.sentence) } @else if has_focus { (self.invitation()) } }
                } @else if let Some(equation) = equations.last().filter(|_| calculation != Calculation::NoReading) {
                    .terms { (math(equation.name(&context.letters).mathml(false))) (self.line(&equation.in_symbols(&context.letters), Style::default())) }
                } @else {
                    p.meaning { @if card.skipped { "Skipped on this row." } @else { "Nothing to update with." } }
                }
            }
        }
    }

    /// What a card that is still to come says in place of its meaning.
    pub(super) fn invitation(&self) -> &'static str {
        if self.state.view().shows(Panel::Controls) { "Next calculation puts the numbers in." } else { "" }
    }

    /// The name, the formula, whatever `steps` holds, and the result.
    pub(super) fn equation(
        &self,
        index: usize,
        equation: &Equation,
        steps: Markup,
        stage: Stage,
        context: &Context,
    ) -> Markup {
        let letters = &context.letters;
        let result = Style { focusable: false, selectable: equation.has_working().then_some(index) };
        html! {
            .equation {
                .name { (math(equation.name(letters).mathml(false))) }
                .terms.in-symbols { (self.line(&equation.in_symbols(letters), Style::default())) }
                (steps)
                .terms.result { @if stage.is_reached() { @for line in equation.results(letters, context.format) { (self.line(&line, result)) } } }
            }
        }
    }

    /// The lines between a formula and its result: the user's own f or h and, once it is reached, this row's numbers.
    pub(super) fn steps(&self, equation: &Equation, stage: Stage, context: &Context) -> Markup {
        let numbers = stage.is_reached().then(|| equation.in_numbers(&context.letters, context.format)).flatten();
        let style = Style { focusable: stage == Stage::Current, selectable: None };
        html! {
            @if let Some(line) = equation.in_formulas(&context.letters) { .terms.in-formulas { (self.line(&line, Style::default())) } }
            @if let Some(line) = numbers { .terms.in-numbers { (self.line(&line, style)) } }
        }
    }
}
