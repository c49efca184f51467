/* Stands in for board.c, to run the rest of the firmware natively under sanitisers.
 * Standard input is the serial port, and eleven bytes take a millisecond, as at 115200 baud. */
#include <stdio.h>
#include <stdlib.h>

#include "board.h"

static uint32_t bytes;

void board_start(void) {}
void board_rest(void) {}
uint32_t board_ms(void) { return bytes / 11; }
void board_write(char byte) { putchar(byte); }

bool board_read(char *byte) {
  int next = getchar();
  if (next == EOF) exit(0);
  bytes++;
  *byte = next;
  return true;
}

void board_drive(enum motor motor) {
  static bool on;
  if (on != (motor != NO_MOTOR)) fprintf(stderr, "%u\n", board_ms());
  on = motor != NO_MOTOR;
}

void board_show(const uint8_t *grb, uint16_t length) {
  for (volatile uint8_t sent; length--;) sent = *grb++;
}
