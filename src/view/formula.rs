//! Lines of mathematics that wrap between their terms. Matrices of numbers are tables, so their entries can be selected.

use maud::{Markup, html};

use super::widgets::flag;
use super::{Page, keys};
use crate::explain::{Line, Math, Numbers, Quantity, Symbol};
use crate::playground::Effect;

pub fn math(content: Markup) -> Markup {
    html! { math displaystyle="true" { (content) } }
}

pub fn symbol(symbol: Symbol) -> Markup {
    html! { math aria-hidden="true" { (Math::Symbol(symbol).mathml(false)) } }
}

fn has_matrix(math: &Math) -> bool {
    match math {
        Math::Matrix(_) => true,
        Math::Row(items) => items.iter().any(has_matrix),
        Math::Bracketed(inner) | Math::Power(inner, _) => has_matrix(inner),
        _ => false,
    }
}

/// How a line is drawn.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Its numbers can be reached by keyboard.
    pub focusable: bool,
    /// It is the result of the card's equation with this index, so its entries can be selected.
    pub selectable: Option<usize>,
}

impl Page<'_> {
    /// The relation, then the terms.
    pub(super) fn line(&self, line: &Line, style: Style) -> Markup {
        self.flow(Some(line.relation.sign()), &line.math, style)
    }

    fn flow(&self, relation: Option<char>, whole: &Math, style: Style) -> Markup {
        let items = if let Math::Row(items) = whole { items.as_slice() } else { std::slice::from_ref(whole) };
        let sign = |sign: Option<char>| html! { @if let Some(sign) = sign { mo form="infix" { (sign) } } };
        if !has_matrix(whole) {
            // A line may break before any sign.
            let terms = items.chunk_by(|_, next| !matches!(next, Math::Operator('+' | '−')));
            return html! {
                @for (index, term) in terms.enumerate() {
                    (math(html! { (sign(relation.filter(|_| index == 0))) @for item in term { (item.mathml(style.focusable)) } }))
                }
            };
        }
        html! {
            @if relation.is_some() { (math(sign(relation))) }
            @for item in items {
                @match item {
                    Math::Operator(' ') => {}
                    Math::Matrix(numbers) => (self.matrix(numbers, "", style)),
                    Math::Power(base, exponent) if has_matrix(base) => {
                        @if let Math::Matrix(numbers) = &**base { (self.matrix(numbers, exponent, style)) }
                    }
                    Math::Bracketed(inner) if has_matrix(inner) => {
                        span.bracket { "(" } (self.flow(None, inner, style)) span.bracket { ")" }
                    }
                    other => (math(other.mathml(style.focusable))),
                }
            }
        }
    }

    fn matrix(&self, numbers: &Numbers, exponent: &str, style: Style) -> Markup {
        let (rows, columns) = (numbers.cells.len(), numbers.cells[0].len());
        let selected =
            self.state.screen.entry.filter(|entry| Some(entry.0) == style.selectable).map(|(_, i, j)| (i, j));
        let select = |equation, i, j| self.on(move |state, _| state.screen.entry = Some((equation, i, j)));
        let arrows = style.selectable.map(|equation| {
            let (i, j) = selected.unwrap_or((0, 0));
            self.on(move |state, event| {
                let Some((down, across)) = keys::arrow(event) else { return };
                let (i, j) =
                    (i.saturating_add_signed(down).min(rows - 1), j.saturating_add_signed(across).min(columns - 1));
                state.screen.entry = Some((equation, i, j));
                state.emit(Effect::Focus("entry"));
                event.used.set(true);
            })
        });
        let stop =
            (style.focusable && style.selectable.is_none() && numbers.quantity != Quantity::Identity).then_some("0");
        html! {
            .matrix.(numbers.quantity.colour()) data-from=(numbers.quantity.key()) {
                table aria-label=(numbers.label.speech()) tabindex=[stop] data-keydown=[arrows] {
                    @for (i, row) in numbers.cells.iter().enumerate() {
                        tr { @for (j, cell) in row.iter().enumerate() {
                            td {
                                @if let Some(equation) = style.selectable {
                                    @let here = selected == Some((i, j));
                                    button type="button" id=[here.then_some("entry")] aria-pressed=(flag(here))
                                        tabindex=(if selected.unwrap_or((0, 0)) == (i, j) { 0 } else { -1 }) data-click=(select(equation, i, j)) { (cell.html()) }
                                } @else { (cell.html()) }
                            }
                        } }
                    }
                }
                @if !exponent.is_empty() { sup { (exponent) } }
                .caption aria-hidden="true" {
                    math { (numbers.label.mathml(false)) }
                    @if numbers.is_cut() { " part of " (numbers.shape.0) "×" (numbers.shape.1) }
                }
            }
        }
    }
}
