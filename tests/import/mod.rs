//! Reading the reports of other tools.

mod coverage;
mod damage;
mod junit;
mod kinds;
