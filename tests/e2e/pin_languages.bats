#!/usr/bin/env bats
# The manual's table of languages, row by row. The exact values are frozen: transcripts hold them.

load common
load programs
load pinning

check_cpp() {
    assert_follows_seed './chance rand random_device system_clock steady_clock clock' 5
    assert_equal "$(printed 2 0 './chance rand random_device steady_clock')" \
        "$((123459876 * 16807 % 2147483647)) $((0xe220a839)) 946684800000002000"
    assert_equal "$(printed 2 1 './chance seed-system') $(printed 2 1 './chance seed-steady')" \
        "16807 16807"
    assert_equal "$(printed 2 1 './chance wait_for wait_until future thread')" "20 20 20 20"
}

@test "C++ with libstdc++" {
    needs g++
    g++ -pthread -o chance "$PROGRAMS/chance.cpp"
    check_cpp
}

@test "C++ with libc++" {
    needs clang++
    clang++ -stdlib=libc++ -pthread -o chance "$PROGRAMS/chance.cpp" || skip "there is no libc++"
    check_cpp
}

@test "Python" {
    needs python3
    cat >chance.py <<'END'
import random, secrets, time, uuid
print(random.random(), secrets.token_hex(8), uuid.uuid4(), time.time(), time.perf_counter())
END
    assert_follows_seed "$PYTHON chance.py" 5
}

@test "what Python's packages draw as it starts does not shift the program's numbers" {
    needs python3
    local draw="$PYTHON -c 'import os; print(os.urandom(4).hex())'"
    assert_equal "$(printed 2 7 "$draw")" e4d78070
    import_random_early
    assert_equal "$(printed 2 7 "$draw")" e4d78070
}

@test "Python's prompt is in the output, and a traceback holds nothing of gamehost's" {
    needs python3
    printf '%s\n' 'gamehost transcript 2' '' '? Name? $' '< end' '! exit 1' >ask.transcript
    gamehost replay --update --exec="$PYTHON -c 'input(\"Name? \")'" ask.transcript
    assert_contains "$(<ask.transcript)" $'? Name? $\n< end\n| Traceback'
    assert_lacks "$(<ask.transcript)" sitecustomize
    printf '%s\n' 'gamehost transcript 2' 'stderr: ignored' '' '? Name? $' '! waiting' >ask.transcript
    assert_passes --exec="$PYTHON -c 'input(\"Name? \")'" ask.transcript
}

@test "Java" {
    needs javac
    [[ -f $BUILDDIR/src/exec/runtime/gamehost-java-agent.so ]] || skip "no JDK was configured"
    javac -d . "$PROGRAMS/Chance.java"
    assert_follows_seed 'java Chance' 9
    # The option makes the JVM's own thread time out often.
    assert_equal "$(LC_ALL=C printed 2 7 'java -XX:GuaranteedSafepointInterval=10 Chance known')" \
        "♠ true -1170105035 20 20 0"
}

@test "Node" {
    needs node
    cat >chance.js <<'END'
const start = Date.now();
console.log(Math.random(), new Date().toISOString());
setTimeout(() => console.log(Date.now()), 20);
END
    assert_follows_seed 'node chance.js' 3
    assert_equal "$(printed 2 1 'node chance.js')" \
        "0.4684900748426659 2000-01-01T00:00:01.000Z 946684801020"
}

@test "Node's clock starts at the seed's moment, though Node has slept while it started" {
    needs node
    # Node 24 sleeps under load. This library, which is loaded before Node runs, always does.
    cc -shared -fPIC -o sleeper.so -x c - <<<'#include <unistd.h>
        __attribute__((constructor)) static void nap(void) { usleep(3000); }'
    cat >clock.js <<'END'
const format = new Intl.DateTimeFormat("en", { second: "numeric", fractionalSecondDigits: 3 });
console.log(Date.now(), format.format(), format.formatToParts().at(-1).value);
END
    assert_equal "$(printed 2 5 "sh -c 'LD_PRELOAD=\$LD_PRELOAD:./sleeper.so node clock.js'")" \
        "946684805000 5.000 000"
}

@test "only a Node program's own timers move its clocks, and a stack trace shows none of that" {
    needs node
    cat >timers.js <<'END'
const start = Date.now();
const timer = setInterval(async () => {
    if (Date.now() - start >= 30) {
        clearInterval(timer);
        console.log(new Error().stack.includes("-pin"), new Date() - start);
        await require("timers/promises").setTimeout(10);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
        // The event loop times out here without setTimeout(), as it does for Node's collector.
        await require("timers/promises").scheduler.wait(20);
        console.log(Math.round(performance.now()));
    }
}, 10);
END
    assert_equal "$(printed 2 1 'node timers.js')" "false 30 45"
}

@test "Rust" {
    needs rustc
    cat >chance.rs <<'END'
use std::{collections::HashSet, time::UNIX_EPOCH};
extern "C" { fn syscall(number: isize, ...) -> isize; }
fn main() {
    let order: String = ('a'..='z').collect::<HashSet<_>>().into_iter().collect();
    let mut seed = 0u64; // As the getrandom crate asks for it.
    unsafe { syscall(GETRANDOM, &mut seed, 8usize, 0usize) };
    println!("{} {} {:?}", order, seed, UNIX_EPOCH.elapsed().unwrap());
}
END
    number=$(cc -E -P -include sys/syscall.h - <<<SYS_getrandom | tail -n 1)
    echo "const GETRANDOM: isize = $number;" >>chance.rs
    rustc chance.rs
    assert_follows_seed ./chance 3
}

@test "Ruby" {
    needs ruby
    cat >chance.rb <<'END'
require "securerandom"
srand
puts rand, Random.rand, Random.new.rand, (1..20).to_a.shuffle.join, SecureRandom.hex, Time.now.to_f
END
    assert_follows_seed 'ruby chance.rb' 6
    expected=$(ruby -e 'srand(9); p rand')
    assert_equal "$(printed 2 9 "ruby -e 'p rand'")" "$expected"
    assert_equal "$(printed 2 1 "ruby -e 'srand(9); p rand'")" "$expected"
    assert_equal "$(printed 2 1 "ruby -we 'p Random.ancestors'")" "$(ruby -e 'p Random.ancestors')"
}

@test "Perl" {
    needs perl
    assert_follows_seed "perl -le 'print for rand, time'" 2
    order="perl -le 'my %h = map { \$_ => 1 } a..z; srand(9); print keys %h, rand'"
    assert_equal "$(printed 2 1 "$order")" "$(printed 2 2 "$order")"
}

@test "Lua" {
    needs lua5.4
    assert_follows_seed "lua5.4 -e 'math.randomseed() print(math.random()) print(os.time())'" 2
    expected=$(lua5.4 -e 'math.randomseed(9) print(math.random())')
    assert_equal "$(printed 2 9 "lua5.4 -e 'print(math.random())'")" "$expected"
    assert_equal "$(printed 2 1 "lua5.4 -e 'math.randomseed(9) print(math.random())'")" "$expected"
}

@test "bash" {
    # shellcheck disable=SC2016 # it is the program's to expand
    echo 'echo $RANDOM $RANDOM $SRANDOM $EPOCHSECONDS $(shuf -i 1-1000000 -n 1)' >chance.sh
    assert_follows_seed 'bash chance.sh' 5
    assert_equal "$(printed 2 1 'bash -xc :')" '+ :'
}
