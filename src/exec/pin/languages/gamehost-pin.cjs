// Run by Node as it starts under gamehost, through NODE_OPTIONS.
"use strict";

// Chris Doty-Humphrey's sfc32.
function pinRandom(seed) {
    let [a, b, c, counter] = [0, Number(seed & 0xffffffffn), Number(seed >> 32n), 1];
    const next = () => {
        const result = (a + b + counter) >>> 0;
        counter = (counter + 1) | 0;
        a = b ^ (b >>> 9);
        b = (c + (c << 3)) | 0;
        c = (((c << 21) | (c >>> 11)) + result) | 0;
        return result;
    };
    for (let i = 0; i < 12; i++) {
        next();
    }
    Math.random = function random() {
        return ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
    };
}

// The pinned clock gains what the event loop waits, which is a little less than a timer's delay,
// and never the same. So each timer also moves the date to where it was due.
function pinDate() {
    const pinnedNow = Date.now;
    const start = pinnedNow();
    let lastDue = 0;
    const now = () => Math.max(pinnedNow(), lastDue);

    // The getter runs before each call. A trap would do too, but would show in stack traces.
    const moveClockBefore = (callback, delay) => {
        let due = now();
        return new Proxy(callback, {
            get apply() {
                due += delay >= 1 && delay < 2 ** 31 ? Math.trunc(delay) : 1;
                lastDue = Math.max(lastDue, due);
                return undefined;
            },
        });
    };
    for (const name of ["setTimeout", "setInterval"]) {
        globalThis[name] = new Proxy(globalThis[name], {
            apply(set, self, [callback, delay, ...rest]) {
                const isValid = typeof callback === "function";
                return set(isValid ? moveClockBefore(callback, delay) : callback, delay, ...rest);
            },
        });
    }

    Date.now = now;
    globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
        construct: (plain, given, kind) =>
            Reflect.construct(plain, given.length > 0 ? given : [now()], kind),
    });
    if (globalThis.performance) {
        performance.now = () => now() - start;
    }
}

if (process.env.GAMEHOST_PIN_SEED) {
    pinRandom(BigInt(process.env.GAMEHOST_PIN_SEED));
    pinDate();
}
