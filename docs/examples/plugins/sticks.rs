//! The game that `gamehost new` writes, in Rust. It needs no crate.

use std::os::raw::{c_char, c_int, c_void};

// The start of two structs of gamehost.h, in the same order. These are all the members of ABI 1
// that the game uses or must step over. For a later one, add the members up to it.

#[repr(C)]
struct Host {
    seed: u64,
    muted: bool,
    write: extern "C" fn(&Host, *const u8, usize),
    print: *const c_void,
    random_below: extern "C" fn(&Host, u64) -> u64,
}

#[repr(C)]
pub struct Plugin {
    abi_version: u32,
    size: u32,
    summary: *const u8,
    moves: *const u8,
    options: *const u8,
    flags: u32,
    state_size: usize,
    start: unsafe extern "C" fn(*mut Game, &Host, c_int, *const *const c_char) -> Outcome,
    feed: unsafe extern "C" fn(&mut Game, &Host, *const u8, usize) -> Outcome,
    show: extern "C" fn(&Game, &Host),
    finish: unsafe extern "C" fn(*mut Game),
    view: Option<extern "C" fn(&Game, *const c_void)>,
    hint: Option<extern "C" fn(&Game, &Host, *mut c_void)>,
}

// Its pointers lead only to constant text.
unsafe impl Sync for Plugin {}

#[repr(C)]
enum Outcome {
    Accepted = 0,
    Rejected = 1,
    Won = 3,
    Lost = 4,
}

impl Host {
    fn say(&self, text: &str) {
        (self.write)(self, text.as_ptr(), text.len());
    }

    fn below(&self, bound: u64) -> u64 {
        (self.random_below)(self, bound)
    }
}

/// All that the game remembers. Members may be a `String`, a `Vec` and so on.
struct Game {
    sticks: u64,
}

extern "C" fn show(game: &Game, host: &Host) {
    host.say(&format!("Sticks: {}. Take 1, 2 or 3: ", game.sticks));
}

unsafe extern "C" fn start(
    state: *mut Game,
    host: &Host,
    argc: c_int,
    _argv: *const *const c_char,
) -> Outcome {
    // First of all, since finish() is called even after a rejected start.
    state.write(Game { sticks: 13 + host.below(3) });
    if argc > 0 {
        host.say("this game takes no arguments\n");
        return Outcome::Rejected;
    }
    host.say("Whoever takes the last stick wins.\n");
    show(&*state, host);
    Outcome::Accepted
}

unsafe extern "C" fn feed(game: &mut Game, host: &Host, line: *const u8, length: usize) -> Outcome {
    // A line may hold any bytes, so it is not a `str`.
    let yours = match std::slice::from_raw_parts(line, length) {
        [digit @ b'1'..=b'3'] if u64::from(digit - b'0') <= game.sticks => {
            u64::from(digit - b'0')
        }
        _ => {
            host.say("You cannot take that.\n");
            show(game, host);
            return Outcome::Rejected;
        }
    };
    game.sticks -= yours;
    if game.sticks == 0 {
        host.say("You win!\n");
        return Outcome::Won;
    }
    if game.sticks <= 3 {
        host.say("I take the rest, and win.\n");
        return Outcome::Lost;
    }
    let mine = 1 + host.below(3);
    game.sticks -= mine;
    host.say(&format!("I take {}.\n", mine));
    show(game, host);
    Outcome::Accepted
}

unsafe extern "C" fn finish(state: *mut Game) {
    state.drop_in_place();
}

#[no_mangle]
#[allow(non_upper_case_globals)]
pub static gamehost_plugin: Plugin = Plugin {
    abi_version: 1,
    size: std::mem::size_of::<Plugin>() as u32,
    summary: "Take turns at a row of sticks; whoever takes the last one wins\0".as_ptr(),
    moves: "  1, 2 or 3   take that many sticks\n\0".as_ptr(),
    options: std::ptr::null(),
    flags: 0,
    state_size: std::mem::size_of::<Game>(),
    start,
    feed,
    show,
    finish,
    view: None,
    hint: None,
};
