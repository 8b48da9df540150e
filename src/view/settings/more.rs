//! The rest of the model, one click away.

use maud::{Markup, html};

use crate::playground::{Playground, SeriesBox};
use crate::scenario::{Clock, Field, Shape, Start, Template};
use crate::view::Page;
use crate::view::widgets::{TextBox, mistake};
use crate::words::exact;

impl Page<'_> {
    pub(super) fn template_choice(&self) -> Markup {
        let scenario = self.state.scenario();
        let current = scenario.model.unedited_template();
        let usual = Template { shape: Shape::Level, axes: 1, alike: true };
        let base = scenario.model.template.unwrap_or(Template { axes: scenario.model.sensors().min(3), ..usual });
        let own = current.is_none().then_some((None, "Your own"));
        let shapes: Vec<_> = own.into_iter().chain(Shape::ALL.map(|shape| (Some(shape), shape.name()))).collect();
        html! {
            .field #template {
                (self.select("Model", &shapes, &current.map(|template| template.shape), move |state, shape| {
                    shape.into_iter().for_each(|shape| state.use_template(Template { shape, ..base }))
                }))
                @if let Some(template) = current.filter(|template| self.state.screen.more && template.shape != Shape::Season) {
                    (self.select("Axes", &[(1, "One"), (2, "Two"), (3, "Three")], &template.axes(), move |state, axes| {
                        state.use_template(Template { axes, alike: template.alike || template.axes() == 1, ..template })
                    }))
                }
            }
        }
    }

    pub(super) fn more(&self) -> Markup {
        let (scenario, open) = (self.state.scenario(), !self.state.view().locks("model"));
        html! {
            .more {
                @if open {
                    @if scenario.model.template.is_none() { (self.template_choice()) }
                    (self.sizes())
                    (self.forms())
                }
                (self.curves(true))
                p.aside { "A cell takes a number or a formula, such as q*dt. Paste spreadsheet cells, or a NumPy or MATLAB matrix." }
                @for field in Field::ALL.into_iter().filter(|&field| scenario.uses(field) && !self.is_on_show(field)) {
                    @if scenario.model.shape_of(field) == (1, 1) { (self.single_value(field)) } @else { (self.grid(field)) }
                }
                @if open { (self.names()) (self.angles()) (self.rules()) }
                (self.series_box(SeriesBox::Times, if scenario.data.clock == Clock::Date { "Times, in seconds since 1970" } else { "Times" }))
                (self.series_box(SeriesBox::Truth, "True values"))
                @for name in scenario.data.columns.names() { (self.series_box(SeriesBox::Column(name.into()), name)) }
            }
        }
    }

    fn sizes(&self) -> Markup {
        let model = &self.state.scenario().model;
        let sizes = [model.state_count(), model.sensors(), model.inputs()];
        html! {
            .sizes {
                @for (which, label) in ["States", "Sensors", "Inputs"].into_iter().enumerate() {
                    @let counts = (usize::from(which < 2)..=12).chain((sizes[which] > 12).then_some(sizes[which]));
                    (self.select(label, &counts.map(|count| (count, count.to_string())).collect::<Vec<_>>(), &sizes[which], move |state, count| {
                        let mut sizes = sizes;
                        sizes[which] = count;
                        state.resize_model(sizes[0], sizes[1], sizes[2]);
                    }))
                }
            }
        }
    }

    fn names(&self) -> Markup {
        let scenario = self.state.scenario();
        let model = &scenario.model;
        html! {
            .field #state-names {
                span.label { "Names of the states" }
                .names {
                    @for index in 0..model.state_count().min(12) {
                        @let text = model.states.get(index).map_or("", String::as_str);
                        (self.text_box(
                            TextBox { id: &format!("model.states.{index}"), name: &format!("Name of state {}", index + 1), text, wrong: None, locked: false },
                            self.on(move |state, event| state.rename_state(index, &event.value)),
                            None,
                        ))
                    }
                }
                @if model.state_count() > 1 {
                    (self.checkbox("The first two are a place in the plane", scenario.view.planar, |state, on| state.change_plot(&|view| view.planar = on)))
                }
            }
            .field #parameters {
                (self.entry_form("new-parameter", "New parameter", "Add", Playground::add_parameter))
                @for name in model.parameters.names().filter(|name| model.fields_using(name).is_empty()).map(String::from) {
                    p.aside { "No formula uses " var { (name) } " yet. " (self.styled_button("link", "Remove it", move |state| state.remove_parameter(&name))) }
                }
                (mistake("model.parameters", self.mistake_in("model.parameters"), ""))
            }
        }
    }

    /// How the run starts, keeps time, treats outliers and ends.
    fn rules(&self) -> Markup {
        let scenario = self.state.scenario();
        let starts = [(Start::Predict, "Predict first"), (Start::Update, "Update first"), (Start::Unknown, "Unknown")];
        let mut gates = vec![None, Some(0.99), Some(0.999), Some(0.9999)];
        gates.extend(Some(scenario.gate).filter(|gate| !gates.contains(gate)));
        let share = |gate: f64| format!("Keep {}%", exact(crate::words::significant(100.0 * gate, 10)));
        let gates: Vec<_> = gates.into_iter().map(|gate| (gate, gate.map_or("Off".into(), share))).collect();
        let unit = scenario.model.time_unit.unwrap_or(1.0);
        let mut units: Vec<_> =
            scenario.data.clock.units().into_iter().map(|(name, length)| (length, name.to_string())).collect();
        units.extend(
            units.iter().all(|(length, _)| *length != unit).then(|| (unit, format!("{} in the times", exact(unit)))),
        );
        html! {
            (self.select("Start", &starts, &scenario.start, Playground::set_start))
            (mistake("start", self.mistake_in("start"), ""))
            (self.select("Outlier gate", &gates, &scenario.gate, |state, gate| state.change(&|scenario| scenario.gate = gate)))
            @if scenario.data.t.is_empty() {
                (self.number_field("model.dt", "Time step dt", &exact(scenario.model.dt.unwrap_or(1.0)), |state, event| state.type_step(&event.value)))
            } @else {
                (self.select("Time unit of dt", &units, &unit, |state, unit| state.change(&|scenario| scenario.model.set_time_unit(unit))))
            }
            (self.number_field("forecast", "Steps to forecast", &scenario.forecast.to_string(), |state, event| state.type_forecast(&event.value)))
        }
    }
}
