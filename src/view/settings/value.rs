//! One number of the model: its box, its σ and its slider.

use maud::{Markup, html};

use crate::explain::{Format, Quantity};
use crate::playground::{Playground, Slider};
use crate::scenario::{Cell, Field};
use crate::view::Page;
use crate::view::formula::symbol;
use crate::view::widgets::{TextBox, mistake};
use crate::words::{capitalised, exact};

/// Where a number with a σ box or a slider is kept.
#[derive(Clone)]
enum Slot {
    Variance(Field, usize),
    Parameter(String),
}

impl Slot {
    fn type_value(&self, state: &mut Playground, text: &str) {
        match self {
            Slot::Variance(field, index) => state.type_cell(*field, *index, *index, text),
            Slot::Parameter(name) => state.type_parameter(name, text),
        }
    }

    fn type_sigma(&self, state: &mut Playground, text: &str) {
        match self {
            Slot::Variance(field, index) => state.type_sigma(*field, *index, text),
            Slot::Parameter(name) => state.type_parameter_sigma(name, text),
        }
    }
}

impl Page<'_> {
    pub(super) fn field_label(&self, field: Field, text: &str) -> Markup {
        let quantity = Quantity::Model(field);
        html! { span.label.(quantity.colour()) { (capitalised(text)) " " (symbol(self.letters().symbol(quantity))) } }
    }

    /// What lights up a setting: its own symbol, and for the start only while the first row is on show.
    pub(super) fn source_key(&self, field: Field) -> Option<&'static str> {
        (!matches!(field, Field::X0 | Field::P0) || self.state.row() == 0).then(|| Quantity::Model(field).key())
    }

    pub(super) fn single_value(&self, field: Field) -> Markup {
        let (name, error) = (capitalised(field.name()), self.mistake_in(field.path()));
        let text = self.state.scenario().model.grid(field).get(0, 0).map(Cell::text).unwrap_or_default();
        html! {
            .field id={ (field.path()) "-field" } data-is=[self.source_key(field)] {
                (self.field_label(field, field.name()))
                .value {
                    (self.cell_box(field, 0, 0, &name))
                    @if field.is_covariance() { (self.variance_controls(field, 0, &name)) }
                }
                (mistake(field.path(), error, &text))
            }
        }
    }

    pub(super) fn cell_box(&self, field: Field, i: usize, j: usize, name: &str) -> Markup {
        let text = self.state.scenario().model.grid(field).get(i, j).map(Cell::text).unwrap_or_default();
        let at_fault = |cell: (usize, usize)| cell == (i, j) || (field.is_covariance() && cell == (j, i));
        let wrong = self.mistake_in(field.path()).filter(|error| error.cell.is_none_or(at_fault)).map(|_| field.path());
        let typed = self.on(move |state, event| state.type_cell(field, i, j, &event.value));
        let pasted = self.on(move |state, event| event.used.set(state.paste_matrix(field, i, j, &event.value)));
        let (id, locked) = (format!("{}.{i}.{j}", field.path()), self.state.view().locks(field.key()));
        self.text_box(TextBox { id: &id, name, text: &text, wrong, locked }, typed, Some(pasted))
    }

    /// σ and the slider for one variance in a matrix. A formula has neither: its parameters have their own.
    pub(super) fn variance_controls(&self, field: Field, index: usize, name: &str) -> Markup {
        let id = format!("{}.{index}", field.path());
        let slot = Slot::Variance(field, index);
        let locked = self.state.view().locks(field.key());
        match self.state.scenario().model.grid(field).get(index, index) {
            Some(&Cell::Number(value)) => html! {
                (self.sigma_box(&id, name, Ok(value), locked, slot.clone()))
                (self.slider(&id, name, value, true, locked, slot))
            },
            Some(Cell::Formula(text)) => html! {
                @if let Some(typed) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(")^2")) { (self.sigma_box(&id, name, Err(typed), locked, slot)) }
            },
            None => html! {},
        }
    }

    /// `variance` is a number, or the text typed for σ when that was not one.
    fn sigma_box(&self, id: &str, name: &str, variance: Result<f64, &str>, locked: bool, slot: Slot) -> Markup {
        let sigma = variance.map(|variance| Format::BRIEF.decimal(variance.sqrt()));
        let text = match &sigma {
            Ok(shown) => exact(shown.value),
            Err(typed) => (*typed).into(),
        };
        let typed = self.on(move |state, event| slot.type_sigma(state, &event.value));
        let (id, name) = (format!("{id}.sigma"), format!("{name}, as a standard deviation"));
        html! {
            span.sigma aria-hidden="true" { i { "σ" } (if sigma.is_ok_and(|shown| !shown.exact) { " ≈" } else { " =" }) }
            (self.text_box(TextBox { id: &id, name: &name, text: &text, wrong: None, locked }, typed, None))
        }
    }

    fn slider(&self, id: &str, name: &str, value: f64, is_variance: bool, locked: bool, slot: Slot) -> Markup {
        let (slider, key) = (self.state.slider(id, value, is_variance), id.to_string());
        let slid = self.on(move |state, event| {
            let value = state.slide(&key, slider, event.number());
            slot.type_value(state, &exact(value));
        });
        html! {
            @if !locked {
                input id={ (id) ".slider" } type="range" min="0" max=(Slider::STEPS as u32) value=(slider.position(value) as u32)
                    aria-label={ (name) " slider" } aria-valuetext=(exact(value)) data-input=(slid);
            }
        }
    }

    pub(super) fn parameter(&self, name: &str, value: f64) -> Markup {
        let (model, field) = (&self.state.scenario().model, format!("model.parameters.{name}"));
        let used_in = model.fields_using(name);
        let role = used_in.first().copied().filter(|role| used_in.len() == 1 && role.is_covariance());
        let is_variance = role.is_some_and(|role| model.is_variance(role, name));
        let label = role.map_or_else(|| name.to_string(), |role| format!("{} {name}", capitalised(role.name())));
        let text = self.state.document.texts.get(&field).cloned().unwrap_or_else(|| exact(value));
        let (error, locked) = (self.mistake_in(&field), self.state.view().locks(name));
        let slot = || Slot::Parameter(name.into());
        let own = slot();
        let typed = self.on(move |state, event| own.type_value(state, &event.value));
        html! {
            .field id={ (field) "-field" } data-is=[role.and_then(|role| self.source_key(role))] {
                span.label.(role.map_or("model", |role| Quantity::Model(role).colour())) {
                    @if let Some(role) = role { (capitalised(role.name())) " " } var { (name) }
                }
                .value {
                    (self.text_box(TextBox { id: &field, name: &label, text: &text, wrong: error.map(|_| field.as_str()), locked }, typed, None))
                    @if is_variance { (self.sigma_box(&field, &label, Ok(value), locked, slot())) }
                    (self.slider(&field, &label, value, role.is_some(), locked, slot()))
                }
                (mistake(&field, error, &text))
            }
        }
    }
}
