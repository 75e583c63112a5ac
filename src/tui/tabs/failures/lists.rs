//! Draws the two lists of the Failures tab: the groups of failures, and below them the suspects.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::selection::Selection;
use crate::domain::TestId;
use crate::domain::text::{file_name, pluralize};
use crate::ops::triage::{FailureGroup, Findings, Proof, Suspect};
use crate::ops::view::failures::FILE_UNIT_NAME;
use crate::ops::view::test_list::name_within_suite;
use crate::tui::theme::Theme;
use crate::tui::widgets::layout::stacked;
use crate::tui::widgets::pane::{BORDERS, draw_pane};
use crate::tui::widgets::text::{bar, fitted, fitted_name};

const MAX_GROUP_ROWS: usize = 6;
const BAR_WIDTH: usize = 6;
/// The columns that a suspect's rank, mark and bar take, with their gaps.
const SUSPECT_FIXED_WIDTH: usize = 7 + BAR_WIDTH;

pub fn draw(frame: &mut Frame, area: Rect, selection: &mut Selection, theme: &Theme) {
    let Some(findings) = selection.findings() else {
        return;
    };
    let groups_height = findings.groups.len().min(MAX_GROUP_ROWS) as u16 + BORDERS;
    let [top, bottom] = stacked(area, [Length(groups_height), Fill(1)]);
    let groups_area = draw_groups_pane(frame, top, findings, theme);
    let suspects_area = draw_suspects_pane(frame, bottom, findings, theme);

    // Each cursor is taken out while it scrolls, since the rows borrow the rest of the selection.
    let mut cursor = std::mem::take(&mut selection.group_cursor);
    let groups = selection.groups();
    let known = selection
        .findings()
        .map_or(&[][..], |findings| &findings.known_failures);
    cursor.draw_list(frame, groups_area, groups.len(), theme, |index| {
        group_row(&groups[index], known, groups_area.width.into(), theme)
    });
    selection.group_cursor = cursor;

    let mut cursor = std::mem::take(&mut selection.suspect_cursor);
    let suspects = selection.suspects();
    cursor.draw_list(frame, suspects_area, suspects.len(), theme, |index| {
        suspect_row(&suspects, index, suspects_area.width.into(), theme)
    });
    selection.suspect_cursor = cursor;
}

fn draw_groups_pane(frame: &mut Frame, area: Rect, findings: &Findings, theme: &Theme) -> Rect {
    let title = pluralize(findings.failures().count(), "failure");
    let footnote = match findings.flaky.len() {
        0 => String::new(),
        flaky => format!("and {flaky} flaky"),
    };
    draw_pane(frame, area, &title, &footnote, theme)
}

fn draw_suspects_pane(frame: &mut Frame, area: Rect, findings: &Findings, theme: &Theme) -> Rect {
    let footnote = match findings.good_commit {
        Some(good) => format!("since {}", good.short()),
        None => "no good commit".into(),
    };
    draw_pane(frame, area, "Suspects", &footnote, theme)
}

/// A group is named after its first test, followed by the number of the others.
fn group_row(group: &FailureGroup, known: &[TestId], width: usize, theme: &Theme) -> Line<'static> {
    let mark = if group.failures.iter().all(|test| known.contains(&test.id)) {
        Span::styled("known ", theme.faint)
    } else {
        Span::styled("✗ ", theme.error)
    };
    let others = match group.failures.len() - 1 {
        0 => String::new(),
        others => format!(" +{others}"),
    };
    let name_width = width.saturating_sub(mark.width() + others.len());
    let id = &group.failures[0].id;
    let short_name = name_within_suite(id);
    let name = if id.0.len() > name_width && !short_name.is_empty() {
        short_name
    } else {
        &id.0
    };
    Line::from(vec![
        mark,
        Span::raw(fitted(name, name_width)),
        Span::styled(others, theme.faint),
    ])
}

/// The bar compares the suspect's score with that of the first.
fn suspect_row(suspects: &[&Suspect], index: usize, width: usize, theme: &Theme) -> Line<'static> {
    let suspect = suspects[index];
    let mark = match suspect.proof {
        Some(Proof::Cures { .. }) => Span::styled("✓ ", theme.covered),
        Some(_) => Span::styled("· ", theme.faint),
        None if suspect.site.has_change => Span::styled("+ ", theme.added),
        None => Span::styled("  ", theme.added),
    };
    let name = if suspect.site.name == FILE_UNIT_NAME {
        file_name(&suspect.site.path)
    } else {
        &suspect.site.name
    };
    let bar = bar(suspect.score / suspects[0].score, BAR_WIDTH);
    let bar_style = if index == 0 { theme.high } else { theme.medium };
    Line::from(vec![
        Span::styled(format!("{:>3} ", index + 1), theme.faint),
        mark,
        Span::raw(fitted_name(name, width.saturating_sub(SUSPECT_FIXED_WIDTH))),
        Span::styled(format!(" {bar}"), bar_style),
    ])
}
