//! The top row of the screen, with the tabs' titles on the left and the status on the right.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::theme::Theme;
use super::widgets::text::bar;
use crate::domain::Progress;
use crate::domain::text::clipped;

const PROGRESS_BAR_WIDTH: usize = 10;
/// The status keeps one column free on each side.
const STATUS_MARGINS: usize = 2;

/// What the top row shows.
pub struct TopBar<'a> {
    pub titles: Vec<&'static str>,
    pub current_tab: usize,
    pub progress: Option<&'a Progress>,
    /// The repository's name and branch, which are shown while there is no progress.
    pub location: &'a str,
    /// Tests run on each save.
    pub is_watching: bool,
    /// What is known of the branch's tests, which is shown after the location.
    pub branch_state: Span<'static>,
    pub theme: &'a Theme,
}

impl TopBar<'_> {
    pub fn draw(&self, frame: &mut Frame, area: Rect) {
        let titles = Line::from(self.title_spans());
        let width = usize::from(area.width).saturating_sub(titles.width() + STATUS_MARGINS);
        let status = match self.progress {
            Some(progress) => {
                let text = clipped(&progress_text(progress, width), width) + " ";
                Line::styled(text, self.theme.accent)
            }
            None => self.location_and_state(width),
        };
        frame.render_widget(status.right_aligned(), area);
        frame.render_widget(titles, area);
    }

    /// The index of the tab whose title covers this column.
    pub fn tab_at(&self, column: u16) -> Option<usize> {
        let mut title_end = 0;
        for (index, title) in self.title_spans().iter().enumerate() {
            title_end += title.width();
            if usize::from(column) < title_end {
                return Some(index);
            }
        }
        None
    }

    fn title_spans(&self) -> Vec<Span<'static>> {
        let mut spans = Vec::new();
        for (index, title) in self.titles.iter().enumerate() {
            let style = if index == self.current_tab {
                self.theme.selection.patch(self.theme.title)
            } else {
                self.theme.faint
            };
            spans.push(Span::styled(format!(" {} {title} ", index + 1), style));
        }
        spans
    }

    fn location_and_state(&self, width: usize) -> Line<'static> {
        let watching = if self.is_watching { "watching  " } else { "" };
        let location_width = width.saturating_sub(watching.len() + self.branch_state.width() + 1);
        Line::from(vec![
            Span::styled(watching, self.theme.title),
            Span::styled(
                clipped(self.location, location_width) + " ",
                self.theme.accent,
            ),
            self.branch_state.clone(),
            Span::raw(" "),
        ])
    }
}

fn progress_text(progress: &Progress, width: usize) -> String {
    if progress.total == 0 {
        return progress.activity.clone();
    }
    let share = progress.done as f64 / progress.total as f64;
    let bar = bar(share, PROGRESS_BAR_WIDTH);
    let count = format!(" {bar} {}/{}", progress.done, progress.total);
    let activity_width = width.saturating_sub(count.chars().count());
    clipped(&progress.activity, activity_width) + &count
}
