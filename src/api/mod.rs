//! The entry points: [`Build`], [`transform`] and [`Context`]. This layer does not depend on Node.

mod analyze;
mod build;
mod context;
mod declarations;
mod format;
mod hot;
mod log;
mod panic;
mod transform;
mod watch;
mod write;

pub(crate) use self::analyze::{analyze_metafile, format_size};
pub(crate) use self::build::{Build, BuildInputs, BuildResult};
pub(crate) use self::context::{BuildListener, BuildTrigger, Context};
pub(crate) use self::format::{FormatOptions, format_diagnostic};
pub(crate) use self::log::Log;
pub(crate) use self::transform::{TransformResult, transform};
pub(crate) use self::write::write_file;
use crate::js::{parse_defines, parse_global_name};
use crate::options::validate::ExpressionParsers;

const EXPRESSION_PARSERS: ExpressionParsers = ExpressionParsers { parse_defines, parse_global_name };

/// For a smaller graph, a traversal costs less than handing it to another thread.
const MIN_PARALLEL_MODULE_COUNT: usize = 64;
