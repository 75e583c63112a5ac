//! The panel in which the user supposes that the team commits, fails or builds otherwise.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use crate::domain::text::percent;
use crate::ops::view::builds::{BatchingOutlook, Calibration, WhatIfSteps};
use crate::tui::actions::{self, Action};
use crate::tui::theme::Theme;

pub const MORE: Action = Action::new("more", &["+", "="]);
pub const LESS: Action = Action::new("less", &["-"]);

/// A number that the user can turn up or down.
struct Setting {
    name: &'static str,
    /// Reaches the steps by which it has been turned.
    steps: fn(&mut WhatIfSteps) -> &mut i32,
    describe: fn(&Calibration) -> String,
}

const SETTINGS: [Setting; 4] = [
    Setting {
        name: "commits a day",
        steps: |steps| &mut steps.commits_per_day,
        describe: |team| format!("{:.1}", team.commits_per_day()),
    },
    Setting {
        name: "failure rate",
        steps: |steps| &mut steps.failure_rate,
        describe: |team| percent(team.failure_rate()),
    },
    Setting {
        name: "build time",
        steps: |steps| &mut steps.build_minutes,
        describe: |team| format!("{:.1} min", team.mean_minutes()),
    },
    Setting {
        name: "servers",
        steps: |steps| &mut steps.servers,
        describe: |team| team.servers.to_string(),
    },
];

impl Setting {
    fn is_turned(&self, mut steps: WhatIfSteps) -> bool {
        *(self.steps)(&mut steps) != 0
    }
}

#[derive(Default)]
pub struct WhatIfPanel {
    pub steps: WhatIfSteps,
    /// An index into [`SETTINGS`].
    selected: usize,
}

impl WhatIfPanel {
    pub fn handle_action(&mut self, action: Action) {
        let count = SETTINGS.len();
        let selected_steps = (SETTINGS[self.selected].steps)(&mut self.steps);
        match action {
            actions::UP => self.selected = (self.selected + count - 1) % count,
            actions::DOWN => self.selected = (self.selected + 1) % count,
            MORE | actions::RIGHT => *selected_steps += 1,
            LESS | actions::LEFT => *selected_steps -= 1,
            actions::BACK => self.steps = WhatIfSteps::default(),
            _ => {}
        }
    }

    /// Draws the settings as they were last simulated, and below them what a commit then costs.
    pub fn draw(&self, frame: &mut Frame, area: Rect, outlook: &BatchingOutlook, theme: &Theme) {
        let mut lines = Vec::new();
        for (index, setting) in SETTINGS.iter().enumerate() {
            let mut line = self.setting_row(setting, &outlook.team, theme);
            if index == self.selected {
                line = line.style(theme.selection);
            }
            lines.push(line);
        }
        lines.push(Line::default());
        lines.push(minutes_row("CI a commit", outlook.ci_minutes, theme));
        lines.push(minutes_row("wait a commit", outlook.wait_minutes, theme));
        frame.render_widget(Paragraph::new(lines), area);
    }

    fn setting_row(&self, setting: &Setting, team: &Calibration, theme: &Theme) -> Line<'static> {
        let value = (setting.describe)(team);
        let style = if setting.is_turned(self.steps) {
            theme.accent
        } else {
            Style::new()
        };
        Line::from(vec![
            Span::raw(format!(" {:14}", setting.name)),
            Span::styled(format!("{value:>10} "), style),
        ])
    }
}

fn minutes_row(name: &str, minutes: f64, theme: &Theme) -> Line<'static> {
    Line::styled(format!(" {name:14}{minutes:>6.1} min"), theme.faint)
}
