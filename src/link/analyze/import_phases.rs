//! Reports each `import defer` and `import source` that the output cannot express.

use super::wrap::WrapKinds;
use crate::base::diagnostics::Diagnostic;
use crate::ir::object::{ImportKind, ImportPhase};
use crate::link::graph::{ImportTarget, LinkGraph};
use crate::options::target::Feature;

pub(crate) fn check_import_phases(graph: &LinkGraph, wraps: &WrapKinds, diagnostics: &mut Vec<Diagnostic>) {
    let options = graph.compile_options;
    for (module, import) in graph.iter_phase_imports() {
        let record = &graph.get_object(module).imports[import.index()];
        let Some(phase) = record.phase else { continue };
        let feature = if phase == ImportPhase::Defer { Feature::ImportDefer } else { Feature::ImportSource };
        let keeps_syntax = record.kind == ImportKind::Dynamic || graph.keeps_imports(module);
        let reason = match graph.get_target(module, import) {
            ImportTarget::Module(target) if graph.is_deferred(module, import) && wraps.is_async(target) => {
                "one of its dependencies contains a top-level await".to_owned()
            }
            ImportTarget::External(_) if keeps_syntax && !options.target.supports(feature) => {
                format!("it is not bundled, and the syntax is not available in {}", options.target.description)
            }
            ImportTarget::External(_) if !keeps_syntax && phase == ImportPhase::Source => {
                format!("it is not bundled, and the output format is \"{}\"", options.format.as_str())
            }
            _ => continue,
        };
        let text = format!("Cannot use \"import {}\" with {:?} because {reason}", phase.as_str(), record.specifier);
        diagnostics.push(graph.create_error(module, record.source, text));
    }
}
