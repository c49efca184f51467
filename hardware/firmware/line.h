/* Lines on the wire: ">7 LED 0 10 00C040*CRC\n" in, "<7 OK*CRC\n" out. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* True when this byte completes a line with a good CRC. Its words can then be taken, left to right. */
bool line_receive(char byte);
bool take_word(const char *word);
bool take_number(uint32_t *number);
bool take_colour(uint32_t *colour);
bool line_ended(void);

void reply_begin(uint32_t id);
void reply_word(const char *word);
void reply_number(uint32_t number);
void reply_end(void);
