//! Builds the dashboard for the browser and leaves its files in `$OUT_DIR/dashboard`, to be embedded.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
const HOW_TO_GET_THE_TARGET: &str = "run `make run`, or `rustup target add wasm32-unknown-unknown` and build again";

/// What the dashboard is made from, relative to the workspace.
const SOURCES: [&str; 5] = ["frontend", "crates/api", "crates/policy", "Cargo.toml", "Cargo.lock"];

fn main() -> Result<()> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("the server crate has no workspace")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let site = out.join("dashboard");
    let release = env::var("PROFILE")? == "release";
    println!("cargo::rerun-if-changed=build.rs");

    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    fs::create_dir_all(&site)?;
    // Clippy runs no binary, so it needs no dashboard.
    if env::var_os("CLIPPY_ARGS").is_some() {
        return Ok(());
    }

    let frontend = workspace.join("frontend");
    copy_static_files(&frontend, &site)?;
    match Toolchain::find()? {
        Some(toolchain) => {
            for source in SOURCES {
                println!("cargo::rerun-if-changed={}", workspace.join(source).display());
            }
            let wasm = toolchain.build(workspace, &target_directory(&out)?, release)?;
            Bindgen::new()
                .input_path(wasm)
                .out_name("postern")
                .web(true)?
                .omit_default_module_path(false)
                .remove_name_section(true)
                .generate(&site)?;
            compress(&site.join("postern_bg.wasm"), if release { 11 } else { 0 })?;
        }
        None if release => println!("cargo::error=the dashboard needs the wasm target: {HOW_TO_GET_THE_TARGET}"),
        None => {
            println!("cargo::warning=building without the dashboard: {HOW_TO_GET_THE_TARGET}");
            fs::copy(frontend.join("unbuilt.html"), site.join("index.html"))?;
        }
    }
    Ok(())
}

/// Leaves a Brotli copy beside `file`. Compressing for each request has no time to make the wasm as small.
fn compress(file: &Path, quality: i32) -> io::Result<()> {
    let settings = brotli::enc::BrotliEncoderParams { quality, lgwin: 24, ..Default::default() };
    let mut copy = fs::File::create(format!("{}.br", file.display()))?;
    brotli::BrotliCompress(&mut fs::File::open(file)?, &mut copy, &settings).map(drop)
}

/// Copies `static/` as it is, and joins `styles/` in the order of its names.
fn copy_static_files(frontend: &Path, site: &Path) -> io::Result<()> {
    for file in fs::read_dir(frontend.join("static"))? {
        let file = file?;
        fs::copy(file.path(), site.join(file.file_name()))?;
    }
    let mut sheets =
        fs::read_dir(frontend.join("styles"))?.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>()?;
    sheets.sort();
    fs::write(site.join("app.css"), sheets.iter().map(fs::read_to_string).collect::<io::Result<String>>()?)
}

/// A directory beside the outer build's profile: its own is locked, and `OUT_DIR` changes with every feature.
fn target_directory(out: &Path) -> Result<PathBuf> {
    // `out` is TARGET/PROFILE/build/PACKAGE-HASH/out.
    Ok(out.ancestors().nth(4).context("`OUT_DIR` lies in no target directory")?.join("dashboard"))
}

/// A cargo and a rustc that can build for the browser.
struct Toolchain {
    cargo: PathBuf,
    rustc: PathBuf,
    /// The directory of a separate toolchain's programs, its linker among them.
    bin: Option<PathBuf>,
}

impl Toolchain {
    /// The one that `POSTERN_WASM_TOOLCHAIN` names, else the current one if it has the target.
    fn find() -> Result<Option<Self>> {
        println!("cargo::rerun-if-env-changed=POSTERN_WASM_TOOLCHAIN");
        if let Some(directory) = env::var_os("POSTERN_WASM_TOOLCHAIN").filter(|directory| !directory.is_empty()) {
            let bin = Path::new(&directory).join("bin");
            return Ok(Some(Self { cargo: bin.join("cargo"), rustc: bin.join("rustc"), bin: Some(bin) }));
        }
        let rustc = PathBuf::from(env::var("RUSTC")?);
        let sysroot = String::from_utf8(Command::new(&rustc).args(["--print", "sysroot"]).output()?.stdout)?;
        let targets = Path::new(sysroot.trim()).join("lib/rustlib");
        // Adding the target later must bring the dashboard with the next build.
        println!("cargo::rerun-if-changed={}", targets.display());
        let cargo = env::var("CARGO")?.into();
        Ok(targets.join(TARGET).exists().then_some(Self { cargo, rustc, bin: None }))
    }

    /// Compiles the frontend, and returns the path of its wasm.
    fn build(&self, workspace: &Path, target_directory: &Path, release: bool) -> Result<PathBuf> {
        let profile = if release { "dashboard" } else { "dashboard-dev" };
        let mut cargo = Command::new(&self.cargo);
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(belongs_to_outer_build)) {
            cargo.env_remove(name);
        }
        if let Some(bin) = &self.bin {
            let path = env::var_os("PATH").unwrap_or_default();
            cargo.env("PATH", env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path)))?);
        }
        let status = cargo
            .current_dir(workspace)
            .args(["build", "--locked", "--package", "postern-frontend", "--target", TARGET, "--profile", profile])
            .env("CARGO_TARGET_DIR", target_directory)
            .env("RUSTC", &self.rustc)
            // Leptos then boxes its view types, which compiles much faster.
            .env("RUSTFLAGS", "--cfg erase_components")
            .status()
            .with_context(|| format!("cannot run `{}`", self.cargo.display()))?;
        ensure!(status.success(), "the dashboard did not compile");
        Ok(target_directory.join(TARGET).join(profile).join("postern-frontend.wasm"))
    }
}

/// Whether a variable describes the native build. Those that say where crates come from, and the job server, stay.
fn belongs_to_outer_build(name: &str) -> bool {
    const SHARED: [&str; 5] = ["CARGO_HOME", "CARGO_HTTP_", "CARGO_MAKEFLAGS", "CARGO_NET_", "CARGO_REGISTR"];
    (name.starts_with("CARGO_") || name.starts_with("RUSTC_")) && !SHARED.iter().any(|shared| name.starts_with(shared))
}
