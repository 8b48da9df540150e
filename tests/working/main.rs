//! What the page shows and does, without a browser.

mod editing;
mod equations;
mod nonlinear;
mod numbers;
mod plots;
#[expect(dead_code, reason = "the engine's tests use the rest")]
#[path = "../engine/random.rs"]
mod random;
mod stepping;
mod takeaway;

use kalman_playground::jobs::Work;
use kalman_playground::playground::{Attachment, Playground};
use kalman_playground::scenario::example;
use kalman_playground::task::Task;

fn open(name: &str) -> Playground {
    let mut playground = Playground::new(example(name).unwrap());
    playground.finish_work();
    playground
}

/// Does the run and every job, as the page would. `file` is the one loaded, whatever its number.
fn settle(playground: &mut Playground, file: &str) {
    playground.finish_work();
    while let Some(job) = playground.jobs.first().cloned() {
        let bytes = if let Attachment::Text(text) = &job.attachment { text.as_bytes() } else { file.as_bytes() };
        let outcome = Work::new(job.request, job.scenario, bytes.to_vec()).and_then(Task::finish);
        playground.finish_job(job.id, outcome.map(|outcome| (outcome.reply, outcome.scenario)));
        playground.finish_work();
    }
}

fn readings(playground: &Playground) -> Vec<f64> {
    playground.scenario().data.z.values.to_vec()
}
