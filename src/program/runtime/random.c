/* The random numbers that a program gets, and the seeds that it gives. */
#include "pin.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* Where a seed comes from. It is the program's own unless it can be worked out from what the
 * program was given, such as the clock. A wrong guess in that direction does little harm: the
 * program still repeats itself. */

/* A constant that is mixed into a seed is taken to lie below this, and a date above it. */
#define SMALL 65536

/* How far before a call its argument is loaded, in bytes of code. */
#define CALL_REACH 16

/* The call of a stand-in. The frame starts with the caller's frame pointer, if that keeps one. */
struct caller {
    const unsigned char *return_address;
    void *const *frame;
};

#define CALLER ((struct caller){__builtin_return_address(0), __builtin_frame_address(0)})

static _Atomic uint64_t sources[SOURCE_COUNT]; /* 0 until the program has asked. */
static char *const *arguments;

/* glibc hands a constructor the arguments of main(). */
__attribute__((constructor)) static void keep_arguments(int argc, char *const *argv)
{
    arguments = argc > 0 ? argv + 1 : NULL;
}

void remember_source(enum source source, uint64_t value)
{
    atomic_store_explicit(&sources[source], value, memory_order_relaxed);
}

STAND_IN pid_t getpid(void)
{
    const pid_t number = REAL(getpid)();
    remember_source(SOURCE_PROCESS_NUMBER, (uint64_t)number);
    leave_note(PIN_NOTE_PROCESS_NUMBER);
    return number;
}

/* The value itself, in a coarser unit or shifted. */
static bool is_part(uint32_t seed, uint64_t value)
{
    for (uint64_t decimal = value, binary = value; binary >= SMALL; decimal /= 10, binary /= 2) {
        if (seed >= SMALL && (seed == (uint32_t)decimal || seed == (uint32_t)binary)) {
            return true;
        }
    }
    return seed == (uint32_t)value;
}

/* The product has wrapped, so this divides by multiplying with an inverse modulo 2^32. */
static bool is_small_multiple(uint32_t seed, uint32_t value)
{
    const int twos = __builtin_ctz(value | SMALL);
    const uint32_t odd = value >> twos | 1;
    uint32_t inverse = odd;
    while (odd * inverse != 1) {
        inverse *= 2 - odd * inverse; /* Newton's method. */
    }
    const uint32_t factor = (seed >> twos) * inverse % SMALL;
    return seed == value * factor || seed == value * (factor - SMALL);
}

/* No modulus divides the clock's first second, or srand(42) would match a transcript's seed 42. */
static bool is_remainder(uint32_t seed, uint64_t value)
{
    static const uint32_t moduli[] = {1000,      1024,      10000,     32767,   32768,
                                      65535,     65536,     100000,    1000000, 10000000,
                                      100000000, INT32_MAX, UINT32_MAX};
    for (size_t i = 0; i < sizeof moduli / sizeof moduli[0]; i++) {
        if (seed == value % moduli[i]) {
            return true;
        }
    }
    return false;
}

static bool is_mixed_with_constant(uint32_t seed, uint64_t value)
{
    if (seed < SMALL || value < SMALL) {
        return is_remainder(seed, value);
    }
    const uint64_t divisor = value / seed;
    const bool is_near = seed - (uint32_t)value + SMALL < 2 * SMALL; /* Above it, or below. */
    return is_near || is_small_multiple(seed, (uint32_t)value) ||
           (divisor > 0 && divisor < seed / SMALL && value / divisor == seed) ||
           is_remainder(seed, value);
}

static bool is_mixed_with_source(uint32_t seed, uint32_t a)
{
    for (enum source other = 0; other < SOURCE_COUNT; other++) {
        const uint32_t b = (uint32_t)sources[other];
        if (b != 0 && b != a && (seed == a + b || seed == a - b || seed == (a ^ b))) {
            return true;
        }
        if (b != 0 && seed == a * b) {
            return true;
        }
    }
    return false;
}

static bool is_made_of(uint32_t seed, enum source source, uint64_t value)
{
    if (source == SOURCE_PROCESS_NUMBER) {
        /* What is made of this would not repeat, so here the guess goes the other way. */
        return seed >= SMALL || seed == value || is_mixed_with_source(seed, (uint32_t)value);
    }
    return is_part(seed, value) || (seed >= SMALL && is_mixed_with_source(seed, (uint32_t)value)) ||
           (source < SOURCE_FIRST_ERRATIC && is_mixed_with_constant(seed, value));
}

static bool is_computed(uint32_t seed)
{
    for (enum source source = 0; seed != 0 && source < SOURCE_COUNT; source++) {
        const uint64_t value = sources[source];
        if (value != 0 && is_made_of(seed, source, value)) {
            return true;
        }
    }
    return false;
}

#ifdef __x86_64__

/* Parts of instructions. An operand is a variable's place, at one or four bytes from %rbp. */
enum {
    STORE = 0x89,
    LOAD = 0x8B,
    STORE_CONSTANT = 0xC7,
    CALL = 0xE8,
    REGISTER_BITS = 0x38, /* Of an operand's first byte. With all of them set, it is %edi. */
    NEAR_OPERAND = 0x45,
    FAR_OPERAND = 0x85
};

#define PROLOGUE "\x55\x48\x89\xE5"        /* push %rbp; mov %rsp, %rbp */
#define COPY_TO_ARGUMENT "\x89\xC7"        /* mov %eax, %edi */
#define ONLY_A_CALL "\x48\x83\xEC\x08\xE8" /* sub $8, %rsp; call */

/* How soon after its prologue a function has stored its parameter. */
#define PROLOGUE_REACH 64

/* Moves the address back to the start of the segment that holds it. */
static int find_segment(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    const unsigned char **address = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uintptr_t offset = (uintptr_t)*address - object->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && offset < segment->p_memsz) {
            *address -= offset;
            return true;
        }
    }
    return false;
}

static bool is_operand(const unsigned char *code, unsigned char kind)
{
    return (*code & ~REGISTER_BITS) == kind;
}

/* For a call whose first argument is a local variable: the operand of the last instruction before
 * it that sets the variable, or NULL. Sets the operand's length. */
static const unsigned char *find_assignment(const unsigned char *return_address, size_t *length)
{
    const unsigned char *end = return_address - (return_address[-5] == CALL ? 5 : 6);
    end -= memcmp(end - 2, COPY_TO_ARGUMENT, 2) == 0 ? 2 : 0;
    const unsigned char kind = is_operand(end - 2, NEAR_OPERAND) ? NEAR_OPERAND : FAR_OPERAND;
    *length = kind == NEAR_OPERAND ? 2 : 5;
    const unsigned char *variable = end - *length;
    if (variable[-1] != LOAD || !is_operand(variable, kind)) {
        return NULL;
    }
    const unsigned char *start = variable;
    dl_iterate_phdr(find_segment, &start);
    for (const unsigned char *code = variable; code > start && memcmp(code, PROLOGUE, 4) != 0;
         code--) {
        if (is_operand(code, kind) && code[-1] != LOAD &&
            memcmp(code + 1, variable + 1, *length - 1) == 0) {
            return code;
        }
    }
    return NULL;
}

/* Whether this constant is the call's first argument. An optimiser loads it just before the call.
 * Without one, it may come by way of a local variable, or of the calling function's parameter. */
static bool is_in_code(uint32_t seed, struct caller caller)
{
    unsigned char load[1 + sizeof seed] = {0xBF}; /* mov $seed, %edi */
    memcpy(load + 1, &seed, sizeof seed);
    const unsigned char short_load[] = {0x6A, (unsigned char)seed, 0x5F}; /* push $seed; pop %rdi */
    if (memcmp(caller.return_address - 9, ONLY_A_CALL, 5) == 0) {
        caller.return_address = caller.frame[3]; /* Its function only hands its parameter on. */
    }
    while (true) {
        const unsigned char *near = caller.return_address - CALL_REACH;
        if (memmem(near, CALL_REACH, load, sizeof load) ||
            (seed <= INT8_MAX && memmem(near, CALL_REACH, short_load, sizeof short_load))) {
            return true;
        }
        size_t length = 0;
        const unsigned char *operand = find_assignment(caller.return_address, &length);
        if (!operand || operand[-1] != STORE || (*operand & REGISTER_BITS) != REGISTER_BITS) {
            return operand && operand[-1] == STORE_CONSTANT &&
                   memcmp(operand + length, &seed, sizeof seed) == 0;
        }
        if (!memmem(operand - PROLOGUE_REACH, PROLOGUE_REACH, PROLOGUE, 4)) {
            return false;
        }
        void *const *frame = caller.frame[0];
        caller = (struct caller){frame[1], frame};
    }
}

#else

/* Whether an instruction just before the call loads this constant as the first argument. */
static bool is_in_code(uint32_t seed, struct caller caller)
{
#ifdef __aarch64__
    const uint32_t load[] = {0x52800000 | seed % SMALL << 5}; /* mov w0, #low_half */
#else
    const uint32_t load[] = {seed};
#endif
    return memmem(caller.return_address - CALL_REACH, CALL_REACH, load, sizeof load) != NULL;
}

#endif

static bool is_in_text(uint32_t seed, const char *text, const char *end)
{
    while (text < end) {
        uint32_t number = 0;
        for (; text < end && *text >= '0' && *text <= '9'; text++) {
            number = number * 10 + (uint32_t)(*text - '0');
        }
        if (number == seed) {
            return true;
        }
        text += text < end;
    }
    return false;
}

/* One that is written out is its own even if it could have been computed: the pinned clock's first
 * microsecond is 1, and so is many a seed. */
static bool is_own_seed(uint32_t seed, struct caller caller)
{
    if (!is_computed(seed)) {
        return true;
    }
    for (char *const *word = arguments; word && *word; word++) {
        if (is_in_text(seed, *word, strchr(*word, '\0'))) {
            return true;
        }
    }
    return is_in_code(seed, caller) || is_in_text(seed, stdin->_IO_read_base, stdin->_IO_read_ptr);
}

/* The C library's generators. rand() has a stream to itself, which no other source disturbs. */

#define MULTIPLIER 16807
#define MODULUS 2147483647
#define STATE_FOR_ZERO 123459876

/* The last seed was the program's own, so the numbers are the C library's. */
static atomic_bool has_own_seed;

/* Park and Miller's "minimal standard". */
static uint32_t next_rand(void)
{
    static _Atomic uint32_t state; /* 0 until the first draw. */
    uint32_t old = state;
    uint32_t next = 0;
    do {
        const uint64_t from = old ? old : pinned_seed() % MODULUS;
        next = (uint32_t)((from ? from : STATE_FOR_ZERO) * MULTIPLIER % MODULUS);
    } while (!atomic_compare_exchange_weak(&state, &old, next));
    remember_source(SOURCE_RAND, next);
    return next;
}

/* A seed from the clock changes nothing: solutions differ in how often they seed, and must all get
 * the same numbers. Returns whether this seed is kept. */
static bool keeps_seed(unsigned seed, struct caller caller)
{
    if (!is_format_1()) {
        has_own_seed = is_own_seed(seed, caller);
    } else if (are_notes_read() && is_own_seed(seed, caller)) {
        leave_note(PIN_NOTE_SEED_IGNORED);
    }
    return has_own_seed;
}

STAND_IN int rand(void)
{
    return has_own_seed ? REAL(rand)() : (int)next_rand();
}

STAND_IN long random(void)
{
    return has_own_seed ? REAL(random)() : (long)next_rand();
}

STAND_IN void srand(unsigned seed)
{
    if (keeps_seed(seed, CALLER)) {
        REAL(srand)(seed);
    }
}

STAND_IN void srandom(unsigned seed)
{
    if (keeps_seed(seed, CALLER)) {
        REAL(srandom)(seed);
    }
}

STAND_IN char *initstate(unsigned seed, char *state, size_t size)
{
    keeps_seed(seed, CALLER);
    return REAL(initstate)(seed, state, size);
}

/* The numbers of drand48() are the same everywhere, so a seed is replaced only if it would differ
 * in the next run, although the clock is pinned. */
STAND_IN void srand48(long seed)
{
    const bool may_differ =
        sources[SOURCE_PROCESS_NUMBER] != 0 || sources[SOURCE_RUNNING_MOMENT] != 0;
    const bool is_replaced = !is_format_1() && may_differ && !is_own_seed((uint32_t)seed, CALLER);
    REAL(srand48)(is_replaced ? (long)pinned_seed() : seed);
}

/* The system's random numbers: its calls, its devices and std::random_device. */

#define ENTROPY_LIMIT 256

#define RANDOM_DEVICE makedev(1, 8)
#define URANDOM_DEVICE makedev(1, 9)

/* Declared here, since not every C library's headers have them. */
/* NOLINTBEGIN(readability-redundant-declaration) */
STAND_IN uint32_t arc4random(void);
STAND_IN uint32_t arc4random_uniform(uint32_t bound);
STAND_IN void arc4random_buf(void *bytes, size_t length);
/* NOLINTEND(readability-redundant-declaration) */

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
