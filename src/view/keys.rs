//! The keyboard.

use super::Event;
use crate::playground::{Dialog, Move, Playground};

/// By where the focus is: the keys, with spaces between them, and what they do.
pub const HELP: [(&str, &[(&str, &str)]); 3] = [
    (
        "Anywhere but in a box",
        &[
            ("→ ←", "Next or previous calculation"),
            ("Shift+→ Shift+←", "Next or previous measurement"),
            ("Home End", "The start or the end"),
            ("P", "Play or pause"),
            ("Ctrl+Z Ctrl+Shift+Z", "Undo and redo (⌘ on a Mac)"),
            ("?", "This list"),
        ],
    ),
    (
        "On the plot",
        &[
            ("+ − 0", "Zoom in, out, or to everything. Ctrl and the wheel zoom too"),
            ("[ ]", "Pan. Dragging pans too"),
            ("↑ ↓", "Move the current reading. Dragging it does too"),
        ],
    ),
    (
        "In tables and matrices",
        &[
            ("↑ ↓", "Go to the row above or below"),
            ("↑ ↓ → ←", "Spell out another entry of a result"),
            ("→ ←", "Scroll, where it is too wide to fit"),
        ],
    ),
];

pub fn stepping(state: &mut Playground, event: &Event) {
    match (event.key.as_str(), event.shift) {
        _ if event.in_field || event.command || state.screen.dialog.is_some() || state.practice().is_some() => return,
        ("ArrowRight" | "ArrowLeft", _) if event.can_scroll => return,
        ("ArrowRight", false) => state.step(Move::NextCalculation),
        ("ArrowLeft", false) => state.step(Move::PreviousCalculation),
        ("ArrowRight", true) => state.step(Move::NextMeasurement),
        ("ArrowLeft", true) => state.step(Move::PreviousMeasurement),
        ("Home", _) => state.step(Move::First),
        ("End", _) => state.step(Move::Last),
        ("p" | "P", _) => state.toggle_play(),
        _ => return,
    }
    event.used.set(true);
}

pub fn anywhere(state: &mut Playground, event: &Event) {
    match (event.key.as_str(), event.shift, event.command) {
        _ if state.screen.dialog.is_some() => return,
        ("Escape", ..) if state.screen.menu.is_some() => state.close_menu(),
        ("Escape", ..) if state.screen.selecting => (state.screen.selecting, state.screen.notice) = (false, None),
        _ if event.in_field => return,
        ("z" | "Z", false, true) => state.undo(),
        ("z" | "Z", true, true) | ("y", false, true) => state.redo(),
        ("?", _, false) => state.open(Dialog::Keys),
        _ => return,
    }
    event.used.set(true);
}

pub fn on_plot(state: &mut Playground, event: &Event) {
    match event.key.as_str() {
        _ if event.command => return,
        "+" | "=" => state.zoom(0.5, None),
        "-" => state.zoom(2.0, None),
        "0" => state.screen.window = None,
        "[" => state.pan(-0.25),
        "]" => state.pan(0.25),
        "ArrowUp" => state.nudge(6.0),
        "ArrowDown" => state.nudge(-6.0),
        "Enter" if state.screen.selecting => state.take_noise_from_view(),
        _ => return,
    }
    event.used.set(true);
}

/// The step that an arrow key asks for, as rows down and columns across.
pub fn arrow(event: &Event) -> Option<(isize, isize)> {
    let step = match event.key.as_str() {
        "ArrowUp" => (-1, 0),
        "ArrowDown" => (1, 0),
        "ArrowLeft" => (0, -1),
        "ArrowRight" => (0, 1),
        _ => return None,
    };
    Some(step)
}
