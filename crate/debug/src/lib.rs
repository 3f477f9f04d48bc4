//! What helps to understand and mend a fault: the colored state graph, the unfolded process, and
//! quick fixes.
//!
//! It knows BPMN, and no other input format.

pub mod fix;
pub mod lts;
pub mod unfold;
