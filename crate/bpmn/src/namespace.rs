//! The XML namespaces of BPMN 2.0.

pub use faultline_base::xml::XSI;

/// Processes, collaborations and choreographies.
pub const MODEL: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";
/// BPMN's diagram interchange: planes, shapes, edges and labels.
pub const BPMNDI: &str = "http://www.omg.org/spec/BPMN/20100524/DI";
/// Diagram common: bounds.
pub const DC: &str = "http://www.omg.org/spec/DD/20100524/DC";
/// Diagram interchange: waypoints.
pub const DI: &str = "http://www.omg.org/spec/DD/20100524/DI";

/// The namespaces that no vendor owns, each after its usual prefix.
pub(crate) const STANDARD: &[(&str, &str)] = &[
    ("bpmn", MODEL),
    ("bpmndi", BPMNDI),
    ("dc", DC),
    ("di", DI),
    ("xsi", XSI),
];
