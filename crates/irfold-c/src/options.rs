//! Settings by name, so that a new one needs no new symbol.

use std::ffi::{CStr, c_char};
use std::str::FromStr;

use irfold::{LlvmVersion, Module};
use irfold_cli::Passes;

use crate::error::catch;
use crate::{Error, free};

/// How to simplify. One may serve any number of calls.
#[derive(Default)]
pub struct Options(pub(crate) irfold::Options);

/// Options that run instsimplify on every function, with a thread for each processor. Never NULL.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn irfold_options_new() -> *mut Options {
    Box::into_raw(Box::default())
}

/// Sets an option. After an error, the options are as they were.
///
///   passes                 A pipeline as the command takes it, such as "sroa,early-cse"; "clean"
///                          for every pass; or "" only to check the module
///   threads, fuel          A number; 0 threads means one for each processor
///   triple, data_layout    As the module would spell it
///   llvm_version           A major release, from "14" to "23"
///   function, disable_rule, disable_builtin
///                          A name, which is added to those already given
///   ignore_optnone, keep_numbers, keep_going, disable_library_calls, disable_float_calls
///                          "true" or "false"
///
/// # Safety
///
/// `name` and `value` end in NUL. No other thread is using `options`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn irfold_options_set(
    options: *mut Options,
    name: *const c_char,
    value: *const c_char,
) -> *mut Error {
    catch(|| {
        if options.is_null() || name.is_null() || value.is_null() {
            return Err(Error::argument("options, name or value is NULL"));
        }
        // SAFETY: none is NULL, and the caller promises the rest.
        let (options, name, value) = unsafe {
            (&mut *options, CStr::from_ptr(name).to_string_lossy(), CStr::from_ptr(value))
        };
        let value = value.to_str().map_err(|_| "the value is not UTF-8".to_owned());
        let changed = value.and_then(|value| set(options.0.clone(), &name, value));
        options.0 = changed.map_err(|message| Error::argument(format!("{name}: {message}")))?;
        Ok(())
    })
}

/// Frees options.
///
/// # Safety
///
/// `options` is NULL, or is from irfold, not in use and not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn irfold_options_free(options: *mut Options) {
    // SAFETY: `irfold_options_new` boxed it.
    unsafe { free(options) }
}

fn set(options: irfold::Options, name: &str, value: &str) -> Result<irfold::Options, String> {
    let switch = || parse(value, "true or false");
    Ok(match name {
        "passes" => {
            let passes = Passes::without_solver(value)?;
            options.check_only(passes.is_empty()).passes(&passes)
        }
        "threads" => options.threads(parse(value, "a number")?),
        "fuel" => options.fuel(parse(value, "a number")?),
        "triple" => options.triple(value),
        "data_layout" => {
            Module::for_target("", value).map_err(|error| error.to_string())?;
            options.data_layout(value)
        }
        "llvm_version" => options.llvm_version(
            LlvmVersion::new(parse(value, "a number")?)
                .ok_or_else(|| format!("irfold does not read LLVM {value}"))?,
        ),
        "function" => options.function(value.strip_prefix('@').unwrap_or(value)),
        "disable_rule" if irfold::rules().any(|rule| rule.name() == value) => {
            options.disable_rule(value)
        }
        "disable_rule" => return Err(format!("no rule is named `{value}`")),
        "disable_builtin" => options.disable_builtin(value),
        "ignore_optnone" => options.ignore_optnone(switch()?),
        "keep_numbers" => options.keep_numbers(switch()?),
        "keep_going" => options.keep_going(switch()?),
        "disable_library_calls" => options.disable_library_calls(switch()?),
        "disable_float_calls" => options.disable_float_calls(switch()?),
        _ => return Err("no option has this name".into()),
    })
}

fn parse<T: FromStr>(value: &str, expected: &str) -> Result<T, String> {
    value.parse().map_err(|_| format!("expected {expected}, found `{value}`"))
}
