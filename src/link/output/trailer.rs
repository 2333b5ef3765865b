//! The end of a JavaScript or CSS file: legal comments, the footer and the `sourceMappingURL` comment.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::contents::FileContents;
use super::metafile::OutputMetadata;
use super::{CodeInfo, FinalOutput, Language, paths};
use crate::base::escape::Escaper;
use crate::link::OutputFile;
use crate::options::{LegalComments, LinkOptions, SourceMapMode};

struct TrailerWriter<'a> {
    code: &'a mut FileContents,
    path: &'a Path,
    options: &'a LinkOptions,
    companion_files: Vec<FinalOutput>,
}

/// Completes `code`, the contents of the file at `path`. Returns its `.LEGAL.txt` and `.map` files, if any.
pub(super) fn append_trailer(
    code: &mut FileContents,
    code_info: CodeInfo,
    path: &Path,
    options: &LinkOptions,
) -> Vec<FinalOutput> {
    if code.iter_unescaped_bytes().next_back().is_some_and(|last_byte| last_byte != b'\n') {
        code.extend_from_slice(b"\n");
    }
    let mut writer = TrailerWriter { code, path, options, companion_files: Vec::new() };
    if !code_info.legal_comments.is_empty() {
        writer.write_legal_comments(code_info.legal_comments);
    }
    let footer = code_info.language.get_footer(options);
    if !footer.is_empty() {
        writer.write_line(footer);
    }
    if let Some(source_map) = code_info.source_map {
        writer.write_source_map(source_map, code_info.language);
    }
    writer.companion_files
}

impl TrailerWriter<'_> {
    fn write_line(&mut self, line: &str) {
        self.code.extend_from_slice(line.as_bytes());
        self.code.extend_from_slice(b"\n");
    }

    fn write_legal_comments(&mut self, text: String) {
        let mode = self.options.compile.legal_comments;
        match mode {
            LegalComments::None | LegalComments::Inline => {}
            LegalComments::Eof => {
                self.code.extend_from_slice(Escaper::from(&*self.options.compile).escape_comment(&text).as_bytes());
            }
            LegalComments::Linked | LegalComments::External => {
                let path = self.get_companion_path(".LEGAL.txt");
                if mode == LegalComments::Linked {
                    let url = paths::get_comment_url(self.path, &path, self.options);
                    self.write_line(&format!("/*! For license information please see {url} */"));
                }
                self.add_companion_file(path, text.into_bytes().into());
            }
        }
    }

    fn write_source_map(&mut self, source_map: FileContents, language: Language) {
        let mode = self.options.compile.source_map;
        let path = self.get_companion_path(".map");
        let url = match mode {
            SourceMapMode::Inline | SourceMapMode::Both => {
                Some(format!("data:application/json;base64,{}", BASE64.encode(source_map.to_vec())))
            }
            SourceMapMode::Linked => Some(paths::get_comment_url(self.path, &path, self.options)),
            SourceMapMode::External | SourceMapMode::None => None,
        };
        if let Some(url) = url {
            self.write_line(&match language {
                Language::JavaScript => format!("//# sourceMappingURL={url}"),
                Language::Css => format!("/*# sourceMappingURL={url} */"),
            });
        }
        if mode != SourceMapMode::Inline {
            self.add_companion_file(path, source_map);
        }
    }

    fn get_companion_path(&self, suffix: &str) -> PathBuf {
        PathBuf::from(format!("{}{suffix}", self.path.display()))
    }

    fn add_companion_file(&mut self, path: PathBuf, contents: FileContents) {
        let file = OutputFile { path, contents, is_executable: false };
        self.companion_files.push(FinalOutput { file, metadata: OutputMetadata::default() });
    }
}
