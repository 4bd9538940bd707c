//! A program with all the processes that it starts. None outlives this value, or our own process.

use std::{
    fs, io,
    process::{Command, ExitStatus},
};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

#[cfg(unix)]
pub struct ProcessTree {
    root: std::process::Child,
    /// It leads the process group, and kills it when its stdin closes, as that does however we die.
    watchdog: std::process::Child,
}

#[cfg(unix)]
impl ProcessTree {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        use std::{os::unix::process::CommandExt, process::Stdio};
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]).process_group(0);
        let mut watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        match command.process_group(watchdog.id() as i32).spawn() {
            Ok(root) => Ok(Self { root, watchdog }),
            Err(error) => watchdog.wait().and(Err(error)),
        }
    }
}

/// A job object, which Windows ends when its last handle closes.
#[cfg(windows)]
pub struct ProcessTree {
    root: Box<dyn process_wrap::std::ChildWrapper>,
}

#[cfg(windows)]
impl ProcessTree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        use process_wrap::std::{CommandWrap, JobObject, KillOnDrop};
        Ok(Self { root: CommandWrap::from(command).wrap(JobObject).wrap(KillOnDrop).spawn()? })
    }
}

impl ProcessTree {
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.root.try_wait().ok().flatten()
    }

    /// The resident memory of the program and its descendants, or 0 where the system does not tell.
    pub fn resident_bytes(&self) -> u64 {
        // Otherwise it holds a file open for every process of the machine.
        sysinfo::set_open_files_limit(0);
        let mut system = System::new();
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, memory);
        let (mut others, mut parents) =
            (Vec::from_iter(system.processes().values()), vec![Pid::from_u32(self.root.id())]);
        let mut bytes = 0;
        while let Some(parent) = parents.pop() {
            bytes += private_bytes(parent).or(system.process(parent).map(sysinfo::Process::memory)).unwrap_or(0);
            parents.extend(others.extract_if(.., |other| other.parent() == Some(parent)).map(sysinfo::Process::pid));
        }
        bytes
    }
}

/// What Gomocup's judge counts: the pages that no other process shares. Only Linux tells.
fn private_bytes(process: Pid) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).ok()?;
    let kilobytes = |line: &str| line.split_whitespace().nth(1)?.parse::<u64>().ok();
    text.lines().filter(|line| line.starts_with("Private_")).map(|line| Some(kilobytes(line)? << 10)).sum()
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL).ok();
            self.watchdog.wait().ok();
        }
        self.root.kill().ok();
        self.root.wait().ok();
    }
}

/// Whether the status says that a program, or one that it needs, could not be loaded at all.
pub fn could_not_load(status: ExitStatus) -> bool {
    // The codes of shells and the Unix loader, then Windows' STATUS_DLL_NOT_FOUND and STATUS_INVALID_IMAGE_FORMAT.
    matches!(status.code().map(i32::cast_unsigned), Some(126 | 127 | 0xc000_0135 | 0xc000_007b))
}
