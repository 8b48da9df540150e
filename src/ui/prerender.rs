//! Prints the opening screen as a declarative shadow root, so that its text shows before the WebAssembly arrives.

use kalman_playground::playground::Playground;
use kalman_playground::{Error, scenario, view};

fn main() -> Result<(), Error> {
    let mut playground = Playground::new(scenario::example("temperature")?);
    playground.finish_work();
    let (styles, html) = (view::STYLES, view::draw(&playground).html);
    print!(r#"<template shadowrootmode="open"><style>{styles}</style><div id="mount" inert>{html}</div></template>"#);
    Ok(())
}
