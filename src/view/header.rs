//! The title and the menus.

use maud::{Markup, html};
use std::sync::LazyLock;

use super::Page;
use super::widgets::{flag, icon, icon_button};
use crate::jobs::Job;
use crate::playground::pictures::SERIES;
use crate::playground::{Dialog, Effect, Menu, Mode, Playground};
use crate::scenario::{EXAMPLES, Notation, Theme, example};

static TITLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    EXAMPLES.iter().map(|(name, _)| example(name).map(|scenario| scenario.title).unwrap_or_default()).collect()
});

fn export_plot(state: &mut Playground, as_png: bool) {
    let Some(svg) = state.picture(SERIES).map(|plot| super::svg::standalone(&plot)) else { return };
    if as_png {
        state.close_menu();
        state.emit(Effect::DownloadPng { name: state.file_name(".png"), svg });
    } else {
        state.download("The plot, as SVG", ".svg", svg);
    }
}

impl Page<'_> {
    pub(super) fn header(&self) -> Markup {
        let (state, own) = (self.state, self.state.own_work().view());
        let practising = state.practice().is_some();
        let is_free = !state.study.is_fixed && !own.locks("model") && !own.locks("z");
        let history = |name: &str, path: &str, possible: bool, action: fn(&mut Playground)| {
            icon_button(name, path, possible, self.on(move |state, _| action(state)))
        };
        html! {
            .header {
                p.brand { (icon("M1 13.5c4 0 4.5-11 7-11s3 11 7 11")) "Kalman Playground" }
                @if is_free && !state.is_borrowed() { (self.menu(Menu::Examples, "Examples", Page::examples)) }
                @if is_free { (self.menu(Menu::Lessons, "Lessons", Page::lessons_menu)) }
                @if !state.study.is_fixed {
                    button.quiet type="button" aria-pressed=(flag(practising))
                        data-click=(self.on(move |state, _| if practising { state.leave_study() } else { state.open_practice(Mode::Steps) })) { "Practice" }
                }
                .history {
                    (history("Undo", "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7", state.can_undo(), Playground::undo))
                    (history("Redo", "m10.5 3 3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9", state.can_redo(), Playground::redo))
                }
                (self.styled_button("quiet", "Share", Playground::share))
                (self.menu(Menu::Export, "Export", Page::exports))
                (self.menu(Menu::View, "View", Page::view_choices))
                @if state.screen.menu.is_some() { .backdrop data-click=(self.on(|state, _| state.close_menu())) {} }
            }
        }
    }

    fn menu(&self, menu: Menu, label: &str, items: fn(&Self) -> Markup) -> Markup {
        let open = self.state.screen.menu == Some(menu);
        html! {
            // Its own handler keeps focus that moves inside it from closing it.
            .menu.(menu.id()) data-focusin=(self.on_step(move |state, _| _ = state.screen.menu.take_if(|open| *open != menu))) {
                button.quiet id=(menu.id()) type="button" aria-expanded=(flag(open))
                    data-click=(self.on(move |state, _| state.screen.menu = (!open).then_some(menu))) { (label) (icon("m4.5 6.5 3.5 3.5 3.5-3.5")) }
                @if open && !cfg!(feature = "stepping-only") { .items { (items(self)) } }
            }
        }
    }

    fn examples(&self) -> Markup {
        html! { @for ((name, _), title) in EXAMPLES.iter().zip(TITLES.iter()) { (self.button(title, move |state| state.open_example(name))) } }
    }

    fn exports(&self) -> Markup {
        html! {
            (self.button("Table, as CSV", |state| state.export_csv(false)))
            (self.button("Worked solution…", |state| state.export_worked_here()))
            (self.button("Plot, as SVG", |state| export_plot(state, false)))
            (self.button("Plot, as PNG", |state| export_plot(state, true)))
            hr;
            (self.button("Python program…", |state| state.export_code(Job::Python)))
            (self.button("C program…", |state| state.export_code(Job::C)))
            hr;
            (self.button("Save scenario file", Playground::save_scenario))
            (self.button("Download as one page", |state| state.export_one_page(false)))
            (self.button("Embed in a course page…", |state| state.open(Dialog::Embed)))
        }
    }

    pub(super) fn notation_choice(&self) -> Markup {
        let notations = [
            (None, "Automatic"),
            (Some(Notation::Plain), "Plain"),
            (Some(Notation::WelchBishop), "Welch and Bishop"),
            (Some(Notation::Wikipedia), "Wikipedia, FilterPy"),
            (Some(Notation::Robotics), "Probabilistic Robotics"),
        ];
        self.select("Notation", &notations, &self.state.view().notation, |state, notation| {
            state.change_view(&|view| view.notation = notation)
        })
    }

    fn view_choices(&self) -> Markup {
        let (view, format) = (self.state.view(), crate::explain::Format::of(self.state.view()));
        let digits: Vec<(usize, String)> = (1..=10).map(|digits| (digits, digits.to_string())).collect();
        html! {
            (self.notation_choice())
            (self.select("Decimals", &digits, &format.digits, |state, digits| state.change_view(&|view| view.digits = Some(digits))))
            (self.select("Theme", &THEMES, &view.theme, |state, theme| state.change_view(&|view| view.theme = theme)))
            (self.checkbox("Fractions where exact", format.fractions, |state, on| state.change_view(&|view| view.fractions = Some(on))))
            (self.checkbox("Projector: large type", view.projector, |state, on| state.change_view(&|view| view.projector = on)))
            hr;
            (self.button("Rename symbols…", |state| state.open(Dialog::Symbols)))
            (self.button("Keyboard shortcuts…", |state| state.open(Dialog::Keys)))
        }
    }
}

pub const THEMES: [(Theme, &str); 3] = [(Theme::Auto, "As the system"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];
