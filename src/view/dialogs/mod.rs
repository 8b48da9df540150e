//! The dialogs. One element holds whichever is open, so that closing it gives the focus back.

mod columns;
mod share;
mod takeaway;

use maud::{Markup, html};

use super::formula::symbol;
use super::widgets::{CROSS, TextBox, icon_button};
use super::{Page, keys};
use crate::explain::RENAMABLE;
use crate::playground::Dialog;
use crate::words::capitalised;

impl Page<'_> {
    pub(super) fn dialog(&self) -> Markup {
        let (screen, close) = (&self.state.screen, self.on(|state, _| state.close_dialog()));
        let open = screen.dialog.filter(|_| !cfg!(feature = "stepping-only")).map(|dialog| match dialog {
            Dialog::Columns => ("What was understood", self.columns()),
            Dialog::Share => ("Share this calculation", self.share()),
            Dialog::Embed => ("Embed in a course page", self.embed()),
            Dialog::Takeaway => (screen.takeaway.title.as_str(), self.takeaway()),
            Dialog::Symbols => ("Rename symbols", self.symbols()),
            Dialog::Lesson => ("This lesson", self.share_lesson()),
            Dialog::Keys => ("Keyboard shortcuts", shortcuts()),
        });
        let wide = matches!(screen.dialog, Some(Dialog::Columns | Dialog::Embed | Dialog::Takeaway));
        html! {
            dialog #dialog.dialog.wide[wide] data-open[open.is_some()] aria-labelledby=[open.as_ref().map(|_| "dialog-title")] data-cancel=(close) {
                @if let Some((title, body)) = open {
                    .title {
                        h2 #dialog-title { (title) }
                        (icon_button("Close", CROSS, true, close))
                    }
                    @if let Some(notice) = screen.notice.as_ref().filter(|notice| notice.is_error) { p.mistake role="alert" { (notice.text) } }
                    (body)
                }
            }
        }
    }

    fn symbols(&self) -> Markup {
        let letters = self.letters();
        html! {
            (self.notation_choice())
            p.aside { "Type your own letter for any symbol, such as ŷ, \\alpha or V_n. What follows _ replaces the subscript. An empty box keeps the usual one." }
            .renames {
                @for (key, quantity) in RENAMABLE {
                    @let (name, text) = (capitalised(quantity.name()), letters.renamed.get(key).map_or("", String::as_str));
                    label.choice {
                        span { (name) " " (symbol(letters.symbol(quantity))) }
                        (self.text_box(
                            TextBox { id: &format!("symbol.{key}"), name: &name, text, wrong: None, locked: false },
                            self.on(move |state, event| state.rename_symbol(key, &event.value)),
                            None,
                        ))
                    }
                }
            }
        }
    }
}

fn shortcuts() -> Markup {
    html! {
        @for (place, shortcuts) in keys::HELP {
            table.shortcuts {
                caption.label { (place) }
                @for (keys, effect) in shortcuts {
                    tr { th scope="row" { @for key in keys.split(' ') { kbd { (key) } " " } } td { (effect) } }
                }
            }
        }
    }
}
