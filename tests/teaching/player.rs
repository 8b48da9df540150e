use kalman_playground::lesson::{STARTER, Source};
use kalman_playground::playground::Playground;
use kalman_playground::scenario::{Field, Theme};

use crate::{playground, reloaded};

fn edited() -> Playground {
    let mut state = playground("temperature");
    state.type_cell(Field::R, 0, 0, "17");
    state.finish_work();
    state.go_to(3, Some(1), false);
    state
}

#[test]
fn own_work_comes_back_with_its_step_and_its_undo() {
    let mut state = edited();
    let before = state.saved();
    state.open_lesson(Source::Course(0));
    state.finish_work();
    state.type_cell(Field::R, 0, 0, "99");
    state.write_lesson(STARTER);
    assert_eq!(state.own_work().saved(), before);
    state.leave_study();
    assert_eq!(state.saved(), before);
    state.undo();
    assert_eq!(state.scenario().model, playground("temperature").scenario().model);
}

#[test]
fn a_goal_needs_a_result_that_is_up_to_date_and_leaves_the_setting_alone() {
    let mut state = edited();
    state
        .set_study(
            "lesson",
            Some(
                &kalman_playground::lesson::Address { source: Source::Text(STARTER.into()), step: "3".into() }
                    .fragment()[7..],
            ),
        )
        .unwrap();
    // The gain is 3 / (3 + R), which is 0.1 at R = 27.
    for (r, met) in [("26", false), ("x", false), ("28", true)] {
        state.type_cell(Field::R, 0, 0, r);
        state.finish_work();
        assert_eq!((state.goal_is_met(), state.player().unwrap().revealed().is_some()), (met, met), "{r}");
    }
    assert_eq!(state.scenario().model.r.0[0][0].text(), "28");
}

#[test]
fn stored_progress_and_drafts_of_version_1_open() {
    let shelf: serde_json::Value = serde_json::from_str(include_str!("../formats/shelf.json")).unwrap();
    let mut state = edited();
    shelf.as_object().unwrap().iter().for_each(|(key, value)| state.recall(key, Some(value.to_string())));
    state.recall("draft:9", Some("damaged".into()));
    assert_eq!(state.drafts(), [(4, "Kept".into())]);
    state.open_lesson(Source::Course(0));
    let player = state.player().unwrap();
    assert_eq!(
        (player.index, player.is_open(&player.lesson.steps[0]), player.is_open(&player.lesson.steps[1])),
        (2, false, true)
    );
}

#[test]
fn a_new_draft_never_replaces_an_edited_one() {
    let mut state = edited();
    state.write_lesson(STARTER);
    state.type_lesson("# Mine\n## Broken `= nothing`\n`= nothing`");
    state.write_lesson(STARTER);
    state.write_lesson(STARTER);
    let mut next = reloaded(&mut state);
    assert_eq!(next.drafts(), [(1, "Mine".into()), (2, "Weighing a parcel".into())]);
    next.open_lesson(Source::Draft(1));
    assert_eq!(next.editor().unwrap().mistake.as_ref().unwrap().row, Some(2));
}

#[test]
fn a_theme_chosen_in_a_lesson_outlasts_it() {
    let mut state = edited();
    state.open_lesson(Source::Course(0));
    state.change_view(&|view| view.theme = Theme::Dark);
    state.leave_study();
    assert_eq!(state.view().theme, Theme::Dark);
}
