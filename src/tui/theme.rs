//! Styles by purpose. Every theme is a patch on `dark`, and the user's colours a patch on that.

use std::collections::BTreeMap;

use ratatui::style::{Color, Modifier, Style};

use crate::config;
use crate::domain::{Context, Error, Result, RiskLevel};

const BUILT_IN: [(&str, &str); 3] = [
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    ("colorblind", include_str!("../../themes/colorblind.toml")),
];

macro_rules! theme {
    ($($slot:ident)*) => {
        #[derive(Default)]
        pub struct Theme { $(pub $slot: Style),* }

        impl Theme {
            fn slots(&mut self) -> Vec<(&'static str, &mut Style)> {
                vec![$((stringify!($slot), &mut self.$slot)),*]
            }
        }
    };
}

theme!(
    faint border title accent selection error high medium low id unpushed added deleted added_line deleted_line
    covered uncovered keyword string comment constant function type_name
);

impl Theme {
    pub fn load(config: &config::Tui) -> Result<Self> {
        let mut theme = Self::default();
        theme.patch_with("dark")?;
        theme.patch_with(config.theme.as_deref().unwrap_or("dark"))?;
        theme.patch(&config.colors, "tui.colors")?;
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            theme
                .slots()
                .into_iter()
                .for_each(|(_, style)| (style.fg, style.bg) = (None, None));
            theme.selection = Style::new().reversed();
        }
        Ok(theme)
    }

    pub fn level(&self, level: RiskLevel) -> Style {
        match level {
            RiskLevel::High => self.high,
            RiskLevel::Medium => self.medium,
            RiskLevel::Low => self.low,
        }
    }

    /// The user's own file of that name comes before a built-in one.
    fn patch_with(&mut self, name: &str) -> Result<()> {
        let is_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c));
        let file = config::user_folder().map(|folder| folder.join(format!("themes/{name}.toml")));
        let spelled = name
            .to_lowercase()
            .replace("colour", "color")
            .replace(['-', '_'], "");
        let built_in = BUILT_IN.iter().find(|theme| theme.0 == spelled);
        if let Some((name, text)) = built_in {
            self.patch(&toml::from_str(text).expect("built-in themes parse"), name)?;
        }
        match file.filter(|file| is_plain && file.exists()) {
            Some(file) => self.patch(
                &toml::from_str(&config::read_text(&file)?).or_input(file.display())?,
                &file.display().to_string(),
            ),
            None if built_in.is_some() => Ok(()),
            None => Err(Error::input(format!("tui.theme: there is no theme `{name}`"))
                .hint("use dark, light or colorblind, or add NAME.toml to forewarn/themes in your config folder")),
        }
    }

    fn patch(&mut self, styles: &BTreeMap<String, String>, source: &str) -> Result<()> {
        for (name, words) in styles {
            let mut slots = self.slots();
            let known = slots
                .iter()
                .map(|slot| slot.0)
                .collect::<Vec<_>>()
                .join(", ");
            let unknown = || {
                Error::input(format!("{source} has no style `{name}`"))
                    .hint(format!("the styles are {known}"))
            };
            let bad = |word| {
                Error::input(format!("{source}, {name}: `{word}` is not a colour"))
                    .hint("write a style as \"bold red on #202020\"")
            };
            *slots
                .iter_mut()
                .find(|slot| slot.0 == name.replace('-', "_"))
                .ok_or_else(unknown)?
                .1 = parse(words).map_err(bad)?;
        }
        Ok(())
    }
}

/// Fails with the word that means nothing.
fn parse(words: &str) -> std::result::Result<Style, &str> {
    let (mut style, mut background) = (Style::new(), false);
    for word in words.split_whitespace() {
        match (
            Modifier::from_name(&word.to_uppercase()),
            word.parse::<Color>(),
        ) {
            _ if word.eq_ignore_ascii_case("on") => background = true,
            (Some(modifier), _) => style = style.add_modifier(modifier),
            (_, Ok(color)) if background => style = style.bg(color),
            (_, Ok(color)) => style = style.fg(color),
            _ => return Err(word),
        }
    }
    Ok(style)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_theme_parses_and_dark_fills_every_slot() {
        let styles =
            BUILT_IN.map(|(_, text)| toml::from_str::<BTreeMap<String, String>>(text).unwrap());
        styles
            .iter()
            .for_each(|styles| Theme::default().patch(styles, "test").unwrap());
        assert_eq!(styles[0].len(), Theme::default().slots().len());
    }
}
