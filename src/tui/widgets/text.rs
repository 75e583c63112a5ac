//! Fits text into a number of terminal columns. All widths are in columns.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::domain::text::{clipped, file_name, printable};
use crate::tui::theme::Theme;

const NARROWEST_WRAP: usize = 8;

/// A bar that fills `share` of `width`, to the nearest half column. It is never empty.
pub fn bar(share: f64, width: usize) -> String {
    let halves = (share.clamp(0.0, 1.0) * (width * 2) as f64).round() as usize;
    let halves = halves.max(1);
    let bar = "━".repeat(halves / 2) + &"╸".repeat(halves % 2);
    fitted(&bar, width)
}

/// Makes text printable, and cuts or pads it to exactly `width`.
pub fn fitted(text: &str, width: usize) -> String {
    let text = clipped(text, width);
    let padding = " ".repeat(width.saturating_sub(text.width()));
    text + &padding
}

/// Fits a path. Where room is short it loses its first folders, and not its file's name.
pub fn fitted_path(path: &str, width: usize) -> String {
    let path = printable(path);
    if path.width() <= width {
        return fitted(&path, width);
    }
    for (slash, _) in path.match_indices('/') {
        let shortened = format!("…{}", &path[slash..]);
        if shortened.width() <= width {
            return fitted(&shortened, width);
        }
    }
    fitted(file_name(&path), width)
}

/// Fits the name of a method or class. Where room is short it loses its parameters, and then the
/// names that enclose it.
pub fn fitted_name(name: &str, width: usize) -> String {
    if name.width() <= width {
        return fitted(name, width);
    }
    let without_parameters = name.split('(').next().unwrap_or(name);
    let mut shortened = without_parameters.to_owned();
    for (dot, _) in without_parameters.match_indices('.') {
        if shortened.width() <= width {
            break;
        }
        shortened = format!("…{}", &without_parameters[dot + 1..]);
    }
    fitted(&shortened, width)
}

/// Breaks prose into lines.
pub fn wrapped(text: &str, width: usize, style: Style) -> Vec<Line<'static>> {
    wrapped_after("", text, width, style)
}

/// Breaks prose into the lines of one item of a list.
pub fn bulleted(text: &str, width: usize, style: Style) -> Vec<Line<'static>> {
    wrapped_after("• ", text, width, style)
}

/// Breaks prose into lines, of which the first starts with `prefix` and the rest are indented.
pub fn wrapped_after(prefix: &str, text: &str, width: usize, style: Style) -> Vec<Line<'static>> {
    let indent = " ".repeat(prefix.width());
    let options = textwrap::Options::new(width.max(NARROWEST_WRAP))
        .initial_indent(prefix)
        .subsequent_indent(&indent);
    textwrap::wrap(&printable(text), options)
        .into_iter()
        .map(|line| Line::styled(line.into_owned(), style))
        .collect()
}

/// One entry of the footer, such as `q quit`, with the gap that follows it.
pub fn key_with_label(key: String, label: &str, theme: &Theme) -> [Span<'static>; 2] {
    [
        Span::styled(key, theme.accent),
        Span::styled(format!(" {label}  "), theme.faint),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_loses_its_first_folders() {
        let path = "src/shop/cart.rs";
        assert_eq!(fitted_path(path, 17), "src/shop/cart.rs ");
        assert_eq!(fitted_path(path, 14), "…/shop/cart.rs");
        assert_eq!(fitted_path(path, 8), "cart.rs ");
    }

    #[test]
    fn a_name_loses_its_parameters_and_then_its_classes() {
        let name = "Shop.Cart.add(Item)";
        assert_eq!(fitted_name(name, 19), name);
        assert_eq!(fitted_name(name, 13), "Shop.Cart.add");
        assert_eq!(fitted_name(name, 9), "…Cart.add");
        assert_eq!(fitted_name(name, 3), "…a…");
    }
}
