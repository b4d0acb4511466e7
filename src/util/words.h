/* A list of strings, shaped like argv, and the shell's quoting rules. A zeroed list is empty. */
#ifndef UTIL_WORDS_H
#define UTIL_WORDS_H

#include "util/base.h"

struct words {
    char **items; /* Owned; ends in NULL once there is an item. */
    size_t count;
    size_t capacity;
};

void words_add(struct words *words, struct span word);
void words_add_each(struct words *words, const char *const *texts); /* They end in NULL. */
void words_add_all(struct words *words, const struct words *more);
bool words_contain(const struct words *words, const char *word);
void words_sort(struct words *words);

#define WORDS_ADD(words, ...) words_add_each(words, (const char *const[]){__VA_ARGS__, NULL})

/* Ends in NULL, also for an empty list. */
const char *const *words_argv(const struct words *words);

/* Adds the words of `text`, split and unquoted as a shell would, with nothing expanded. */
bool words_split(struct words *words, struct span text, struct error *error);

/* Adds `word` so that a shell, or words_split(), reads it back as one word on one line. */
void add_quoted(struct buffer *out, const char *word);

/* Adds a space and the quoted word, for each word. */
void add_quoted_words(struct buffer *out, const struct words *words);

void words_clear(struct words *words);
void words_free(struct words *words);

#endif
