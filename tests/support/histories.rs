//! Made-up histories, long enough to learn from.

use std::fmt::Write;
use std::fs::File;

use super::Repo;

/// Lines of Python that no other `tag` has.
pub fn code(tag: &str, lines: usize) -> String {
    (0..lines)
        .map(|line| format!("{tag}_{line} = compute({line})\n"))
        .collect()
}

impl Repo {
    pub fn with_history(commits: usize) -> Self {
        let repo = Self::new();
        repo.add_history(commits);
        repo
    }

    /// Large additions to six files are soon fixed, and small ones never are.
    pub fn add_history(&self, commits: usize) {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut files, mut faulty, mut script) =
            (vec![Vec::<String>::new(); 6], Vec::new(), String::new());
        for number in 0..commits {
            let (file, message) = if let Some((file, line)) = faulty.pop_if(|_| random.u8(..3) == 0)
            {
                let lines: &mut Vec<String> = &mut files[file];
                lines[line] = format!("mended_{number} = 1\n");
                (file, format!("Fix fault {number}"))
            } else {
                let (file, size) = (
                    random.usize(..6),
                    if random.u8(..6) == 0 {
                        30
                    } else {
                        random.usize(1..4)
                    },
                );
                faulty.extend((size == 30).then_some((file, files[file].len())));
                files[file].push(code(&format!("v{number}"), 1));
                files[file].push(code(&format!("w{number}"), size));
                (file, format!("Extend part {number}"))
            };
            self.wait_days(1);
            let (author, time, text) = (random.u8(..3), self.clock.get(), files[file].concat());
            writeln!(script, "commit refs/heads/main\ncommitter Dev{author} <dev{author}@example.org> {time} +0000")
                .unwrap();
            writeln!(
                script,
                "data {}\n{message}\nM 644 inline src/part{file}.py\ndata {}\n{text}",
                message.len(),
                text.len()
            )
            .unwrap();
        }
        self.write("../import", script);
        let input = File::open(self.path.join("../import")).unwrap();
        assert!(
            self.command("git", &["fast-import", "--quiet"])
                .stdin(input)
                .status()
                .unwrap()
                .success()
        );
        self.git(&["reset", "--hard"]);
    }

    pub fn commit_risky(&self, tag: &str) -> String {
        let files =
            ["src/part0.py", "src/part1.py"].map(|path| (path, self.read(path) + &code(tag, 150)));
        self.commit(
            &format!("Rework {tag}"),
            &files.each_ref().map(|(path, text)| (*path, text.as_str())),
        )
    }

    pub fn commit_docs(&self, tag: &str) -> String {
        self.commit(
            &format!("Describe {tag}"),
            &[(&format!("docs/{tag}.md"), &code(tag, 300))],
        )
    }
}
