//! Joins the sections of a chunk, inside the code that the output format puts around them.

use std::mem::take;

use super::{ChunkLayout, ItemList};
use crate::ir::object::Object;
use crate::link::chunk::split::{ChunkId, ChunkKind};
use crate::link::directives::get_chunk_directives;
use crate::link::rename::usage::StrictScopeAccessors;
use crate::link::render::RenderContext;
use crate::link::render::code::{Code, PropertyKey, StringLiteral, code};
use crate::link::render::formats::ChunkWrapper;

impl RenderContext<'_> {
    /// Moves the items and the entry code out of `layout`.
    pub(in crate::link::render) fn assemble_chunk(&self, chunk: ChunkId, layout: &mut ChunkLayout) -> ItemList {
        let entry_point = match self.chunks[chunk].kind {
            ChunkKind::Entry(module, _) => Some(self.graph.get_object(module)),
            _ => None,
        };
        let wrapper = self.format.build_chunk_wrapper(self, chunk, layout);
        let keeps_use_strict = !layout.body.has_sloppy_code
            && entry_point.is_some_and(|object| object.has_use_strict && !self.format.is_implicitly_strict(object));
        let needs_use_strict = layout.body.has_strict_code
            && !layout.has_strict_scope
            && !self.graph.compile_options.format.keeps_module_syntax();

        let mut items = ItemList::default();
        items.push_code(None, self.build_file_header(entry_point));
        if keeps_use_strict || needs_use_strict && wrapper.is_none() {
            items.push_code(None, self.build_use_strict());
        }
        for directive in get_chunk_directives(self.graph, self.chunks, chunk) {
            items.push_code(None, self.build_directive(directive));
        }
        if let Some(ChunkWrapper { opening, closing }) = wrapper {
            items.push_code(None, opening);
            items.open_block();
            if needs_use_strict && !keeps_use_strict {
                items.push_code(None, self.build_use_strict());
            }
            self.add_sections(&mut items, chunk, layout);
            items.close_block(None, closing);
        } else {
            self.add_sections(&mut items, chunk, layout);
        }
        items.push_code(None, take(&mut layout.entry.annotation));
        items
    }

    fn add_sections(&self, items: &mut ItemList, chunk: ChunkId, layout: &mut ChunkLayout) {
        let builder = self.builder;
        let ChunkLayout { body, entry, symbols, dependencies, has_strict_scope, runtime } = layout;
        let has_strict_scope = *has_strict_scope;
        let mut chunk_imports = Code::default();
        for source in dependencies.iter() {
            self.format.write_chunk_import(self, &mut chunk_imports, *source, symbols.imports.get(source));
        }
        items.push_code(None, chunk_imports);
        items.append_section(runtime, true);
        items.append_section(&mut body.imports, true);
        if has_strict_scope {
            if let Some(accessors) = &symbols.strict_scope_accessors {
                items.push_code(None, code!(builder, "var ${object};\n", object = accessors.object_ref));
            }
            items.append_section(&mut body.commonjs_wrappers, true);
        }

        // A script has no top-level `await`, so its modules run in an async function.
        let is_async = !self.graph.compile_options.format.keeps_module_syntax()
            && self.chunks[chunk]
                .entry_module()
                .is_some_and(|entry| self.wraps.is_async(entry) && !self.wraps.is_wrapped(entry));
        let has_inner_function = has_strict_scope || is_async;
        if has_inner_function {
            let head = builder.build_function_head("", is_async);
            let opening = if entry.ends_with_return {
                code!(builder, "return (${head}", head)
            } else {
                code!(builder, "(${head}", head)
            };
            items.push_code(None, opening);
            items.open_block();
        }
        if has_strict_scope {
            items.push_code(None, self.build_use_strict());
            if let Some(accessors) = &symbols.strict_scope_accessors {
                items.push_code(None, self.build_strict_scope_accessors(accessors));
            }
        }
        items.push_code(None, self.format.build_leading_chunk_exports(self, symbols));
        items.append_section(&mut body.namespaces, false);
        items.push_code(None, take(&mut entry.prologue));
        if !has_strict_scope {
            items.append_section(&mut body.commonjs_wrappers, false);
        }
        items.append_section(&mut body.lazy_wrappers, false);
        items.append_section(&mut body.eager_modules, false);
        if !has_strict_scope {
            items.append_section(&mut body.sloppy_entry, false);
        }
        items.push_code(None, take(&mut entry.epilogue));
        if has_inner_function {
            items.close_block(None, code!(builder, "})();\n"));
        }

        if has_strict_scope {
            items.append_section(&mut body.sloppy_entry, true);
        }
        items.push_code(None, self.format.build_trailing_chunk_exports(self, symbols));
    }

    /// The hashbang of `entry_point` and the banner.
    fn build_file_header(&self, entry_point: Option<&Object>) -> Code {
        let mut code = Code::default();
        let banner = self.graph.options.banner.js.as_str();
        // A file can have only one hashbang.
        if !banner.starts_with("#!")
            && let Some(hashbang) = entry_point.and_then(|object| object.hashbang.as_deref())
        {
            code.text.extend([hashbang, "\n"]);
        }
        if !banner.is_empty() {
            code.text.extend([banner, "\n"]);
        }
        code
    }

    fn build_use_strict(&self) -> Code {
        code!(self.builder, "\"use strict\";\n")
    }

    /// `literal` includes its quotes. They are normalized unless that would change the raw text between them.
    fn build_directive(&self, literal: &str) -> Code {
        let raw_text = &literal[1..literal.len() - 1];
        if raw_text.contains(['"', '\\']) {
            code!(self.builder, "${literal};\n", literal)
        } else {
            code!(self.builder, "${literal};\n", literal = StringLiteral(raw_text))
        }
    }

    fn build_strict_scope_accessors(&self, accessors: &StrictScopeAccessors) -> Code {
        let builder = self.builder;
        let getters = builder.build_multiline_list(accessors.aliases.iter().map(|(symbol_ref, alias)| {
            code!(builder, "get ${key}() { return ${symbol_ref}; }", key = PropertyKey(alias), symbol_ref)
        }));
        code!(builder, "${object} = {${getters}};\n", object = accessors.object_ref, getters)
    }
}
