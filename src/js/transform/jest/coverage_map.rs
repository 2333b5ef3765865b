//! The locations of a file's counters in Istanbul's coverage format, and the code that registers them.

use serde_json::{Value, json};
use swc_core::common::{DUMMY_SP, Span};
use swc_core::ecma::ast::{Expr, UpdateExpr, UpdateOp};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::line_index::LineIndex;
use crate::ir::object::{Object, Part, PartKind, SideEffects};
use crate::js::{ast, span_to_range};

/// Identifies version 4 of the format. Jest searches the code of a file that no test loads for this value.
const COVERAGE_SCHEMA: &str = "1a1c01bbd47fc00a2c39e90264f33305004495a9";
const ACCESSOR_PREFIX: &str = "cov_";

/// Whether `expr`, in a bound tree, is a counter that [`CoverageMap`] created.
pub(super) fn is_counter(expr: &Expr) -> bool {
    let Expr::Update(UpdateExpr { span: DUMMY_SP, arg, .. }) = expr else { return false };
    let mut object = &**arg;
    while let Expr::Member(member) = object {
        object = &member.obj;
    }
    let callee = object.as_call().and_then(|call| ast::get_global_name(call.callee.as_expr()?));
    callee.is_some_and(|name| name.starts_with(ACCESSOR_PREFIX))
}

pub(crate) struct CoverageMap {
    path: String,
    /// The name of the function that returns the counters.
    accessor_name: String,
    line_index: LineIndex,
    statements: Vec<Value>,
    functions: Vec<Value>,
    branches: Vec<Branch>,
}

struct Branch {
    kind: &'static str,
    location: Value,
    arms: Vec<Value>,
}

#[derive(Clone, Copy)]
pub(super) struct BranchId(usize);

impl CoverageMap {
    pub(super) fn new(path: &str, text: &str) -> Self {
        Self {
            path: path.to_owned(),
            accessor_name: format!("{ACCESSOR_PREFIX}{:x}", xxh3_64(text.as_bytes()) as u32),
            line_index: LineIndex::from_script(text),
            statements: Vec::new(),
            functions: Vec::new(),
            branches: Vec::new(),
        }
    }

    /// Returns the expression that counts an execution of the statement at `span`.
    pub(super) fn add_statement(&mut self, span: Span) -> Expr {
        self.statements.push(self.create_location(span));
        self.create_counter("s", &[self.statements.len() - 1])
    }

    /// Returns the expression that counts a call. `declaration` is the span of the name, or of the first character.
    pub(super) fn add_function(&mut self, name: Option<&str>, declaration: Span, body: Span) -> Expr {
        let index = self.functions.len();
        let name = name.map_or_else(|| format!("(anonymous_{index})"), str::to_owned);
        let (declaration, body) = (self.create_location(declaration), self.create_location(body));
        self.functions.push(json!({ "name": name, "decl": declaration, "loc": body, "line": body["start"]["line"] }));
        self.create_counter("f", &[index])
    }

    pub(super) fn add_branch(&mut self, kind: &'static str, span: Span) -> BranchId {
        self.branches.push(Branch { kind, location: self.create_location(span), arms: Vec::new() });
        BranchId(self.branches.len() - 1)
    }

    /// Returns the expression that counts an execution of the arm. An implicit `else` has no `span`.
    pub(super) fn add_branch_arm(&mut self, BranchId(index): BranchId, span: Option<Span>) -> Expr {
        let location = span.map_or_else(|| json!({ "start": {}, "end": {} }), |span| self.create_location(span));
        self.branches[index].arms.push(location);
        self.create_counter("b", &[index, self.branches[index].arms.len() - 1])
    }

    fn create_location(&self, span: Span) -> Value {
        let create_position = |offset| {
            let (line, column) = self.line_index.get_position(offset);
            json!({ "line": line + 1, "column": column })
        };
        let range = span_to_range(span);
        json!({ "start": create_position(range.start), "end": create_position(range.end) })
    }

    /// `cov_1a2b().b[0][1]++`
    fn create_counter(&self, table: &str, indices: &[usize]) -> Expr {
        let counters = ast::call_node(ast::identifier(self.accessor_name.as_str(), DUMMY_SP).into(), [], DUMMY_SP);
        let mut counter = ast::member_node(counters.into(), table, DUMMY_SP);
        for &index in indices {
            counter = ast::computed_member_node(counter.into(), ast::integer_literal(index), DUMMY_SP);
        }
        UpdateExpr { span: DUMMY_SP, op: UpdateOp::PlusPlus, prefix: false, arg: counter.into() }.into()
    }

    /// Returns the properties of the file's coverage object, with all counters at zero.
    fn serialize_properties(self) -> String {
        let mut data = json!({
            "path": self.path, "statementMap": {}, "fnMap": {}, "branchMap": {}, "s": {}, "f": {}, "b": {},
        });
        let mut add_entry = |map: &str, counters: &str, index: usize, entry: Value, count: Value| {
            data[map][index.to_string()] = entry;
            data[counters][index.to_string()] = count;
        };
        for (index, statement) in self.statements.into_iter().enumerate() {
            add_entry("statementMap", "s", index, statement, 0.into());
        }
        for (index, function) in self.functions.into_iter().enumerate() {
            add_entry("fnMap", "f", index, function, 0.into());
        }
        for (index, Branch { kind, location, arms }) in self.branches.into_iter().enumerate() {
            if !arms.is_empty() {
                let entry =
                    json!({ "loc": location, "type": kind, "locations": arms, "line": location["start"]["line"] });
                add_entry("branchMap", "b", index, entry, vec![0; arms.len()].into());
            }
        }
        let text = data.to_string();
        text[1..text.len() - 1].to_owned()
    }

    /// Appends the accessor function to `object` as text, since Jest reads its four variables by name.
    pub fn append_accessor(self, object: &mut Object) {
        let (name, path) = (self.accessor_name.clone(), Value::from(self.path.as_str()));
        let properties = self.serialize_properties();
        let hash = xxh3_64(properties.as_bytes());
        object.text += &format!(
            r#"function {name}() {{
  var path = {path}, hash = "{hash:x}", gcv = "__coverage__";
  var coverageData = {{ {properties}, _coverageSchema: "{COVERAGE_SCHEMA}", hash: "{hash:x}" }};
  var global = {name}.constructor("return this")(), files = global[gcv] || (global[gcv] = {{}});
  var counters = files[path] && files[path].hash === hash ? files[path] : files[path] = coverageData;
  {name} = function () {{ return counters; }};
  return counters;
}}
{name}();
"#
        );
        object.parts.push(Part {
            text_end: object.text.len() as u32,
            relocations_end: object.relocations.len() as u32,
            kind: PartKind::Statement,
            side_effects: SideEffects::WritesState,
            has_optional_semicolon: false,
        });
    }
}
