//! The game that `gamehost new` writes, in Rust, with a view for the mouse. It needs no crate.

use std::os::raw::{c_char, c_int, c_void};
use std::ptr::null;

// Three structs of gamehost.h, with the members in the same order. `Plugin` must have them all. The
// other two go as far as this game needs: to use a later member, add those up to it.

#[repr(C)]
struct Host {
    seed: u64,
    muted: bool,
    write: extern "C" fn(&Host, *const u8, usize),
    print: *const c_void,
    random_below: extern "C" fn(&Host, u64) -> u64,
}

#[repr(C)]
struct View {
    status: extern "C" fn(&View, *const u8),
    action: *const c_void,
    grid: extern "C" fn(&View, c_int, c_int, *const u8, *const u8),
    row_label: *const c_void,
    column_label: *const c_void,
    cell: extern "C" fn(&View, c_int, c_int, *const u8, Style, *const u8, *const u8),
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
    view: Option<extern "C" fn(&Game, &View)>,
    hint: Option<extern "C" fn(&Game, &Host, *mut c_void)>,
    presets: *const c_void,
    notes_name: *const u8,
    notes: Option<extern "C" fn(&Game, &View)>,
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

#[repr(C)]
enum Style {
    Lit = 5,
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
        game.sticks = 0;
        host.say("I take the rest, and win.\n");
        return Outcome::Lost;
    }
    let mine = 1 + host.below(3);
    game.sticks -= mine;
    host.say(&format!("I take {}.\n", mine));
    show(game, host);
    Outcome::Accepted
}

// A click takes that stick and those to its left. Each text ends in a NUL, as C needs.
extern "C" fn view(game: &Game, view: &View) {
    (view.status)(view, format!("Sticks: {}\0", game.sticks).as_ptr());
    (view.grid)(view, 1, 15, "take\0".as_ptr(), null());
    for i in 0..game.sticks as c_int {
        let line = format!("{}\0", i + 1);
        let click = if i < 3 { line.as_ptr() } else { null() };
        (view.cell)(view, 0, i, "|\0".as_ptr(), Style::Lit, click, null());
    }
}

unsafe extern "C" fn finish(state: *mut Game) {
    state.drop_in_place();
}

#[no_mangle]
#[allow(non_upper_case_globals)]
pub static gamehost_plugin: Plugin = Plugin {
    abi_version: 2,
    size: std::mem::size_of::<Plugin>() as u32,
    summary: "Take turns at a row of sticks; whoever takes the last one wins\0".as_ptr(),
    moves: "  1, 2 or 3   take that many sticks\n\0".as_ptr(),
    options: null(),
    flags: 0,
    state_size: std::mem::size_of::<Game>(),
    start,
    feed,
    show,
    finish,
    view: Some(view),
    hint: None,
    presets: null(),
    notes_name: null(),
    notes: None,
};
