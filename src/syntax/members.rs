//! Divides a file into its members: methods, fields, imports and other statements.

use std::ops::RangeInclusive;

use tree_sitter::Node;

use super::parsed::Parsed;
use super::tree::{first_line, last_line};

/// Gives the lines of each member, in order. Members that share a line count as one.
///
/// A node is taken apart if it holds one of the `wholes` and more, so that the first and the last
/// line of a class are members too. The `wholes` themselves are never taken apart.
pub fn member_lines(parsed: &Parsed, wholes: &[RangeInclusive<u32>]) -> Vec<RangeInclusive<u32>> {
    let mut members: Vec<RangeInclusive<u32>> = Vec::new();
    let mut waiting = children_from_last(parsed.tree().root());
    while let Some(node) = waiting.pop() {
        let lines = first_line(node)..=last_line(node);
        let holds = |whole: &RangeInclusive<u32>| {
            lines.contains(whole.start()) && lines.contains(whole.end())
        };
        if node.child_count() > 0 && !wholes.contains(&lines) && wholes.iter().any(holds) {
            waiting.extend(children_from_last(node));
            continue;
        }
        match members.last_mut() {
            Some(last) if last.contains(lines.start()) => {
                *last = *last.start()..=*lines.end().max(last.end());
            }
            _ => members.push(lines),
        }
    }
    members
}

/// Comments are left out.
fn children_from_last(node: Node) -> Vec<Node> {
    let mut children: Vec<_> = node.children(&mut node.walk()).collect();
    children.retain(|child| !child.is_extra());
    children.reverse();
    children
}
