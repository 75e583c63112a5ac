//! Made-up histories that are long enough to learn from.

use std::fs::File;

use indoc::formatdoc;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::repo::Repo;

const FILE_COUNT: usize = 6;
const AUTHOR_COUNT: u32 = 3;
/// Every addition of this many lines has a fault, and no smaller one does.
const FAULTY_ADDITION_LINES: usize = 30;

/// Returns lines of Python that no other `tag` gives.
pub fn unique_lines(tag: &str, count: usize) -> String {
    (0..count)
        .map(|line| format!("{tag}_{line} = compute({line})\n"))
        .collect()
}

/// Returns such lines for the body of the one function that each file of a history has.
fn body_lines(tag: &str, count: usize) -> String {
    textwrap::indent(&unique_lines(tag, count), "    ")
}

impl Repo {
    /// Makes a repository and calls [`Repo::add_history`].
    pub fn with_history(commits: usize) -> Self {
        let repo = Self::new();
        repo.add_history(commits);
        repo
    }

    /// Fills an empty repository with one commit a day, which changes one of `src/part0.py` to
    /// `src/part5.py`. Large additions are soon fixed, and small ones never are.
    pub fn add_history(&self, commits: usize) {
        let mut history = History::new();
        let mut script = String::new();
        for number in 0..commits {
            self.wait_days(1);
            script += &history.next_commit(number, self.now());
        }
        self.write("../import", script);
        let input = File::open(self.path.join("../import")).unwrap();
        let mut import = self.command("git", "fast-import --quiet");
        assert!(import.stdin(input).status().unwrap().success());
        self.git("reset --hard");
    }

    /// Commits a change that is risky by the made-up history: 150 lines for each of two files.
    pub fn commit_risky(&self, tag: &str) -> String {
        for path in ["src/part0.py", "src/part1.py"] {
            self.append(path, &body_lines(tag, 150));
        }
        self.commit(&format!("Rework {tag}"), &[])
    }

    /// Commits a change that is large but safe, since it holds only documentation.
    pub fn commit_docs(&self, tag: &str) -> String {
        self.write(&format!("docs/{tag}.md"), unique_lines(tag, 300));
        self.commit(&format!("Describe {tag}"), &[])
    }
}

/// The state of a made-up history between two of its commits.
struct History {
    random: SmallRng,
    /// The text of each file, in pieces that a fix can replace.
    files: [Vec<String>; FILE_COUNT],
    open_faults: Vec<Fault>,
}

/// The place of a faulty line in [`History::files`].
struct Fault {
    file: usize,
    piece: usize,
}

impl History {
    fn new() -> Self {
        Self {
            random: SmallRng::seed_from_u64(3),
            files: Default::default(),
            open_faults: Vec::new(),
        }
    }

    /// Makes a change, and returns it as a command for `git fast-import`.
    fn next_commit(&mut self, number: usize, time: i64) -> String {
        let is_fix = !self.open_faults.is_empty() && self.random.gen_ratio(1, 3);
        let message;
        let file;
        if is_fix {
            message = format!("Fix fault {number}");
            file = self.fix_latest_fault(number);
        } else {
            message = format!("Extend part {number}");
            file = self.extend_a_file(number);
        }
        let author = self.random.gen_range(0..AUTHOR_COUNT);
        let text = format!("def part():\n{}", self.files[file].concat());
        formatdoc! {"
            commit refs/heads/main
            committer Dev{author} <dev{author}@example.org> {time} +0000
            data {message_length}
            {message}
            M 644 inline src/part{file}.py
            data {text_length}
            {text}
            ",
            message_length = message.len(),
            text_length = text.len(),
        }
    }

    /// Returns the file that it changed.
    fn fix_latest_fault(&mut self, number: usize) -> usize {
        let fault = self.open_faults.pop().unwrap();
        self.files[fault.file][fault.piece] = format!("    mended_{number} = 1\n");
        fault.file
    }

    /// Returns the file that it changed.
    fn extend_a_file(&mut self, number: usize) -> usize {
        let file = self.random.gen_range(0..FILE_COUNT);
        let pieces = &mut self.files[file];
        let line_count = if self.random.gen_ratio(1, 6) {
            let piece = pieces.len();
            self.open_faults.push(Fault { file, piece });
            FAULTY_ADDITION_LINES
        } else {
            self.random.gen_range(1..4)
        };
        pieces.push(body_lines(&format!("v{number}"), 1));
        pieces.push(body_lines(&format!("w{number}"), line_count));
        file
    }
}
