//! Passwords and logs of `serve`, with `bots` as the client.

use super::*;
use std::io::{BufRead, BufReader, Read};
use std::process::Child;

/// A server on loopback, which is ended when this is dropped.
struct Host(Child);

impl Host {
    /// Starts a server, and returns it with the address of its room `secret-name`.
    fn start(folder: &TempDir, flags: &str) -> (Self, String) {
        let mut command = program(folder, &format!("serve --listen 127.0.0.1:0 {flags}"));
        let mut host = Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(host.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (host, line.rsplit(' ').next().unwrap().replace("NAME", "secret-name"))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn a_password_comes_from_a_file_and_a_client_never_sends_the_hosts_own() {
    let folder = folder_with("");
    std::fs::write(folder.path().join("password"), "\u{feff}sesame\r\n").unwrap();
    let (_host, room) = Host::start(&folder, "--password-file password");
    for (flags, is_let_in) in
        [("", false), ("--password sesame", true), ("--password-file password", true)]
    {
        let mut bots = program(&folder, &format!("bots {room} --players 1 --seconds 0 {flags}"));
        let output = bots.env("PROPERTIME_PASSWORD", "sesame").output().unwrap();
        assert_eq!(output.status.success(), is_let_in, "{flags}");
    }
}

#[test]
fn an_empty_password_is_refused() {
    let outcome = call("", "serve --listen nowhere --password=");
    assert!(outcome.status == 2 && outcome.err.contains("password is empty"), "{}", outcome.err);
}

#[test]
fn the_log_names_no_room() {
    let folder = folder_with("");
    let (mut host, room) = Host::start(&folder, "");
    assert!(
        program(&folder, &format!("bots {room} --players 1 --seconds 0"))
            .output()
            .unwrap()
            .status
            .success()
    );
    let (mut stream, mut log) = (host.0.stderr.take().unwrap(), String::new());
    drop(host);
    stream.read_to_string(&mut log).unwrap();
    assert!(log.contains("room opened") && !log.contains("secret-name"), "{log}");
}
