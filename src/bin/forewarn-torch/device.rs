//! Where the work runs.

use tch::{Cuda, Device};

use crate::Result;
use crate::protocol::Failure;

const USE_THE_CPU: &str = "use --device cpu";

pub struct Choice {
    wanted: String,
    /// The first request settles it, since libtorch looks for CUDA only once.
    settled: Option<Device>,
    all_threads: i32,
}

impl Choice {
    pub fn new(wanted: String) -> Self {
        Self {
            wanted,
            settled: None,
            all_threads: tch::get_num_threads(),
        }
    }

    pub fn pick(&mut self, is_large: bool) -> Result<Device> {
        // Threads meet after every operation, so small ones crawl when a build has one of the cores.
        tch::set_num_threads(if is_large { self.all_threads } else { 1 });
        let device = match (self.settled, &*self.wanted) {
            (Some(device), _) => device,
            (_, "auto") if is_large => cuda(0).or_else(|_| mps()).unwrap_or(Device::Cpu),
            (_, "auto" | "cpu") => Device::Cpu,
            (_, "mps") => mps()?,
            (_, name) => cuda(
                name.strip_prefix("cuda:")
                    .and_then(|number| number.parse().ok())
                    .unwrap_or(0),
            )?,
        };
        Ok(*self.settled.insert(device))
    }
}

pub fn name(device: Device) -> String {
    match device {
        Device::Cuda(number) => format!("cuda:{number}"),
        other => format!("{other:?}").to_lowercase(),
    }
}

fn cuda(number: usize) -> Result<Device> {
    let absent = |why: String| {
        Failure::environment(
            format!("cuda:{number} is not available: {why}"),
            USE_THE_CPU,
        )
    };
    // The linker drops this library, since we name none of its symbols, and libtorch then sees no GPU.
    // SAFETY: it belongs to the libtorch that we are linked to, and is never unloaded.
    let library = unsafe { libloading::Library::new("libtorch_cuda.so") };
    std::mem::forget(
        library.map_err(|_| absent("this PyTorch has no CUDA library that loads".into()))?,
    );
    match Cuda::device_count() as usize {
        0 => Err(absent(
            "no NVIDIA GPU with a working driver was found".into(),
        )),
        count if number >= count => Err(absent(format!(
            "the GPUs here are numbered 0 to {}",
            count - 1
        ))),
        _ => Ok(Device::Cuda(number)),
    }
}

fn mps() -> Result<Device> {
    let absent = || {
        Failure::environment(
            "mps is not available: it needs a Mac with a Metal GPU".into(),
            USE_THE_CPU,
        )
    };
    tch::utils::has_mps()
        .then_some(Device::Mps)
        .ok_or_else(absent)
}

/// `exception` is libtorch's message, with its stack trace.
pub fn explain(exception: &str) -> Failure {
    if ["out of memory", "can't allocate memory", "ALLOC_FAILED"]
        .iter()
        .any(|sign| exception.contains(sign))
    {
        let hint = "free some memory, or use another --device or a smaller input";
        return Failure::environment("the device ran out of memory".into(), hint);
    }
    let cause = exception
        .split_once("Torch(\"")
        .map_or(exception, |(_, cause)| cause);
    let cause = cause.split("\\n").next().unwrap_or(cause);
    Failure::environment(
        format!("libtorch failed: {cause}"),
        "`forewarn doctor` shows the set-up",
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_large_work_gets_every_thread() {
        tch::set_num_threads(3);
        let mut choice = super::Choice::new("cpu".into());
        let threads = [false, true, false]
            .map(|is_large| choice.pick(is_large).ok().map(|_| tch::get_num_threads()));
        assert_eq!(threads, [Some(1), Some(3), Some(1)]);
    }

    #[test]
    fn a_lack_of_memory_is_named() {
        let refused = tch::Tensor::f_empty([1 << 55], tch::kind::FLOAT_CPU).unwrap_err();
        assert_eq!(
            super::explain(&format!("{refused:?}")).message,
            "the device ran out of memory"
        );
    }
}
