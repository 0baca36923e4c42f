//! The line that a terminal shows during a long run.

use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(200);

/// Dropping it clears the line.
pub(super) fn start(unit: &'static str, total: Option<u64>, is_quiet: bool) -> ProgressBar {
    let template = match total {
        Some(1) => "running for {elapsed}",
        Some(_) => "{wide_bar} {human_pos} of {human_len} {msg}, {eta} left",
        None => "{human_pos} {msg} in {elapsed}, {per_sec:1}",
    };
    let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear);
    if is_quiet {
        return bar;
    }
    let later = bar.downgrade();
    thread::spawn(move || {
        thread::sleep(DELAY);
        if let Some(bar) = later.upgrade() {
            // This stays hidden unless it is a terminal.
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.enable_steady_tick(TICK);
        }
    });
    bar
}
