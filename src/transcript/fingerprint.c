#include "transcript/fingerprint.h"

#include "transcript/overlook.h"

/* The first byte has the weight 1, and each next one BASE times more, modulo 2^64. */
#define BASE UINT64_C(0x9E3779B97F4A7C15)
#define INVERSE_OF_BASE UINT64_C(0xF1DE83E19937733D)
_Static_assert((BASE * INVERSE_OF_BASE) == 1, "multiplying by the one undoes the other");

/* Adds bytes from `rest` until the window has `length` that count. */
static void widen(struct fingerprint *print, struct span rest, size_t length)
{
    for (int byte = 0; print->window_length < length &&
                       (byte = take_essential(&rest, print->ignore)) != NO_BYTE;) {
        print->window_hash += (uint64_t)byte * print->weight;
        print->weight *= BASE;
        print->window_length++;
    }
    print->window.length = (size_t)(rest.bytes - print->window.bytes);
}

static void empty_window(struct fingerprint *print, const char *start)
{
    print->window = (struct span){start, 0};
    print->window_hash = print->window_length = 0;
    print->weight = 1;
}

static void move_start(struct fingerprint *print, const char *start)
{
    if (print->window.length == 0 || start >= print->window.bytes + print->window.length) {
        empty_window(print, start);
        return;
    }
    struct span left = span_slice(print->window, 0, (size_t)(start - print->window.bytes));
    print->window = span_from(print->window, left.length);
    for (int byte = 0; (byte = take_essential(&left, print->ignore)) != NO_BYTE;) {
        print->window_hash = (print->window_hash - (uint64_t)byte) * INVERSE_OF_BASE;
        print->weight *= INVERSE_OF_BASE;
        print->window_length--;
    }
}

struct fingerprint fingerprint_of(struct span text, unsigned ignore)
{
    struct fingerprint whole = {.ignore = ignore};
    empty_window(&whole, text.bytes);
    widen(&whole, text, SIZE_MAX);
    return (struct fingerprint){
        .ignore = ignore, .hash = whole.window_hash, .length = whole.window_length};
}

bool fingerprint_take(struct fingerprint *print, struct span *rest)
{
    move_start(print, rest->bytes);
    widen(print, span_from(*rest, print->window.length), print->length);
    *rest = span_from(*rest, print->window.length);
    return print->window_length == print->length && print->window_hash == print->hash;
}
