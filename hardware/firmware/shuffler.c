#include "shuffler.h"

#include <stddef.h>

#include "board.h"
#include "line.h"

/* The two halves of the deck are fed in turn, so only one motor draws current at a time. */
#define TURN_MS 200

static bool running;
static uint32_t last_job, since, duration;
static uint16_t cooling_ms;
static const char *state = "IDLE";

const char *shuffler_start(uint32_t job, uint32_t ms) {
  if (!ms || ms > RUN_LIMIT_MS) return "RANGE";
  if (running) return "BUSY";
  if (cooling_ms) return "COOLING";
  running = true;
  state = "RUNNING";
  last_job = job;
  since = board_ms();
  duration = ms;
  return NULL;
}

void shuffler_stop(const char *reason) {
  board_drive(NO_MOTOR);
  if (!running) return;
  running = false;
  state = reason;
  since = board_ms();
  cooling_ms = COOL_DOWN_MS;
  reply_begin(0);
  reply_word("DONE");
  reply_number(last_job);
  reply_word(reason);
  reply_end();
}

void shuffler_tick(void) {
  uint32_t elapsed = board_ms() - since;
  if (running && elapsed >= duration) {
    shuffler_stop("FINISHED");
  } else if (running) {
    board_drive((uint16_t)elapsed / TURN_MS % 2 ? RIGHT_MOTOR : LEFT_MOTOR);
  } else if (cooling_ms) {
    cooling_ms = elapsed < COOL_DOWN_MS ? COOL_DOWN_MS - elapsed : 0;
  }
}

void shuffler_report(void) {
  reply_number(last_job);
  reply_word(state);
  reply_number(running ? 0 : cooling_ms);
}
