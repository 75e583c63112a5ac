//! How the rows of a diff look, with their line numbers and coverage marks.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::colourings::FileColouring;
use super::document::RowContent;
use crate::domain::text::printable;
use crate::ops::changes::ChangedFile;
use crate::tui::theme::Theme;

pub const COVERAGE_LEGEND: &str = "│ ran  ✗ untested  ◐ branch missed  ▲ gained  ▼ lost";

/// Everything that it takes to show the rows of one file.
pub struct FileLines<'a> {
    pub file: &'a ChangedFile,
    pub colouring: &'a FileColouring,
    /// How many characters of each line have been scrolled out of sight.
    pub sideways_scroll: usize,
    pub theme: &'a Theme,
}

impl FileLines<'_> {
    pub fn row(&self, content: RowContent) -> Line<'static> {
        let theme = self.theme;
        match content {
            RowContent::Gap => Line::default(),
            RowContent::FileHeading => self.heading(),
            RowContent::Unchanged { line } => {
                let mark = self.coverage_mark(line, theme.faint);
                self.numbered(line, mark, Span::raw(" "), self.new_code(line))
            }
            RowContent::Added { line } => {
                let mark = self.coverage_mark(line, theme.uncovered);
                let sign = Span::styled("+", theme.added);
                self.numbered(line, mark, sign, self.new_code(line))
                    .style(theme.added_line)
            }
            RowContent::Deleted { old_line, .. } => {
                let sign = Span::styled("-", theme.deleted);
                self.numbered(old_line, Span::raw(" "), sign, self.old_code(old_line))
                    .style(theme.deleted_line)
            }
        }
    }

    fn heading(&self) -> Line<'static> {
        let mut remarks: Vec<String> = Vec::new();
        if let Some(remark) = self.file.diff.remark() {
            remarks.push(remark);
        }
        if self.file.is_unmeasured {
            remarks.push("unmeasured".into());
        }
        let remarks = format!("  {}", remarks.join(", "));
        Line::from(vec![
            Span::styled(printable(&self.file.diff.path), self.theme.title),
            Span::styled(printable(&remarks), self.theme.faint),
        ])
    }

    fn numbered(
        &self,
        line: u32,
        coverage_mark: Span<'static>,
        sign: Span<'static>,
        code: Vec<Span<'static>>,
    ) -> Line<'static> {
        let number = Span::styled(format!("{line:>5} "), self.theme.faint);
        let gutter = [number, coverage_mark, Span::raw(" "), sign];
        gutter.into_iter().chain(code).collect()
    }

    fn old_code(&self, line: u32) -> Vec<Span<'static>> {
        let text = &self.file.diff.old.text;
        let colouring = &self.colouring.old;
        colouring.spans(text, line, self.sideways_scroll, self.theme)
    }

    fn new_code(&self, line: u32) -> Vec<Span<'static>> {
        let text = &self.file.diff.new.text;
        let colouring = &self.colouring.new;
        colouring.spans(text, line, self.sideways_scroll, self.theme)
    }

    /// Each state has a shape of its own, so that colour is not needed to tell them apart.
    fn coverage_mark(&self, line: u32, untested_style: Style) -> Span<'static> {
        let coverage = match &self.file.coverage {
            Some(coverage) if coverage.executable.contains(line) => coverage,
            _ => return Span::raw(" "),
        };
        let delta = &self.file.delta;
        let shift = delta.branch_shifts.get(&line);
        let gained_branches = shift.is_some_and(|shift| shift.after.taken > shift.before.taken);
        let lost_branches = shift.is_some() && !gained_branches;
        let branches = coverage.branches.get(&line);

        if delta.lost.contains(line) || lost_branches {
            Span::styled("▼", self.theme.uncovered)
        } else if delta.gained.contains(line) || gained_branches {
            Span::styled("▲", self.theme.covered)
        } else if !coverage.covered.contains(line) {
            Span::styled("✗", untested_style)
        } else if branches.is_some_and(|branches| branches.taken < branches.total) {
            Span::styled("◐", self.theme.medium)
        } else {
            Span::styled("│", self.theme.covered)
        }
    }
}
