//! Order statistics.

use std::time::Duration;

/// The least value that `share` of the values are at or below. NaN if there are none.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let rank = (values.len() as f64 * share).ceil() as usize;
    values.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantile(values, 0.5)
}

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub fn micros(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_the_nearest_rank() {
        let values = || (1..=200).rev().map(f64::from);
        assert_eq!(quantile(values(), 0.99), 198.0);
        assert_eq!(quantile(values(), 1.0), 200.0);
        assert_eq!(median([9.0, 1.0, 5.0]), 5.0);
    }
}
