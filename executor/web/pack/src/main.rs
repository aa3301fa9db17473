//! `cargo web`: builds the demo for the web, as a folder that any static host can serve.

use clap::Parser;

use serde_json::Value;
use std::{
    env,
    error::Error,
    fs,
    num::NonZeroU64,
    path::{Path, PathBuf},
    process::{Command, ExitCode, Stdio},
};
use wasm_bindgen_cli_support::Bindgen;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const TARGET: &str = "wasm32-unknown-unknown";
const PAGE: [&str; 5] = ["index.html", "style.css", "main.js", "download.js", "touch.js"];

/// Builds the demo for the web, as a folder that any static host can serve.
#[derive(Parser)]
#[command(bin_name = "cargo web")]
struct Args {
    /// The folder to write. Other files in it are left alone
    #[arg(long, default_value = "build/web")]
    out: PathBuf,

    /// Builds nothing, and writes only the bindings for this .wasm file, as wasm-pack would
    #[arg(long)]
    wasm: Option<PathBuf>,
}

/// Returns the path of the `.wasm` file.
fn compile(repository: &Path) -> Outcome<PathBuf> {
    let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--release", "--locked", "--target", TARGET, "--package", "grass-demo-web"])
        .args(["--config", "executor/web/small.toml", "--message-format=json-render-diagnostics"])
        .current_dir(repository)
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(format!("The build failed. It needs `rustup target add {TARGET}`.").into());
    }
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let files = messages.flatten().flat_map(|it| it["filenames"].as_array().cloned()).flatten();
    let wasm = files.filter_map(|it| it.as_str().map(PathBuf::from));
    let wasm = wasm.filter(|path| path.extension().is_some_and(|it| it == "wasm")).last();
    Ok(wasm.ok_or("The build made no .wasm file.")?)
}

/// Writes `program.js`, and the compressed `program.bin`.
///
/// The page unpacks it, since many hosts compress no `.wasm` file. It is not named `.gz`, because
/// some hosts have the browser unpack those and others do not.
fn write_program(wasm: &Path, out: &Path) -> Outcome {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name("program").web(true)?.remove_name_section(true);
    let mut program = bindgen.generate_output()?;
    // Zopfli's first few iterations give most of its gain over gzip. Code is varied, and suits small blocks.
    let iteration_count = NonZeroU64::try_from(3)?;
    let options =
        zopfli::Options { iteration_count, maximum_block_splits: 100, ..Default::default() };
    let mut packed = Vec::new();
    zopfli::compress(options, zopfli::Format::Gzip, &*program.wasm_mut().emit_wasm(), &mut packed)?;
    fs::write(out.join("program.js"), program.js())?;
    for (folder, snippets) in program.snippets() {
        let folder = out.join("snippets").join(folder);
        fs::create_dir_all(&folder)?;
        for (number, snippet) in snippets.iter().enumerate() {
            fs::write(folder.join(format!("inline{number}.js")), snippet)?;
        }
    }
    println!("The program is {:.1} MB compressed.", packed.len() as f64 / 1e6);
    Ok(fs::write(out.join("program.bin"), packed)?)
}

fn copy_folder(from: &Path, to: &Path) -> Outcome {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => _ = fs::copy(entry.path(), to.join(entry.file_name()))?,
        }
    }
    Ok(())
}

fn pack(Args { out, wasm }: Args) -> Outcome {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let repository = web.join("../..");
    fs::create_dir_all(&out).map_err(|error| format!("Cannot make {}: {error}", out.display()))?;
    if let Some(wasm) = wasm {
        return Ok(Bindgen::new()
            .input_path(wasm)
            .web(true)?
            .omit_default_module_path(false)
            .generate(out)?);
    }
    write_program(&compile(&repository)?, &out)?;
    copy_folder(&repository.join("data"), &out.join("data"))?;
    for file in PAGE {
        fs::copy(web.join("page").join(file), out.join(file))?;
    }
    println!("Serve {} with any web server.", out.display());
    Ok(())
}

fn main() -> ExitCode {
    let packed = pack(Args::parse()).inspect_err(|error| eprintln!("{error}"));
    packed.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
