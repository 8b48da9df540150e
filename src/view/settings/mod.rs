//! The measurements and the model, as boxes to type in.

mod data;
mod formulas;
mod grid;
mod more;
mod value;

use maud::{Markup, html};

use super::Page;
use super::widgets::flag;
use crate::playground::SeriesBox;
use crate::scenario::Field;

/// The fields that a simple model shows as single numbers, in order.
const SIMPLE: [Field; 4] = [Field::X0, Field::P0, Field::R, Field::Q];

impl Page<'_> {
    pub(super) fn settings(&self) -> Markup {
        let (state, scenario, view) = (self.state, self.state.scenario(), self.state.view());
        let (model, everything) = (&scenario.model, view.settings.is_none());
        let more = state.screen.more && everything && !cfg!(feature = "stepping-only");
        html! {
            .settings.opened[more].wide[more && model.state_count() > 2] role="group" aria-label="Measurements and model" {
                @if view.shows_setting("z") { (self.measurements()) }
                @if model.inputs() > 0 && view.shows_setting("u") { (self.series_box(SeriesBox::Inputs, &self.inputs_label())) }
                @if model.template.is_some() && everything && !view.locks("model") { (self.template_choice()) }
                @if !cfg!(feature = "stepping-only") { (self.curves(false)) }
                @for field in Field::ALL.into_iter().filter(|&field| !SIMPLE.contains(&field)).chain(SIMPLE) {
                    @if self.is_on_show(field) {
                        @if model.shape_of(field) == (1, 1) { (self.single_value(field)) } @else { (self.grid(field)) }
                    }
                }
                @for (name, value) in model.parameters.0.iter().filter(|(name, _)| view.shows_setting(name)) { (self.parameter(name, *value)) }
                @if everything {
                    @if state.document.file.is_some() && !cfg!(feature = "stepping-only") { (self.short_verdict()) }
                    p.aside { "Every error is a variance, σ². " (scenario.start.in_words()) (self.time_unit()) }
                    button.link #more type="button" aria-expanded=(flag(more)) data-click=(self.on(|state, _| state.screen.more ^= true)) {
                        @if more { "Fewer options" } @else { "More states and options…" }
                    }
                    @if more { (self.more()) }
                }
            }
        }
    }

    fn time_unit(&self) -> Markup {
        let scenario = self.state.scenario();
        let unit = scenario.model.time_unit.unwrap_or(1.0);
        let named = scenario.data.clock.units().into_iter().find(|&(name, length)| length == unit && name != "unit");
        html! { @if let Some((name, _)) = named.filter(|_| !scenario.data.t.is_empty()) { " Time is counted in " (name.trim_end_matches('s')) "s." } }
    }

    /// Whether a matrix is among the settings always on show, as against those behind "More".
    fn is_on_show(&self, field: Field) -> bool {
        let (scenario, view) = (self.state.scenario(), self.state.view());
        let model = &scenario.model;
        let names_parameter =
            model.grid(field).get(0, 0).is_some_and(|cell| model.parameters.get(&cell.text()).is_some());
        let by_default = match field {
            _ if !SIMPLE.contains(&field) => false,
            Field::Q | Field::R if model.template.is_some() => false,
            // A cell that only names a parameter would repeat that parameter's own box.
            _ if names_parameter && !self.state.screen.more && !self.state.is_editing(field.key()) => false,
            _ => model.shape_of(field) == (1, 1),
        };
        scenario.uses(field) && if view.settings.is_some() { view.shows_setting(field.key()) } else { by_default }
    }
}
