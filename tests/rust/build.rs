//! Tells the tests what the machine has, so that those that need more show as ignored.
//!
//! With `FAULTLINE_NO_SKIPS` set, none is ignored, and one that lacks something fails.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(corpus, feelin, juel, spin)");
    for variable in [
        "FAULTLINE_NO_SKIPS",
        "FAULTLINE_CORPUS",
        "FAULTLINE_JUEL",
        "PATH",
    ] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    let runs_all = env::var_os("FAULTLINE_NO_SKIPS").is_some();
    if runs_all || env::var_os("FAULTLINE_CORPUS").is_some() {
        println!("cargo::rustc-cfg=corpus");
    }
    if runs_all || env::var_os("FAULTLINE_JUEL").is_some() {
        println!("cargo::rustc-cfg=juel");
    }
    println!("cargo::rerun-if-changed=../../package-lock.json");
    if runs_all || Path::new("../../node_modules/feelin").exists() {
        println!("cargo::rustc-cfg=feelin");
    }
    if runs_all || Command::new("spin").arg("-V").output().is_ok() {
        println!("cargo::rustc-cfg=spin");
    }
}
