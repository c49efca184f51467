// Open this file to build and upload with the Arduino IDE. The program is in main.c and the files beside it.
