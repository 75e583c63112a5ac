//! Passes over the text between two tags, in memory that does not grow with it. The XML parser
//! would hold each stretch whole, and a test's captured output can be hundreds of megabytes.

use std::io::{self, BufRead, Read};

/// The opener and the closer of each kind of stretch in which a `<` starts no tag.
const SECTIONS: [(&[u8], &[u8]); 2] = [(b"<![CDATA[", b"]]>"), (b"<!--", b"-->")];
const CLOSER_BYTES: usize = 3;
const CHUNK_BYTES: u64 = 8 << 10;

/// Reads up to the next tag, and gives about the first `most_bytes` of that as XML.
pub(super) fn read_up_to_tag(input: &mut impl BufRead, most_bytes: usize) -> io::Result<Vec<u8>> {
    let mut kept = Vec::new();
    loop {
        let available = input.fill_buf()?;
        let text_length = memchr::memchr(b'<', available).unwrap_or(available.len());
        let has_room = kept.len() < most_bytes;
        if text_length > 0 {
            if has_room {
                kept.extend(&available[..text_length]);
            }
            input.consume(text_length);
            continue;
        }
        let mut sections = SECTIONS.into_iter();
        let Some((opener, closer)) = sections.find(|(it, _)| available.starts_with(it)) else {
            return Ok(kept);
        };
        input.consume(opener.len());
        let content = read_section(input, closer, most_bytes.saturating_sub(kept.len()))?;
        if has_room {
            kept.extend([opener, &content, closer].concat());
        }
    }
}

/// Reads past the closer, and gives at most `most_bytes` of what came before it.
fn read_section(input: &mut impl BufRead, closer: &[u8], most_bytes: usize) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    loop {
        let length = input.take(CHUNK_BYTES).read_until(b'>', &mut content)?;
        let last_bytes_start = content.len().saturating_sub(CLOSER_BYTES);
        if length == 0 || content.ends_with(closer) {
            content.truncate(last_bytes_start.min(most_bytes));
            return Ok(content);
        }
        // The last bytes stay, since they may be the start of the closer.
        content.drain(most_bytes.min(last_bytes_start)..last_bytes_start);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_are_passed_whole_and_kept_in_part() {
        let long = format!("<![CDATA[{}<a>]]><b>", "]".repeat(20_000));
        let cases = [
            ("a<![CDATA[<>]]><b>", 99, "a<![CDATA[<>]]>"),
            ("<!-- <a> -->text<b>", 0, ""),
            (long.as_str(), 2, "<![CDATA[]]]]>"),
        ];
        for (xml, most_bytes, expected) in cases {
            let mut input = xml.as_bytes();
            let kept = read_up_to_tag(&mut input, most_bytes).unwrap();
            assert_eq!(String::from_utf8_lossy(&kept), expected);
            assert_eq!(input, b"<b>");
        }
    }
}
