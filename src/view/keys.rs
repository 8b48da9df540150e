//! The keyboard.

use super::Event;
use crate::playground::{Dialog, Move, Playground};

pub const HELP: [(&str, &str); 10] = [
    ("→  ←", "Next or previous calculation"),
    ("Shift + →  ←", "Next or previous measurement"),
    ("Home  End", "The start or the end"),
    ("P", "Play or pause"),
    ("Ctrl + Z, Ctrl + Shift + Z", "Undo and redo (⌘ on a Mac)"),
    ("On the plot: +  −  0", "Zoom in, out, or to everything. Ctrl and the wheel zoom too"),
    ("On the plot: [  ]", "Pan. Dragging pans too"),
    ("On the plot: ↑  ↓", "Move the current reading. Dragging it does too"),
    ("In the table: ↑  ↓", "Go to the row above or below"),
    ("In a matrix result: arrows", "Spell out another entry"),
];

pub fn stepping(state: &mut Playground, event: &Event) {
    match (event.key.as_str(), event.shift) {
        _ if event.in_field || event.command || state.screen.dialog.is_some() || state.practice().is_some() => return,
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
