/* The bytes that an xterm sends for a key, and the key that such bytes stand for. */
#ifndef PROGRAM_KEYS_H
#define PROGRAM_KEYS_H

#include "transcript/key.h"

/* A program switches the "application cursor keys" on to get other codes for the arrows. */
void key_add_bytes(struct buffer *out, struct key key, bool has_cursor_keys_on);

/* Keeps that switch up to date with what the program has printed. */
void keys_follow_mode(bool *has_cursor_keys_on, struct span output);

enum key_bytes {
    KEY_BYTES_TAKEN,
    KEY_BYTES_UNKNOWN,   /* Taken too, but they name no key: a click, or a terminal's answer. */
    KEY_BYTES_UNFINISHED /* Nothing was taken. */
};

/* Takes one key's bytes off the front of `rest`, which is not empty. Unless `is_all`, more may
 * come. */
enum key_bytes key_take_bytes(struct span *rest, bool is_all, struct key *key);

#endif
