/* An Arduino Uno or ATmega328P Nano at 16 MHz: motors on D5 and D6, WS2812 data on D8. */
#include "board.h"

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

#if F_CPU != 16000000
#error "The pixel timing and the baud rate need a 16 MHz board."
#endif

#define LEFT_PIN _BV(PD5)
#define RIGHT_PIN _BV(PD6)
#define STRIP_PIN _BV(PB0)
#define COUNTS_PER_MS 250
#define INBOX_SIZE 64

static volatile char inbox[INBOX_SIZE];
static volatile uint8_t head, tail;

ISR(USART_RX_vect) {
  char byte = UDR0;
  uint8_t next = (head + 1) % INBOX_SIZE;
  if (next != tail) {
    inbox[head] = byte;
    head = next;
  }
}

/* Only here to end board_rest's sleep. */
EMPTY_INTERRUPT(TIMER0_OVF_vect)

void board_start(void) {
  /* After a watchdog reset the watchdog is still running, on its shortest period. */
  MCUSR = 0;
  wdt_enable(WDTO_250MS);

  board_drive(NO_MOTOR);
  DDRD |= LEFT_PIN | RIGHT_PIN;
  DDRB |= STRIP_PIN;

  UCSR0A = _BV(U2X0);
  UBRR0 = 16; /* 115200 baud */
  UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);

  TCCR0B = _BV(CS02); /* overflows every 4 ms */
  TIMSK0 = _BV(TOIE0);
  TCCR1B = _BV(CS11) | _BV(CS10);
  set_sleep_mode(SLEEP_MODE_IDLE);
  sei();
}

void board_rest(void) {
  wdt_reset();
  if (head == tail) sleep_mode();
}

/* Read from a free-running counter: a tick interrupt would lose time during every board_show. */
uint32_t board_ms(void) {
  static uint32_t ms;
  static uint16_t counted;
  while ((uint16_t)(TCNT1 - counted) >= COUNTS_PER_MS) {
    counted += COUNTS_PER_MS;
    ms++;
  }
  return ms;
}

bool board_read(char *byte) {
  if (head == tail) return false;
  *byte = inbox[tail];
  tail = (tail + 1) % INBOX_SIZE;
  return true;
}

void board_write(char byte) {
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = byte;
}

void board_drive(enum motor motor) {
  uint8_t on = motor == LEFT_MOTOR ? LEFT_PIN : motor == RIGHT_MOTOR ? RIGHT_PIN : 0;
  PORTD = (PORTD & ~(LEFT_PIN | RIGHT_PIN)) | on;
}

void board_show(const uint8_t *grb, uint16_t length) {
  const uint8_t high = PORTB | STRIP_PIN, low = PORTB & ~STRIP_PIN;
  cli();
  while (length--) {
    uint8_t byte = *grb++, bits = 8;
    /* 20 cycles a bit: high for 6 of them for a zero, 12 for a one. Each rjmp waits two. */
    __asm__ volatile(
        "1: out %[port], %[high] \n rjmp .+0 \n rjmp .+0 \n"
        "   sbrs %[byte], 7 \n"
        "   out %[port], %[low] \n lsl %[byte] \n rjmp .+0 \n rjmp .+0 \n"
        "   out %[port], %[low] \n rjmp .+0 \n rjmp .+0 \n"
        "   dec %[bits] \n brne 1b \n"
        : [byte] "+&r"(byte), [bits] "+&r"(bits)
        : [port] "I"(_SFR_IO_ADDR(PORTB)), [high] "r"(high), [low] "r"(low));
  }
  sei();
}
