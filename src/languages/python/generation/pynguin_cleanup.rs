//! Takes out of Pynguin's tests the checks that a harmless refactoring could break.

use std::sync::LazyLock;

use regex::Regex;

/// Matches a variable of a test, which Pynguin names like `int_0`.
static LOCAL_VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[ (][a-z]\w*_\d+\b").expect("the pattern is valid"));

/// The errors that an argument of the wrong type causes by accident.
const MISUSE_ERRORS: [&str; 2] = ["TypeError", "AttributeError"];

/// Drops checks of module constants, and ends a test where it expects a crash on an argument of the
/// wrong type. `module` is the source of the code under test.
pub fn without_brittle_checks(tests: &str, module: &str) -> String {
    let mut parts = tests.split("\ndef test_");
    let imports = parts.next().unwrap_or_default();
    let mut kept = vec![imports.trim_end().to_owned()];
    for test in parts {
        let lines: Vec<&str> = test
            .trim_end()
            .lines()
            .take_while(|line| !expects_accidental_error(line, module))
            .filter(|line| !checks_constant(line))
            .collect();
        let has_body = lines.len() > 1;
        if has_body {
            kept.push(format!("def test_{}", lines.join("\n")));
        }
    }
    kept.join("\n\n\n") + "\n"
}

/// An error is no accident if the module raises it itself.
fn expects_accidental_error(line: &str, module: &str) -> bool {
    MISUSE_ERRORS.iter().any(|error| {
        line.contains(&format!("raises({error})")) && !module.contains(&format!("raise {error}"))
    })
}

fn checks_constant(line: &str) -> bool {
    line.trim_start().starts_with("assert ") && !LOCAL_VARIABLE.is_match(line)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    const WRITTEN: &str = indoc! {"
        import shop
        def test_0():
            var_0 = shop.total(1)
            assert var_0 == 2
            assert shop.SHA_1 == 1
            with pytest.raises(TypeError):
                shop.total(None)
        def test_1():
            with pytest.raises(TypeError):
                shop.total(b'')
    "};

    #[test]
    fn constants_and_misuse_are_not_checked() {
        let expected = indoc! {"
            import shop


            def test_0():
                var_0 = shop.total(1)
                assert var_0 == 2
        "};
        assert_eq!(without_brittle_checks(WRITTEN, ""), expected);
    }

    #[test]
    fn an_error_that_the_module_raises_itself_is_still_expected() {
        let cleaned = without_brittle_checks(WRITTEN, "raise TypeError('not a number')");
        assert_eq!(cleaned.matches("raises").count(), 2);
    }
}
