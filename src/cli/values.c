#include "cli/values.h"

#include "host/random.h"
#include "util/memory.h"
#include "util/number.h"
#include "util/pool.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#define JOB_LIMIT 512

bool read_flag(const char *value, void *target, struct error *error)
{
    (void)value, (void)error;
    *(bool *)target = true;
    return true;
}

bool read_text(const char *value, void *target, struct error *error)
{
    *(const char **)target = value;
    return value[0] || FAIL(error, "the value is empty");
}

static bool read_whole(const char *value, uint64_t least, uint64_t most, uint64_t *number,
                       struct error *error)
{
    return (parse_whole(span_of(value), number) && *number >= least && *number <= most) ||
           FAIL(error, "expected a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", least,
                most, value);
}

bool read_count(const char *value, void *target, struct error *error)
{
    return read_whole(value, 1, INT64_MAX, target, error);
}

bool read_seconds(const char *value, void *target, struct error *error)
{
    double *seconds = target;
    return (parse_decimal(span_of(value), seconds) && *seconds > 0) ||
           FAIL(error, "expected a number of seconds above 0, such as 10 or 0.5, not '%s'", value);
}

bool read_size(const char *value, void *target, struct error *error)
{
    uint64_t size = 0;
    if (!parse_size(span_of(value), &size) || size > SIZE_MAX / 2) {
        return FAIL(error, "expected a size, such as 4096, 64K, 16M or 1G, not '%s'", value);
    }
    *(size_t *)target = (size_t)size;
    return true;
}

static bool read_seed(const char *value, void *target, struct error *error)
{
    struct seed_choice *seed = target;
    seed->is_given = true;
    return read_whole(value, 0, UINT64_MAX, &seed->value, error);
}

struct option seed_option(struct seed_choice *seed, const char *help)
{
    return (struct option){"--seed", "N", help, read_seed, seed, 0};
}

uint64_t seed_of(struct seed_choice seed)
{
    return seed.is_given ? seed.value : random_fresh_seed();
}

static bool read_jobs(const char *value, void *target, struct error *error)
{
    uint64_t jobs = 0;
    const bool ok = read_whole(value, 1, JOB_LIMIT, &jobs, error);
    *(unsigned *)target = (unsigned)jobs;
    return ok;
}

struct option jobs_option(unsigned *jobs)
{
    *jobs = pool_default_jobs();
    return (struct option){"--jobs",  "N",  "workers (default: one for each core)",
                           read_jobs, jobs, 'j'};
}

static bool read_color(const char *value, void *target, struct error *error)
{
    static const char *const names[] = {
        [COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(value, names[i]) == 0) {
            *(enum color_choice *)target = (enum color_choice)i;
            return true;
        }
    }
    return FAIL(error, "expected auto, always or never, not '%s'", value);
}

struct option color_option(enum color_choice *color)
{
    return (struct option){"--color", "WHEN", "auto, always or never", read_color, color, 0};
}

/* A mistyped folder would let another game of the same name stand in, unnoticed. */
static bool read_folder(const char *value, void *target, struct error *error)
{
    struct stat status;
    if (stat(value, &status) != 0) {
        return FAIL(error, "%s: %s", value, strerror(errno));
    }
    words_add(target, span_of(value));
    return S_ISDIR(status.st_mode) || FAIL(error, "%s is not a folder", value);
}

struct option plugin_dir_option(struct words *folders)
{
    return (struct option){"--plugin-dir", "DIR",   "look for games here first; may be repeated",
                           read_folder,    folders, 0};
}
