//! For which values a condition is true, by equivalence partitioning.
//!
//! - An *operand* is what conditions test: mostly a variable or a path, else any part that is not
//!   taken apart further, such as `rules.check(order)`. Parts that are spelled alike are one operand.
//! - A *class* is a set of an operand's values that no condition tells apart: a range of numbers, a
//!   named text, any other text, null. One example stands for it, and is given to the evaluator.
//! - A *case* gives each operand a class, and [`Cases`] is a set of those.
//!
//! Conditions are first collected by a [`Classifier`], since each may split the classes of the
//! others. The [`CaseSpace`] that it ends in then has each as the set of its true cases.
//!
//! Operands are taken to be independent. That can add cases that no values bring about, and loses
//! none. So what is true in no case is never true, and [`CaseSpace::is_exact`] tells where the
//! converse holds too.

mod classifier;
mod describe;
mod facts;
mod operand;
mod sets;
mod space;
mod splitter;
mod witness;

pub use classifier::{COUNTERS, Classifier, ConditionId, kind_of};
pub use facts::implied_truth;
pub use operand::{Class, Operand, OperandId, OperandKind};
pub use sets::{Branches, Cases, Run, Sets, TooComplex};
pub use space::{Case, CaseSpace, Constant};
