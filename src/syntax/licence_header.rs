//! Finds the licence at the top of a source file. Many builds refuse a file that lacks theirs, so
//! the files that we add to a project copy it.

const TELLING_WORDS: [&str; 3] = ["copyright", "licence", "license"];
const LINE_COMMENT_MARKS: [&str; 2] = ["#", "//"];

/// The file's first comment with a line break after it, if that speaks of a licence.
pub fn licence_header(source: &[u8]) -> Option<String> {
    let source = String::from_utf8_lossy(source);
    let comment = first_comment(&source)?;
    let lower_case = comment.to_lowercase();
    let is_licence = TELLING_WORDS.iter().any(|word| lower_case.contains(word));
    is_licence.then(|| comment + "\n")
}

fn first_comment(source: &str) -> Option<String> {
    if source.starts_with("/*") {
        let (inside, _) = source.split_once("*/")?;
        return Some(inside.replace("\r\n", "\n") + "*/");
    }
    let is_comment = |line: &&str| LINE_COMMENT_MARKS.iter().any(|mark| line.starts_with(mark));
    let lines = source.lines().skip_while(|line| line.starts_with("#!"));
    Some(Vec::from_iter(lines.take_while(is_comment)).join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_comment_about_a_licence_is_taken() {
        let cases = [
            (
                "/*\r\n Licensed\r\n\r\n*/\r\na",
                Some("/*\n Licensed\n\n*/\n"),
            ),
            (
                "#!/bin/sh\n# Copyright A\n\n# more",
                Some("# Copyright A\n"),
            ),
            ("// Tests the cart.\na", None),
            ("a\n// Copyright A", None),
        ];
        for (source, expected) in cases {
            assert_eq!(licence_header(source.as_bytes()).as_deref(), expected);
        }
    }
}
