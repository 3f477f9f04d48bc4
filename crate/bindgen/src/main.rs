//! wasm-bindgen as a library. It shares the lock file with the module, so the two versions always
//! agree and nobody has to install a tool.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        bail!("usage: faultline-bindgen MODULE.wasm FOLDER")
    };
    Bindgen::new()
        .input_path(module)
        .out_name("faultline")
        .web(true)?
        .typescript(true)
        // The glue then checks the types of its arguments. Without, a number in place of a text
        // traps the module.
        .debug(true)
        .omit_default_module_path(true)
        .generate(folder)
}
