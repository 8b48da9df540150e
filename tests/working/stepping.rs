use kalman_playground::explain::Calculation::{self, *};
use kalman_playground::playground::{Move, Playground, SeriesBox};
use kalman_playground::scenario::Field;

use crate::open;

fn place(playground: &Playground) -> (usize, Option<Calculation>) {
    let working = playground.working().unwrap();
    (working.record.row, working.done)
}

fn walk(playground: &mut Playground, to: Move) -> Vec<(usize, Option<Calculation>)> {
    let mut places = vec![place(playground)];
    while playground.can_move(&playground.working().unwrap(), to) {
        playground.step(to);
        places.push(place(playground));
    }
    places
}

#[test]
fn going_back_retraces_every_step_also_through_the_smoother() {
    for (name, smooth, steps) in [
        ("temperature", false, 7 * 3),
        ("boat", false, 20 * 5),
        ("river", false, 115 * 3 + 5 * 5),
        ("sextant", true, 3 + 5 * 5 + 2 + 5 * 3),
    ] {
        let mut playground = open(name);
        playground.change_plot(&|view| view.smooth = smooth);
        playground.finish_work();
        let forward = walk(&mut playground, Move::NextCalculation);
        let mut back = walk(&mut playground, Move::PreviousCalculation);
        back.reverse();
        assert_eq!(forward.len(), 1 + steps, "{name}");
        assert_eq!(forward, back, "{name}");
    }
}

#[test]
fn next_measurement_first_finishes_the_row() {
    let mut playground = open("temperature");
    playground.step(Move::NextCalculation);
    playground.step(Move::NextMeasurement);
    assert_eq!(place(&playground), (0, Some(Error)));
    playground.step(Move::NextMeasurement);
    assert_eq!(place(&playground), (1, Some(Error)));
}

#[test]
fn an_edit_keeps_the_step_even_when_it_adds_cards_or_briefly_drops_rows() {
    let mut playground = open("temperature");
    playground.go_to(5, Some(2), false);
    playground.type_cell(Field::Q, 0, 0, "1");
    for text in ["75", "75 71 70 74 73 60"] {
        playground.type_series(&SeriesBox::Readings, text);
        playground.finish_work();
    }
    assert_eq!(place(&playground), (4, Some(Estimate)));
    assert_eq!(playground.working().unwrap().cards.len(), 5);
}

#[test]
fn a_scenario_reopens_at_every_step_that_it_was_saved_at() {
    let mut playground = open("sextant");
    playground.change_plot(&|view| view.smooth = true);
    playground.finish_work();
    while playground.can_move(&playground.working().unwrap(), Move::NextCalculation) {
        let mut reopened = Playground::new(playground.scenario_here());
        reopened.finish_work();
        assert_eq!(place(&reopened), place(&playground));
        playground.step(Move::NextCalculation);
    }
}

#[test]
fn playing_stops_at_the_end() {
    let mut playground = open("temperature");
    playground.toggle_play();
    (0..30).for_each(|_| playground.play_on());
    assert_eq!((place(&playground), playground.playing), ((6, Some(Error)), false));
}
