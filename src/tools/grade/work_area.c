#include "tools/grade/work_area.h"

#include "util/folder.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

bool work_area_open(struct work_area *area, const struct words *mounts, const char *scratch,
                    struct error *error)
{
    const bool is_sandboxed = mounts->count > 0;
    *area = (struct work_area){.sandbox = is_sandboxed ? sandbox_open(mounts, error) : NULL};
    if (is_sandboxed && !area->sandbox) {
        return false;
    }
    area->top = is_sandboxed ? copy_string(sandbox_disk(area->sandbox))
                             : format_string("%s/XXXXXX", scratch);
    const bool has_top = is_sandboxed || mkdtemp(area->top);
    area->folder = has_top ? format_string("%s/submission", area->top) : NULL;
    area->workspace = (struct workspace){
        .folder = area->folder, .sandbox = area->sandbox, .temporary = area->top};
    return (has_top && mkdir(area->folder, S_IRWXU) == 0) ||
           FAIL(error, "cannot make a scratch folder: %s", strerror(errno));
}

void work_area_close(struct work_area *area)
{
    if (!area->sandbox && area->folder) {
        folder_remove(area->top);
    }
    sandbox_close(area->sandbox);
    free(area->folder);
    free(area->top);
    *area = (struct work_area){0};
}

bool work_area_allow(struct work_area *area, size_t bytes, size_t copies, struct error *error)
{
    return !area->sandbox || sandbox_allow(area->sandbox, bytes, copies, error);
}

bool work_area_has_worked(const struct work_area *area, struct error *error)
{
    return !area->sandbox || sandbox_has_worked(area->sandbox, error);
}
