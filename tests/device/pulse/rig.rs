//! A process that can reach no sound system but its own, and the processes that it starts.

use std::env;
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use belfry_tests::rig::ms;

const HOME: &str = "BELFRY_DEVICE_TEST_HOME";
const HANG: Duration = Duration::from_secs(60);

/// ALSA as on a machine without a card, where asking for the default makes it complain.
const NO_CARD: &str =
    "pcm.default { type hw card Missing }\npcm.null { type null hint.description Discard }\n";

/// The test's own directory.
pub fn home() -> PathBuf {
    env::var_os(HOME).expect("only an isolated test has a home").into()
}

/// Runs the calling test again in a child process, since the environment decides which server is found.
/// The child must pass, finish, and write nothing to stderr.
pub fn isolated(test: impl FnOnce()) {
    assert_eq!(isolated_for(Duration::ZERO, test), "");
}

/// As [`isolated`], for a test that is meant to last `length`. Returns what it wrote to stderr.
pub fn isolated_for(length: Duration, test: impl FnOnce()) -> String {
    if env::var_os(HOME).is_some() {
        test();
        return String::new();
    }
    let _turn = crate::take_turn();
    let directory = tempfile::tempdir().unwrap();
    let file = |name| directory.path().join(name);
    fs::write(file("alsa.conf"), NO_CARD).unwrap();
    let mut child = Command::new(env::current_exe().unwrap())
        .args([thread::current().name().unwrap(), "--exact", "--include-ignored", "--nocapture"])
        .envs([HOME, "HOME", "XDG_RUNTIME_DIR"].map(|name| (name, directory.path())))
        .envs(["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"].map(|name| (name, "disabled:")))
        .env("PULSE_SERVER", format!("unix:{}", file("native").display()))
        .env("JACK_DEFAULT_SERVER", format!("belfry{}", directory.path().file_name().unwrap().display()))
        .env_remove("XDG_CONFIG_HOME")
        .env("ALSA_CONFIG_PATH", file("alsa.conf"))
        .stdout(File::create(file("stdout")).unwrap())
        .stderr(File::create(file("stderr")).unwrap())
        .process_group(0)
        .spawn()
        .unwrap();
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if started.elapsed() > length + HANG {
            signal("KILL", &format!("-{}", child.id()));
        }
        thread::sleep(ms(20));
    }
    let [stdout, stderr] = ["stdout", "stderr"].map(|name| fs::read_to_string(file(name)).unwrap());
    print!("{stdout}");
    assert!(stdout.contains("ok. 1 passed"), "after {:?}: {stderr}", started.elapsed());
    stderr
}

fn signal(name: &str, target: &str) {
    Command::new("sh").args(["-c", &format!("kill -s {name} -- {target}")]).status().unwrap();
}

/// A process that is killed when dropped.
pub struct Process(Child);

impl Process {
    /// It is given realtime priority if the user may, so that a busy machine starves only what is under test.
    pub fn start(command: &mut Command) -> Self {
        let started = command.stderr(Stdio::null()).spawn();
        let child = started.unwrap_or_else(|cause| panic!("{:?} is needed: {cause}", command.get_program()));
        let _ = Command::new("chrt")
            .args(["--all-tasks", "--fifo", "--pid", "5", &child.id().to_string()])
            .output();
        Self(child)
    }

    pub fn wait(mut self) {
        self.0.wait().unwrap();
    }

    pub fn signal(&self, name: &str) {
        signal(name, &self.0.id().to_string());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// What the kernel says of each of the engine's threads.
pub fn thread_statuses() -> Vec<String> {
    let read = |task: fs::DirEntry| fs::read_to_string(task.path().join("status")).ok();
    let all = fs::read_dir("/proc/self/task").unwrap().flatten().filter_map(read);
    all.filter(|status| status.starts_with("Name:\tbelfry")).collect()
}

/// The number on one line of such a status.
pub fn figure(status: &str, name: &str) -> u64 {
    let line = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).unwrap();
    line.split_whitespace().next().unwrap().parse().unwrap()
}
