//! `order tests`, and running tests in that order.

mod declared;
mod dependent;
mod history;
mod manual_plans;
mod running;
