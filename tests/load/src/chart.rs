//! A bar chart in SVG.

use crate::report::round;

const WIDTH: usize = 720;
const LABELS: usize = 170;
const LONGEST_BAR: f64 = 460.0;
const ROW: usize = 32;

/// One bar for each `(name, microseconds)`, from zero, with the first picked out.
pub fn bars(title: &str, bars: &[(&str, f64)]) -> String {
    let most = bars.iter().map(|&(_, value)| value).fold(f64::MIN_POSITIVE, f64::max);
    let rows = bars.iter().enumerate().map(|(index, &(name, value))| {
        let (top, length) = (48 + index * ROW, value / most * LONGEST_BAR);
        let fill = if index == 0 { "#0969da" } else { "#afb8c1" };
        format!(
            r#"  <g transform="translate({LABELS} {top})">
    <text x="-10" y="16" text-anchor="end">{name}</text>
    <rect width="{length:.1}" height="22" fill="{fill}"/>
    <text x="{length:.1}" dx="8" y="16">{} µs</text>
  </g>
"#,
            round(value)
        )
    });
    let (height, rows) = (56 + bars.len() * ROW, String::from_iter(rows));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"
  role="img" font-family="sans-serif" font-size="14" fill="#1f2328">
  <title>{title}</title>
  <rect width="100%" height="100%" fill="#fff"/>
  <text x="16" y="28" font-weight="bold">{title}</text>
{rows}</svg>
"##
    )
}
