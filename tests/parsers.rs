//! The readers that we wrote, on made-up reports and on damaged ones.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::json;

use crate::ci_builds::plain_history;
use crate::support::{Repo, seeded_cases, unique_lines};

/// The same lines of `pkg/a.py`, as LCOV and as Cobertura.
fn reports(hits: &BTreeMap<u32, u64>) -> [String; 2] {
    let all = |line: fn((&u32, &u64)) -> String| hits.iter().map(line).collect::<String>();
    let lines = all(|(line, hits)| format!("<line number='{line}' hits='{hits}'/>"));
    [
        format!(
            "TN:\r\nSF:C:\\ci\\pkg\\a.py\r\n{}end_of_record\r\n",
            all(|(line, hits)| format!("DA:{line},{hits}\r\n"))
        ),
        format!(
            "<!DOCTYPE coverage SYSTEM 'report.dtd'><coverage><class filename='pkg/a.py'><lines>{lines}</lines></class></coverage>"
        ),
    ]
}

fn repo() -> Repo {
    let repo = Repo::new();
    repo.commit("Start", &[]);
    repo.commit("Add", &[("pkg/a.py", &unique_lines("a", 40))]);
    repo
}

proptest! {
    #![proptest_config(seeded_cases(12))]

    #[test]
    fn every_format_gives_the_lines_that_were_written(hits in prop::collection::btree_map(1..=40_u32, prop_oneof![Just(0), any::<u64>()], 1..30)) {
        let (repo, lines) = (repo(), |ran| json!(hits.iter().filter(|(_, hits)| (**hits > 0) == ran).map(|(line, _)| line).collect::<Vec<_>>()));
        for report in reports(&hits) {
            repo.write("../report", report);
            let file = repo.diff_of("pkg/a.py", &["HEAD^!", "--coverage", "../report"]);
            prop_assert_eq!([&file["covered"], &file["uncovered"]], [&lines(true), &lines(false)]);
        }
    }

    #[test]
    fn damage_is_read_or_refused_and_never_a_crash(seed in any::<u64>()) {
        let (repo, mut draw, [lcov, cobertura]) = (repo(), fastrand::Rng::with_seed(seed), reports(&[(1, 0), (2, 7)].into()));
        let samples = [
            ("a.info", lcov),
            ("a.xml", cobertura),
            ("b.xml", "<testsuite><testcase classname='a.B' name='c(int)[1]' time='1,000.5'><failure>at a.B.c(B.java:3)</failure></testcase></testsuite>".into()),
            ("c.xml", "<report><package name='pkg'><sourcefile name='a.py'><line nr='1' mi='0' ci='2' mb='1' cb='1'/></sourcefile></package></report>".into()),
            ("a.csv", plain_history(3)),
            ("b.csv", "id;status;date\n1;pass;13/01/2024 2:05 PM\n2;fail;45000,5\n".into()),
            ("a.json", r#"[{"id":1,"sha":"0","status":"failed","created_at":"2024-01-01T00:00:00Z","updated_at":"2024-01-01T00:01:00Z"}]"#.into()),
        ];
        for (name, sample) in samples.iter().cycle().take(3 * samples.len()) {
            let (mut bytes, at) = (sample.clone().into_bytes(), draw.usize(..sample.len()));
            let junk = draw.choice([&b""[..], b"-", b"\xff", b"\0", b"\n", b"99999999999999999999", b"1e999", "é".as_bytes(), b"\""]).unwrap();
            bytes.splice(at..(at + draw.usize(..4)).min(sample.len()), junk.iter().copied());
            repo.write(&format!("../{name}"), &bytes);
            let outcome = repo.run(&["import", &format!("../{name}")]);
            prop_assert!(outcome.status == 0 || (outcome.status == 2 && outcome.stderr.contains(name)), "{outcome:?} on {}", bytes.escape_ascii());
        }
    }
}
