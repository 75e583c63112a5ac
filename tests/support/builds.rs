//! Made-up tables of CI builds.

use jiff::Timestamp;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

/// The Unix time after which the made-up builds start. It is a whole minute.
pub const BUILDS_START: i64 = 1_700_000_040;

/// Returns a CSV table of builds that overlap in time. A build is likely to fail after a failure,
/// and otherwise the more so the more lines it changes.
pub fn builds_csv(count: usize) -> String {
    builds_csv_with_times(count, |time| time.to_string())
}

/// Returns the same table as [`builds_csv`], with its times in another format.
pub fn builds_csv_with_times(count: usize, format_time: impl Fn(Timestamp) -> String) -> String {
    let mut random = SmallRng::seed_from_u64(4);
    let mut table = String::from("build,time,seconds,result,branch,src_churn\n");
    let mut failed = false;
    let mut start = BUILDS_START;
    for build in 0..count {
        let churn: u32 = 1 << random.gen_range(0..9);
        let failures_per_thousand = if failed { 600 } else { churn * 2 };
        failed = random.gen_ratio(failures_per_thousand, 1000);
        start += 60 * random.gen_range(1..60);
        let time = format_time(Timestamp::from_second(start).unwrap());
        let seconds = random.gen_range(600..2400);
        let result = if failed { "failed" } else { "passed" };
        table += &format!("{build},{time},{seconds},{result},main,{churn}\n");
    }
    table
}
