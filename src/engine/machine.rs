//! The size of the machine, for a manager that sets no memory limit.

use std::{sync::OnceLock, thread};

#[derive(Clone, Copy)]
pub struct Machine {
    /// Those of the container, if we run in one. They are 0 if the system does not tell.
    pub bytes: u64,
    pub cores: usize,
}

impl Machine {
    pub fn this() -> Self {
        static THIS: OnceLock<Machine> = OnceLock::new();
        *THIS.get_or_init(|| Self {
            bytes: memory_bytes(),
            cores: thread::available_parallelism().map_or(1, usize::from),
        })
    }

    /// What a search may take when nothing limits it. A quarter leaves room for an opponent and for the system, and
    /// dividing it among the cores leaves room for a game on each.
    pub fn share(self, threads: usize) -> u64 {
        self.bytes / 4 / self.cores as u64 * threads.min(self.cores) as u64
    }
}

#[cfg(not(target_family = "wasm"))]
fn memory_bytes() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    match system.total_memory() {
        // As in a sandbox without /proc, where asking for a container's limit would panic.
        0 => 0,
        bytes => system.cgroup_limits().map_or(bytes, |limits| limits.total_memory),
    }
}

#[cfg(target_family = "wasm")]
fn memory_bytes() -> u64 {
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_cores_share_a_quarter_of_the_memory() {
        let machine = Machine { bytes: 64 << 30, cores: 16 };
        assert_eq!([1, 4, 16, 256].map(|threads| machine.share(threads) >> 30), [1, 4, 16, 16]);
    }
}
