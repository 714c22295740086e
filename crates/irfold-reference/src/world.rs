//! What lies outside the function that is run: a few objects, and the functions that it may call.

/// The width of a pointer.
pub const POINTER_WIDTH: u32 = 16;

/// Declares all that a function may refer to. Its module's data layout must have `p:16:16`.
pub const PRELUDE: &str = r#"@table = constant [8 x i8] c"\01\01\01\01\00\02\FF\80"
@data = global [8 x i8] zeroinitializer, align 8
declare void @use(...)
declare void @note(...) willreturn nounwind
declare void @show(...) willreturn nounwind memory(inaccessiblemem: readwrite)
declare i8 @throw(...)
declare void @exit() noreturn nounwind
declare void @poke(ptr captures(none)) willreturn nounwind memory(argmem: readwrite)
declare i8 @peek(ptr captures(none)) willreturn nounwind memory(argmem: read)
declare i8 @scan() willreturn nounwind memory(read)
declare i8 @pure(i8) willreturn nounwind memory(none)
declare i8 @spin(i8) nounwind memory(none)
declare i8 @raise(i8) willreturn memory(none)
declare i32 @personality(...)
"#;
pub(crate) const TABLE_CONTENTS: [u8; 8] = [1, 1, 1, 1, 0, 2, 0xff, 0x80];

/// A function of the [`PRELUDE`]. Each does what its attributes allow and a pass might overlook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// Reads and writes all that has escaped, and may never return.
    Use,
    /// As `Use`, but it returns.
    Note,
    /// Shows its arguments, and touches no object. Any `@get.*` is one too, with a random result.
    Show,
    /// As `Use`, and it often unwinds.
    Throw,
    /// Reads all that has escaped, and ends the program.
    Exit,
    /// Reads and writes its argument's object.
    Poke,
    /// Gives the byte that its argument points to.
    Peek,
    /// Gives some byte that has escaped.
    Scan,
    /// A function of its argument, which is undefined behaviour on some.
    Pure,
    /// As `Pure`, but on those arguments it never returns.
    Spin,
    /// As `Pure`, but on those arguments it unwinds.
    Raise,
}

impl Callee {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "use" => Self::Use,
            "note" => Self::Note,
            "show" => Self::Show,
            "throw" => Self::Throw,
            "exit" => Self::Exit,
            "poke" => Self::Poke,
            "peek" => Self::Peek,
            "scan" => Self::Scan,
            "pure" => Self::Pure,
            "spin" => Self::Spin,
            "raise" => Self::Raise,
            _ if name.starts_with("get.") => Self::Show,
            _ => return None,
        })
    }
}

/// A global, a stack slot, or memory that the caller owns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Object {
    pub(crate) start: u64,
    pub(crate) size: u64,
    /// Whether it is a slot that is dead until a lifetime marker starts it.
    pub(crate) starts_dead: bool,
}

pub(crate) const TABLE: usize = 0;
pub(crate) const DATA: usize = 1;
pub(crate) const CALLER: usize = 2;
/// What a `noalias` parameter points to.
pub(crate) const UNALIASED: usize = 3;
pub(crate) const FIRST_SLOT: usize = 4;

/// Where those four start. The globals touch, and the caller's straddles the sign boundary.
pub(crate) const STARTS: [u64; FIRST_SLOT] = [0x1100, 0x1108, 0x7ffc, 0x9000];
pub(crate) const SIZE: u64 = 8;

/// The address of a global variable.
pub fn global(name: &str) -> Option<u64> {
    let object = [("table", TABLE), ("data", DATA)].into_iter().find(|entry| entry.0 == name)?.1;
    Some(crate::pointer::to(object, STARTS[object]))
}
