//! What is known of CI when a push arrives.

use rustc_hash::FxHashMap;

use crate::domain::text::{percent, pluralize};
use crate::domain::{Build, BuiltChange};

pub(super) const INPUTS: usize = 20;
pub(super) type Inputs = [f32; INPUTS];
/// Before any build is seen, in the order of [`Seen::inputs`]. Set by hand.
pub(super) const PRIOR: Inputs = [
    -0.6, 0.5, 0.0, 0.2, 0.4, 0.2, 0.8, 0.0, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0, 0.1, 0.1, 0.0, 0.1,
    -0.3, 0.3,
];
const FADING: [f32; 3] = [0.25, 0.05, 0.005];
const USUAL_RATE: f32 = 0.15;

/// A build that is about to start.
#[derive(Clone, Copy)]
pub struct Push<'a> {
    pub branch: &'a str,
    pub is_main: bool,
    pub is_pull_request: bool,
    pub time: i64,
    pub change: Option<BuiltChange>,
}

impl<'a> From<&'a Build> for Push<'a> {
    fn from(build: &'a Build) -> Self {
        let Build {
            is_pull_request,
            started_at: time,
            change,
            ..
        } = *build;
        Self {
            branch: &build.branch,
            is_main: build.is_main == Some(true),
            is_pull_request,
            time,
            change,
        }
    }
}

/// The results of some line of builds.
#[derive(Clone, Copy)]
pub(super) struct Streak {
    builds: u32,
    /// A bit for each of the latest, set for a failure. The lowest is the newest.
    recent: u32,
    rates: [f32; 3],
    finished_at: f64,
}

impl Default for Streak {
    fn default() -> Self {
        Self {
            builds: 0,
            recent: 0,
            rates: [USUAL_RATE; 3],
            finished_at: 0.0,
        }
    }
}

impl Streak {
    pub fn is_red(&self) -> bool {
        self.recent & 1 == 1
    }

    fn add(&mut self, build: &Build) {
        (self.builds, self.recent) = (
            self.builds + 1,
            self.recent << 1 | u32::from(build.failed()),
        );
        for (rate, fading) in self.rates.iter_mut().zip(FADING) {
            // A plain mean at first, so that the starting rate is soon forgotten.
            *rate += fading.max(1.0 / (self.builds + 3) as f32) * (flag(build.failed()) - *rate);
        }
        self.finished_at = build.finished_at();
    }

    /// One just after a failure, and fading over days.
    fn fresh_failure(&self, now: i64) -> f32 {
        flag(self.is_red())
            / (1.0 + ((now as f64 - self.finished_at).max(0.0) / 3600.0).ln_1p() as f32)
    }
}

#[derive(Default)]
pub(super) struct Seen<'a> {
    pub all: Streak,
    /// Pushes to the main branch, pushes to others, and pull requests.
    kinds: [Streak; 3],
    branches: FxHashMap<&'a str, Streak>,
}

impl<'a> Seen<'a> {
    pub fn add(&mut self, build: &'a Build) {
        self.all.add(build);
        self.kinds[kind(&build.into())].add(build);
        self.branches.entry(&build.branch).or_default().add(build);
    }

    pub fn usual_rate(&self) -> f32 {
        self.all.rates[2]
    }

    pub fn branch(&self, push: &Push) -> Streak {
        self.branches.get(push.branch).copied().unwrap_or_default()
    }

    pub fn inputs(&self, push: &Push) -> Inputs {
        let (all, branch, change) = (
            &self.all,
            self.branch(push),
            push.change.unwrap_or_default(),
        );
        let (known, odds) = (flag(push.change.is_some()), |rate: f32| {
            ((rate + 0.02) / (1.02 - rate)).ln()
        });
        [
            1.0,
            flag(all.is_red()),
            all.fresh_failure(push.time),
            odds(all.rates[0]),
            odds(all.rates[1]),
            odds(self.kinds[kind(push)].rates[1]) - odds(all.rates[1]),
            flag(branch.is_red()),
            branch.fresh_failure(push.time),
            odds(branch.rates[0]) - odds(USUAL_RATE),
            flag(branch.builds == 0),
            flag(self.kinds[0].is_red()),
            flag(push.is_pull_request),
            flag(push.is_main),
            known,
            known * (change.commits.max(1.0).ln()),
            known * (change.code_lines.ln_1p() - 3.0) / 2.0,
            known * (change.other_lines.ln_1p() - 2.0) / 2.0,
            known * (change.files.ln_1p() - 1.5),
            known * flag(change.code_lines == 0.0),
            change
                .risk
                .map_or(0.0, |risk| odds(risk) - odds(USUAL_RATE)),
        ]
    }

    pub fn reasons(&self, push: &Push) -> Vec<String> {
        let (branch, mut reasons) = (self.branch(push), Vec::new());
        let name = if push.branch.is_empty() {
            "this branch"
        } else {
            push.branch
        };
        reasons.push(match branch.recent.trailing_ones() {
            _ if branch.builds == 0 => format!("{name} has not been built before"),
            0 => format!("the last build of {name} passed"),
            1 => format!("the last build of {name} failed"),
            failures => format!("the last {failures} builds of {name} failed"),
        });
        let (recent, failed) = (
            self.all.builds.min(20),
            (self.all.recent << 12).count_ones(),
        );
        reasons.push(format!(
            "{failed} of the last {} failed",
            pluralize(recent as usize, "build")
        ));
        if let Some(BuiltChange {
            commits,
            code_lines,
            files,
            risk,
            ..
        }) = push.change
        {
            let (commits, lines, files) = (
                pluralize(commits as usize, "commit"),
                pluralize(code_lines as usize, "line"),
                pluralize(files as usize, "file change"),
            );
            reasons.push(format!("{commits}, with {lines} of code among {files}"));
            reasons.extend(
                risk.map(|risk| {
                    format!("the risk of a defect in them is {}", percent(risk.into()))
                }),
            );
        }
        reasons
    }
}

fn kind(push: &Push) -> usize {
    if push.is_pull_request {
        2
    } else {
        usize::from(!push.is_main)
    }
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}
