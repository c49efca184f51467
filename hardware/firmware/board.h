/* All that is particular to the ATmega328P. The rest is portable, so the tests can fuzz it natively too. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum motor { NO_MOTOR, LEFT_MOTOR, RIGHT_MOTOR };

void board_start(void);
/* Feeds the watchdog and sleeps until a byte arrives or a few milliseconds have passed. */
void board_rest(void);
uint32_t board_ms(void);
bool board_read(char *byte);
void board_write(char byte);
void board_drive(enum motor motor);
/* Interrupts are off meanwhile, so bytes that arrive then are lost. */
void board_show(const uint8_t *grb, uint16_t length);
