#include "play/paint.h"

#include "util/memory.h"

#define CLEAR_SCREEN "\033[H\033[2J"

/* The terminal's own palette suits its background; the hues that it lacks are mid-tones. */
static const char *code_of(enum gamehost_style style)
{
    static const char *const codes[] = {
        [GAMEHOST_PLAIN] = "",
        [GAMEHOST_FAINT] = ";2",
        [GAMEHOST_STRONG] = ";1",
        [GAMEHOST_COVERED] = "",
        [GAMEHOST_MARKED] = ";1;7;31",
        [GAMEHOST_LIT] = ";1;33",
        [GAMEHOST_GOOD] = ";1;32",
        [GAMEHOST_BAD] = ";1;31",
        [GAMEHOST_HUE_1] = ";38;5;33",
        [GAMEHOST_HUE_2] = ";32",
        [GAMEHOST_HUE_3] = ";31",
        [GAMEHOST_HUE_4] = ";35",
        [GAMEHOST_HUE_5] = ";38;5;166",
        [GAMEHOST_HUE_6] = ";36",
        [GAMEHOST_HUE_7] = ";38;5;136",
        [GAMEHOST_HUE_8] = ";38;5;244",
        [GAMEHOST_TILE_1] = ";7;38;5;33",
        [GAMEHOST_TILE_2] = ";7;32",
        [GAMEHOST_TILE_3] = ";7;31",
        [GAMEHOST_TILE_4] = ";7;35",
        [GAMEHOST_TILE_5] = ";7;38;5;166",
        [GAMEHOST_TILE_6] = ";7;36",
        [GAMEHOST_TILE_7] = ";7;38;5;136",
        [GAMEHOST_TILE_8] = ";7;38;5;244",
    };
    return (size_t)style < COUNT_OF(codes) ? codes[style] : "";
}

static void set_style(struct buffer *out, enum gamehost_style *current, enum gamehost_style wanted)
{
    if (wanted != *current) {
        buffer_add_text(out, "\033[0");
        buffer_add_text(out, code_of(wanted));
        buffer_add_byte(out, 'm');
        *current = wanted;
    }
}

void paint_reply(struct buffer *out, const struct reply *reply, struct paint paint)
{
    enum gamehost_style style = GAMEHOST_PLAIN;
    size_t done = 0;
    for (size_t i = 0; i < reply->style_count; i++) {
        const struct style_change *change = &reply->styles[i];
        buffer_add(out, span_slice(reply->output, done, change->offset));
        done = change->offset;
        if (change->is_new_page) {
            buffer_add_text(out, paint.clears_screen ? CLEAR_SCREEN : "");
        } else if (paint.has_color) {
            set_style(out, &style, change->style);
        }
    }
    buffer_add(out, span_from(reply->output, done));
    set_style(out, &style, GAMEHOST_PLAIN);
}
