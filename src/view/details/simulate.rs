//! Made-up readings whose truth is known.

use maud::{Markup, html};

use crate::jobs::Job;
use crate::playground::pictures::TRIALS;
use crate::playground::{Dial, Playground};
use crate::scenario::{Noise, Simulation};
use crate::view::Page;
use crate::view::legend::key;
use crate::view::widgets::mistake;

impl Page<'_> {
    pub(super) fn simulate(&self) -> Markup {
        html! {
            @match &self.state.scenario().data.simulation {
                Some(simulation) => (self.simulation(simulation)),
                None => {
                    p { "Draw a truth and its readings from this model. Then make the truth differ from what the filter believes, and see what that costs." }
                    .actions { (self.styled_button("primary", "Simulate readings", |state| state.simulate(&|_| {}))) span.aside { "It replaces the measurements, and can be undone." } }
                }
            }
        }
    }

    fn simulation(&self, simulation: &Simulation) -> Markup {
        let state = self.state;
        let noises = [(Noise::Gaussian, "Gaussian"), (Noise::Uniform, "Uniform"), (Noise::Heavy, "Heavy-tailed")];
        let dial = |dial: Dial| {
            self.number_field(&dial.field(), &dial.label(), &dial.text(simulation), move |state, event| {
                state.type_dial(&dial, &event.value)
            })
        };
        html! {
            .columns {
                div {
                    p.label { "The true model" }
                    @for one in Dial::of_model(simulation) { (dial(one)) }
                    (self.styled_button("link", "Copy the filter’s model", |state| {
                        let own = Simulation::like(state.scenario()).model;
                        state.simulate(&|simulation| simulation.model = own.clone());
                    }))
                }
                div {
                    p.label { "The sensor" }
                    (self.select("Noise", &noises, &simulation.noise, |state, noise| state.simulate(&|simulation| simulation.noise = noise)))
                    (dial(Dial::Bias)) (dial(Dial::Dropouts))
                }
                div {
                    p.label { "The run" }
                    (dial(Dial::Rows)) (dial(Dial::Seed)) (dial(Dial::Jump)) (dial(Dial::JumpAt))
                }
            }
            (mistake("data.simulation", self.mistake_in("data.simulation"), ""))
            .actions {
                (self.button("Draw again", |state| state.simulate(&|simulation| simulation.seed = simulation.seed.wrapping_add(1))))
                (self.button("Run it many times", Playground::run_trials))
                (self.progress(Job::Trials, "Running").unwrap_or_default())
            }
            @if let Some(spreads) = &state.tuning.trials {
                .verdict.unsure #trials-summary { p { (spreads.summary) } }
                (key(&[("reading", "Actual error"), ("dashed estimate", "Error that the filter claims")]))
                (self.frame(TRIALS, "The actual error over many runs, beside the error that the filter claims."))
                (self.plotted_numbers("The same as numbers", &[("Actual", spreads.actual.clone()), ("Claimed", spreads.claimed.clone())]))
            }
        }
    }
}
