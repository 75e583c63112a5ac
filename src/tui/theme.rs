//! Styles by purpose. Every theme is a patch on `dark`, and the user's colours are a patch on that.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ratatui::style::{Color, Modifier, Style};

use crate::config;
use crate::domain::{Context, Error, Result, RiskLevel};

/// The theme that is used unless another is chosen. It alone sets every style.
const BASE_THEME: &str = "dark";

const BUILT_IN_THEMES: [BuiltInTheme; 3] = [
    BuiltInTheme {
        name: BASE_THEME,
        toml: include_str!("../../themes/dark.toml"),
    },
    BuiltInTheme {
        name: "light",
        toml: include_str!("../../themes/light.toml"),
    },
    BuiltInTheme {
        name: "colorblind",
        toml: include_str!("../../themes/colorblind.toml"),
    },
];

struct BuiltInTheme {
    name: &'static str,
    toml: &'static str,
}

/// Styles by name, each in words such as `bold red on #202020`.
type StyleTable = BTreeMap<String, String>;

/// Declares [`Theme`] with these fields, whose names are also the keys of a theme's file.
macro_rules! declare_theme {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The style for each purpose.
        #[derive(Default)]
        pub struct Theme {
            $($(#[$doc])* pub $name: Style,)*
        }

        impl Theme {
            const STYLE_NAMES: &[&str] = &[$(stringify!($name)),*];

            fn style_named(&mut self, name: &str) -> Option<&mut Style> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

declare_theme! {
    /// Text of secondary importance.
    faint,
    border,
    title,
    /// Keys, notices and whatever else should catch the eye without alarming.
    accent,
    selection,
    error,
    /// High risk, and bad news in general.
    high,
    medium,
    /// Low risk, and good news in general.
    low,
    /// A commit's id.
    id,
    unpushed,
    /// The sign and the count of added lines.
    added,
    /// The sign and the count of deleted lines.
    deleted,
    /// The whole row of an added line.
    added_line,
    /// The whole row of a deleted line.
    deleted_line,
    /// A line that ran, or a test that passed.
    covered,
    /// A line that did not run, or a test that failed.
    uncovered,
    keyword,
    string,
    comment,
    constant,
    function,
    type_name,
}

impl Theme {
    pub fn load(config: &config::Tui) -> Result<Self> {
        let mut theme = Self::default();
        theme.apply_theme(BASE_THEME)?;
        theme.apply_theme(config.theme.as_deref().unwrap_or(BASE_THEME))?;
        theme.apply_styles(&config.colors, "tui.colors")?;
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            theme.remove_colours();
        }
        Ok(theme)
    }

    pub fn for_risk(&self, level: RiskLevel) -> Style {
        match level {
            RiskLevel::High => self.high,
            RiskLevel::Medium => self.medium,
            RiskLevel::Low => self.low,
        }
    }

    /// Applies the built-in theme of this name, and over it the user's own file of this name.
    fn apply_theme(&mut self, name: &str) -> Result<()> {
        let built_in = built_in_theme(name);
        let user_file = user_theme_file(name);
        if built_in.is_none() && user_file.is_none() {
            let hint = "use dark, light or colorblind, \
                        or add NAME.toml to forewarn/themes in your config folder";
            return Err(Error::input(format!("tui.theme: there is no theme `{name}`")).hint(hint));
        }
        if let Some(theme) = built_in {
            let styles = toml::from_str(theme.toml).expect("built-in themes parse");
            self.apply_styles(&styles, theme.name)?;
        }
        if let Some(file) = user_file {
            let styles = toml::from_str(&config::read_text(&file)?).or_input(file.display())?;
            self.apply_styles(&styles, &file.display().to_string())?;
        }
        Ok(())
    }

    /// `origin` tells the user where a mistake is.
    fn apply_styles(&mut self, styles: &StyleTable, origin: &str) -> Result<()> {
        for (name, words) in styles {
            let style = parse_style(words).map_err(|word| {
                Error::input(format!("{origin}, {name}: `{word}` is not a colour"))
                    .hint("write a style as \"bold red on #202020\"")
            })?;
            let Some(field) = self.style_named(&name.replace('-', "_")) else {
                return Err(Error::input(format!("{origin} has no style `{name}`"))
                    .hint(format!("the styles are {}", Self::STYLE_NAMES.join(", "))));
            };
            *field = style;
        }
        Ok(())
    }

    fn remove_colours(&mut self) {
        for name in Self::STYLE_NAMES {
            if let Some(style) = self.style_named(name) {
                style.fg = None;
                style.bg = None;
            }
        }
        self.selection = Style::new().reversed();
    }
}

/// Finds a theme under any likely spelling, such as `Colour-blind`.
fn built_in_theme(name: &str) -> Option<&'static BuiltInTheme> {
    let name = name
        .to_lowercase()
        .replace("colour", "color")
        .replace(['-', '_'], "");
    BUILT_IN_THEMES.iter().find(|theme| theme.name == name)
}

/// Only a plain name is looked up, so that it cannot lead out of the folder of themes.
fn user_theme_file(name: &str) -> Option<PathBuf> {
    let is_plain = |character: char| character.is_alphanumeric() || "-_".contains(character);
    if !name.chars().all(is_plain) {
        return None;
    }
    let file = config::user_folder()?.join(format!("themes/{name}.toml"));
    if file.exists() { Some(file) } else { None }
}

/// Reads words such as `bold red on #202020`. The error is the first word that means nothing.
fn parse_style(words: &str) -> std::result::Result<Style, &str> {
    let mut style = Style::new();
    let mut is_background = false;
    for word in words.split_whitespace() {
        if word.eq_ignore_ascii_case("on") {
            is_background = true;
        } else if let Some(modifier) = Modifier::from_name(&word.to_uppercase()) {
            style = style.add_modifier(modifier);
        } else {
            match word.parse::<Color>() {
                Ok(colour) if is_background => style = style.bg(colour),
                Ok(colour) => style = style.fg(colour),
                Err(_) => return Err(word),
            }
        }
    }
    Ok(style)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn styles_of(theme: &BuiltInTheme) -> StyleTable {
        toml::from_str(theme.toml).unwrap()
    }

    #[test]
    fn each_built_in_theme_is_valid() {
        for theme in &BUILT_IN_THEMES {
            let outcome = Theme::default().apply_styles(&styles_of(theme), theme.name);
            assert!(outcome.is_ok(), "{outcome:?}");
        }
    }

    #[test]
    fn the_base_theme_sets_every_style() {
        let styles = styles_of(built_in_theme(BASE_THEME).unwrap());
        assert_eq!(styles.len(), Theme::STYLE_NAMES.len());
    }
}
