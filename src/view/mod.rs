//! The page as HTML, drawn afresh from the state each time. No arithmetic and no parsing.
//!
//! An element names its handler by number, in an attribute such as `data-click="7"`. The browser code patches the
//! document to match, and calls handlers back with an [`Event`].

mod board;
mod cards;
mod controls;
mod details;
mod dialogs;
mod figures;
mod formula;
mod header;
mod keys;
mod legend;
mod message;
mod settings;
mod study;
mod svg;
mod widgets;

use maud::{Markup, html};
use std::cell::{Cell, RefCell};

use crate::error::Error;
use crate::explain::Letters;
use crate::playground::{Phase, Playground, Working};
use crate::plot::Point;
use crate::scenario::{Panel, Theme};

#[derive(Default)]
pub struct Event {
    /// A box's text, or what was pasted.
    pub value: String,
    pub checked: bool,
    pub key: String,
    pub shift: bool,
    /// Ctrl or ⌘.
    pub command: bool,
    /// Whether the focus is in something that has its own use for arrows and letters.
    pub in_field: bool,
    /// Whether the focus is in a table or an equation that is too wide to fit, where the arrows must scroll.
    pub can_scroll: bool,
    pub phase: Phase,
    /// Where in the element, from 0 to 1 each way.
    pub at: Point,
    pub wheel: f64,
    /// Set by a handler that has dealt with a key, a paste or the wheel, so that the browser does not.
    pub used: Cell<bool>,
}

impl Event {
    fn number(&self) -> f64 {
        kalman_table::float(&self.value).unwrap_or(0.0)
    }
}

pub type Handler = Box<dyn Fn(&mut Playground, &Event)>;

#[derive(Default)]
pub struct Drawn {
    pub html: String,
    /// In the first module, None for all but those that step.
    pub handlers: Vec<Option<Handler>>,
}

/// One drawing under way.
struct Page<'a> {
    state: &'a Playground,
    working: Option<Working>,
    handlers: RefCell<Vec<Option<Handler>>>,
}

impl Page<'_> {
    fn on(&self, handler: impl Fn(&mut Playground, &Event) + 'static) -> usize {
        if cfg!(feature = "stepping-only") { self.register(None) } else { self.on_step(handler) }
    }

    /// A handler that the first module has too.
    fn on_step(&self, handler: impl Fn(&mut Playground, &Event) + 'static) -> usize {
        self.register(Some(Box::new(handler)))
    }

    fn register(&self, handler: Option<Handler>) -> usize {
        let mut handlers = self.handlers.borrow_mut();
        handlers.push(handler);
        handlers.len() - 1
    }

    fn letters(&self) -> Letters {
        Letters::new(self.state.view(), self.state.scenario().is_scalar())
    }

    fn whole(&self) -> Markup {
        let (view, stale) = (self.state.view(), self.state.mistakes().next().is_some());
        let (player, editor) = (self.state.player(), self.state.editor());
        let highlight = player
            .map(|player| player.part().stage.highlight.iter().map(|term| term.key()).collect::<Vec<_>>().join(" "));
        let tall = self.working.as_ref().is_some_and(|working| working.cards.len() > 3 || !working.context.scalar);
        let practice = self.state.practice();
        let shows_results = |panel| view.shows(panel) && practice.is_none();
        let teaching = player.is_some() || editor.is_some();
        let has_settings = view.shows(Panel::Settings) && practice.is_none_or(|practice| practice.exercise.is_none());
        let settings = || {
            if has_settings {
                self.settings()
            } else {
                html! {}
            }
        };
        let theme = match view.theme {
            Theme::Auto => None,
            Theme::Light => Some("light"),
            Theme::Dark => Some("dark"),
        };
        html! {
            #app.app.projector[view.projector] data-theme=[theme] tabindex="-1" data-keydown=(self.on_step(keys::stepping))
                data-focusin=(self.on_step(|state, _| state.screen.menu = None)) data-focusout=(self.on_step(|state, _| state.end_edit())) {
                .panels.stale[stale].tall[tall].teaching[teaching].writing[editor.is_some()] data-highlight=[highlight] data-beside=[player.map(|_| self.beside_lesson())] {
                    @if view.shows(Panel::Header) { (self.header()) }
                    @if let Some(editor) = editor { (self.editor(editor)) }
                    @if let Some(player) = player { (self.lesson(player)) }
                    (self.message())
                    @if let Some(practice) = practice { (self.practice(practice)) }
                    // The keyboard meets the settings where the eye does, and a lesson puts them above the plot.
                    @if teaching { (settings()) }
                    @if shows_results(Panel::Plot) { (self.series_figure()) }
                    @if shows_results(Panel::Bells) { (self.bells_figure()) }
                    .calculation {
                        @if shows_results(Panel::Controls) { (self.controls()) }
                        @if shows_results(Panel::Cards) { (self.cards()) }
                    }
                    @if !teaching { (settings()) }
                    @if shows_results(Panel::Details) { (self.details()) }
                }
                (self.dialog())
            }
        }
    }
}

pub fn draw(state: &Playground) -> Drawn {
    let page = Page { state, working: state.working(), handlers: RefCell::default() };
    let html = html! { div data-keydown=(page.on(keys::anywhere)) { (page.whole()) } };
    Drawn { html: html.0, handlers: page.handlers.into_inner() }
}

/// In place of a playground whose scenario could not be read.
pub fn draw_failure(error: &Error) -> Drawn {
    let html = html! { div { #app.app { p.failure role="alert" { strong { "This Kalman playground cannot open. " } (error.message) } } } };
    Drawn { html: html.0, handlers: Vec::new() }
}
