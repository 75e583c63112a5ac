//! `order tests`, and running tests in that order.

mod history;
mod manual_plans;
mod running;
