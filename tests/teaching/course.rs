use kalman_playground::lesson::{COURSE, Feedback, Lesson, Question, STARTER};

use crate::lesson;

#[test]
fn every_lesson_file_is_in_the_course_and_reads() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons")).unwrap();
    let mut files: Vec<String> = folder.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    let mut listed: Vec<String> = COURSE.iter().map(|(name, _)| format!("{name}.md")).collect();
    listed.push("starter.md".into());
    files.sort();
    listed.sort();
    assert_eq!(files, listed);
    let faults: Vec<String> =
        COURSE.iter().filter_map(|(name, text)| Some(format!("{name}: {}", Lesson::read(text).err()?))).collect();
    assert_eq!(faults, [""; 0]);
}

#[test]
fn each_number_question_takes_its_rounded_answer_and_refuses_one_a_fifth_off() {
    for (name, text) in COURSE {
        for step in lesson(text).steps {
            let Some((Question::Number(question), _)) = &step.question else { continue };
            let is_right = |typed: String| matches!(question.judge(&typed), Feedback::Right);
            assert!(is_right(format!("{:.2e}", question.answer)), "{name}/{}", step.slug);
            assert!(!is_right(format!("{:.6e}", 1.2 * question.answer + 1e-9)), "{name}/{}", step.slug);
        }
    }
}

#[test]
fn the_guide_prints_the_lesson_that_the_editor_starts_with() {
    let guide = include_str!("../../docs/authoring.md");
    let example = guide.split_once("````markdown\n").unwrap().1.split_once("````").unwrap().0;
    assert_eq!(example, STARTER);
    assert_eq!(lesson(example).steps.len(), 3);
}
