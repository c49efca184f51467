/* The motors. Nothing else may switch them on. */
#pragma once
#include <stdint.h>

#define RUN_LIMIT_MS 8000
#define COOL_DOWN_MS 2000

/* NULL if the job has started, else the word for why not. */
const char *shuffler_start(uint32_t job, uint32_t ms);
void shuffler_stop(const char *reason);
void shuffler_tick(void);
/* Adds the last job, its state and the cool-down left to the reply. */
void shuffler_report(void);
