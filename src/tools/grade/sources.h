/* Gives a submission's files the names that the assignment asks for. */
#ifndef TOOLS_GRADE_SOURCES_H
#define TOOLS_GRADE_SOURCES_H

#include "tools/grade/copy.h"

/* Canvas calls a second upload of main.c main-1.c. */
void sources_drop_upload_numbers(const struct copy *copy);

/* Refuses the submission unless it has each file of --source, or one that can only be meant. */
enum copy_outcome sources_find(const struct copy *copy, struct error *error);

#endif
