/* Stands in for the emulator in a build without libvterm. */
#include "program/screen.h"

struct emulator *emulator_create(struct screen_choice choice, struct buffer *keyboard,
                                 struct error *error)
{
    (void)choice, (void)keyboard;
    set_error(error, "a screen needs libvterm, and this gamehost was built without it; install "
                     "libvterm-dev and build again");
    return NULL;
}

void emulator_destroy(struct emulator *emulator)
{
    (void)emulator;
}

void emulator_take(struct emulator *emulator, struct span output)
{
    (void)emulator, (void)output;
}

struct span emulator_screen(struct emulator *emulator)
{
    (void)emulator;
    return span_of("");
}

bool emulator_has_changed(struct emulator *emulator)
{
    (void)emulator;
    return false;
}

struct span emulator_paint(struct emulator *emulator)
{
    return emulator_screen(emulator);
}
