/* How the host talks to what it loads into a program. The start-up files of the languages read
 * these variables too. */
#ifndef PROGRAM_RUNTIME_VARIABLES_H
#define PROGRAM_RUNTIME_VARIABLES_H

#define PIN_PREFIX "GAMEHOST_PIN_"
#define SEED_VARIABLE PIN_PREFIX "SEED"
#define FORMAT_VARIABLE PIN_PREFIX "FORMAT" /* Not set in format 1. */
#define JAVA_VARIABLE PIN_PREFIX "JAVA"     /* Options for a JVM, each ended by a newline. */
#define NOTES_VARIABLE PIN_PREFIX "NOTES"   /* A file, set only while recording. */

/* What the library has seen. It sets the byte of the notes file that has this offset. */
enum pin_note {
    PIN_NOTE_LOADED,
    PIN_NOTE_SEED_IGNORED, /* Format 1 ignored a seed of the program's own. */
    PIN_NOTE_CURSES,
    PIN_NOTE_JAVA,
    PIN_NOTE_PROCESS_NUMBER,
    PIN_NOTE_RUNNING_CLOCK, /* It read a clock that is not pinned. */
    PIN_NOTE_TIMER,         /* A timer or a timeout moved the pinned clock. */
    PIN_NOTE_ALARM,         /* It asked for a signal within seconds, as games do to move. */
    PIN_NOTE_COUNT
};

#endif
