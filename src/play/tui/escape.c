/* The formats are those of "XTerm Control Sequences", under Mouse Tracking and under
 * Operating System Commands. */
#include "play/tui/escape.h"

#define OLD_REPORT "[M" /* Then three bytes: button, column and row, each plus 32. */
#define OLD_REPORT_LENGTH 5
#define OLD_REPORT_BIAS 32
#define SGR_REPORT "[<"  /* Then "button;column;row", and M for a press or m for a release. */
#define CONSOLE_KEY "[[" /* Then a letter: F1 to F5 on the Linux console. */
#define BACKGROUND_REPORT "]11;rgb:" /* Then "RRRR/GGGG/BBBB", with 1 to 4 digits in each. */
#define NUMBER_LENGTH_LIMIT 5

enum {
    MOUSE_LEFT,
    MOUSE_MIDDLE,
    MOUSE_RIGHT,
    MOUSE_WHEEL_UP = 64,
    MOUSE_WHEEL_DOWN,
    MOUSE_WHEEL_LEFT,
    MOUSE_WHEEL_RIGHT,
    MOUSE_MODIFIERS = 4 | 8 | 16
};

static const struct event nothing = {.key = INPUT_NONE};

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

static int key_of_button(int button)
{
    switch (button & ~MOUSE_MODIFIERS) {
    case MOUSE_LEFT:
        return INPUT_LEFT_CLICK;
    case MOUSE_MIDDLE:
        return INPUT_MIDDLE_CLICK;
    case MOUSE_RIGHT:
        return INPUT_RIGHT_CLICK;
    case MOUSE_WHEEL_UP:
        return INPUT_UP;
    case MOUSE_WHEEL_DOWN:
        return INPUT_DOWN;
    case MOUSE_WHEEL_LEFT:
        return INPUT_LEFT;
    case MOUSE_WHEEL_RIGHT:
        return INPUT_RIGHT;
    default:
        return INPUT_NONE;
    }
}

static struct event mouse_event(int button, int column, int row)
{
    if (button < 0 || column < 1 || row < 1) {
        return nothing;
    }
    return (struct event){key_of_button(button), {row - 1, column - 1}, button >= MOUSE_WHEEL_UP};
}

/* -1 if there is none. */
static int take_number(struct span *rest)
{
    const struct span digits = span_take(rest, ';');
    int number = digits.length >= 1 && digits.length <= NUMBER_LENGTH_LIMIT ? 0 : -1;
    for (size_t i = 0; i < digits.length && number >= 0; i++) {
        const char digit = digits.bytes[i];
        number = digit >= '0' && digit <= '9' ? number * 10 + (digit - '0') : -1;
    }
    return number;
}

static struct event decode_sgr_press(struct span sequence)
{
    struct span numbers = span_slice(sequence, strlen(SGR_REPORT), sequence.length - 1);
    const int button = take_number(&numbers);
    const int column = take_number(&numbers);
    return mouse_event(button, column, take_number(&numbers));
}

static struct event decode_old_report(struct span sequence)
{
    const unsigned char *report = (const unsigned char *)sequence.bytes + strlen(OLD_REPORT);
    return mouse_event(report[0] - OLD_REPORT_BIAS, report[1] - OLD_REPORT_BIAS,
                       report[2] - OLD_REPORT_BIAS);
}

/* Green is most of how bright a colour looks, and its first digit is enough to tell. */
static struct event decode_background(struct span sequence)
{
    const bool is_report = span_starts_with(sequence, span_of(BACKGROUND_REPORT));
    span_take(&sequence, '/');
    const bool is_light = is_report && sequence.length > 0 && sequence.bytes[0] >= '8';
    return is_light ? (struct event){.key = INPUT_LIGHT} : nothing;
}

/* Arrows arrive like this with a modifier held, or where TERM names another terminal. */
static struct event decode_arrow(struct span sequence)
{
    static const int arrows[] = {INPUT_UP, INPUT_DOWN, INPUT_RIGHT, INPUT_LEFT};
    const char last = sequence.bytes[sequence.length - 1];
    const bool is_arrow = sequence.length > 1 && last >= 'A' && last <= 'D' &&
                          !span_starts_with(sequence, span_of(CONSOLE_KEY));
    return is_arrow ? (struct event){.key = arrows[last - 'A']} : nothing;
}

struct event escape_decode(struct span sequence)
{
    if (sequence.length == 0) {
        return (struct event){.key = INPUT_ESCAPE};
    }
    if (!escape_is_whole(sequence)) {
        return nothing;
    }
    if (sequence.bytes[0] == ']') {
        return decode_background(sequence);
    }
    if (span_starts_with(sequence, span_of(SGR_REPORT))) {
        return span_ends_with(sequence, "M") ? decode_sgr_press(sequence) : nothing;
    }
    return span_starts_with(sequence, span_of(OLD_REPORT)) ? decode_old_report(sequence)
                                                           : decode_arrow(sequence);
}
