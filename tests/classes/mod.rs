//! `order classes`: the graph that source code gives, and the order in which to integrate it.

mod cycles;
mod graph;
mod order;
mod stubs;
