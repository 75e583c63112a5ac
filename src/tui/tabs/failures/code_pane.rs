//! The large pane of the Failures tab, which shows the suspect's source or the failures' traces.

use std::ops::RangeInclusive;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::selection::Selection;
use crate::domain::TestResult;
use crate::domain::text::{file_name, printable_source};
use crate::ops::triage::{Findings, Suspect};
use crate::ops::view::failures::{is_marked_as_cause, states_an_error};
use crate::tui::task::Task;
use crate::tui::theme::Theme;
use crate::tui::widgets::pane::draw_pane;
use crate::tui::widgets::source::Colouring;

const LEGEND: &str = "▶ suspicious  + changed  ▲ newly run  ▼ no longer run";
/// The legend is shown only in a wider pane than this.
const WIDTH_FOR_LEGEND: u16 = 60;
/// The columns of the title that the line number and the corners may take.
const TITLE_MARGIN: usize = 12;
const MAX_TRACES: usize = 6;
/// So many rows of a trace are in sight at first, counting from the line that states the cause.
const ROWS_FROM_CAUSE: isize = 4;

#[derive(Default)]
pub struct CodePane {
    shows_trace: bool,
    /// How many rows the user has scrolled down from where the pane opens by itself.
    scroll: isize,
    /// The height inside the border when the pane was last drawn.
    height: u16,
    source: Option<ColouredFile>,
    highlighting: Task<ColouredFile>,
}

struct ColouredFile {
    path: String,
    colouring: Colouring,
}

impl CodePane {
    pub fn shows_trace(&self) -> bool {
        self.shows_trace
    }

    pub fn toggle_trace(&mut self) {
        self.shows_trace = !self.shows_trace;
        self.reset_scroll();
    }

    pub fn scroll_by_rows(&mut self, rows: isize) {
        self.scroll += rows;
    }

    pub fn scroll_by_half_pages(&mut self, half_pages: isize) {
        self.scroll += half_pages * (self.height / 2) as isize;
    }

    pub fn reset_scroll(&mut self) {
        self.scroll = 0;
    }

    /// This is for new findings, in which the same path may have another text.
    pub fn forget_source(&mut self) {
        self.source = None;
        self.reset_scroll();
    }

    pub fn is_busy(&self) -> bool {
        self.highlighting.is_running()
    }

    /// Follows the selected suspect to its file, and says whether the picture has changed.
    pub fn poll(&mut self, selection: &Selection) -> bool {
        if let Some(findings) = selection.findings()
            && let Some(suspect) = selection.suspect()
            && self.colouring_of(&suspect.site.path).is_none()
        {
            self.open_file(suspect.site.path.clone(), findings);
            return true;
        }
        let Some(Ok(highlighted)) = self.highlighting.take_result() else {
            return false;
        };
        self.source = Some(highlighted);
        true
    }

    /// Shows the file plain at once, and in colour when that is ready.
    fn open_file(&mut self, path: String, findings: &Findings) {
        let sources = findings.sources.clone();
        self.source = Some(ColouredFile {
            path: path.clone(),
            colouring: Colouring::plain(&sources[&path]),
        });
        self.highlighting.replace(move |_| {
            let colouring = Colouring::highlighted(&path, &sources[&path]);
            Ok(ColouredFile { path, colouring })
        });
    }

    fn colouring_of(&self, path: &str) -> Option<&Colouring> {
        match &self.source {
            Some(source) if source.path == path => Some(&source.colouring),
            _ => None,
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, selection: &Selection, theme: &Theme) {
        let Some(findings) = selection.findings() else {
            return;
        };
        let Some(group) = selection.group() else {
            return;
        };
        match selection.suspect() {
            Some(suspect) if !self.shows_trace => {
                let text = &findings.sources[&suspect.site.path];
                self.draw_source(frame, area, suspect, text, theme);
            }
            _ => self.draw_traces(frame, area, &group.failures, theme),
        }
    }

    /// Gives the first of `row_count` rows to show, which is `opening_row` until the user scrolls.
    /// Scrolling past either end is undone.
    fn first_visible_row(&mut self, opening_row: isize, row_count: usize) -> usize {
        let last_possible = row_count.saturating_sub(self.height.into()) as isize;
        let opening_row = opening_row.clamp(0, last_possible);
        let first_row = (opening_row + self.scroll).clamp(0, last_possible);
        self.scroll = first_row - opening_row;
        first_row as usize
    }

    fn draw_traces(&mut self, frame: &mut Frame, area: Rect, tests: &[TestResult], theme: &Theme) {
        let inside = draw_pane(frame, area, "Trace", "", theme);
        self.height = inside.height;
        let mut lines = Vec::new();
        for test in tests.iter().take(MAX_TRACES) {
            lines.extend(trace_lines(test, theme));
        }
        // A runner may show the whole test before the line that failed.
        let is_cause = |line: &Line| is_marked_as_cause(&line.to_string());
        let cause = lines.iter().position(is_cause).unwrap_or(0);
        let opening_row = cause as isize + ROWS_FROM_CAUSE - inside.height as isize;
        let first_row = self.first_visible_row(opening_row, lines.len());
        frame.render_widget(Paragraph::new(lines.split_off(first_row)), inside);
    }

    fn draw_source(
        &mut self,
        frame: &mut Frame,
        area: Rect,
        suspect: &Suspect,
        text: &[u8],
        theme: &Theme,
    ) {
        let inside = draw_source_pane(frame, area, suspect, theme);
        self.height = inside.height;
        let line_count = match &self.source {
            Some(source) => source.colouring.line_count(),
            None => 0,
        };
        let lines = self.visible_lines(suspect, line_count);
        let Some(colouring) = self.colouring_of(&suspect.site.path) else {
            return;
        };
        // A narrow pane has no room for the indentation that all its lines share.
        let shared_indent = lines
            .clone()
            .filter_map(|line| indent_of(&colouring.spans(text, line, 0, theme)))
            .min()
            .unwrap_or(0);
        for (line, row_area) in lines.zip(inside.rows()) {
            let code = colouring.spans(text, line, shared_indent, theme);
            frame.render_widget(source_row(suspect, line, code, theme), row_area);
        }
    }

    /// The pane opens just above the method's name, unless the line to look at first would then
    /// lie in the pane's lowest third or beyond.
    fn visible_lines(&mut self, suspect: &Suspect, line_count: u32) -> RangeInclusive<u32> {
        let above_name = suspect.site.line as isize - 2;
        let to_show_focus = suspect.line_to_open() as isize - self.height as isize * 2 / 3;
        let opening_row = above_name.max(to_show_focus);
        let first_row = self.first_visible_row(opening_row, line_count as usize) as u32;
        first_row + 1..=line_count.min(first_row + u32::from(self.height))
    }
}

/// A test's id, its trace or else its message, and a blank line.
fn trace_lines(test: &TestResult, theme: &Theme) -> Vec<Line<'static>> {
    let trace = match &test.failure {
        Some(failure) if failure.trace.is_empty() => failure.message.as_str(),
        Some(failure) => failure.trace.as_str(),
        None => "",
    };
    let mut lines = vec![Line::styled(printable_source(&test.id.0, 0), theme.title)];
    for line in trace.lines() {
        let style = if states_an_error(line) {
            theme.deleted
        } else {
            Style::new()
        };
        lines.push(Line::styled(printable_source(line, 0), style));
    }
    lines.push(Line::default());
    lines
}

fn draw_source_pane(frame: &mut Frame, area: Rect, suspect: &Suspect, theme: &Theme) -> Rect {
    let mut path = suspect.site.path.as_str();
    if path.len() + TITLE_MARGIN > area.width.into() {
        path = file_name(path);
    }
    let title = format!("{path}:{}", suspect.line_to_open());
    let has_legend = area.width > WIDTH_FOR_LEGEND;
    let legend = if has_legend { LEGEND } else { "" };
    draw_pane(frame, area, &title, legend, theme)
}

/// The number of spaces that a line starts with, or `None` if it is blank.
fn indent_of(code: &[Span]) -> Option<usize> {
    let mut characters = code.iter().flat_map(|span| span.content.chars());
    characters.position(|character| character != ' ')
}

fn source_row(
    suspect: &Suspect,
    line: u32,
    code: Vec<Span<'static>>,
    theme: &Theme,
) -> Line<'static> {
    let is_suspicious = suspect.lines.contains(line);
    let is_changed = suspect.site.changed.contains(line);
    let mark = if is_changed {
        Span::styled("+", theme.added)
    } else if suspect.lost.contains(line) {
        Span::styled("▼", theme.uncovered)
    } else if suspect.gained.contains(line) {
        Span::styled("▲", theme.covered)
    } else {
        Span::raw(" ")
    };
    let gutter = [
        Span::styled(if is_suspicious { "▶" } else { " " }, theme.high),
        Span::styled(format!("{line:>5} "), theme.faint),
        mark,
        Span::raw(" "),
    ];
    let row: Line = gutter.into_iter().chain(code).collect();
    if is_changed {
        row.style(theme.added_line)
    } else {
        row
    }
}
