//! Readers of the values that need more checking than their type gives.

use std::time::Duration;

use regex::Regex;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::domain::time;

/// Accepts a number from 0 to 1. The error is for the user.
pub fn checked_share(share: f64) -> Result<f64, String> {
    if !(0.0..=1.0).contains(&share) {
        return Err(format!(
            "a share lies between 0 and 1, such as 0.2, not {share}"
        ));
    }
    Ok(share)
}

pub(super) fn optional_duration<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<Duration>, D::Error> {
    duration(input).map(Some)
}

pub(super) fn optional_share<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
    let share = checked_share(f64::deserialize(input)?).map_err(D::Error::custom)?;
    Ok(Some(share))
}

pub(super) fn duration<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
    time::parse_duration(&String::deserialize(input)?).map_err(D::Error::custom)
}

/// An empty pattern stands for none, so that one file can take back another's.
pub(super) fn optional_regex<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Option<Regex>, D::Error> {
    let pattern = String::deserialize(input)?;
    if pattern.is_empty() {
        return Ok(None);
    }
    Regex::new(&pattern).map(Some).map_err(D::Error::custom)
}
