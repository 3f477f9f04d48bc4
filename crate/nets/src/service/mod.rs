//! Services: whether any partner can work with one, and how every partner has to behave.
//!
//! The theory is that of open nets, as the tools Fiona (Massuthe and Weinberg) and Wendy (Lohmann
//! and Weinberg) implement it. See Schmidt, "Controllability of open workflow nets" (2005), and
//! Massuthe, Reisig and Schmidt, "An operating guideline approach to the SOA" (2005).
//!
//! - A *service* is a net with *channels*, on which messages wait in no order. No channel may hold
//!   more than the *bound*.
//! - An *event* is what the other side does on a channel: it sends, receives or synchronizes.
//! - A *partner* is another service with which the first keeps the bound and reaches the [`Goal`].
//!   A service that has one is *controllable*.
//! - The *inner graph* has the states of the service without its channels. A *situation* is one of
//!   these states, together with the messages that are pending.
//! - A partner sees only its own events. Its *knowledge* is the set of situations that the service
//!   may be in after them.
//! - The *knowledge graph* has a node for each knowledge and an edge for each event. A node is
//!   *false* if no partner may go there. What is left without the false nodes is the *most
//!   permissive partner*.
//! - The *operating guideline* is that graph with an *annotation* on each node, which says what a
//!   partner that waits there must offer. It describes all partners.
//!
//! The modules, in the order in which to read them:
//!
//! | Module | Job |
//! |---|---|
//! | `interface`, `pool` | A Petri net, or one side of a collaboration, as a [`Service`] |
//! | `inner_graph` | The states of the service by itself |
//! | `knowledge` | Knowledges, and how an event changes one |
//! | `synthesis` | The knowledge graph, whole or just enough for one partner |
//! | `diagnosis` | Why a node is false, and why a service has no partner |
//! | `analysis` | [`ServiceAnalysis`], which answers each question by the cheapest search |
//! | `guideline`, `automaton` | The results, with no service behind them |
//! | `matching` | Whether a given partner fits |
//! | `text`, `picture`, `partner_pool` | The results as files, as SVG, and as a BPMN pool |

mod analysis;
mod automaton;
mod cycle;
mod diagnosis;
mod guideline;
mod inner_graph;
mod interface;
mod knowledge;
mod matching;
mod partner_pool;
mod picture;
mod pool;
mod requirements;
mod synthesis;
mod text;

pub use analysis::{Conversation, PartnerKind, ServiceAnalysis, UnsafeStep};
pub use automaton::ServiceAutomaton;
pub use guideline::{FalseNode, Guideline, GuidelineKind, GuidelineNode, GuidelineSize};
pub use interface::{EventId, EventKind, EventLabel, Exchange, Service, ServiceChannel};
pub use matching::{CompositionStep, MatchResult};
pub use partner_pool::PartnerPools;
pub use pool::{ChannelGrouping, PoolSplit, serving_pools};
pub use requirements::{Goal, MAX_BOUND, Requirements};
pub use text::{GuidelineDialect, is_automaton, is_guideline, read_as_net};
