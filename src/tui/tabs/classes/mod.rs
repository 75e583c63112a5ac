//! The Classes tab, which shows the order to integrate classes in, and what each step needs.

mod rows;
mod tab;

pub use tab::ClassesTab;
