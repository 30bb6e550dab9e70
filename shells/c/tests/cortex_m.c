/* The least that runs a C program on QEMU's MPS2 board, where all memory is RAM that QEMU loads. */

int main(void);

enum { SYS_WRITE0 = 0x04, SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };

static void semihost(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

int puts(const char *line) {
    semihost(SYS_WRITE0, line);
    semihost(SYS_WRITE0, "\n");
    return 0;
}

void _start(void) {
    int ending[] = {APPLICATION_EXIT, main()};
    semihost(SYS_EXIT_EXTENDED, ending);
}

/* The first stack pointer, and the reset handler. */
__attribute__((section(".vectors"))) void (*const vectors[])(void) = {
    (void (*)(void))0x20004000,
    _start,
};
