//! The tabs below the calculation.

mod check;
mod compare;
pub(super) mod filters;
mod fit;
mod simulate;
mod table;

use maud::{Markup, html};

use super::widgets::flag;
use super::{Page, keys};
use crate::playground::pictures::{ERROR, GAIN};
use crate::playground::{Effect, Results, Tab};

const TABS: [(Tab, &str); 6] = [
    (Tab::Table, "Table"),
    (Tab::Gain, "Gain and error"),
    (Tab::Check, "Is it working?"),
    (Tab::Fit, "Fit"),
    (Tab::Compare, "Smooth and compare"),
    (Tab::Simulate, "Simulate"),
];

impl Page<'_> {
    pub(super) fn details(&self) -> Markup {
        let (state, view) = (self.state, self.state.view());
        let locked = |tab| (tab == Tab::Fit && view.locks("model")) || (tab == Tab::Simulate && view.locks("z"));
        let tabs: Vec<_> = TABS.into_iter().filter(|&(tab, _)| !locked(tab)).collect();
        let chosen = tabs.iter().position(|&(tab, _)| tab == state.screen.tab).unwrap_or(0);
        let neighbours = [tabs.len() - 1, 1].map(|step| tabs[(chosen + step) % tabs.len()].0);
        let arrows = self.on(move |state, event| {
            if let Some((0, across)) = keys::arrow(event) {
                state.choose_tab(neighbours[usize::from(across > 0)]);
                state.emit(Effect::Focus("tab"));
                event.used.set(true);
            }
        });
        html! {
            .details {
                .tabs role="tablist" aria-label="Details" data-keydown=(arrows) {
                    @for (index, &(tab, name)) in tabs.iter().enumerate() {
                        @let here = index == chosen;
                        button type="button" role="tab" id=[here.then_some("tab")] aria-selected=(flag(here)) tabindex=(if here { 0 } else { -1 })
                            data-click=(self.on(move |state, _| state.choose_tab(tab))) { (name) }
                    }
                }
                .tab-panel role="tabpanel" aria-labelledby="tab" {
                    @if let Some(results) = state.results.as_deref() {
                        @match tabs[chosen].0 {
                            Tab::Table => (self.table(results)),
                            _ if cfg!(feature = "stepping-only") => {}
                            Tab::Gain => (self.gain_and_error(results)),
                            Tab::Check => (self.check(results)),
                            Tab::Fit => (self.fit(results)),
                            Tab::Compare => (self.compare(results)),
                            Tab::Simulate => (self.simulate()),
                        }
                    }
                }
            }
        }
    }

    fn gain_and_error(&self, results: &Results) -> Markup {
        let scenario = &results.scenario;
        html! {
            @if !results.context.scalar {
                p.aside {
                    "For " (scenario.state_name(results.state)) ", with its gain from " (scenario.sensor_name(results.sensor))
                    ". Choose another state above the main plot."
                }
            }
            .frames {
                (self.frame(GAIN, "The gain over time. The table has the same numbers."))
                (self.frame(ERROR, "The error in the estimate over time. The table has the same numbers."))
            }
        }
    }
}
