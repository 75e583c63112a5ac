//! A damaged report of any format is read or refused, and never causes a crash.

use indoc::indoc;
use proptest::prelude::*;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use crate::support::builds::builds_csv;
use crate::support::{Repo, seeded_cases, unique_lines};

const LCOV: &str = indoc! {r"
    TN:
    SF:C:\ci\pkg\a.py
    DA:1,0
    DA:2,7
    end_of_record
"};
const COBERTURA: &str = indoc! {"
    <!DOCTYPE coverage SYSTEM 'report.dtd'>
    <coverage><class filename='pkg/a.py'>
      <lines><line number='1' hits='0'/><line number='2' hits='7'/></lines>
    </class></coverage>
"};
const JACOCO: &str = indoc! {"
    <report><package name='pkg'><sourcefile name='a.py'>
      <line nr='1' mi='0' ci='2' mb='1' cb='1'/>
    </sourcefile></package></report>
"};
const JUNIT: &str = indoc! {"
    <testsuite><testcase classname='a.B' name='c(int)[1]' time='1,000.5'>
      <failure>at a.B.c(B.java:3)</failure>
    </testcase></testsuite>
"};
const MANUAL_RESULTS: &str = indoc! {"
    id;status;date
    1;pass;13/01/2024 2:05 PM
    2;fail;45000,5
"};
const GITLAB_PIPELINES: &str = indoc! {r#"
    [{"id":1,"sha":"0","status":"failed",
      "created_at":"2024-01-01T00:00:00Z","updated_at":"2024-01-01T00:01:00Z"}]
"#};

const JUNK: [&[u8]; 9] = [
    b"",
    b"-",
    b"\xff",
    b"\0",
    b"\n",
    b"99999999999999999999",
    b"1e999",
    "é".as_bytes(),
    b"\"",
];

/// Puts a piece of [`JUNK`] in the place of up to three bytes.
fn damaged(sample: &str, random: &mut SmallRng) -> Vec<u8> {
    let start = random.gen_range(0..sample.len());
    let end = sample.len().min(start + random.gen_range(0..4));
    let junk = JUNK.choose(random).unwrap();
    let bytes = sample.as_bytes();
    [&bytes[..start], junk, &bytes[end..]].concat()
}

fn assert_is_read_or_refused_by_name(repo: &Repo, name: &str, content: &[u8]) {
    let path = format!("../{name}");
    repo.write(&path, content);
    let output = repo.run(["import", &path]);
    let is_read = output.status == 0;
    let is_refused = output.status == 2 && output.stderr.contains(name);
    let content = content.escape_ascii();
    assert!(is_read || is_refused, "{output:?} on {content}");
}

proptest! {
    #![proptest_config(seeded_cases(12))]

    #[test]
    fn damage_is_read_or_refused_and_never_a_crash(seed in any::<u64>()) {
        let repo = Repo::new();
        repo.commit("Start", &[]);
        repo.commit("Add", &[("pkg/a.py", &unique_lines("a", 40))]);
        let mut random = SmallRng::seed_from_u64(seed);
        for (name, sample) in [
            ("lcov.info", LCOV.replace('\n', "\r\n").as_str()),
            ("cobertura.xml", COBERTURA),
            ("jacoco.xml", JACOCO),
            ("junit.xml", JUNIT),
            ("builds.csv", &builds_csv(3)),
            ("results.csv", MANUAL_RESULTS),
            ("pipelines.json", GITLAB_PIPELINES),
        ] {
            for _ in 0..3 {
                assert_is_read_or_refused_by_name(&repo, name, &damaged(sample, &mut random));
            }
        }
    }
}
