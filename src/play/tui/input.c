#include "play/tui/input.h"

#include "util/file.h"

#include <ctype.h>

/* Escape sequences, as "XTerm Control Sequences" has them under Mouse Tracking and under Operating
 * System Commands */

#define OLD_REPORT "[M" /* Then three bytes: button, column and row, each plus 32. */
#define OLD_REPORT_LENGTH 5
#define OLD_REPORT_BIAS 32
#define SGR_REPORT "[<"  /* Then "button;column;row", and M for a press or m for a release. */
#define CONSOLE_KEY "[[" /* Then a letter: F1 to F5 on the Linux console. */
#define BACKGROUND_REPORT "]11;rgb:" /* Then "RRRR/GGGG/BBBB", with 1 to 4 digits in each. */
#define NUMBER_LIMIT 99999
#define MOUSE_RELEASE 3 /* The old report does not say of which button. */
#define MOUSE_WHEEL 64  /* The first of four buttons, in the order of `arrows`. */
#define MOUSE_MODIFIERS (4 | 8 | 16)

static const int arrows[] = {INPUT_UP, INPUT_DOWN, INPUT_LEFT, INPUT_RIGHT};

bool escape_is_whole(struct span sequence)
{
    if (sequence.length == 0 || span_is(sequence, "[") || span_is(sequence, "O") ||
        span_is(sequence, CONSOLE_KEY)) {
        return false;
    }
    if (span_starts_with(sequence, span_of(OLD_REPORT))) {
        return sequence.length >= OLD_REPORT_LENGTH;
    }
    if (sequence.bytes[0] == ']') {
        return span_ends_with(sequence, "\a") || span_ends_with(sequence, "\033\\");
    }
    const char last = sequence.bytes[sequence.length - 1];
    const bool is_parameter = last >= '0' && last <= '?';
    return sequence.length == 1 || !is_parameter;
}

static struct event mouse_event(int button, int column, int row)
{
    static const int clicks[] = {INPUT_LEFT_CLICK, INPUT_MIDDLE_CLICK, INPUT_RIGHT_CLICK,
                                 INPUT_RELEASE};
    if (button < 0 || column < 1 || row < 1) {
        return (struct event){.key = INPUT_NONE};
    }
    struct event event = {
        .key = INPUT_NONE, .at = {row - 1, column - 1}, .is_wheel = button >= MOUSE_WHEEL};
    const size_t number = (size_t)(button & ~MOUSE_MODIFIERS);
    if (number < COUNT_OF(clicks)) {
        event.key = clicks[number];
    } else if (number - MOUSE_WHEEL < COUNT_OF(arrows)) {
        event.key = arrows[number - MOUSE_WHEEL];
    }
    return event;
}

/* -1 if there is none. */
static int take_number(struct span *rest)
{
    uint64_t number = 0;
    return parse_whole(span_take(rest, ';'), &number) && number <= NUMBER_LIMIT ? (int)number : -1;
}

struct event escape_decode(struct span sequence)
{
    static const int arrows_by_letter[] = {INPUT_UP, INPUT_DOWN, INPUT_RIGHT, INPUT_LEFT};
    if (!escape_is_whole(sequence)) {
        return (struct event){.key = sequence.length == 0 ? INPUT_ESCAPE : INPUT_NONE};
    }
    const char last = sequence.bytes[sequence.length - 1];
    if (span_starts_with(sequence, span_of(BACKGROUND_REPORT))) {
        /* Green is most of how bright a colour looks, and its first digit is enough to tell. */
        span_take(&sequence, '/');
        const bool is_light = sequence.length > 0 && sequence.bytes[0] >= '8';
        return (struct event){.key = is_light ? INPUT_LIGHT : INPUT_NONE};
    }
    if (span_starts_with(sequence, span_of(SGR_REPORT))) {
        struct span numbers = span_slice(sequence, strlen(SGR_REPORT), sequence.length - 1);
        const int button = take_number(&numbers);
        const int column = take_number(&numbers);
        const int row = take_number(&numbers);
        return mouse_event(last == 'M' ? button : last == 'm' ? MOUSE_RELEASE : -1, column, row);
    }
    if (span_starts_with(sequence, span_of(OLD_REPORT))) {
        const unsigned char *report = (const unsigned char *)sequence.bytes + strlen(OLD_REPORT);
        return mouse_event(report[0] - OLD_REPORT_BIAS, report[1] - OLD_REPORT_BIAS,
                           report[2] - OLD_REPORT_BIAS);
    }
    /* Arrows arrive like this with a modifier held, or where TERM names another terminal. */
    const bool is_arrow = sequence.length > 1 && last >= 'A' && last <= 'D' &&
                          !span_starts_with(sequence, span_of(CONSOLE_KEY));
    return (struct event){.key = is_arrow ? arrows_by_letter[last - 'A'] : INPUT_NONE};
}

/* The host's keys */

int usual_key(int key)
{
    static const int stands_for[INPUT_COUNT] = {
        ['h'] = INPUT_LEFT,  ['j'] = INPUT_DOWN,  ['k'] = INPUT_UP,
        ['l'] = INPUT_RIGHT, [' '] = INPUT_ENTER, [CONTROL('r')] = HOST_KEY_REDO,
    };
    return stands_for[key] ? stands_for[key] : key;
}

int lines_to_go(int key, int height)
{
    if (key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN) {
        return key == INPUT_PAGE_UP ? -larger(1, height) : larger(1, height);
    }
    return key == INPUT_UP ? -1 : key == INPUT_DOWN ? 1 : 0;
}

/* A line of text */

void field_set(struct field *field, const char *text)
{
    buffer_set(&field->text, span_of(text));
    field->caret = field->text.length;
}

/* The offset of the character before the caret, for a `step` of -1, or of the one after it. */
static size_t next_character(const struct field *field, int step)
{
    const int end = (int)field->text.length;
    int offset = clamp((int)field->caret + step, 0, end);
    while (offset > 0 && offset < end && (field->text.bytes[offset] & 0xC0) == 0x80) {
        offset += step;
    }
    return (size_t)offset;
}

static size_t word_before(const struct field *field)
{
    size_t offset = span_trim_end(span_slice(buffer_span(&field->text), 0, field->caret)).length;
    while (offset > 0 && !is_blank(field->text.bytes[offset - 1])) {
        offset--;
    }
    return offset;
}

static void delete_bytes(struct field *field, size_t start, size_t end)
{
    if (start < end) {
        memmove(field->text.bytes + start, field->text.bytes + end, field->text.length - end);
        field->text.length -= end - start;
        field->caret = start;
    }
}

static void recall(struct field *field, size_t lines_back)
{
    if (field->lines_back == 0) {
        buffer_set(&field->draft, buffer_span(&field->text));
    }
    if (lines_back != field->lines_back && lines_back <= field->sent.count) {
        field->lines_back = lines_back;
        field_set(field, lines_back == 0 ? buffer_string(&field->draft)
                                         : field->sent.items[field->sent.count - lines_back]);
    }
}

const char *field_send(struct field *field)
{
    struct words *sent = &field->sent;
    const struct span line = buffer_span(&field->text);
    if (line.length > 0 && (sent->count == 0 || !span_is(line, sent->items[sent->count - 1]))) {
        words_add(sent, line);
    }
    field->lines_back = 0;
    field_set(field, "");
    return line.length > 0 ? sent->items[sent->count - 1] : "";
}

void field_take_key(struct field *field, int key)
{
    switch (key) {
    case INPUT_LEFT:
        field->caret = next_character(field, -1);
        break;
    case INPUT_RIGHT:
        field->caret = next_character(field, 1);
        break;
    case INPUT_UP:
    case CONTROL('p'):
        recall(field, field->lines_back + 1);
        break;
    case INPUT_DOWN:
    case CONTROL('n'):
        recall(field, field->lines_back - (field->lines_back > 0));
        break;
    case INPUT_HOME:
    case CONTROL('a'):
        field->caret = 0;
        break;
    case INPUT_END:
    case CONTROL('e'):
        field->caret = field->text.length;
        break;
    case INPUT_BACKSPACE:
        delete_bytes(field, next_character(field, -1), field->caret);
        break;
    case INPUT_DELETE:
        delete_bytes(field, field->caret, next_character(field, 1));
        break;
    case CONTROL('w'):
        delete_bytes(field, word_before(field), field->caret);
        break;
    case CONTROL('u'):
        delete_bytes(field, 0, field->caret);
        break;
    default:
        if (key >= ' ' && key < INPUT_NONE && field->text.length < INPUT_LINE_LIMIT) {
            buffer_add_byte(&field->text, (char)key);
            char *gap = field->text.bytes + field->caret++;
            memmove(gap + 1, gap, field->text.length - field->caret);
            *gap = (char)key;
        }
    }
}

void field_free(struct field *field)
{
    buffer_free(&field->text);
    words_free(&field->sent);
    buffer_free(&field->draft);
}

/* Rows of keys */

#define SHORTEST_RANGE 3

static const char *const key_names[INPUT_COUNT] = {
    [' '] = "Space",
    [INPUT_ENTER] = "Enter",
    [INPUT_ESCAPE] = "Esc",
    [INPUT_BACKSPACE] = "Backspace",
    [INPUT_DELETE] = "Del",
    [INPUT_UP] = "Up",
    [INPUT_DOWN] = "Down",
    [INPUT_LEFT] = "Left",
    [INPUT_RIGHT] = "Right",
    [INPUT_PAGE_UP] = "PgUp",
    [INPUT_PAGE_DOWN] = "PgDn",
    [INPUT_HOME] = "Home",
    [INPUT_END] = "End",
    [INPUT_LEFT_CLICK] = "Click",
};

/* Adds the key; or the range of characters that it lies in, and takes those out of the set. */
static void add_range(struct buffer *out, bool is_listed[INPUT_COUNT], int key)
{
    int first = key;
    int last = key;
    while (first > '!' && first <= '~' && is_listed[first - 1]) {
        first--;
    }
    while (last > ' ' && last < '~' && is_listed[last + 1]) {
        last++;
    }
    if (last - first + 1 >= SHORTEST_RANGE) {
        buffer_print(out, "%c-%c", first, last);
        memset(is_listed + first, 0, (size_t)last - (size_t)first + 1);
    } else if (key_names[key]) {
        buffer_add_text(out, key_names[key]);
    } else {
        buffer_add_byte(out, (char)key);
    }
}

/* A capital beside its small letter goes without saying, and the four arrows have one name. */
static void add_key_names(struct buffer *out, const int *keys, size_t count)
{
    bool is_listed[INPUT_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        is_listed[keys[i]] = true;
    }
    for (int key = 'a'; key <= 'z'; key++) {
        is_listed[key - 'a' + 'A'] &= !is_listed[key];
    }
    if (!memchr(is_listed + INPUT_UP, false, COUNT_OF(arrows))) {
        memset(is_listed + INPUT_UP, false, COUNT_OF(arrows));
        buffer_add_text(out, "Arrows");
    }
    for (size_t i = 0; i < count; i++) {
        if (is_listed[keys[i]]) {
            buffer_add_text(out, out->length > 0 ? " " : "");
            add_range(out, is_listed, keys[i]);
        }
    }
}

void key_row_add_group(struct key_row *row, const int *keys, size_t count, const char *meaning)
{
    if (!meaning || row->count == KEY_ROW_LIMIT) {
        return;
    }
    struct key_label *label = &row->labels[row->count++];
    *label = (struct key_label){.key = count == 1 ? keys[0] : INPUT_NONE, .meaning = meaning};
    SCOPED(buffer) names = {0};
    add_key_names(&names, keys, count);
    if (names.length >= sizeof label->keys) {
        names.length = sizeof label->keys - sizeof "...";
        buffer_add_text(&names, "...");
    }
    memcpy(label->keys, buffer_string(&names), names.length);
}

void key_row_add(struct key_row *row, int key, const char *meaning)
{
    key_row_add_group(row, &key, 1, meaning);
}

void key_row_add_arrows(struct key_row *row, const char *meaning)
{
    key_row_add_group(row, arrows, COUNT_OF(arrows), meaning);
}

/* The game's keys */

#define SPARE_KEYS "123456789abcdegimopvwxyz"

_Static_assert(sizeof SPARE_KEYS > SCENE_ACTION_LIMIT, "every action finds a spare key");

/* An action may have the keys for pausing and for notes, since it could in ABI 1. */
static bool is_free(char key, const char keys[SCENE_ACTION_LIMIT])
{
    static const char host_keys[] = {HOST_KEY_SECOND, HOST_KEY_UNDO,    HOST_KEY_REDO,
                                     HOST_KEY_HINT,   HOST_KEY_RESTART, HOST_KEY_NEW,
                                     HOST_KEY_SAVE,   HOST_KEY_HELP,    HOST_KEY_QUIT};
    return key > ' ' && key <= '~' && usual_key(key) == key &&
           !memchr(host_keys, key, COUNT_OF(host_keys)) && !memchr(keys, key, SCENE_ACTION_LIMIT);
}

/* The easiest to remember: the same letter in the other case, or else a letter of the name. */
static char other_key(const struct scene_action *action, const char keys[SCENE_ACTION_LIMIT])
{
    const char other_case = (char)(action->key ^ ('a' - 'A'));
    if (isalpha((unsigned char)action->key) && is_free(other_case, keys)) {
        return other_case;
    }
    for (const char *letter = action->name; *letter; letter++) {
        if (isalpha((unsigned char)*letter) && is_free(*letter, keys)) {
            return *letter;
        }
    }
    const char *spare = SPARE_KEYS;
    while (!is_free(*spare, keys)) {
        spare++;
    }
    return *spare;
}

static int input_of(int key)
{
    static const int inputs[] = {INPUT_UP,    INPUT_DOWN,      INPUT_LEFT,        INPUT_RIGHT,
                                 INPUT_ENTER, INPUT_BACKSPACE, INPUT_MIDDLE_CLICK};
    return key < GAMEHOST_KEY_UP ? key : inputs[key - GAMEHOST_KEY_UP];
}

void bindings_update(struct bindings *bindings, const struct scene *scene, bool is_playing)
{
    char *keys = bindings->action_keys;
    memset(keys, 0, SCENE_ACTION_LIMIT);
    /* Wishes come first, so that no substitute takes a key that a later action asked for. */
    for (size_t i = 0; i < scene->action_count; i++) {
        if (is_free(scene->actions[i].key, keys)) {
            keys[i] = scene->actions[i].key;
        }
    }
    for (size_t i = 0; i < scene->action_count; i++) {
        if (!keys[i]) {
            keys[i] = other_key(&scene->actions[i], keys);
        }
    }
    for (size_t i = 0; i < scene->key_count; i++) {
        bindings->is_owned[input_of(scene->keys[i].key)] = true;
        bindings->owns_any = true;
    }
    bindings->is_owned[INPUT_DELETE] = bindings->is_owned[INPUT_BACKSPACE];
    bindings->is_playing = is_playing;
    bindings->asks_for_line =
        is_playing && (scene->prompt || (!scene->cells && !bindings->owns_any));
}

static bool is_for_typing(const struct bindings *bindings, int key)
{
    if (bindings->is_typing) {
        return key < INPUT_NONE || key == INPUT_ENTER || key == INPUT_HOME || key == INPUT_END ||
               (key >= INPUT_BACKSPACE && key <= INPUT_RIGHT);
    }
    const bool is_character = key >= ' ' && key < INPUT_NONE;
    const bool is_cursor_key = key == INPUT_ENTER || key == INPUT_UP || key == INPUT_DOWN;
    return !bindings->is_owned[key] &&
           (is_character || key == CONTROL('p') || (is_cursor_key && !bindings->has_cursor));
}

enum key_use bindings_use(const struct bindings *bindings, struct event event)
{
    const int key = event.key;
    if (!bindings->is_playing || event.is_wheel) {
        return USE_HOST;
    }
    const bool is_typed = bindings->asks_for_line && is_for_typing(bindings, key);
    const bool is_action =
        key > 0 && key < INPUT_NONE && memchr(bindings->action_keys, key, SCENE_ACTION_LIMIT);
    if (!is_typed && !bindings->is_owned[key]) {
        return is_action && !bindings->is_after_escape ? USE_ACTION : USE_HOST;
    }
    if (bindings->is_after_escape) {
        return is_action ? USE_ACTION : USE_HOST;
    }
    return is_typed ? USE_TYPING : USE_OWNED;
}

const char *action_line(const struct bindings *bindings, const struct scene *scene, int key)
{
    const char *found =
        key < INPUT_NONE ? memchr(bindings->action_keys, key, scene->action_count) : NULL;
    return found ? scene->actions[found - bindings->action_keys].line : NULL;
}

const char *owned_key_line(const struct scene *scene, int key, struct cell_index cursor)
{
    const char *line = NULL;
    for (size_t i = 0; i < scene->key_count; i++) {
        const struct scene_key *bound = &scene->keys[i];
        if (input_of(bound->key) != (key == INPUT_DELETE ? INPUT_BACKSPACE : key)) {
            continue;
        }
        if (bound->row == cursor.row && bound->column == cursor.column) {
            return bound->line;
        }
        line = bound->row < 0 ? bound->line : line;
    }
    return line;
}

const char *add_owned_keys(struct key_row *row, const struct scene *scene)
{
    /* Each key once, with its first name, in the game's order. */
    int keys[INPUT_COUNT];
    size_t count = 0;
    const char *names[INPUT_COUNT] = {0};
    for (size_t i = 0; i < scene->key_count; i++) {
        const int key = input_of(scene->keys[i].key);
        if (!names[key] && scene->keys[i].name && key != INPUT_MIDDLE_CLICK) {
            keys[count++] = key;
        }
        names[key] = names[key] ? names[key] : scene->keys[i].name;
    }
    for (size_t first = 0; first < count; first++) {
        const char *name = names[keys[first]];
        int group[INPUT_COUNT];
        size_t size = 0;
        for (size_t i = first; name && i < count; i++) {
            if (names[keys[i]] && strcmp(names[keys[i]], name) == 0) {
                names[keys[i]] = NULL;
                group[size++] = keys[i];
            }
        }
        key_row_add_group(row, group, size, name);
    }
    return names[INPUT_MIDDLE_CLICK];
}

/* The beat */

/* After a longer stall, the beats that were missed would rush past before the player could act. */
#define LONGEST_CATCH_UP 0.25

void beat_set(struct beat *beat, double interval, double now)
{
    if (interval != beat->interval) {
        const double last = beat->interval > 0 ? beat->due - beat->interval : now;
        beat->due = last + interval > now ? last + interval : now;
        beat->interval = interval;
    }
}

bool beat_take(struct beat *beat, double now)
{
    if (beat->interval == 0 || now < beat->due) {
        return false;
    }
    beat->due = (now - beat->due > LONGEST_CATCH_UP ? now : beat->due) + beat->interval;
    return true;
}
