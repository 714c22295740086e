//! The data layout of a module that gives only its target triple.
//!
//! These are the layouts that opt prints, less the parts that no fold reads: mangling, native
//! widths and the stack's alignment.

use super::{DataLayout, LlvmVersion, Pool};

const X86_SPACES: &str = "p270:32:32-p271:32:32-p272:64:64";
const TCE: &str = "p:32:32-i8:8:32-i16:16:32-i64:32-f64:32-i128:128-a:0:32";
const GPU_VECTORS: &str =
    "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

impl Pool {
    /// Sets the triple and the data layout, which follows from the triple if it is empty. The
    /// error says what is malformed.
    pub(crate) fn set_target(&mut self, triple: &str, layout: &str) -> Result<(), String> {
        let default = default_layout(triple, self.version);
        let chosen = default.as_deref().filter(|_| layout.is_empty()).unwrap_or(layout);
        self.layout = DataLayout::parse(chosen).map_err(|part| {
            format!("the data layout has the malformed part `{}`", part.escape_debug())
        })?;
        self.layout.is_guessed = layout.is_empty() && default.is_none();
        self.unknown_architecture = default.is_none();
        self.triple = triple.into();
        Ok(())
    }

    /// Whether the target's object files may be COFF.
    pub(crate) fn may_emit_coff(&self) -> bool {
        ["windows", "win32", "mingw", "cygwin", "uefi", "coff"]
            .iter()
            .any(|os| self.triple.contains(os))
    }
}

/// As in opt, a part counts only in its own place: `arch-vendor-os-environment`.
struct Triple<'a> {
    arch: &'a str,
    vendor: &'a str,
    os: &'a str,
    environment: &'a str,
}

impl Triple<'_> {
    fn runs(&self, systems: &[&str]) -> bool {
        systems.iter().any(|system| self.os.starts_with(system))
    }

    fn is_darwin(&self) -> bool {
        self.runs(&[
            "darwin",
            "macos",
            "ios",
            "tvos",
            "watchos",
            "xros",
            "visionos",
            "driverkit",
            "bridgeos",
            "firmware",
        ])
    }

    fn is_windows(&self) -> bool {
        self.runs(&["windows", "win32"])
    }

    fn is_mach_o(&self) -> bool {
        self.environment.ends_with("macho")
            || self.is_darwin() && !self.environment.ends_with("elf") && !self.arch.contains("eb")
    }
}

/// Joins the parts whose condition holds.
fn join(parts: &[(bool, &str)]) -> String {
    parts.iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>().join("-")
}

/// Whether `arch` is one of `names`, perhaps with a version such as `v7a` or `1.6` after it.
fn is_versioned(arch: &str, names: &[&str]) -> bool {
    names.iter().filter_map(|name| arch.strip_prefix(name)).any(|rest| {
        rest.is_empty()
            || rest.strip_prefix('v').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit())
    })
}

/// Whether LLVM 23 was the first to know the triple's architecture.
pub(crate) fn is_llvm_23_triple(triple: &str) -> bool {
    let arch = triple.split('-').next().unwrap_or_default();
    is_versioned(arch, &["amdgpu"]) || matches!(arch, "tcele64" | "x86_64_lfi")
}

/// `None` if no LLVM from 14 to 23 has the architecture. Empty, which is LLVM's default layout, if
/// the triple names none.
pub(crate) fn default_layout(triple: &str, version: LlvmVersion) -> Option<String> {
    let mut parts = triple.splitn(4, '-');
    let [arch, vendor, os, environment] = [(); 4].map(|()| parts.next().unwrap_or_default());
    let triple = Triple { arch, vendor, os, environment };
    let family = |names: &[&str]| is_versioned(arch, names);
    let is_llvm_23 = version >= LlvmVersion::V23;
    let layout: &str = match arch {
        "x86_64" | "x86_64h" | "x86_64_lfi" | "amd64" => &x86(&triple, 64),
        "i386" | "i486" | "i586" | "i686" | "i786" | "i886" | "i986" => &x86(&triple, 32),
        "aarch64" | "aarch64_be" | "aarch64_32" | "aarch64_lfi" => &aarch64(&triple),
        "arm64" | "arm64e" | "arm64ec" | "arm64_32" => &aarch64(&triple),
        "arm" | "armeb" | "thumb" | "thumbeb" | "xscale" | "xscaleeb" => &arm(&triple),
        _ if family(&["armv", "armebv", "thumbv", "thumbebv"]) => &arm(&triple),
        "powerpc" | "powerpcspe" | "powerpcle" | "powerpc64" | "powerpc64le" | "ppu" => {
            &powerpc(&triple)
        }
        "ppc" | "ppcle" | "ppc32" | "ppc32le" | "ppc64" | "ppc64le" => &powerpc(&triple),
        _ if is_mips(arch) => &mips(&triple),
        "spir" | "spir64" => &spir(&triple, is_llvm_23),
        _ if family(&["spirv"]) => &spir(&triple, is_llvm_23),
        "wasm32" | "wasm64" => {
            let (narrow, emscripten) = (arch == "wasm32", triple.runs(&["emscripten"]));
            &join(&[
                (narrow, "p:32:32"),
                (emscripten, "f128:64"),
                (true, "p10:8:8-p20:8:8-i64:64-i128:128-ni:1:10:20"),
            ])
        }
        "s390x" | "systemz" => &join(&[
            (true, "E-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16"),
            (triple.runs(&["zos"]), "p1:32:32"),
        ]),
        _ if arch == "amdgcn" || family(&["amdgpu"]) => {
            let pointers = "p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48";
            &format!("{pointers}-p9:192:256:256:32-{GPU_VECTORS}-v2048:2048-A5-G1-ni:7:8:9")
        }
        "r600" => &format!("p:32:32-{GPU_VECTORS}-v2048:2048-A5-G1"),
        "riscv32" | "loongarch32" => "p:32:32-i64:64",
        "riscv32be" => "E-p:32:32-i64:64",
        "riscv64" | "loongarch64" | "bpf" | "bpfel" | "bpf_le" => "i64:64-i128:128",
        "riscv64be" | "bpfeb" | "bpf_be" | "sparcv9" | "sparc64" => "E-i64:64-i128:128",
        "sparc" => "E-p:32:32-i64:64-i128:128-f128:64",
        "sparcel" => "p:32:32-i64:64-i128:128-f128:64",
        "nvptx" => "p:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32",
        "nvptx64" => "p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32",
        "avr" => "P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-a:8",
        "hexagon" => "p:32:32-a:0-i64:64-i1:8-v32:32-v64:64-v512:512-v1024:1024-v2048:2048",
        "lanai" => "E-p:32:32-i64:64-a:0:32",
        "m68k" => "E-p:32:16:32-i32:16:32-a:0:16",
        "msp430" => "p:16:16-i32:16-i64:16-f32:16-f64:16-a:8",
        "ve" => "i64:64-v128:64-v256:64-v512:64-v1024:64-v2048:64-v4096:64-v8192:64-v16384:64",
        "xcore" => "p:32:32-i1:8:32-i8:8:32-i16:16:32-i64:32-f64:32-a:0:32",
        "xtensa" => "p:32:32-i8:8:32-i16:16:32-i64:64",
        "csky" => "p:32:32-i64:32-f64:32-v64:32-v128:32-a:0:32-Fi32",
        "arc" => "p:32:32-i1:8:32-i8:8:32-i16:16:32-i64:32-f64:32-a:0:32",
        "tce" => &format!("E-{TCE}"),
        "tcele" => TCE,
        "tcele64" => "i1:8:64-i8:8:64-i16:16:64-i32:32:64-i64:64-f16:16:64-f32:32:64-i128:128",
        _ if family(&["dxil"]) && is_llvm_23 => "ve-p:32:32-i1:32-i64:64",
        _ if family(&["dxil"]) => "p:32:32-i1:32-i64:64-v48:16-v96:32-v192:64",
        "" | "unknown" | "amdil" | "amdil64" | "hsail" | "hsail64" | "le32" | "le64" => "",
        "shave" | "renderscript32" | "renderscript64" => "",
        _ if family(&["kalimba"]) => "",
        _ => return None,
    };
    let parts = layout.split('-').filter(|part| version.major() >= first_release_with(part, arch));
    Some(parts.collect::<Vec<_>>().join("-"))
}

/// The first release whose layout for `arch` has `part`, or 0 if all have it.
fn first_release_with(part: &str, arch: &str) -> u32 {
    let is_of = |families: &[&str]| families.iter().any(|family| arch.starts_with(family));
    match part {
        "i128:128" if is_of(&["x86", "amd64"]) || arch.ends_with("86") => 18,
        "i128:128" if is_of(&["powerpc", "pp", "mips", "sparc", "wasm"]) => 20,
        "v128:64" if is_of(&["s390x", "systemz"]) => 16,
        _ if part.starts_with('F') && is_of(&["aarch64", "arm64", "powerpc", "pp"]) => 19,
        _ => 0,
    }
}

fn is_mips(arch: &str) -> bool {
    let variant = arch
        .strip_prefix("mips")
        .map(|rest| rest.strip_suffix("el").or(rest.strip_suffix("eb")).unwrap_or(rest));
    let variants = ["", "64", "n32", "r6", "64r6", "n32r6", "isa32r6", "isa64r6", "allegrex"];
    variant.is_some_and(|variant| variants.contains(&variant))
}

fn x86(triple: &Triple<'_>, bits: u32) -> String {
    let (wide, windows, mcu) = (bits == 64, triple.is_windows(), triple.runs(&["elfiamcu"]));
    let msvc = windows
        && !["gnu", "cygnus", "itanium"].iter().any(|name| triple.environment.starts_with(name));
    join(&[
        (!wide || triple.environment.contains("x32"), "p:32:32"),
        (true, X86_SPACES),
        (wide || windows, "i64:64-i128:128"),
        (!wide && mcu, "i64:32-f64:32"),
        (!wide && !windows && !mcu, "i128:128-f64:32:64"),
        (!mcu, if wide || msvc || triple.is_darwin() { "f80:128" } else { "f80:32" }),
        (mcu, "f128:32"),
        (mcu || windows && !wide, "a:0:32"),
    ])
}

fn aarch64(triple: &Triple<'_>) -> String {
    let (mach_o, windows) = (triple.is_mach_o(), triple.is_windows());
    join(&[
        (triple.arch == "aarch64_be", "E"),
        (
            mach_o && triple.arch.ends_with("_32") || triple.environment.starts_with("gnu_ilp32"),
            "p:32:32",
        ),
        (true, X86_SPACES),
        (!mach_o && !windows, "i8:8:32-i16:16:32"),
        (true, "i64:64-i128:128-Fn32"),
    ])
}

fn arm(triple: &Triple<'_>) -> String {
    let embedded = triple.environment.contains("eabi")
        || triple.is_mach_o() && triple.arch.ends_with('m') && triple.arch.contains('v');
    let watch = triple.is_mach_o() && triple.arch.ends_with("v7k");
    let old_abi = (triple.is_darwin() && triple.is_mach_o() || triple.runs(&["netbsd"]))
        && !embedded
        && !watch;
    join(&[
        (triple.arch.contains("eb"), "E"),
        (true, "p:32:32-Fi8-a:0:32"),
        (!watch, if old_abi { "f64:32:64-v64:32:64-v128:32:128" } else { "v128:64:128" }),
        (!old_abi, "i64:64"),
    ])
}

fn powerpc(triple: &Triple<'_>) -> String {
    let (wide, little, aix) = (
        triple.arch.contains("64") || triple.arch == "ppu",
        triple.arch.ends_with("le"),
        triple.runs(&["aix"]),
    );
    let old_bsd = triple
        .os
        .strip_prefix("freebsd")
        .and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    let new_abi = triple.environment.starts_with("musl")
        || triple.runs(&["openbsd", "freebsd"]) && old_bsd.is_none_or(|version| version >= 13);
    let descriptors = aix || wide && !little && !new_abi;
    join(&[
        (!little, "E"),
        (!wide || triple.runs(&["lv2"]), "p:32:32"),
        (descriptors, if wide { "Fi64" } else { "Fi32" }),
        (!descriptors, "Fn32"),
        (true, "i64:64"),
        (wide, "i128:128"),
        (aix, "f64:32:64"),
        (wide && (aix || triple.runs(&["linux"])), "v256:256-v512:512"),
    ])
}

fn mips(triple: &Triple<'_>) -> String {
    // The name of the architecture picks the ABI only when it stands alone.
    let n32 = triple.environment.contains("abin32")
        || triple.arch.contains("n32") && triple.vendor.is_empty();
    let wide = triple.arch.contains("64") || triple.arch.contains("n32");
    join(&[
        (!triple.arch.ends_with("el"), "E"),
        (n32 || !wide, "p:32:32"),
        (true, "i8:8:32-i16:16:32-i64:64"),
        (n32 || wide, "i128:128"),
    ])
}

fn spir(triple: &Triple<'_>, is_llvm_23: bool) -> String {
    let (narrow, wide) = (triple.arch.starts_with("spirv32"), triple.arch.starts_with("spirv64"));
    let logical = triple.arch.starts_with("spirv") && !narrow && !wide;
    join(&[
        (narrow, "p:32:32"),
        (true, if logical && is_llvm_23 { "ve-i64:64" } else { GPU_VECTORS }),
        (true, if logical { "G10" } else { "G1" }),
        (wide && triple.vendor == "amd" && triple.runs(&["amdhsa"]), "P4"),
        (wide && triple.vendor == "intel", "P9"),
    ])
}
