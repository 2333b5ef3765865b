//! The list of items that a chunk is emitted from: ranges of module text, and the generated code between them.

use crate::base::source::TextRange;
use crate::ir::object::PartKind;
use crate::link::graph::LinkModuleId;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, code};

pub(crate) enum ItemContent {
    Text {
        range: TextRange,
        /// The text is inside a lazy wrapper, so its top-level declarations become assignments.
        declares_by_assignment: bool,
    },
    Code(Box<Code>),
    /// The comment with the path of a module. A blank line precedes it unless `is_first`.
    PathComment {
        module: LinkModuleId,
        is_first: bool,
    },
}

pub(crate) struct Item {
    pub content: ItemContent,
    pub module: Option<LinkModuleId>,
    pub indent: u8,
    pub is_outside_strict_scope: bool,
}

#[derive(Default)]
pub(crate) struct ItemList {
    pub items: Vec<Item>,
    indent: u8,
    /// The keyword of the declaration that ends the last item, if the next declaration can be merged into it.
    open_declaration: Option<&'static str>,
    ends_with_optional_semicolon: bool,
    /// The module of the last path comment.
    current_module: Option<LinkModuleId>,
}

impl ItemList {
    pub(super) fn push_code(&mut self, module: Option<LinkModuleId>, code: Code) {
        if !code.is_empty() {
            self.push_content(module, ItemContent::Code(Box::new(code)));
        }
    }

    fn push_content(&mut self, module: Option<LinkModuleId>, content: ItemContent) {
        self.items.push(Item { content, module, indent: self.indent, is_outside_strict_scope: false });
        self.open_declaration = None;
        self.ends_with_optional_semicolon = false;
    }

    /// Extends the last item if `range` directly follows it.
    fn push_text(&mut self, module: LinkModuleId, range: TextRange, declares_by_assignment: bool) {
        if let Some(last) = self.items.last_mut()
            && last.module == Some(module)
            && let ItemContent::Text { range: last_range, declares_by_assignment: last_mode } = &mut last.content
            && last_range.end == range.start
            && *last_mode == declares_by_assignment
        {
            last_range.end = range.end;
            self.open_declaration = None;
        } else {
            self.push_content(Some(module), ItemContent::Text { range, declares_by_assignment });
        }
    }

    fn remove_semicolon(&mut self) {
        match self.items.last_mut().map(|item| &mut item.content) {
            Some(ItemContent::Text { range, .. }) => range.end -= 1,
            Some(ItemContent::Code(code)) => {
                code.text.pop();
            }
            Some(ItemContent::PathComment { .. }) | None => {}
        }
    }

    /// If the last item ends with a mergeable declaration of `keyword`, removes its semicolon and returns `true`.
    fn reopen_declaration(&mut self, keyword: &str) -> bool {
        let is_open = self.open_declaration == Some(keyword);
        if is_open {
            self.remove_semicolon();
        }
        is_open
    }

    /// Indents the following items. The last item ends with `{`.
    pub(super) fn open_block(&mut self) {
        self.indent += 1;
    }

    /// `closing` starts with `}`.
    pub(super) fn close_block(&mut self, module: Option<LinkModuleId>, closing: Code) {
        if self.ends_with_optional_semicolon {
            self.remove_semicolon();
        }
        self.indent -= 1;
        self.push_code(module, closing);
    }

    /// Moves all items of `section` to the end of this list.
    pub(super) fn append_section(&mut self, section: &mut Self, is_outside_strict_scope: bool) {
        let section = std::mem::take(section);
        if !section.items.is_empty() {
            self.open_declaration = None;
            self.ends_with_optional_semicolon = section.ends_with_optional_semicolon;
        }
        self.items.extend(section.items.into_iter().map(|item| Item {
            indent: self.indent + item.indent,
            is_outside_strict_scope,
            ..item
        }));
    }
}

impl RenderContext<'_> {
    /// Adds the path comment of `module`, unless the preceding items belong to the same module.
    pub(super) fn add_path_comment(&self, items: &mut ItemList, module: LinkModuleId) {
        let options = self.graph.compile_options;
        if items.current_module.replace(module) != Some(module)
            && options.bundle
            && !options.minify.whitespace
            && !self.graph.is_runtime(module)
        {
            items.push_content(None, ItemContent::PathComment { module, is_first: false });
        }
    }

    pub(super) fn add_statement(&self, items: &mut ItemList, module: LinkModuleId, statement: Code) {
        if !statement.is_empty() {
            self.add_path_comment(items, module);
            items.push_code(Some(module), statement);
            items.ends_with_optional_semicolon = self.builder.is_compact;
        }
    }

    /// Adds `var declarators;`.
    pub(super) fn add_declaration(&self, items: &mut ItemList, module: LinkModuleId, declarators: &Code) {
        self.begin_declaration(items, module, &code!(self.builder, "${declarators};\n", declarators));
        self.end_declaration(items, "var");
    }

    /// Adds `var` followed by `code`, or merges `code` into the preceding `var` declaration.
    pub(super) fn begin_declaration(&self, items: &mut ItemList, module: LinkModuleId, code: &Code) {
        self.add_path_comment(items, module);
        let prefix = if items.reopen_declaration("var") { "," } else { "var " };
        items.push_code(Some(module), code!(self.builder, "${prefix}${code}", prefix, code));
    }

    /// Records that the last item ends with a declaration of `keyword`.
    pub(super) fn end_declaration(&self, items: &mut ItemList, keyword: &'static str) {
        let minify = self.graph.compile_options.minify;
        items.ends_with_optional_semicolon = minify.whitespace;
        items.open_declaration = (minify.whitespace && minify.syntax).then_some(keyword);
    }

    pub(super) fn add_all_parts(&self, items: &mut ItemList, module: LinkModuleId) {
        self.add_parts(items, module, false, |_| true);
    }

    /// Adds the live parts of `module` whose kind `predicate` accepts.
    pub(super) fn add_parts(
        &self,
        items: &mut ItemList,
        module: LinkModuleId,
        declares_by_assignment: bool,
        predicate: impl Fn(PartKind) -> bool,
    ) {
        let object = self.graph.get_object(module);
        for index in self.liveness.iter_live_parts(module) {
            let part = &object.parts[index];
            if !predicate(part.kind) {
                continue;
            }
            self.add_path_comment(items, module);
            let mut range = object.get_part_range(index);
            let keyword = match part.kind {
                PartKind::Declaration(keyword) if !declares_by_assignment => Some(keyword),
                _ => None,
            };
            if let Some(keyword) = keyword
                && let Some(declarators) = object.text[range.clone()].strip_prefix(keyword)
                && items.reopen_declaration(keyword)
            {
                items.push_code(Some(module), code!(self.builder, ","));
                range.start = range.end - declarators.trim_start_matches(' ').len();
            }
            items.push_text(module, TextRange::new(range.start, range.end), declares_by_assignment);
            if let Some(keyword) = keyword {
                self.end_declaration(items, keyword);
            }
            items.ends_with_optional_semicolon = part.has_optional_semicolon;
        }
    }
}
