//! Parsers for the flags whose values need more checking than their type gives. Their errors are
//! for the user.

use std::time::Duration;

use crate::config::{self, Device};
use crate::domain::time;
use crate::ops::order::Shard;

pub fn device(text: &str) -> Result<Device, &'static str> {
    Device::try_from(text.to_owned())
}

pub fn share(text: &str) -> Result<f64, String> {
    let share = text
        .parse()
        .map_err(|_| "a share is a number such as 0.2")?;
    config::checked_share(share)
}

pub fn percentage(text: &str) -> Result<f64, &'static str> {
    match text.trim().trim_end_matches('%').parse() {
        Ok(percentage) if (0.0..=100.0).contains(&percentage) => Ok(percentage),
        _ => Err("a percentage lies between 0 and 100"),
    }
}

pub fn priority_weight(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(weight) if (0.0..=1e6).contains(&weight) => Ok(weight),
        _ => Err("a weight is a number from 0 to 1000000"),
    }
}

pub fn commits_per_day(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(rate) if (0.01..=5000.0).contains(&rate) => Ok(rate),
        _ => Err("commits a day are a number from 0.01 to 5000"),
    }
}

/// A bare number is refused. Other flags take one for seconds, and here users would mean minutes.
pub fn build_duration(text: &str) -> Result<Duration, String> {
    if text.trim().parse::<f64>().is_ok() {
        return Err(format!("give the unit, as in {text}m"));
    }
    time::parse_duration(text)
}

/// Users count shards from one, and [`Shard`] counts them from zero.
pub fn shard(text: &str) -> Result<Shard, &'static str> {
    const PROBLEM: &str = "a shard is I/N, with I from 1 to N";
    let (number, count) = text.split_once('/').ok_or(PROBLEM)?;
    let number: usize = number.trim().parse().map_err(|_| PROBLEM)?;
    let count: usize = count.trim().parse().map_err(|_| PROBLEM)?;
    if !(1..=count).contains(&number) {
        return Err(PROBLEM);
    }
    Ok(Shard {
        index: number - 1,
        count,
    })
}
