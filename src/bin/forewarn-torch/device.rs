//! Chooses the device on which the work runs, and how many CPU threads it gets.

use tch::{Cuda, Device};

use crate::failure::Result;
use crate::protocol::Failure;

/// Whether a request is big enough to gain from a GPU, or from several threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Workload {
    Small,
    Large,
}

/// The device that the user asked for, and what became of that.
pub struct DeviceChoice {
    /// This is `auto`, `cpu`, `cuda`, `cuda:N` or `mps`.
    wanted: String,
    /// The first request decides for all later ones, since libtorch looks for CUDA only once.
    chosen: Option<Device>,
    available_threads: i32,
}

impl DeviceChoice {
    pub fn new(wanted: String) -> Self {
        Self {
            wanted,
            chosen: None,
            available_threads: tch::get_num_threads(),
        }
    }

    /// Sets the number of threads for a request, and returns its device.
    pub fn prepare_for(&mut self, workload: Workload) -> Result<Device> {
        tch::set_num_threads(match workload {
            Workload::Large => self.available_threads,
            // Threads meet after every operation, so small operations crawl while something else,
            // such as a build, has one of the cores.
            Workload::Small => 1,
        });
        let device = match self.chosen {
            Some(device) => device,
            None => find_device(&self.wanted, workload)?,
        };
        self.chosen = Some(device);
        Ok(device)
    }

    /// Turns to the CPU if `auto` chose a GPU, and gives that one's name.
    pub fn give_up_gpu(&mut self) -> Option<String> {
        let gpu = self.chosen.filter(|device| *device != Device::Cpu)?;
        if self.wanted != "auto" {
            return None;
        }
        self.chosen = Some(Device::Cpu);
        Some(name(gpu))
    }
}

/// Spells the device as `--device` does.
pub fn name(device: Device) -> String {
    match device {
        Device::Cuda(number) => format!("cuda:{number}"),
        other => format!("{other:?}").to_lowercase(),
    }
}

fn find_device(wanted: &str, workload: Workload) -> Result<Device> {
    match wanted {
        "auto" if workload == Workload::Large => {
            let gpu = find_cuda(0).or_else(|_| find_mps());
            Ok(gpu.unwrap_or(Device::Cpu))
        }
        "auto" | "cpu" => Ok(Device::Cpu),
        "mps" => find_mps(),
        cuda => {
            let number = cuda.strip_prefix("cuda:").and_then(|n| n.parse().ok());
            find_cuda(number.unwrap_or(0))
        }
    }
}

fn find_cuda(number: usize) -> Result<Device> {
    let name = name(Device::Cuda(number));
    if !load_cuda_library() {
        let reason = "this PyTorch has no CUDA library that loads";
        return Err(unavailable(&name, reason));
    }
    let count = Cuda::device_count() as usize;
    if count == 0 {
        let reason = "no NVIDIA GPU with a working driver was found";
        return Err(unavailable(&name, reason));
    }
    if number >= count {
        let reason = format!("the GPUs here are numbered 0 to {}", count - 1);
        return Err(unavailable(&name, &reason));
    }
    Ok(Device::Cuda(number))
}

/// Says whether the library loaded. The linker drops it, since the worker names none of its
/// symbols, and without it libtorch sees no GPU.
fn load_cuda_library() -> bool {
    // SAFETY: The library belongs to the libtorch that the worker links, and is never unloaded.
    match unsafe { libloading::Library::new("libtorch_cuda.so") } {
        Ok(library) => {
            std::mem::forget(library);
            true
        }
        Err(_) => false,
    }
}

fn find_mps() -> Result<Device> {
    if tch::utils::has_mps() {
        Ok(Device::Mps)
    } else {
        Err(unavailable("mps", "it needs a Mac with a Metal GPU"))
    }
}

fn unavailable(device: &str, reason: &str) -> Failure {
    let message = format!("{device} is not available: {reason}");
    Failure::environment(message, "use --device cpu")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_large_work_gets_every_thread() {
        tch::set_num_threads(3);
        let mut choice = DeviceChoice::new("cpu".to_owned());
        for (workload, threads) in [
            (Workload::Small, 1),
            (Workload::Large, 3),
            (Workload::Small, 1),
        ] {
            assert!(choice.prepare_for(workload).is_ok());
            assert_eq!(tch::get_num_threads(), threads);
        }
    }
}
