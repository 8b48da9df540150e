//! f and h as formulas, the choice of filter, and the angles.

use maud::{Markup, html};

use crate::playground::Playground;
use crate::scenario::{Cell, Ensemble, Field, Filter, Rule, Unscented};
use crate::view::Page;
use crate::view::widgets::mistake;
use crate::words::exact;

/// With more formulas than this, they wait behind "More".
const FEW: usize = 6;

impl Page<'_> {
    /// The filter and the formulas: those always on show, or else the rest.
    pub(super) fn curves(&self, in_more: bool) -> Markup {
        let (scenario, view) = (self.state.scenario(), self.state.view());
        let model = &scenario.model;
        let is_few = Rule::ALL.iter().map(|&rule| model.formulas(rule).0.len()).sum::<usize>() <= FEW;
        let is_here = |name, by_default: bool| {
            in_more != if view.settings.is_some() { view.shows_setting(name) } else { by_default }
        };
        html! {
            @if is_here("filter", !model.is_linear()) && !view.locks("filter") { (self.filter_choice()) }
            @for rule in [Field::A, Field::H].into_iter().filter_map(|field| model.rule_for(field)) {
                @if is_here(rule.key(), is_few) { (self.formulas(rule)) }
            }
        }
    }

    fn filter_choice(&self) -> Markup {
        let scenario = self.state.scenario();
        let (chosen, is_linear) = (scenario.filter(), scenario.model.is_linear());
        let all = [Filter::Kalman, Filter::Extended, Filter::Unscented, Filter::Ensemble];
        let offered = all.into_iter().filter(|&filter| is_linear || filter != Filter::Kalman || chosen == filter);
        let (Unscented { alpha, beta, kappa }, Ensemble { size, inflation, seed }) =
            (scenario.unscented, scenario.ensemble);
        let settings = match chosen {
            Filter::Unscented => vec![
                ("unscented.alpha", "Spread α", alpha),
                ("unscented.beta", "β", beta),
                ("unscented.kappa", "κ", kappa),
            ],
            Filter::Ensemble => vec![
                ("ensemble.size", "Members", size as f64),
                ("ensemble.inflation", "Inflation", inflation),
                ("ensemble.seed", "Seed", seed.into()),
            ],
            _ => Vec::new(),
        };
        html! {
            .field #filter {
                (self.select("Filter", &offered.map(|filter| (filter, filter.name())).collect::<Vec<_>>(), &chosen, Playground::set_filter))
                .dials {
                    @for (field, label, value) in settings {
                        (self.number_field(field, label, &exact(value), move |state, event| state.type_filter_setting(field, &event.value)))
                    }
                }
                @if is_linear && matches!(chosen, Filter::Extended | Filter::Unscented) { p.aside { "On a linear model, this is the Kalman filter." } }
                @for field in ["filter", "unscented"] { (mistake(field, self.mistake_in(field), "")) }
            }
        }
    }

    fn formulas(&self, rule: Rule) -> Markup {
        let (scenario, path) = (self.state.scenario(), rule.path());
        let (list, error) = (scenario.model.formulas(rule), self.mistake_in(path));
        let text = |index| list.get(index, 0).map(Cell::text).unwrap_or_default();
        let at_fault = error.and_then(|error| error.cell).map(|(index, _)| index);
        let (title, letter, each) =
            [("Next state", "f", "Next"), ("Rates of change", "", "Rate of"), ("Readings", "h", "Formula for")]
                [rule as usize];
        html! {
            .field id={ (path) "-field" } {
                span.label.model { (title) " " var { (letter) } }
                .formulas {
                    @for index in 0..list.0.len() {
                        @let of = if rule == Rule::H { scenario.sensor_name(index) } else { scenario.state_name(index) };
                        @let wrong = error.filter(|_| at_fault.is_none_or(|at| at == index)).map(|_| path);
                        span aria-hidden="true" { (of) }
                        // A text area, so that a long formula wraps.
                        textarea id={ (path) "." (index) } rows="1" aria-label={ (each) " " (of) } readonly[self.state.view().locks(rule.key())]
                            autocapitalize="off" spellcheck="false" aria-invalid=[wrong.map(|_| "true")] aria-describedby=[wrong.map(|id| format!("{id}-mistake"))]
                            data-input=(self.on(move |state, event| state.type_formula(rule, index, &event.value.replace('\n', " ")))) { (text(index)) }
                    }
                }
                (mistake(path, error, &at_fault.map(text).unwrap_or_default()))
            }
        }
    }

    /// Whether A and H are matrices or formulas.
    pub(super) fn forms(&self) -> Markup {
        let model = &self.state.scenario().model;
        let motion = [(None, "A matrix"), (Some(Rule::F), "Formulas"), (Some(Rule::Rates), "Differential equations")];
        let sensors = [(None, "A matrix"), (Some(Rule::H), "Formulas")];
        html! {
            (self.select("Motion", &motion, &model.rule_for(Field::A), |state, rule| state.set_rule(Field::A, rule)))
            @if model.rule_for(Field::A) == Some(Rule::Rates) {
                (self.number_field("model.maxStep", "Longest integration step", &model.max_step.map(exact).unwrap_or_default(), |state, event| state.type_max_step(&event.value)))
            }
            (self.select("Sensors read", &sensors, &model.rule_for(Field::H), |state, rule| state.set_rule(Field::H, rule)))
        }
    }

    pub(super) fn angles(&self) -> Markup {
        let scenario = self.state.scenario();
        let model = &scenario.model;
        let choice = |field, index, name: String, listed: &[usize]| {
            self.checkbox(&name, listed.contains(&index), move |state, on| state.set_angle(field, index, on))
        };
        html! {
            (mistake("model.states", self.mistake_in("model.states"), ""))
            .field #angles role="group" aria-label="Angles, in radians" {
                span.label { "Angles, in radians" }
                @for index in 0..model.state_count().min(12) { (choice(Field::A, index, scenario.state_name(index), &model.angles.states)) }
                @for index in 0..model.sensors().min(12) { (choice(Field::H, index, scenario.sensor_name(index), &model.angles.measurements)) }
            }
        }
    }
}
