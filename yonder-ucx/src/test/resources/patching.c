/* Patches a function's entry with one aligned store while another thread calls it, as the JVM does to retire compiled code. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

/* mov %eax, -0x14000(%rsp); ret */
#define ORIGINAL 0xc3fffec000248489
/* jmp RETURN_OFFSET */
#define PATCHED 0xc3fffe0000005be9
#define RETURN_OFFSET 0x60
#define PATCHES 300000

static void *call_for_ever(void *entry) {
    for (;;) {
        ((void (*)(void)) entry)();
    }
}

int main(void) {
    unsigned char *code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    volatile uint64_t *entry = (uint64_t *) code;
    code[RETURN_OFFSET] = 0xc3;
    *entry = ORIGINAL;
    pthread_t caller;
    pthread_create(&caller, 0, call_for_ever, code);
    for (int patch = 0; patch < PATCHES; patch++) {
        *entry = patch % 2 ? ORIGINAL : PATCHED;
        for (volatile int delay = 0; delay < 2000; delay++) {
        }
    }
    puts("survived");
}
