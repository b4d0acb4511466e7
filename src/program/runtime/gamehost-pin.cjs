// Run by Node as it starts under gamehost, through NODE_OPTIONS.
"use strict";

// Chris Doty-Humphrey's sfc32.
function pinRandom() {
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

// The pinned clock would gain whatever the event loop waits, which is never the same, and includes
// the timers of Node's own collector and its sleeps as it starts. So the program gets a clock that
// only its own waits move. It starts where clock.h says.
const seed = BigInt(process.env.GAMEHOST_PIN_SEED || 0);
const start = 1000 * (946684800 + Number(seed % 631152000n));
let microseconds = 0;
const now = () => start + Math.floor(++microseconds / 1000);

// Returns a function that moves the clock on by one more `delay`, counted from this moment.
function timerFor(delay) {
    const length = 1000 * (delay >= 1 && delay < 2 ** 31 ? Math.trunc(delay) : 1);
    let due = microseconds;
    return () => {
        due += length;
        microseconds = Math.max(microseconds, due);
    };
}

// A proxy keeps the name and the properties of what it stands for.
function wrap(owner, name, call) {
    owner[name] = new Proxy(owner[name], { apply: (plain, self, given) => call(plain, ...given) });
}

function followTimers() {
    const timers = require("timers");
    for (const name of ["setTimeout", "setInterval"]) {
        wrap(timers, name, (plain, callback, delay, ...rest) => {
            // This getter runs before each call. A trap would too, but would show in stack traces.
            const handler = Object.defineProperty({}, "apply", { get: timerFor(delay) });
            const isValid = typeof callback === "function";
            return plain(isValid ? new Proxy(callback, handler) : callback, delay, ...rest);
        });
        globalThis[name] = timers[name];
    }
    if (require("module").builtinModules.includes("timers/promises")) {
        wrap(require("timers/promises"), "setTimeout", (plain, delay, ...rest) => {
            const fire = timerFor(delay);
            return plain(delay, ...rest).then((value) => (fire(), value));
        });
    }
    wrap(Atomics, "wait", (plain, array, index, value, delay) => {
        const fire = timerFor(delay);
        const outcome = plain(array, index, value, delay);
        if (outcome === "timed-out") {
            fire();
        }
        return outcome;
    });
}

function pinDate() {
    Date.now = now;
    globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
        apply: (plain) => new plain(now()).toString(),
        construct: (plain, given, kind) =>
            Reflect.construct(plain, given.length > 0 ? given : [now()], kind),
    });
    if (globalThis.performance) {
        performance.now = () => ++microseconds / 1000;
    }
}

// Given no date, these would read the system's clock.
function pinFormats() {
    const formats = globalThis.Intl?.DateTimeFormat.prototype;
    if (formats) {
        const orNow = (date) => (date === undefined ? now() : date);
        const { get } = Object.getOwnPropertyDescriptor(formats, "format");
        Object.defineProperty(formats, "format", {
            get() {
                const format = get.call(this);
                return (date) => format(orNow(date));
            },
        });
        formats.formatToParts = new Proxy(formats.formatToParts, {
            apply: (plain, self, [date]) => plain.call(self, orNow(date)),
        });
    }
}

function pinTemporal() {
    const present = globalThis.Temporal?.Now;
    if (present) {
        present.instant = () => Temporal.Instant.fromEpochMilliseconds(now());
        present.zonedDateTimeISO = (zone = "UTC") => present.instant().toZonedDateTimeISO(zone);
        for (const part of ["DateTime", "Date", "Time"]) {
            present[`plain${part}ISO`] = (zone) =>
                present.zonedDateTimeISO(zone)[`toPlain${part}`]();
        }
    }
}

if (process.env.GAMEHOST_PIN_SEED) {
    pinRandom();
    pinDate();
    pinFormats();
    pinTemporal();
    followTimers();
}
