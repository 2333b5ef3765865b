//! The code for the `globalName` option, which the `iife` and `umd` formats share.

use crate::link::render::code::{Code, CodeBuilder, Member, code, write_code};
use crate::options::target::Feature;

/// Whether the first segment of `global_name` can be declared with `var`.
pub(super) fn starts_with_variable(builder: CodeBuilder, global_name: &[String]) -> bool {
    global_name.first().is_some_and(|first| builder.is_variable_name(first))
}

/// `var first;` for the first segment of `global_name`, or nothing if that cannot be a variable.
pub(super) fn build_global_declaration(builder: CodeBuilder, global_name: &[String]) -> Code {
    if !starts_with_variable(builder, global_name) {
        return Code::default();
    }
    code!(builder, "var ${name};\n", name = builder.build_member_chain(&global_name[..1]))
}

/// The code that creates the objects along `global_name`, up to and including the `=` of the assignment to it.
/// With a `root` object, the first segment is a property of `root` and not a variable.
pub(super) fn build_global_assignment(builder: CodeBuilder, global_name: &[String], root: Option<&str>) -> Code {
    let (root, segments) = match global_name {
        [first, rest @ ..] if first == "this" || first == "import.meta" => (root.or(Some(first)), rest),
        [first, ..] if !builder.is_variable_name(first) => (root.or(Some("this")), global_name),
        _ => (root, global_name),
    };
    let path: Vec<String> = root.map(str::to_owned).into_iter().chain(segments.iter().cloned()).collect();
    // The length of the shortest prefix of `path` that may have to be created. The root always exists.
    let first_len = path.len().min(if root.is_some() { 2 } else { 1 });
    let mut code = Code::default();
    let mut target;
    if builder.supports(Feature::LogicalAssignment) {
        target = builder.build_member_chain(&path[..first_len]);
        for segment in &path[first_len..] {
            target = code!(builder, "(${target} ||= {})${member}", target, member = Member(segment));
        }
    } else {
        for len in first_len..path.len() {
            let object = builder.build_member_chain(&path[..len]);
            write_code!(builder, &mut code, "${object} = ${object} || {};\n", object);
        }
        target = builder.build_member_chain(&path);
    }
    write_code!(builder, &mut code, "${target} = ", target);
    code
}
