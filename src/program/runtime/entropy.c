/* The system's random numbers: its calls, its devices and std::random_device. */
#include "entropy.h"

#include "library.h"
#include "seed_origin.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define ENTROPY_LIMIT 256

#define RANDOM_DEVICE makedev(1, 8)
#define URANDOM_DEVICE makedev(1, 9)

/* Declared here, since not every C library's headers have them. */
STAND_IN uint32_t arc4random(void);
STAND_IN uint32_t arc4random_uniform(uint32_t bound);
STAND_IN void arc4random_buf(void *bytes, size_t length);

/* What std::random_device calls in libstdc++, which would ask the processor, and in libc++. */
STAND_IN unsigned gnu_random_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");
STAND_IN unsigned llvm_random_device(void *device) __asm__("_ZNSt3__113random_deviceclEv");

static _Atomic uint64_t draws;

void gamehost_pin_restart_entropy(void)
{
    draws = 0;
}

/* The high half of SplitMix64, by Steele, Lea and Flood. */
static uint32_t next_bits(void)
{
    uint64_t bits =
        pinned_seed() + (atomic_fetch_add(&draws, 1) + 1) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    bits = (bits ^ (bits >> 31)) >> 32;
    remember_source(SOURCE_ENTROPY, bits);
    return (uint32_t)bits;
}

void fill_with_entropy(void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        ((unsigned char *)bytes)[i] = (unsigned char)next_bits();
    }
    uint32_t first = 0;
    if (length > 0) {
        memcpy(&first, bytes, length < sizeof first ? length : sizeof first);
        remember_source(SOURCE_ENTROPY, first);
    }
}

STAND_IN ssize_t getrandom(void *bytes, size_t length, unsigned flags)
{
    (void)flags;
    fill_with_entropy(bytes, length);
    return (ssize_t)length;
}

STAND_IN int getentropy(void *bytes, size_t length)
{
    if (length > ENTROPY_LIMIT) {
        errno = EIO;
        return -1;
    }
    fill_with_entropy(bytes, length);
    return 0;
}

uint32_t arc4random(void)
{
    return next_bits();
}

uint32_t arc4random_uniform(uint32_t bound)
{
    return (uint32_t)((uint64_t)next_bits() * bound >> 32);
}

void arc4random_buf(void *bytes, size_t length)
{
    fill_with_entropy(bytes, length);
}

unsigned gnu_random_device(void *device)
{
    (void)device;
    return next_bits();
}

unsigned llvm_random_device(void *device)
{
    (void)device;
    return next_bits();
}

/* The devices are known when they are read, so it does not matter who opened them, or how. */
static bool is_pinned_device(int fd)
{
    const int saved = errno;
    struct stat64 file;
    const bool is_device = !is_format_1() && fstat64(fd, &file) == 0 && S_ISCHR(file.st_mode);
    errno = saved;
    return is_device && (file.st_rdev == RANDOM_DEVICE || file.st_rdev == URANDOM_DEVICE);
}

/* A device's buffer is never filled, so other streams pay for this once for each buffer. */
static bool is_pinned_stream(const FILE *stream)
{
    return stream->_IO_read_ptr == stream->_IO_read_end && is_pinned_device(stream->_fileno);
}

static ssize_t pin_read(int fd, void *bytes, ssize_t length)
{
    if (length > 0 && is_pinned_device(fd)) {
        fill_with_entropy(bytes, (size_t)length);
    }
    return length;
}

static size_t fill_items(void *items, size_t size, size_t count)
{
    fill_with_entropy(items, size * count);
    return size > 0 ? count : 0;
}

static int next_byte(void)
{
    unsigned char byte = 0;
    fill_with_entropy(&byte, 1);
    return byte;
}

/* What _FORTIFY_SOURCE turns read() and fread() into. `room` is the size of the buffer. */
STAND_IN ssize_t __read_chk(int fd, void *bytes, size_t length, size_t room);
STAND_IN size_t __fread_chk(void *items, size_t room, size_t size, size_t count, FILE *stream);

STAND_IN ssize_t read(int fd, void *bytes, size_t length)
{
    return pin_read(fd, bytes, REAL(read)(fd, bytes, length));
}

ssize_t __read_chk(int fd, void *bytes, size_t length, size_t room)
{
    return pin_read(fd, bytes, REAL(__read_chk)(fd, bytes, length, room));
}

STAND_IN size_t fread(void *restrict items, size_t size, size_t count, FILE *restrict stream)
{
    return is_pinned_stream(stream) ? fill_items(items, size, count)
                                    : REAL(fread)(items, size, count, stream);
}

#undef fread_unlocked
STAND_IN size_t fread_unlocked(void *restrict items, size_t size, size_t count,
                               FILE *restrict stream)
{
    return is_pinned_stream(stream) ? fill_items(items, size, count)
                                    : REAL(fread_unlocked)(items, size, count, stream);
}

size_t __fread_chk(void *items, size_t room, size_t size, size_t count, FILE *stream)
{
    return size > 0 && count <= room / size && is_pinned_stream(stream)
               ? fill_items(items, size, count)
               : REAL(__fread_chk)(items, room, size, count, stream);
}

STAND_IN int fgetc(FILE *stream)
{
    return is_pinned_stream(stream) ? next_byte() : REAL(fgetc)(stream);
}

STAND_IN int getc(FILE *stream)
{
    return is_pinned_stream(stream) ? next_byte() : REAL(getc)(stream);
}
