//! Reads the wiring of a Python file: its imports and scopes, and the term of each node.

use bstr::ByteSlice;
use tree_sitter::Node;

use super::declarations::{assign, declare};
use super::expressions::expression_term;
use super::surroundings::is_in_function;
use crate::languages::python::grammar::nodes::name_in_module;
use crate::syntax::tree::{SourceTree, children, fills_field, first_line};
use crate::syntax::wiring::{Form, Import, TermId, UNKNOWN, WILDCARD, WiringBuilder, WiringReader};

pub struct PythonReader;

impl WiringReader for PythonReader {
    fn enter<'t>(&self, builder: &mut WiringBuilder<'t>, node: Node<'t>, parent: Node<'t>) -> bool {
        match node.kind() {
            "import_statement" | "import_from_statement" => {
                read_import_statement(builder, node);
                return false;
            }
            // A type hint is read whole, from its text.
            "type" => return false,
            "class_definition" if parent.kind() == "decorated_definition" => {
                builder.open_class(node, first_line(parent));
                let decorators = &builder.tree.source()[parent.start_byte()..node.start_byte()];
                builder.current_scope().is_plain_value = decorators.contains_str("dataclass");
            }
            "class_definition" => builder.open_class(node, first_line(node)),
            "block" if is_for_type_checkers(builder.tree, parent) => builder.hint_depth += 1,
            "function_definition" | "lambda" => builder.open_block(node),
            _ => {}
        }
        true
    }

    fn leave<'t>(
        &self,
        builder: &mut WiringBuilder<'t>,
        node: Node<'t>,
        parent: Node<'t>,
    ) -> Option<TermId> {
        if node.kind() == "block" && is_for_type_checkers(builder.tree, parent) {
            builder.hint_depth -= 1;
        }
        let term = expression_term(builder, node, parent);
        // A loop's variable is bound here, as its body is read before the loop itself is left.
        if parent.kind() == "for_statement" && fills_field(node, parent, "right") {
            let variable = parent.child_by_field_name("left")?;
            let container = term.unwrap_or(UNKNOWN);
            let element = builder.add_term(node, Form::Element { container });
            assign(builder, variable, element);
        }
        declare(builder, node, parent);
        term
    }
}

/// Whether the statement is `if TYPE_CHECKING:`, whose own block never runs.
fn is_for_type_checkers(tree: &SourceTree, statement: Node) -> bool {
    let condition = tree.field_text(statement, "condition").unwrap_or_default();
    statement.kind() == "if_statement"
        && condition.rsplit('.').next() == Some("TYPE_CHECKING")
        && !condition.starts_with("not ")
}

/// Inside a function an import binds local variables. Elsewhere it holds for the whole file.
fn read_import_statement(builder: &mut WiringBuilder, statement: Node) {
    let module = statement.child_by_field_name("module_name");
    for item in children(statement) {
        if Some(item) == module {
            continue;
        }
        let Import { name, target } = import_of(builder.tree, module, item);
        if is_in_function(builder) {
            let term = builder.add_term(statement, Form::Import { target });
            builder.bind_local(name, term);
        } else {
            builder.add_import(&name, target);
        }
    }
}

/// What one item of an import statement binds. `module` is what follows `from`, if anything does.
fn import_of(tree: &SourceTree, module: Option<Node>, item: Node) -> Import {
    let written = tree.field_text(item, "name").unwrap_or(tree.text(item));
    let alias = tree.field_text(item, "alias");
    let target = match module {
        Some(module) if written == WILDCARD => tree.text(module).into(),
        Some(module) => name_in_module(&tree.text(module), &written),
        None if alias.is_some() => written.to_string(),
        // `import a.b` binds only `a`.
        None => written.split('.').next().unwrap_or_default().into(),
    };
    let name = match alias {
        Some(alias) => alias.into(),
        None if module.is_some() => written.into(),
        None => target.clone(),
    };
    Import { name, target }
}
