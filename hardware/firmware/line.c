#include "line.h"

#include <string.h>

#include "board.h"

#define LINE_SIZE 62
#define CRC_DIGITS 4
#define COLOUR_DIGITS 6
#define MOST_DIGITS 9 /* so that no number, nor the sum of two, overflows */

static const char DIGITS[] = "0123456789ABCDEF";
static char line[LINE_SIZE];
static uint8_t length;
static bool collecting;
static const char *unread;
static uint16_t reply_crc;

/* CRC-16/XMODEM */
static uint16_t crc_add(uint16_t crc, char byte) {
  crc ^= (uint16_t)(uint8_t)byte << 8;
  for (uint8_t bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0);
  return crc;
}

static bool parse(const char *text, uint8_t digits, uint8_t base, uint32_t *value) {
  for (*value = 0; digits; digits--) {
    const char *digit = memchr(DIGITS, *text++, base);
    if (!digit) return false;
    *value = *value * base + (digit - DIGITS);
  }
  return true;
}

static bool checked(void) {
  if (length <= CRC_DIGITS) return false;
  uint8_t star = length - CRC_DIGITS - 1;
  uint16_t crc = 0;
  uint32_t claimed;
  for (uint8_t at = 0; at < star; at++) crc = crc_add(crc, line[at]);
  if (line[star] != '*' || !parse(line + star + 1, CRC_DIGITS, 16, &claimed) || claimed != crc) return false;
  line[star] = '\0';
  unread = line;
  return true;
}

bool line_receive(char byte) {
  if (byte == '>') {
    /* Whatever was left unfinished is dropped, so it can neither spoil this line nor be completed by it. */
    collecting = true;
    length = 0;
  } else if (collecting && byte >= ' ' && byte <= '~' && length < LINE_SIZE) {
    line[length++] = byte;
  } else if (collecting) {
    collecting = false;
    return (byte == '\n' || byte == '\r') && checked();
  }
  return false;
}

static uint8_t word_length(void) { return strcspn(unread, " "); }

static bool advance_if(bool matched) {
  if (matched) {
    unread += word_length();
    if (*unread) unread++;
  }
  return matched;
}

bool take_word(const char *word) {
  return advance_if(word_length() == strlen(word) && !memcmp(unread, word, word_length()));
}

bool take_number(uint32_t *number) {
  uint8_t digits = word_length();
  return advance_if(digits && digits <= MOST_DIGITS && parse(unread, digits, 10, number));
}

bool take_colour(uint32_t *colour) {
  return advance_if(word_length() == COLOUR_DIGITS && parse(unread, COLOUR_DIGITS, 16, colour));
}

bool line_ended(void) { return !*unread; }

static void put(char byte) {
  reply_crc = crc_add(reply_crc, byte);
  board_write(byte);
}

static void put_number(uint32_t number) {
  if (number >= 10) put_number(number / 10);
  put(DIGITS[number % 10]);
}

void reply_begin(uint32_t id) {
  board_write('<');
  reply_crc = 0;
  put_number(id);
}

void reply_word(const char *word) {
  put(' ');
  while (*word) put(*word++);
}

void reply_number(uint32_t number) {
  put(' ');
  put_number(number);
}

void reply_end(void) {
  board_write('*');
  for (int8_t shift = 12; shift >= 0; shift -= 4) board_write(DIGITS[(reply_crc >> shift) & 15]);
  board_write('\n');
}
