//! What should the noise levels be?

use maud::{Markup, html};

use crate::analysis::Fitted;
use crate::explain::Format;
use crate::playground::pictures::LIKELIHOOD;
use crate::playground::{Phase, Playground, Results};
use crate::view::figures::pixel;
use crate::view::legend::key;
use crate::view::widgets::toggle;
use crate::view::{Event, Page, keys};
use crate::words::{exact, significant};

impl Page<'_> {
    pub(super) fn fit(&self, results: &Results) -> Markup {
        let state = self.state;
        let model = state.fittable().model;
        html! {
            p { "A fit finds the values that make these readings most likely. The log-likelihood is now " (Format::BRIEF.text(results.run.output.log_likelihood)) "." }
            .actions {
                (self.styled_button("primary", "Fit the parameters", Playground::fit))
                @for name in model.parameters.names().filter(|name| !state.view().locks(name)).map(String::from) {
                    @let label = model.fields_using(&name).first().map_or(name.clone(), |field| format!("{name} ({})", field.name()));
                    (self.checkbox(&label, !state.tuning.held.contains(&name), move |state, on| toggle(&mut state.tuning.held, name.clone(), !on)))
                }
            }
            (self.progress(crate::jobs::Job::Fit, "Fitting").unwrap_or_default())
            @if let Some(fitted) = state.fitted() { (self.fitted(fitted)) }
            @if results.subject != crate::playground::Subject::Track {
                p { "Or measure the sensor’s noise where nothing else changes. " (self.styled_button("link", "Select a quiet stretch on the plot", Playground::select_stretch)) }
            }
        }
    }

    fn fitted(&self, fitted: &Fitted) -> Markup {
        let brief = |value: f64| exact(significant(value, 4));
        let best: Vec<(String, f64)> =
            fitted.parameters.iter().map(|parameter| (parameter.name.clone(), parameter.value)).collect();
        let pointed = self.on(|state, event| {
            if event.phase == Phase::Up {
                let at = pixel(state, LIKELIHOOD, event);
                state.move_on_likelihood(&|_| at);
            }
        });
        let keyed = self.on(|state, event: &Event| {
            if let Some((down, across)) = keys::arrow(event) {
                state.move_on_likelihood(&|[x, y]| [x + 10.0 * across as f64, y + 10.0 * down as f64]);
                event.used.set(true);
            }
        });
        html! {
            @if let Some(doubt) = &fitted.undecided { .verdict.unsure { p { (doubt) } } }
            .beside {
                div {
                    table.numbers #fitted {
                        thead { tr { th scope="col" { "Parameter" } th scope="col" { "Best" } th scope="col" { "95% interval" } } }
                        tbody {
                            @for parameter in &fitted.parameters {
                                tr {
                                    th scope="row" { var { (parameter.name) } }
                                    td { (brief(parameter.value)) }
                                    td { (parameter.low.map_or("no limit".into(), brief)) " to " (parameter.high.map_or("no limit".into(), brief)) }
                                }
                            }
                        }
                    }
                    p.aside { "The best log-likelihood is " (Format::BRIEF.text(fitted.log_likelihood)) ". " (self.styled_button("link", "Go to the best", move |state| state.set_parameters(&best))) }
                }
                @if fitted.surface.is_some() {
                    div {
                        (key(&[("ring", "Best"), ("dot reading", "Now"), ("block", "Stronger colour is more likely. Select a place to move there")]))
                        .frame.tall id=(LIKELIHOOD) data-measure tabindex="0" role="application" aria-roledescription="plot" data-pointer=(pointed) data-keydown=(keyed)
                            aria-label="The likelihood over two parameters. Arrow keys move them." { (self.drawing(LIKELIHOOD)) }
                    }
                }
            }
        }
    }
}
