//! The calculation: each formula, the formula with this row's numbers, the result, and what it means.

use maud::{Markup, html};

use super::Page;
use super::formula::{Style, math, symbol};
use super::widgets::flag;
use crate::explain::{Calculation, Card, Context, Equation, Quantity};
use crate::playground::{Move, Playground, Working};
use crate::scenario::{Cell, Panel};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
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

    fn is_reached(self) -> bool {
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
                        @for one in focus.map(|card| card.symbols(&context.letters)).unwrap_or_default() {
                            li data-is=(one.quantity.key()) { @let quantity = one.quantity; (symbol(one)) " " (quantity.name()) (self.origin(quantity, working)) }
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
                    @for equation in equations { (self.equation(0, equation, stage, context)) }
                    p.meaning { @if stage != Stage::Ahead { (card.sentence) } }
                } @else if let Some(equation) = equations.last().filter(|_| calculation != Calculation::NoReading) {
                    .terms { (math(equation.name(&context.letters).mathml(false))) (self.line(&equation.in_symbols(&context.letters), Style::default())) }
                } @else {
                    p.meaning { @if card.skipped { "Skipped on this row." } @else { "Nothing to update with." } }
                }
            }
        }
    }

    /// Matrices need the whole width, so only the current card's working is written out, below the cards.
    fn board(&self, card: &Card, stage: Stage, context: &Context) -> Markup {
        html! {
            .board style={ "--states:" (context.states.len().min(6)) } {
                @for (index, equation) in card.equations.iter().enumerate() {
                    .wide role="group" aria-label=(equation.result.quantity.name()) tabindex="-1" data-is=(equation.result.quantity.key()) {
                        (self.equation(index, equation, stage, context))
                    }
                }
                @if stage.is_reached() {
                    p.meaning { (card.sentence) }
                    (self.entry(card, context))
                } @else {
                    p.meaning { "Next calculation puts this row’s numbers in." }
                }
            }
        }
    }

    fn equation(&self, index: usize, equation: &Equation, stage: Stage, context: &Context) -> Markup {
        let (letters, format) = (&context.letters, context.format);
        let style = Style { focusable: stage == Stage::Current, selectable: None };
        let result = Style { focusable: false, selectable: equation.has_working().then_some(index) };
        html! {
            .equation {
                .name { (math(equation.name(letters).mathml(false))) }
                .terms.in-symbols { (self.line(&equation.in_symbols(letters), Style::default())) }
                @if let Some(line) = equation.in_formulas(letters) { .terms.in-formulas { (self.line(&line, Style::default())) } }
                .terms.in-numbers { @if let Some(line) = equation.in_numbers(letters, format).filter(|_| stage.is_reached()) { (self.line(&line, style)) } }
                .terms.result { @for line in equation.results(letters, format).iter().filter(|_| stage.is_reached()) { (self.line(line, result)) } }
            }
        }
    }

    fn entry(&self, card: &Card, context: &Context) -> Markup {
        let selectable =
            card.equations.iter().any(|equation| equation.has_working() && equation.result.value.len() > 1);
        let chosen = self.state.screen.entry.and_then(|(index, i, j)| {
            let equation = card.equations.get(index)?;
            Some((equation, i, j, equation.entry((i, j), &context.letters, context.format)?))
        });
        html! {
            .entry aria-live="polite" {
                @if let Some((equation, i, j, working)) = chosen {
                    p {
                        "Entry (" (i + 1) ", " (j + 1) ") of " math { (equation.name(&context.letters).mathml(false)) }
                        @for (index, [left, right]) in working.factors.iter().enumerate() {
                            (if index == 0 { " takes" } else { ", and" }) " row " (i + 1) " of " math { (left.mathml(false)) }
                            " times column " (j + 1) " of " math { (right.mathml(false)) }
                        }
                        ":"
                    }
                    .terms { (self.line(&working.sum, Style::default())) (self.line(&working.result, Style::default())) }
                } @else if selectable {
                    p { "Select an entry of a result to see the sum behind it." }
                }
            }
        }
    }
}
