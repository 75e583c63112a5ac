//! The pane that says why the selected commit has its risk, what to do, and what it changed.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::history::LoadedCommits;
use super::list::CommitList;
use crate::domain::text::{clipped, percent, pluralize};
use crate::domain::time::date;
use crate::domain::{Advice, CommitId};
use crate::ops::changes::Changes;
use crate::ops::risk::ScoredCommit;
use crate::ops::view::commits::{self, CommitContents, CommitRisk, LogEntry, THIN_HISTORY_NOTE};
use crate::tui::diff::file_row;
use crate::tui::shared::SharedState;
use crate::tui::task::Task;
use crate::tui::theme::Theme;
use crate::tui::widgets::layout::padded;
use crate::tui::widgets::pane::draw_pane;
use crate::tui::widgets::text::{bulleted, wrapped};

/// In a lower pane, headings and blank lines between the sections would cost too much.
const ROOMY_HEIGHT: usize = 16;
const MAX_SUBJECT_LINES: usize = 4;
const MAX_FIXES_NAMED: usize = 4;

/// The details of the selected commit, whose message and files it loads by itself.
#[derive(Default)]
pub struct DetailsPane {
    commit: Option<CommitId>,
    contents: Option<CommitContents>,
    loading: Task<CommitContents>,
}

impl DetailsPane {
    /// Starts loading the selected commit if it is another than at the last call.
    pub fn follow(&mut self, selected: Option<CommitId>, shared: &SharedState) {
        if selected == self.commit {
            return;
        }
        self.commit = selected;
        self.contents = None;
        self.loading.cancel();
        if let Some(commit) = selected {
            let workspace = shared.workspace.clone();
            self.loading
                .queue(move |job| commits::contents(&workspace, commit, job));
        }
    }

    /// Takes in the commit's contents, and says whether they have just arrived.
    pub fn poll(&mut self, shared: &mut SharedState) -> bool {
        let Some(result) = self.loading.take_result() else {
            return false;
        };
        self.contents = shared.ok_or_show_error(result);
        true
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_running()
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect, list: &CommitList, theme: &Theme) {
        let Some(entry) = list.selected() else {
            draw_pane(frame, area, "Details", "", theme);
            return;
        };
        let date = date(entry.authored_at);
        let title = format!("{} · {} · {date}", entry.id.short(), entry.author);
        let is_unpushed = list.history.unpushed.contains(&entry.id);
        let footnote = if is_unpushed { "↑ unpushed" } else { "" };
        let inside = padded(draw_pane(frame, area, &title, footnote, theme));

        let writer = SectionWriter {
            width: inside.width.into(),
            height: inside.height.into(),
            theme,
        };
        let lines = writer.all_sections(entry, &list.history, self.contents.as_ref());
        frame.render_widget(Paragraph::new(lines), inside);
    }
}

/// Lines that belong together.
type Section = Vec<Line<'static>>;

/// Writes the sections of the details for a pane of a certain size.
struct SectionWriter<'a> {
    width: usize,
    height: usize,
    theme: &'a Theme,
}

impl SectionWriter<'_> {
    fn is_roomy(&self) -> bool {
        self.height >= ROOMY_HEIGHT
    }

    fn all_sections(
        &self,
        entry: &LogEntry,
        history: &LoadedCommits,
        contents: Option<&CommitContents>,
    ) -> Vec<Line<'static>> {
        let mut sections = vec![self.subject(&entry.subject)];
        if let Some(risk) = history.risks.get(&entry.id) {
            sections.push(self.risk(risk));
            let can_generate = contents.is_some_and(|contents| contents.can_generate);
            sections.push(self.advice(&risk.scored, can_generate));
        } else {
            sections.push(self.why_unscored(entry, history));
        }
        if let Some(contents) = contents {
            sections.push(self.files(&contents.changes));
            sections.push(self.message_body(&contents.message));
        }
        sections.retain(|section| !section.is_empty());
        if self.is_roomy() {
            sections.join(&Line::default())
        } else {
            sections.concat()
        }
    }

    fn subject(&self, subject: &str) -> Section {
        if !self.is_roomy() {
            return vec![Line::styled(clipped(subject, self.width), self.theme.title)];
        }
        let mut lines = wrapped(subject, self.width, self.theme.title);
        lines.truncate(MAX_SUBJECT_LINES);
        lines
    }

    fn why_unscored(&self, entry: &LogEntry, history: &LoadedCommits) -> Section {
        if entry.is_merge {
            let remark = "Merges are not scored; the commits that they bring in are.";
            return wrapped(remark, self.width, self.theme.faint);
        }
        match &history.scoring_error {
            Some(error) => wrapped(error, self.width, self.theme.error),
            None => vec![Line::styled("Scoring…", self.theme.faint)],
        }
    }

    fn risk(&self, risk: &CommitRisk) -> Section {
        let assessment = risk.scored.assessment;
        let level = format!("{} risk", assessment.level.into_str());
        let chance = format!(
            "  {} chance of a fix, usually {}",
            percent(assessment.probability.into()),
            percent(assessment.base_rate.into())
        );
        let mut lines = vec![Line::from(vec![
            Span::styled(level, self.theme.for_risk(assessment.level)),
            Span::styled(chance, self.theme.faint),
        ])];
        for remark in risk.scored.remarks() {
            lines.extend(bulleted(&remark, self.width, Style::new()));
        }
        if !risk.fixed_by.is_empty() {
            let fixes = describe_fixes(&risk.fixed_by);
            lines.extend(bulleted(&fixes, self.width, self.theme.medium));
        }
        lines
    }

    fn advice(&self, scored: &ScoredCommit, can_generate: bool) -> Section {
        let theme = self.theme;
        let advice = if scored.assessment.advises_tests() && can_generate {
            Span::styled(Advice::GenerateTests.phrase(), theme.accent)
        } else {
            Span::raw(Advice::Skip.phrase())
        };
        let tests_style = match scored.generation_verdict {
            Some(_) if scored.has_standing_find() => theme.high,
            Some(_) => Style::new(),
            None => theme.faint,
        };
        let tests = Span::styled(scored.generation_summary(), tests_style);

        let heading = |text| Span::styled(text, theme.title);
        let mut lines = vec![
            Line::from(vec![heading("Advice  "), advice]),
            Line::from(vec![heading("Tests   "), tests]),
        ];
        if scored.assessment.thin_history {
            lines.extend(wrapped(THIN_HISTORY_NOTE, self.width, theme.faint));
        }
        lines
    }

    fn files(&self, changes: &Changes) -> Section {
        let mut lines = Vec::new();
        if self.is_roomy() {
            let heading = pluralize(changes.files.len(), "file");
            lines.push(Line::styled(heading, self.theme.title));
        }
        for file in changes.files.iter().take(self.height) {
            lines.push(file_row(file, self.width, self.theme));
        }
        lines
    }

    fn message_body(&self, message: &str) -> Section {
        let Some((_subject, body)) = message.trim().split_once("\n\n") else {
            return Vec::new();
        };
        let mut lines = Vec::new();
        for line in body.lines().take(self.height) {
            let line = line.replace('\t', "  ");
            lines.extend(wrapped(&line, self.width, self.theme.faint));
        }
        lines
    }
}

fn describe_fixes(fixes: &[CommitId]) -> String {
    let named = fixes.iter().take(MAX_FIXES_NAMED);
    let ids: Vec<_> = named.map(CommitId::short).collect();
    let sentence = format!("later fixed by {}", ids.join(", "));
    match fixes.len() - ids.len() {
        0 => sentence,
        unnamed => format!("{sentence} and {unnamed} more"),
    }
}
