#include "tools/vary.h"

#include "tools/inputs.h"
#include "transcript/writer.h"
#include "util/hash.h"

#include <ctype.h>
#include <inttypes.h>

#define TURN_LIMIT 200 /* The later turns of a test are left out. */
#define LONGEST_LINE 1200
#define LONGEST_CYCLE 4
#define MOST_CYCLES 12
#define SEED_BOUND 1000000
#define COLUMNS_SHOWN 48
#define INPUTS_SHOWN 16

/* The tests. */

bool original_read(struct original *original, const struct test_case *test_case)
{
    const struct transcript *transcript = test_case->transcript;
    struct buffer *source = &original->source;
    if (test_case->is_pair) {
        const struct setup setup = transcript_setup(transcript);
        write_heading(source, NULL, &setup);
        for (struct span rest = buffer_span(&transcript->input); rest.length > 0;) {
            struct span line = span_take(&rest, '\n');
            line.length -= span_ends_with(line, "\r");
            write_input(source, line);
        }
        write_end_of_input(source);
        write_ending(source, (struct ending){.kind = ENDING_ANY});
    } else {
        buffer_add(source, transcript->source);
    }
    struct reader reader = reader_of(buffer_span(source));
    struct error unused;
    return reader_next(&reader, &original->transcript, &unused);
}

void original_free(struct original *original)
{
    variation_free(&original->unchanged);
    play_free(&original->play);
    transcript_free(&original->transcript);
    buffer_free(&original->source);
}

static void remove_steps(struct variation *variation, size_t first, size_t end)
{
    struct step *steps = variation->steps;
    variation->argument_count -= steps[first].cause == TURN_START;
    memmove(steps + first, steps + end, (variation->count - end) * sizeof *steps);
    variation->count -= end - first;
}

static void insert_step(struct variation *variation, size_t index, struct step step)
{
    struct step *steps = variation->steps;
    memmove(steps + index + 1, steps + index, (variation->count++ - index) * sizeof *steps);
    variation->argument_count += step.cause == TURN_START;
    steps[index] = step;
    steps[index].is_changed = true;
}

struct variation variation_without(const struct variation *variation, size_t first, size_t end)
{
    struct variation copy = *variation;
    copy.line = NULL;
    copy.steps = allocate(copy.count + (size_t)MOST_CYCLES * LONGEST_CYCLE, sizeof *copy.steps);
    memcpy(copy.steps, variation->steps, copy.count * sizeof *copy.steps);
    if (first < end) {
        remove_steps(&copy, copy.argument_count + first, copy.argument_count + end);
    }
    return copy;
}

void variation_free(struct variation *variation)
{
    free(variation->steps);
    free(variation->line);
}

/* Prompts. */

static struct span without_final_space(struct span text)
{
    while (text.length > 0 && isspace((unsigned char)text.bytes[text.length - 1])) {
        text.length--;
    }
    return text;
}

/* A finished line is a prompt only if it reads like one, and a screen has none. */
static struct span prompt_before(const struct transcript *test, const struct play *play,
                                 size_t turn)
{
    const struct span output = play_part(play, turn - 1);
    const bool is_finished = span_trim(span_last_line(output)).length == 0;
    const struct span line = span_trim(span_last_line(without_final_space(output)));
    const bool asks = span_ends_with(line, ":") || span_ends_with(line, "?");
    return test->conditions.screen.columns == 0 && (asks || !is_finished) ? line : span_of("");
}

static uint64_t hash_without_digits(struct span text)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.bytes[i];
        hash = isdigit(byte) ? hash : hash_byte(hash, byte);
    }
    return hash;
}

uint64_t prompt_kind(const struct variation *variation, const struct play *play, size_t turn)
{
    const bool is_asked = turn > 0 && turn <= play->turn_count;
    return is_asked ? hash_without_digits(prompt_before(variation->test, play, turn)) : 0;
}

/* Changes to one line or argument. */

/* What a change has to draw on. `old` is the part of the line that it replaces. */
struct material {
    struct random *random;
    struct span old;
    struct span printed; /* By the reference, up to this turn. */
    const struct transcript *test;
};

static size_t below(const struct material *from, size_t bound)
{
    return bound > 0 ? (size_t)random_below(from->random, bound) : 0;
}

/* The first run of digits from a random place on, or else the first of all. May be empty. */
static struct span pick_number(const struct material *from, struct span text)
{
    const size_t place = below(from, text.length);
    for (size_t i = 0; i < text.length; i++) {
        size_t start = (place + i) % text.length;
        size_t end = start;
        while (end < text.length && isdigit((unsigned char)text.bytes[end])) {
            end++;
        }
        while (end > start && start > 0 && isdigit((unsigned char)text.bytes[start - 1])) {
            start--;
        }
        if (end > start) {
            return span_slice(text, start, end);
        }
    }
    return span_slice(text, 0, 0);
}

static void add_number_plus(struct buffer *line, struct span digits, int64_t step)
{
    uint64_t number = 0;
    if (parse_whole(digits, &number) && number < INT64_MAX) {
        buffer_print(line, "%" PRId64, (int64_t)number + step);
    }
}

static void add_neighbour(struct buffer *line, const struct material *from)
{
    add_number_plus(line, from->old, below(from, 2) == 0 ? 1 : -1);
}

/* A limit is most often a number that the program has shown, or was told. */
static void add_known_number(struct buffer *line, const struct material *from)
{
    const struct span input = buffer_span(&from->test->input);
    const struct span shown = pick_number(from, from->printed);
    const bool is_shown = shown.length > 0 && below(from, 3) > 0;
    add_number_plus(line, is_shown ? shown : pick_number(from, input), (int64_t)below(from, 3) - 1);
}

/* One number is often the limit of another. So all become the same large one, but for the first,
 * which is just beside it: 1001/1000. */
static void add_close_numbers(struct buffer *line, const struct material *from)
{
    const int round = below(from, 2) == 0 ? 1000 : 1000000;
    int number = below(from, 2) == 0 ? round + 1 : round - 1;
    for (size_t i = 0; i < from->old.length; i++) {
        if (!isdigit((unsigned char)from->old.bytes[i])) {
            buffer_add_byte(line, from->old.bytes[i]);
        } else if (i == 0 || !isdigit((unsigned char)from->old.bytes[i - 1])) {
            buffer_print(line, "%d", number);
            number = round;
        }
    }
}

static void add_in_case(struct buffer *line, struct span text, int (*first)(int), int (*rest)(int))
{
    for (size_t i = 0; i < text.length; i++) {
        buffer_add_byte(line, (char)(i == 0 ? first : rest)((unsigned char)text.bytes[i]));
    }
}

static void add_upper_case(struct buffer *line, const struct material *from)
{
    add_in_case(line, from->old, toupper, toupper);
}

static void add_lower_case(struct buffer *line, const struct material *from)
{
    add_in_case(line, from->old, below(from, 3) == 0 ? toupper : tolower, tolower);
}

static void add_start(struct buffer *line, const struct material *from)
{
    buffer_add(line, span_slice(from->old, 0, 1 + below(from, from->old.length)));
    line->length = from->old.length > 0 ? line->length : 0;
}

static void add_long_text(struct buffer *line, const struct material *from)
{
    static const size_t lengths[] = {40, 100, 300, 1100};
    const size_t length = lengths[below(from, COUNT_OF(lengths))];
    while (line->length < length) {
        buffer_add(line, from->old.length > 0 ? from->old : span_of("a"));
    }
    line->length = length;
}

static void add_printed_word(struct buffer *line, const struct material *from)
{
    buffer_add(line, pick_word(from->random, from->printed));
}

/* The line of a given file, up to where its first field ends; or one word of it. */
static void add_of_given_file(struct buffer *line, const struct material *from, bool is_last)
{
    const struct file_set *given = &from->test->given;
    if (given->count == 0) {
        return;
    }
    const struct buffer *file = &given->files[below(from, given->count)].bytes;
    struct span text = without_final_space(buffer_span(file));
    struct span row = span_trim(is_last ? span_last_line(text) : span_take(&text, '\n'));
    struct span field = row;
    for (const char *separator = ",;:\t"; *separator; separator++) {
        struct span rest = field;
        field = span_take(&rest, *separator);
    }
    buffer_add(line, below(from, 3) > 0 ? field : pick_word(from->random, row));
}

static void add_first_given(struct buffer *line, const struct material *from)
{
    add_of_given_file(line, from, false);
}

static void add_last_given(struct buffer *line, const struct material *from)
{
    add_of_given_file(line, from, true);
}

static void add_guess(struct buffer *line, const struct material *from)
{
    add_random_guess(line, from->random, from->printed);
}

static void add_near_miss(struct buffer *line, const struct material *from)
{
    add_random_near_miss(line, from->random, from->old);
}

static void add_garbage(struct buffer *line, const struct material *from)
{
    add_random_garbage(line, from->random);
}

enum changed_part {
    PART_LINE,
    PART_NUMBER, /* A line that has none gets no such change. */
    PART_WORD,   /* Or number. */
    PART_CHARACTER,
    PART_OTHER_TURN,
    PART_REPEATED_TURN,
    PART_DROPPED_TURN,
    PART_REPEATED_CYCLE, /* A cycle is the turns from a prompt until that is asked again. */
    PART_OTHER_CYCLES
};

/* A part becomes one of the `choices`, which | separates and in which & stands for the old text; or
 * what `add` makes, if that is anything. The plainest come first, to be the ones that are shown. */
static const struct change {
    enum changed_part part;
    const char *choices;
    void (*add)(struct buffer *line, const struct material *from);
    size_t fewest, most; /* Of cycles. */
} changes[] = {
    {PART_NUMBER, .choices = "0"},
    {PART_NUMBER, .choices = "-1|-&"},
    {PART_LINE, .choices = ""},
    {PART_WORD, .choices = "cat|z|Q"},
    {PART_NUMBER, .add = add_neighbour},
    {PART_NUMBER, .add = add_known_number},
    {PART_NUMBER, .choices = "1|2|3|5|9|10|&0|50|99|100|101|255|256|1000"},
    {PART_NUMBER, .choices = "65536|1000000|999999999|2147483647|2147483648|4294967297"},
    {PART_NUMBER, .choices = "&.5|&.0|0&|+&"},
    {PART_LINE, .add = add_close_numbers},
    {PART_LINE, .add = add_upper_case},
    {PART_LINE, .add = add_lower_case},
    {PART_WORD, .add = add_printed_word},
    {PART_WORD, .add = add_first_given},
    {PART_WORD, .add = add_last_given},
    {PART_LINE, .add = add_first_given},
    {PART_LINE, .add = add_last_given},
    {PART_LINE, .choices = "0|1|-1|42"},
    {PART_WORD, .choices = "&x|x&"},
    {PART_LINE, .choices = "&1|R2D2|0 & 9876543210"},
    {PART_LINE, .choices = " &|& | "},
    {PART_LINE, .choices = "& &|&&|& 1|& cat"},
    {PART_LINE, .choices = "&!|&.|Well, it's (1) a_b-c; [d] @e?"},
    {PART_LINE, .choices = "the quick brown fox jumps over the lazy dog|"
                           "THE QUICK BROWN FOX JUMPS OVER THE LAZY DOG"},
    {PART_LINE, .add = add_long_text},
    {PART_LINE, .add = add_start},
    {PART_WORD, .choices = ""},
    {PART_CHARACTER, .choices = "a|z|A|Z|&a|&Z"},
    {PART_CHARACTER, .choices = "0|1|9|&0|&1"},
    {PART_CHARACTER, .choices = "|&&| |.|& "},
    {.part = PART_OTHER_TURN},
    {.part = PART_REPEATED_TURN},
    {.part = PART_DROPPED_TURN},
    {PART_REPEATED_CYCLE, .fewest = 1, .most = 2},
    {PART_REPEATED_CYCLE, .fewest = 3, .most = 4},
    {PART_REPEATED_CYCLE, .fewest = 5, .most = 9},
    {PART_REPEATED_CYCLE, .fewest = MOST_CYCLES, .most = MOST_CYCLES},
    {PART_OTHER_CYCLES, .fewest = 2, .most = 6},
    {PART_OTHER_CYCLES, .fewest = MOST_CYCLES, .most = MOST_CYCLES},
    {PART_LINE, .add = add_guess},
    {PART_LINE, .add = add_near_miss},
    {PART_WORD, .add = add_garbage},
};

static void add_choice(struct buffer *line, const struct material *from, struct span choices)
{
    for (size_t skipped = below(from, span_count(choices, '|') + 1); skipped > 0; skipped--) {
        span_take(&choices, '|');
    }
    const struct span choice = span_take(&choices, '|');
    for (const char *at = choice.bytes; at < choice.bytes + choice.length; at++) {
        buffer_add(line, *at == '&' ? from->old : (struct span){at, 1});
    }
}

static struct span pick_part(const struct material *from, struct span line, enum changed_part part)
{
    const size_t place = below(from, line.length);
    switch (part) {
    case PART_NUMBER:
        return pick_number(from, line);
    case PART_WORD:
        return pick_word(from->random, line);
    case PART_CHARACTER:
        return span_slice(line, place, line.length > 0 ? place + 1 : 0);
    default:
        return line;
    }
}

/* Whether a person could type it, and a game would get it: the host keeps a line after a colon. */
static bool is_typable(struct span line)
{
    SCOPED(buffer) shown = {0};
    add_visible(&shown, line);
    const bool is_plain = span_equals(line, buffer_span(&shown));
    return is_plain && line.length <= LONGEST_LINE && !span_starts_with(line, span_of(":"));
}

/* For the caller to free. NULL if the change does not fit this line. */
static char *make_line(struct material from, struct span old, const struct change *change)
{
    from.old = pick_part(&from, old, change->part);
    const size_t start = (size_t)(from.old.bytes - old.bytes);
    SCOPED(buffer) line = {0};
    buffer_add(&line, span_slice(old, 0, start));
    if (change->add) {
        change->add(&line, &from);
    } else {
        add_choice(&line, &from, span_of(change->choices));
    }
    const bool fits =
        (from.old.length > 0 || change->part == PART_LINE) && (line.length > start || !change->add);
    buffer_add(&line, span_from(old, start + from.old.length));
    return fits && is_typable(buffer_span(&line)) ? copy_span(buffer_span(&line)) : NULL;
}

/* Choosing the variations. */

/* A draw is repeated until it is new. At first it must be so in each of three ways; then in two. */
#define DRAWS 48
#define DRAWS_FOR_NEW_PLACE 6
#define DRAWS_FOR_NEW_LINE 16

struct place {
    const struct variation *test;
    size_t step;
};

struct prompt_places {
    uint64_t kind;
    struct place *places;
    size_t count, capacity;
    bool is_used_up[COUNT_OF(changes)];
};

struct chooser {
    struct random random;
    struct prompt_places *prompts;
    size_t prompt_count;
    uint64_t *seen; /* A hash table, in which 0 is a free slot. */
    size_t slot_count;
    size_t round;
};

static uint64_t *slot_of(const struct chooser *chooser, uint64_t hash)
{
    size_t slot = hash % chooser->slot_count;
    while (chooser->seen[slot] != 0 && chooser->seen[slot] != hash) {
        slot = (slot + 1) % chooser->slot_count;
    }
    return &chooser->seen[slot];
}

static uint64_t hash_of(const struct variation *variation)
{
    const struct file_set *given = &variation->test->given;
    uint64_t hash =
        hash_number(hash_text(HASH_START, buffer_span(&variation->test->game)), variation->seed);
    hash = hash_number(hash, given->count > 0 ? given->files[0].bytes.length : 0);
    for (size_t i = 0; i < variation->count; i++) {
        hash = hash_text(hash_number(hash, variation->steps[i].cause), variation->steps[i].input);
    }
    return hash;
}

static struct variation unchanged(const struct transcript *test, const struct play *play)
{
    const size_t arguments = test->arguments.count;
    const size_t turns = MIN(test->turn_count, TURN_LIMIT);
    struct step *steps = allocate(arguments + turns, sizeof *steps);
    const struct variation variation = {test, test->seed, steps, arguments + turns - 1,
                                        .argument_count = arguments};
    for (size_t i = 0; i < arguments; i++) {
        steps[i] = (struct step){TURN_START, span_of(test->arguments.items[i]),
                                 .printed = play_printed(play), .prompt = i};
    }
    for (size_t turn = 1; turn < turns; turn++) {
        const size_t end = play->part_ends[MIN(turn, play->turn_count) - 1];
        steps[arguments + turn - 1] = (struct step){
            test->turns[turn].cause, transcript_input(test, turn),
            .expected = test->turns[turn].source, .printed = span_slice(play_printed(play), 0, end),
            .prompt = prompt_kind(&variation, play, turn)};
    }
    return variation;
}

/* With more kinds of prompt than `most`, the later ones could get no change anyway. */
static void add_places(struct chooser *chooser, const struct variation *test, size_t most)
{
    *slot_of(chooser, hash_of(test)) = hash_of(test);
    for (size_t i = 0; i < test->count && test->steps[i].cause != TURN_END_OF_INPUT; i++) {
        const uint64_t kind = test->steps[i].prompt;
        struct prompt_places *prompt = chooser->prompts;
        while (prompt < chooser->prompts + chooser->prompt_count && prompt->kind != kind) {
            prompt++;
        }
        if (prompt < chooser->prompts + most) {
            chooser->prompt_count += prompt->count == 0;
            prompt->kind = kind;
            APPEND(prompt->places, prompt->count, prompt->capacity, (struct place){test, i});
        }
    }
}

static struct place pick_place(struct chooser *chooser, const struct prompt_places *prompt)
{
    return prompt->places[random_below(&chooser->random, prompt->count)];
}

/* Every other round puts the new turn before the old one, so that the play still comes to its end
 * if the new one is refused. */
static void put_step(const struct chooser *chooser, struct variation *variation, size_t index,
                     struct step step)
{
    if (chooser->round % 2 == 0 || step.cause == TURN_START) {
        remove_steps(variation, index, index + 1);
    }
    insert_step(variation, index, step);
}

/* 0 if its prompt does not come again soon. A test that is left waiting may well be at it. */
static size_t cycle_length(struct place place)
{
    const struct step *steps = place.test->steps + place.step;
    const size_t left = place.test->count - place.step;
    for (size_t length = 1; length < left && length <= LONGEST_CYCLE; length++) {
        if (steps[length].prompt == steps[0].prompt) {
            return length;
        }
    }
    const bool is_waiting = place.test->test->ending.kind == ENDING_WAITING;
    return left == 1 && is_waiting && steps[0].cause != TURN_START;
}

/* They follow the cycle at `place`, if there is one. */
static void add_cycles(struct chooser *chooser, struct variation *variation, struct place place,
                       const struct change *change)
{
    const size_t count =
        change->fewest + random_below(&chooser->random, change->most - change->fewest + 1);
    size_t end = place.step + cycle_length(place);
    for (size_t cycle = 0; cycle < count && end > place.step; cycle++) {
        const struct place from = change->part == PART_OTHER_CYCLES
                                      ? pick_place(chooser, &chooser->prompts[variation->prompt])
                                      : place;
        for (size_t i = 0; i < cycle_length(from); i++) {
            insert_step(variation, end++, from.test->steps[from.step + i]);
        }
    }
}

/* Leaves the variation as it is if the change does not fit. */
static void apply(struct chooser *chooser, struct variation *variation, struct place place,
                  const struct change *change)
{
    struct step step = variation->steps[place.step];
    variation->has_other_arguments = step.cause == TURN_START;
    if (change->part == PART_DROPPED_TURN) {
        remove_steps(variation, place.step, place.step + 1);
    } else if (change->part == PART_REPEATED_TURN) {
        insert_step(variation, place.step + 1, step);
    } else if (change->most > 0) {
        add_cycles(chooser, variation, place, change);
    } else if (change->part == PART_OTHER_TURN) {
        const struct place other = pick_place(chooser, &chooser->prompts[variation->prompt]);
        put_step(chooser, variation, place.step, other.test->steps[other.step]);
    } else if (step.cause != TURN_KEY) {
        const struct material from = {&chooser->random, .printed = step.printed,
                                      .test = variation->test};
        variation->line = make_line(from, step.input, change);
        if (variation->line) {
            step.input = span_of(variation->line);
            put_step(chooser, variation, place.step, step);
        }
    }
}

/* False if the change has nothing new left to give at this kind of prompt. */
static bool draw(struct chooser *chooser, struct variation *drawn, size_t prompt, size_t change)
{
    const uint64_t at_prompt = hash_number(HASH_START, prompt);
    for (size_t draws = 0; draws < DRAWS; draws++) {
        const struct place place = pick_place(chooser, &chooser->prompts[prompt]);
        struct variation variation = variation_without(place.test, 0, 0);
        variation.prompt = prompt;
        const uint64_t old = hash_without_digits(variation.steps[place.step].input);
        apply(chooser, &variation, place, &changes[change]);
        const uint64_t whole = hash_of(&variation);
        const uint64_t line =
            variation.line ? hash_text(at_prompt, span_of(variation.line)) : whole;
        const uint64_t changed = hash_number(hash_number(at_prompt, change), old);
        if (!*slot_of(chooser, whole) &&
            (draws >= DRAWS_FOR_NEW_LINE || !*slot_of(chooser, line)) &&
            (draws >= DRAWS_FOR_NEW_PLACE || !*slot_of(chooser, changed))) {
            *slot_of(chooser, whole) = whole;
            *slot_of(chooser, line) = line;
            *slot_of(chooser, changed) = changed;
            *drawn = variation;
            return true;
        }
        variation_free(&variation);
    }
    return false;
}

/* Returns the new count. A change that is used up gets one more round, to be put before a turn. */
static size_t add_round(struct chooser *chooser, struct variation *variations, size_t count,
                        size_t tries)
{
    for (size_t change = 0; change < COUNT_OF(changes); change++) {
        for (size_t prompt = 0; prompt < chooser->prompt_count && count < tries; prompt++) {
            bool *is_used_up = &chooser->prompts[prompt].is_used_up[change];
            if (!*is_used_up && draw(chooser, &variations[count], prompt, change)) {
                count++;
            } else {
                *is_used_up = chooser->round > 0;
            }
        }
    }
    return count;
}

size_t vary(struct variation *variations, size_t tries, struct original *originals, size_t count)
{
    struct chooser chooser = {.slot_count = 2 * (3 * tries + count)};
    chooser.seen = allocate(chooser.slot_count, sizeof *chooser.seen);
    chooser.prompts = allocate(tries, sizeof *chooser.prompts);
    for (size_t i = 0; i < count; i++) {
        originals[i].unchanged = unchanged(&originals[i].transcript, &originals[i].play);
        add_places(&chooser, &originals[i].unchanged, tries);
    }
    size_t made = 0;
    for (size_t before = SIZE_MAX; count > 0 && made < tries && made != before; chooser.round++) {
        before = made;
        made = add_round(&chooser, variations, made, tries);
        const struct original *original = &originals[chooser.round % count];
        if (made < tries && !original->transcript.conditions.is_unpinned) {
            variations[made] = variation_without(&original->unchanged, 0, 0);
            variations[made].prompt = chooser.prompt_count;
            variations[made++].seed = random_below(&chooser.random, SEED_BOUND);
        }
    }
    for (size_t i = 0; i < chooser.prompt_count; i++) {
        free(chooser.prompts[i].places);
    }
    free(chooser.prompts);
    free(chooser.seen);
    return made;
}

/* A variation as a transcript. */

/* The headers that write_heading() does not know, as the test has them. */
static void add_other_headers(struct buffer *out, const struct transcript *test)
{
    const size_t length = (size_t)(test->turns[0].source.bytes - test->source.bytes);
    for (struct span rest = span_slice(test->source, 0, length); rest.length > 0;) {
        const struct span line = span_trim_end(span_take(&rest, '\n'));
        struct span value = line;
        const struct span name = span_trim(span_take(&value, ':'));
        if (span_is_any_case(name, "ignore") || span_is_any_case(name, "tolerance") ||
            span_is_any_case(name, "visibility")) {
            buffer_add(out, line);
            buffer_add_byte(out, '\n');
        }
    }
}

void variation_add_heading(struct buffer *out, const struct variation *variation,
                           const char *opening)
{
    SCOPED(words) arguments = {0};
    SCOPED(buffer) heading = {0};
    for (size_t i = 0; i < variation->argument_count; i++) {
        words_add(&arguments, variation->steps[i].input);
    }
    struct setup setup = transcript_setup(variation->test);
    setup.arguments = &arguments;
    setup.seed = variation->seed;
    setup.given = opening ? setup.given : NULL;
    write_heading(&heading, NULL, &setup);
    struct span rest = buffer_span(&heading);
    buffer_add(out, span_take(&rest, '\n'));
    buffer_print(out, "\n%s", opening ? opening : "");
    add_other_headers(out, variation->test);
    buffer_add(out, rest);
}

/* The test's comments are left out, since they are about other input. */
static void add_expected(struct buffer *out, struct span lines)
{
    while (lines.length > 0) {
        const struct span line = span_trim_end(span_take(&lines, '\n'));
        if (line.length > 0 && line.bytes[0] != '#') {
            buffer_add(out, line);
            buffer_add_byte(out, '\n');
        }
    }
}

static void add_cause(struct buffer *out, const struct step *step)
{
    if (step->cause == TURN_INPUT) {
        write_input(out, step->input);
    } else if (step->cause == TURN_KEY) {
        buffer_print(out, "^ %.*s\n", SPAN_WHOLE(step->input));
    } else {
        write_end_of_input(out);
    }
}

void variation_add_body(struct buffer *out, const struct variation *variation,
                        const struct play *play)
{
    const struct transcript *test = variation->test;
    const size_t turns = play ? play->turn_count : variation->count - variation->argument_count + 1;
    const bool has_failed = play && play->end.kind == REPLY_FAULT;
    const bool has_exited = play && play->end.kind == REPLY_EXITED;

    /* An update takes a program that is silent, or that ends at once, for a mistaken command,
     * unless that is what the transcript expects. */
    const bool is_silent = has_exited && play->end.status != 0 && play_printed(play).length == 0;
    struct ending ending = has_exited && turns == 1 && play->end.status != 0
                               ? (struct ending){ENDING_EXIT, play->end.status}
                               : test->ending;
    for (size_t turn = 0; turn < turns; turn++) {
        if (turn > 0) {
            add_cause(out, step_of_turn(variation, turn));
        }
        if (has_failed) {
            buffer_add_text(out, "*\n");
        } else if (!is_silent) {
            add_expected(out, turn > 0 ? step_of_turn(variation, turn)->expected
                                       : test->turns[0].source);
        }
    }
    write_ending(out, has_failed ? (struct ending){.kind = ENDING_ANY} : ending);

    /* When a program writes its files, before it ends, is its own affair. */
    const size_t files = !play ? test->written.count : has_exited ? play->part_count - turns : 0;
    for (size_t i = 0; i < files; i++) {
        write_written_file(out, test->written.files[i].name, span_of(""));
        add_expected(out, is_silent ? span_of("")
                                    : test->turns[transcript_written_part(test, i)].source);
    }
}

/* A variation in words. */

static void add_step(struct buffer *out, const struct step *step)
{
    const struct span input = step->input;
    const bool is_bare = step->cause == TURN_KEY || numeral_at(input).text.length == input.length;
    if (step->cause == TURN_END_OF_INPUT) {
        buffer_add_text(out, "the end of input");
    } else if (input.length == 0) {
        buffer_add_text(out, "nothing");
    } else if (input.length > COLUMNS_SHOWN) {
        buffer_print(out, "%zu bytes of '", input.length);
        add_visible_start(out, input, COLUMNS_SHOWN / 4);
        buffer_add_byte(out, '\'');
    } else {
        buffer_add_text(out, is_bare ? "" : "'");
        add_visible(out, input);
        buffer_add_text(out, is_bare ? "" : "'");
    }
}

size_t variation_changed_turn(const struct variation *variation, const struct play *play)
{
    size_t turn = variation->has_other_arguments ? 0 : play->turn_count - 1;
    while (turn > 0 && !step_of_turn(variation, turn)->is_changed) {
        turn--;
    }
    return turn > 0 || variation->has_other_arguments ? turn : play->turn_count - 1;
}

static void add_changed_argument(struct buffer *out, const struct variation *variation)
{
    for (size_t i = 0; i < variation->argument_count; i++) {
        if (variation->steps[i].is_changed) {
            add_step(out, &variation->steps[i]);
            buffer_print(out, " as argument %zu", i + 1);
            return;
        }
    }
    buffer_add_text(out, variation->argument_count > 0 ? "one argument fewer" : "no argument");
}

void variation_add_title(struct buffer *out, const struct variation *variation,
                         const struct play *play)
{
    const size_t turn = variation_changed_turn(variation, play);
    if (variation->has_other_arguments) {
        add_changed_argument(out, variation);
        return;
    }
    if (variation->seed != variation->test->seed || turn == 0) {
        buffer_print(out, "seed %" PRIu64, variation->seed);
        return;
    }
    const struct step *step = step_of_turn(variation, turn);
    size_t times = 1;
    while (times < turn && span_equals(step_of_turn(variation, turn - times)->input, step->input) &&
           prompt_kind(variation, play, turn - times) == prompt_kind(variation, play, turn)) {
        times++;
    }
    add_step(out, step);
    if (times > 1) {
        buffer_print(out, ", %zu times,", times);
    }
    const struct span prompt = prompt_before(variation->test, play, turn);
    if (prompt.length > 0) {
        buffer_add_text(out, " at '");
        add_visible_start(out, prompt, COLUMNS_SHOWN);
        buffer_add_byte(out, '\'');
    } else {
        buffer_print(out, " as input %zu", turn);
    }
    buffer_add_text(out, step->is_changed ? "" : ", with turns left out");
}

void variation_add_input(struct buffer *out, const struct variation *variation,
                         const struct play *play)
{
    const size_t end = variation->argument_count + play->turn_count - 1;
    for (size_t i = 0; i < end; i++) {
        const bool is_first = i == 0 || i == variation->argument_count;
        const bool is_last = i + 1 == end || i + 1 == variation->argument_count;
        const char *label = i < variation->argument_count ? "arguments: " : "input: ";
        if (is_first || is_last || end - i < INPUTS_SHOWN) {
            buffer_add_text(out, is_first ? label : ", ");
            add_step(out, &variation->steps[i]);
            buffer_add_text(out, is_last ? "\n" : "");
        } else if (end - i == INPUTS_SHOWN) {
            buffer_add_text(out, ", ...");
        }
    }
}
