#include "transcript/regex.h"

#include <ctype.h>
#include <regex.h>

#define EXPANDED_SIZE_LIMIT 2000
#define DEPTH_LIMIT 32

struct regex {
    struct buffer source;
    enum regex_reach reach;
    regex_t exact;
    regex_t any_case; /* Compiled when first needed. */
    bool has_any_case;
};

/* Returns the ']' that closes the bracket expression at `at`, or the last byte if none does. */
static const char *bracket_end(const char *at)
{
    at += at[1] == '^';
    at += at[1] == ']';
    while (at[1] && *++at != ']') {
        if (at[0] == '[' && at[1] && strchr(":.=", at[1])) {
            const char closing[] = {at[1], ']', '\0'};
            const char *class_end = strstr(at + 2, closing);
            at = class_end ? class_end + 1 : at;
        }
    }
    return at;
}

/* The last byte of the escape, the bracket expression or the single byte at `at`. */
static const char *item_end(const char *at)
{
    return *at == '[' ? bracket_end(at) : at + (*at == '\\' && at[1]);
}

/* How many copies the C library makes for the repetition at `*at`, which it leaves at its end. */
static uint64_t take_copies(const char **at)
{
    uint64_t most = **at == '+' ? 2 : 1;
    if (**at == '{') {
        for (uint64_t bound = 0; (*at)[1] && *++*at != '}' && most <= EXPANDED_SIZE_LIMIT;) {
            bound = isdigit((unsigned char)**at) ? bound * 10 + (uint64_t)(**at - '0') : 0;
            most = MAX(most, bound + 1);
        }
    }
    return most;
}

/* regcomp() writes repetitions out, so a dozen bytes can ask it for gigabytes. */
static bool is_affordable(const char *source)
{
    uint64_t group_starts[DEPTH_LIMIT];
    size_t depth = 0;
    uint64_t size = 0;
    uint64_t atom = 0;
    for (const char *at = source; *at && size <= EXPANDED_SIZE_LIMIT; at++) {
        if (*at == '(') {
            if (depth == DEPTH_LIMIT) {
                return false;
            }
            group_starts[depth++] = size++;
        } else if (*at == ')' && depth > 0) {
            atom = size - group_starts[--depth];
        } else if (strchr("*+?{", *at)) {
            const uint64_t repeated = atom * take_copies(&at) + 1;
            size += repeated - atom;
            atom = repeated;
        } else {
            at = item_end(at);
            size++;
            atom = 1;
        }
    }
    return size <= EXPANDED_SIZE_LIMIT;
}

/* The C library searches by trying each start in turn, which is quadratic in a long line. With
 * "anything" before each alternative, one try does it. */
static void add_for_search(struct buffer *out, const char *source)
{
    static const char anything[] = "[^\n]*";
    size_t depth = 0;
    buffer_add_text(out, anything);
    for (const char *at = source; *at; at = item_end(at) + 1) {
        buffer_add(out, (struct span){at, (size_t)(item_end(at) + 1 - at)});
        depth += *at == '(';
        depth -= *at == ')' && depth > 0;
        buffer_add_text(out, *at == '|' && depth == 0 ? anything : "");
    }
}

/* What is compiled is only ever tried at the start of a line. Returns regcomp()'s code. */
static int compile(struct regex *regex, regex_t *compiled, int flags)
{
    SCOPED(buffer) search = {0};
    const char *source = buffer_string(&regex->source);
    if (regex->reach == REGEX_ANYWHERE) {
        add_for_search(&search, source);
        source = buffer_string(&search);
    }
    return regcomp(compiled, source, REG_EXTENDED | flags);
}

struct regex *regex_create(struct span source, enum regex_reach reach, struct error *error)
{
    struct regex *regex = allocate(1, sizeof *regex);
    regex->reach = reach;
    buffer_add(&regex->source, source);
    int code = 0;
    if (memchr(source.bytes, '\0', source.length)) {
        set_error(error, "a regular expression cannot hold a NUL byte");
    } else if (!is_affordable(buffer_string(&regex->source))) {
        set_error(error,
                  "the regular expression is past the limit of %d items, with its repetitions "
                  "written out, or of %d nested groups",
                  EXPANDED_SIZE_LIMIT, DEPTH_LIMIT);
    } else if ((code = compile(regex, &regex->exact, 0)) != 0) {
        regerror(code, &regex->exact, error->message, sizeof error->message);
        set_error(error, "bad regular expression: %s", error->message);
    } else {
        return regex;
    }
    buffer_free(&regex->source);
    free(regex);
    return NULL;
}

void regex_destroy(struct regex *regex)
{
    if (!regex) {
        return;
    }
    if (regex->has_any_case) {
        regfree(&regex->any_case);
    }
    regfree(&regex->exact);
    buffer_free(&regex->source);
    free(regex);
}

struct span regex_source(const struct regex *regex)
{
    return buffer_span(&regex->source);
}

bool regex_matches(struct regex *regex, struct span line, bool in_any_case)
{
    if (in_any_case && !regex->has_any_case) {
        regex->has_any_case = compile(regex, &regex->any_case, REG_ICASE) == 0;
    }
    regex_t *compiled = in_any_case && regex->has_any_case ? &regex->any_case : &regex->exact;
    /* Unlike regexec(), this tries only the start. It gives the longest match, or -1, or -2 for
     * want of memory. */
    const regoff_t length = re_match(compiled, line.bytes, (regoff_t)line.length, 0, NULL);
    must_have(length < -1 ? NULL : regex);
    return regex->reach == REGEX_ANYWHERE ? length >= 0 : length == (regoff_t)line.length;
}
