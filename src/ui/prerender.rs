//! Prints the opening screen as HTML, so that its text shows before the WebAssembly arrives.

use kalman_playground::playground::Playground;
use kalman_playground::{Error, scenario, view};

fn main() -> Result<(), Error> {
    let mut playground = Playground::new(scenario::example("temperature")?);
    playground.finish_work();
    print!("{}", view::draw(&playground).html);
    Ok(())
}
