//! Shows the tests that were generated for a commit: the verdict, a list, and each one's source.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::domain::text::printable;
use crate::domain::{
    BehaviourDifference, GeneratedFile, GeneratedTest, GenerationVerdict, ReachedMethod, Severity,
};
use crate::ops::generate::GenerationReport;
use crate::ops::view::generation::{LocatedTest, tests_with_lines};
use crate::ops::view::test_list::last_segment;
use crate::tui::actions::Action;
use crate::tui::theme::Theme;
use crate::tui::widgets::cursor::Cursor;
use crate::tui::widgets::layout::{padded, side_by_side, stacked};
use crate::tui::widgets::pane::{BORDERS, draw_pane, text_width};
use crate::tui::widgets::source::Colouring;
use crate::tui::widgets::text::{bulleted, wrapped, wrapped_after};

const LIST_MAX_WIDTH: u16 = 40;

/// The result of generating tests, made ready for drawing.
pub struct GeneratedTests {
    pub report: GenerationReport,
    tests: Vec<LocatedTest>,
    /// There is one for each generated file.
    colourings: Vec<Colouring>,
    cursor: Cursor,
}

impl GeneratedTests {
    /// This parses every file, so it is not for the drawing thread.
    pub fn of(report: GenerationReport) -> Self {
        let mut colourings = Vec::new();
        for file in &report.generated.files {
            colourings.push(Colouring::highlighted(&file.path, file.source.as_bytes()));
        }
        Self {
            tests: tests_with_lines(&report.generated),
            report,
            colourings,
            cursor: Cursor::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    pub fn found_a_defect(&self) -> bool {
        self.report.generated.verdict() == GenerationVerdict::Defect
    }

    pub fn selected(&self) -> Option<(&GeneratedFile, &GeneratedTest)> {
        let selected = self.tests.get(self.cursor.selected)?;
        Some((&self.report.generated.files[selected.file], &selected.test))
    }

    pub fn selected_difference(&self) -> Option<&BehaviourDifference> {
        let (_, test) = self.selected()?;
        test.difference.as_ref()
    }

    /// The changed method that the selected test went through, if the generator knows it.
    pub fn selected_method(&self) -> Option<&ReachedMethod> {
        self.selected_difference()?.method.as_ref()
    }

    pub fn move_selection(&mut self, action: Action) {
        self.cursor.handle_action(action, self.tests.len());
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, title: &str, theme: &Theme) {
        let verdict = self.verdict_lines(text_width(area), theme);
        let verdict_height = if self.tests.is_empty() {
            area.height
        } else {
            (verdict.len() as u16 + BORDERS).min(area.height / 3)
        };
        let [top, bottom] = stacked(area, [Length(verdict_height), Fill(1)]);
        let inside = draw_pane(frame, top, title, "", theme);
        frame.render_widget(Paragraph::new(verdict), padded(inside));

        let list_width = (area.width / 4).min(LIST_MAX_WIDTH);
        let [left, right] = side_by_side(bottom, [Length(list_width), Fill(1)]);
        let inside = draw_pane(frame, left, "Kept tests", "", theme);
        let tests = &self.tests;
        let row = |index: usize| test_row(&tests[index].test, &self.report, theme);
        self.cursor
            .draw_list(frame, inside, tests.len(), theme, row);

        if let Some(selected) = tests.get(self.cursor.selected) {
            self.draw_source(frame, right, selected, theme);
        }
    }

    fn verdict_lines(&self, width: usize, theme: &Theme) -> Vec<Line<'static>> {
        let generated = &self.report.generated;
        let mut summary = generated.summary();
        let is_intended_change = self.found_a_defect() && self.report.is_intended;
        if is_intended_change {
            summary.push_str(", as intended");
        }
        let is_crash = generated.severity() == Some(Severity::Crash);
        let style = match generated.verdict() {
            GenerationVerdict::Defect if is_crash && !is_intended_change => theme.high,
            GenerationVerdict::Defect => theme.medium,
            GenerationVerdict::NoDefectFound => theme.low,
            GenerationVerdict::Inconclusive => theme.medium,
        };
        let mut lines = wrapped(&summary, width, style);
        for note in &generated.notes {
            lines.extend(bulleted(note, width, theme.faint));
        }
        lines
    }

    /// Draws how the test fails on the commit, if it does, and below that its source.
    fn draw_source(&self, frame: &mut Frame, area: Rect, located: &LocatedTest, theme: &Theme) {
        let file = &self.report.generated.files[located.file];
        let inside = padded(draw_pane(frame, area, &file.path, &file.generator, theme));
        let width = usize::from(inside.width);

        let mut lines = Vec::new();
        if let Some(difference) = &located.test.difference {
            lines.extend(wrapped_after("old  ", &difference.old, width, theme.added));
            lines.extend(wrapped_after(
                "new  ",
                &difference.new,
                width,
                theme.deleted,
            ));
            if let Some(method) = &difference.method {
                let place = format!("{}, {}:{}", method.name, method.path, method.line);
                lines.extend(wrapped_after("in   ", &place, width, theme.faint));
            }
            lines.push(Line::default());
        }
        let colouring = &self.colourings[located.file];
        let end = self.start_of_next_test(located).unwrap_or(u32::MAX);
        for line in (located.line..end).take(inside.height.into()) {
            let spans = colouring.spans(file.source.as_bytes(), line, 0, theme);
            lines.push(Line::from(spans));
        }
        frame.render_widget(Paragraph::new(lines), inside);
    }

    fn start_of_next_test(&self, located: &LocatedTest) -> Option<u32> {
        self.tests
            .iter()
            .filter(|other| other.file == located.file && other.line > located.line)
            .map(|other| other.line)
            .min()
    }
}

fn test_row(test: &GeneratedTest, report: &GenerationReport, theme: &Theme) -> Line<'static> {
    let mark = if let Some(difference) = &test.difference {
        match difference.severity {
            _ if report.was_meant(difference) => Span::styled(" = ", theme.faint),
            Severity::Crash => Span::styled(" ✗ ", theme.error),
            Severity::Change => Span::styled(" ? ", theme.medium),
        }
    } else if test.reaches_change {
        Span::styled(" ✓ ", theme.covered)
    } else {
        Span::styled(" · ", theme.faint)
    };
    Line::from(vec![mark, Span::raw(printable(last_segment(&test.id)))])
}
