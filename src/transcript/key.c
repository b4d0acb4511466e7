#include "transcript/key.h"

#include "util/text.h"

#include <ctype.h>

/* In the order of their enums. */
static const char *const names[] = {
    "Enter", "Tab",    "Escape",   "Backspace", "Up",     "Down", "Left", "Right", "Home",
    "End",   "PageUp", "PageDown", "Insert",    "Delete", "F1",   "F2",   "F3",    "F4",
    "F5",    "F6",     "F7",       "F8",        "F9",     "F10",  "F11",  "F12",
};
static const char *const modifier_names[] = {"Ctrl-", "Alt-", "Shift-"};
static const char space_name[] = "Space";

static bool take_modifier(struct span *name, unsigned *modifiers)
{
    for (unsigned bit = 0; bit < COUNT_OF(modifier_names); bit++) {
        const size_t length = strlen(modifier_names[bit]);
        if (name->length > length &&
            span_is_any_case(span_slice(*name, 0, length), modifier_names[bit])) {
            *name = span_from(*name, length);
            *modifiers |= 1U << bit;
            return true;
        }
    }
    return false;
}

static bool parse_code(struct span name, uint32_t *code, struct error *error)
{
    if (name.length > 0 && utf8_decode(name, code) == name.length && *code > ' ' && *code != 0x7F) {
        return true;
    }
    if (span_is_any_case(name, space_name)) {
        *code = ' ';
        return true;
    }
    struct suggestion suggestion = {.typed = name};
    suggestion_offer(&suggestion, space_name);
    *code = NAMED_KEY_ENTER + (uint32_t)find_or_suggest(&suggestion, names, COUNT_OF(names));
    if (*code <= NAMED_KEY_F12) {
        return true;
    }
    set_error(error,
              "'%.*s' is no key; a '^' line holds one character, or a name such as Space, Enter, "
              "Escape, Up, F1 or Ctrl-C",
              SPAN_SHOWN(name));
    suggestion_add_to(&suggestion, error);
    return false;
}

bool key_parse(struct span name, struct key *key, struct error *error)
{
    *key = (struct key){0};
    while (take_modifier(&name, &key->modifiers)) {
    }
    if (!parse_code(name, &key->code, error)) {
        return false;
    }
    if (key->code >= NAMED_KEY_ENTER) {
        return true;
    }
    if (key->modifiers & WITH_SHIFT) {
        return FAIL(error, "Shift goes only with a named key; write the character that it gives");
    }
    if (!(key->modifiers & WITH_CTRL) || key->code == ' ') {
        return true;
    }
    key->code = key->code <= 'z' ? (uint32_t)toupper((int)key->code) : key->code;
    return (key->code >= '@' && key->code <= '_') ||
           FAIL(error, "a terminal has no code for Ctrl with '%.*s'", SPAN_SHOWN(name));
}

void key_add_name(struct buffer *out, struct key key)
{
    for (unsigned bit = 0; bit < COUNT_OF(modifier_names); bit++) {
        buffer_add_text(out, key.modifiers & 1U << bit ? modifier_names[bit] : "");
    }
    if (key.code >= NAMED_KEY_ENTER) {
        buffer_add_text(out, names[key.code - NAMED_KEY_ENTER]);
    } else if (key.code == ' ') {
        buffer_add_text(out, space_name);
    } else {
        add_utf8(out, key.code);
    }
}
