#include "host/instance.h"

#include "host/random.h"
#include "util/file.h"

#include <setjmp.h>
#include <unistd.h>

#define STYLE_LIMIT MIB
#define DATA_FILE_LIMIT 16
#define DATA_SIZE_LIMIT (16 * MIB) /* For all of them. */

enum stage {
    STAGE_EMPTY,
    STAGE_PLAYING,
    STAGE_OVER,
    STAGE_ABANDONED /* Stopped in mid-call, so its state cannot be trusted even by `finish`. */
};

enum call {
    CALL_START,
    CALL_FEED,
    CALL_SHOW,
    CALL_HINT
};

/* What the game is handed. It gets a pointer to const, so the way back is a member. */
struct services {
    struct gamehost_host host;
    struct instance *instance;
};

struct instance {
    struct services services;
    const struct gamehost_game *game;
    void *state;
    enum stage stage;
    struct random random;
    const struct words *arguments;
    struct buffer line;
    struct gamehost_hint *hint; /* The caller's. */
    enum call call;             /* The one in progress. */

    struct file_set files;
    char *plugin_folder;  /* NULL while no path may be read. */
    struct words missing; /* The paths that could not be read. */
    bool has_read_late;
    struct error file_error; /* Of the last file that this start could not read, or empty. */

    struct answer answer;
    struct buffer output;
    size_t output_limit;
    jmp_buf on_flood;
    bool keeps_styles;
    struct style_change *styles;
    size_t style_capacity;
};

/* Data files */

struct file_set *instance_files(struct instance *instance)
{
    return &instance->files;
}

void instance_allow_reading(struct instance *instance, const char *plugin_path)
{
    free(instance->plugin_folder);
    instance->plugin_folder =
        copy_span((struct span){plugin_path, (size_t)(file_name_of(plugin_path) - plugin_path)});
}

static const char *find_text(struct file_set *copies, const char *path)
{
    const struct named_file *copy = file_set_find(copies, file_name_of(path));
    return copy ? buffer_string(&copies->files[copy - copies->files].bytes) : NULL;
}

static bool add_copy(struct file_set *copies, const char *path, struct span bytes,
                     struct error *error)
{
    size_t total = bytes.length;
    for (size_t i = 0; i < copies->count; i++) {
        total += copies->files[i].bytes.length;
    }
    if (copies->count >= DATA_FILE_LIMIT || total > DATA_SIZE_LIMIT) {
        return FAIL(error, "a game may read %d files, of %s in all", DATA_FILE_LIMIT,
                    format_size(DATA_SIZE_LIMIT).text);
    }
    if (memchr(bytes.bytes, '\0', bytes.length)) {
        return FAIL(error, "not a text file in UTF-8");
    }
    SCOPED(buffer) text = {0};
    add_with_line_ends(&text, without_byte_order_mark(bytes), "\n");
    return file_set_add(copies, span_of(file_name_of(path)), buffer_span(&text), error);
}

static bool load_file(struct instance *instance, const char *path, struct error *error)
{
    if (!instance->plugin_folder) {
        return FAIL(error, "the transcript holds no copy of it");
    }
    /* A path that failed stays failed, as it will in a replay. */
    if (words_contain(&instance->missing, path)) {
        return FAIL(error, "it could not be read before");
    }
    const bool is_beside_plugin = path[0] != '/' && access(path, F_OK) != 0;
    SCOPED_FREE char *found =
        format_string("%s%s", is_beside_plugin ? instance->plugin_folder : "", path);
    SCOPED(contents) contents = {0};
    bool is_loaded = contents_load(&contents, found, DATA_SIZE_LIMIT, error);
    if (is_loaded) {
        is_loaded = add_copy(&instance->files, path, contents.bytes, error);
    }
    if (!is_loaded) {
        words_add(&instance->missing, span_of(path));
    }
    return is_loaded;
}

/* The services that a game calls */

static struct instance *instance_of(const struct gamehost_host *host)
{
    return ((const struct services *)host)->instance;
}

static void serve_write(const struct gamehost_host *host, const char *bytes, size_t length)
{
    struct instance *instance = instance_of(host);
    if (length > instance->output_limit - instance->output.length) {
        longjmp(instance->on_flood, 1);
    }
    if (length > 0) {
        buffer_add(&instance->output, (struct span){bytes, length});
    }
}

GAMEHOST_FORMAT(2, 3)
static void serve_print(const struct gamehost_host *host, const char *format, ...)
{
    struct instance *instance = instance_of(host);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&instance->output, format, arguments);
    va_end(arguments);
    if (instance->output.length > instance->output_limit) {
        longjmp(instance->on_flood, 1);
    }
}

static uint64_t serve_random_below(const struct gamehost_host *host, uint64_t bound)
{
    return random_below(&instance_of(host)->random, bound);
}

static void add_style(struct instance *instance, struct style_change change)
{
    if (instance->keeps_styles && instance->answer.style_count < STYLE_LIMIT) {
        change.offset = instance->output.length;
        APPEND(instance->styles, instance->answer.style_count, instance->style_capacity, change);
    }
}

static void serve_style(const struct gamehost_host *host, enum gamehost_style style)
{
    add_style(instance_of(host), (struct style_change){.style = style});
}

static void serve_new_page(const struct gamehost_host *host)
{
    add_style(instance_of(host), (struct style_change){.is_new_page = true});
}

static const char *serve_read_file(const struct gamehost_host *host, const char *path)
{
    struct instance *instance = instance_of(host);
    instance->has_read_late = instance->call != CALL_START;
    if (instance->has_read_late || !path) {
        return NULL;
    }
    if (!find_text(&instance->files, path) && !load_file(instance, path, &instance->file_error)) {
        set_error(&instance->file_error, "%s: %s", path, instance->file_error.message);
        return NULL;
    }
    return find_text(&instance->files, path);
}

/* The instance and its settings */

struct instance *instance_create(const struct gamehost_game *game)
{
    struct instance *instance = allocate(1, sizeof *instance);
    instance->services.host = (struct gamehost_host){
        .write = serve_write,
        .print = serve_print,
        .random_below = serve_random_below,
        .style = serve_style,
        .new_page = serve_new_page,
        .read_file = serve_read_file,
    };
    instance->services.instance = instance;
    instance->game = game;
    instance->state = allocate(1, game->state_size);
    instance->output_limit = DEFAULT_OUTPUT_LIMIT;
    return instance;
}

void instance_destroy(struct instance *instance)
{
    instance_finish(instance);
    file_set_free(&instance->files);
    words_free(&instance->missing);
    free(instance->plugin_folder);
    buffer_free(&instance->line);
    buffer_free(&instance->output);
    free(instance->styles);
    free(instance->state);
    free(instance);
}

void instance_keep_styles(struct instance *instance)
{
    instance->keeps_styles = true;
}

void instance_set_muted(struct instance *instance, bool muted)
{
    instance->services.host.muted = muted;
}

void instance_set_output_limit(struct instance *instance, size_t bytes_a_call)
{
    instance->output_limit = bytes_a_call;
}

/* Calling the game */

static enum gamehost_result call_entry(struct instance *instance)
{
    const struct gamehost_game *game = instance->game;
    const struct gamehost_host *host = &instance->services.host;
    switch (instance->call) {
    case CALL_START:
        return game->start(instance->state, host, (int)instance->arguments->count,
                           words_argv(instance->arguments));
    case CALL_FEED:
        return game->feed(instance->state, host, buffer_string(&instance->line),
                          instance->line.length);
    case CALL_SHOW:
        game->show(instance->state, host);
        break;
    case CALL_HINT:
        game->hint(instance->state, host, instance->hint);
        break;
    }
    return GAMEHOST_ACCEPTED;
}

/* A game that prints in an endless loop never returns, so the services jump back to here. */
static enum answer_fault call_guarded(struct instance *instance)
{
    if (setjmp(instance->on_flood) != 0) {
        return FAULT_FLOOD;
    }
    instance->answer.result = call_entry(instance);
    if (instance->has_read_late) {
        return FAULT_LATE_READ;
    }
    const uint32_t version = instance->game->abi_version;
    const unsigned last = version == 1   ? GAMEHOST_LEFT
                          : version == 2 ? GAMEHOST_DRAWN
                                         : GAMEHOST_ENDED;
    return (unsigned)instance->answer.result > last ? FAULT_BAD_RESULT : FAULT_NONE;
}

static const struct answer *call_game(struct instance *instance, enum call call)
{
    struct answer *answer = &instance->answer;
    if (instance_is_over(instance)) {
        return answer;
    }
    const struct random before = instance->random;
    buffer_clear(&instance->output);
    answer->style_count = 0;
    instance->call = call;
    instance->has_read_late = false;
    answer->fault = call_guarded(instance);
    answer->output = buffer_span(&instance->output);
    answer->styles = instance->styles;

    if (answer->fault != FAULT_NONE) {
        answer->result = GAMEHOST_LEFT;
        instance->stage = STAGE_ABANDONED;
    } else if (answer->result >= GAMEHOST_WON) {
        instance->stage = STAGE_OVER;
    }
    if (answer->result == GAMEHOST_REJECTED || call == CALL_SHOW || call == CALL_HINT) {
        instance->random = before;
    }
    return answer;
}

const struct answer *instance_start(struct instance *instance, uint64_t seed,
                                    const struct words *arguments)
{
    instance_finish(instance);
    memset(instance->state, 0, instance->game->state_size);
    instance->services.host.seed = seed;
    instance->random = (struct random){seed};
    instance->arguments = arguments;
    instance->stage = STAGE_PLAYING;
    instance->file_error.message[0] = '\0';
    if (call_game(instance, CALL_START)->result != GAMEHOST_REJECTED) {
        return &instance->answer;
    }
    /* The game knows only that it got no file, so the cause is added to its one line. */
    struct span said = instance->answer.output;
    if (instance->file_error.message[0] && said.length > 0) {
        instance->output.length = span_take(&said, '\n').length;
        buffer_print(&instance->output, " (%s)\n", instance->file_error.message);
        instance->answer.output = buffer_span(&instance->output);
    }
    instance->stage = STAGE_OVER;
    return &instance->answer;
}

void instance_finish(struct instance *instance)
{
    const bool has_state = instance->stage == STAGE_PLAYING || instance->stage == STAGE_OVER;
    instance->stage = STAGE_EMPTY;
    if (has_state && instance->game->finish) {
        instance->game->finish(instance->state);
    }
}

const struct answer *instance_feed(struct instance *instance, struct span line)
{
    buffer_set(&instance->line, line);
    return call_game(instance, CALL_FEED);
}

const struct answer *instance_show(struct instance *instance)
{
    return call_game(instance, CALL_SHOW);
}

void instance_hint(struct instance *instance, struct gamehost_hint *hint)
{
    *hint = (struct gamehost_hint){0};
    instance->hint = hint;
    if (!instance->game->hint) {
        *hint = (struct gamehost_hint){.reason = "this game gives no hints"};
    } else if (call_game(instance, CALL_HINT)->fault != FAULT_NONE) {
        *hint = (struct gamehost_hint){.reason = "the game printed too much output"};
    } else {
        hint->move[sizeof hint->move - 1] = '\0';
        hint->reason[sizeof hint->reason - 1] = '\0';
    }
}

void instance_view(const struct instance *instance, const struct gamehost_view *view)
{
    if (instance->game->view && instance->stage != STAGE_ABANDONED) {
        instance->game->view(instance->state, view);
    }
}

void instance_notes(const struct instance *instance, const struct gamehost_view *view)
{
    if (instance->game->notes && instance->stage == STAGE_PLAYING) {
        instance->game->notes(instance->state, view);
    }
}

int64_t instance_score(const struct instance *instance)
{
    const bool has_score = instance->game->score && instance->stage != STAGE_ABANDONED;
    return has_score ? instance->game->score(instance->state) : 0;
}

const struct gamehost_game *instance_game(const struct instance *instance)
{
    return instance->game;
}

const void *instance_state(const struct instance *instance)
{
    return instance->state;
}

bool instance_is_over(const struct instance *instance)
{
    return instance->stage != STAGE_PLAYING;
}

const struct answer *instance_answer(const struct instance *instance)
{
    return &instance->answer;
}

void instance_describe_rejection(struct span said, const char *game, struct error *error)
{
    struct span lines = said.length > 0 ? said : span_of("bad arguments");
    const struct span cause = span_take(&lines, '\n');
    set_error(error, "%s: %.*s", game, (int)cause.length, cause.bytes);
}

const char *answer_fault_text(enum answer_fault fault)
{
    switch (fault) {
    case FAULT_FLOOD:
        return "printed too much output";
    case FAULT_LATE_READ:
        return "called read_file() outside start()";
    default:
        return "returned a value that is no gamehost_result";
    }
}
