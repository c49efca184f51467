/* Runs an Uno ELF in simavr, no faster than real time, with its serial port on a new pty.
 *
 * Prints the pty's path, then "MS WHAT [VALUE]" for all that can be seen from outside the chip.
 * Takes "reset", "hang", "noise PER_THOUSAND" and "run MS" on standard input, and ends when that closes.
 *
 * The chip's clock stops soon after the host's last byte, unless it is told to run. So a host that a busy machine
 * holds up never misses a heartbeat. */
#include <avr_uart.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sim_avr.h>
#include <sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PER_MS = 16000, PER_BYTE = 1500, LATCH = 280 * 16, DDRB = 0x24, PORTB, DDRD = 0x2A, PORTD };
/* What a real Uno's receiver holds while interrupts are off. simavr alone would queue 64. */
enum { HELD_BYTES = 3 };
/* The first is longer than the watchdog, and shorter than the heartbeat. */
enum { PATIENCE_MS = 350, TICK_MS = 50 };

static avr_t *avr;
static int master, noise, held, ms, stops_at = PATIENCE_MS;

static void run_for(int more) { stops_at = ms + more > stops_at ? ms + more : stops_at; }

static void say(const char *what) { printf("%.3f %s\n", (double)avr->cycle / PER_MS, what); }

/* Drops or spoils the byte, each with a chance of `noise` in a thousand. */
static int survives(uint8_t *byte) {
  int roll = rand() % 1000;
  if (roll >= 2 * noise) return 1;
  say("noise");
  *byte ^= 1 + rand() % 255;
  return roll < noise;
}

static void transmit(avr_irq_t *irq, uint32_t value, void *unused) {
  uint8_t byte = value;
  if (survives(&byte) && write(master, &byte, 1) < 0) return; /* nobody is listening */
}

static uint8_t queue[64];
static int queued, taken;

static avr_cycle_count_t receive(avr_t *avr, avr_cycle_count_t when, void *unused) {
  uint8_t byte = queue[taken++];
  run_for(PATIENCE_MS);
  if (byte == '\n') say("line");
  if (!avr->sreg[S_I] && ++held > HELD_BYTES) say("overrun");
  else if (survives(&byte)) avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT), byte);
  if (taken == queued) taken = 0, queued = read(master, queue, sizeof queue);
  return queued > 0 ? when + PER_BYTE : 0;
}

/* Keeps a sleeping chip from skipping far ahead of the wall clock. */
static avr_cycle_count_t wake(avr_t *avr, avr_cycle_count_t when, void *unused) { return when + PER_MS; }
static void no_sleep(avr_t *avr, avr_cycle_count_t cycles) {}

/* A pin that is not an output reads low, as the pull-down resistors make it. */
static void watch_motors(void) {
  static int before;
  static const char *names[] = {"motors off", "motors left", "motors right", "motors both"};
  int now = (avr->data[PORTD] & avr->data[DDRD]) >> 5 & 3;
  if (now != before) say(names[before = now]);
}

static void watch_strip(void) {
  static int before, bits;
  static avr_cycle_count_t edge;
  static uint8_t grb[3000];
  int now = avr->data[PORTB] & avr->data[DDRB] & 1;
  avr_cycle_count_t lasted = avr->cycle - edge;
  if (now != before) {
    /* The WS2812B's limits: 250-550 ns high for a zero, 650-950 ns for a one, no pause inside a frame. */
    if (now ? bits && lasted > 5 * 16 : !((lasted >= 4 && lasted <= 8) || (lasted >= 11 && lasted <= 15))) say("mistimed");
    if (!now && bits < 8 * sizeof grb) grb[bits / 8] = grb[bits / 8] << 1 | (lasted > 9), bits++;
    before = now, edge = avr->cycle;
  } else if (bits && !now && lasted >= LATCH) {
    printf("%.3f pixels ", (double)avr->cycle / PER_MS);
    for (int at = 0; at < bits / 8; at += 3) printf("%02x%02x%02x", grb[at + 1], grb[at], grb[at + 2]);
    puts("");
    bits = 0;
  }
}

static void obey(void) {
  char orders[256] = "";
  if (read(0, orders, sizeof orders - 1) == 0) exit(0);
  for (char *order = strtok(orders, "\n"); order; order = strtok(NULL, "\n")) {
    int wanted = PATIENCE_MS - TICK_MS;
    sscanf(order, "run %d", &wanted);
    run_for(wanted + TICK_MS + 1);
    sscanf(order, "noise %d", &noise);
    if (!strcmp(order, "reset")) avr_reset(avr);
    if (!strcmp(order, "hang")) {
      /* Jump to an endless loop in unused flash; the firmware itself is untouched. */
      avr->pc = 0x7000;
      memcpy(avr->flash + avr->pc, "\xFF\xCF", 2);
      avr->state = cpu_Running;
    }
    printf("%.3f did %s\n", (double)avr->cycle / PER_MS, order);
  }
}

/* Time lost to a busy machine is not made up, so the firmware never sees the host as slower than it is. */
static void pace(void) {
  static double due;
  struct timespec clock;
  clock_gettime(CLOCK_MONOTONIC, &clock);
  double now = clock.tv_sec * 1e3 + clock.tv_nsec / 1e6;
  due = now > due + 5 ? now : due + 1;
  if (due > now) usleep((due - now) * 1e3);
}

static void every_millisecond(void) {
  uint32_t flags = 0; /* no echo on the console, no sleeping while the firmware polls */
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  if (++ms % TICK_MS == 0) say("tick");
  fflush(stdout);
  struct pollfd inputs[] = {{master, POLLIN}, {0, POLLIN}};
  if (ms >= stops_at) poll(inputs, 2, -1);
  pace();
  obey();
  /* A reset cancels timers. */
  if (!avr_cycle_timer_status(avr, wake, NULL)) avr_cycle_timer_register(avr, PER_MS, wake, NULL);
  if (!avr_cycle_timer_status(avr, receive, NULL)) {
    taken = 0, queued = read(master, queue, sizeof queue);
    if (queued > 0) avr_cycle_timer_register(avr, PER_BYTE, receive, NULL);
  }
}

int main(int count, char **arguments) {
  static elf_firmware_t firmware;
  struct termios raw = {0};
  int slave; /* stays open, so that the host can come and go */
  cfmakeraw(&raw);
  if (count != 2 || openpty(&master, &slave, NULL, &raw, NULL)) return 1;
  puts(ttyname(slave));
  if (elf_read_firmware(arguments[1], &firmware)) return 1;
  fcntl(master, F_SETFL, O_NONBLOCK);
  fcntl(0, F_SETFL, O_NONBLOCK);

  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  firmware.frequency = PER_MS * 1000;
  avr_load_firmware(avr, &firmware);
  avr->sleep = no_sleep;
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), transmit, NULL);

  for (avr_cycle_count_t next = 0;;) {
    if (avr->cycle >= next) next += PER_MS, every_millisecond();
    if (avr->pc == 0) say("boot");
    int state = avr_run(avr);
    if (state == cpu_Done || state == cpu_Crashed) return say("crashed"), 1;
    if (avr->sreg[S_I]) held = 0;
    watch_motors();
    watch_strip();
  }
}
